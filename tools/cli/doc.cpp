// `umber doc`
#include "ir/support/format.h"
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/doc/site.h"

namespace umber::cli {

void document(Session& session, const Invocation& invocation) {
    std::string path = ".";
    std::string folder = "build/doc";
    bool is_library = false;
    bool shows_private = false;
    const Flags flags{{"path", "[PATH]", "A package's folder or a source file; by default the current folder", &path},
                      {"--out-dir", "DIR", "Where the pages go; by default build/doc", &folder},
                      {"--std", "", "Document the standard library alone", &is_library},
                      {"--private", "", "Also show the package's private items", &shows_private}};
    if (!session.parse(invocation, flags)) return;
    if (is_library && path != ".") throw bad_usage("`--std` takes no path");
    if (path.empty() || folder.empty()) throw bad_usage("a path is empty");

    doc::Site site = doc::make_site(session.compiler(), {is_library ? "" : path, shows_private}, session.options);
    session.accept({std::move(site.report)});
    if (site.files.empty()) return;
    create_folder(folder);
    for (const doc::SiteFile& file : site.files) session.outputs.add(format("{}/{}", folder, file.name), file.text);
    session.outputs.commit();
}

}  // namespace umber::cli
