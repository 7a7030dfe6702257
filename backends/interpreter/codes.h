// What can go wrong while a shader runs. docs/debugging.md describes each.
#pragma once

#include "ir/support/diagnostics.h"

namespace umber::codes {

inline constexpr DiagnosticCode kFaultIndex{"E5001"};
inline constexpr DiagnosticCode kFaultDivision{"E5002"};
inline constexpr DiagnosticCode kFaultAssertion{"E5003"};
inline constexpr DiagnosticCode kFaultRace{"E5004"};
inline constexpr DiagnosticCode kFaultUninitialized{"E5005"};
inline constexpr DiagnosticCode kFaultBarrier{"E5006"};
inline constexpr DiagnosticCode kFaultStepLimit{"E5007"};
inline constexpr DiagnosticCode kFaultNotFinite{"E5008"};
inline constexpr DiagnosticCode kFaultPointer{"E5009"};
inline constexpr DiagnosticCode kFaultMatrix{"E5015"};
/// A debug build's report buffer was too full for some faults.
inline constexpr DiagnosticCode kFaultsLost{"E5020"};

}  // namespace umber::codes
