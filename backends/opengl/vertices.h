// What feeds OpenGL's first stage.
#pragma once

#include "backends/opengl/batch.h"

namespace umber::opengl {

/// The runner's full-screen stage comes as SPIR-V. This is the same in GLSL.
std::string full_screen_stage(const device::Shader& fragment);

/// Binds the job's vertices, and draws its one range with the program that is in use.
void draw_vertices(Batch& batch, const device::DrawJob& job);

}  // namespace umber::opengl
