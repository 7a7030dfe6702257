#include "tools/cli/targets.h"

#include <algorithm>

#include "ir/support/format.h"
#include "tools/cli/flag_values.h"
#include "tools/lib/language_versions.h"
#include "tools/lib/list_words.h"

namespace umber::cli {
namespace {

struct Extension {
    std::string_view text;
    Target target;
};

/// A target writes the first of its own.
constexpr Extension kExtensions[] = {{".spv", Target::Spirv}, {".spvasm", Target::SpirvAssembly},
                                     {".uir", Target::Ir},    {".h", Target::CHeader},
                                     {".glsl", Target::Glsl}, {".vert", Target::Glsl},
                                     {".frag", Target::Glsl}, {".comp", Target::Glsl},
                                     {".hlsl", Target::Hlsl}, {".metal", Target::Msl},
                                     {".msl", Target::Msl}};

/// `6.2` gives 62, and `450` itself. Without a value, 0.
uint32_t parse_version(std::string_view flag, const std::string& value, cross::Language language) {
    if (value.empty()) return 0;
    std::vector<std::string> names;
    for (const uint32_t version : versions_of(language)) {
        const std::string name = version < 100 ? format("{}.{}", version / 10, version % 10) : std::to_string(version);
        if (name == value) return version;
        names.push_back(name);
    }
    throw bad_value(flag, value, list_words(names));
}

cross::SlotOverride parse_slot(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals != 0 && equals != text.npos) {
        const std::vector<uint32_t> numbers = parse_numbers(std::string_view(text).substr(equals + 1), ',');
        if (numbers.size() == 1) return {text.substr(0, equals), numbers[0]};
        if (numbers.size() == 2) return {text.substr(0, equals), numbers[1], numbers[0]};
    }
    throw bad_value("--slot", text, "`NAME=INDEX` or `NAME=SPACE,INDEX`");
}

}  // namespace

Target target_named(std::string_view name) {
    return static_cast<Target>(choose(
        "--target", name, {"spirv", "spirv-asm", "ir", "c-header", "glsl", "glsl-es", "glsl-vulkan", "hlsl", "msl"}));
}

Target target_for_file(std::string_view path) {
    for (const std::string_view extension : {".cpp", ".umb"}) {
        if (!path.ends_with(extension)) continue;
        throw bad_usage(format("no target writes `{}` files", extension),
                        "use an extension such as `.spv` or `.glsl`, or say what to write with `--target`");
    }
    return target_of_extension(path).value_or(Target::Spirv);
}

std::optional<Target> target_of_extension(std::string_view path) {
    for (const Extension& extension : kExtensions) {
        if (path.ends_with(extension.text)) return extension.target;
    }
    return std::nullopt;
}

std::string_view extension_of(Target target, ir::Stage stage) {
    if (target >= Target::Glsl && target <= Target::GlslVulkan) return ir::info(stage).glsl_extension;
    for (const Extension& extension : kExtensions) {
        if (extension.target == target) return extension.text;
    }
    return {};
}

void require_stage_of_file(std::string_view path, const CompileResult& result) {
    const std::string_view name = path.ends_with(".spv") ? path.substr(0, path.size() - 4) : path;
    const auto* named = std::ranges::find_if(
        ir::kStages, [&](ir::Stage stage) { return name.ends_with(ir::info(stage).glsl_extension); });
    if (named == std::end(ir::kStages)) return;
    const std::vector<reflect::EntryPoint>& entries = result.outputs.front().entry_points;
    if (entries.empty() || std::ranges::find(entries, *named, &reflect::EntryPoint::stage) != entries.end()) return;
    const reflect::EntryPoint& entry = entries.front();
    throw bad_usage(format("`{}` is named for {}, but `{}` is {}", path, ir::describe(*named), entry.name,
                           ir::describe(entry.stage)),
                    format("choose another with `--entry`, or use `{}`", ir::info(entry.stage).glsl_extension));
}

void TextFlags::add_to(Flags& flags) {
    flags.insert(
        flags.end(),
        {{"--glsl-version", "N", "As in #version; by default 450, or for glsl-es what the program needs",
          &glsl_version_},
         {"--shader-model", "M.N", "For hlsl; by default 6.0", &shader_model_},
         {"--hlsl-zero-base", "", "For hlsl: every draw starts at vertex 0 and instance 0", &switches_.hlsl_zero_base},
         {"--msl-version", "M.N", "For msl; by default 2.1, or what the program needs", &msl_version_},
         {"--msl-argument-buffers", "", "For msl: put each set in an argument buffer", &switches_.msl_argument_buffers},
         {"--msl-ios", "", "For msl: write for iOS rather than macOS", &switches_.msl_ios},
         {"--flip-y", "", "For the text targets: negate the position's y", &switches_.flip_y},
         {"--gl-depth-range", "", "For glsl and glsl-es: map the position's depth to -1..1", &switches_.gl_depth_range},
         {"--slot", "NAME=[SPACE,]INDEX", "For the text targets: place a resource by hand", &slots_}});
}

cross::Options TextFlags::options_for(Target target) const {
    const auto only_for = [&](bool is_given, std::string_view flag, Target first, Target last) {
        if (is_given && (target < first || target > last)) {
            throw bad_usage(format("`{}` does not apply to this target", flag), "`--help` says which targets take it");
        }
    };
    only_for(!glsl_version_.empty(), "--glsl-version", Target::Glsl, Target::GlslVulkan);
    only_for(!shader_model_.empty(), "--shader-model", Target::Hlsl, Target::Hlsl);
    only_for(switches_.hlsl_zero_base, "--hlsl-zero-base", Target::Hlsl, Target::Hlsl);
    only_for(!msl_version_.empty(), "--msl-version", Target::Msl, Target::Msl);
    only_for(switches_.msl_argument_buffers, "--msl-argument-buffers", Target::Msl, Target::Msl);
    only_for(switches_.msl_ios, "--msl-ios", Target::Msl, Target::Msl);
    only_for(switches_.flip_y, "--flip-y", Target::Glsl, Target::Msl);
    only_for(switches_.gl_depth_range, "--gl-depth-range", Target::Glsl, Target::GlslEs);
    only_for(!slots_.empty(), "--slot", Target::Glsl, Target::Msl);

    cross::Options options = switches_;
    options.glsl_version =
        parse_version("--glsl-version", glsl_version_, language_of(target).value_or(cross::Language::Glsl));
    options.shader_model = parse_version("--shader-model", shader_model_, cross::Language::Hlsl);
    options.msl_version = parse_version("--msl-version", msl_version_, cross::Language::Msl);
    for (const std::string& slot : slots_) options.slots.push_back(parse_slot(slot));
    return options;
}

}  // namespace umber::cli
