// Notices when the files of a compilation change. It looks at them by name, twenty times a second, which also works
// for a file that is saved by renaming, a folder that does not exist yet, a link that is turned, and a network drive.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/lib/compiler.h"

namespace umber::cli {

class Watcher {
public:
    explicit Watcher(size_t task_count) : seen_(task_count) {}

    /// Called before compiling, so that a change made meanwhile is not missed.
    void begin_round();
    void note(size_t task, const CompileResult& result);
    /// Waits until some files have changed and come to rest. Gives the tasks that depend on them, in order.
    std::vector<size_t> wait();
    std::vector<std::string> files() const;

private:
    /// All zero for a file that is missing.
    struct Stamp {
        uint64_t device = 0;
        uint64_t inode = 0;
        int64_t size = 0;
        int64_t changed = 0;  ///< In nanoseconds.

        bool operator==(const Stamp&) const = default;
    };
    using Stamps = std::map<std::string, Stamp>;

    static Stamp stamp_of(const std::string& path);
    Stamps look() const;

    std::vector<Stamps> seen_;  ///< By task: its files as they were when it was compiled.
    Stamps before_round_;
    int64_t round_start_ = 0;
};

}  // namespace umber::cli
