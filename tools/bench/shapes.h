// Kernels of any size. Every part of one feeds its output and depends on its input, so none can be folded or dropped.
#pragma once

#include <span>
#include <string>

namespace umber::bench {

/// One way for a program to be large.
struct Shape {
    const char* name;
    unsigned size;  ///< Ten times this is within docs/limits.md.
    std::string (*generate)(unsigned size);
};

std::span<const Shape> shapes();

/// The two have the very same statements.
std::string long_function(unsigned lines);
std::string long_function_in_glsl(unsigned lines);

}  // namespace umber::bench
