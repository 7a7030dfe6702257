// Blocks, `let` and `if`.
#include <algorithm>

#include "frontend/lower/function.h"

namespace umber::lower {
namespace {

bool is_conjunction(const Expr& expr) { return expr.is(ExprKind::Binary) && expr.op == ast::BinaryOp::And; }

}  // namespace

bool binds_names(const Expr& condition) {
    const Expr* at = &condition;
    for (; is_conjunction(*at); at = at->operands[0]) {
        if ((*at)[1].is(ExprKind::Matches)) return true;
    }
    return at->is(ExprKind::Matches);
}

void FunctionLowerer::yield(ir::Label construct, ir::Value result) {
    if (!builder_.is_reachable()) return;
    // A constant argument could choose between a closure's views, which would hide that it chooses at run time.
    if (frame_.depth > 1 && !frame_.is_library && holds_pointer(result)) throw CannotFlatten();
    registers_.break_to(construct, List<ir::Value>(&result, result ? 1 : 0));
}

ir::Value FunctionLowerer::end_construct() {
    const ir::Values results = registers_.end();
    return results.empty() ? ir::Value() : results[0];
}

const FunctionLowerer::Target& FunctionLowerer::target_of(const Expr& jump) const {
    return *std::find_if(targets_.rbegin(), targets_.rend(),
                         [&](const Target& target) { return target.construct == jump.target; });
}

ir::Value FunctionLowerer::block(const Expr& expr) {
    if (expr.is_left_early) targets_.push_back({&expr, registers_.begin_block(changes_in(expr.operands)), {}});
    ir::Value result;
    for (const Expr* statement : expr.operands) result = value(*statement);
    if (expr.type->is_unit()) result = {};
    if (!expr.is_left_early) return result;
    yield(targets_.back().label, result);
    targets_.pop_back();
    return end_construct();
}

void FunctionLowerer::let(const Expr& expr) {
    const Pattern& pattern = *expr.pattern;
    if (expr.operands[0] == nullptr) {
        return for_each_part(pattern, [&](const Pattern& part) {
            if (part.local == nullptr) return;
            // A panic may skip the assignment.
            define(*part.local, {});
            if (defines_faults()) write(local_place(*part.local), zero_of(ir_type(concrete(part.local->type))));
        });
    }
    if (expr.operands[1] == nullptr && pattern.local != nullptr && pattern.parts.empty() && !pattern.by_view) {
        const ir::Value initial = expr[0].is_place() ? read(place(expr[0])) : value(expr[0]);
        return define(*pattern.local, initial);
    }
    const Place matched = scrutinee(expr[0], List<Pattern*>(&expr.pattern, 1));
    if (expr.operands[1] == nullptr) return match_pattern(pattern, matched, {});
    const Changes changes = changes_in(expr.operands.subspan(1));
    if (has_plain_test(pattern) && !defines_faults()) {
        registers_.begin_if(plain_test(pattern, matched), changes);
        registers_.begin_else();
        value(expr[1]);
        registers_.end();
        return bind(pattern, matched);
    }
    const ir::Label success = registers_.begin_block(changes), failure = registers_.begin_block();
    match_pattern(pattern, matched, failure);
    const ir::Values bound = bound_values(pattern);
    // After a panic in the `else`, the names are bound to zeros.
    const bool catches_panics = defines_faults() && builder_.is_reachable();
    if (catches_panics) {
        landings_.push_back({success, {}});
        for (const ir::Value held : bound) landings_.back().results.push_back(zero_of(builder_.type_of(held)));
    }
    registers_.break_to(success, bound);
    registers_.end();
    value(expr[1]);
    if (catches_panics) landings_.pop_back();
    rebind(pattern, registers_.end());
}

/// The branch takes the condition's span, since the condition's value may have been computed somewhere else.
ir::Label FunctionLowerer::begin_if(const Expr& condition, List<const Expr*> arms) {
    const Span whole = builder_.span();
    builder_.set_span(condition.span);
    const ir::Value holds = value(condition);
    const ir::Label label = registers_.begin_if(holds, changes_in(arms));
    builder_.set_span(whole);
    return label;
}

void FunctionLowerer::break_unless(ir::Value condition, ir::Label failure) {
    registers_.begin_if(condition);
    registers_.begin_else();
    registers_.break_to(failure);
    registers_.end();
}

void FunctionLowerer::guard(const Expr& condition, ir::Label failure) {
    const Span whole = builder_.span();
    builder_.set_span(condition.span);
    if (is_conjunction(condition)) {
        guard(condition[0], failure);
        guard(condition[1], failure);
    } else if (const Pattern* payload = is_flat_ && condition.is(ExprKind::Matches) && !condition[0].is_place()
                                            ? payload_pattern(*condition.pattern)
                                            : nullptr) {
        const ir::Value item = payload_or_leave(condition[0], failure);
        if (builder_.is_reachable()) match_pattern(*payload, {concrete(payload->type), item}, failure);
    } else if (condition.is(ExprKind::Matches)) {
        match_pattern(*condition.pattern, scrutinee(condition[0], List<Pattern*>(&condition.pattern, 1)), failure);
    } else {
        break_unless(value(condition), failure);
    }
    builder_.set_span(whole);
}

ir::Value FunctionLowerer::branches(List<Expr*> operands) {
    if (operands.size() < 2) return operands.empty() ? ir::Value() : value(*operands[0]);
    if (operands.size() <= 2 * kMostNestedBranches && !binds_names(*operands[0])) {
        const ir::Label choice = begin_if(*operands[0], operands.subspan(1));
        yield(choice, value(*operands[1]));
        registers_.begin_else();
        yield(choice, branches(operands.subspan(2)));
        return end_construct();
    }
    const ir::Label done = registers_.begin_block(changes_in(operands));
    for (; operands.size() >= 2; operands = operands.subspan(2)) {
        if (binds_names(*operands[0])) {
            guard(*operands[0], registers_.begin_block(changes_in(operands.first(2))));
        } else {
            begin_if(*operands[0], operands.subspan(1, 1));
        }
        yield(done, value(*operands[1]));
        registers_.end();
    }
    yield(done, branches(operands));
    return end_construct();
}

}  // namespace umber::lower
