// The diagnostics of name resolution, type checking and lowering.
#pragma once

#include "ir/support/diagnostics.h"

namespace umber::sema {

inline constexpr DiagnosticCode kNotExhaustive{"E0004"};
inline constexpr DiagnosticCode kRefutablePattern{"E0005"};
inline constexpr DiagnosticCode kNotConstant{"E0015"};
inline constexpr DiagnosticCode kPatternArity{"E0023"};
inline constexpr DiagnosticCode kUnknownPatternField{"E0026"};
inline constexpr DiagnosticCode kMissingPatternField{"E0027"};
inline constexpr DiagnosticCode kBadRangePattern{"E0030"};
inline constexpr DiagnosticCode kAmbiguousMember{"E0034"};
inline constexpr DiagnosticCode kMissingTraitItem{"E0046"};
inline constexpr DiagnosticCode kImplMismatch{"E0053"};
inline constexpr DiagnosticCode kArgumentCount{"E0061"};
inline constexpr DiagnosticCode kFieldGivenTwice{"E0062"};
inline constexpr DiagnosticCode kMissingField{"E0063"};
inline constexpr DiagnosticCode kNotAssignable{"E0070"};
inline constexpr DiagnosticCode kInfiniteType{"E0072"};
inline constexpr DiagnosticCode kConstantFault{"E0080"};
inline constexpr DiagnosticCode kDuplicateDiscriminant{"E0081"};
inline constexpr DiagnosticCode kGenericArgumentCount{"E0107"};
inline constexpr DiagnosticCode kForeignImpl{"E0116"};
inline constexpr DiagnosticCode kConflictingImpls{"E0119"};
inline constexpr DiagnosticCode kPlaceholderInSignature{"E0121"};
inline constexpr DiagnosticCode kBindingNamedAsVariant{"E0170"};
inline constexpr DiagnosticCode kUnconstrainedParameter{"E0207"};
inline constexpr DiagnosticCode kUnknownAssociatedType{"E0220"};
inline constexpr DiagnosticCode kBreakOutsideLoop{"E0268"};
inline constexpr DiagnosticCode kUnsatisfiedBound{"E0277"};
inline constexpr DiagnosticCode kCannotInfer{"E0282"};
inline constexpr DiagnosticCode kMismatchedTypes{"E0308"};
inline constexpr DiagnosticCode kBadOperands{"E0369"};
inline constexpr DiagnosticCode kUninitialized{"E0381"};
inline constexpr DiagnosticCode kAssignedTwice{"E0384"};
inline constexpr DiagnosticCode kDefinitionCycle{"E0391"};
inline constexpr DiagnosticCode kOuterGeneric{"E0401"};
inline constexpr DiagnosticCode kNotInTrait{"E0407"};
inline constexpr DiagnosticCode kInconsistentBindings{"E0408"};
inline constexpr DiagnosticCode kUnknownType{"E0412"};
inline constexpr DiagnosticCode kBoundTwice{"E0416"};
inline constexpr DiagnosticCode kWrongKind{"E0423"};
inline constexpr DiagnosticCode kUnknownName{"E0425"};
inline constexpr DiagnosticCode kUnknownLabel{"E0426"};
inline constexpr DiagnosticCode kDefinedTwice{"E0428"};
inline constexpr DiagnosticCode kUnresolvedPath{"E0433"};
inline constexpr DiagnosticCode kRunTimeValue{"E0435"};
inline constexpr DiagnosticCode kOverlappingViews{"E0502"};
inline constexpr DiagnosticCode kUnknownStructField{"E0560"};
inline constexpr DiagnosticCode kMisplacedImplTrait{"E0562"};
inline constexpr DiagnosticCode kMissingModule{"E0583"};
inline constexpr DiagnosticCode kNotMutable{"E0594"};
inline constexpr DiagnosticCode kUnknownMember{"E0599"};
inline constexpr DiagnosticCode kPrivate{"E0603"};
inline constexpr DiagnosticCode kBadCast{"E0605"};
inline constexpr DiagnosticCode kNotIndexable{"E0608"};
inline constexpr DiagnosticCode kUnknownField{"E0609"};
inline constexpr DiagnosticCode kNotDereferenceable{"E0614"};
inline constexpr DiagnosticCode kNotCallable{"E0618"};
inline constexpr DiagnosticCode kAmbiguousName{"E0659"};

inline constexpr DiagnosticCode kLimitExceeded{"E2001"};
inline constexpr DiagnosticCode kRecursion{"E2002"};
inline constexpr DiagnosticCode kBadAttribute{"E2003"};
inline constexpr DiagnosticCode kBadSwizzle{"E2004"};
inline constexpr DiagnosticCode kBadConstructor{"E2005"};
inline constexpr DiagnosticCode kLiteralOutOfRange{"E2006"};
inline constexpr DiagnosticCode kInvalidType{"E2007"};
inline constexpr DiagnosticCode kMisplacedSyntax{"E2008"};
inline constexpr DiagnosticCode kBadInterface{"E2009"};
inline constexpr DiagnosticCode kInterfaceClash{"E2010"};
inline constexpr DiagnosticCode kUnknownEntryPoint{"E2011"};
inline constexpr DiagnosticCode kUnknownOption{"E2012"};
inline constexpr DiagnosticCode kCertainFault{"E2013"};
inline constexpr DiagnosticCode kDeniedLint{"E2014"};
inline constexpr DiagnosticCode kBadFormat{"E2015"};
inline constexpr DiagnosticCode kBadTest{"E2016"};
inline constexpr DiagnosticCode kBadSubgroupOperand{"E2020"};
inline constexpr DiagnosticCode kBadDeclaration{"E2021"};
inline constexpr DiagnosticCode kUnmatchedRayData{"E2040"};

inline constexpr DiagnosticCode kUnusedVariable{"W0001"};
inline constexpr DiagnosticCode kUnusedImport{"W0002"};
inline constexpr DiagnosticCode kUnusedFunction{"W0003"};
inline constexpr DiagnosticCode kUnreachableCode{"W0004"};

}  // namespace umber::sema
