// Runs the variants of one kernel on the same buffers.
#pragma once

#include <umber/launch.hpp>

#include "tools/bench/gpu/variants.h"

namespace umber::bench {

struct TrialSettings {
    unsigned rounds = 60;
    /// How long to warm up, and after how long to stop early once each variant has gone first.
    double seconds = 0.5;
};

/// Gives each variant's median time in seconds. Throws unless they all give the results that the GLSL does.
std::vector<double> run_trial(const launch::Device& device, const Workload& workload, const Variants& variants,
                              const TrialSettings& settings);

}  // namespace umber::bench
