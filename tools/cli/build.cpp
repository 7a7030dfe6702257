// `umber build` and `umber check`.
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "ir/support/format.h"
#include "tools/cli/host_flags.h"
#include "tools/cli/session.h"
#include "tools/cli/targets.h"
#include "tools/lib/files.h"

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

    void create_folder() const {
        std::error_code error;
        if (!folder.empty()) std::filesystem::create_directories(folder, error);
        if (error) throw cannot_write(folder, error.value());
    }

    /// `entry` is empty for the output that stands for a whole source file.
    std::string path_for(const std::string& source, std::string_view entry, std::string_view extension) const {
        if (!file.empty()) return file;
        return format("{}{}{}{}{}{}", folder, folder.empty() || folder.ends_with('/') ? "" : "/", stem_of(source),
                      entry.empty() ? "" : ".", as_file_name(entry), extension);
    }
};

void build_file(Session& session, const std::string& source, const Destination& destination) {
    const CompileResult result = session.compile(source);
    if (!result.ok()) return;
    if (result.outputs.size() > 1 && !destination.file.empty()) {
        throw bad_usage(format("`{}` has several entry points, and a file of this target holds one", source),
                        "choose one with `--entry`, or use `--out-dir`");
    }
    destination.create_folder();
    for (const Output& output : result.outputs) {
        const std::string& entry = result.outputs.size() > 1 ? output.entry_points.front().name : session.options.entry;
        const std::string_view extension = extension_of(session.options.target, output.entry_points.front().stage);
        session.outputs.add(destination.path_for(source, entry, extension), output.bytes());
    }
    if (!destination.report_table.empty()) {
        session.outputs.add(destination.report_table, to_json(*result.outputs.front().report_table));
    }
    destination.host_files.add_outputs(result, session.outputs);
    session.outputs.commit();
}

Flag entry_flag(Session& session) {
    return {"--entry", "NAME", "One entry point, perhaps with generic arguments", &session.options.entry};
}

}  // namespace

void build(Session& session, const Invocation& invocation) {
    std::vector<std::string> sources;
    Destination destination;
    std::string target;
    Flags flags{{"files", "FILE", "Source files: .umb, or the IR's .uir", &sources},
                {"-o", "FILE", "The output, or - for standard output; by default NAME.spv", &destination.file},
                {"--out-dir", "DIR", "A folder that gets a file for each entry point", &destination.folder},
                {"--target", "TARGET",
                 "spirv, spirv-asm, ir, c-header, glsl, glsl-es, glsl-vulkan, hlsl or msl; by default the extension of "
                 "-o decides",
                 &target},
                {"--report-table", "FILE", "With --checks debug, the sites that reports refer to, as JSON",
                 &destination.report_table},
                entry_flag(session),
                {"--keep-names", "", "Do not rename a lone entry point to main", &session.options.keep_names}};
    TextFlags text_flags;
    text_flags.add_to(flags);
    destination.host_files.add_to(flags);
    if (!session.parse(invocation, flags)) return;

    if (!destination.file.empty() && !destination.folder.empty()) throw bad_usage("give `-o` or `--out-dir`, not both");
    if (!destination.file.empty() && sources.size() > 1) {
        throw bad_usage("`-o` names one output, but there are several inputs", "use `--out-dir`");
    }
    if (!destination.report_table.empty() && (session.options.checks != Checks::Debug || sources.size() > 1)) {
        throw bad_usage("`--report-table` needs `--checks debug` and one input");
    }
    session.options.target = target.empty() ? target_for_file(destination.file) : target_named(target);
    session.options.text = text_flags.options_for(session.options.target);
    destination.host_files.apply(sources.size(), session.options);
    session.options.output_per_entry = !destination.folder.empty();
    if (destination.file == "-" && session.options.target == Target::Spirv && ::isatty(STDOUT_FILENO) != 0) {
        throw bad_usage("SPIR-V is binary, and standard output is a terminal", "to read it, add `--target spirv-asm`");
    }

    for (const std::string& source : sources) session.outputs.protect(source);
    for (const std::string& source : sources) {
        try {
            build_file(session, source, destination);
        } catch (const Failure& failure) {
            session.outputs.discard();
            session.report(failure);
        }
    }
}

void check(Session& session, const Invocation& invocation) {
    std::vector<std::string> sources;
    std::string target = "spirv";
    Flags flags{{"files", "FILE", "Source files: .umb, or the IR's .uir", &sources},
                {"--target", "TARGET", "The target whose rules apply; by default spirv", &target},
                entry_flag(session)};
    TextFlags text_flags;
    text_flags.add_to(flags);
    if (!session.parse(invocation, flags)) return;
    session.options.target = target_named(target);
    session.options.text = text_flags.options_for(session.options.target);
    session.options.check_only = true;
    for (const std::string& source : sources) session.compile(source);
}

}  // namespace umber::cli
