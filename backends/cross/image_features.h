// What images, and the ops on them, ask of a text target.
#pragma once

#include "backends/cross/features.h"
#include "ir/support/small_vector.h"

namespace umber::cross {

using Features = SmallVector<Feature, 4>;

/// Whether a format has one channel of 32 bits.
bool is_one_word(ir::ImageFormat format);

Features features_of(const ir::ImageShape& shape);
Features image_features_of(const ir::Module& module, const ir::Body& body, const ir::Inst& inst);

}  // namespace umber::cross
