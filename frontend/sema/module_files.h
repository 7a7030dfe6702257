// Finds and parses the text of modules.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

/// The items of a module, from its braces or its file. If the file cannot be had, the module becomes an error.
List<const ast::Item*> read_module(Program& program, Def* module);

/// Gives `module` the file's `#![...]`.
void add_inner_attributes(Program& program, Def* module, const ast::File& file);

/// The root file of the package `name` in the first include folder that has one.
std::optional<std::string> find_included_root(Program& program, std::string_view name);

/// Parses an expression from the command line. Diagnostics show it as a file called `flag`.
const ast::Expr& parse_flag(Program& program, std::string flag, std::string text);

}  // namespace umber::sema
