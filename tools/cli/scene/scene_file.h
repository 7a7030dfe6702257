// What `--in` takes for an acceleration structure: a scene file, or a mesh alone. docs/ray-tracing.md has the format.
#pragma once

#include <functional>

#include "tools/cli/model.h"

namespace umber::cli {

struct SceneFile {
    Scene scene;
    std::vector<Model> meshes;  ///< Of the models that have triangles, in order.
    Trace pipeline;             ///< Only its tables and its recursion are set.
};

/// Gives a file's contents, or throws `Failure`.
using ReadFile = std::function<std::string(const std::string& path)>;

/// `name` is a `.toml` or `.obj` file, or a built-in shape. Throws `Failure`.
SceneFile read_scene(const std::string& name, const ReadFile& read);

}  // namespace umber::cli
