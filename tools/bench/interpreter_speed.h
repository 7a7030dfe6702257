// Times the checking interpreter.
#pragma once

#include <string>
#include <vector>

#include "tools/bench/measure.h"

namespace umber::bench {

struct Kernel {
    std::string name;
    std::string text;
};

/// The compute twins, and a kernel of one invocation, as a unit test is, if its name contains `filter`.
std::vector<Kernel> kernels_among(const std::vector<Twin>& twins, const std::string& filter);

struct Interpretation {
    uint64_t instructions = 0;  ///< Counted once for each invocation.
    double seconds = 0;         ///< Of CPU time for a whole dispatch: the median of the rounds.
};

/// Runs the workgroups that the kernel's `//@ run` line asks for on random floats, with every check on. Gives no
/// instructions for a kernel that faults, as one does that takes indices from its inputs.
Interpretation time_interpreter(const Kernel& kernel, uint32_t subgroup_size, unsigned rounds);

}  // namespace umber::bench
