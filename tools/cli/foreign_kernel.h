// A `.spv` file in the place of a source.
#pragma once

#include "tools/cli/session.h"

namespace umber::cli {

/// `paths` are the parameters and fields that the command line names. An export to GLSL turns `input` into `input_`
/// and `scene.lights` into `scene_lights`, so a name in the module takes any such spelling among them. Throws
/// `Failure`.
CompileResult load_kernel(Session& session, const std::string& file, const std::vector<std::string>& paths);

}  // namespace umber::cli
