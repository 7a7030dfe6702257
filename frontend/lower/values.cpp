// Dispatch on the kind of node, and the nodes that build values.
#include "frontend/lower/function.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

ir::Value FunctionLowerer::value(const Expr& expr) {
    if (!builder_.is_reachable()) return {};
    const Span outer = builder_.span();
    builder_.set_span(expr.span);
    ++nodes_;
    const bool is_choice = expr.is(ExprKind::If) || expr.is(ExprKind::Match);
    const bool never_ends = expr.type->is(TyKind::Never);
    const ir::Value result = is_choice && !never_ends && defines_faults() ? catch_panics(expr) : value_of_kind(expr);
    if (never_ends && builder_.is_reachable()) diverge();
    builder_.set_span(outer);
    return builder_.is_reachable() ? result : ir::Value();
}

ir::Values FunctionLowerer::values(List<Expr*> exprs) {
    ir::Values results;
    for (const Expr* expr : exprs) results.push_back(value(*expr));
    return results;
}

ir::Value FunctionLowerer::value_of_kind(const Expr& expr) {
    using enum ExprKind;
    switch (expr.kind) {
        case Integer: {
            const Ty type = concrete(expr.type);
            // A generic number can be negated even if it turns out to be unsigned.
            const bool wraps = expr.is_negated && type->is(TyKind::Unsigned);
            if (type != expr.type && type->is_integer() && !frame_.is_library &&
                !sema::holds_integer(type, wraps ? 0 - expr.value : expr.value, expr.is_negated && !wraps)) {
                fail(sema::kLiteralOutOfRange,
                     format("`{}` does not fit in `{}`", program_.sources.text(expr.span), describe(program_, type)));
            }
            return instantiator_.literal(expr, type, site());
        }
        case Float: return instantiator_.literal(expr, concrete(expr.type), site());
        case Constant: return constant(expr);
        case Function: return {};
        case Closure: return closure(concrete(expr.type));
        case Local:
            if (const Place* local = find_local(*expr.local); local != nullptr && !local->is_lent) return read(*local);
            [[fallthrough]];
        case Field:
        case Swizzle:
        case Index:
        case Subslice:
        case Deref: return read(place(expr));
        case Borrow: {
            const bool is_mutable = expr.type->is_mutable_view();
            return view_of(place(expr[0], is_mutable), is_mutable);
        }
        case Retype: return value(expr[0]);
        case Unsize: return view_of(as_slice(deref(concrete(expr[0].type), value(expr[0]))), false);
        case Splat: return builder_.splat(ir_type(concrete(expr.type)), value(expr[0]));
        case Cast: {
            const Ty to = concrete(expr.type);
            // One discriminant may be defined by another, before the enum as a whole is known.
            if (expr[0].is(Construct) && to->is_integer() && expr[0].reference->def->is(DefKind::Variant)) {
                return module_.scalar(ir_type(to),
                                      static_cast<uint64_t>(discriminant_of(program_, expr[0].reference->def)));
            }
            return cast(concrete(expr[0].type), to, value(expr[0]));
        }
        case Tuple: return make_record(lowered(concrete(expr.type)).records[0], values(expr.operands));
        case Array: {
            const ir::Values elements = values(expr.operands);
            const ir::TypeId type = value_type(concrete(expr.type));
            return type ? builder_.emit(ir::Op::Construct, type, elements) : ir::Value();
        }
        case Repeat: return repeat(concrete(expr.type), value(expr[0]));
        case Construct: return struct_literal(expr);
        case Compose: return compose(expr);
        case Negate:
        case Not: return unary(expr.is(Negate), concrete(expr[0].type), value(expr[0]));
        case Binary: return binary(expr);
        case Assign: {
            const ir::Value assigned = value(expr[1]);
            const Place target = place(expr[0], true);
            builder_.set_span(expr.span);
            if (is_flat_ && !target.is_register()) check_flat_assignment(expr[0], assigned);
            write(target, assigned);
            return {};
        }
        case CompoundAssign: compound_assign(expr); return {};
        case Call: return call_named(expr);
        case CallValue: return call_value(expr);
        case Assert:
        case Panic:
        case Print: emit_message(expr); return {};
        case Block: return block(expr);
        case Let: let(expr); return {};
        case Shared: local_place(*expr.local); return {};
        case If: return branches(expr.operands);
        case Match: return match(expr);
        case Loop: return loop(expr);
        case ForRange: for_range(expr); return {};
        case ForEach: for_each(expr); return {};
        case Break: {
            const ir::Value result = expr.operands[0] != nullptr ? value(expr[0]) : ir::Value();
            yield(target_of(expr).label, result);
            return {};
        }
        case Continue: registers_.continue_to(target_of(expr).label, target_of(expr).next); return {};
        case Return: leave_function(expr.operands[0] != nullptr ? result_of(expr[0]) : ir::Value()); return {};
        case Error:
        case FieldValue:
        case Matches:
        case Arm: break;
    }
    throw InternalError("a node that is no value was lowered as one");
}

ir::Value FunctionLowerer::constant(const Expr& expr) {
    if (expr.reference->is(TyKind::Param))
        return instantiator_.lower_constant(concrete(expr.reference), ir_type(concrete(expr.type)), site());
    const Ty named = types_.map(expr.reference, [&](Ty arg) { return concrete(arg); });
    if (const ir::ConstantId* known = instance_.context->named_constants.find(named->id)) return *known;
    const Ty reference = instantiator_.resolve(named, site());
    const Context::Constant known = instantiator_.constant_value(reference, site());
    if (known.state == Context::Constant::State::Failed) throw Abandoned();
    if (known.state == Context::Constant::State::Late) return call_instance(reference, {});
    if (!known.value) return {};
    return instance_.context->named_constants[named->id] = known.value;
}

ir::Value FunctionLowerer::make_record(const Record& record, List<ir::Value> fields) {
    if (!record.type || !builder_.is_reachable()) return {};
    ir::Values members;
    for (size_t i = 0; i < fields.size(); ++i) {
        if (record.members[i] != Record::kAbsent) members.push_back(fields[i]);
    }
    return builder_.emit(ir::Op::Construct, record.type, members);
}

ir::Value FunctionLowerer::construct(Ty type, const Def* variant, List<ir::Value> fields) {
    const ir::TypeId whole = value_type(type);
    if (whole && module_.types[whole].kind == ir::TypeKind::Declared) return module_.undefined(whole);
    const Record& record = lowered(type).records[variant->is(DefKind::Variant) ? variant->index : 0];
    const ir::Value payload = make_record(record, fields);
    if (!variant->is(DefKind::Variant)) return payload;
    if (whole == ir::TypeTable::kU32) return module_.u32(record.tag);
    ir::Values members{module_.u32(record.tag)};
    for (const ir::Field& other : module_.types[whole].fields.subspan(1))
        members.push_back(module_.undefined(other.type));
    if (record.payload != Record::kAbsent) members[record.payload] = payload;
    return builder_.emit(ir::Op::Construct, whole, members);
}

ir::Value FunctionLowerer::struct_literal(const Expr& expr) {
    const Ty type = concrete(expr.type);
    Def* variant = expr.reference->def;
    ir::Values fields(fields_of(program_, variant).size(), ir::Value());
    SmallVector<bool, 16> is_given(fields.size(), false);
    for (const Expr* operand : expr.operands) {
        if (operand->is(ExprKind::FieldValue)) {
            fields[operand->value] = value((*operand)[0]);
            is_given[operand->value] = true;
            continue;
        }
        const Place base = place(*operand);
        for (size_t i = 0; i < fields.size() && builder_.is_reachable(); ++i) {
            if (!is_given[i]) fields[i] = read(field(base, lowered(type).records[0], i));
        }
    }
    return construct(type, variant, fields);
}

ir::Value FunctionLowerer::repeat(Ty type, ir::Value element) {
    const ir::TypeId array = value_type(type);
    if (!array || !element) return {};
    constexpr uint32_t kLongestListed = 32;
    const uint32_t length = module_.types[array].count;
    if (!lowered(type).has_spec_length) {
        const ir::ConstantId constant = element.constant();
        if (constant && module_.constants[constant].kind <= ir::ConstantKind::Undefined)
            return module_.splat(array, constant);
        if (length <= kLongestListed) return builder_.emit(ir::Op::Construct, array, ir::Values(length, element));
    }
    const ir::Value variable = builder_.variable(array);
    ir::Values index;
    const ir::Label fill = registers_.begin_loop(ir::Values{module_.u32(0)}, index, {});
    break_unless(builder_.binary(ir::Op::Less, index[0], length_of({type})), fill);
    builder_.store(builder_.element_pointer(variable, index[0]), element);
    registers_.continue_to(fill, ir::Values{builder_.binary(ir::Op::Add, index[0], module_.u32(1))});
    registers_.end();
    return builder_.load(variable);
}

ir::Value FunctionLowerer::compose(const Expr& expr) {
    const Ty type = concrete(expr.type);
    const ir::TypeId whole = ir_type(type);
    ir::Values parts = values(expr.operands);
    if (parts.size() > 1) return builder_.emit(ir::Op::Construct, whole, parts);
    if (!type->is(TyKind::Matrix)) return parts[0];
    const ir::Value larger = parts[0];
    parts.clear();
    constexpr uint32_t kInOrder = 0x3210;
    const ir::TypeId column = module_.types[whole].element;
    for (uint32_t i = 0; i < type->args[1]->bits(); ++i) {
        const ir::Value source = builder_.extract(larger, i);
        parts.push_back(builder_.emit(ir::Op::Shuffle, column, {source, source},
                                      kInOrder & (ir::shuffle_bits(type->args[2]->bits(), 1) - 1)));
    }
    return builder_.emit(ir::Op::Construct, whole, parts);
}

ir::Value FunctionLowerer::closure(Ty type) {
    const Record& record = lowered(type).records[0];
    ir::Values captures;
    for (const sema::Local* local : type->def->closure->captures) {
        const Place captured = local_place(*local);
        captures.push_back(record.fields[captures.size()] == captured.type ? read(captured) : view_of(captured, false));
    }
    return make_record(record, captures);
}

}  // namespace umber::lower
