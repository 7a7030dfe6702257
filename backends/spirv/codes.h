#pragma once

#include "ir/support/diagnostics.h"

namespace umber::spirv {

/// Something is larger than SPIR-V allows: see `limits.h`.
inline constexpr DiagnosticCode kExceedsLimit{"E3201"};
/// A stage input or output has a type that Vulkan cannot pass there.
inline constexpr DiagnosticCode kBadInterfaceType{"E3202"};
/// An atomic has a width, or lives in memory, for which Vulkan has no atomics.
inline constexpr DiagnosticCode kBadAtomic{"E3203"};
/// An entry point has more than one block of push constants.
inline constexpr DiagnosticCode kSeveralPushBlocks{"E3204"};
/// The module needs a newer Vulkan than the one that was asked for.
inline constexpr DiagnosticCode kNeedsNewerVulkan{"E3205"};

}  // namespace umber::spirv
