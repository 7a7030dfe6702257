// The files that `umber render` draws over and saves its targets to.
#pragma once

#include "tools/cli/session.h"
#include "tools/lib/runner.h"

namespace umber::cli {

class FrameFiles {
public:
    /// The flags point into this object.
    void add_to(Flags& flags);
    bool saves_something() const { return !pictures_.empty() || !saved_depth_.empty(); }

    /// Reads what the draw starts from, and gives it the format and the depth buffer that the files need.
    void prepare(Session& session, Draw& draw, bool is_depth_test_given) const;
    /// Adds to the session's outputs.
    void save(Session& session, const RunResult& result) const;

private:
    std::vector<std::string> pictures_;
    std::vector<std::string> earlier_pictures_;
    std::string saved_depth_;
    std::string earlier_depth_;
};

}  // namespace umber::cli
