#include "tools/cli/output_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <filesystem>

#include "ir/support/format.h"
#include "tools/cli/failure.h"
#include "tools/cli/signals.h"

namespace umber::cli {
namespace {

/// The absolute name of the file that `path` leads to, which need not exist. Empty if it leads to an open descriptor,
/// as `/dev/stdout` does.
std::string follow_links(const std::string& path) {
    constexpr int kMaxLinks = 40;
    std::string at = path;
    for (int i = 0; i < kMaxLinks; ++i) {
        const std::string_view given_folder = folder_of(at);
        const std::string folder = real_path(std::string(given_folder));
        if (folder.empty()) throw cannot_write(path, errno);
        if (folder.starts_with("/proc/")) return "";
        at = format("{}/{}", folder, at.substr(given_folder.size()));

        std::array<char, PATH_MAX> buffer;
        const ssize_t length = ::readlink(at.c_str(), buffer.data(), buffer.size());
        if (length < 0) return at;
        const std::string_view target(buffer.data(), static_cast<size_t>(length));
        at = target.starts_with('/') ? std::string(target) : format("{}/{}", folder, target);
    }
    throw cannot_write(path, ELOOP);
}

std::string link_to(const Descriptor& file) { return format("/proc/self/fd/{}", file.get()); }

void write_and_close(Descriptor& file, const std::string& path, std::string_view bytes) {
    if (!file) throw cannot_write(path, errno);
    if (const int error = write_all(file.get(), bytes)) throw cannot_write(path, error);
    if (!file.close()) throw cannot_write(path, errno);
}

}  // namespace

void create_folder(const std::string& folder) {
    std::error_code error;
    if (!folder.empty()) std::filesystem::create_directories(folder, error);
    if (error) throw cannot_write(folder, error.value());
}

void OutputFiles::protect(const std::string& input) {
    struct stat status {};
    if (::stat(input.c_str(), &status) == 0 && S_ISREG(status.st_mode)) inputs_.emplace(status.st_dev, status.st_ino);
}

void OutputFiles::add(const std::string& path, std::string_view bytes) {
    struct stat status {};
    const bool exists = path != "-" && ::stat(path.c_str(), &status) == 0;
    if (S_ISDIR(status.st_mode)) throw cannot_write(path, EISDIR);
    if (exists && inputs_.contains({status.st_dev, status.st_ino})) {
        throw bad_usage(format("the output `{}` would overwrite an input", path), "give the output another name");
    }
    if (exists && ::access(path.c_str(), W_OK) != 0) throw cannot_write(path, errno);

    const bool is_stream = path == "-" || (exists && !S_ISREG(status.st_mode));
    Pending pending{path, is_stream ? "" : follow_links(path), status.st_mode};
    if (!pending.destination.empty() && !destinations_.insert(pending.destination).second) {
        throw bad_usage(format("two outputs would both be written to `{}`", path));
    }
    if (pending.destination.empty() || !write_unnamed(pending, bytes)) pending.bytes = bytes;
    pending_.push_back(std::move(pending));
}

/// False where the system has no such files.
bool OutputFiles::write_unnamed(Pending& pending, std::string_view bytes) const {
    constexpr size_t kMaxOpenFiles = 64;
    if (pending_.size() >= kMaxOpenFiles) return false;
    const std::string folder(folder_of(pending.destination));
    auto file = std::make_unique<Descriptor>(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    if (!*file && (errno == EACCES || errno == EROFS || errno == ENOSPC)) throw cannot_write(pending.path, errno);
    if (!*file || ::access(link_to(*file).c_str(), F_OK) != 0) return false;
    if (pending.existing_mode != 0) ::fchmod(file->get(), pending.existing_mode & 0777);
    if (const int error = write_all(file->get(), bytes)) throw cannot_write(pending.path, error);
    pending.unnamed = std::move(file);
    return true;
}

std::string OutputFiles::temporary_name(const Pending& pending) {
    return format("{}.umber-{}-{}.tmp", folder_of(pending.destination), ::getpid(), temporary_count_++);
}

void OutputFiles::write_temporary(Pending& pending) {
    for (;;) {
        std::string name = temporary_name(pending);
        Descriptor file(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!file && errno == EEXIST) continue;
        if (file) pending.temporary = std::move(name);
        if (file && pending.existing_mode != 0) ::fchmod(file.get(), pending.existing_mode & 0777);
        write_and_close(file, pending.path, pending.bytes);
        return;
    }
}

void OutputFiles::put_in_place(Pending& pending) {
    if (pending.unnamed) {
        // A link cannot replace a file, so it may have to go by way of another name.
        const std::string link = link_to(*pending.unnamed);
        std::string name = pending.destination;
        while (::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            if (errno != EEXIST) throw cannot_write(pending.path, errno);
            name = temporary_name(pending);
        }
        if (name == pending.destination) return;
        pending.temporary = std::move(name);
    }
    const char* const from = pending.temporary.c_str();
    const char* const to = pending.destination.c_str();
    // An exchange is as atomic as a rename, but ext4 flushes the file only for a rename.
    if (are_reproducible_ && ::renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) == 0) {
        ::unlink(from);
    } else if (::rename(from, to) != 0) {
        throw cannot_write(pending.path, errno);
    }
    pending.temporary.clear();
}

void OutputFiles::commit() {
    // Streams go first, since a write to one can still fail.
    for (const Pending& pending : pending_) {
        if (pending.path == "-") {
            print(pending.bytes);
        } else if (pending.destination.empty()) {
            Descriptor file(::open(pending.path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
            write_and_close(file, pending.path, pending.bytes);
        }
    }
    std::erase_if(pending_, [](const Pending& pending) { return pending.destination.empty(); });
    const HeldInterrupts held;
    try {
        for (Pending& pending : pending_) {
            if (!pending.unnamed) write_temporary(pending);
        }
        for (Pending& pending : pending_) put_in_place(pending);
    } catch (...) {
        discard();
        throw;
    }
    pending_.clear();
}

void OutputFiles::reset() {
    discard();
    inputs_.clear();
    destinations_.clear();
}

void OutputFiles::discard() {
    for (const Pending& pending : pending_) {
        if (!pending.temporary.empty()) ::unlink(pending.temporary.c_str());
    }
    pending_.clear();
}

}  // namespace umber::cli
