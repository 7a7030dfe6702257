#include "tools/lib/spirv_tools.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <array>
#include <memory>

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

}  // namespace

std::string find_violation(const spirv::Binary& binary) {
    const Owner<spv_validator_options_t> options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
    const auto needs = [&](spirv::Feature feature) {
        return std::find(binary.features.begin(), binary.features.end(), feature) != binary.features.end();
    };
    spvValidatorOptionsSetScalarBlockLayout(options.get(), needs(spirv::Feature::ScalarLayout));
    spvValidatorOptionsSetAllowLocalSizeId(options.get(), needs(spirv::Feature::LocalSizeId));
    spv_const_binary_t words{binary.words.data(), binary.words.size()};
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
