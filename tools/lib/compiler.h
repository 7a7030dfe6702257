// The compiler as a library (target `umber_compiler`). Only plain values cross this interface.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/cross/options.h"
#include "backends/reflect/interface.h"
#include "backends/spirv/features.h"
#include "ir/report_buffer.h"
#include "tools/lib/large_stack.h"
#include "tools/lib/status.h"

namespace umber {

class IrEditor;
class LoadedModule;
class SourceMap;
struct GeneralProgram;

enum class Target : uint8_t {
    Spirv,
    SpirvAssembly,
    Ir,
    /// SPIR-V as an array in C.
    CHeader,
    // The text targets, in the order of `cross::Language`. Each entry point gets an output, always with reflection.
    Glsl,
    GlslEs,
    GlslVulkan,
    Hlsl,
    Msl,
    /// For a `Runner` on `DeviceKind::Cpu`: checked IR that is never optimised, and keeps its calls and assertions.
    Interpreter,
};

/// None for a target that is not one of the text targets.
constexpr std::optional<cross::Language> language_of(Target target) {
    if (target < Target::Glsl || target > Target::Msl) return std::nullopt;
    return static_cast<cross::Language>(static_cast<int>(target) - static_cast<int>(Target::Glsl));
}

using Environment = spirv::TargetEnvironment;
enum class ErrorFormat : uint8_t { Human, Short, Json };

/// What a fault does on a GPU; see docs/checks.md.
enum class Checks : uint8_t {
    Off,    ///< Whatever the device does.
    Safe,   ///< Each has a defined outcome.
    Debug,  ///< As `Safe`, and each fault and printed line is written to the report buffer.
};

struct Source {
    /// Names the source in diagnostics, and is where its modules and `umber.toml` are looked for. A path that ends in
    /// `.uir` holds the IR's text form.
    std::string path;
    /// The source's bytes. Without them, `path` is read.
    std::optional<std::string> text;
};

/// A value to bake in for a field of a push-constant or uniform block; see docs/specialization.md.
struct FieldValue {
    std::string path;     ///< Such as `params.lights[2].color`.
    std::string value;    ///< As `--set` takes it,
    bool is_raw = false;  ///< or the bytes that the block would hold there.
};

enum class PassPoint : uint8_t { BeforeOptimization, AfterOptimization };

/// A pass of the host's; see docs/custom-passes.md.
struct CustomPass {
    PassPoint point = PassPoint::BeforeOptimization;
    std::string name;
    std::function<void(IrEditor& editor)> run;
};

struct CompileOptions {
    /// One entry point, perhaps with generic arguments. Empty for all of them.
    std::string entry;
    /// Source that becomes a module within the root, where `entry` is then looked up. Each must have its text.
    std::vector<Source> snippets;
    Target target = Target::Spirv;
    /// Without one, Vulkan 1.1, raised if a feature needs it.
    std::optional<Environment> environment;
    /// Gives each entry point a SPIR-V module of its own, rather than one that holds them all.
    bool output_per_entry = false;
    /// A lone entry point keeps its name rather than becoming `main`.
    bool keep_names = false;
    /// Describes each entry point's interface in full. `Runner` needs this.
    bool reflect = false;
    cross::Options text;  ///< For the text targets.
    /// Names the array of `Target::CHeader`, and the namespace of `host_cpp`. By default the source's stem and `entry`.
    std::string host_name;

    Checks checks = Checks::Off;
    /// Where `Checks::Debug` binds the report buffer.
    ir::report::Binding report_binding;

    bool optimize = true;
    bool inline_everything = false;
    /// Lets the optimiser treat floats as real numbers, outside `#[precise]` functions.
    bool fast_math = false;
    /// The graphics entry points are the stages of one draw, and are used only together. The optimiser then removes
    /// what one hands to the next in vain.
    bool is_one_draw = false;
    /// Puts the source, its lines and its names into SPIR-V. Other targets ignore it.
    bool debug_info = false;
    /// Fills `CompileResult::stages`.
    bool keep_stages = false;
    /// Verifies the IR after every pass.
    bool verify = false;
    /// Runs SPIRV-Tools' validator on the result.
    bool validate = false;

    /// `NAME=VALUE` each, as `-D` takes them.
    std::vector<std::string> definitions;
    std::vector<std::string> include_folders;
    /// Replaces the file system, and gives nothing for a file that does not exist. No `umber.toml` is looked for then.
    std::function<std::optional<std::string>(const std::string& path)> read_file;

    /// A later value replaces an earlier one where they overlap.
    std::vector<FieldValue> baked_fields;
    /// Fills `CompileResult::general`.
    bool specializable = false;
    /// Those of one point run in this order.
    std::vector<CustomPass> custom_passes;

    /// Reports what a build would, and the mistakes in code that no entry point reaches, but gives no output.
    bool check_only = false;
    /// Makes `cfg(test)` hold, and the `#[test]` functions the only entry points. A check looks at them regardless.
    bool tests = false;
    /// Checks the stages of a file against each other, where it says or shows which follows which.
    bool links_stages = true;
    bool warnings_as_errors = false;
    /// For `CompileResult::rendered`.
    ErrorFormat error_format = ErrorFormat::Human;
    bool color = false;

    /// Called after each stage and pass with the time that it took, on the thread and stack that compile.
    std::function<void(std::string_view pass, double seconds)> on_pass;
};

/// A range of source text. Lines and columns count from 1, in characters; `line` is 0 where there is no place.
struct Place {
    std::string path;
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t end_line = 0;
    uint32_t end_column = 0;
};

struct Message {
    struct Label {
        Place place;
        std::string text;
    };
    struct Suggestion {
        std::string text;
        Place place;
        std::string replacement;
    };

    bool is_error = true;
    std::string code;  ///< Such as `E0308`.
    std::string text;
    Label primary;  ///< In the user's code, even if the mistake showed in the standard library.
    std::vector<Label> secondary;
    std::vector<std::string> notes;
    std::vector<std::string> helps;
    std::vector<Suggestion> suggestions;
};

/// One thing that a debug build can report.
struct ReportSite {
    ir::report::Kind kind = ir::report::Kind::Assert;
    Place place;  ///< In the user's code, even if the fault is in the standard library.
    /// The template that `ir::render_message` fills with a record's values.
    std::string message;

    /// For `Runner`: the operation, and if that is in the standard library, the user's call and what it calls.
    Span span;
    Span call;
    std::string callee;
};

/// What a host needs to bind and read a debug build's report buffer.
struct ReportTable {
    ir::report::Binding binding;
    std::vector<ReportSite> sites;  ///< A record's site is an index into these.
};

/// As `umber build --report-table` writes it.
std::string to_json(const ReportTable& table);

struct Output {
    std::vector<uint32_t> words;  ///< For `Target::Spirv` and `Target::SpirvAssembly`.
    std::string text;             ///< For the other targets, and `Target::SpirvAssembly`.
    Environment environment = Environment::Vulkan1_1;
    uint32_t text_version = 0;             ///< Of a text target's language, as `cross::Options` spells it.
    std::vector<spirv::Feature> features;  ///< What the device must offer.
    std::vector<reflect::EntryPoint> entry_points;
    std::shared_ptr<const ir::Module> module;  ///< For `Target::Interpreter`.
    /// For `Checks::Debug`. The outputs of one compilation share it.
    std::shared_ptr<const ReportTable> report_table;
    /// For `Runner`, with reflection: what the spans of the module and the report table point into.
    std::shared_ptr<const SourceMap> sources;

    /// What a file of this output holds.
    std::string_view bytes() const {
        if (!text.empty()) return text;
        return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
    }
};

struct TestCase {
    std::string name;  ///< Such as `geometry::tests::hits_a_sphere`. Its entry point has this name.
    Place place;
    /// From `#[should_panic]` and `#[ignore]`. The text is empty if the attribute gives none.
    std::optional<std::string> expected_panic;
    std::optional<std::string> ignore_reason;
};

/// What a compilation with `CompileOptions::tests` found.
struct ProgramTests {
    std::vector<TestCase> cases;                  ///< In order of their names.
    std::vector<std::string> module_files;        ///< What the program's own `mod name;` loaded.
    std::vector<std::string> unused_definitions;  ///< Names, which are no error here.
};

/// The program as one stage of the compilation left it.
struct StageDump {
    std::string name;  ///< With the extension of its form, as in `lower_exits.uir`.
    std::string text;
};

struct CompileResult {
    Status status = Status::Success;
    /// Empty after a failure or a check.
    std::vector<Output> outputs;
    /// Every failure has at least one error here.
    std::vector<Message> messages;
    /// The messages as the command prints them.
    std::string rendered;
    /// Every file that was read, manifests included, even after a failure.
    std::vector<std::string> files;
    /// Every file that was looked for in vain, and would change the result by appearing.
    std::vector<std::string> missing_files;
    /// In order, as far as the compilation got.
    std::vector<StageDump> stages;
    ProgramTests tests;
    /// For `Compiler::specialize`, after a success with `CompileOptions::specializable`.
    std::shared_ptr<const GeneralProgram> general;

    // For the functions of host_files.h.
    Target target = Target::Spirv;
    std::string host_name;
    reflect::Constants constants;  ///< With reflection.

    /// For `Runner`, which shows faults as the messages above are shown.
    ErrorFormat error_format = ErrorFormat::Human;
    bool color = false;

    bool ok() const { return status == Status::Success; }
};

struct LoadResult {
    std::shared_ptr<const LoadedModule> module;  ///< Null after a failure.
    CompileResult report;                        ///< Has no outputs.
};

/// Any number of threads may share one. Each compilation runs on a large stack of its own, which is kept for the next.
class Compiler {
public:
    CompileResult compile(const Source& source, const CompileOptions& options = {}) const noexcept;
    /// What compiling again with `fields` after `CompileOptions::baked_fields` would give, but from the optimised IR.
    CompileResult specialize(const GeneralProgram& program, const std::vector<FieldValue>& fields) const noexcept;

    /// Reads, parses and checks a source, for any number of threads to instantiate.
    LoadResult load(const Source& source, const CompileOptions& options = {}) const noexcept;
    /// What compiling the module's source would give, but with the module's files and include folders.
    CompileResult instantiate(const LoadedModule& module, const CompileOptions& options) const noexcept;

    /// For other work on a result that recurses as deeply as its source did.
    LargeStacks& stacks() const { return stacks_; }

private:
    mutable LargeStacks stacks_;
};

/// Such as "0.1.0".
const char* version();

}  // namespace umber
