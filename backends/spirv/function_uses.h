#pragma once

#include "backends/spirv/words.h"
#include "ir/module.h"

namespace umber::spirv {

/// What a function's own instructions ask of the entry points that reach it.
struct FunctionUses {
    SmallVector<ir::FunctionId> callees;
    SmallVector<ir::GlobalId> globals;
    uint32_t precise_widths = 0;  ///< The widths of its precise float operations (16, 32 or 64), or-ed together.
    bool has_barrier = false;     ///< One that orders buffers and images.
    bool has_subgroup_op = false;
    bool has_quad_op = false;
    SmallVector<Word> subgroup_inputs;  ///< Their variables, and that of `is_helper`.
    SmallVector<Word> declared_inputs;
    SmallVector<ir::DeclarationId> mode_declarations;
    SmallVector<Word> ray_variables;  ///< Those through which it hands data to other shaders.

    void clear();
    /// All but the callees and the globals, which are too many to search.
    void add_needs_of(const FunctionUses& other);
};

}  // namespace umber::spirv
