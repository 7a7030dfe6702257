// Builds the modules that are timed against each other.
#pragma once

#include "tools/bench/gpu/workloads.h"

namespace umber::bench {

struct Variant {
    std::string label;
    std::string spirv;
};

/// Their places among the variants.
enum : uint8_t { kGlsl, kChecksOff, kChecksSafe, kFirstOther };

struct Variants {
    std::vector<Variant> all;
    /// Umber's. The GLSL has the same bindings, so it serves them all.
    std::string reflection;
    /// What the twin's `//@ set` lines give.
    std::vector<std::pair<std::string, std::string>> fields;
};

Variants build_variants(const GpuKernel& kernel, const Workload& workload);

/// These two keep a variant in a file named `KERNEL.LABEL.spv`.
void write_variants(const Variants& variants, const GpuKernel& kernel, const std::string& folder);
void read_other_variants(Variants& variants, const GpuKernel& kernel, const std::string& folder);

}  // namespace umber::bench
