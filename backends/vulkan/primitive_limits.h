#pragma once

#include "backends/vulkan/device.h"

namespace umber::vulkan {

/// Throws unless the device can run the job's tessellation, geometry, task and mesh shaders, whose features it has.
void check_primitive_limits(const Device& device, const DrawJob& job, const Resources& resources);

}  // namespace umber::vulkan
