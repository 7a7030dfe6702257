// Reflection of SPIR-V that another compiler may have written, so that it can be run.
#pragma once

#include <stdexcept>
#include <vector>

#include "backends/reflect/interface.h"
#include "backends/spirv/features.h"

namespace umber::cross {

struct Kernels {
    std::vector<reflect::EntryPoint> entry_points;  ///< The compute ones.
    std::vector<spirv::Feature> features;
};

/// Takes a valid module. Throws `std::runtime_error` with the reason if it uses what the launcher cannot provide.
Kernels read_kernels(const std::vector<uint32_t>& words);

}  // namespace umber::cross
