#pragma once

#include "ir/support/diagnostics.h"

namespace umber::spirv {

/// Something is larger than SPIR-V allows: see `limits.h`.
inline constexpr DiagnosticCode kExceedsLimit{"E3201"};
/// A fragment shader outputs numbers of 64 bits, which no attachment holds.
inline constexpr DiagnosticCode kWideFragmentOutput{"E3202"};
/// The module needs a newer Vulkan than the one that was asked for.
inline constexpr DiagnosticCode kNeedsNewerVulkan{"E3203"};
/// What `#[spirv]` declares makes the module invalid.
inline constexpr DiagnosticCode kInvalidDeclaration{"E3210"};
/// The linked SPIRV-Tools does not know something in the module, and so cannot disassemble it, or validate it.
inline constexpr DiagnosticCode kCannotDisassemble{"E3211"};
inline constexpr DiagnosticCode kCannotValidate{"W3201"};

}  // namespace umber::spirv
