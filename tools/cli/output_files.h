#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace umber::cli {

/// Files that appear whole or not at all. Every method throws `Failure`.
class OutputFiles {
public:
    OutputFiles() = default;
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles() { discard(); }

    /// No output may replace this file, by whatever name.
    void protect(const std::string& input);
    /// Writes to a temporary file beside `path`, or beside the file that it links to. A device, a pipe and `-`, which
    /// is standard output, cannot be replaced, and get their bytes at the commit.
    void add(const std::string& path, std::string_view bytes);
    void commit();
    void discard();

private:
    struct Pending {
        std::string path;
        std::string destination;  ///< Where `path` leads. Empty for a stream.
        std::string temporary;
        std::string bytes;  ///< Of a stream.
    };

    void write_temporary(Pending& pending, std::string_view bytes, uint32_t existing_mode);

    std::set<std::pair<uint64_t, uint64_t>> inputs_;  ///< Each file's device and inode.
    std::set<std::string> destinations_;
    std::vector<Pending> pending_;
    uint32_t temporary_count_ = 0;
};

}  // namespace umber::cli
