#include "tools/cli/output_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>

#include "ir/support/format.h"
#include "tools/cli/failure.h"
#include "tools/lib/files.h"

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

void write_and_close(Descriptor& file, const std::string& path, std::string_view bytes) {
    if (!file) throw cannot_write(path, errno);
    if (const int error = write_all(file.get(), bytes)) throw cannot_write(path, error);
    if (!file.close()) throw cannot_write(path, errno);
}

}  // namespace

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
    Pending& pending = pending_.emplace_back(Pending{path, is_stream ? "" : follow_links(path)});
    if (pending.destination.empty()) {
        pending.bytes = bytes;
    } else if (destinations_.insert(pending.destination).second) {
        write_temporary(pending, bytes, status.st_mode);
    } else {
        throw bad_usage(format("two outputs would both be written to `{}`", path));
    }
}

void OutputFiles::write_temporary(Pending& pending, std::string_view bytes, uint32_t existing_mode) {
    for (;;) {
        std::string name = format("{}.umber-{}-{}.tmp", folder_of(pending.destination), ::getpid(), temporary_count_++);
        Descriptor file(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (!file && errno == EEXIST) continue;
        if (file) pending.temporary = std::move(name);
        if (file && existing_mode != 0) ::fchmod(file.get(), existing_mode & 0777);
        write_and_close(file, pending.path, bytes);
        return;
    }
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
    for (Pending& pending : pending_) {
        if (pending.destination.empty()) continue;
        if (::rename(pending.temporary.c_str(), pending.destination.c_str()) != 0) {
            throw cannot_write(pending.path, errno);
        }
        pending.temporary.clear();
    }
    pending_.clear();
}

void OutputFiles::discard() {
    for (const Pending& pending : pending_) {
        if (!pending.temporary.empty()) ::unlink(pending.temporary.c_str());
    }
    pending_.clear();
}

}  // namespace umber::cli
