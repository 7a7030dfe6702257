#pragma once

#include <cstdint>

#include "backends/reflect/program.h"

namespace umber::reflect {

/// Of all that a host builds on: docs/library.md lists it. What the code does with it is left out. Never 0.
uint64_t interface_hash(const Program& program);

}  // namespace umber::reflect
