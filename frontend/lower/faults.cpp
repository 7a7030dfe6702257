// What only lowering can do to give faults an outcome (`Request::defines_faults`): it alone knows a slice's own bounds,
// and where the `if` or `match` around a panic ends. `passes::define_faults` does the rest.
#include "frontend/lower/function.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {
namespace {

/// Zero, with pointers that lead nowhere.
ir::ConstantId nothing(ir::Module& module, ir::TypeId type) {
    const ir::Type& shape = module.types[type];
    if (!shape.has_pointer || shape.kind == ir::TypeKind::Array) return module.zero(type);
    if (shape.kind == ir::TypeKind::Pointer)
        return module.constants.intern({.kind = ir::ConstantKind::Zero, .type = type});
    SmallVector<ir::ConstantId> parts;
    for (const ir::Field& field : shape.fields) parts.push_back(nothing(module, field.type));
    return module.composite(type, parts);
}

}  // namespace

ir::Value FunctionLowerer::zero_of(ir::TypeId type) {
    return type && type != ir::TypeTable::kVoid ? nothing(module_, type) : ir::Value();
}

ir::Value FunctionLowerer::checked_position(ir::Value position, ir::Value index, const Place& sequence) {
    if (!defines_faults()) return position;
    return builder_.select(builder_.binary(ir::Op::Less, index, length_of(sequence)), position,
                           module_.u32(UINT32_MAX));
}

FunctionLowerer::Place FunctionLowerer::checked_subslice(const Place& sequence, ir::Value start, ir::Value length) {
    if (!defines_faults()) return subslice(sequence, start, length);
    const ir::Value whole = length_of(sequence);
    const ir::Value end = builder_.binary(ir::Op::Add, start, length);
    const ir::Value ends_inside = builder_.binary(ir::Op::And, builder_.binary(ir::Op::LessEqual, start, end),
                                                  builder_.binary(ir::Op::LessEqual, end, whole));
    return subslice(sequence, start, builder_.select(ends_inside, length, module_.u32(0)));
}

ir::Value FunctionLowerer::catch_panics(const Expr& choice) {
    const ir::Value zero = zero_of(ir_type(concrete(choice.type)));
    const ir::Label end = registers_.begin_block();
    landings_.push_back({end, ir::Values(zero ? 1 : 0, zero)});
    const ir::Value result = value_of_kind(choice);
    landings_.pop_back();
    // If no arm ends normally, the code that follows was checked as dead, and may lack values that it would need.
    const bool ends_normally = builder_.is_reachable();
    yield(end, result);
    const ir::Value merged = end_construct();
    if (!ends_normally && builder_.is_reachable()) diverge();
    return merged;
}

void FunctionLowerer::diverge() {
    if (!defines_faults()) return builder_.unreachable();
    if (!landings_.empty()) return registers_.break_to(landings_.back().label, landings_.back().results);
    leave_function(zero_of(frame_.exit ? ir_type(concrete(type_of(program_, instance_.reference->def)))
                                       : module_.functions[instance_.function].result));
}

}  // namespace umber::lower
