// Whether entry points that were compiled apart fit together.
#pragma once

#include "tools/lib/compiler.h"

namespace umber {

/// An entry point of a compilation with reflection.
struct LinkedStage {
    const Output* output = nullptr;
    const reflect::EntryPoint* entry = nullptr;
};

/// Checks the stages of one draw, in any order: that each gives what the next takes, and that they agree on what is at
/// each binding. The result has only a status and messages, which are rendered as `style` says.
CompileResult link_stages(List<LinkedStage> stages, const CompileOptions& style = {});

}  // namespace umber
