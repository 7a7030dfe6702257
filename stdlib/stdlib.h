#pragma once

#include "frontend/frontend.h"

namespace umber::stdlib {

/// The `.umb` files of this folder, ready for use. The first call maps them, and may throw `std::bad_alloc`.
const frontend::StandardLibrary& standard_library();

}  // namespace umber::stdlib
