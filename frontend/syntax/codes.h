#pragma once

#include "ir/support/diagnostics.h"

namespace umber::syntax {

inline constexpr DiagnosticCode kUnexpectedToken{"E1001"};
inline constexpr DiagnosticCode kMissingSeparator{"E1002"};
inline constexpr DiagnosticCode kUnbalancedDelimiter{"E1003"};
inline constexpr DiagnosticCode kUnterminated{"E1004"};
inline constexpr DiagnosticCode kUnknownCharacter{"E1005"};
inline constexpr DiagnosticCode kLookalikeCharacter{"E1006"};
inline constexpr DiagnosticCode kBadLiteral{"E1007"};
inline constexpr DiagnosticCode kLeftOutOfUmber{"E1008"};
inline constexpr DiagnosticCode kForeignSyntax{"E1009"};
inline constexpr DiagnosticCode kPreprocessorDirective{"E1010"};
inline constexpr DiagnosticCode kAmbiguousExpression{"E1011"};
inline constexpr DiagnosticCode kMisplaced{"E1012"};
inline constexpr DiagnosticCode kTooDeep{"E1013"};
inline constexpr DiagnosticCode kBadEncoding{"E1014"};
inline constexpr DiagnosticCode kFileTooLarge{"E1015"};
inline constexpr DiagnosticCode kMalformedMacro{"E1016"};
inline constexpr DiagnosticCode kNoMatchingRule{"E1017"};
inline constexpr DiagnosticCode kUnevenRepetition{"E1018"};
inline constexpr DiagnosticCode kMacroLimit{"E1019"};

inline constexpr DiagnosticCode kDoubleNegation{"W1001"};

}  // namespace umber::syntax
