#pragma once

#include "frontend/sema/tree.h"

namespace umber::sema {

/// For variables declared without a value: each is assigned on every path before it is used, and only once unless it
/// is `mut`.
void check_initialization(Program& program, const Body& body, List<Local*> locals);

}  // namespace umber::sema
