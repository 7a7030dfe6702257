#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/lib/files.h"

namespace umber::cli {

/// With the folders above it. Throws `Failure`.
void create_folder(const std::string& folder);

/// Files that appear whole or not at all. Every method throws `Failure`.
class OutputFiles {
public:
    OutputFiles() = default;
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles() { discard(); }

    /// No output may replace this file, by whatever name.
    void protect(const std::string& input);
    /// Nothing shows before the commit, so a process that is killed leaves nothing behind. A link is followed. A
    /// device, a pipe and `-`, which is standard output, cannot be replaced, and are written to.
    void add(const std::string& path, std::string_view bytes);
    /// For outputs that a build can make again: replacing one need not start a write to the disk, which would make the
    /// new file safer than any other against a power cut.
    void treat_as_reproducible() { are_reproducible_ = true; }
    void commit();
    void discard();
    /// Also forgets the inputs, and which outputs there have been.
    void reset();

private:
    struct Pending {
        std::string path;
        std::string destination;  ///< Where `path` leads. Empty for a stream.
        uint32_t existing_mode = 0;
        /// The contents wait in one of these: a file that has no name yet, memory, or during the commit a temporary
        /// file.
        std::unique_ptr<Descriptor> unnamed;
        std::string bytes;
        std::string temporary;
    };

    bool write_unnamed(Pending& pending, std::string_view bytes) const;
    void write_temporary(Pending& pending);
    void put_in_place(Pending& pending);
    std::string temporary_name(const Pending& pending);

    std::set<std::pair<uint64_t, uint64_t>> inputs_;  ///< Each file's device and inode.
    std::set<std::string> destinations_;
    std::vector<Pending> pending_;
    uint32_t temporary_count_ = 0;
    bool are_reproducible_ = false;
};

}  // namespace umber::cli
