// Runs the GLSL targets through surfaceless EGL, for the tests. It binds by reflection, as an engine would.
#pragma once

#include <memory>

#include "backends/device/device.h"

namespace umber::opengl {

enum class Api : uint8_t { OpenGl, OpenGlEs };

/// Shaders must have been compiled with `gl_depth_range` and without `flip_y`; pictures then match Vulkan's row for
/// row. Throws `device::Error` where there is no driver.
std::unique_ptr<device::Device> open_device(Api api);

}  // namespace umber::opengl
