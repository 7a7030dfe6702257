#include "tools/lsp/project.h"

#include "frontend/ide/doc_comments.h"
#include "ir/support/render_diagnostics.h"
#include "stdlib/stdlib.h"
#include "tools/lib/compilation.h"
#include "tools/lib/files.h"
#include "tools/lib/messages.h"
#include "tools/lib/packages/resolve.h"

namespace umber::lsp {

Project::Project(FileSystem& files, std::string root, std::vector<std::string> include_folders)
    : files_(files), root_(std::move(root)), include_folders_(std::move(include_folders)) {
    read_manifests();
}

void Project::refresh() {
    const bool has_same_manifests = manifests_.are_unchanged(saved_stamp);
    if (has_same_manifests && sources_.are_unchanged([&](const std::string& path) { return files_.stamp(path); }))
        return;
    if (!has_same_manifests) read_manifests();
    sources_ = {};
    messages_.reset();
    analyses_.clear();
    other_configurations_.reset();
}

void Project::read_manifests() {
    manifests_ = {};
    packages_ = {{.root_path = root_}};
    manifest_messages_.clear();
    if (!is_on_disk(root_)) return;
    SourceMap sources;
    Diagnostics diagnostics;
    CompileResult result;
    std::vector<frontend::Package> found = packages::resolve(root_, sources, diagnostics, {result.files, result.files});
    for (const std::string& path : result.files) manifests_.add(path, saved_stamp(path));
    for (Diagnostic& diagnostic : arrange_diagnostics(sources, diagnostics))
        add_message(std::move(diagnostic), sources, {}, result);
    manifest_messages_ = std::move(result.messages);
    if (!diagnostics.has_errors()) packages_ = std::move(found);
}

std::optional<std::string> Project::read(const std::string& path) {
    const std::string canonical = canonical_path(path);
    sources_.add(canonical, files_.stamp(canonical));
    return files_.bytes(canonical);
}

const std::vector<Message>& Project::messages() {
    if (!manifest_messages_.empty() || is_library_path(root_)) return manifest_messages_;
    if (!messages_) {
        const Source source{root_};
        // No diagnostic depends on the level of optimisation.
        const CompileOptions options{.optimize = false,
                                     .include_folders = include_folders_,
                                     .read_file = [this](const std::string& path) { return read(path); },
                                     .check_only = true,
                                     .error_format = ErrorFormat::Short};
        Compilation compilation(source, options);
        compilation.set_packages(packages_);
        messages_ = compilation.run().messages;
    }
    return *messages_;
}

bool Project::has_configuration(size_t configuration) {
    if (configuration == 0) return true;
    if (!other_configurations_) other_configurations_ = analysis().other_configurations();
    return configuration <= other_configurations_->size();
}

frontend::Request Project::request_for(size_t configuration) {
    if (configuration > 0) return other_configurations_.value().at(configuration - 1);
    return {.packages = packages_,
            .read_file = [this](const std::string& path) { return read(path); },
            .include_folders = include_folders_,
            .compiles_tests = true};
}

ide::Analysis& Project::analysis(size_t configuration) {
    std::unique_ptr<ide::Analysis>& known = analyses_[configuration];
    if (known == nullptr) {
        const frontend::StandardLibrary& library = stdlib::standard_library();
        known = is_library_path(root_) ? std::make_unique<ide::Analysis>(library)
                                       : std::make_unique<ide::Analysis>(library, request_for(configuration));
    }
    return *known;
}

frontend::Request Project::request_with(size_t configuration, std::map<std::string, std::string> texts) {
    frontend::Request request = request_for(configuration);
    request.read_file = [this, texts = std::move(texts)](const std::string& wanted) {
        const std::string path = canonical_path(wanted);
        const auto replaced = texts.find(path);
        return replaced != texts.end() ? std::optional(replaced->second) : files_.bytes(path);
    };
    return request;
}

std::vector<const SourceFile*> copies_of(const std::string& path, const ide::Analysis& analysis) {
    std::vector<const SourceFile*> copies = ide::files_of(analysis.sources());
    std::erase_if(copies, [&](const SourceFile* file) {
        return stem_of(file->path) != stem_of(path) || canonical_path(file->path) != path;
    });
    return copies;
}

}  // namespace umber::lsp
