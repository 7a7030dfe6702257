// The kernels that are timed on a GPU, and what each is given to do.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "tools/bench/gpu/inputs.h"

namespace umber::bench {

/// Of an `rgba32f` image. A buffer has none.
struct ImageSize {
    uint32_t width = 0;
    uint32_t height = 0;
};

struct KernelInput {
    std::string name;
    Data data;
    ImageSize image = {};
};

/// It starts as zeros.
struct KernelOutput {
    std::string name;
    size_t words = 0;
    /// For floats, relative to the larger of the value and 1. With 0, the bits must be equal.
    float tolerance = 0;
    ImageSize image = {};
};

struct Workload {
    std::array<uint32_t, 2> groups{1, 1};
    /// New values for constants that both sources declare under one name.
    std::vector<std::pair<std::string, uint32_t>> constants;
    /// Push constants and uniforms. They follow those that the twin's own `//@ set` lines give.
    std::vector<std::pair<std::string, std::string>> fields;
    std::vector<KernelInput> inputs;
    std::vector<KernelOutput> outputs;
    /// The share of the words that may differ, in a kernel where rounding can tip a branch, as when a ray grazes an
    /// edge.
    double outliers = 0;
};

struct GpuKernel {
    std::string_view name;
    std::string_view kind;
    /// The amount of data grows with the square of `scale`.
    Workload (*workload)(uint32_t scale);
    std::string_view folder = "tests/reference/compute";
};

/// Enough to fill the largest GPUs.
inline constexpr uint32_t kFullScale = 64;

std::span<const GpuKernel> gpu_kernels();

}  // namespace umber::bench
