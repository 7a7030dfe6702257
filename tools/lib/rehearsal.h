// Two kinds of mistake only show in finished SPIR-V: a feature beyond `--target-env`, and a `#[spirv]` declaration that
// makes the module invalid. So that neither depends on optimisation, each entry point is first written without any.
#pragma once

#include "backends/spirv/emit.h"

namespace umber {

/// Takes a module that `passes::check` and `spirv::check_target` have accepted. Writes nothing unless the module has a
/// declaration of the user's, or something for which the environment could be too old.
void rehearse_spirv(const ir::Module& module, std::optional<spirv::TargetEnvironment> environment,
                    Diagnostics& diagnostics);

}  // namespace umber
