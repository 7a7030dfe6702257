// The common ops as tight loops over lanes. Each gives the very bits that `ir::compute` does, which serves the rest.
#pragma once

#include "ir/fold/compute.h"

namespace umber::interpreter {

/// A value's scalars lie `stride` apart, and each is followed by the same scalar of the other lanes.
struct KernelOperands {
    uint64_t* out;
    const uint64_t* a;
    const uint64_t* b;
    const uint64_t* c;
    size_t lanes;
    size_t stride;
    size_t size;  ///< The scalars in the result.
    ir::NumberShape a_shape;
};

/// It also runs on lanes that are switched off, so it takes any bits.
using Kernel = void (*)(const KernelOperands&);

/// Null if there is none. `first` is the shape of the first operand.
Kernel find_kernel(ir::Op op, ir::NumberShape result, ir::NumberShape first);

}  // namespace umber::interpreter
