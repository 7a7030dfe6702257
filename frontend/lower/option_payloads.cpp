// An `Option` that is only made to be taken apart, as `next()` makes one for a loop, is never made: where it would be
// `None`, the code leaves at once.
#include "frontend/lower/function.h"

namespace umber::lower {
namespace {

constexpr uint32_t kSomeVariant = 1;

bool is_option_variant(const Def* def, uint32_t index) {
    return def != nullptr && def->is(DefKind::Variant) && def->parent->lang == Lang::Option && def->index == index;
}

bool is_none(const Expr& expr) { return expr.is(ExprKind::Construct) && is_option_variant(expr.reference->def, 0); }

}  // namespace

const Pattern* payload_pattern(const Pattern& pattern) {
    const bool is_some = pattern.kind == PatternKind::Fields && is_option_variant(pattern.variant, kSomeVariant);
    return is_some && !borrows_mutably(pattern) ? pattern.parts[0] : nullptr;
}

bool is_try_of_option(const Expr& match) {
    if (match.operands.size() != 3 || match[1].operands[0] != nullptr || match[2].operands[0] != nullptr) return false;
    const Pattern* payload = payload_pattern(*match[1].pattern);
    const Expr &success = match[1][1], &failure = match[2][1];
    return payload != nullptr && payload->parts.empty() && !payload->by_view && success.is(ExprKind::Local) &&
           success.local == payload->local && failure.is(ExprKind::Return) && failure.operands[0] != nullptr &&
           is_none(failure[0]);
}

ir::Value FunctionLowerer::payload_or_leave(const Expr& expr, ir::Label if_none) {
    if (!builder_.is_reachable() || !is_lang(expr.type, Lang::Option)) return unwrap_or_leave(expr, if_none);
    const Span outer = builder_.span();
    builder_.set_span(expr.span);
    ++nodes_;
    ir::Value payload;
    if (is_none(expr)) {
        registers_.break_to(if_none);
    } else if (expr.is(ExprKind::Call)) {
        payload = is_option_variant(expr.reference->def, kSomeVariant) ? value(expr[0]) : call_named(expr, if_none);
    } else if (expr.is(ExprKind::CallValue)) {
        payload = call_value(expr, if_none);
    } else if (expr.is(ExprKind::Block) && !expr.is_left_early && !expr.operands.empty()) {
        for (const Expr* statement : expr.operands.first(expr.operands.size() - 1)) value(*statement);
        payload = payload_or_leave(*expr.operands.back(), if_none);
    } else if (expr.is(ExprKind::If) && expr.operands.size() == 3 && !binds_names(expr[0])) {
        const ir::Label choice = begin_if(expr[0], expr.operands.subspan(1));
        yield(choice, payload_or_leave(expr[1], if_none));
        registers_.begin_else();
        yield(choice, payload_or_leave(expr[2], if_none));
        payload = end_construct();
    } else {
        payload = unwrap_or_leave(expr, if_none);
    }
    builder_.set_span(outer);
    return builder_.is_reachable() ? payload : ir::Value();
}

ir::Value FunctionLowerer::unwrap_or_leave(const Expr& expr, ir::Label if_none) {
    const ir::Value option = value(expr);
    return builder_.is_reachable() ? unwrap_or_leave({concrete(expr.type), option}, if_none) : ir::Value();
}

ir::Value FunctionLowerer::unwrap_or_leave(const Place& option, ir::Label if_none) {
    if (!builder_.is_reachable()) return {};
    const Record& some = lowered(option.type).records[kSomeVariant];
    break_unless(builder_.binary(ir::Op::Equal, tag_of(option), module_.u32(some.tag)), if_none);
    return builder_.is_reachable() ? field(option, some, 0).value : ir::Value();
}

}  // namespace umber::lower
