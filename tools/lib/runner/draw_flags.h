// The flags that describe a draw, which `umber render` and the conformance cases share.
#pragma once

#include "tools/lib/runner.h"

namespace umber::runner {

struct DrawFlag {
    const char* name;
    const char* value_name;  ///< Empty for a switch.
    const char* help;
    /// Called for each value in turn. Gives what the flag takes if that is not `value`, or else nothing.
    std::string (*apply)(std::string_view value, Draw& draw);
};

List<DrawFlag> draw_flags();

}  // namespace umber::runner
