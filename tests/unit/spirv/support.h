// IR text in, validated SPIR-V out.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "backends/spirv/emit.h"
#include "ir/support/format.h"

namespace umber::spirv::test {

inline constexpr TargetEnvironment kEnvironments[] = {TargetEnvironment::Vulkan1_0, TargetEnvironment::Vulkan1_1,
                                                      TargetEnvironment::Vulkan1_2, TargetEnvironment::Vulkan1_3};
/// Ends a module whose kernel is `@main`.
inline constexpr const char* kKernel = "\nentry compute main = @main size(1u32, 1u32, 1u32)\n";

struct Compiled {
    Binary binary;
    std::string text;  ///< The disassembly, with friendly names.

    /// How often `fragment` occurs in the disassembly.
    size_t count(std::string_view fragment) const;
    bool has(std::string_view fragment) const { return count(fragment) != 0; }
    /// The opcodes of a function's body, without `Op`, with a `|` for each label after the first.
    std::string outline(std::string_view function = "main") const;
    /// Those other than `Shader`, sorted and separated by spaces.
    std::string capabilities() const;
};

/// These take a module without its `uir 1` line, and throw if it is not what they expect.
ir::Module parse(const std::string& text);
Compiled compile(const ir::Module& module, const EmitOptions& options);
/// Validates the module for every environment, and gives the one for Vulkan 1.1.
Compiled compile(const std::string& text);
inline Compiled compile(const std::string& text, const EmitOptions& options) { return compile(parse(text), options); }

/// What `check_target` reports or, if that is nothing, `emit`: `CODE line N: message` for each, where 1 is the first
/// line of `text`.
std::vector<std::string> errors(const std::string& text, const EmitOptions& options = {});

using Buffer = std::vector<uint8_t>;
/// Runs one workgroup on Vulkan, with a buffer for each resource of the entry point's interface, and gives them back.
std::vector<Buffer> run(const ir::Module& module, std::vector<Buffer> buffers, const EmitOptions& options = {});

/// `pattern` with each `$key$` replaced.
std::string fill(std::string pattern, std::initializer_list<std::pair<std::string_view, std::string>> values);

}  // namespace umber::spirv::test
