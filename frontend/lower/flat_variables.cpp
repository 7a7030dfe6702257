// Which variables flattening keeps in registers, and how those are read, written and seen to change.
#include "frontend/lower/function.h"

namespace umber::lower {
namespace {

const Expr& root_of(const Expr& place) {
    const Expr* at = &place;
    while (at->is_place() && !at->is(ExprKind::Local) && !at->is(ExprKind::Deref)) at = at->operands[0];
    return *at;
}

}  // namespace

FunctionLowerer::Place FunctionLowerer::flat_home(const sema::Local& local, const LoweredType& type, Place initial) {
    const bool changes = local.is_mutable || local.is_deferred;
    if (type.has_array || type.has_state) return {};
    // The library's views of such a value are lent, and any other gets a copy.
    if (!changes) return frame_.is_library ? initial : Place();
    if (local.is_captured) return {};
    const ir::Type& shape = module_.types[type.type];
    if (!initial.value) initial.value = module_.undefined(type.type);
    if (local.is_borrowed || local.is_changed_in_part) {
        const bool is_plumbing = frame_.is_library || !local.name;
        return is_plumbing && type.is_split && !local.is_deferred ? in_registers(initial, {}, true) : Place();
    }
    if (shape.has_pointer || shape.is_opaque) return {};
    return in_registers(initial, frame_.is_library ? Symbol() : instantiator_.name(local.name), false);
}

FunctionLowerer::Place FunctionLowerer::in_registers(const Place& value, Symbol name, bool is_split) {
    const Place place{.type = value.type, .first = registers_.next_id(), .held = is_split ? Held::Split : Held::Whole};
    if (!is_split) {
        // What never changes in an iterator need not go round its loop.
        registers_.add(value.value, name, holds_pointer(value.value) || value.type->is(TyKind::Closure));
        return place;
    }
    const Record& record = lowered(value.type).records[0];
    for (size_t i = 0; i < record.fields.size(); ++i) {
        const Place part = field(value, record, i);
        if (part.value) in_registers(part, {}, lowered(part.type).is_split);
    }
    return place;
}

FunctionLowerer::Place FunctionLowerer::field_in_registers(const Place& base, const Record& record, size_t index) {
    if (base.held != Held::Split) return copy_from(base, field(settled(base), record, index));
    RegisterId first = base.first;
    for (const Ty earlier : record.fields.first(index)) first.index += lowered(earlier).register_count();
    const Ty type = record.fields[index];
    return {.type = type, .first = first, .held = lowered(type).is_split ? Held::Split : Held::Whole};
}

/// `part` lies in what the one register of `base` holds now.
FunctionLowerer::Place FunctionLowerer::copy_from(const Place& base, const Place& part) {
    return {.type = part.type,
            .value = read(part),
            .first = base.first,
            .original = registers_[base.first],
            .held = Held::Copy};
}

ir::Value FunctionLowerer::read_registers(const Place& place) {
    if (place.held == Held::Copy) {
        // An index, a guard or an operand has assigned the variable since, and a place must show that.
        if (registers_[place.first] != place.original && builder_.is_reachable()) throw CannotFlatten();
        return place.value;
    }
    if (place.held == Held::Split) {
        const Record& record = lowered(place.type).records[0];
        ir::Values fields;
        for (size_t i = 0; i < record.fields.size(); ++i) fields.push_back(read(field(place, record, i)));
        return make_record(record, fields);
    }
    const ir::Value whole = registers_[place.first];
    if (place.swizzled == nullptr) return whole;
    if (!place.type->is(TyKind::Vector)) return builder_.extract(whole, place.lanes);
    return builder_.emit(ir::Op::Shuffle, ir_type(place.type), {whole, whole}, place.lanes);
}

void FunctionLowerer::write_registers(const Place& place, ir::Value value) {
    if (place.held == Held::Copy) throw CannotFlatten();
    if (place.held == Held::Split) {
        const Record& record = lowered(place.type).records[0];
        for (size_t i = 0; i < record.fields.size(); ++i)
            write(field(place, record, i), field({place.type, value}, record, i).value);
        return;
    }
    if (place.swizzled != nullptr) {
        const ir::Value whole = registers_[place.first];
        value = place.type->is(TyKind::Vector) ? with_swizzle(place, whole, value)
                                               : builder_.insert(whole, place.lanes, value);
    }
    registers_.assign(place.first, value);
}

Changes FunctionLowerer::changes_in(List<const Expr*> exprs) {
    Changes changes;
    if (registers_.empty() || !builder_.is_reachable()) return changes;
    for (const Expr* expr : exprs) {
        if (expr != nullptr) add_changes(*expr, changes);
    }
    return changes;
}

/// A register that is assigned whole is seen at the assignment. Any mention of those behind a view may change them.
void FunctionLowerer::add_changes(const Expr& expr, Changes& changes) {
    const bool assigns = expr.is(ExprKind::Assign) || expr.is(ExprKind::CompoundAssign);
    const Expr& subject = assigns ? root_of(expr[0]) : expr;
    const Place* place = subject.is(ExprKind::Local) ? find_local(*subject.local) : nullptr;
    const bool can_change = place != nullptr && place->is_register() && place->held != Held::Copy;
    if (can_change && (assigns || place->is_lent || place->held == Held::Split)) {
        const uint32_t count = place->held == Held::Split ? lowered(place->type).register_count() : 1;
        for (const RegisterId id : IdRange<RegisterId>(place->first.index, place->first.index + count)) {
            if (changes.empty() || changes.back() != id) changes.push_back(id);
        }
    }
    for (const Expr* operand : expr.operands) {
        if (operand != nullptr) add_changes(*operand, changes);
    }
}

/// A variable in memory leads to one place for all time, and `resolve_views` holds it to that. Were its calls
/// flattened, it could leave memory, and a mistake would go unnoticed.
void FunctionLowerer::check_flat_assignment(const Expr& target, ir::Value assigned) {
    if (!holds_pointer(assigned)) return;
    const Expr& root = root_of(target);
    if (!root.is(ExprKind::Local) || root.local->is_borrowed || root.local->is_captured) throw CannotFlatten();
}

}  // namespace umber::lower
