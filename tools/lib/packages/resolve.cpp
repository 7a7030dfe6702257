#include "tools/lib/packages/resolve.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "tools/lib/codes.h"
#include "tools/lib/decode_source.h"
#include "tools/lib/files.h"
#include "tools/lib/packages/git.h"
#include "tools/lib/packages/manifest.h"

namespace umber::packages {
namespace {

// Every folder in this file is empty or ends in a slash.

std::string join(const std::string& folder, const std::string& path) {
    return path.starts_with('/') ? path : folder + path;
}

/// Takes out `name/..` to keep diagnostics short, unless a link makes that another folder.
std::string tidy_folder(const std::string& path) {
    std::string tidy = std::filesystem::path(path + "/").lexically_normal().string();
    if (tidy == "." || tidy == "./") tidy.clear();
    if (!tidy.empty() && !tidy.ends_with('/')) tidy += '/';
    return real_path(tidy) == real_path(path) ? tidy : path + "/";
}

std::string manifest_path(const std::string& folder) { return folder + std::string(kManifestName); }

bool look_for(const std::string& path, FileLog files) {
    const bool exists = is_regular_file(path);
    if (!exists) files.missing.push_back(path);
    return exists;
}

/// The nearest folder at or above that of `path` which has a manifest.
std::optional<std::string> find_package(const std::string& path, FileLog files) {
    std::string relative(folder_of(path));
    if (look_for(manifest_path(relative), files)) return relative;
    for (std::string real = real_path(relative); real.size() > 1;) {
        real.resize(real.rfind('/'));
        relative += "../";
        if (look_for(manifest_path(real + "/"), files)) return tidy_folder(relative);
    }
    return std::nullopt;
}

bool is_inside(const std::string& path, const std::string& folder) {
    return (real_path(path) + "/").starts_with(real_path(folder) + "/");
}

class Resolver {
public:
    Resolver(SourceMap& sources, Diagnostics& diagnostics, FileLog files)
        : sources_(sources), diagnostics_(diagnostics), files_(files) {}

    std::vector<frontend::Package> resolve_program(const std::string& path, const std::string& folder) {
        packages_.push_back({.root_path = path});
        const Site site{folder};
        const std::optional<Manifest> manifest = read_manifest(site, {});
        if (!manifest) return {};
        std::vector<frontend::Package::Dependency> dependencies = resolve_dependencies(site, *manifest);

        // A shader beside its package's library reaches that by the package's name.
        const std::string root = find_root(site, *manifest);
        const auto is_own_name = [&](const auto& dependency) { return dependency.name == manifest->name.value; };
        if (!root.empty() && real_path(root) != real_path(path) &&
            std::none_of(dependencies.begin(), dependencies.end(), is_own_name)) {
            packages_.push_back({root, dependencies});
            dependencies.push_back({manifest->name.value, size32(packages_) - 1});
        }
        packages_.front().dependencies = std::move(dependencies);
        return std::move(packages_);
    }

private:
    struct Site {
        std::string folder;
        /// The git checkout that holds the folder, if one does. Its manifests may name no file outside it.
        std::string checkout;
    };
    struct Ancestor {
        std::string real_folder;
        std::string name;
    };

    std::optional<Manifest> read_manifest(const Site& site, Span wanted_at) {
        const std::string path = manifest_path(site.folder);
        files_.read.push_back(path);
        FileContents contents = read_file(path, kMaxManifestBytes);
        if (contents.error != 0) {
            diagnostics_.report(codes::kUnreadableFile, wanted_at, "cannot read `{}`: {}", path,
                                describe_error(contents.error));
            return std::nullopt;
        }
        const SourceFile* file = decode_source(path, std::move(contents.bytes), sources_, diagnostics_);
        return file != nullptr ? parse_manifest(*file, diagnostics_) : std::nullopt;
    }

    /// Empty if there is none, which is reported only if the manifest names one.
    std::string find_root(const Site& site, const Manifest& manifest) {
        if (manifest.root.span) {
            std::string root = join(site.folder, manifest.root.value);
            if (look_for(root, files_)) return stays_in_checkout(site, root, manifest.root.span) ? root : "";
            diagnostics_.report(codes::kMissingPackage, manifest.root.span, "there is no file `{}`", root);
            return "";
        }
        for (const char* name : {"src/lib.umb", "lib.umb"}) {
            if (look_for(site.folder + name, files_)) return site.folder + name;
        }
        return "";
    }

    bool stays_in_checkout(const Site& site, const std::string& path, Span span) {
        if (site.checkout.empty() || is_inside(path, site.checkout)) return true;
        diagnostics_.report(codes::kManifestContents, span, "this path leads out of the git repository")
            .note("a pinned package may use only its own files and other git dependencies");
        return false;
    }

    std::vector<frontend::Package::Dependency> resolve_dependencies(const Site& site, const Manifest& manifest) {
        ancestors_.push_back({real_path(site.folder), manifest.name.value});
        std::vector<frontend::Package::Dependency> resolved;
        for (const Dependency& dependency : manifest.dependencies) {
            const std::optional<Site> found = locate(site, dependency);
            if (const std::optional<uint32_t> index = found ? package_at(*found, dependency) : std::nullopt) {
                resolved.push_back({dependency.name.value, *index});
            }
        }
        ancestors_.pop_back();
        return resolved;
    }

    std::optional<Site> locate(Site site, const Dependency& dependency) {
        if (const Text& git = dependency.git; git.span) {
            const std::string address = is_local_address(git.value) ? join(site.folder, git.value) : git.value;
            const Checkout checkout = check_out(address, dependency.revision.value);
            if (checkout.folder.empty()) {
                diagnostics_.report(codes::kGitFailed, git.span, "cannot fetch `{}`", dependency.name.value)
                    .label(dependency.revision.span, "at this commit")
                    .note(checkout.error);
                return std::nullopt;
            }
            site = {checkout.folder, checkout.folder};
        }
        if (dependency.path.span) site.folder = tidy_folder(join(site.folder, dependency.path.value));

        const Span span = dependency.path.span ? dependency.path.span : dependency.git.span;
        if (!look_for(manifest_path(site.folder), files_)) {
            diagnostics_.report(codes::kMissingPackage, span, "cannot find the package `{}`", dependency.name.value)
                .note(format("there is no file `{}`", manifest_path(site.folder)));
            return std::nullopt;
        }
        if (!stays_in_checkout(site, site.folder, span)) return std::nullopt;
        return site;
    }

    /// However many paths lead to a folder, it is one package, and its mistakes are reported once.
    std::optional<uint32_t> package_at(const Site& site, const Dependency& dependency) {
        const std::string real_folder = real_path(site.folder);
        if (closes_cycle(real_folder, dependency)) return std::nullopt;
        const auto [known, is_new] = known_.try_emplace(real_folder);
        if (!is_new) return known->second;
        if (known_.size() > kMaxPackages) {
            diagnostics_.report(codes::kManifestContents, dependency.name.span, "more than {} packages", kMaxPackages);
            return std::nullopt;
        }

        const std::optional<Manifest> manifest = read_manifest(site, dependency.name.span);
        if (!manifest) return std::nullopt;
        const std::string root = find_root(site, *manifest);
        if (root.empty() && !manifest->root.span) {
            diagnostics_
                .report(codes::kMissingPackage, manifest->name.span, "the package `{}` has no root file",
                        manifest->name.value)
                .label(dependency.name.span, "it is needed here")
                .help("create `src/lib.umb` or `lib.umb`, or name another file with `root = \"...\"`");
        }
        frontend::Package package{root, resolve_dependencies(site, *manifest)};
        packages_.push_back(std::move(package));
        return known->second = size32(packages_) - 1;
    }

    bool closes_cycle(const std::string& real_folder, const Dependency& dependency) {
        const auto first = std::find_if(ancestors_.begin(), ancestors_.end(),
                                        [&](const Ancestor& ancestor) { return ancestor.real_folder == real_folder; });
        if (first == ancestors_.end()) return false;
        std::string cycle;
        for (auto at = first; at != ancestors_.end(); ++at) cycle += format("`{}` -> ", at->name);
        diagnostics_
            .report(codes::kPackageCycle, dependency.name.span, "packages form a cycle: {}`{}`", cycle, first->name)
            .help("move what they share into a package of its own");
        return true;
    }

    SourceMap& sources_;
    Diagnostics& diagnostics_;
    FileLog files_;
    std::vector<frontend::Package> packages_;
    std::map<std::string, std::optional<uint32_t>> known_;
    std::vector<Ancestor> ancestors_;
};

}  // namespace

std::vector<frontend::Package> resolve(const std::string& path, SourceMap& sources, Diagnostics& diagnostics,
                                       FileLog files) {
    const std::optional<std::string> folder = find_package(path, files);
    if (!folder) return {{.root_path = path}};
    return Resolver(sources, diagnostics, files).resolve_program(path, *folder);
}

}  // namespace umber::packages
