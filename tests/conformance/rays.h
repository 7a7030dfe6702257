// The lines of a case that describe scenes and shader binding tables.
#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

/// `head` is the words before the colon. Returns false if `keyword` is for something else.
bool apply_ray_line(const std::string& keyword, const std::vector<std::string>& head, const std::string& body,
                    Run& run);

}  // namespace umber::conformance
