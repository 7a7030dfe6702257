// What a job had to say while it ran.
#pragma once

#include <string>
#include <vector>

#include "ir/support/diagnostics.h"

namespace umber::interpreter {

struct Report {
    struct Fault {
        Diagnostic diagnostic;  ///< Its chain holds the calls that led there.
        /// A race's other access, or the barrier at which others wait, and the calls that led there, innermost first.
        std::vector<Diagnostic::Label> other_access;
    };
    struct Line {
        std::string text;        ///< Without a line break at the end.
        std::string invocation;  ///< Such as "invocation (3, 0, 0)".
        Span span;
    };

    std::vector<Fault> faults;
    std::vector<Line> printed;
    uint64_t steps = 0;  ///< Instructions, counted once for each invocation that ran them.
};

}  // namespace umber::interpreter
