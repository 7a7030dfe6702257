// The last stages of a compilation to GLSL, HLSL or MSL.
#include <algorithm>

#include "backends/cross/cross.h"
#include "backends/reflect/needs.h"
#include "tools/lib/compilation.h"
#include "tools/lib/spirv_tools.h"

namespace umber {
namespace {

passes::TargetSupport support_of(cross::Language language) {
    using enum cross::Language;
    switch (language) {
        case Glsl:
        case GlslEs:
            return {.has_8_bits = false,
                    .has_16_bits = false,
                    .has_64_bit_integers = language == Glsl,
                    .has_sized_switch = false,
                    .blocks = passes::BlockRules::OpenGl};
        case GlslVulkan: return {.has_sized_switch = false, .blocks = passes::BlockRules::VulkanGlsl};
        case Hlsl:
            return {.has_8_bits = false,
                    .has_16_bits = false,
                    .has_64_bit_integers = false,
                    .has_sized_storage_access = false,
                    .has_sized_switch = false,
                    .blocks = passes::BlockRules::Hlsl,
                    .operations = passes::OperationRules::Hlsl};
        case Msl: return {.blocks = passes::BlockRules::Metal, .operations = passes::OperationRules::Metal};
    }
    throw InternalError("an unknown language");
}

}  // namespace

void Compilation::check_text_target(const ir::Module& module, cross::Language language) {
    text_versions_.clear();
    for (const ir::EntryPoint& entry : module.entry_points) {
        text_versions_.push_back(cross::check_target(module, entry, language, options_.text, diagnostics_));
    }
    cross::check_overrides(module, language, options_.text, diagnostics_);
    if (language != cross::Language::GlslEs) return;

    // The stages of an OpenGL ES program must have one version.
    uint32_t highest = 0;
    const auto is_stage = [&](size_t index) { return module.entry_points[index].stage != ir::Stage::Compute; };
    for (size_t index = 0; index < text_versions_.size(); ++index) {
        if (is_stage(index)) highest = std::max(highest, text_versions_[index]);
    }
    for (size_t index = 0; index < text_versions_.size(); ++index) {
        if (is_stage(index)) text_versions_[index] = highest;
    }
}

void Compilation::write_text(ir::Module& module, cross::Language language) {
    std::vector<reflect::EntryPoint> descriptions = describe_entry_points(module);
    passes::lower_for_target(module, support_of(language), pipeline_);
    passes::legalize_for_text(module, pipeline_);
    emit_options_.for_text = true;
    emit_options_.keeps_unused_varyings = language == cross::Language::Hlsl;
    for (size_t index = 0; index < descriptions.size(); ++index) {
        const ir::EntryPoint& entry = module.entry_points[index];
        std::optional<spirv::Binary> binary = spirv::emit(module, {&entry, 1}, emit_options_, diagnostics_);
        finish_pass("emit SPIR-V");
        if (!binary) continue;
        keep_stage(*binary);
        if (options_.validate) validate_spirv(*binary);

        reflect::EntryPoint& description = descriptions[index];
        description.symbol = "main";
        description.needs = reflect::read_needs(binary->words);
        std::optional<std::string> text = cross::translate(
            {language, text_versions_[index], text_options(index), module, entry, *binary, description, diagnostics_});
        finish_pass("translate");
        if (!text) continue;
        Output& output = result_.outputs.emplace_back(Output{.words = std::move(binary->words),
                                                             .text = std::move(*text),
                                                             .environment = binary->environment,
                                                             .text_version = text_versions_[index],
                                                             .features = std::move(binary->features)});
        output.entry_points.push_back(std::move(description));
    }
}

}  // namespace umber
