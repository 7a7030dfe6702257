// Flattening: small library functions and closures are lowered straight into their callers, and variables whose address
// nothing needs into registers. An iterator chain thus becomes a plain loop the first time.
//
// It is only ever a shortcut. Whatever does not fit throws `CannotFlatten`, and the function is lowered as it is
// written.
#include <algorithm>

#include "frontend/lower/function.h"

namespace umber::lower {
namespace {

// In nodes of the tree. Past its first call, a body is only flattened if it is small, which keeps the time linear.
constexpr uint32_t kMostRepeatedNodes = 48;
/// For a call that works on registers, where the alternative is not to flatten the caller at all.
constexpr uint32_t kMostRepeatedNodesOnRegisters = 1000;
constexpr uint32_t kMostOpenCalls = 32;

const Expr& root_of(const Expr& place) {
    const Expr* at = &place;
    while (at->is_place() && !at->is(ExprKind::Local) && !at->is(ExprKind::Deref)) at = at->operands[0];
    return *at;
}

}  // namespace

bool FunctionLowerer::should_flatten(const Callee& callee, const Loans& loans) const {
    if (!is_flat_ || callee.body == nullptr || callee.is_open || frame_.depth == kMostOpenCalls) return false;
    if (!callee.function->def->is_library) {
        // The closure's conditions will be the caller's.
        const ir::DivergenceLints own = module_.functions[instance_.function].lints;
        if (own.allows_barrier != callee.lints.allows_barrier ||
            own.allows_derivative != callee.lints.allows_derivative ||
            own.denies_derivative != callee.lints.denies_derivative)
            return false;
        // One that the user calls is likely to be called again.
        if (!frame_.is_library && callee.size > kMostRepeatedNodes) return false;
    }
    const bool is_on_registers = std::ranges::any_of(loans, [](const Loan& loan) { return loan.place.is_register(); });
    return callee.cost <= (is_on_registers ? kMostRepeatedNodesOnRegisters : kMostRepeatedNodes);
}

ir::Value FunctionLowerer::flatten_call(Callee& callee, List<ir::Value> arguments, const Loans& loans,
                                        ir::Label if_none) {
    const Span span = builder_.span();
    const RegisterId first_register = registers_.next_id();
    const uint32_t earlier_nodes = nodes_, earlier_variables = variable_count_;
    const uint32_t first_inst = builder_.body().insts.size();
    const Frame caller = enter(callee.function);
    frame_.if_none = if_none;
    const Callee::Opening opening(callee);

    if (frame_.closure != nullptr) bind_captures(*frame_.closure, arguments[0]);
    const size_t first = frame_.closure != nullptr ? 1 : 0;
    const Loan* loan = loans.begin();
    for (size_t i = 0; i < callee.params.size(); ++i) {
        const Pattern& pattern = *callee.params[i];
        if (loan != loans.end() && loan->argument == first + i) {
            bind_loan(pattern, loan++->place);
        } else {
            match_pattern(pattern, {concrete(pattern.type), arguments[first + i]}, {});
        }
    }

    if (callee.may_return) frame_.exit = registers_.begin_block(changes_in({&callee.body, 1}));
    ir::Value result = result_of(*callee.body);
    if (frame_.exit) {
        yield(frame_.exit, result);
        result = end_construct();
    }
    // A view of the closure's own variable would go unnoticed.
    if (!frame_.is_library && variable_count_ != earlier_variables && holds_pointer(result)) throw CannotFlatten();

    const uint32_t end_inst = builder_.body().insts.size();
    if (program_.request.describes_values && frame_.is_library && !caller.is_library && first_inst < end_inst)
        library_calls_.push_back({first_inst, end_inst, span});
    callee.cost = std::max(callee.cost, nodes_ - earlier_nodes);
    locals_.resize(frame_.first_local);
    registers_.drop_from(first_register);
    frame_ = caller;
    builder_.set_span(span);
    return result;
}

/// A view that is only passed down needs no address: the callee works on the place itself.
ir::Value FunctionLowerer::argument(const Expr& expr, uint32_t position, Loans& loans) {
    if (!is_flat_ || expr.is_aliased || !builder_.is_reachable()) return value(expr);
    const Expr& view = expr.is(ExprKind::Retype) ? expr[0] : expr;
    if (const Place* lent = view.is(ExprKind::Local) ? lent_place(*view.local) : nullptr) {
        loans.push_back({position, *lent});
        return {};
    }
    if (!view.is(ExprKind::Borrow)) return value(expr);

    const Span outer = builder_.span();
    builder_.set_span(view.span);
    const bool is_mutable = view.type->is_mutable_view();
    Place viewed = place(view[0], is_mutable && view[0].is_place());
    if (is_mutable && !view[0].is_place() && viewed.value) {
        viewed = lowered(viewed.type).is_split ? in_registers(viewed, {}, true) : in_memory(viewed, true);
    }
    const bool is_lent =
        viewed.is_register() || (!viewed.is_pointer && viewed.value && !lowered(viewed.type).has_array);
    if (is_lent) loans.push_back({position, viewed});
    const ir::Value address = is_lent || !builder_.is_reachable() ? ir::Value() : view_of(viewed, is_mutable);
    builder_.set_span(outer);
    return address;
}

void FunctionLowerer::bind_loan(const Pattern& pattern, const Place& target) {
    if (pattern.kind == PatternKind::Wildcard) return;
    if (pattern.kind == PatternKind::Deref) return match_pattern(*pattern.parts[0], target, {});
    const sema::Local* local = pattern.local;
    if (local == nullptr || !pattern.parts.empty() || pattern.by_view || local->is_mutable || local->is_borrowed)
        return match_pattern(pattern, {concrete(pattern.type), view_of(target, false)}, {});
    Place& entry = local_entry(*local);
    entry = target;
    entry.is_lent = true;
}

const FunctionLowerer::Place* FunctionLowerer::lent_place(const sema::Local& local) const {
    const Place* entry = find_local(local);
    return entry != nullptr && entry->is_lent ? entry : nullptr;
}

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
