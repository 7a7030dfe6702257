#pragma once

#include "backends/vulkan/device.h"

namespace umber::vulkan {

/// Throws unless the device has each type and product of cooperative matrices that a kernel needs, and the width of
/// the kernel's workgroups makes whole subgroups. A width that is not known is 0.
void require_cooperative_matrices(const Device& device, const reflect::EntryPoint& entry, uint64_t workgroup_width);

}  // namespace umber::vulkan
