#pragma once

#include "backends/vulkan/device.h"

namespace umber::vulkan {

/// Throws unless the device can run `groups` workgroups of a compute, task or mesh shader.
void check_workgroups(const Device& device, const reflect::EntryPoint& entry, std::array<uint32_t, 3> groups,
                      const Resources& resources);

}  // namespace umber::vulkan
