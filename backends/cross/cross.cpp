#include "backends/cross/cross.h"

#include <algorithm>
#include <spirv_cross_error_handling.hpp>

#include "backends/cross/codes.h"
#include "backends/cross/features.h"
#include "backends/cross/languages.h"
#include "backends/cross/limits.h"
#include "backends/cross/literals.h"
#include "backends/cross/slots.h"

namespace umber::cross {
namespace {

/// As its flag takes it.
std::string version_text(Language language, uint32_t version) {
    return language < Language::Hlsl ? format("{}", version) : format("{}.{}", version / 10, version % 10);
}

std::string targets_with(const FeatureInfo& feature) {
    std::string names = "`spirv`";
    for (size_t language = 0; language < std::size(kLanguageTable); ++language) {
        if (feature.first_version[language] != kNo) names += format(", `{}`", kLanguageTable[language].target);
    }
    return names;
}

bool has_resource(const ir::Module& module, std::string_view name) {
    return std::ranges::any_of(module.globals, [&](const ir::Global& global) {
        return global.space <= ir::AddressSpace::Handle && module.names.text(global.name) == name;
    });
}

bool is_implicit_name(Language language, const Options& options, std::string_view name) {
    using enum reflect::ImplicitResource::Purpose;
    if (language == Language::Hlsl)
        return name == implicit_name(NumGroups) || name == implicit_name(BaseVertexAndInstance);
    if (language != Language::Msl) return false;
    for (uint32_t set = 0; options.msl_argument_buffers && set < kArgumentBuffers; ++set) {
        if (name == implicit_name(ArgumentBuffer, set)) return true;
    }
    return name == implicit_name(BufferSizes);
}

void report_untranslatable(const Job& job, std::string note) {
    job.diagnostics
        .report(kMissingFeature, job.entry.span, "the target `{}` cannot express `{}`", info(job.language).target,
                job.description.name)
        .note(std::move(note));
}

}  // namespace

void check_overrides(const ir::Module& module, Language language, const Options& options, Diagnostics& diagnostics) {
    for (const SlotOverride& slot : options.slots) {
        const std::string_view name = slot.resource;
        if (is_implicit_name(language, options, name)) continue;
        const size_t plus = is_opengl(language) ? name.find('+') : name.npos;
        const bool lacks_sampler =
            plus != name.npos && plus + 1 != name.size() && !has_resource(module, name.substr(plus + 1));
        if (lacks_sampler || !has_resource(module, name.substr(0, plus))) {
            diagnostics.report(kBadSlot, {}, "`--slot` names `{}`, but there is no such resource", name);
        } else if (slot.space && is_opengl(language)) {
            diagnostics.report(kBadSlot, {}, "`--slot` gives `{}` a set, but OpenGL has none", name);
        }
    }
}

uint32_t check_target(const ir::Module& module, const ir::EntryPoint& entry, Language language, const Options& options,
                      Diagnostics& diagnostics) {
    const LanguageInfo& target = info(language);
    const uint32_t asked = options.version_of(language);
    uint32_t version = asked != 0 ? asked : target.default_version;
    for (const FeatureUse& use : find_features(module, entry)) {
        const FeatureInfo& feature = kFeatureTable[static_cast<size_t>(use.feature)];
        const uint32_t needed = feature.first_version[static_cast<size_t>(language)];
        if (needed != kNo && asked == 0) version = std::max(version, needed);
        if (needed <= version) continue;

        const std::string which = needed == kNo ? "" : " at version " + version_text(language, version);
        Diagnostic& error = diagnostics.report(kMissingFeature, use.span, "the target `{}`{} does not have {}",
                                               target.target, which, feature.text);
        if (use.call) error.via(use.call, "reached through this call");
        if (needed == kNo) {
            error.note("these targets do: " + targets_with(feature));
        } else {
            error.help(format("use `{} {}` or later", target.version_flag, version_text(language, needed)));
        }
    }
    return version;
}

std::optional<std::string> translate(const Job& job) {
    if (!check_limits(job)) return std::nullopt;
    const uint32_t errors_before = job.diagnostics.error_count();
    std::string text;
    try {
        text = job.language == Language::Hlsl  ? write_hlsl(job)
               : job.language == Language::Msl ? write_msl(job)
                                               : write_glsl(job);
    } catch (const spirv_cross::CompilerError& error) {
        report_untranslatable(job, format("SPIRV-Cross says: {}", error.what()));
    }
    // What it prints, rather than failing, for a type or a stage that it does not know. No name can look like these.
    if (text.find("???") != text.npos || text.find("unknown void ") != text.npos) {
        report_untranslatable(job, "SPIRV-Cross has no spelling for one of its types");
    }
    if (job.diagnostics.error_count() != errors_before) return std::nullopt;
    return shorten_floats(text, job.language == Language::Hlsl ? "f" : "");
}

}  // namespace umber::cross
