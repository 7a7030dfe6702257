// The text targets: GLSL, HLSL and MSL, written by SPIRV-Cross from SPIR-V that is shaped for it.
#pragma once

#include "backends/cross/options.h"
#include "backends/reflect/interface.h"
#include "backends/spirv/emit.h"

namespace umber::cross {

/// Reports what the language cannot express in an entry point of a checked module, and gives the version to write.
uint32_t check_target(const ir::Module& module, const ir::EntryPoint& entry, Language language, const Options& options,
                      Diagnostics& diagnostics);

/// Reports the overrides that fit no resource of any entry point.
void check_overrides(const ir::Module& module, Language language, const Options& options, Diagnostics& diagnostics);

/// One entry point on its way to text.
struct Job {
    Language language;
    uint32_t version;  ///< From `check_target`.
    const Options& options;
    const ir::Module& module;
    const ir::EntryPoint& entry;
    /// Holds that entry point alone.
    const spirv::Binary& binary;
    /// Translation fills in its slots and symbols.
    reflect::EntryPoint& description;
    Diagnostics& diagnostics;
};

/// Gives nothing after reporting an error.
std::optional<std::string> translate(const Job& job);

}  // namespace umber::cross
