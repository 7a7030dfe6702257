// What a target has. `lower_for_target` in pipeline.h rewrites the rest in terms of 32-bit words.
#pragma once

#include <cstdint>

#include "ir/types.h"

namespace umber::passes {

/// Which layouts a target can declare. Any other block becomes an array of `u32`, or of `uvec4` if it is a uniform one.
enum class BlockRules : uint8_t {
    Vulkan,      ///< All of them.
    VulkanGlsl,  ///< All but a few in scalar layout, and matrices in std140 whose columns are not four lanes apart.
    OpenGl,      ///< std430 for storage; std140 for uniforms, and for push constants, which become a uniform block.
    Hlsl,        ///< Any storage; what a constant buffer can pack for uniforms and push constants.
    Metal,       ///< Those whose arrays and matrices pad no element beyond four lanes.
};

/// Which operations a target lacks, or gives another meaning.
enum class OperationRules : uint8_t { Vulkan, Hlsl, Metal };

struct TargetSupport {
    bool has_8_bits = true;   ///< `u8` and `i8`.
    bool has_16_bits = true;  ///< `u16`, `i16` and `f16`.
    bool has_64_bit_integers = true;
    /// Whether a storage buffer can be read and written in units other than 32 bits.
    bool has_sized_storage_access = true;
    /// Whether a `switch` takes integers of other widths than 32 bits.
    bool has_sized_switch = true;
    BlockRules blocks = BlockRules::Vulkan;
    OperationRules operations = OperationRules::Vulkan;

    bool has(const ir::Type& scalar) const {
        if (scalar.bits == 64) return has_64_bit_integers || !scalar.is_integer();
        return scalar.bits == 8 ? has_8_bits : scalar.bits != 16 || has_16_bits;
    }
};

}  // namespace umber::passes
