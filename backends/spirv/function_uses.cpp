#include "backends/spirv/function_uses.h"

#include "backends/spirv/add_once.h"

namespace umber::spirv {

void FunctionUses::clear() {
    callees.clear();
    globals.clear();
    precise_widths = 0;
    has_barrier = has_subgroup_op = has_quad_op = false;
    subgroup_inputs.clear();
    declared_inputs.clear();
    mode_declarations.clear();
    ray_variables.clear();
}

void FunctionUses::add_needs_of(const FunctionUses& other) {
    precise_widths |= other.precise_widths;
    has_barrier |= other.has_barrier;
    has_subgroup_op |= other.has_subgroup_op;
    has_quad_op |= other.has_quad_op;
    for (const Word input : other.subgroup_inputs) add_once(subgroup_inputs, input);
    for (const Word input : other.declared_inputs) add_once(declared_inputs, input);
    for (const ir::DeclarationId id : other.mode_declarations) add_once(mode_declarations, id);
    for (const Word variable : other.ray_variables) add_once(ray_variables, variable);
}

}  // namespace umber::spirv
