#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backends/spirv/features.h"
#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::ir {
class DebugPlaces;
}

namespace umber::spirv {

/// What `-g` describes.
struct DebugOptions {
    const ir::DebugPlaces* places = nullptr;  ///< Those that annotated the module.
    /// What to call a source file.
    std::function<std::string(const std::string& path)> file_name;
    std::string compiler;  ///< Its name and version.
    bool is_optimized = false;
};

struct EmitOptions {
    /// Without one, Vulkan 1.1, raised if a feature needs it. With one, such a feature is an error.
    std::optional<TargetEnvironment> environment;
    /// Whether a lone entry point keeps its own name rather than `main`. Several always keep theirs.
    bool keep_names = false;
    /// Shapes the module for SPIRV-Cross, and names the values that a `let` holds.
    bool for_text = false;
    /// Declares a fragment shader's unused inputs too, for a target that links stages by order.
    bool keeps_unused_varyings = false;
    /// Lets what is not `precise` do anything with a NaN, where that is cheaper.
    bool fast_math = false;
    std::optional<DebugOptions> debug;
    /// Resources that are declared even if no code uses them, for each entry point that has them in its interface.
    std::vector<ir::GlobalId> kept_resources;
};

struct Binary {
    std::vector<uint32_t> words;
    TargetEnvironment environment = TargetEnvironment::Vulkan1_1;
    /// What the device must have, and a launcher enable. Each appears once, in the order of `features.def`.
    std::vector<Feature> features;
    /// Those of Vulkan that `#[spirv]` names.
    std::vector<std::string> declared_features;
    std::vector<std::string> declared_extensions;
};

/// Reports what the target cannot express. Takes a module that `passes::check` has accepted.
bool check_target(const ir::Module& module, Diagnostics& diagnostics);

/// Writes the given entry points of a module that has been through `check_target` and `passes::legalize_for_spirv`,
/// and nothing that they do not use. Gives nothing after reporting that the result would exceed a limit of SPIR-V,
/// or needs a later Vulkan than `options` allow.
std::optional<Binary> emit(const ir::Module& module, List<ir::EntryPoint> entry_points, const EmitOptions& options,
                           Diagnostics& diagnostics);

}  // namespace umber::spirv
