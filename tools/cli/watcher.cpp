#include "tools/cli/watcher.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <thread>
#include <utility>

namespace umber::cli {
namespace {

constexpr std::chrono::milliseconds kInterval{50};

int64_t nanoseconds(const timespec& time) { return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec; }

}  // namespace

Watcher::Stamp Watcher::stamp_of(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    return {status.st_dev, status.st_ino, status.st_size, nanoseconds(status.st_ctim)};
}

Watcher::Stamps Watcher::look() const {
    Stamps stamps;
    for (const std::string& path : files()) stamps[path] = stamp_of(path);
    return stamps;
}

std::vector<std::string> Watcher::files() const {
    std::vector<std::string> paths;
    for (const Stamps& stamps : seen_) {
        for (const auto& [path, stamp] : stamps) paths.push_back(path);
    }
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    return paths;
}

void Watcher::begin_round() {
    // The clock that stamps files.
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
    round_start_ = nanoseconds(now);
}

void Watcher::note(size_t task, const CompileResult& result) {
    Stamps& stamps = seen_[task] = {};
    for (const std::string& path : result.missing_files) stamps[path] = {};
    for (const std::string& path : result.files) {
        if (const auto known = before_round_.find(path); known != before_round_.end()) {
            stamps[path] = known->second;
            continue;
        }
        // A new dependency that changed since the round began may have done so after it was read.
        const Stamp stamp = stamp_of(path);
        stamps[path] = stamp.changed >= round_start_ ? Stamp() : stamp;
    }
}

std::vector<size_t> Watcher::wait() {
    for (Stamps earlier = look();;) {
        std::this_thread::sleep_for(kInterval);
        before_round_ = look();
        std::vector<size_t> stale;
        for (size_t task = 0; task < seen_.size(); ++task) {
            const auto is_as_in = [&](const Stamps& stamps) {
                return std::ranges::all_of(seen_[task], [&](const auto& file) {
                    return stamps.at(file.first) == before_round_.at(file.first);
                });
            };
            if (!is_as_in(seen_[task]) && is_as_in(earlier)) stale.push_back(task);
        }
        if (!stale.empty()) return stale;
        earlier = before_round_;
    }
}

}  // namespace umber::cli
