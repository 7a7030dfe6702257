// Finding, reading and writing places.
#include "frontend/lower/function.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

FunctionLowerer::Place FunctionLowerer::place(const Expr& expr, bool will_change) {
    if (!builder_.is_reachable() || !expr.is_place()) {
        const Place temporary{concrete(expr.type), value(expr)};
        return will_change ? in_memory(temporary, true) : temporary;
    }
    if (expr.is(ExprKind::Local)) return local_place(*expr.local);
    if (expr.is(ExprKind::Deref)) {
        const Place* lent = expr[0].is(ExprKind::Local) ? lent_place(*expr[0].local) : nullptr;
        if (lent == nullptr) return deref(concrete(expr[0].type), value(expr[0]));
        Place target = *lent;
        target.is_lent = false;
        return target;
    }
    if (expr.is(ExprKind::Index)) return index_place(expr, will_change);

    const Place base = place(expr[0], will_change);
    if (expr.is(ExprKind::Swizzle)) return swizzle(base, concrete(expr.type), static_cast<uint32_t>(expr.value));
    if (expr.is(ExprKind::Field)) {
        if (base.type->is(TyKind::Adt) || base.type->is(TyKind::Tuple))
            return field(base, lowered(base.type).records[0], expr.value);
        const auto index = static_cast<uint32_t>(expr.value);
        if (!base.type->is(TyKind::Vector)) return base;
        if (base.is_register()) return swizzle(base, base.type->scalar(), index);
        return base.is_pointer ? lane(base, module_.u32(index))
                               : Place{base.type->scalar(), builder_.extract(base.value, index)};
    }
    const ir::Value range = value(expr[1]);
    builder_.set_span(expr.span);
    const ir::Value bounds = call(lang_function(program_, Lang::SliceRange, Tys{concrete(expr[1].type)}),
                                  ir::Values{range, length_of(base)});
    const ir::Value start = builder_.extract(bounds, 0);
    return checked_subslice(base, start, builder_.binary(ir::Op::Subtract, builder_.extract(bounds, 1), start));
}

FunctionLowerer::Place FunctionLowerer::field(const Place& base, const Record& record, size_t index) {
    Place part{record.fields[index], base.value, base.is_pointer, base.is_local};
    if (record.members[index] == Record::kAbsent) return {part.type};
    if (base.is_register()) return field_in_registers(base, record, index);
    for (const uint32_t member : {record.payload, record.members[index]}) {
        if (member == Record::kAbsent) continue;
        part.value =
            base.is_pointer ? builder_.field_pointer(part.value, member) : builder_.extract(part.value, member);
    }
    if (part.type->is(TyKind::Slice)) {
        part.offset = module_.u32(0);
        part.length = builder_.emit(ir::Op::ArrayLength, ir::TypeTable::kU32, {part.value});
    }
    return part;
}

FunctionLowerer::Place FunctionLowerer::lane(const Place& vector, ir::Value index) {
    // In generic code, `vec<T, 1>` is the scalar.
    if (!vector.type->is(TyKind::Vector)) return vector;
    const Ty scalar = vector.type->scalar();
    if (vector.swizzled != nullptr) {
        SmallVector<ir::ConstantId> lanes;
        for (uint32_t i = 0; i < vector.type->args[1]->bits(); ++i)
            lanes.push_back(module_.u32(ir::shuffle_lane(vector.lanes, i)));
        const ir::Value map = module_.composite(module_.types.vector(ir::TypeTable::kU32, size32(lanes)), lanes);
        index = checked_position(builder_.emit(ir::Op::ExtractLane, ir::TypeTable::kU32, {map, index}), index, vector);
    }
    if (vector.is_pointer) return {scalar, builder_.element_pointer(vector.value, index), true, vector.is_local};
    return {scalar, builder_.emit(ir::Op::ExtractLane, ir_type(scalar), {vector.value, index})};
}

FunctionLowerer::Place FunctionLowerer::swizzle(const Place& vector, Ty type, uint32_t lanes) {
    if (!vector.type->is(TyKind::Vector)) fail(sema::kBadSwizzle, "a scalar cannot be swizzled");
    const uint32_t count = type->is(TyKind::Vector) ? type->args[1]->bits() : 1;
    Place part = vector;
    part.type = type;
    if (!vector.is_pointer && vector.held != Held::Whole) {
        part.value = count == 1 ? builder_.extract(vector.value, lanes)
                                : builder_.emit(ir::Op::Shuffle, ir_type(type), {vector.value, vector.value}, lanes);
        return part;
    }
    part.swizzled = vector.swizzled != nullptr ? vector.swizzled : vector.type;
    part.lanes = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t source = ir::shuffle_lane(lanes, i);
        part.lanes |= ir::shuffle_bits(i, vector.swizzled != nullptr ? ir::shuffle_lane(vector.lanes, source) : source);
    }
    return part;
}

FunctionLowerer::Place FunctionLowerer::element(const Place& base, ir::Value index) {
    const bool is_matrix = base.type->is(TyKind::Matrix);
    if (!is_matrix && !base.type->is_sequence()) return lane(base, index);
    const Ty type = is_matrix ? types_.vector(base.type->scalar(), base.type->args[2]) : base.type->element();
    const ir::TypeId part = ir_type(type);
    if (!part || !builder_.is_reachable()) return {type};
    if (base.type->is(TyKind::Slice)) {
        const ir::Value position = checked_position(builder_.binary(ir::Op::Add, base.offset, index), index, base);
        return {type, builder_.element_pointer(array_behind(base.value), position), true, base.is_local};
    }
    // An array of no elements has nothing to point at.
    if (!base.value) return {type, module_.undefined(module_.types.pointer(part)), true};
    const std::optional<uint64_t> position = module_.known_bits(index), length = module_.known_bits(length_of(base));
    if (!base.is_pointer && position && length && *position < *length)
        return {type, builder_.extract(base.value, static_cast<uint32_t>(*position))};
    const Place array = in_memory(base, false);
    return {type, builder_.element_pointer(array.value, index), true, array.is_local};
}

/// What a slice's array was before it forgot its length, if that is at hand, which spares `resolve_views` the work.
ir::Value FunctionLowerer::array_behind(ir::Value unsized) const {
    const ir::Body& body = builder_.body();
    const ir::InstId id = unsized.inst();
    if (!is_flat_ || !id || body[id].op != ir::Op::Unsize) return unsized;
    return module_.types[module_.types[body[id].type].element].has_pointer ? unsized : body.operands(id)[0];
}

FunctionLowerer::Place FunctionLowerer::index_place(const Expr& expr, bool will_change) {
    const Place whole = place(expr[0], will_change);
    const ir::Value index = value(expr[1]);
    if (!builder_.is_reachable()) return {concrete(expr.type)};
    if (whole.is_register() && will_change) throw CannotFlatten();
    const Place base = settled(whole);
    builder_.set_span(expr.span);
    const ir::Value length = length_of(base);
    if (base.type->is(TyKind::Slice) || !base.value || program_.request.checks_every_index)
        builder_.emit(ir::Op::CheckIndex, ir::TypeTable::kVoid, {index, length});
    const std::optional<uint64_t> position = module_.known_bits(index), count = module_.known_bits(length);
    // Only an index that is written as a constant counts, so that no error depends on what happens to fold.
    if (position && count && *position >= *count && !base.type->is(TyKind::Slice) && !frame_.is_library &&
        as_constant(program_, expr[1]) != nullptr) {
        report_certain_fault(format("the index {} is out of range for a length of {}", *position, *count));
    }
    return whole.is_register() ? copy_from(whole, element(base, index)) : element(base, index);
}

FunctionLowerer::Place FunctionLowerer::as_slice(const Place& sequence) {
    if (sequence.type->is(TyKind::Slice)) return sequence;
    const Ty type = types_.slice(sequence.type->element());
    const ir::TypeId pointer = module_.types.pointer(ir_type(type));
    const Place array = in_memory(sequence, false);
    const ir::Value unsized =
        array.value ? builder_.emit(ir::Op::Unsize, pointer, {array.value}) : ir::Value(module_.undefined(pointer));
    return {type, unsized, true, array.is_local, module_.u32(0), length_of(sequence)};
}

FunctionLowerer::Place FunctionLowerer::subslice(const Place& sequence, ir::Value start, ir::Value length) {
    Place part = as_slice(sequence);
    part.offset = builder_.binary(ir::Op::Add, part.offset, start);
    part.length = length;
    return part;
}

FunctionLowerer::Place FunctionLowerer::deref(Ty view, ir::Value value) {
    const Ty target = view->target();
    if (!target->is(TyKind::Slice)) return {target, value, static_cast<bool>(value)};
    return {target, builder_.extract(value, kSliceArray),  true,
            false,  builder_.extract(value, kSliceOffset), builder_.extract(value, kSliceLength)};
}

/// The place itself if it is plain memory, and otherwise a copy.
FunctionLowerer::Place FunctionLowerer::in_memory(const Place& place, bool is_mutable) {
    if (place.is_register()) throw CannotFlatten();
    if ((place.is_pointer && place.swizzled == nullptr) || !place.value) return place;
    const ir::Value contents = read(place);
    const ir::ConstantId constant = contents.constant();
    const bool is_table = constant && !is_mutable && module_.constants[constant].kind <= ir::ConstantKind::Zero &&
                          !module_.types[ir_type(place.type)].has_pointer &&
                          !module_.types[ir_type(place.type)].is_opaque && !lowered(place.type).has_spec_length;
    if (is_table) return {place.type, instantiator_.table(constant, builder_.span()), true};
    const ir::Value variable = builder_.variable(value_type(place.type));
    ++variable_count_;
    builder_.store(variable, contents);
    return {place.type, variable, true, true};
}

ir::Value FunctionLowerer::length_of(const Place& sequence) {
    if (sequence.type->is(TyKind::Slice)) return sequence.length;
    if (sequence.type->args.empty()) return module_.u32(1);
    return instantiator_.lower_constant(sequence.type->args[1], ir::TypeTable::kU32, site());
}

ir::Value FunctionLowerer::tag_of(const Place& value) {
    if (ir_type(value.type) == ir::TypeTable::kU32) return read(value);
    return value.is_pointer ? builder_.load(builder_.field_pointer(value.value, 0)) : builder_.extract(read(value), 0);
}

ir::Value FunctionLowerer::make_slice(Ty view, ir::Value array, ir::Value offset, ir::Value length) {
    return builder_.emit(ir::Op::Construct, ir_type(view), {array, offset, length});
}

ir::Value FunctionLowerer::view_of(const Place& place, bool is_mutable) {
    if (place.type->is(TyKind::Slice))
        return make_slice(types_.view(place.type, false), place.value, place.offset, place.length);
    return in_memory(place, is_mutable).value;
}

ir::Value FunctionLowerer::read(const Place& place) {
    if (place.is_register()) return read_registers(place);
    if (!place.is_pointer || !place.value) return place.value;
    const ir::TypeId type = value_type(place.type);
    if (module_.is_undefined(place.value) && defines_faults()) return zero_of(type);
    const ir::Value whole = builder_.load(place.value);
    return place.swizzled != nullptr ? builder_.emit(ir::Op::Shuffle, type, {whole, whole}, place.lanes) : whole;
}

void FunctionLowerer::write(const Place& place, ir::Value value) {
    if (place.is_register() && value && builder_.is_reachable()) return write_registers(place, value);
    if (!place.is_pointer || !place.value || !value) return;
    if (place.swizzled == nullptr) return builder_.store(place.value, value);
    if (place.is_local) return builder_.store(place.value, with_swizzle(place, builder_.load(place.value), value));
    // Other invocations may be writing the other components.
    for (uint32_t i = 0; i < place.type->args[1]->bits(); ++i)
        write(lane(place, module_.u32(i)), builder_.extract(value, i));
}

/// The vector `whole`, with `value` in the lanes of `swizzle`.
ir::Value FunctionLowerer::with_swizzle(const Place& swizzle, ir::Value whole, ir::Value value) {
    const uint32_t count = swizzle.type->args[1]->bits(), width = swizzle.swizzled->args[1]->bits();
    uint32_t lanes = 0;
    for (uint32_t kept = 0; kept < width; ++kept) {
        uint32_t source = kept;
        for (uint32_t i = 0; i < count; ++i) source = ir::shuffle_lane(swizzle.lanes, i) == kept ? width + i : source;
        lanes |= ir::shuffle_bits(kept, source);
    }
    return builder_.emit(ir::Op::Shuffle, ir_type(swizzle.swizzled), {whole, value}, lanes);
}

}  // namespace umber::lower
