// What can be asked of the text targets. docs/targets.md describes each option.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace umber::cross {

enum class Language : uint8_t { Glsl, GlslEs, GlslVulkan, Hlsl, Msl };

/// Places a resource by hand. The others keep clear of it.
struct SlotOverride {
    /// As reflection names it, such as `material.albedo`.
    std::string resource;
    uint32_t index = 0;
    /// A set, a register space or an argument buffer. Without it, the resource keeps its own.
    std::optional<uint32_t> space;
};

struct Options {
    /// Each version is 0 for the target's default, which is raised if a feature needs it. With any other, such a
    /// feature is an error.
    uint32_t glsl_version = 0;  ///< As in `#version`: 450, or 300 for ES.
    uint32_t shader_model = 0;  ///< 60 for 6.0.
    uint32_t msl_version = 0;   ///< 21 for 2.1.

    /// Negates the y of a vertex shader's position.
    bool flip_y = false;
    /// For OpenGL and OpenGL ES: maps the position's depth from 0..w to -w..w.
    bool gl_depth_range = false;
    std::vector<SlotOverride> slots;

    /// Promises that every draw starts at vertex 0 and instance 0, which saves a constant buffer.
    bool hlsl_zero_base = false;
    bool msl_argument_buffers = false;
    bool msl_ios = false;

    uint32_t version_of(Language language) const {
        return language == Language::Hlsl ? shader_model : language == Language::Msl ? msl_version : glsl_version;
    }
};

constexpr bool is_opengl(Language language) { return language == Language::Glsl || language == Language::GlslEs; }

}  // namespace umber::cross
