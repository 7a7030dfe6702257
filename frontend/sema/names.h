// What a name means in a scope. Local variables are the body checker's business, and associated items the solver's.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

class NearestName;

Def* module_of(Def* scope);
Def* package_of(Def* scope);
/// The module outside which something declared in `scope` is private; null if it is public.
const Def* visibility_scope(Def* scope, ast::Visibility visibility);
inline bool is_visible(const Def* visible_in, const Def* from) {
    return visible_in == nullptr || from->is_within(visible_in);
}

/// What a module, enum, trait or impl itself declares under a name, or null.
Def* find_member(Program& program, Def* scope, Symbol name, Namespace space);

/// A primitive type or an item of the prelude, or null.
Def* find_in_prelude(Program& program, Symbol name, Namespace space);
/// Makes the table of what `find_in_prelude` finds, once the standard library is checked.
void enter_prelude(Program& program);

/// Looks outwards through generic parameters, blocks and the module, and then at packages and the prelude. `Self`
/// gives the enclosing impl or type. Null if there is nothing.
Def* lookup(Program& program, Def* scope, ast::Ident name, Namespace space);

struct Resolution {
    Def* def;         ///< The program's `error_def` after an error.
    size_t segments;  ///< How many it took. Those that follow a type or trait are left to the caller.
};

/// Follows a path without `<T>::` through modules.
Resolution resolve_path(Program& program, Def* scope, const ast::Path& path, Namespace space);

/// Reports an import that names nothing, or whose name is taken.
void check_import(Program& program, Import& import);

/// Whether a trait's methods can be called here. If an import is why, it counts as used.
bool is_trait_in_scope(Program& program, Def* scope, Def* trait);

/// Reports a name that `lookup` did not find, with the best advice. `nearest` may already know local names.
void report_unknown_name(Program& program, Def* scope, ast::Ident name, Namespace space, NearestName& nearest);

}  // namespace umber::sema
