// Reads the files of a compilation, and a program that is given as IR.
#include <algorithm>
#include <cerrno>

#include "ir/text.h"
#include "tools/lib/call_host.h"
#include "tools/lib/codes.h"
#include "tools/lib/compilation.h"
#include "tools/lib/decode_source.h"
#include "tools/lib/files.h"
#include "tools/lib/list_words.h"
#include "tools/lib/loaded_module.h"

namespace umber {
namespace {

void add_once(std::vector<std::string>& paths, const std::string& path) {
    if (std::find(paths.begin(), paths.end(), path) == paths.end()) paths.push_back(path);
}

}  // namespace

std::optional<std::string> Compilation::read_root() {
    if (source_.text) return source_.text;
    if (options_.read_file) {
        std::optional<std::string> bytes = read_import(source_.path);
        if (!bytes) report_unreadable(source_.path, ENOENT);
        return bytes;
    }
    FileContents contents = read_file(source_.path, kMaxFileBytes);
    add_once(contents.error == ENOENT ? result_.missing_files : result_.files, source_.path);
    if (contents.error != 0) {
        report_unreadable(source_.path, contents.error);
        return std::nullopt;
    }
    return std::move(contents.bytes);
}

std::optional<std::string> Compilation::read_import(const std::string& path) {
    if (loaded_ == nullptr) return read_anew(path);
    if (const LoadedModule::File* known = loaded_->known_file(path)) {
        add_once(*known ? result_.files : result_.missing_files, path);
        return *known;
    }
    const uint32_t errors = diagnostics_.error_count();
    std::optional<std::string> bytes = read_anew(path);
    return diagnostics_.error_count() == errors ? loaded_->remember(path, std::move(bytes)) : bytes;
}

std::optional<std::string> Compilation::read_anew(const std::string& path) {
    if (options_.read_file) {
        // It is a dependency even if the host fails to read it.
        add_once(result_.files, path);
        std::optional<std::string> bytes = options_.read_file(path);
        if (!bytes) {
            std::erase(result_.files, path);
            add_once(result_.missing_files, path);
        }
        return bytes;
    }
    // Unlike the root, a module is never a pipe, which could block for ever.
    const bool exists = is_regular_file(path);
    add_once(exists ? result_.files : result_.missing_files, path);
    if (!exists) return std::nullopt;
    FileContents contents = read_file(path, kMaxFileBytes);
    if (contents.error == 0) return std::move(contents.bytes);
    report_unreadable(path, contents.error);
    return std::nullopt;
}

void Compilation::report_unreadable(const std::string& path, int error) {
    if (error == EFBIG) {
        diagnostics_.report(codes::kFileTooLarge, {}, "`{}` is too large to be a source file", path);
        return;
    }
    result_.status = Status::BadRequest;
    diagnostics_.report(codes::kUnreadableFile, {}, "cannot read `{}`: {}", path, describe_error(error));
}

std::optional<ir::Module> Compilation::parse_ir(std::string bytes) {
    if (!options_.definitions.empty()) {
        result_.status = Status::BadRequest;
        diagnostics_.report(codes::kBadDefinition, {}, "`-D` does not apply to `{}`", source_.path)
            .note("options are already fixed in IR");
        return std::nullopt;
    }
    if (!options_.snippets.empty()) {
        result_.status = Status::BadRequest;
        diagnostics_.report(codes::kBadUsage, {}, "a snippet cannot be added to `{}`, which is IR", source_.path);
        return std::nullopt;
    }
    const SourceFile* file = decode_source(source_.path, std::move(bytes), sources_, diagnostics_);
    if (file == nullptr) return std::nullopt;
    std::optional<ir::Module> module = ir::parse(*file, diagnostics_);
    finish_pass("parse IR");
    if (module && !options_.entry.empty() && !select_entry_point(*module)) return std::nullopt;
    return module;
}

bool Compilation::select_entry_point(ir::Module& module) {
    std::vector<std::string_view> names;
    for (const ir::EntryPoint& entry : module.entry_points) {
        const std::string_view name = module.names.text(entry.name);
        if (name == options_.entry) {
            module.entry_points = std::vector{entry};
            return true;
        }
        names.push_back(name);
    }
    diagnostics_.report(codes::kUnknownEntryPoint, {}, "`{}` has no entry point `{}`", source_.path, options_.entry)
        .note(names.empty() ? "it has none at all" : "it has " + list_words(names));
    return false;
}

}  // namespace umber
