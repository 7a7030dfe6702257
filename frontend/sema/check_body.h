#pragma once

#include "frontend/sema/tree.h"

namespace umber::sema {

/// The checked body of a function or constant. Null if it has none, or if checking it needs itself.
/// Checking a function also sets the `type` of each `impl Trait` in its result.
const Body* body_of(Program& program, Def* def);

/// The `Function` that an `export` or `--entry` names, with all its generic arguments; or an error.
Ty check_instance(Program& program, Def* scope, const ast::Path& path);

/// Whether a body that is being checked has a variable of this name in scope.
bool is_local_in_scope(const Program& program, Symbol name);

}  // namespace umber::sema
