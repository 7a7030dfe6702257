#include "tests/conformance/execute.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "ir/support/format.h"
#include "ir/text.h"
#include "tests/conformance/case.h"
#include "tests/conformance/expectations.h"
#include "tests/conformance/launch.h"
#include "tests/conformance/module_checks.h"
#include "tests/conformance/twins.h"
#include "tests/harness/case_files.h"
#include "tests/harness/marks.h"

namespace umber::conformance {
namespace {

using harness::Failure;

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

/// One that has no fallback body, which the interpreter would need.
bool has_declared_instruction(const ir::Module& module) {
    return std::ranges::any_of(module.functions, [](const ir::Function& function) {
        return std::ranges::any_of(function.body.insts, ir::is_declared, &ir::Inst::op);
    });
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
        check_results(result, run_);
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
        check_results(result, run_);
        ++tally.passed[program.outputs.at(0).text_version];
    }

private:
    /// One case in eight, for what would take too long with all of them.
    bool is_sampled() const { return source_.text && source_.text->size() % 8 == 0; }

    void run_and_check(const CompileResult& program) {
        if (run_.kind == Run::Kind::Compile || session_.runner == nullptr) return;
        ask_twin();
        check_results(launch(*session_.runner, program, run_), run_);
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
            const bool is_first_complete = stage.name == (!options.baked_fields.empty()   ? "fold_known_blocks.uir"
                                                          : options.checks == Checks::Off ? "front_end.uir"
                                                                                          : "define_faults.uir");
            if (is_new(program, Route::Stages) && is_first_complete) run_and_check(program);
        }
    }

    void interpret() {
        if (run_.kind == Run::Kind::Compile || run_.kind == Run::Kind::Trace || session_.runner == nullptr) return;
        CompileOptions options = run_.options;
        options.target = Target::Interpreter;
        const CompileResult program = compile(source_, options);
        if (has_declared_instruction(*program.outputs.at(0).module)) return;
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
                check_results(result, run_, run_.cpu_tolerance);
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
                if (reason.starts_with("the interpreter does not draw")) continue;
                const std::string feature = run.optional_feature_in(reason);
                if (feature.empty()) {
                    verdict.unsupported = reason;
                } else {
                    verdict.left_out.emplace(run.line, feature);
                }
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
            const std::string feature = run.optional_feature_in(reason);
            if (reason.find(" does not draw ") != reason.npos) {
                ++tally.left_out[reason];
            } else if (!feature.empty()) {
                ++tally.left_out[format("the device lacks `{}`", feature)];
            } else {
                verdict.unsupported = reason;
            }
        } catch (const std::runtime_error& failure) {
            verdict.failures.push_back(format("{}:{}: as {}, {}", path, run.line, route.name, failure.what()));
        }
    }
    return verdict;
}

}  // namespace umber::conformance
