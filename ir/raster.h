// What a fragment shader's inputs ask of the rasterizer.
#pragma once

#include "ir/module.h"

namespace umber::ir {

/// Whether declaring the global makes a fragment shader run for each sample, even if it is never read.
inline bool asks_for_each_sample(const Global& global) {
    return global.space == AddressSpace::Input &&
           (global.sampling == Sampling::Sample || global.builtin == Builtin::SampleIndex ||
            global.builtin == Builtin::SamplePosition);
}

/// Whether a fragment shader's input is mixed from those of the vertices, so that it has other values elsewhere.
inline bool is_interpolant(const Global& global) {
    return global.space == AddressSpace::Input && global.builtin == Builtin::None && !global.is_arrayed &&
           global.interpolation != Interpolation::Flat;
}

inline bool is_barycentric(Builtin builtin) {
    return builtin == Builtin::Barycentrics || builtin == Builtin::LinearBarycentrics;
}

}  // namespace umber::ir
