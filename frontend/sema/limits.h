// Limits that keep every compilation short. All are far above real use, and docs/limits.md lists them.
#pragma once

#include <cstdint>
#include <string>

namespace umber::sema {

inline constexpr uint32_t kMaxTypeDepth = 256;
inline constexpr uint32_t kMaxTypeNodes = 20'000;     ///< In one type as it would be written out.
inline constexpr uint32_t kMaxTraitDepth = 128;       ///< Impls that require further impls.
inline constexpr uint32_t kMaxTraitSteps = 200'000;   ///< To settle one bound.
inline constexpr uint32_t kMaxDependencyDepth = 512;  ///< Constants, aliases and imports defined by one another.
inline constexpr uint32_t kMaxModuleDepth = 256;
inline constexpr uint32_t kMaxGenericParams = 256;
inline constexpr uint32_t kMaxBounds = 2048;  ///< Of one item, with those that they imply.
inline constexpr uint32_t kMaxPorts = 4096;   ///< Of one entry point, with the structs that hold them.
inline constexpr uint32_t kMaxAutoderefSteps = 32;
inline constexpr uint32_t kMaxPatternSteps = 5'000'000;  ///< To show one `match` exhaustive.
inline constexpr uint32_t kMaxAlternatives = 256;        ///< Ways in which one pattern can bind its names.
inline constexpr uint32_t kMaxInstantiationDepth = 128;  ///< Of one generic function within itself.
inline constexpr uint32_t kMaxInstances = 100'000;
inline constexpr uint64_t kMaxTypeScalars = uint64_t{1} << 28;   ///< In any type, such as a buffer's.
inline constexpr uint64_t kMaxValueScalars = uint64_t{1} << 18;  ///< In a variable or a constant.
inline constexpr uint64_t kMaxConstantSteps = 10'000'000;
inline constexpr uint64_t kMaxTotalConstantSteps = 50'000'000;  ///< For all the constants of a compilation.

/// Ends the compilation. It is reported at the place that was being worked on.
struct LimitExceeded {
    std::string message;
};

}  // namespace umber::sema
