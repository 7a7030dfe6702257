#pragma once

#include "backends/opengl/context.h"

namespace umber::opengl {

/// Draws as Vulkan would, or throws where OpenGL cannot.
Frame draw(const Context& gl, const device::DrawJob& job, device::Resources& resources);

}  // namespace umber::opengl
