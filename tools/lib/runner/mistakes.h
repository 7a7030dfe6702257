// The runner's errors.
#pragma once

#include "backends/device/refuse.h"

namespace umber::runner {

/// `what` is such as "the image `albedo`".
[[noreturn]] inline void refuse_missing(const std::string& what) {
    throw device::Error(device::Error::Kind::MissingArgument, what + " was not given");
}

}  // namespace umber::runner
