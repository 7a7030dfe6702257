// Acceleration structures.
#pragma once

#include "backends/vulkan/batch.h"

namespace umber::vulkan {

/// Builds the models of a binding's scene, and then the structure of their instances.
VkAccelerationStructureKHR build_scene(Batch& batch, const Binding& binding);

/// Uploads `bytes`, followed by zeros up to `size`, to an address that is a multiple of `alignment`.
VkDeviceAddress upload_aligned(Batch& batch, List<uint8_t> bytes, uint64_t size, VkBufferUsageFlags usage,
                               uint64_t alignment);

}  // namespace umber::vulkan
