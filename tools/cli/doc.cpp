// `umber doc`
#include <algorithm>

#include "ir/support/format.h"
#include "tools/cli/commands.h"
#include "tools/cli/enclosing_package.h"
#include "tools/cli/session.h"
#include "tools/doc/site.h"

namespace umber::cli {

void document(Session& session, const Invocation& invocation) {
    std::string path, folder;
    bool is_library = false;
    bool shows_private = false;
    const Flags flags{{"path", "[PATH]", "A package's folder or a source file; by default this package", &path},
                      {"--out-dir", "DIR", "Where the pages go; by default build/doc", &folder},
                      {"--std", "", "Document the standard library alone", &is_library},
                      {"--private", "", "Also show the package's private items", &shows_private}};
    if (!session.parse(invocation, flags)) return;
    if (std::ranges::count(invocation.arguments, "") != 0) throw bad_usage("a path is empty");
    if (is_library && !path.empty()) throw bad_usage("`--std` takes no path");
    std::string home = ".";
    if (!is_library && path.empty())
        path = home = enclosing_package("document", "name a package's folder or a source file, or use `--std`");
    if (folder.empty()) folder = home == "." ? "build/doc" : home + "/build/doc";

    doc::Site site = doc::make_site(session.compiler(), {path, shows_private}, session.options);
    session.accept({std::move(site.report)});
    if (site.files.empty()) return;
    create_folder(folder);
    for (const doc::SiteFile& file : site.files) session.outputs.add(format("{}/{}", folder, file.name), file.text);
    session.outputs.commit();
}

}  // namespace umber::cli
