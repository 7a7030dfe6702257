#pragma once

#include "tools/lib/compiler.h"

namespace umber::runner {

/// A vertex stage whose three vertices cover the screen, with an output for each input of `fragment`. Float scalars
/// and vectors get (u, v, 0, 1), from (0, 0) at the top left to (1, 1), and everything else gets zero.
Output full_screen_stage(const reflect::EntryPoint& fragment, Target target);

}  // namespace umber::runner
