// The conformance cases once more, through each text target and whatever can run it.
#pragma once

#include <deque>

#include "tests/conformance/execute.h"

namespace umber::conformance {

class TextRoutes {
public:
    /// Opens the OpenGL devices. A route whose device is missing skips its tests.
    explicit TextRoutes(Runner& vulkan);

    /// Adds the test `ROUTE/FOLDER.FILE` for each route.
    void add_case(const std::string& path, const Session& session);
    /// How many runs each route made, and how many it left out for each feature.
    std::string summary() const;

private:
    struct Entry {
        TextRoute route;
        std::string missing_device;
        TextTally tally;
    };

    std::deque<Runner> runners_;
    std::deque<Entry> entries_;
};

}  // namespace umber::conformance
