#pragma once

#include <optional>
#include <vector>

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::spirv {

enum class TargetEnvironment : uint8_t { Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3 };

struct EmitOptions {
    /// Without one, Vulkan 1.1, raised if a feature needs it. With one, such a feature is an error.
    std::optional<TargetEnvironment> environment;
    /// Whether a lone entry point keeps its own name rather than `main`. Several always keep theirs.
    bool keep_names = false;
};

struct Binary {
    std::vector<uint32_t> words;
    TargetEnvironment environment = TargetEnvironment::Vulkan1_1;
};

/// Reports what the target cannot express. Takes a module that `passes::check` has accepted.
bool check_target(const ir::Module& module, const EmitOptions& options, Diagnostics& diagnostics);

/// Writes the given entry points of a module that has been through `check_target` and `passes::legalize_for_spirv`,
/// and nothing that they do not use. Gives nothing after reporting that the result would exceed a limit of SPIR-V.
std::optional<Binary> emit(const ir::Module& module, List<ir::EntryPoint> entry_points, const EmitOptions& options,
                           Diagnostics& diagnostics);

}  // namespace umber::spirv
