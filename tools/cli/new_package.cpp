// `umber new`.
#include <algorithm>
#include <filesystem>

#include "ir/support/format.h"
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/lib/embedded_files.h"
#include "tools/lib/packages/manifest.h"

extern "C" const char umber_new_package[];

namespace umber::cli {
namespace {

std::string name_after(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::path whole = std::filesystem::absolute(folder, ignored).lexically_normal();
    std::string name = (whole.has_filename() ? whole : whole.parent_path()).filename();
    std::ranges::replace(name, '-', '_');
    return name;
}

/// Whether a name will do is for the reader of manifests to say.
std::string manifest_for(const std::string& name) {
    std::string text = format("[package]\nname = \"{}\"\nformat = {}\n", name, packages::kManifestFormat);
    SourceMap sources;
    Diagnostics diagnostics;
    const auto manifest = packages::parse_manifest(*sources.add_file("", text), diagnostics);
    if (manifest && manifest->name.value == name) return text;
    throw bad_usage(format("`{}` cannot be a package's name", name),
                    "give `--name` an ASCII identifier that is not reserved, such as `my_shaders`");
}

}  // namespace

void new_package(Session& session, const Invocation& invocation) {
    std::string given_folder, name;
    Flags flags{{"folder", "DIR", "Where the package goes", &given_folder},
                {"--name", "NAME", "The package's name; by default the folder's", &name}};
    if (!session.parse_without_compiling(invocation, std::move(flags))) return;
    if (given_folder.empty()) throw bad_usage("the folder's name is empty");

    const std::filesystem::path folder = given_folder;
    const std::string manifest = manifest_for(name.empty() ? name_after(folder) : name);
    const std::string manifest_path = folder / packages::kManifestName, shader_path = folder / "src/main.umb";
    for (const std::string& path : {manifest_path, shader_path}) {
        std::error_code ignored;
        if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
            throw bad_usage(format("`{}` exists already", path), "nothing was written; choose another folder");
        }
    }
    create_folder(folder / "src");
    session.outputs.add(manifest_path, manifest);
    session.outputs.add(shader_path, embedded_files(umber_new_package).front().text);
    session.outputs.commit();
}

}  // namespace umber::cli
