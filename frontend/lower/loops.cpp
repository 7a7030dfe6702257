// Loops. Ranges, arrays and slices are counted through directly, with no iterator to optimise away.
#include "frontend/lower/function.h"
#include "frontend/sema/body/exhaustiveness.h"

namespace umber::lower {

ir::Label FunctionLowerer::begin_loop(const Expr& loop, List<ir::Value> initial, ir::Values& carried) {
    // What is said of the loop's test points at its head, up to the brace.
    const Span body = loop.operands.back()->span;
    if (loop.span.begin < body.begin && body.begin < loop.span.end)
        builder_.set_span({loop.span.begin, body.begin + 1});
    const uint16_t flags = instance_.is_precise ? ir::kPrecise : 0;
    builder_.set_flags(loop.is_unrolled ? flags | ir::kUnroll : flags);
    const ir::Label label = registers_.begin_loop(initial, carried, changes_in(loop.operands));
    builder_.set_flags(flags);
    targets_.push_back({&loop, label, {}});
    return label;
}

/// Lowers the body, which is the loop's last operand, and repeats with `next`.
ir::Value FunctionLowerer::end_loop(const Expr& loop, ir::Label label, const ir::Values& next) {
    targets_.back().next = next;
    value(*loop.operands.back());
    registers_.continue_to(label, next);
    targets_.pop_back();
    return end_construct();
}

ir::Value FunctionLowerer::loop(const Expr& expr) {
    ir::Values carried;
    const ir::Label label = begin_loop(expr, {}, carried);
    if (expr.operands[0] != nullptr) guard(expr[0], label);
    return end_loop(expr, label, {});
}

void FunctionLowerer::for_range(const Expr& expr) {
    using enum ir::Op;
    const Ty type = concrete(expr.pattern->type);
    const ir::Value start = value(expr[0]);
    const ir::Value end = value(expr[1]);
    ir::Value step = expr.operands[2] != nullptr ? value(expr[2]) : ir::Value(module_.u32(1));
    if (!builder_.is_reachable()) return;
    if (expr.operands[2] != nullptr) {
        builder_.emit(Assert, ir::TypeTable::kVoid, {builder_.binary(NotEqual, step, module_.u32(0))},
                      module_.names.intern("the step is zero").index);
    }
    const ir::Value one = module_.scalar(ir_type(type), 1);
    const ir::Value first = expr.is_reversed ? end : start, last = expr.is_reversed ? start : end;
    // Even without checks, so that the rounds can be counted.
    step = builder_.binary(Max, step, module_.u32(1));

    // Whether a constant bound leaves room to step past it without wrapping around.
    const std::optional<uint64_t> bound = module_.known_bits(last), stride = module_.known_bits(step);
    const int unused = type->is(TyKind::Signed) ? 64 - static_cast<int>(type->bits()) : 0;
    const sema::Interval whole = *sema::whole_interval(type);
    const uint64_t key = sema::interval_key(type, static_cast<int64_t>(bound.value_or(0) << unused) >> unused);
    const bool has_room = bound && stride && (expr.is_reversed ? key - whole.first : whole.last - key) >= *stride;
    const bool cannot_wrap = has_room || (!expr.is_inclusive && stride == 1);
    // Distances are unsigned, and at least as wide as the step.
    const Ty magnitude = types_.number(TyKind::Unsigned, type->bits()),
             wide = types_.number(TyKind::Unsigned, std::max(type->bits(), 32U));
    const bool needs_flag = !cannot_wrap && expr.is_inclusive;

    ir::Values initial{first}, carried;
    if (needs_flag) initial.push_back(builder_.binary(LessEqual, start, end));
    const ir::Label label = begin_loop(expr, initial, carried);
    const ir::Value counter = carried[0];
    const ir::Op continues = expr.is_reversed    ? expr.is_inclusive ? GreaterEqual : Greater
                             : expr.is_inclusive ? LessEqual
                                                 : Less;
    break_unless(needs_flag ? carried[1] : builder_.binary(continues, counter, last), label);

    const auto remaining = [&] {
        return cast(magnitude, wide, cast(type, magnitude, builder_.binary(Subtract, last, counter)));
    };
    ir::Value advance = cast(types_.u32, wide, step);
    if (!cannot_wrap && !needs_flag) advance = builder_.binary(Min, advance, remaining());
    ir::Values next{expr.is_reversed ? builder_.binary(Subtract, counter, one)
                                     : builder_.binary(Add, counter, cast(wide, type, advance))};
    if (needs_flag)
        next.push_back(stride == 1 ? builder_.binary(NotEqual, counter, last)
                                   : builder_.binary(GreaterEqual, remaining(), advance));
    match_pattern(*expr.pattern, {type, expr.is_reversed && !expr.is_inclusive ? next[0] : counter}, {});
    end_loop(expr, label, next);
}

void FunctionLowerer::for_each(const Expr& expr) {
    const Ty type = concrete(expr[0].type);
    const ir::Value source = value(expr[0]);
    if (!builder_.is_reachable()) return;
    // An array is copied, so the body may change the original.
    const Place sequence = type->is(TyKind::View) ? deref(type, source) : in_memory({type, source}, false);
    ir::Values index;
    const ir::Label label = begin_loop(expr, ir::Values{module_.u32(0)}, index);
    break_unless(builder_.binary(ir::Op::Less, index[0], length_of(sequence)), label);
    const ir::Values next{builder_.binary(ir::Op::Add, index[0], module_.u32(1))};
    const Place item = element(sequence, index[0]);
    match_pattern(*expr.pattern, type->is(TyKind::View) ? Place{concrete(expr.pattern->type), item.value} : item, {});
    end_loop(expr, label, next);
}

}  // namespace umber::lower
