// The ways to run a generated program, and what comes of one.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace umber::fuzz {

/// The most trusted first. The first that gives a result is the reference for the others.
enum class Route : uint8_t {
    Saved,
    Rustc,
    Cpu,
    CpuOptimized,
    CpuSafe,
    CpuSpecialized,
    VulkanUnoptimized,
    VulkanOptimized,
    VulkanSafe,
    OpenGlUnoptimized,
    OpenGlOptimized,
    OpenGlEs
};
constexpr std::array<std::string_view, 12> kRouteNames{"saved",       "rustc",     "cpu",       "cpu-O",
                                                       "cpu-safe",    "cpu-baked", "vulkan-O0", "vulkan-O",
                                                       "vulkan-safe", "glsl-O0",   "glsl-O",    "glsl-es"};

inline std::string_view name_of(Route route) { return kRouteNames[static_cast<size_t>(route)]; }

struct Outcome {
    enum class Kind : uint8_t { Result, Failure, Unsupported };

    Kind kind = Kind::Failure;
    /// A result is a hash of all the words that the program left. Otherwise the first line says what went wrong.
    std::string text;
};
using Outcomes = std::map<Route, Outcome>;

/// Sixteen hexadecimal digits, the same on every machine.
std::string hash_of(std::string_view bytes);

}  // namespace umber::fuzz
