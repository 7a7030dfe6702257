#include "tools/lib/host_files.h"

#include "backends/reflect/host/code.h"
#include "backends/reflect/interface_hash.h"
#include "backends/reflect/json.h"

namespace umber {
namespace {

reflect::Program program_of(const CompileResult& result) {
    reflect::Program program(result.constants);
    const std::optional<cross::Language> language = language_of(result.target);
    const bool is_for_vulkan = language ? language == cross::Language::GlslVulkan : result.target != Target::Ir;
    for (const Output& output : result.outputs) {
        reflect::Requirements requirements{.language_version = output.text_version, .features = output.features};
        if (is_for_vulkan) requirements.vulkan = output.environment;
        for (const reflect::EntryPoint& entry : output.entry_points) program.add(entry, requirements);
    }
    return program;
}

std::string_view target_name(Target target) {
    constexpr std::string_view kLanguages[] = {"glsl", "glsl-es", "glsl-vulkan", "hlsl", "msl"};
    if (const std::optional<cross::Language> language = language_of(target)) {
        return kLanguages[static_cast<size_t>(*language)];
    }
    return target == Target::Ir || target == Target::Interpreter ? "ir" : "spirv";
}

}  // namespace

std::string reflection_json(const CompileResult& result) {
    return reflect::write_json(program_of(result), target_name(result.target));
}

uint64_t interface_hash(const CompileResult& result) { return reflect::interface_hash(program_of(result)); }

std::string host_cpp(const CompileResult& result) { return reflect::write_cpp(program_of(result), result.host_name); }

std::string host_rust(const CompileResult& result) { return reflect::write_rust(program_of(result)); }

}  // namespace umber
