#include "passes/optimize/speculate_branches.h"

#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

/// About what the branch itself costs a GPU, in simple operations.
constexpr uint32_t kBudget = 8;
constexpr uint32_t kTooCostly = kBudget + 1;

uint32_t cost_of(const Module& module, const Inst& inst) {
    const Type& type = module.types[inst.type];
    if (!type.is_scalar_or_vector()) return kTooCostly;
    switch (inst.op) {
        case Op::Extract:
        case Op::Insert:
        case Op::Construct:
        case Op::Shuffle:
        case Op::Bitcast: return 0;
        case Op::Select:
        case Op::Convert:
        case Op::Add:
        case Op::Subtract:
        case Op::Multiply:
        case Op::Scale:
        case Op::MulAdd:
        case Op::Negate:
        case Op::And:
        case Op::Or:
        case Op::Xor:
        case Op::Not:
        case Op::ShiftLeft:
        case Op::ShiftRight:
        case Op::Abs:
        case Op::Min:
        case Op::Max:
        case Op::Clamp:
        case Op::Floor:
        case Op::Any:
        case Op::All: return 1;
        case Op::Dot:
        case Op::Mix: return 2;
        default: break;
    }
    const OpShape shape = info(inst.op).shape;
    return shape == OpShape::Comparison || shape == OpShape::Predicate ? 1 : kTooCostly;
}

/// For each `if` to remove, what running all of it costs.
using Costs = WordMap<uint32_t>;

uint32_t cost_of_arm(const Module& module, const Body& body, const Costs& costs, InstId opener, InstId marker) {
    uint32_t cost = 0;
    InstId id = first_inside(body, marker);
    while (cost <= kBudget && !has(body[id].op, kTerminator)) {
        const uint32_t* inner = has(body[id].op, kOpener) ? costs.find(id.index) : nullptr;
        cost += inner ? *inner : cost_of(module, body[id]);
        id = inner ? first_after(body, id) : first_inside(body, id);
    }
    return body[id].op == Op::Break && body[id].construct() == opener ? cost : kTooCostly;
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
        if (cost <= kBudget) cost += cost_of_arm(module, body, costs, opener, opener);
        if (cost <= kBudget) cost += cost_of_arm(module, body, costs, opener, body[opener].next_arm);
        if (cost <= kBudget) costs[opener.index] = cost;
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
