// The `spirv` item of the text form, in both directions.
#pragma once

#include "ir/text/parser.h"

namespace umber::ir::text {

/// These two handle what follows the `=`.
std::string spell_declaration(const SpirvDeclaration& declaration);
void read_declaration(Tokens& tokens, SpirvDeclaration& declaration);

}  // namespace umber::ir::text
