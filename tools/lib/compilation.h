// One source's way through the stages.
#pragma once

#include <chrono>

#include "backends/spirv/emit.h"
#include "frontend/frontend.h"
#include "ir/debug_places.h"
#include "passes/pipeline.h"
#include "tools/lib/compiler.h"

namespace umber {

class Compilation {
public:
    /// Source files are refused past this size before they are read.
    static constexpr uint64_t kMaxFileBytes = uint64_t{64} << 20;

    /// With `loaded`, whose source this must be, it starts from that module's files and checks.
    Compilation(const Source& source, const CompileOptions& options, const LoadedModule* loaded = nullptr);
    /// Goes on from where the general program's compilation left the optimiser.
    Compilation(const GeneralProgram& general, List<FieldValue> fields);

    /// Throws only if there is not even the memory to say so.
    CompileResult run();
    /// For a caller that has `CompileOptions::read_file` and has read the manifests itself. The first is the source's.
    void set_packages(std::vector<frontend::Package> packages) { packages_ = std::move(packages); }
    /// Stops after checking the source, and keeps what it has in `module`.
    CompileResult load(LoadedModule& module);

private:
    struct Checked {
        std::optional<ir::Module> module;
        bool has_findings = false;  ///< An error, or a warning about the IR.
    };

    void run_stages();
    void compile(const std::string& bytes);
    Checked lower_and_check(const std::string& bytes, bool as_written);
    bool needs_code_as_written() const;
    std::optional<ir::Module> checked_module(const std::string& bytes);
    void describe_tests(frontend::Tests tests);
    void add_messages();
    std::optional<std::string> read_root();
    std::optional<std::string> read_import(const std::string& path);
    std::optional<std::string> read_anew(const std::string& path);
    std::optional<ir::Module> compile_source(const std::string& bytes, bool as_written);
    std::optional<ir::Module> parse_ir(std::string bytes);
    bool select_entry_point(ir::Module& module);
    std::vector<frontend::Definition> definitions();

    void add_checks(ir::Module& module);
    void prepare_debug_info(ir::Module& module);
    void write_outputs(ir::Module module);
    void keep_for_interpreter(ir::Module module);
    void write_ir(const ir::Module& module);
    void write_spirv(ir::Module& module);
    // In compilation_text.cpp.
    void check_text_target(const ir::Module& module, cross::Language language);
    void write_text(ir::Module& module, cross::Language language);
    // In compilation_custom_passes.cpp.
    /// Returns whether the module can go on.
    bool run_custom_passes(ir::Module& module, PassPoint point);
    void check_after(const CustomPass& pass, const ir::Module& module);
    // In compilation_draw.cpp.
    void check_one_draw(const ir::Module& module);
    // In compilation_specialize.cpp.
    void write_general(ir::Module module);
    void write_specialized();
    const cross::Options& text_options(size_t entry) const;

    std::vector<reflect::EntryPoint> describe_entry_points(const ir::Module& module) const;
    void emit(const ir::Module& module, List<ir::EntryPoint> entry_points, std::span<reflect::EntryPoint> descriptions);

    /// Dumps and validates, as far as asked. Returns false after reporting that it cannot be disassembled.
    bool inspect(const spirv::Binary& binary);

    void report_unreadable(const std::string& path, int error);
    void keep_stage(std::string_view pass, const ir::Module& module);
    void keep_stage(const spirv::Binary& binary);
    bool has_failed() const;
    bool is_ir() const { return source_.path.ends_with(".uir"); }
    /// The interpreter has its own checks.
    Checks checks() const { return options_.target == Target::Interpreter ? Checks::Off : options_.checks; }
    bool has_debug_info() const {
        return options_.debug_info && options_.target != Target::Ir && options_.target != Target::Interpreter &&
               !language_of(options_.target);
    }
    bool may_specialize() const { return options_.specializable || !options_.baked_fields.empty(); }
    bool describes_entry_points() const {
        return options_.reflect || may_specialize() || options_.target == Target::Interpreter ||
               language_of(options_.target);
    }
    /// Reports the time since the last call.
    void finish_pass(std::string_view pass);

    const Source& source_;
    const CompileOptions& options_;
    const LoadedModule* loaded_ = nullptr;
    LoadedModule* loading_ = nullptr;  ///< The same module, while it is being made.
    passes::PipelineOptions pipeline_;
    spirv::EmitOptions emit_options_;
    SourceMap sources_;
    Diagnostics diagnostics_;
    CompileResult result_;
    ir::SourceInterface source_interface_;  ///< Filled in only where entry points are described.
    std::shared_ptr<ReportTable> report_table_;
    std::vector<frontend::Package> packages_;
    std::optional<ir::DebugPlaces> debug_places_;
    std::vector<uint32_t> text_versions_;      ///< By entry point.
    const GeneralProgram* general_ = nullptr;  ///< Once there is one.
    std::vector<FieldValue> baked_fields_ = options_.baked_fields;
    bool compiles_tests_ = options_.tests;
    bool mentions_tests_ = false;
    std::chrono::steady_clock::time_point pass_start_;
};

}  // namespace umber
