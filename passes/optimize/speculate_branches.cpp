#include "passes/optimize/speculate_branches.h"

#include "passes/analysis/loop_invariants.h"
#include "passes/analysis/speculation_cost.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

/// For each `if` to remove, what running all of it costs.
using Costs = WordMap<uint32_t>;

uint32_t cost_of_arm(const Module& module, const Body& body, const Costs& costs, InstId opener, InstId marker) {
    uint32_t cost = 0;
    InstId id = first_inside(body, marker);
    while (cost <= kBranchCost && !has(body[id].op, kTerminator)) {
        const uint32_t* inner = has(body[id].op, kOpener) ? costs.find(id.index) : nullptr;
        cost += inner ? *inner : speculation_cost(module, body[id]);
        id = inner ? first_after(body, id) : first_inside(body, id);
    }
    return body[id].op == Op::Break && body[id].construct() == opener ? cost : kTooCostly;
}

/// Whether an `if` only chooses the index of the next access, and alike in every round of its loop. As `select`s, all
/// of that can leave the loop.
bool chooses_invariant_index(const Module& module, const Body& body, const ControlFlow& flow, InstId opener) {
    const InstId index(body[opener].end().index + 1), access = first_after(body, opener);
    const bool has_one_result = body[index].op == Op::Result && body[InstId(index.index + 1)].op != Op::Result;
    if (!has_one_result || body[access].op != Op::ElementPointer || body.operands(access)[1] != Value(index))
        return false;
    const InstId loop = loop_around(body, flow, opener);
    SmallVector<InstId> work;
    if (!loop || !is_cheap_invariant(module, body, loop, body.operands(opener)[0], work)) return false;
    for (const InstId marker : {opener, body[opener].next_arm}) {
        InstId id = first_inside(body, marker);
        for (; !has(body[id].op, kTerminator); id = first_inside(body, id)) {
            if (!is_cheap_invariant(module, body, loop, id, work)) return false;
        }
        if (body[id].op != Op::Break || body[id].construct() != opener) return false;
        if (!is_cheap_invariant(module, body, loop, body.operands(id)[0], work)) return false;
    }
    return true;
}

Costs find_cheap_branches(const Module& module, const Body& body, const ControlFlow& flow, Speculate which) {
    Costs costs;
    for (size_t index = flow.constructs().size(); index-- > 0;) {  // Inner constructs first.
        const InstId opener = flow.constructs()[index];
        if (body[opener].op != Op::If) continue;
        uint32_t cost = 0;
        for (const InstId result : body.results(opener)) {
            const TypeId type = body[result].type;
            const bool can_select =
                which == Speculate::All ? module.types[type].is_scalar_or_vector() : type == TypeTable::kBool;
            cost += can_select ? 1 : kTooCostly;
        }
        if (cost <= kBranchCost) cost += cost_of_arm(module, body, costs, opener, opener);
        if (cost <= kBranchCost) cost += cost_of_arm(module, body, costs, opener, body[opener].next_arm);
        if (cost > kBranchCost && which == Speculate::All && chooses_invariant_index(module, body, flow, opener))
            cost = kBranchCost;
        if (cost <= kBranchCost) costs[opener.index] = cost;
    }
    return costs;
}

class Speculator final : public RegionCopier {
public:
    Speculator(Module& module, const Body& body, const Costs& costs) : RegionCopier(module, body), costs_(costs) {}

private:
    InstId copy_construct(InstId opener) override {
        if (!costs_.find(opener.index)) return RegionCopier::copy_construct(opener);
        const Value condition = rewriter_.map(body_.operands(opener)[0]);
        Values results = copy_only_arm(opener, opener);
        const Values if_false = copy_only_arm(opener, body_[opener].next_arm);
        stand_at(opener);
        for (size_t index = 0; index < results.size(); ++index) {
            results[index] = builder_.select(condition, results[index], if_false[index]);
        }
        receive(opener, results);
        return first_after(body_, opener);
    }

    const Costs& costs_;
};

}  // namespace

bool speculate_branches(Module& module, Function& function, const ControlFlow& flow, Speculate which) {
    const Costs costs = find_cheap_branches(module, function.body, flow, which);
    if (costs.size() == 0) return false;
    function.body = Speculator(module, function.body, costs).run();
    return true;
}

}  // namespace umber::passes
