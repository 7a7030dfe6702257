#include "tools/lib/packages/manifest.h"

// Compiled in, so that no shared library is loaded at start-up.
#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
// The parser asserts on some malformed input that it then goes on to report, and with NDEBUG would assume instead.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>

#include "tools/lib/codes.h"
#include "tools/lib/packages/git.h"

namespace umber::packages {
namespace {

bool is_identifier(std::string_view text) {
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !text.empty() && text != "_" && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
           std::all_of(text.begin(), text.end(), is_word);
}

std::string replaced(std::string text, char from, char to) {
    std::replace(text.begin(), text.end(), from, to);
    return text;
}

class Reader {
public:
    Reader(const SourceFile& file, Diagnostics& diagnostics) : file_(file), diagnostics_(diagnostics) {
        line_starts_.push_back(0);
        for (uint32_t at = 0; at < file.text.size(); ++at) {
            if (file.text[at] == '\n') line_starts_.push_back(at + 1);
        }
    }

    Manifest read() {
        const toml::parse_result parsed = toml::parse(file_.text);
        if (!parsed) {
            diagnostics_.report(codes::kManifestSyntax, span_of(parsed.error().source()), "the manifest is not TOML")
                .label(std::string(parsed.error().description()));
            return {};
        }
        // A newer format may have keys that mean nothing yet, so it is looked at before anything else.
        const toml::table& top = parsed.table();
        if (!has_known_format(top["package"]["format"].node())) return {};

        Manifest manifest;
        check_keys(top, {"package", "dependencies"});
        if (const toml::table* package = table(top, "package")) read_package(*package, manifest);
        if (!top.contains("package")) {
            error({file_.first_offset, file_.first_offset}, "the manifest has no `[package]` table")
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
    bool has_known_format(const toml::node* node) {
        if (node == nullptr) return true;
        const int64_t format = node->value_exact<int64_t>().value_or(0);
        const Span span = span_of(node->source());
        if (format < 1) error(span, "`format` must be a positive whole number");
        if (format > kManifestFormat) {
            diagnostics_.report(codes::kManifestVersion, span, "this manifest has format {}", format)
                .note(umber::format("this version of Umber reads format {}", kManifestFormat))
                .help("update Umber");
        }
        return format >= 1 && format <= kManifestFormat;
    }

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

    void check_keys(const toml::table& table, std::initializer_list<std::string_view> known) {
        std::string names;
        for (const std::string_view name : known) names += format("{}`{}`", names.empty() ? "" : ", ", name);
        for (const auto& [key, node] : table) {
            if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
            error(span_of(key.source()), format("unknown key `{}`", key.str())).note("the keys here are " + names);
        }
    }

    const toml::table* table(const toml::table& parent, std::string_view key) {
        const toml::node* node = parent.get(key);
        if (node != nullptr && !node->is_table()) error(span_of(node->source()), format("`{}` must be a table", key));
        return node != nullptr ? node->as_table() : nullptr;
    }

    Text text(const toml::table& parent, std::string_view key) {
        const toml::node* node = parent.get(key);
        if (node == nullptr) return {};
        Text text{node->value_exact<std::string>().value_or(""), span_of(node->source())};
        const auto is_control = [](unsigned char c) { return std::iscntrl(c) != 0; };
        if (text.value.empty()) {
            error(text.span, format("`{}` must be a string that is not empty", key));
        } else if (std::any_of(text.value.begin(), text.value.end(), is_control)) {
            error(text.span, format("`{}` holds a control character", key));
        } else {
            return text;
        }
        return {};
    }

    Text path(const toml::table& parent, std::string_view key) {
        Text found = text(parent, key);
        if (found.value.find('\\') != std::string::npos) {
            error(found.span, "a manifest separates folders with `/`, on every system")
                .help(format("write `{}`", replaced(found.value, '\\', '/')));
        }
        return found;
    }

    Diagnostic& error(Span span, std::string message) {
        return diagnostics_.report(codes::kManifestContents, span, std::move(message));
    }

    Span span_of(const toml::source_region& region) const {
        const uint32_t begin = offset_of(region.begin);
        return {begin, std::max(begin, offset_of(region.end))};
    }

    /// A position's column counts characters.
    uint32_t offset_of(toml::source_position position) const {
        const std::string_view text = file_.text;
        uint32_t at = line_starts_[std::clamp<size_t>(position.line, 1, line_starts_.size()) - 1];
        for (uint32_t column = 1; column < position.column && at < text.size() && text[at] != '\n'; ++column) {
            ++at;
            while (at < text.size() && (text[at] & 0xc0) == 0x80) ++at;
        }
        return file_.first_offset + at;
    }

    const SourceFile& file_;
    Diagnostics& diagnostics_;
    std::vector<uint32_t> line_starts_;
};

}  // namespace

std::optional<Manifest> parse_manifest(const SourceFile& file, Diagnostics& diagnostics) {
    const uint32_t errors_before = diagnostics.error_count();
    Manifest manifest = Reader(file, diagnostics).read();
    if (diagnostics.error_count() != errors_before) return std::nullopt;
    return manifest;
}

}  // namespace umber::packages
