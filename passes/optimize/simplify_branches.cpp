#include "passes/optimize/simplify_branches.h"

#include <algorithm>

#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

enum class Change : uint8_t { None, KeepOneArm, DropCases, RewriteAsIf };

SmallVector<InstId> reachable_arms(const Body& body, InstId opener) {
    SmallVector<InstId> reachable;
    for (const InstId arm : arms_of(body, opener)) {
        if (body[first_inside(body, arm)].op != Op::Unreachable) reachable.push_back(arm);
    }
    return reachable;
}

bool is_negation(const Body& body, Value condition) { return condition.inst() && body[condition.inst()].op == Op::Not; }

Change change_for(const Body& body, const ControlFlow& flow, InstId opener) {
    const Op op = body[opener].op;
    if (op != Op::If && op != Op::Switch) return Change::None;
    if (op == Op::Switch || flow.ops().has(Op::Unreachable)) {
        const SmallVector<InstId> arms = reachable_arms(body, opener);
        if (arms.size() <= 1) return Change::KeepOneArm;
        if (op == Op::Switch) {
            if (arms.size() == 2 && body[arms[0]].operand_count == 1) return Change::RewriteAsIf;
            return arms.size() == arms_of(body, opener).size() ? Change::None : Change::DropCases;
        }
    }
    const InstId staying = flow.only_arm_that_stays(opener);
    const bool can_hoist = staying && first_inside(body, staying) != flow.breaks(opener)[0];
    return can_hoist || is_negation(body, body.operands(opener)[0]) ? Change::RewriteAsIf : Change::None;
}

class BranchSimplifier final : public RegionCopier {
public:
    BranchSimplifier(Module& module, const Body& body, const ControlFlow& flow)
        : RegionCopier(module, body), flow_(flow) {}

private:
    InstId copy_construct(InstId opener) override {
        const Change change = change_for(body_, flow_, opener);
        if (change == Change::None) return RegionCopier::copy_construct(opener);
        const SmallVector<InstId> arms = reachable_arms(body_, opener);
        if (arms.empty()) {
            builder_.unreachable();
        } else if (change == Change::KeepOneArm) {
            receive(opener, copy_only_arm(opener, arms[0]));
        } else if (change == Change::DropCases) {
            receive(opener, copy_cases(opener, arms));
        } else {
            receive(opener, copy_as_if(opener, arms[0], arms[1]));
        }
        return first_after(body_, opener);
    }

    /// The last of `cases` becomes the default, if it is not already.
    Values copy_cases(InstId opener, List<InstId> cases) {
        copy(opener);
        for (const InstId marker : cases) {
            builder_.begin_case(marker == cases.back() ? List<Value>() : body_.operands(marker));
            copy_region(first_inside(body_, marker));
        }
        return builder_.end();
    }

    Values copy_as_if(InstId opener, InstId if_true, InstId if_false) {
        stand_at(opener);
        const Value selector = body_.operands(opener)[0];
        Value condition = rewriter_.map(selector);
        if (body_[opener].op == Op::Switch) {
            condition = builder_.binary(Op::Equal, condition, body_.operands(if_true)[0]);
        } else if (is_negation(body_, selector)) {
            condition = rewriter_.map(body_.operands(selector.inst())[0]);
            std::swap(if_true, if_false);
        }

        const InstId staying = flow_.only_arm_that_stays(opener);
        rewriter_.set_label(opener, builder_.begin_if(condition));
        if (if_true != staying) copy_region(first_inside(body_, if_true));
        builder_.begin_else();
        if (if_false != staying) copy_region(first_inside(body_, if_false));
        const Values results = builder_.end();
        return staying == if_true || staying == if_false ? copy_only_arm(opener, staying) : results;
    }

    const ControlFlow& flow_;
};

}  // namespace

bool simplify_branches(Module& module, Function& function, const ControlFlow& flow) {
    const auto changes = [&](InstId opener) { return change_for(function.body, flow, opener) != Change::None; };
    if (std::ranges::none_of(flow.constructs(), changes)) return false;
    function.body = BranchSimplifier(module, function.body, flow).run();
    return true;
}

}  // namespace umber::passes
