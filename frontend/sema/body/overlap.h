#pragma once

#include "frontend/sema/tree.h"

namespace umber::sema {

/// Reports a call that gets a `&mut` view of a local variable together with another view that may overlap it.
/// Where both come through some other view, only the callers know whether that is a local or shared memory, so the
/// argument is marked `is_aliased` for `passes::resolve_views` to judge.
void check_overlap(Program& program, Expr& call);

}  // namespace umber::sema
