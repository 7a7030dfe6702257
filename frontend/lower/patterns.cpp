// Testing a place against a pattern, and binding its names.
#include <algorithm>

#include "frontend/lower/function.h"
#include "frontend/sema/body/exhaustiveness.h"

namespace umber::lower {
namespace {

bool has_bindings(const Pattern& pattern) {
    return pattern.local != nullptr || std::any_of(pattern.parts.begin(), pattern.parts.end(),
                                                   [](const Pattern* part) { return has_bindings(*part); });
}

bool has_alternatives(const Pattern& pattern) {
    return pattern.kind == PatternKind::Or || std::any_of(pattern.parts.begin(), pattern.parts.end(),
                                                          [](const Pattern* part) { return has_alternatives(*part); });
}

/// The alternative that a choice takes from an or-pattern, or null.
const Pattern* chosen(const Pattern& alternatives, List<const Pattern*> choice) {
    const auto found =
        std::find_first_of(choice.begin(), choice.end(), alternatives.parts.begin(), alternatives.parts.end());
    return found != choice.end() ? *found : nullptr;
}

/// Each once, in an order that does not depend on the alternative.
SmallVector<const sema::Local*> locals_of(const Pattern& pattern) {
    SmallVector<const sema::Local*> locals;
    for_each_part(pattern, [&](const Pattern& part) {
        if (part.local != nullptr && std::find(locals.begin(), locals.end(), part.local) == locals.end())
            locals.push_back(part.local);
    });
    return locals;
}

}  // namespace

bool borrows_mutably(const Pattern& pattern) {
    if (pattern.by_view && pattern.local->type->is_mutable_view()) return true;
    return pattern.kind != PatternKind::Deref &&
           std::any_of(pattern.parts.begin(), pattern.parts.end(),
                       [](const Pattern* part) { return borrows_mutably(*part); });
}

FunctionLowerer::Place FunctionLowerer::scrutinee(const Expr& expr, List<Pattern*> patterns) {
    return place(expr, std::any_of(patterns.begin(), patterns.end(),
                                   [](const Pattern* pattern) { return borrows_mutably(*pattern); }));
}

FunctionLowerer::Place FunctionLowerer::part_of(const Pattern& pattern, const Place& whole, size_t index) {
    if (!builder_.is_reachable()) return {concrete(pattern.parts[index]->type)};
    if (pattern.kind == PatternKind::Deref) return deref(whole.type, read(whole));
    if (pattern.kind == PatternKind::Fields) {
        const bool is_variant = pattern.variant != nullptr && pattern.variant->is(DefKind::Variant);
        return field(whole, lowered(whole.type).records[is_variant ? pattern.variant->index : 0], index);
    }
    if (pattern.kind != PatternKind::Sequence) return whole;

    const auto from_end = [&](size_t count) {
        return builder_.binary(ir::Op::Subtract, length_of(whole), module_.u32(static_cast<uint32_t>(count)));
    };
    if (index < pattern.prefix) return element(whole, module_.u32(static_cast<uint32_t>(index)));
    if (index > pattern.prefix) return element(whole, from_end(pattern.parts.size() - index));
    const Ty middle = concrete(pattern.parts[index]->type);
    if (middle->is(TyKind::Slice))
        return subslice(whole, module_.u32(pattern.prefix), from_end(pattern.parts.size() - 1));
    if (!value_type(middle)) return {middle};
    ir::Values elements;
    for (uint32_t i = 0; i < middle->args[1]->bits(); ++i)
        elements.push_back(read(element(whole, module_.u32(pattern.prefix + i))));
    return {middle, builder_.emit(ir::Op::Construct, ir_type(middle), elements)};
}

/// Whether the outermost part of a pattern matches, whatever its own parts say.
ir::Value FunctionLowerer::test_head(const Pattern& pattern, const Place& place) {
    using enum ast::BinaryOp;
    const auto against = [&](ast::BinaryOp op, const Expr& bound) {
        return compare(op, place, {concrete(bound.type), value(bound)});
    };
    if (pattern.kind == PatternKind::Constant) return against(Equal, *pattern.low);
    if (pattern.kind == PatternKind::Range) {
        const ir::Value above =
            pattern.low != nullptr ? against(GreaterEqual, *pattern.low) : ir::Value(module_.boolean(true));
        return pattern.high != nullptr
                   ? builder_.binary(ir::Op::And, above,
                                     against(pattern.is_inclusive ? LessEqual : Less, *pattern.high))
                   : above;
    }
    if (pattern.kind == PatternKind::Fields && pattern.variant != nullptr && pattern.variant->is(DefKind::Variant)) {
        return builder_.binary(ir::Op::Equal, tag_of(place),
                               module_.u32(lowered(place.type).records[pattern.variant->index].tag));
    }
    if (pattern.kind == PatternKind::Sequence && place.type->is(TyKind::Slice)) {
        const uint32_t needed = size32(pattern.parts) - (pattern.has_rest ? 1 : 0);
        return builder_.binary(pattern.has_rest ? ir::Op::GreaterEqual : ir::Op::Equal, place.length,
                               module_.u32(needed));
    }
    return module_.boolean(true);
}

/// Whether every part can be tested without a branch. A payload or a slice's element may not be there to read.
bool FunctionLowerer::has_plain_test(const Pattern& pattern) {
    const auto all_parts = [&](auto holds) { return std::all_of(pattern.parts.begin(), pattern.parts.end(), holds); };
    const bool guards_its_parts = (pattern.variant != nullptr && pattern.variant->is(DefKind::Variant)) ||
                                  (pattern.kind == PatternKind::Sequence && pattern.type->is(TyKind::Slice));
    if (guards_its_parts)
        return all_parts([&](const Pattern* part) { return is_irrefutable(*part) && has_plain_test(*part); });
    if (pattern.kind == PatternKind::Or && has_bindings(pattern)) return false;
    return all_parts([&](const Pattern* part) { return has_plain_test(*part); });
}

ir::Value FunctionLowerer::plain_test(const Pattern& pattern, const Place& place) {
    if (is_irrefutable(pattern) || !builder_.is_reachable()) return module_.boolean(true);
    const bool is_or = pattern.kind == PatternKind::Or;
    ir::Value matches = is_or ? ir::Value(module_.boolean(false)) : test_head(pattern, place);
    for (size_t i = 0; i < pattern.parts.size(); ++i) {
        if (is_irrefutable(*pattern.parts[i])) continue;
        matches = builder_.binary(is_or ? ir::Op::Or : ir::Op::And, matches,
                                  plain_test(*pattern.parts[i], part_of(pattern, place, i)));
    }
    return matches;
}

void FunctionLowerer::test(const Pattern& pattern, const Place& place, const Choice& choice, ir::Label failure) {
    if (!builder_.is_reachable()) return;
    if (has_plain_test(pattern)) {
        if (!is_irrefutable(pattern)) break_unless(plain_test(pattern, place), failure);
    } else if (pattern.kind != PatternKind::Or) {
        break_unless(test_head(pattern, place), failure);
        for (size_t i = 0; i < pattern.parts.size(); ++i) {
            if (pattern.parts[i]->kind != PatternKind::Wildcard)
                test(*pattern.parts[i], part_of(pattern, place, i), choice, failure);
        }
    } else if (const Pattern* alternative = chosen(pattern, choice)) {
        test(*alternative, place, choice, failure);
    } else {
        const ir::Label matched = registers_.begin_block();
        for (const Pattern* part : pattern.parts) {
            test(*part, place, choice, registers_.begin_block());
            registers_.break_to(matched);
            registers_.end();
        }
        registers_.break_to(failure);
        registers_.end();
    }
}

void FunctionLowerer::bind(const Pattern& pattern, const Place& place, const Choice& choice) {
    if (!builder_.is_reachable()) return;
    if (pattern.kind == PatternKind::Or) {
        if (const Pattern* alternative = chosen(pattern, choice)) bind(*alternative, place, choice);
        return;
    }
    if (pattern.local != nullptr)
        define(*pattern.local, pattern.by_view ? view_of(place, pattern.local->type->is_mutable_view()) : read(place));
    for (size_t i = 0; i < pattern.parts.size(); ++i) {
        if (has_bindings(*pattern.parts[i])) bind(*pattern.parts[i], part_of(pattern, place, i), choice);
    }
}

std::vector<FunctionLowerer::Choice> FunctionLowerer::choices_of(const Pattern& pattern) {
    const bool is_choice = pattern.kind == PatternKind::Or && has_bindings(pattern);
    std::vector<Choice> choices(is_choice ? 0 : 1);
    for (const Pattern* part : pattern.parts) {
        std::vector<Choice> inner = choices_of(*part), combined;
        if (is_choice) {
            for (Choice& choice : inner) choices.emplace_back(choice).push_back(part);
        } else if (inner.size() > 1 || !inner[0].empty()) {
            for (const Choice& earlier : choices) {
                for (const Choice& later : inner) combined.emplace_back(earlier).append(later);
            }
            choices = std::move(combined);
        }
        if (choices.size() > sema::kMaxAlternatives) {
            builder_.set_span(pattern.span);
            fail(sema::kLimitExceeded,
                 format("this pattern can bind its names in more than {} ways", sema::kMaxAlternatives));
        }
    }
    return choices;
}

ir::Values FunctionLowerer::bound_values(const Pattern& pattern) {
    ir::Values bound;
    for (const sema::Local* local : locals_of(pattern)) {
        if (const ir::Value held = builder_.is_reachable() ? read(local_place(*local)) : ir::Value())
            bound.push_back(held);
    }
    return bound;
}

void FunctionLowerer::rebind(const Pattern& pattern, List<ir::Value> values) {
    if (!builder_.is_reachable()) return;
    size_t next = 0;
    for (const sema::Local* local : locals_of(pattern))
        define(*local, ir_type(concrete(local->type)) ? values[next++] : ir::Value());
}

void FunctionLowerer::match_pattern(const Pattern& pattern, const Place& place, ir::Label failure,
                                    const Expr* condition) {
    if (pattern.parts.empty() && !failure) return bind(pattern, place);
    if (!has_alternatives(pattern) && condition == nullptr) {
        if (failure) test(pattern, place, {}, failure);
        return bind(pattern, place);
    }
    const std::vector<Choice> choices = choices_of(pattern);
    const Changes changes = changes_in({&condition, 1});
    const ir::Label matched = choices.size() > 1 ? registers_.begin_block(changes) : ir::Label();
    for (const Choice& choice : choices) {
        const bool is_last = &choice == &choices.back();
        const ir::Label next = is_last ? failure : registers_.begin_block(changes);
        if (next) test(pattern, place, choice, next);
        bind(pattern, place, choice);
        if (condition != nullptr) guard(*condition, next);
        if (choices.size() > 1) registers_.break_to(matched, bound_values(pattern));
        if (!is_last) registers_.end();
    }
    if (choices.size() > 1) rebind(pattern, registers_.end());
}

}  // namespace umber::lower
