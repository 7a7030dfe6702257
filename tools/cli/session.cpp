#include "tools/cli/session.h"

#include <unistd.h>

#include <algorithm>

#include "ir/support/format.h"
#include "tools/cli/flag_values.h"
#include "tools/lib/messages.h"

namespace umber::cli {
namespace {

ir::report::Binding parse_binding(const std::string& text) {
    const std::vector<uint32_t> numbers = parse_numbers(text, ',');
    if (numbers.size() == 2) return {numbers[0], numbers[1]};
    throw bad_value("--report-binding", text, "a set and a binding, as in `3,0`");
}

FieldValue parse_field_value(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals != std::string::npos) return {text.substr(0, equals), text.substr(equals + 1)};
    throw bad_value("--specialize", text, "a field's value, as in `params.count=4`");
}

/// The time of each pass, in the order in which they first ran.
class Timings {
public:
    void add(std::string_view pass, double seconds) {
        auto row = std::find_if(rows_.begin(), rows_.end(), [&](const Row& known) { return known.pass == pass; });
        if (row == rows_.end()) row = rows_.insert(row, {std::string(pass)});
        row->seconds += seconds;
        total_ += seconds;
    }

    std::string table(const std::string& path) const {
        std::string text;
        for (const auto& [pass, seconds] : rows_) {
            text += format("{:9.3f} ms {:5.1f}%  {}\n", 1000 * seconds, 100 * seconds / total_, pass);
        }
        return text + format("{:9.3f} ms         total for {}\n", 1000 * total_, path);
    }

private:
    struct Row {
        std::string pass;
        double seconds = 0;
    };

    std::vector<Row> rows_;
    double total_ = 0;
};

}  // namespace

bool Session::parse_without_compiling(const Invocation& invocation, Flags flags) {
    std::string error_format = "human";
    std::string color = "auto";
    flags.insert(flags.end(), {{"--error-format", "FORMAT", "human, short or json", &error_format, "human short json"},
                               {"--color", "WHEN", "auto, always or never", &color, "auto always never"}});
    if (!parse_flags(invocation, flags)) return false;

    options.error_format = static_cast<ErrorFormat>(choose("--error-format", error_format, {"human", "short", "json"}));
    options.color = wants_color(color, STDERR_FILENO);
    return true;
}

bool Session::parse(const Invocation& invocation, Flags flags) {
    std::string level = "1";
    std::string environment;
    std::string checks = "off";
    std::string report_binding;
    std::vector<std::string> baked_fields;
    flags.insert(
        flags.end(),
        {{"-D", "NAME=VALUE", "Set an option, or fix a specialization constant", &options.definitions},
         {"--specialize", "NAME=VALUE", "Bake in a field of push constants or a uniform buffer", &baked_fields},
         {"-I", "DIR", "Add a folder of packages", &options.include_folders},
         {"-O,--opt-level", "0|1", "-O optimizes (the default); -O0 does only what legality needs", &level, "0 1"},
         {"--fast-math", "", "Let the optimiser treat floats as real numbers, outside #[precise]", &options.fast_math},
         {"-g", "", "Put the source, its lines and its names into SPIR-V, for a debugger", &options.debug_info},
         {"--checks", "MODE", "What a fault does on a GPU: off (the default), safe or debug", &checks,
          "off safe debug"},
         {"--report-binding", "SET,BINDING", "Where --checks debug binds its report buffer; by default 0,255",
          &report_binding},
         {"--inline-all", "", "Inline every call", &options.inline_everything},
         {"--target-env", "ENV", "vulkan1.0 to vulkan1.3; by default 1.1, or what the program needs", &environment,
          "vulkan1.0 vulkan1.1 vulkan1.2 vulkan1.3"},
         {"--validate", "", "Run SPIRV-Tools' validator on the result", &options.validate},
         {"--verify", "", "Verify the IR after every pass", &options.verify},
         {"--time-passes", "", "Show where the time went", &times_passes_},
         {"--warnings-as-errors", "", "Fail on a warning; also spelt -Werror", &options.warnings_as_errors}});
    if (!parse_without_compiling(invocation, std::move(flags))) return false;

    options.optimize = choose("-O", level, {"0", "1"}) == 1;
    options.checks = static_cast<Checks>(choose("--checks", checks, {"off", "safe", "debug"}));
    if (!report_binding.empty()) options.report_binding = parse_binding(report_binding);
    for (const std::string& field : baked_fields) options.baked_fields.push_back(parse_field_value(field));
    if (!environment.empty()) {
        options.environment = static_cast<Environment>(
            choose("--target-env", environment, {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"}));
    }
    return true;
}

CompileResult Session::compile(const std::string& path) {
    Compiled compiled = compile_aside(path, options.entry);
    accept(compiled);
    return std::move(compiled.result);
}

Session::Compiled Session::compile_aside(const std::string& path, const std::string& entry) const {
    Timings timings;
    CompileOptions own = options;
    own.entry = entry;
    if (times_passes_) own.on_pass = [&](std::string_view pass, double seconds) { timings.add(pass, seconds); };
    return {compiler_.compile({path}, own), times_passes_ ? timings.table(path) : ""};
}

Session::Compiled Session::instantiate_aside(const LoadedModule& module, CompileOptions own,
                                             const std::string& label) const {
    Timings timings;
    if (times_passes_) own.on_pass = [&](std::string_view pass, double seconds) { timings.add(pass, seconds); };
    return {compiler_.instantiate(module, own), times_passes_ ? timings.table(label) : ""};
}

void Session::accept(const Compiled& compiled) {
    print_error(compiled.result.rendered);
    print_error(compiled.timings);
    note_errors(compiled.result.messages);
    for (const std::string& file : compiled.result.files) outputs.protect(file);
    exit_status_ = std::max(exit_status_, cli::exit_status(compiled.result.status));
}

CompileResult Session::compile_quietly(const std::string& path) { return compiler().compile({path}, options); }

void Session::note_errors(const std::vector<Message>& messages) {
    constexpr size_t kMostNamed = 5;
    for (const Message& message : messages) {
        // An error without a place is about the command or a file, and says all there is to say.
        if (message.is_error && message.primary.place.line != 0 && error_codes_.size() < kMostNamed &&
            std::ranges::count(error_codes_, message.code) == 0)
            error_codes_.push_back(message.code);
    }
}

void Session::point_to_explanations() const {
    if (error_codes_.empty() || options.error_format != ErrorFormat::Human) return;
    std::string command = "umber explain";
    for (const std::string& code : error_codes_) command.append(" ").append(code);
    print_error(format("\nFor more information, try `{}`.\n", command));
}

void Session::report(const Failure& failure) {
    exit_status_ = std::max(exit_status_, cli::exit_status(failure.status));
    if (failure.message.empty()) return;
    Diagnostic diagnostic{.code = {failure.code}, .message = failure.message};
    if (!failure.help.empty()) diagnostic.help(failure.help);
    CompileResult result;
    add_message(std::move(diagnostic), SourceMap(), options, result);
    print_error(result.rendered);
}

}  // namespace umber::cli
