#include "tests/unit/spirv/support.h"

#include <algorithm>
#include <fstream>
#include <spirv-tools/libspirv.hpp>
#include <sstream>

#include "backends/reflect/reflect.h"
#include "backends/vulkan/launcher.h"
#include "ir/text.h"

namespace umber::spirv::test {
namespace {

constexpr spv_target_env kValidatorEnvironments[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2,
                                                     SPV_ENV_VULKAN_1_3};

ir::Module parse(const std::string& text, SourceMap& sources) {
    Diagnostics diagnostics;
    std::optional<ir::Module> module = ir::parse(*sources.add_file("test.uir", "uir 1\n" + text), diagnostics);
    if (module) return std::move(*module);
    const Diagnostic& error = diagnostics.all().front();
    throw std::runtime_error(
        format("line {}: {}\n{}", sources.locate(error.primary.span).line - 1, error.message, text.substr(0, 4000)));
}

/// `--save-modules FOLDER` keeps each module that another validator can read without flags.
void save(const Binary& binary) {
    static const std::string folder = [] {
        const std::vector<std::string> arguments = testing::internal::GetArgvs();
        const auto flag = std::ranges::find(arguments, "--save-modules");
        return arguments.end() - flag > 1 ? flag[1] : std::string();
    }();
    if (folder.empty() || std::ranges::count(binary.features, Feature::ScalarLayout) != 0) return;
    const std::string_view bytes(reinterpret_cast<const char*>(binary.words.data()), 4 * binary.words.size());
    const size_t name = std::hash<std::string_view>()(bytes);
    std::ofstream(format("{}/{:x}.vulkan1.{}.spv", folder, name, static_cast<int>(binary.environment)),
                  std::ios::binary)
        << bytes;
}

std::vector<std::string> words_of(const std::string& line) {
    std::istringstream stream(line);
    std::vector<std::string> words;
    for (std::string word; stream >> word;) words.push_back(word);
    return words;
}

}  // namespace

size_t Compiled::count(std::string_view fragment) const {
    size_t found = 0;
    for (size_t at = text.find(fragment); at != std::string::npos; at = text.find(fragment, at + 1)) ++found;
    return found;
}

std::string Compiled::outline(std::string_view function) const {
    std::istringstream lines(text.substr(text.find("OpLabel\n", text.find(format("%{} = OpFunction ", function))) + 8));
    std::string result;
    for (std::string line; std::getline(lines, line) && line != "OpFunctionEnd";) {
        const std::vector<std::string> words = words_of(line);
        const std::string op = words[line.starts_with('%') ? 2 : 0].substr(2);
        result += (result.empty() ? "" : " ") + (op == "Label" ? "|" : op == "ExtInst" ? words[5] : op);
    }
    return result;
}

std::string Compiled::capabilities() const {
    std::istringstream lines(text);
    std::vector<std::string> names;
    for (std::string line; std::getline(lines, line) && line.starts_with("OpCapability");) {
        if (line != "OpCapability Shader") names.push_back(words_of(line)[1]);
    }
    std::ranges::sort(names);
    std::string result;
    for (const std::string& name : names) result += (result.empty() ? "" : " ") + name;
    return result;
}

ir::Module parse(const std::string& text) {
    SourceMap sources;
    return parse(text, sources);
}

Compiled compile(const ir::Module& module, const EmitOptions& options) {
    Diagnostics diagnostics;
    std::optional<Binary> binary;
    if (check_target(module, diagnostics)) binary = emit(module, module.entry_points, options, diagnostics);
    if (!binary) throw std::runtime_error(diagnostics.all().front().message);
    save(*binary);

    spvtools::SpirvTools tools(kValidatorEnvironments[static_cast<size_t>(binary->environment)]);
    std::string complaints;
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaints += message; });
    spvtools::ValidatorOptions validation;
    validation.SetScalarBlockLayout(std::ranges::count(binary->features, Feature::ScalarLayout) != 0);
    Compiled compiled{*binary};
    tools.Disassemble(binary->words, &compiled.text,
                      SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
    if (!tools.Validate(binary->words.data(), binary->words.size(), validation)) {
        throw std::runtime_error(complaints + "\n" + compiled.text.substr(0, 20000));
    }
    return compiled;
}

Compiled compile(const std::string& text) {
    const ir::Module module = parse(text);
    for (const TargetEnvironment environment : kEnvironments) {
        if (environment != TargetEnvironment::Vulkan1_1) compile(module, {environment});
    }
    return compile(module, {TargetEnvironment::Vulkan1_1});
}

std::vector<std::string> errors(const std::string& text, const EmitOptions& options) {
    SourceMap sources;
    const ir::Module module = parse(text, sources);
    Diagnostics diagnostics;
    const bool succeeded = check_target(module, diagnostics) && emit(module, module.entry_points, options, diagnostics);
    EXPECT_EQ(succeeded, !diagnostics.has_errors());
    std::vector<std::string> lines;
    for (const Diagnostic& error : diagnostics.all()) {
        lines.push_back(
            format("{} line {}: {}", error.code.id, sources.locate(error.primary.span).line - 1, error.message));
    }
    return lines;
}

std::vector<Buffer> run(const ir::Module& module, std::vector<Buffer> buffers, const EmitOptions& options) {
    static vulkan::Launcher launcher(true);
    const Binary binary = compile(module, options).binary;
    reflect::EntryPoint entry = reflect::describe(module, module.entry_points[0]);
    entry.symbol = "main";
    device::Resources resources;
    for (size_t index = 0; index < buffers.size(); ++index) {
        resources.bindings.push_back({entry.resources[index], {ir::Stage::Compute}, buffers[index]});
    }
    launcher.dispatch({binary.words, binary.environment, binary.features, &entry}, {1, 1, 1}, resources);
    EXPECT_EQ(launcher.take_messages(), std::vector<std::string>());
    for (size_t index = 0; index < buffers.size(); ++index) buffers[index] = resources.bindings[index].bytes;
    return buffers;
}

std::string fill(std::string pattern, std::initializer_list<std::pair<std::string_view, std::string>> values) {
    for (const auto& [key, value] : values) {
        const std::string marker = format("${}$", key);
        for (size_t at = pattern.find(marker); at != std::string::npos; at = pattern.find(marker, at + value.size())) {
            pattern.replace(at, marker.size(), value);
        }
    }
    return pattern;
}

}  // namespace umber::spirv::test
