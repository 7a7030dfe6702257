// The rows of the features' table that rasterization's inputs, outputs and operations need.
#pragma once

#include "backends/cross/features.h"
#include "ir/support/small_vector.h"

namespace umber::cross {

SmallVector<Feature> raster_features(const ir::Global& global, ir::Stage stage);
std::optional<Feature> raster_feature(ir::Op op);

}  // namespace umber::cross
