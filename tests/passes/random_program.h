#pragma once

#include <cstdint>
#include <string>

namespace umber::passes::test {

/// The text of a resolved module with nested constructs, exits through several of them, variables, aggregates, dynamic
/// indices and calls with pointers. It never faults and always ends. Its function `probe` takes nothing, is never
/// inlined, and returns a hash of what the rest computes for several inputs that the folder cannot see.
std::string random_program(uint32_t seed);

/// How many invocations run a `random_kernel`.
inline constexpr uint32_t kKernelSize = 16;

enum class Cooperation : uint8_t { None, Subgroups, Barriers };

/// The same, but the inputs differ between invocations, and each stores its hash in its own element of the buffer. With
/// `Subgroups`, the hash also tells which lanes met at many places. With `Barriers`, those places hold barriers
/// instead.
std::string random_kernel(uint32_t seed, Cooperation cooperation);

}  // namespace umber::passes::test
