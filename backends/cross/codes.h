#pragma once

#include "ir/support/diagnostics.h"

namespace umber::cross {

/// The target, or the version of it that was asked for, lacks a feature: see `features.def`.
inline constexpr DiagnosticCode kMissingFeature{"E3301"};

}  // namespace umber::cross
