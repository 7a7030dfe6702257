#pragma once

#include "frontend/frontend.h"

namespace umber::stdlib {

/// The `.umb` files of this folder, ready for use. The assembly file that `snapshot/` writes defines it.
extern "C" const frontend::StandardLibrary umber_standard_library;

}  // namespace umber::stdlib
