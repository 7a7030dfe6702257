// The mistakes that the passes report.
#pragma once

#include "ir/support/diagnostics.h"

namespace umber::passes {

inline constexpr DiagnosticCode kOverlappingViews{"E0499"};
inline constexpr DiagnosticCode kViewOutlivesVariable{"E0515"};
inline constexpr DiagnosticCode kViewChosenAtRunTime{"E3101"};
inline constexpr DiagnosticCode kWriteToReadOnly{"E3102"};
inline constexpr DiagnosticCode kTooManySpecializations{"E3103"};
inline constexpr DiagnosticCode kWrongStage{"E3104"};
inline constexpr DiagnosticCode kMisplacedAtomic{"E3105"};
inline constexpr DiagnosticCode kUnsupportedWidth{"E3106"};
inline constexpr DiagnosticCode kBeyondGpuLimit{"E3107"};
inline constexpr DiagnosticCode kMisplacedOperand{"E3130"};
inline constexpr DiagnosticCode kDivergentBarrier{"E3110"};
inline constexpr DiagnosticCode kDeniedDerivative{"E3111"};
inline constexpr DiagnosticCode kMeshAllocatedTwice{"E3115"};
inline constexpr DiagnosticCode kReportBindingTaken{"E3120"};
inline constexpr DiagnosticCode kBadRayShader{"E3140"};

inline constexpr DiagnosticCode kDivergentDerivative{"W3101"};

}  // namespace umber::passes
