#include "tools/lib/spirv_tools.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <array>
#include <memory>
#include <spirv/unified1/spirv.hpp>

#include "backends/reflect/needs.h"
#include "backends/spirv/instructions.h"
#include "ir/spirv_names.h"
#include "ir/verify.h"

namespace umber {
namespace {

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

Owner<spv_context_t> make_context(spirv::TargetEnvironment environment) {
    constexpr std::array kEnvironments{SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3};
    return {spvContextCreate(kEnvironments[static_cast<size_t>(environment)]), spvContextDestroy};
}

/// Empty for success. Frees `diagnostic`.
std::string reason_for(spv_result_t result, spv_diagnostic diagnostic) {
    const Owner<spv_diagnostic_t> owner(diagnostic, spvDiagnosticDestroy);
    if (result == SPV_SUCCESS) return "";
    return diagnostic != nullptr && *diagnostic->error != '\0' ? diagnostic->error : "no reason";
}

void require_success(const std::string& reason) {
    if (!reason.empty()) throw InternalError(format("the SPIR-V is invalid: {}", reason));
}

/// Debian 12's validator wants a shading rate to be a scalar even in a mesh, which has an array of them. It is shown
/// an ordinary output in that place, so that it still judges the rest.
std::vector<uint32_t> without_mesh_shading_rates(std::vector<uint32_t> words) {
    std::vector<uint32_t> per_primitive;
    std::vector<size_t> rates;  // Where the operands of each such decoration start.
    spirv::for_each_instruction(words, [&](uint32_t op, List<uint32_t> operands) {
        if (op != spv::OpDecorate || operands.size() < 2) return;
        if (operands[1] == spv::DecorationPerPrimitiveEXT) per_primitive.push_back(operands[0]);
        if (operands.size() == 3 && operands[1] == spv::DecorationBuiltIn &&
            operands[2] == spv::BuiltInPrimitiveShadingRateKHR) {
            rates.push_back(static_cast<size_t>(operands.data() - words.data()));
        }
    });
    for (const size_t at : rates) {
        if (std::ranges::count(per_primitive, words[at]) == 0) continue;
        words[at + 1] = spv::DecorationLocation;
        words[at + 2] = ir::kMostLocations;
    }
    return words;
}

}  // namespace

std::string find_novelty(const spirv::Binary& binary) {
    using enum ir::SpirvNames;
    std::vector<bool> is_opcode(UINT16_MAX + 1);
    for (const ir::SpirvName& known : all_names(Instructions)) is_opcode[known.number] = true;
    std::string novelty;
    spirv::for_each_instruction(binary.words, [&](uint32_t op, List<uint32_t> operands) {
        const auto is_new = [&](ir::SpirvNames names, size_t at) {
            return at < operands.size() && name_of(names, operands[at]).empty();
        };
        if (!novelty.empty()) return;
        if (!is_opcode[op]) novelty = format("the instruction {}", op);
        if (op == spv::OpCapability && is_new(Capabilities, 0)) {
            novelty = format("the capability {}", reflect::capability_name(operands[0]));
        }
        if (op == spv::OpExecutionMode && is_new(Modes, 1)) novelty = format("the execution mode {}", operands[1]);
        if (op == spv::OpDecorate && is_new(Builtins, 2) && operands[1] == spv::DecorationBuiltIn) {
            novelty = format("the builtin {}", operands[2]);
        }
        if (op != spv::OpExtInstImport || operands.empty()) return;
        const std::string set = spirv::read_text(operands.subspan(1));
        if (set != "GLSL.std.450" && !set.starts_with("NonSemantic.") && !set.starts_with("SPV_AMD_")) {
            novelty = format("the instruction set `{}`", set);
        }
    });
    return novelty;
}

std::string find_violation(const spirv::Binary& binary) {
    const Owner<spv_validator_options_t> options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
    const auto needs = [&](spirv::Feature feature) {
        return std::find(binary.features.begin(), binary.features.end(), feature) != binary.features.end();
    };
    spvValidatorOptionsSetScalarBlockLayout(options.get(), needs(spirv::Feature::ScalarLayout));
    spvValidatorOptionsSetAllowLocalSizeId(options.get(), needs(spirv::Feature::LocalSizeId));
    const std::vector<uint32_t> judged = without_mesh_shading_rates(binary.words);
    spv_const_binary_t words{judged.data(), judged.size()};
    spv_diagnostic diagnostic = nullptr;
    const spv_result_t result =
        spvValidateWithOptions(make_context(binary.environment).get(), options.get(), &words, &diagnostic);
    return reason_for(result, diagnostic);
}

void validate_spirv(const spirv::Binary& binary) { require_success(find_violation(binary)); }

std::string disassemble_spirv(const spirv::Binary& binary) {
    constexpr uint32_t kOptions = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    spv_text text = nullptr;
    spv_diagnostic diagnostic = nullptr;
    const spv_result_t result = spvBinaryToText(make_context(binary.environment).get(), binary.words.data(),
                                                binary.words.size(), kOptions, &text, &diagnostic);
    const Owner<spv_text_t> owner(text, spvTextDestroy);
    require_success(reason_for(result, diagnostic));
    return {text->str, text->length};
}

}  // namespace umber
