#include "passes/optimize/merge_guards.h"

#include <algorithm>

#include "passes/analysis/speculation_cost.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

/// An `if` with one arm that is empty and one that only leaves.
struct Guard {
    InstId exit;  ///< None if the construct is no guard.
    bool leaves_if_true = false;
};

Guard as_guard(const Body& body, InstId opener) {
    if (body[opener].op != Op::If) return {};
    const InstId if_true = first_inside(body, opener);
    const InstId if_false = first_inside(body, body[opener].next_arm);
    const auto stays = [&](InstId id) { return body[id].op == Op::Break && body[id].construct() == opener; };
    if (stays(if_true) == stays(if_false)) return {};
    const auto [staying, exit] = stays(if_true) ? std::pair(if_true, if_false) : std::pair(if_false, if_true);
    if (body[staying].operand_count != 0 || !has(body[exit].op, kTerminator)) return {};
    return {exit, exit == if_true};
}

/// The guard after `first` that can take over its test, or none.
InstId guard_to_merge(const Module& module, const Body& body, InstId first) {
    const InstId exit = as_guard(body, first).exit;
    if (!exit) return {};
    const InstId second = skip_cheap_code(module, body, first_after(body, first));
    const InstId other = as_guard(body, second).exit;
    const bool is_same_exit = other && body[other].op == body[exit].op &&
                              destination_of(body, other) == destination_of(body, exit) &&
                              std::ranges::equal(body.operands(other), body.operands(exit));
    return is_same_exit ? second : InstId();
}

class GuardMerger final : public RegionCopier {
public:
    using RegionCopier::RegionCopier;

private:
    InstId copy_construct(InstId first) override {
        const InstId second = guard_to_merge(builder_.module(), body_, first);
        if (!second) return RegionCopier::copy_construct(first);
        for (InstId id = first_after(body_, first); id != second; id = first_inside(body_, id)) copy(id);

        stand_at(second);
        const bool leaves_if_true = as_guard(body_, second).leaves_if_true;
        Value earlier = rewriter_.map(body_.operands(first)[0]);
        if (as_guard(body_, first).leaves_if_true != leaves_if_true) earlier = builder_.unary(Op::Not, earlier);
        const Value condition =
            join(leaves_if_true ? Op::Or : Op::And, earlier, rewriter_.map(body_.operands(second)[0]));
        rewriter_.set_label(second, builder_.begin_if(condition));
        copy_arms(second);
        return first_after(body_, second);
    }

    Value join(Op connective, Value first, Value second) {
        const Body& built = builder_.body();
        const Op below_both = connective == Op::And ? Op::Less : Op::GreaterEqual;
        const auto is_bound = [&](Value test) {
            return test.inst() && built[test.inst()].op == below_both &&
                   builder_.module().types[builder_.type_of(built.operands(test.inst())[0])].is_integer();
        };
        if (!is_bound(first) || !is_bound(second)) return builder_.binary(connective, first, second);
        const Values left(built.operands(first.inst()));
        const Values right(built.operands(second.inst()));
        if (left[0] != right[0]) return builder_.binary(connective, first, second);
        return builder_.binary(below_both, left[0], builder_.binary(Op::Min, left[1], right[1]));
    }
};

}  // namespace

bool merge_guards(Module& module, Function& function, const ControlFlow& flow) {
    const auto has_partner = [&](InstId opener) {
        return static_cast<bool>(guard_to_merge(module, function.body, opener));
    };
    if (std::ranges::none_of(flow.constructs(), has_partner)) return false;
    function.body = GuardMerger(module, function.body).run();
    return true;
}

}  // namespace umber::passes
