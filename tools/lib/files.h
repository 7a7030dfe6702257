// Reading files with plain system calls, which cost nothing at start-up.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace umber {

/// Closes a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    int get() const { return descriptor_; }
    explicit operator bool() const { return descriptor_ >= 0; }
    /// False if the system reports that a write was lost.
    bool close();

private:
    int descriptor_;
};

struct FileContents {
    std::string bytes;
    int error = 0;  ///< An `errno` value. `EFBIG` if the file is larger than the limit.
};

/// Also reads pipes and devices, up to `limit` bytes.
FileContents read_file(const std::string& path, uint64_t limit);
FileContents read_all(const Descriptor& file, uint64_t limit);

bool is_regular_file(const std::string& path);
/// An `errno` value in words, such as "no such file or directory".
std::string describe_error(int error);

/// The part up to and including the last slash, which is empty for a bare name.
std::string_view folder_of(std::string_view path);
/// The file's name without its folder and its last extension.
std::string_view stem_of(std::string_view path);
/// Absolute and without links, or empty if there is no such file.
std::string real_path(const std::string& path);

}  // namespace umber
