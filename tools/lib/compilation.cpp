#include "tools/lib/compilation.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "backends/reflect/reflect.h"
#include "ir/support/render_diagnostics.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "passes/legalize/choose_fallbacks.h"
#include "stdlib/stdlib.h"
#include "tools/lib/call_host.h"
#include "tools/lib/codes.h"
#include "tools/lib/files.h"
#include "tools/lib/general_program.h"
#include "tools/lib/language_versions.h"
#include "tools/lib/loaded_module.h"
#include "tools/lib/messages.h"
#include "tools/lib/packages/resolve.h"
#include "tools/lib/rehearsal.h"
#include "tools/lib/source_names.h"
#include "tools/lib/spirv_tools.h"
#include "tools/lib/split_definition.h"

namespace umber {

Compilation::Compilation(const Source& source, const CompileOptions& options, const LoadedModule* loaded)
    : source_(source),
      options_(options),
      loaded_(loaded),
      pipeline_{.optimize = options.optimize,
                .inline_everything = options.inline_everything,
                .fast_math = options.fast_math,
                .verify = options.verify},
      emit_options_{
          .environment = options.environment, .keep_names = options.keep_names, .fast_math = options.fast_math},
      sources_(frontend::sources_extending(stdlib::standard_library())),
      packages_{{.root_path = source.path}} {
    pipeline_.keeps_source_shape = language_of(options.target) && !options.inline_everything;
    if (loaded != nullptr) {
        packages_ = loaded->packages;
        result_.files = loaded->files;
        result_.missing_files = loaded->missing_files;
    }
    result_.target = options.target;
    result_.host_name = options.host_name;
    if (options.host_name.empty()) {
        result_.host_name = format("{}{}{}", stem_of(source.path), options.entry.empty() ? "" : "_", options.entry);
    }
    if (options.on_pass || options.keep_stages) {
        pipeline_.after_pass = [this](std::string_view pass, const ir::Module& module) {
            finish_pass(pass);
            // A check changes nothing.
            if (!pass.starts_with("check_")) keep_stage(pass, module);
        };
        pass_start_ = std::chrono::steady_clock::now();
    }
}

CompileResult Compilation::load(LoadedModule& module) {
    loaded_ = loading_ = &module;
    module.include_folders = options_.include_folders;
    module.read_file = options_.read_file;
    CompileResult result = run();
    module.packages = packages_;
    module.files = result.files;
    module.missing_files = result.missing_files;
    return result;
}

CompileResult Compilation::run() {
    std::optional<Diagnostic> breakdown;
    try {
        run_stages();
    } catch (const std::bad_alloc&) {
        result_.status = Status::OutOfMemory;
        breakdown = {.code = codes::kOutOfMemory, .message = format("out of memory compiling `{}`", source_.path)};
    } catch (const CallbackFailure& failure) {
        result_.status = Status::CallbackFailed;
        breakdown = {.code = codes::kCallbackFailed, .message = failure.what()};
    } catch (const std::exception& error) {
        result_.status = Status::InternalError;
        breakdown = {.code = codes::kInternalError, .message = format("internal compiler error: {}", error.what())};
        breakdown->note(format("this is a defect in Umber {}, met while compiling `{}`", version(), source_.path));
    }
    if (result_.ok() && has_failed()) result_.status = Status::ProgramError;
    if (!result_.ok() || options_.check_only) result_.outputs.clear();
    if (result_.outputs.empty()) result_.general = nullptr;

    add_messages();
    if (breakdown) add_message(*breakdown, sources_, options_, result_);
    result_.error_format = options_.error_format;
    result_.color = options_.color;
    if (describes_entry_points()) {
        const auto sources = std::make_shared<const SourceMap>(std::move(sources_));
        for (Output& output : result_.outputs) output.sources = sources;
    }
    for (Output& output : result_.outputs) output.report_table = report_table_;
    return std::move(result_);
}

void Compilation::add_messages() {
    // A check that went over the tests read each file twice, and so met each warning twice.
    const bool has_repeats = compiles_tests_ != options_.tests;
    std::set<std::tuple<std::string, uint32_t, uint32_t, std::string>> seen;
    for (Diagnostic& diagnostic : arrange_diagnostics(sources_, diagnostics_)) {
        if (has_repeats) {
            const Place place = place_of(reported_place(sources_, diagnostic), sources_);
            if (!seen.emplace(place.path, place.line, place.column, diagnostic.message).second) continue;
        }
        add_message(std::move(diagnostic), sources_, options_, result_);
    }
}

void Compilation::run_stages() {
    if (general_ != nullptr) return write_specialized();
    if (source_.path.ends_with(".spv")) {
        result_.status = Status::BadRequest;
        diagnostics_.report(codes::kBadUsage, {}, "`{}` is already compiled", source_.path)
            .help("only `umber run` takes SPIR-V");
        return;
    }
    if (const std::optional<cross::Language> language = language_of(options_.target)) {
        const uint32_t version = options_.text.version_of(*language);
        if (version != 0 && std::ranges::count(versions_of(*language), version) == 0) {
            result_.status = Status::BadRequest;
            diagnostics_.report(codes::kBadUsage, {}, "this target has no version {}", version);
            return;
        }
    }
    std::optional<std::string> bytes = read_root();
    if (!bytes) return;
    if (loading_ != nullptr) loading_->source = {source_.path, bytes};
    finish_pass("read");
    compile(*bytes);
    // `cfg(test)` makes another program of the same source.
    if (!options_.check_only || !mentions_tests_ || compiles_tests_ || diagnostics_.has_errors()) return;
    compiles_tests_ = true;
    compile(*bytes);
}

Compilation::Checked Compilation::lower_and_check(const std::string& bytes, bool as_written) {
    std::optional<ir::Module> module = is_ir() ? parse_ir(bytes) : compile_source(bytes, as_written);
    if (!module || loading_ != nullptr) return {};
    keep_stage(is_ir() ? "input" : "front_end", *module);
    const size_t earlier_diagnostics = diagnostics_.all().size();

    const bool targets_spirv = options_.target != Target::Interpreter && !language_of(options_.target);
    if (options_.target != Target::Ir) passes::choose_fallbacks(*module, targets_spirv);
    // The checks run even after errors, so that one run reports everything.
    const bool is_sound = passes::check(*module, pipeline_, diagnostics_);
    if (is_sound && options_.target != Target::Ir) spirv::check_target(*module, diagnostics_);
    const std::optional<cross::Language> language = language_of(options_.target);
    if (is_sound && language) check_text_target(*module, *language);
    if (options_.target != Target::Ir && options_.target != Target::Interpreter && !diagnostics_.has_errors()) {
        rehearse_spirv(*module, options_.environment, diagnostics_);
    }
    if (options_.is_one_draw && !compiles_tests_ && !diagnostics_.has_errors()) check_one_draw(*module);
    if (checks() == Checks::Debug) passes::check_report_binding(*module, options_.report_binding, diagnostics_);
    return {std::move(module), diagnostics_.has_errors() || diagnostics_.all().size() != earlier_diagnostics};
}

/// Whether someone will look at the program's calls and variables, or has already been told something about it.
bool Compilation::needs_code_as_written() const {
    return is_ir() || options_.check_only || options_.target == Target::Interpreter || language_of(options_.target) ||
           (has_debug_info() && !options_.optimize) || checks() != Checks::Off || !options_.custom_passes.empty() ||
           !diagnostics_.all().empty();
}

std::optional<ir::Module> Compilation::checked_module(const std::string& bytes) {
    if (needs_code_as_written()) return lower_and_check(bytes, true).module;
    const auto start_again = [&](bool as_written) {
        diagnostics_ = {};
        result_.stages.clear();
        return lower_and_check(bytes, as_written);
    };
    // `-g -O0` sees mistakes in branches that flat code folds away, and no error may depend on the level.
    if (has_debug_info()) {
        Checked written = lower_and_check(bytes, true);
        if (written.has_findings || !written.module) return std::move(written.module);
    }
    Checked flat = start_again(false);
    // A message lists the calls that led to its place, and flat code has lost some.
    return flat.has_findings ? start_again(true).module : std::move(flat.module);
}

void Compilation::compile(const std::string& bytes) {
    std::optional<ir::Module> module = checked_module(bytes);
    if (!module) return;
    const std::optional<cross::Language> language = language_of(options_.target);
    if (has_failed()) return;
    if (module->entry_points.empty()) {
        if (options_.check_only || compiles_tests_) return;
        diagnostics_.report(codes::kNoEntryPoint, {}, "`{}` has no entry point", source_.path)
            .help("mark a function with `#[compute(64)]`, `#[vertex]` or `#[fragment]`")
            .help("name the arguments of a generic one with `--entry 'name<T>'`, or `export` it")
            .help("to look for errors in a library, use `umber check`");
        return;
    }

    if (options_.reflect) result_.constants = reflect::describe_constants(*module, source_interface_);
    if (!run_custom_passes(*module, PassPoint::BeforeOptimization)) return;
    if (checks() != Checks::Off) {
        add_checks(*module);
        // They use features of their own, such as the report buffer.
        if (language) check_text_target(*module, *language);
        if (has_failed()) return;
    }
    if (has_debug_info()) prepare_debug_info(*module);
    // A check goes to the end too, because only the emitter knows whether a module fits SPIR-V's limits.
    if (options_.target != Target::Interpreter) passes::optimize(*module, pipeline_);
    if (!run_custom_passes(*module, PassPoint::AfterOptimization)) return;
    if (options_.is_one_draw && options_.target != Target::Interpreter) passes::optimize_draw(*module, pipeline_);
    if (may_specialize()) return write_general(std::move(*module));
    write_outputs(std::move(*module));
}

void Compilation::write_outputs(ir::Module module) {
    if (options_.target == Target::Interpreter) return keep_for_interpreter(std::move(module));
    if (options_.target == Target::Ir) return write_ir(module);
    if (const std::optional<cross::Language> language = language_of(options_.target))
        return write_text(module, *language);
    write_spirv(module);
}

void Compilation::keep_for_interpreter(ir::Module module) {
    const auto shared = std::make_shared<const ir::Module>(std::move(module));
    for (reflect::EntryPoint& entry : describe_entry_points(*shared)) {
        if (options_.output_per_entry || result_.outputs.empty()) result_.outputs.push_back({.module = shared});
        result_.outputs.back().entry_points.push_back(std::move(entry));
    }
}

std::optional<ir::Module> Compilation::compile_source(const std::string& bytes, bool as_written) {
    frontend::Request request{
        .include_folders = options_.include_folders,
        .definitions = definitions(),
        .entry = compiles_tests_ ? "" : options_.entry,
        .checks_every_index = checks() != Checks::Off || options_.target == Target::Interpreter,
        .defines_faults = checks() != Checks::Off,
        .lowers_as_written = as_written,
        .describes_values = has_debug_info() || options_.target == Target::Ir || options_.keep_stages,
        .keeps_variables = pipeline_.keeps_source_shape,
        .stores_every_let = has_debug_info() && !options_.optimize,
        .check_everything = options_.check_only,
        .compiles_tests = compiles_tests_,
        .links_stages = options_.links_stages && !options_.is_one_draw};
    for (const Source& snippet : options_.snippets)
        request.snippets.push_back({snippet.path, snippet.text.value_or("")});
    if (!options_.read_file && loaded_ == loading_) {
        packages_ = packages::resolve(source_.path, sources_, diagnostics_, {result_.files, result_.missing_files});
    }
    request.packages = packages_;
    if (diagnostics_.has_errors()) return std::nullopt;
    finish_pass("packages");

    request.read_file = [&](const std::string& path) { return path == source_.path ? bytes : read_import(path); };
    const frontend::StandardLibrary& library = stdlib::standard_library();
    if (loading_ != nullptr) {
        loading_->checked.emplace(library, request, sources_, diagnostics_);
        finish_pass("check");
        return std::nullopt;
    }
    frontend::Tests tests;
    source_interface_ = {};
    ir::SourceInterface* const described = describes_entry_points() ? &source_interface_ : nullptr;
    bool was_checked_anew = loaded_ == nullptr;
    ir::Module module =
        loaded_ != nullptr && loaded_->checked
            ? loaded_->checked->compile(request, sources_, diagnostics_, &tests, described, was_checked_anew)
            : frontend::compile(library, request, sources_, diagnostics_, &tests, described);
    mentions_tests_ = tests.is_mentioned;
    if (options_.tests) describe_tests(std::move(tests));
    finish_pass(was_checked_anew ? "front end" : "instantiate");
    if (options_.verify && !diagnostics_.has_errors()) {
        if (const std::optional<ir::Violation> violation = ir::verify(module, ir::Form::AnyPointers)) {
            throw InternalError(format("the front end made invalid IR: {}", violation->message));
        }
    }
    return module;
}

void Compilation::describe_tests(frontend::Tests tests) {
    result_.tests = {{}, std::move(tests.module_files), std::move(tests.unused_definitions)};
    std::ranges::sort(tests.compiled, {}, &frontend::Test::name);
    for (const frontend::Test& test : tests.compiled) {
        result_.tests.cases.push_back(
            {test.name, place_of(test.span, sources_), test.expected_panic, test.ignore_reason});
    }
}

std::vector<frontend::Definition> Compilation::definitions() {
    std::vector<frontend::Definition> definitions;
    for (const std::string& text : options_.definitions) {
        frontend::Definition definition = split_definition(text);
        if (definition.name.empty() || definition.value.empty()) {
            result_.status = Status::BadRequest;
            diagnostics_.report(codes::kBadDefinition, {}, "expected `-D NAME=VALUE`, found `-D {}`", text);
        } else {
            definitions.push_back(std::move(definition));
        }
    }
    return definitions;
}

void Compilation::add_checks(ir::Module& module) {
    pipeline_.has_checks = true;
    std::optional<passes::ReportOptions> reports;
    if (checks() == Checks::Debug) {
        reports = {.sources = &sources_, .binding = options_.report_binding, .reports_accesses = is_ir()};
        report_table_ = std::make_shared<ReportTable>(ReportTable{.binding = options_.report_binding});
    }
    for (const passes::ReportSite& site : passes::add_checks(module, reports, pipeline_)) {
        report_table_->sites.push_back(locate({.kind = site.kind,
                                               .message = std::string(module.names.text(site.message)),
                                               .span = site.span,
                                               .call = site.call,
                                               .callee = std::string(module.names.text(site.callee))},
                                              sources_));
    }
}

void Compilation::prepare_debug_info(ir::Module& module) {
    pipeline_.debug_places = &debug_places_.emplace(sources_);
    pipeline_.debug_places->annotate(module);
    emit_options_.debug = {.places = pipeline_.debug_places,
                           .file_name = SourceNames(packages_, options_.include_folders),
                           .compiler = format("umber {}", version()),
                           .is_optimized = options_.optimize};
    finish_pass("debug places");
}

void Compilation::keep_stage(std::string_view pass, const ir::Module& module) {
    if (!options_.keep_stages || diagnostics_.has_errors()) return;
    result_.stages.push_back({format("{}.uir", pass), ir::print(module)});
    finish_pass("dump");
}

void Compilation::keep_stage(const spirv::Binary& binary) {
    if (!options_.keep_stages) return;
    result_.stages.push_back({"emit.spvasm", disassemble_spirv(binary)});
    finish_pass("dump");
}

bool Compilation::has_failed() const {
    return diagnostics_.has_errors() || (options_.warnings_as_errors && !diagnostics_.all().empty());
}

void Compilation::finish_pass(std::string_view pass) {
    if (!options_.on_pass) return;
    options_.on_pass(pass, std::chrono::duration<double>(std::chrono::steady_clock::now() - pass_start_).count());
    pass_start_ = std::chrono::steady_clock::now();
}

}  // namespace umber
