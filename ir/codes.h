// The mistakes that a `.uir` file can hold. docs/ir.md describes them.
#pragma once

#include "ir/support/diagnostics.h"

namespace umber::codes {

inline constexpr DiagnosticCode kIrSyntax{"E3001"};
inline constexpr DiagnosticCode kIrVersion{"E3002"};
inline constexpr DiagnosticCode kIrUnknownName{"E3003"};
inline constexpr DiagnosticCode kIrDuplicateName{"E3004"};
inline constexpr DiagnosticCode kIrLimit{"E3005"};
inline constexpr DiagnosticCode kIrInvalid{"E3006"};

inline constexpr DiagnosticCode kStagesDisagree{"E3010"};
inline constexpr DiagnosticCode kSuspectLink{"W3010"};

}  // namespace umber::codes
