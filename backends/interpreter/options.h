#pragma once

#include <cstdint>

namespace umber::interpreter {

struct Options {
    /// A power of two from 4 to 64.
    uint32_t subgroup_size = 32;
    /// How many instructions the invocations of one workgroup may run between them.
    uint64_t step_limit = 500'000'000;
    /// Reports the first operation that makes a NaN or an infinity.
    bool report_nan = false;
};

}  // namespace umber::interpreter
