// glslang and spirv-opt as libraries: what the benchmark measures Umber against, and the twins' reference compiler.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace umber::peer {

using Words = std::vector<uint32_t>;

/// Compiles for Vulkan 1.1. `path` ends in `.vert`, `.frag` or `.comp`. Throws `std::runtime_error` with glslang's log.
Words compile_glsl(const std::string& path, const std::string& text);

/// Likewise through its HLSL reader, with Direct3D's rules for NaN in `min` and `max` and for the position's w.
Words compile_hlsl(const std::string& path, const std::string& text);

/// `spirv-opt -O`, which inlines every call. It does not validate its input first, as the command would.
Words optimize(const Words& module);

/// The instructions in function bodies, labels and variables included, debug lines left out.
size_t count_instructions(const Words& module);

}  // namespace umber::peer
