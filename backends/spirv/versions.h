// The oldest Vulkan on which a feature can be had, and the error for a target that is older.
#pragma once

#include <string>

#include "backends/spirv/features.h"
#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::spirv {

/// With the feature's extension, if it has one.
TargetEnvironment least_environment(Feature feature);
/// By a glance at the IR: each entry point, written on its own, is sure to fit this version. It may fit an older one.
TargetEnvironment latest_environment_needed(const ir::Module& module);
/// For messages.
std::string describe(Feature feature);

/// Something that the environment is too old for, and where it was first needed.
struct Shortfall {
    TargetEnvironment needed = TargetEnvironment::Vulkan1_0;
    std::string subject;
    Span span;
    ir::FunctionId entry;     ///< The function of the entry point that was being written.
    ir::FunctionId function;  ///< That which holds `span`; none for a declaration.
};

void report(const Shortfall& shortfall, TargetEnvironment target, const ir::Module& module, Diagnostics& diagnostics);

}  // namespace umber::spirv
