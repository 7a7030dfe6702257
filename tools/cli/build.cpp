// `umber build` and `umber check`.
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "ir/support/format.h"
#include "tools/cli/batch.h"
#include "tools/cli/commands.h"
#include "tools/cli/depfile.h"
#include "tools/cli/host_flags.h"
#include "tools/cli/session.h"
#include "tools/cli/targets.h"
#include "tools/cli/variants.h"
#include "tools/lib/files.h"
#include "tools/lib/link.h"

namespace umber::cli {
namespace {

/// `fold<Max, 4>` becomes `fold_Max_4`.
std::string as_file_name(std::string_view entry) {
    std::string name;
    for (const char c : entry) {
        const auto byte = static_cast<unsigned char>(c);
        if (std::isalnum(byte) != 0 || c == '_' || c == '-' || byte >= 0x80) {
            name += c;
        } else if (!name.ends_with('_')) {
            name += '_';
        }
    }
    if (entry.ends_with('>')) name.pop_back();
    return name;
}

struct Destination {
    std::string file;
    std::string folder;
    std::string report_table;
    HostFlags host_files;

    /// `entry` is empty for the output that stands for a whole source file.
    std::string path_for(const std::string& source, std::string_view entry, std::string_view extension) const {
        if (!file.empty()) return file;
        return format("{}{}{}{}{}{}", folder, folder.empty() || folder.ends_with('/') ? "" : "/", stem_of(source),
                      entry.empty() ? "" : ".", as_file_name(entry), extension);
    }
};

/// The stages are wanted most when the build fails, so they are committed by themselves.
void write_stages(Session& session, const std::string& folder, const CompileResult& result) {
    create_folder(folder);
    size_t number = 0;
    const auto add = [&](std::string_view name, std::string_view text) {
        session.outputs.add(format("{}/{:02}-{}", folder, ++number, name), text);
    };
    for (const StageDump& stage : result.stages) add(stage.name, stage.text);
    for (const Output& output : result.outputs) {
        if (!language_of(session.options.target)) continue;
        add(format("translate{}", extension_of(session.options.target, output.entry_points.front().stage)),
            output.text);
    }
    session.outputs.commit();
}

/// Gives the paths of the compiled code.
std::vector<std::string> add_outputs(Session& session, const Batch::Task& task, const CompileResult& result,
                                     const Destination& destination) {
    if (result.outputs.size() > 1 && !destination.file.empty()) {
        throw bad_usage(format("`{}` has several entry points, and a file of this target holds one", task.source),
                        "choose one with `--entry`, or use `--out-dir`");
    }
    require_stage_of_file(destination.file, result);
    create_folder(destination.folder);
    std::vector<std::string> paths;
    for (const Output& output : result.outputs) {
        const std::string& entry = result.outputs.size() > 1 ? output.entry_points.front().name : task.entry;
        const std::string_view extension = extension_of(session.options.target, output.entry_points.front().stage);
        session.outputs.add(paths.emplace_back(destination.path_for(task.source, entry, extension)), output.bytes());
    }
    if (!destination.report_table.empty()) {
        session.outputs.add(destination.report_table, to_json(*result.outputs.front().report_table));
    }
    destination.host_files.add_outputs(result, session.outputs);
    return paths;
}

void check_for_variants(const std::vector<Batch::Task>& tasks, const Destination& destination, bool dumps_stages) {
    if (tasks.size() > 1 || !tasks[0].entry.empty()) {
        throw bad_usage("`--variants` takes one manifest, which names the sources and the entry points");
    }
    if (destination.file.empty() && destination.folder.empty()) {
        throw bad_usage("`--variants` needs `-o HEADER` or `--out-dir DIR`");
    }
    if (target_of_extension(destination.file).value_or(Target::CHeader) != Target::CHeader) {
        throw bad_usage(format("`--variants` writes a C header, which should not be called `{}`", destination.file),
                        "end its name in `.h`, or use `--out-dir` for a file of each module");
    }
    if (destination.host_files.has_outputs() || !destination.report_table.empty() || dumps_stages) {
        throw bad_usage("reflection, host types, report tables and dumps describe one compilation, not `--variants`",
                        "build that variant by itself, with `--entry` and `-D`");
    }
}

/// A check has no outputs, so this compiles once more, and no further than reflection needs.
CompileResult describe_stages(const Session& session, const Batch::Task& task) {
    CompileOptions options = session.options;
    options.entry = task.entry;
    options.target = Target::Interpreter;
    options.check_only = false;
    return session.compiler().compile({task.source}, options);
}

/// Does nothing until every result has its outputs.
void link_all(Session& session, const std::vector<CompileResult>& results) {
    std::vector<LinkedStage> stages;
    for (const CompileResult& result : results) {
        if (result.outputs.empty() && result.ok()) return;
        for (const Output& output : result.outputs) {
            for (const reflect::EntryPoint& entry : output.entry_points) stages.push_back({&output, &entry});
        }
    }
    session.accept({link_stages(stages, session.options)});
}

}  // namespace

void build(Session& session, const Invocation& invocation) {
    Destination destination;
    std::string dump_folder;
    std::string target;
    bool builds_variants = false;
    Flags flags{
        {"-o", "FILE", "The output, or - for standard output; by default NAME.spv", &destination.file},
        {"--out-dir", "DIR", "A folder that gets a file for each entry point", &destination.folder},
        {"--target", "TARGET",
         "spirv, spirv-asm, ir, c-header, glsl, glsl-es, glsl-vulkan, hlsl or msl; by default the extension of "
         "-o decides",
         &target, kTargetNames},
        {"--variants", "", "The file is a manifest of variants: build them all into the header -o, or into --out-dir",
         &builds_variants},
        {"--report-table", "FILE", "With --checks debug, the sites that reports refer to, as JSON",
         &destination.report_table},
        {"--dump-dir", "DIR", "A folder that gets each stage of the compilation as a numbered file", &dump_folder},
        {"--link", "", "The file's stages are one draw: remove the varyings that none of them reads",
         &session.options.is_one_draw},
        {"--keep-names", "", "Do not rename a lone entry point to main", &session.options.keep_names}};
    Batch batch;
    batch.add_to(flags);
    Depfiles depfiles;
    depfiles.add_to(flags);
    TextFlags text_flags;
    text_flags.add_to(flags);
    destination.host_files.add_to(flags);
    if (!session.parse(invocation, flags)) return;
    session.outputs.treat_as_reproducible();

    const std::vector<Batch::Task> tasks = batch.tasks();
    if (!destination.file.empty() && !destination.folder.empty()) throw bad_usage("give `-o` or `--out-dir`, not both");
    if (builds_variants) {
        session.options.target = target.empty() || target == "c-header" ? Target::Spirv : target_named(target);
        session.options.text = text_flags.options_for(session.options.target);
        session.options.host_name = destination.host_files.name();
        check_for_variants(tasks, destination, !dump_folder.empty());
        if (destination.file == "-" && batch.watches()) throw bad_usage("`--watch` needs a file to write to");
        depfiles.prepare(1, destination.file == "-");
        return build_variants(session, batch, depfiles, destination.file, destination.folder);
    }
    if (!destination.file.empty() && tasks.size() > 1) {
        throw bad_usage("`-o` names one output, but there are several inputs or entry points", "use `--out-dir`");
    }
    if (!destination.report_table.empty() && (session.options.checks != Checks::Debug || tasks.size() > 1)) {
        throw bad_usage("`--report-table` needs `--checks debug` and one input");
    }
    session.options.target = target.empty() ? target_for_file(destination.file) : target_named(target);
    session.options.text = text_flags.options_for(session.options.target);
    destination.host_files.apply(tasks.size(), session.options);
    session.options.output_per_entry = !destination.folder.empty();
    if (destination.file == "-" && session.options.target == Target::Spirv && ::isatty(STDOUT_FILENO) != 0) {
        throw bad_usage("SPIR-V is binary, and standard output is a terminal", "to read it, add `--target spirv-asm`");
    }
    if (destination.file == "-" && batch.watches()) throw bad_usage("`--watch` needs a file to write to");
    session.options.keep_stages = !dump_folder.empty();
    depfiles.prepare(tasks.size(), destination.file == "-");

    batch.run(session, [&](size_t index, const CompileResult& result) {
        const Batch::Task& task = tasks[index];
        depfiles.forget(index);
        if (!result.stages.empty()) {
            const std::string own_folder = Destination{.folder = dump_folder}.path_for(task.source, task.entry, "");
            write_stages(session, tasks.size() == 1 ? dump_folder : own_folder, result);
        }
        if (!result.ok()) return;
        depfiles.add_outputs(index, add_outputs(session, task, result, destination), result.files, session.outputs);
        session.outputs.commit();
    });
}

void check(Session& session, const Invocation& invocation) {
    std::string target = "spirv";
    bool links = false;
    Flags flags{{"--target", "TARGET", "The target whose rules apply; by default spirv", &target, kTargetNames},
                {"--link", "", "Check the entry points against each other, as the stages of one draw", &links}};
    Batch batch;
    batch.add_to(flags);
    TextFlags text_flags;
    text_flags.add_to(flags);
    if (!session.parse(invocation, flags)) return;
    session.options.target = target_named(target);
    session.options.text = text_flags.options_for(session.options.target);
    session.options.check_only = true;
    session.options.links_stages = !links;
    const std::vector<Batch::Task> tasks = batch.tasks();
    std::vector<CompileResult> described(tasks.size());
    batch.run(session, [&](size_t index, const CompileResult& result) {
        if (!links) return;
        described[index] = result.ok() ? describe_stages(session, tasks[index]) : CompileResult();
        link_all(session, described);
    });
}

}  // namespace umber::cli
