// The targets as the command names them, and the flags of the text targets.
#pragma once

#include "tools/cli/flags.h"
#include "tools/lib/compiler.h"

namespace umber::cli {

inline constexpr const char* kTargetNames = "spirv spirv-asm ir c-header glsl glsl-es glsl-vulkan hlsl msl";

/// Each of these throws `Failure` for bad usage.
Target target_named(std::string_view name);
Target target_for_file(std::string_view path);

/// None if no target has the extension that `path` ends in.
std::optional<Target> target_of_extension(std::string_view path);
/// Such as `.spv`. GLSL's is that of the stage, which is how GLSL's tools tell it.
std::string_view extension_of(Target target, ir::Stage stage);

/// Throws `Failure` if `path` names a stage, as `lit.frag` and `lit.frag.spv` do, and `result` is for another.
void require_stage_of_file(std::string_view path, const CompileResult& result);

class TextFlags {
public:
    /// The flags point into this object.
    void add_to(Flags& flags);
    /// After parsing. Throws `Failure` for a bad value, or a flag that does not apply to `target`.
    cross::Options options_for(Target target) const;

private:
    cross::Options switches_;
    std::string glsl_version_;
    std::string shader_model_;
    std::string msl_version_;
    std::vector<std::string> slots_;
};

}  // namespace umber::cli
