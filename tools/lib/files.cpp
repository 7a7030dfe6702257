#include "tools/lib/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace umber {

bool Descriptor::close() { return descriptor_ < 0 || ::close(std::exchange(descriptor_, -1)) == 0; }

FileContents read_file(const std::string& path, uint64_t limit) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return {.error = errno};
    return read_all(file, limit);
}

FileContents read_all(const Descriptor& file, uint64_t limit) {
    struct stat status {};
    if (::fstat(file.get(), &status) != 0) return {.error = errno};
    if (S_ISDIR(status.st_mode)) return {.error = EISDIR};
    const auto expected = static_cast<uint64_t>(status.st_size);
    if (expected > limit) return {.error = EFBIG};

    // One spare byte lets the read that finds the end go without growing the buffer.
    std::string bytes(expected + 1, '\0');
    for (size_t used = 0; used <= limit;) {
        if (used == bytes.size()) bytes.resize(std::min<uint64_t>(2 * used + 4096, limit + 1));
        const ssize_t count = ::read(file.get(), bytes.data() + used, bytes.size() - used);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return {.error = errno};
        if (count == 0) {
            bytes.resize(used);
            return {std::move(bytes)};
        }
        used += static_cast<size_t>(count);
    }
    return {.error = EFBIG};
}

bool is_regular_file(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

std::string describe_error(int error) {
    std::string text = std::generic_category().message(error);
    text.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(text.front())));
    return text;
}

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
    path.remove_prefix(folder_of(path).size());
    return path.substr(0, path.rfind('.'));
}

std::string real_path(const std::string& path) {
    std::array<char, PATH_MAX> buffer;
    return ::realpath(path.empty() ? "." : path.c_str(), buffer.data()) != nullptr ? buffer.data() : "";
}

}  // namespace umber
