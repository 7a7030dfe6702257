// The constants that `-D` can set: options and specialization constants.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

bool is_definable(const Def& def);

/// From the root, such as `shadows::QUALITY`.
std::string definable_path(const Program& program, const Def& constant);

/// Whether `definition` names the constant at `path`, by all of it or by its end.
bool defines(const frontend::Definition& definition, std::string_view path);

/// The last of the request's definitions that names `path`, or null. All that do count as used.
const frontend::Definition* use_definition(Program& program, std::string_view path);

/// The value that the request gives a constant, or else the one that it is declared with.
const ast::Expr* value_syntax_of(Program& program, const Def& constant);

}  // namespace umber::sema
