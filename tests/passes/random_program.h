#pragma once

#include <cstdint>
#include <string>

namespace umber::passes::test {

/// The text of a resolved module with nested constructs, exits through several of them, variables, aggregates, dynamic
/// indices and calls with pointers. It never faults and always ends. Its function `probe` takes nothing, is never
/// inlined, and returns a hash of what the rest computes for several inputs that the folder cannot see.
std::string random_program(uint32_t seed);

}  // namespace umber::passes::test
