#pragma once

#include "ir/support/diagnostics.h"

namespace umber::cross {

/// The target, or the version of it that was asked for, lacks a feature: see `features.def`.
inline constexpr DiagnosticCode kMissingFeature{"E3301"};
/// An override names no resource, or puts two in one slot.
inline constexpr DiagnosticCode kBadSlot{"E3302"};
/// An entry point is larger than SPIRV-Cross can translate: see `limits.cpp`.
inline constexpr DiagnosticCode kTooLarge{"E3303"};

}  // namespace umber::cross
