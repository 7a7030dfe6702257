// Turns items into definitions and enters them in their scopes. Nothing here looks at a type.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

/// For a `Program` that has no library because it is to become one.
void collect_standard_library(Program& program);

/// Collects the program's own package.
void collect_program(Program& program);

/// Collects the request's snippets as a module that sees into the root, but that the root knows nothing of.
void collect_snippets(Program& program);

/// Collects items that stand in a block.
void collect_items(Program& program, Def* scope, List<const ast::Item*> items);

void collect_members(Program& program, Def* scope);

/// The members of a module, enum, trait or impl. A package is read when this is first asked.
inline const std::vector<Def*>& members_of(Program& program, Def* scope) {
    if (scope->collection == Progress::NotStarted) collect_members(program, scope);
    return scope->members;
}

/// The dependency or include folder's package that `name` means within `package`, or null.
Def* find_package(Program& program, const Def* package, Symbol name);

/// The tokens that a call of a `macro_rules!` macro stands for, or nothing after an error.
std::optional<List<syntax::Token>> expand_macro(Program& program, Def* scope, const ast::MacroCall& call);

}  // namespace umber::sema
