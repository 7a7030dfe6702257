// The mistakes that the library and the command report. Each has a page in docs/errors.
#pragma once

#include "ir/support/diagnostics.h"

namespace umber::codes {

inline constexpr DiagnosticCode kManifestSyntax{"E4001"};
inline constexpr DiagnosticCode kManifestContents{"E4002"};
inline constexpr DiagnosticCode kManifestVersion{"E4003"};
inline constexpr DiagnosticCode kMissingPackage{"E4004"};
inline constexpr DiagnosticCode kPackageCycle{"E4005"};
inline constexpr DiagnosticCode kGitFailed{"E4006"};
inline constexpr DiagnosticCode kVariantFailed{"E4007"};

inline constexpr DiagnosticCode kUnreadableFile{"E4101"};
inline constexpr DiagnosticCode kFileTooLarge{"E4102"};
inline constexpr DiagnosticCode kNoEntryPoint{"E4103"};
inline constexpr DiagnosticCode kUnknownEntryPoint{"E4104"};
inline constexpr DiagnosticCode kBadDefinition{"E4105"};
inline constexpr DiagnosticCode kBadUsage{"E4106"};
inline constexpr DiagnosticCode kUnwritableFile{"E4107"};
inline constexpr DiagnosticCode kRunFailed{"E4108"};

inline constexpr DiagnosticCode kBadFieldValue{"E4301"};
inline constexpr DiagnosticCode kCustomPassFailed{"E4302"};

inline constexpr DiagnosticCode kOutOfMemory{"E4901"};
inline constexpr DiagnosticCode kInternalError{"E4902"};
inline constexpr DiagnosticCode kCallbackFailed{"E4903"};

}  // namespace umber::codes
