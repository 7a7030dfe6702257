#include "tools/lib/packages/manifest.h"

#include <algorithm>
#include <cctype>

#include "tools/lib/codes.h"
#include "tools/lib/packages/git.h"
#include "tools/lib/toml_reader.h"

namespace umber::packages {
namespace {

bool is_identifier(std::string_view text) {
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !text.empty() && text != "_" && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
           std::all_of(text.begin(), text.end(), is_word);
}

class Reader : TomlReader {
public:
    using TomlReader::TomlReader;

    Manifest read() {
        const std::optional<toml::table> parsed = parse();
        if (!parsed) return {};
        // A newer format may have keys that mean nothing yet, so it is looked at before anything else.
        const toml::table& top = *parsed;
        if (!has_known_format(top["package"]["format"].node(), kManifestFormat)) return {};

        Manifest manifest;
        check_keys(top, {"package", "dependencies"});
        if (const toml::table* package = table(top, "package")) read_package(*package, manifest);
        if (!top.contains("package")) {
            error(start(), "the manifest has no `[package]` table")
                .help("start it with `[package]`, then `name = \"my_package\"`");
        }
        if (const toml::table* dependencies = table(top, "dependencies")) {
            for (const auto& [key, node] : *dependencies) manifest.dependencies.push_back(read_dependency(key, node));
        }
        std::sort(manifest.dependencies.begin(), manifest.dependencies.end(),
                  [](const Dependency& a, const Dependency& b) { return a.name.span.begin < b.name.span.begin; });
        return manifest;
    }

private:
    void read_package(const toml::table& package, Manifest& manifest) {
        check_keys(package, {"name", "format", "root"});
        manifest.name = text(package, "name");
        manifest.root = path(package, "root");
        if (!package.contains("name")) error(span_of(package.source()), "the package has no `name`");
        if (manifest.name.span) check_name(manifest.name);
    }

    Dependency read_dependency(const toml::key& key, const toml::node& node) {
        Dependency dependency{.name = {std::string(key.str()), span_of(key.source())}};
        check_name(dependency.name);
        const toml::table* fields = node.as_table();
        if (fields == nullptr || (!fields->contains("path") && !fields->contains("git"))) {
            error(span_of(node.source()), "a dependency needs `path` or `git`")
                .help(R"(write `{ path = "../folder" }` or `{ git = "URL", rev = "COMMIT" }`)");
            return dependency;
        }
        check_keys(*fields, {"path", "git", "rev"});
        dependency.path = path(*fields, "path");
        dependency.git = text(*fields, "git");
        dependency.revision = text(*fields, "rev");
        if (dependency.git.span) check_git(dependency, fields->contains("rev"));
        if (dependency.revision.span && !fields->contains("git")) {
            error(dependency.revision.span, "`rev` applies only to a `git` dependency");
        }
        return dependency;
    }

    void check_git(Dependency& dependency, bool has_revision) {
        if (!is_repository_address(dependency.git.value)) {
            error(dependency.git.span, "this is not the address of a git repository")
                .note(
                    "an address starts with `https://`, `http://`, `ssh://`, `git://` or `file://`, or is "
                    "`user@host:path` or a local path");
        }
        std::string& revision = dependency.revision.value;
        for (char& c : revision) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        if (!has_revision || (dependency.revision.span && !is_commit_hash(revision))) {
            error(has_revision ? dependency.revision.span : dependency.git.span,
                  "a git dependency needs `rev`, a full commit hash of 40 digits")
                .note("a branch or tag can move, which would change the build")
                .help("`git rev-parse HEAD` in the repository prints its current commit");
        }
    }

    void check_name(const Text& name) {
        constexpr std::string_view kReserved[] = {"std", "core", "crate", "self", "Self", "super"};
        if (!is_identifier(name.value)) {
            Diagnostic& mistake =
                error(name.span, format("`{}` cannot be a package's name", name.value))
                    .note("a name is an ASCII identifier: letters, digits and `_`, not starting with a digit");
            const std::string joined = replaced(name.value, '-', '_');
            if (is_identifier(joined)) mistake.help(format("write `{}`", joined));
        } else if (std::find(std::begin(kReserved), std::end(kReserved), name.value) != std::end(kReserved)) {
            error(name.span, format("the name `{}` is reserved", name.value));
        }
    }
};

}  // namespace

std::optional<Manifest> parse_manifest(const SourceFile& file, Diagnostics& diagnostics) {
    const uint32_t errors_before = diagnostics.error_count();
    Manifest manifest = Reader(file, diagnostics).read();
    if (diagnostics.error_count() != errors_before) return std::nullopt;
    return manifest;
}

}  // namespace umber::packages
