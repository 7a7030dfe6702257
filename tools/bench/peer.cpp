#include "tools/bench/peer.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <glslang/SPIRV/spirv.hpp>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

namespace umber::peer {
namespace {

/// Keeps glslang's tables of builtins, which take long to make, until the process ends.
struct Glslang {
    Glslang() { glslang::InitializeProcess(); }
    ~Glslang() { glslang::FinalizeProcess(); }
};

EShLanguage stage_of(const std::string& path) {
    constexpr std::pair<std::string_view, EShLanguage> kStages[] = {
        {".vert", EShLangVertex},         {".frag", EShLangFragment}, {".tesc", EShLangTessControl},
        {".tese", EShLangTessEvaluation}, {".geom", EShLangGeometry}, {".task", EShLangTask},
        {".mesh", EShLangMesh},           {".rgen", EShLangRayGen},   {".rchit", EShLangClosestHit},
        {".rahit", EShLangAnyHit},        {".rmiss", EShLangMiss},    {".rint", EShLangIntersect},
        {".rcall", EShLangCallable}};
    for (const auto& [extension, stage] : kStages) {
        if (path.ends_with(extension)) return stage;
    }
    return EShLangCompute;
}

Words compile(const std::string& path, const std::string& text, bool is_hlsl) {
    static const Glslang process;
    constexpr int kDefaultVersion = 450;
    constexpr int kVulkanDialect = 100;
    const unsigned dialect = is_hlsl ? EShMsgReadHlsl | EShMsgHlslOffsets : 0U;
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | dialect);

    const EShLanguage stage = stage_of(path);
    const char* source = text.c_str();
    glslang::TShader shader(stage);
    shader.setStrings(&source, 1);
    if (is_hlsl) {
        shader.setEntryPoint("main");
        shader.setNanMinMaxClamp(true);
        shader.setDxPositionW(true);
    }
    shader.setEnvInput(is_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, stage, glslang::EShClientVulkan,
                       kVulkanDialect);
    const bool needs_1_2 = text.find("GL_EXT_mesh_shader") != text.npos || text.find("GL_EXT_ray_") != text.npos;
    shader.setEnvClient(glslang::EShClientVulkan,
                        needs_1_2 ? glslang::EShTargetVulkan_1_2 : glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, needs_1_2 ? glslang::EShTargetSpv_1_5 : glslang::EShTargetSpv_1_3);
    if (!shader.parse(GetDefaultResources(), kDefaultVersion, false, rules)) {
        throw std::runtime_error(path + ": " + shader.getInfoLog());
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) throw std::runtime_error(path + ": " + program.getInfoLog());

    Words words;
    glslang::SpvOptions options;
    // Its HLSL reader copies textures into variables, and leaves it to the optimiser to make that legal.
    options.disableOptimizer = !is_hlsl || text.find("Texture") == text.npos;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words, &options);
    return words;
}

}  // namespace

Words compile_glsl(const std::string& path, const std::string& text) { return compile(path, text, false); }

Words compile_hlsl(const std::string& path, const std::string& text) { return compile(path, text, true); }

Words optimize(const Words& module) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.RegisterPerformancePasses();
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Words result;
    if (!optimizer.Run(module.data(), module.size(), &result, options)) throw std::runtime_error("spirv-opt failed");
    return result;
}

size_t count_instructions(const Words& module) {
    constexpr size_t kHeaderWords = 5;
    size_t count = 0;
    bool in_function = false;
    for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> spv::WordCountShift) {
        const uint32_t op = module[at] & spv::OpCodeMask;
        if (op == spv::OpFunction || op == spv::OpFunctionEnd) {
            in_function = op == spv::OpFunction;
        } else if (in_function && op != spv::OpLine && op != spv::OpNoLine) {
            ++count;
        }
    }
    return count;
}

}  // namespace umber::peer
