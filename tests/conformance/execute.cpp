#include "tests/conformance/execute.h"

#include <regex.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "ir/support/format.h"
#include "ir/text.h"
#include "tests/conformance/case.h"
#include "tests/harness/case_files.h"
#include "tests/harness/marks.h"
#include "tools/bench/peer.h"

namespace umber::conformance {
namespace {

using harness::Failure;

class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Route : uint8_t {
    Unoptimized,  ///< With all entry points in one module.
    Optimized,    ///< With a module for each.
    ThroughText,
    Checked,    ///< Optimised, with the session's checks, which must change no result and report nothing.
    Constants,  ///< Only for Rust cases.
    Interpreter,
    Debugging,  ///< With `-g`, at both levels.
    Stages,     ///< Through each stage that `--dump-dir` writes.
};

const char* name_of(Route route) {
    constexpr std::array kNames{"O0", "O", "ir", "checked", "const", "cpu", "g", "stages"};
    return kNames.at(static_cast<size_t>(route));
}

CompileResult compile(const Source& source, CompileOptions options) {
    options.verify = true;
    options.validate = options.reflect = options.target != Target::Ir;
    CompileResult result = harness::compiler().compile(source, options);
    if (!result.ok()) throw Failure("it does not compile:\n" + result.rendered);
    return result;
}

/// The text form of the program, once it is shown to survive being read and printed again.
std::string compile_to_text(const Source& source, CompileOptions options) {
    options.target = Target::Ir;
    options.output_per_entry = false;
    std::string text = compile(source, options).outputs.at(0).text;
    SourceMap sources;
    Diagnostics diagnostics;
    const std::optional<ir::Module> module = ir::parse(*sources.add_file("case.uir", text), diagnostics);
    if (!module) {
        const Diagnostic& first = diagnostics.all().at(0);
        throw Failure(
            format("line {} of its IR does not parse: {}", sources.locate(first.primary.span).line, first.message));
    }
    if (ir::print(*module) != text) throw Failure("its IR changes when it is parsed and printed");
    return text;
}

CompileResult compile_by(Route route, const Source& source, const Run& run, Checks checks = Checks::Off) {
    CompileOptions options = run.options;
    if (route == Route::Checked) options.checks = checks;
    options.target = run.patterns.empty() ? Target::Spirv : Target::SpirvAssembly;
    options.optimize = options.output_per_entry = route != Route::Unoptimized;
    options.inline_everything = route == Route::Constants;
    if (route == Route::Unoptimized) compile_to_text(source, options);
    if (route != Route::ThroughText) return compile(source, options);
    return compile({"case.uir", compile_to_text(source, options)},
                   {.target = options.target, .output_per_entry = true});
}

/// The run that calls a Rust case's `check` in constants, and once on a literal for the folder to work through.
Run in_constants(const Run& rust) {
    const Bytes& inputs = rust.arguments.buffers.at("input");
    const Bytes& results = rust.expected.at("output").bytes;
    const size_t count = inputs.size() / sizeof(uint32_t);
    auto word = [](const Bytes& bytes, size_t index) {
        uint32_t value = 0;
        std::memcpy(&value, &bytes.at(index * sizeof value), sizeof value);
        return value;
    };

    Run run{.kind = Run::Kind::Dispatch, .line = rust.line, .options = rust.options};
    std::string expected;
    std::string body;
    size_t slot = 0;
    for (const size_t index : {size_t{0}, count / 6, count / 2, count - 2}) {
        run.appended_source += format("\nconst CONFORMANCE_{}: u32 = check({});", slot, word(inputs, index));
        body += format("output[{0}] = CONFORMANCE_{0}; ", slot++);
        expected += format("{} ", word(results, index));
    }
    body += format("output[{}] = check({});", slot, word(inputs, count - 1));
    expected += format("{}", word(results, count - 1));
    run.appended_source += format("\n#[compute(1)] fn conformance_kernel(output: &mut [u32]) {{ {} }}", body);
    run.expected["output"] = parse_values(expected, "");
    return run;
}

std::vector<const reflect::EntryPoint*> entry_points(const CompileResult& program) {
    std::vector<const reflect::EntryPoint*> entries;
    for (const Output& output : program.outputs) {
        for (const reflect::EntryPoint& entry : output.entry_points) entries.push_back(&entry);
    }
    return entries;
}

void check_binding(const CompileResult& program, const Run::Binding& wanted) {
    bool was_found = false;
    for (const reflect::EntryPoint* entry : entry_points(program)) {
        for (const reflect::Resource& resource : entry->resources) {
            if (resource.name != wanted.name && entry->name + "/" + resource.name != wanted.name) continue;
            was_found = true;
            if (resource.set == wanted.set && resource.binding == wanted.binding) continue;
            throw Failure(format("`{}` of `{}` is at set {}, binding {}", resource.name, entry->name, resource.set,
                                 resource.binding));
        }
    }
    if (!was_found) throw Failure(format("there is no resource `{}`", wanted.name));
}

// POSIX's expressions, because <regex> takes longer to compile than the rest of this program.
void check_pattern(const CompileResult& program, const Run::Pattern& pattern) {
    regex_t expression;
    if (regcomp(&expression, pattern.expression.c_str(), REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0) {
        throw Failure(format("`{}` is not a regular expression", pattern.expression));
    }
    const bool is_there = std::any_of(program.outputs.begin(), program.outputs.end(), [&](const Output& output) {
        return regexec(&expression, output.text.c_str(), 0, nullptr, 0) == 0;
    });
    regfree(&expression);
    if (is_there != pattern.is_wanted) {
        throw Failure(format("the SPIR-V {} `{}`", is_there ? "has" : "lacks", pattern.expression));
    }
}

void check_size(const CompileResult& program, const Run::SizeLimit& wanted) {
    auto size_of = [&](const std::string& name) -> size_t {
        if (name.find_first_not_of("0123456789") == name.npos) return std::stoul(name);
        for (const Output& output : program.outputs) {
            if (output.entry_points.at(0).name == name) return peer::count_instructions(output.words);
        }
        throw Failure(format("there is no entry point `{}`", name));
    };
    if (size_of(wanted.entry) <= size_of(wanted.limit)) return;
    throw Failure(
        format("`{}` has {} instructions, more than {}", wanted.entry, size_of(wanted.entry), size_of(wanted.limit)));
}

/// Gives a buffer of zeros to each that is expected but not filled.
Arguments complete_arguments(const CompileResult& program, const Run& run) {
    Arguments arguments = run.arguments;
    for (const reflect::EntryPoint* entry : entry_points(program)) {
        for (const reflect::Resource& resource : entry->resources) {
            const auto expected = run.expected.find(resource.name);
            if (!resource.is_buffer() || expected == run.expected.end()) continue;
            const uint64_t size = std::max<uint64_t>(expected->second.bytes.size(), entry->types[resource.type].size);
            arguments.buffers.try_emplace(resource.name, Bytes(size));
        }
    }
    return arguments;
}

RunResult dispatch(Runner& runner, const CompileResult& program, const Run& run) {
    Dispatch job = run.dispatch;
    job.arguments = complete_arguments(program, run);
    return runner.dispatch(program, job);
}

/// Also files each target under its name among the images.
RunResult draw(Runner& runner, const CompileResult& program, const Run& run) {
    Draw job = run.draw;
    job.arguments = complete_arguments(program, run);
    std::vector<reflect::Varying> outputs;
    for (const reflect::EntryPoint* entry : entry_points(program)) {
        const std::string& chosen = entry->stage == ir::Stage::Vertex ? job.vertex_entry : job.fragment_entry;
        if (!chosen.empty() && chosen != entry->name) continue;
        if (entry->stage == ir::Stage::Fragment) outputs = entry->outputs;
        if (entry->stage != ir::Stage::Vertex) continue;
        for (const reflect::Varying& input : entry->inputs) {
            job.mesh.attributes.insert(job.arguments.buffers.extract(input.name));
        }
    }
    RunResult result = runner.draw(program, job);
    for (size_t i = 0; i < result.targets.size() && i < outputs.size(); ++i) {
        result.images[format("color{}", outputs[i].location)] = result.targets[i];
    }
    if (result.depth) result.images["depth"] = *result.depth;
    return result;
}

RunResult launch(Runner& runner, const CompileResult& program, const Run& run) {
    RunResult result = run.kind == Run::Kind::Draw ? draw(runner, program, run) : dispatch(runner, program, run);
    if (result.status == Status::Unsupported) throw Unsupported(result.error);
    if (!result.ok() && result.faults.empty()) throw Failure("it does not run: " + result.error);
    if (!result.validation_messages.empty()) throw Failure("the layers say: " + result.validation_messages.front());
    return result;
}

void check_reports(const RunResult& result, const Run& run) {
    std::vector<Message> faults = result.faults;
    for (const Run::Fault& wanted : run.faults) {
        const auto found = std::ranges::find_if(faults, [&](const Message& fault) {
            std::string text = fault.text;
            for (const std::string& note : fault.notes) text += ", " + note;
            return fault.primary.place.line == wanted.line && text.find(wanted.words) != text.npos;
        });
        if (found == faults.end()) {
            throw Failure(format("line {} does not report `{}`:\n{}", wanted.line, wanted.words, result.rendered));
        }
        faults.erase(found);
    }
    if (!faults.empty()) throw Failure(format("line {} reports: {}", faults[0].primary.place.line, faults[0].text));

    std::string printed, wanted;
    for (const PrintedLine& line : result.printed) printed += line.text + '\n';
    for (const std::string& line : run.printed) wanted += line + '\n';
    if (printed != wanted) throw Failure("it prints:\n" + printed);
}

const Bytes& contents(const RunResult& result, const std::string& name) {
    if (result.buffers.contains(name)) return result.buffers.at(name);
    if (result.images.contains(name)) return result.images.at(name).texels;
    throw Failure(format("the run has no buffer, image or target `{}`", name));
}

/// Says how the interpreter's reports depart from the marks, once the bug is planted. Empty if they do not.
std::string judge_planted_bug(const Source& source, const Run& run) {
    const std::vector<harness::Expectation> marks = harness::find_expectations(source.path, *source.text);
    if (marks.empty()) return "no line is marked";
    CompileOptions options = run.options;
    options.target = Target::Interpreter;
    options.definitions.emplace_back("BUG=true");
    Runner cpu({.device = DeviceKind::Cpu, .cpu = run.cpu});
    const RunResult result = launch(cpu, compile(source, options), run);
    const std::string report = harness::compare(marks, result.faults, true);
    return report.empty() ? "" : report + result.rendered;
}

/// The program with glslang's code in place of Umber's, so that both are given exactly the same resources.
CompileResult twin_of(CompileResult program, const std::string& case_path) {
    constexpr std::array kExtensions{".vert", ".frag", ".comp"};
    for (Output& output : program.outputs) {
        const auto stage = static_cast<size_t>(output.entry_points.at(0).stage);
        const std::string path = case_path.substr(0, case_path.rfind('.')) + kExtensions.at(stage);
        output.words = peer::compile_glsl(path, harness::read_file(path));
    }
    return program;
}

/// The first error, if all that is wrong is that a text target lacks features of its table, or has a limit.
const Message* documented_lack(const CompileResult& program) {
    const Message* first = nullptr;
    for (const Message& message : program.messages) {
        if (!message.is_error) continue;
        const bool is_in_table = message.code == "E3301" && message.text.find("does not have") != std::string::npos;
        if (!is_in_table && message.code != "E3303") return nullptr;
        if (first == nullptr) first = &message;
    }
    return first;
}

/// The opcodes in the module's functions, less those of debug instructions. For an extended one, its number as well.
std::vector<uint32_t> operations_of(const Output& output) {
    constexpr size_t kHeaderWords = 5;
    std::vector<uint32_t> operations;
    uint32_t debug_set = 0;
    for (size_t at = kHeaderWords; at < output.words.size(); at += output.words[at] >> spv::WordCountShift) {
        const uint32_t* words = &output.words[at];
        const uint32_t op = words[0] & spv::OpCodeMask;
        if (op == spv::OpExtInstImport && std::memcmp(&words[2], "NonS", 4) == 0) debug_set = words[1];
        if ((operations.empty() && op != spv::OpFunction) || (op == spv::OpExtInst && words[3] == debug_set)) continue;
        operations.push_back(words[0]);
        if (op == spv::OpExtInst) operations.push_back(words[4]);
    }
    return operations;
}

class Execution {
public:
    Execution(const std::string& path, const std::string& text, Run run, const Session& session)
        : source_{path, text + run.appended_source}, run_(std::move(run)), session_(session) {}

    void take(Route route) {
        if (route == Route::Interpreter) return interpret();
        if (route == Route::Debugging) return debug();
        if (route == Route::Stages) return compile_stages();
        const CompileResult program = compile_by(route, source_, run_, session_.checks);
        for (const Run::Binding& binding : run_.bindings) check_binding(program, binding);
        for (const Run::Pattern& pattern : run_.patterns) {
            if (pattern.needs_optimizer ? route == Route::Optimized : route != Route::Checked) {
                check_pattern(program, pattern);
            }
        }
        if (route == Route::Optimized) {
            for (const Run::SizeLimit& limit : run_.size_limits) check_size(program, limit);
        }
        if (!is_new(program, route) || run_.kind == Run::Kind::Compile || session_.runner == nullptr) return;

        ask_twin();
        const RunResult result = launch(*session_.runner, program, run_);
        if (program.outputs.at(0).report_table) check_reports(result, run_);
        check_results(result);
    }

    void take(const TextRoute& route, TextTally& tally) {
        CompileOptions options = run_.options;
        options.target = route.target;
        options.text = route.options;
        options.verify = options.validate = true;
        CompileResult program = harness::compiler().compile(source_, options);
        if (const Message* lack = documented_lack(program)) {
            ++tally.left_out[lack->text];
            return;
        }
        if (!program.ok()) throw Failure("it does not compile:\n" + program.rendered);
        for (Output& output : program.outputs) {
            if (route.to_spirv != nullptr) output.words = route.to_spirv(output);
        }
        if (route.runner != nullptr && run_.kind != Run::Kind::Compile) ask_twin();
        if (route.adapt) route.adapt(program, run_);
        if (route.runner == nullptr || run_.kind == Run::Kind::Compile) return;
        const RunResult result = launch(*route.runner, program, run_);
        if (program.outputs.at(0).report_table) check_reports(result, run_);
        check_results(result);
        ++tally.passed[program.outputs.at(0).text_version];
    }

private:
    void check_results(const RunResult& result, double least_tolerance = 0) const {
        for (auto [name, expected] : run_.expected) {
            for (Values::Item& item : expected.items) item.tolerance = std::max(item.tolerance, least_tolerance);
            const std::string difference = describe_difference(expected, contents(result, name), run_.outliers);
            if (!difference.empty()) throw Failure(format("in `{}`, {}", name, difference));
        }
    }

    /// One case in eight, for what would take too long with all of them.
    bool is_sampled() const { return source_.text && source_.text->size() % 8 == 0; }

    void run_and_check(const CompileResult& program) {
        if (run_.kind == Run::Kind::Compile || session_.runner == nullptr) return;
        ask_twin();
        check_results(launch(*session_.runner, program, run_));
    }

    void debug() {
        CompileOptions options = run_.options;
        const CompileResult plain = compile(source_, options);
        options.debug_info = true;
        for (const bool optimize : {true, false}) {
            options.optimize = optimize;
            const CompileResult program = compile(source_, options);
            if (optimize && operations_of(program.outputs.at(0)) != operations_of(plain.outputs.at(0))) {
                throw Failure("`-g` changes the optimised code");
            }
            if (is_new(program, Route::Debugging) && is_sampled()) run_and_check(program);
        }
    }

    void compile_stages() {
        if (!is_sampled()) return;
        CompileOptions options = run_.options;
        options.keep_stages = true;
        for (const StageDump& stage : compile(source_, options).stages) {
            if (!stage.name.ends_with(".uir")) continue;
            const CompileResult program = compile({stage.name, stage.text}, {.output_per_entry = true});
            const bool is_first_complete =
                stage.name == (options.checks == Checks::Off ? "front_end.uir" : "define_faults.uir");
            if (is_new(program, Route::Stages) && is_first_complete) run_and_check(program);
        }
    }

    void interpret() {
        if (run_.kind == Run::Kind::Compile || session_.runner == nullptr) return;
        CompileOptions options = run_.options;
        options.target = Target::Interpreter;
        const CompileResult program = compile(source_, options);
        ask_twin();
        const bool uses_subgroups = source_.text && source_.text->find("subgroup") != std::string::npos;
        for (const uint32_t size : {run_.cpu.subgroup_size, 4U, 64U}) {
            RunnerOptions device{.device = DeviceKind::Cpu, .cpu = run_.cpu};
            device.cpu.subgroup_size = size;
            Runner cpu(device);
            const RunResult result = launch(cpu, program, run_);
            if (!result.faults.empty()) throw Failure("it reports:\n" + result.rendered);
            // Vulkan leaves filtering loose, so a tolerance between two devices holds only for the pair it was set on.
            if (run_.cpu_tolerance == 0 || session_.runner->device_name().starts_with("llvmpipe"))
                check_results(result, run_.cpu_tolerance);
            if (!uses_subgroups) return;
        }
    }

    /// The driver's compiler takes most of a case's time, so code that another route gave is not run again.
    bool is_new(const CompileResult& program, Route route) {
        bool has_new_module = false;
        for (const Output& output : program.outputs) {
            if (!modules_.insert(output.words).second) continue;
            has_new_module = true;
            if (session_.on_module)
                session_.on_module(format("{}-{}-{}", run_.line, name_of(route), modules_.size()), output);
        }
        return has_new_module;
    }

    void ask_twin() {
        std::optional<RunResult> result;
        for (auto& [name, expected] : run_.expected) {
            if (!expected.from_twin) continue;
            if (!result) {
                result =
                    launch(*session_.runner, twin_of(compile_by(Route::Optimized, source_, run_), source_.path), run_);
            }
            expected = twin_values(expected, contents(*result, name));
        }
    }

    Source source_;
    Run run_;
    const Session& session_;
    std::set<std::vector<uint32_t>> modules_;
};

}  // namespace

Verdict execute_case(const std::string& path, const std::string& text, const Session& session) {
    Verdict verdict;
    // A run stops at its first failure: the later routes would mostly repeat it.
    auto take = [&](const Run& run, std::initializer_list<Route> routes) {
        Execution execution(path, text, run, session);
        for (const Route route : routes) {
            const bool needs_correct_program = route == Route::Checked || route == Route::Interpreter;
            if (needs_correct_program && run.options.checks != Checks::Off) continue;
            try {
                execution.take(route);
            } catch (const Failure& failure) {
                verdict.failures.push_back(
                    format("{}:{}: by route {}, {}", path, run.line, name_of(route), failure.what()));
                return;
            } catch (const Unsupported& lack) {
                const std::string reason = lack.what();
                if (reason.find(format("`{}`", run.optional_feature)) == std::string::npos)
                    verdict.unsupported = reason;
            }
        }
    };
    for (const Run& run : parse_case(path, text)) {
        take(run, {Route::Unoptimized, Route::Optimized, Route::ThroughText, Route::Checked, Route::Interpreter,
                   Route::Debugging, Route::Stages});
        if (run.also_in_constants && verdict.failures.empty()) take(in_constants(run), {Route::Constants});
        if (run.has_bug && verdict.failures.empty() && session.runner != nullptr) {
            const std::string report = judge_planted_bug({path, text}, run);
            if (!report.empty()) verdict.failures.push_back("with its bug planted:\n" + report);
        }
    }
    return verdict;
}

Verdict execute_as_text(const std::string& path, const std::string& text, const Session& session,
                        const TextRoute& route, TextTally& tally) {
    Verdict verdict;
    for (const Run& run : parse_case(path, text)) {
        if (route.only_draws && run.kind != Run::Kind::Draw) continue;
        try {
            Execution(path, text, run, session).take(route, tally);
        } catch (const Unsupported& lack) {
            const std::string reason = lack.what();
            if (reason.find(format("`{}`", run.optional_feature)) == std::string::npos) verdict.unsupported = reason;
        } catch (const std::runtime_error& failure) {
            verdict.failures.push_back(format("{}:{}: as {}, {}", path, run.line, route.name, failure.what()));
        }
    }
    return verdict;
}

}  // namespace umber::conformance
