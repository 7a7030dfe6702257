// The `.uir` text form, described in docs/ir.md. Printing what was parsed gives the same text.
#pragma once

#include <string>

#include "ir/module.h"
#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"

namespace umber::ir {

std::string print(const Module& module);
/// A type as the text form spells it, which for numbers, vectors and matrices is the language's spelling.
std::string print(const Module& module, TypeId type);

/// Reads and verifies a module, exactly as written: nothing is folded. Gives nothing after reporting errors.
std::optional<Module> parse(const SourceFile& file, Diagnostics& diagnostics);
/// Reads one type into a module. It may name the module's structs and enums, where a name has only one meaning.
TypeId parse_type(const SourceFile& file, Module& module, Diagnostics& diagnostics);

}  // namespace umber::ir
