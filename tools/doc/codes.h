#pragma once

#include "ir/support/diagnostics.h"

namespace umber::doc {

inline constexpr DiagnosticCode kBrokenLink{"W4401"};

}  // namespace umber::doc
