#include "passes/optimize/merge_nested_ifs.h"

#include <algorithm>

#include "passes/analysis/speculation_cost.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

/// An `if` of which just one arm holds more than its own `break`.
struct OneSided {
    InstId busy_arm;  ///< None if the construct is no such `if`.
    InstId bare_break;
};

OneSided as_one_sided(const Body& body, InstId opener) {
    if (body[opener].op != Op::If) return {};
    const InstId if_true = first_inside(body, opener);
    const InstId if_false = first_inside(body, body[opener].next_arm);
    const auto is_bare = [&](InstId id) { return body[id].op == Op::Break && body[id].construct() == opener; };
    if (is_bare(if_true) == is_bare(if_false)) return {};
    return is_bare(if_true) ? OneSided{body[opener].next_arm, if_true} : OneSided{opener, if_false};
}

/// Whether all that follows `inner` is a break that hands its results to `outer`.
bool passes_results_on(const Body& body, InstId inner, InstId outer) {
    const InstId exit = first_after(body, inner);
    if (body[exit].op != Op::Break || body[exit].construct() != outer) return false;
    Values results;
    for (const InstId result : body.results(inner)) results.push_back(result);
    return std::ranges::equal(results, body.operands(exit));
}

/// The `if` inside `outer` that can take over its test, or none.
InstId if_to_merge(const Module& module, const Body& body, InstId outer) {
    const OneSided first = as_one_sided(body, outer);
    if (!first.busy_arm) return {};
    const InstId inner = skip_cheap_code(module, body, first_inside(body, first.busy_arm));
    const OneSided second = as_one_sided(body, inner);
    const bool matches = second.busy_arm && passes_results_on(body, inner, outer) &&
                         std::ranges::equal(body.operands(first.bare_break), body.operands(second.bare_break));
    return matches ? inner : InstId();
}

class IfMerger final : public RegionCopier {
public:
    using RegionCopier::RegionCopier;

private:
    InstId copy_construct(InstId outer) override {
        const InstId inner = if_to_merge(builder_.module(), body_, outer);
        if (!inner) return RegionCopier::copy_construct(outer);
        const InstId outer_arm = as_one_sided(body_, outer).busy_arm;
        for (InstId id = first_inside(body_, outer_arm); id != inner; id = first_inside(body_, id)) copy(id);

        stand_at(inner);
        const bool is_busy_if_true = as_one_sided(body_, inner).busy_arm == inner;
        Value first = rewriter_.map(body_.operands(outer)[0]);
        if ((outer_arm == outer) != is_busy_if_true) first = builder_.unary(Op::Not, first);
        const Value second = rewriter_.map(body_.operands(inner)[0]);
        const Label label = builder_.begin_if(builder_.binary(is_busy_if_true ? Op::And : Op::Or, first, second));
        rewriter_.set_label(outer, label);
        rewriter_.set_label(inner, label);
        receive(outer, copy_arms(inner));
        return first_after(body_, outer);
    }
};

}  // namespace

bool merge_nested_ifs(Module& module, Function& function, const ControlFlow& flow) {
    const auto has_partner = [&](InstId opener) {
        return static_cast<bool>(if_to_merge(module, function.body, opener));
    };
    if (std::ranges::none_of(flow.constructs(), has_partner)) return false;
    function.body = IfMerger(module, function.body).run();
    return true;
}

}  // namespace umber::passes
