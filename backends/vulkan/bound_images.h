// The images and texel buffers that descriptors lead to.
#pragma once

#include "backends/vulkan/batch.h"

namespace umber::vulkan {

/// Each uploads the binding's image, and has the batch read it back if it is a storage image.
/// The first may run a kernel, so it comes before anything is bound for the job.
VkImageView upload_image(Batch& batch, Binding& binding);
VkBufferView upload_texel_buffer(Batch& batch, Binding& binding);

}  // namespace umber::vulkan
