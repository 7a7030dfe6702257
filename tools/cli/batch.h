// What `build` and `check` share: many compilations in one process, with `-j` and `--watch`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/cli/session.h"

namespace umber::cli {

class Batch {
public:
    struct Task {
        std::string source;
        std::string entry;  ///< Empty for all of them.
    };
    /// Gets each result once its messages are printed, always in the order of the tasks. May throw `Failure`.
    using Finish = std::function<void(size_t task, const CompileResult& result)>;

    /// The flags point into this object.
    void add_to(Flags& flags);
    /// After parsing: each entry point that was named, of each source.
    std::vector<Task> tasks() const;
    size_t thread_count(size_t task_count) const;
    bool watches() const { return watches_; }

    /// With `--watch` this never returns.
    void run(Session& session, const Finish& finish) const;

private:
    std::vector<std::string> sources_;
    std::vector<std::string> entries_;
    std::string jobs_;
    bool watches_ = false;
};

}  // namespace umber::cli
