// `match`, in the plainest shape that its arms allow: a switch, a chain of `if`s, or one arm after another.
#include <algorithm>

#include "frontend/lower/function.h"
#include "frontend/sema/body/exhaustiveness.h"

namespace umber::lower {

ir::Value FunctionLowerer::match(const Expr& expr) {
    if (frame_.if_none && is_try_of_option(expr)) return payload_or_leave(expr[0], frame_.if_none);
    List<Expr*> arms = expr.operands.subspan(1);
    SmallVector<Pattern*> patterns;
    bool is_plain = true;
    for (const Expr* arm : arms) {
        const bool has_guard = arm->operands[0] != nullptr;
        patterns.push_back(arm->pattern);
        is_plain = is_plain && !has_guard && has_plain_test(*arm->pattern);
        if (!has_guard && is_irrefutable(*arm->pattern)) break;
    }
    arms = arms.first(patterns.size());
    const Place matched = scrutinee(expr[0], patterns);
    if (!builder_.is_reachable() || arms.empty()) return {};
    builder_.set_span(expr[0].span);
    if (const auto result = is_plain && arms.size() > 2 ? match_by_switch(arms, matched) : std::nullopt) return *result;
    return is_plain && arms.size() <= kMostNestedBranches ? match_by_branches(arms, matched)
                                                          : match_in_sequence(arms, matched);
}

/// Appends the integers or tags that a plain pattern matches. Returns whether it is just a few of those.
bool FunctionLowerer::switch_values(const Pattern& pattern, std::vector<uint64_t>& values) {
    constexpr uint64_t kWidestRange = 16;
    switch (pattern.kind) {
        case PatternKind::Constant:
        case PatternKind::Range:
            if (!pattern.interval || !pattern.type->is_integer() ||
                pattern.interval->last - pattern.interval->first >= kWidestRange)
                return false;
            for (uint64_t i = 0; i <= pattern.interval->last - pattern.interval->first; ++i) {
                values.push_back(
                    static_cast<uint64_t>(sema::interval_value(pattern.type, pattern.interval->first + i)));
            }
            return true;
        case PatternKind::Fields:
            if (pattern.variant == nullptr || !pattern.variant->is(DefKind::Variant)) return false;
            values.push_back(lowered(concrete(pattern.type)).records[pattern.variant->index].tag);
            return true;
        case PatternKind::Binding:
        case PatternKind::Deref:
        case PatternKind::Or:
            return !pattern.parts.empty() &&
                   std::all_of(pattern.parts.begin(), pattern.parts.end(),
                               [&](const Pattern* part) { return switch_values(*part, values); });
        default: return false;
    }
}

std::optional<ir::Value> FunctionLowerer::match_by_switch(List<Expr*> arms, const Place& place) {
    constexpr size_t kMostCases = 4096;  // Of one switch. The rest go in another, in its default.
    // The match is exhaustive, so the last arm takes whatever the others leave.
    std::vector<uint64_t> values;
    std::vector<size_t> ends;
    for (const Expr* arm : arms.first(arms.size() - 1)) {
        const size_t first = values.size();
        if (!switch_values(*arm->pattern, values) || values.size() - first > kMostCases) return std::nullopt;
        ends.push_back(values.size());
    }
    Place subject = place;
    while (subject.type->is(TyKind::View)) subject = deref(subject.type, read(subject));
    const bool is_enum = subject.type->is(TyKind::Adt);
    const ir::TypeId type = is_enum ? ir::TypeTable::kU32 : ir_type(subject.type);

    const ir::Value selector = is_enum ? tag_of(subject) : read(subject);
    const Changes changes = changes_in(arms);
    SmallVector<ir::Label> switches{registers_.begin_switch(selector, changes)};
    size_t case_count = 0;
    WordMap<bool> is_taken;
    size_t next = 0;
    for (size_t i = 0; i < arms.size(); ++i) {
        ir::Values cases;
        for (; i < ends.size() && next < ends[i]; ++next) {
            if (!std::exchange(is_taken[values[next]], true)) cases.push_back(module_.scalar(type, values[next]));
        }
        if (cases.empty() && i < ends.size()) continue;
        case_count += cases.size();
        if (case_count > kMostCases) {
            registers_.begin_case({});
            switches.push_back(registers_.begin_switch(selector, changes));
            case_count = cases.size();
        }
        registers_.begin_case(cases);
        bind(*arms[i]->pattern, place);
        yield(switches.back(), value((*arms[i])[1]));
    }
    for (switches.pop_back(); !switches.empty(); switches.pop_back()) yield(switches.back(), end_construct());
    return end_construct();
}

ir::Value FunctionLowerer::match_by_branches(List<Expr*> arms, const Place& place) {
    const Expr& arm = *arms[0];
    const ir::Label choice =
        arms.size() > 1 ? registers_.begin_if(plain_test(*arm.pattern, place), changes_in(arms)) : ir::Label();
    bind(*arm.pattern, place);
    const ir::Value result = value(arm[1]);
    if (arms.size() == 1) return result;
    yield(choice, result);
    registers_.begin_else();
    yield(choice, match_by_branches(arms.subspan(1), place));
    return end_construct();
}

ir::Value FunctionLowerer::match_in_sequence(List<Expr*> arms, const Place& place) {
    const ir::Label done = registers_.begin_block(changes_in(arms));
    for (const Expr* arm : arms) {
        const Pattern& pattern = *arm->pattern;
        const Expr* condition = arm->operands[0];
        const bool is_certain = arm == arms.back() && condition == nullptr;
        const Changes changes = changes_in(arm->operands);
        bool binds_view = false;
        for_each_part(pattern, [&](const Pattern& part) {
            const ir::TypeId type = part.local != nullptr ? ir_type(concrete(part.local->type)) : ir::TypeId();
            binds_view |= type && module_.types[type].has_pointer;
        });
        // Alternatives share one body, so that its subgroup operations see them all. But they cannot merge their views,
        // nor hand on what a guard binds.
        const std::vector<Choice> choices = choices_of(pattern);
        if (choices.size() > 1 && !binds_view && (condition == nullptr || !binds_names(*condition))) {
            match_pattern(pattern, place, is_certain ? ir::Label() : registers_.begin_block(changes), condition);
            yield(done, value((*arm)[1]));
            if (!is_certain) registers_.end();
            continue;
        }
        for (const Choice& choice : choices) {
            const bool is_tested = !is_certain || &choice != &choices.back();
            const ir::Label next = registers_.begin_block(changes);
            if (is_tested) test(pattern, place, choice, next);
            bind(pattern, place, choice);
            if (condition != nullptr) guard(*condition, next);
            yield(done, value((*arm)[1]));
            registers_.end();
        }
    }
    if (builder_.is_reachable()) builder_.unreachable();
    return end_construct();
}

}  // namespace umber::lower
