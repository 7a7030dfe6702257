// The last stages of a compilation to GLSL, HLSL or MSL.
#include "backends/cross/cross.h"
#include "tools/lib/compilation.h"
#include "tools/lib/spirv_tools.h"

namespace umber {

void Compilation::check_text_target(const ir::Module& module, cross::Language language) {
    for (const ir::EntryPoint& entry : module.entry_points) {
        text_versions_.push_back(cross::check_target(module, entry, language, options_.text, diagnostics_));
    }
}

void Compilation::write_text(ir::Module& module, cross::Language language) {
    std::vector<reflect::EntryPoint> descriptions = describe_entry_points(module);
    passes::legalize_for_spirv(module, pipeline_);
    for (size_t index = 0; index < descriptions.size(); ++index) {
        const ir::EntryPoint& entry = module.entry_points[index];
        std::optional<spirv::Binary> binary = spirv::emit(module, {&entry, 1}, emit_options_, diagnostics_);
        finish_pass("emit SPIR-V");
        if (!binary) continue;
        if (options_.validate) validate_spirv(*binary);

        reflect::EntryPoint& description = descriptions[index];
        description.symbol = "main";
        std::optional<std::string> text = cross::translate(
            {language, text_versions_[index], options_.text, module, entry, *binary, description, diagnostics_});
        finish_pass("translate");
        if (!text) continue;
        Output& output = result_.outputs.emplace_back(Output{.text = std::move(*text),
                                                             .environment = binary->environment,
                                                             .text_version = text_versions_[index],
                                                             .features = std::move(binary->features)});
        output.entry_points.push_back(std::move(description));
    }
}

}  // namespace umber
