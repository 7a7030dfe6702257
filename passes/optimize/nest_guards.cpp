// A construct *swallows* the rest of its region: that code moves to the construct's own breaks, which leaves the
// construct last in the region. Leaving it is then as good as going where the region was bound, so the exits to that
// destination become its breaks, and one exit after it passes their values on.
#include "passes/optimize/nest_guards.h"

#include <algorithm>

#include "passes/limits.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Each level of nesting merges every value again, so a long run of guards is cheaper left as it is.
constexpr size_t kMaxNestedExits = 24;
/// Code that moves into a loop runs once for each round in which some invocation leaves.
constexpr uint32_t kMaxMovedIntoLoop = 16;

struct Plan {
    Destination next;     ///< Where the rest of the region is bound.
    Destination adopted;  ///< Where that leads, through the swallowing constructs around. None if it stays as it is.
    bool moves_code = false;  ///< Whether more than terminators lies on the way to `adopted`.
};

class NestPlanner {
public:
    NestPlanner(const Body& body, const ControlFlow& flow, Nest which) : body_(body), flow_(flow), which_(which) {}

    /// Indexed by `End`. Empty if there is nothing to do.
    IdVector<Destination, Plan> run(bool may_move_code) {
        plans_ = {};
        for (const InstId opener : flow_.constructs()) {
            const Plan plan = plan_for(opener, may_move_code);
            if (!plan.adopted) continue;
            plans_.resize(body_.insts.size() + 1);
            plans_[body_[opener].end()] = plan;
        }
        return std::move(plans_);
    }

private:
    Plan planned(Destination destination) const { return plans_.empty() ? Plan() : plans_[destination]; }

    Plan plan_for(InstId opener, bool may_move_code) const {
        const InstId rest = first_after(body_, opener);
        const InstId exit = exit_of_short_run(rest);
        const List<InstId> breaks = flow_.breaks(opener);
        Plan plan{.next = exit ? destination_of(body_, exit) : natural_destination(opener)};
        plan.moves_code = !breaks.empty() && exit != rest;
        const bool is_free = may_move_code && can_take_any_code(breaks);
        if (plan.moves_code && !is_free && !(may_move_code && exit && breaks.size() == 1)) return {};

        // Unless the construct can take any code, it adopts the first destination that code lies behind.
        plan.adopted = plan.next;
        for (Plan outer = planned(plan.adopted); outer.adopted && (is_free || !outer.moves_code);
             outer = planned(plan.adopted)) {
            plan.adopted = outer.adopted;
            plan.moves_code |= outer.moves_code;
        }
        if (which_ == Nest::BlockExits && !ends_block(plan.adopted)) return {};
        return removes_an_exit(opener, plan) ? plan : Plan();
    }

    bool ends_block(Destination destination) const {
        if (destination.index == body_.insts.size() || body_[destination].op != Op::End) return false;
        return body_[body_[destination].construct()].op != Op::Loop;
    }

    bool removes_an_exit(InstId opener, const Plan& plan) const {
        for (Destination passed = plan.next;; passed = planned(passed).next) {
            if (flow_.has_exit_to(opener, passed)) {
                return !plan.moves_code || flow_.exits_to(passed).size() <= kMaxNestedExits;
            }
            if (passed == plan.adopted) return false;
        }
    }

    /// Whether code can move to `breaks` without being duplicated or run by other groups of invocations.
    bool can_take_any_code(List<InstId> breaks) const {
        if (breaks.size() != 1) return breaks.empty();
        const ControlFlow::Crossing crossing = flow_.crossing(breaks[0]);
        if (crossing != ControlFlow::Crossing::Switch) return crossing == ControlFlow::Crossing::Nothing;
        return !flow_.has_convergent_op(breaks[0], InstId(body_.insts.size()));
    }

    /// The exit that ends the straight-line code at `first`, if that code may move into a loop.
    InstId exit_of_short_run(InstId first) const {
        InstId id = first;
        for (uint32_t count = 0; count <= kMaxMovedIntoLoop; ++count, id = first_inside(body_, id)) {
            const Op op = body_[id].op;
            if (has(op, kTerminator)) return destination_of(body_, id) ? id : InstId();
            if (has(op, kOpener) || has(op, kConvergent) || op == Op::Call) break;
        }
        return {};
    }

    /// Where the region around `id` goes when it simply ends.
    Destination natural_destination(InstId id) const {
        const InstId parent = flow_.parent(id);
        if (!parent) return Destination(body_.insts.size());
        return body_[parent].op == Op::Loop ? parent : body_[parent].end();
    }

    const Body& body_;
    const ControlFlow& flow_;
    Nest which_;
    IdVector<Destination, Plan> plans_;
};

/// An upper bound on the nesting that `plans` lead to.
uint32_t depth_after(const Body& body, const IdVector<Destination, Plan>& plans) {
    struct Open {
        uint32_t around;
        uint32_t deepest;
    };
    std::vector<Open> open{{0, 0}};
    uint32_t depth = 0;
    for (const InstId id : body.insts.ids()) {
        const Op op = body[id].op;
        if (has(op, kOpener)) {
            open.push_back({depth, depth + 1});
            ++depth;
        } else if (has(op, kArm)) {
            depth = open.back().around + 1;
        } else if (op == Op::End) {
            const Open closed = open.back();
            open.pop_back();
            depth = plans[id].moves_code ? closed.deepest : closed.around;
            open.back().deepest = std::max(open.back().deepest, closed.deepest);
        }
    }
    return open.back().deepest;
}

class GuardNester final : public RegionCopier {
public:
    GuardNester(Module& module, const Body& body, const IdVector<Destination, Plan>& plans)
        : RegionCopier(module, body), plans_(plans), adopters_(plans.size()) {}

private:
    InstId copy_construct(InstId opener) override {
        const Destination adopted = plans_[body_[opener].end()].adopted;
        if (!adopted) return RegionCopier::copy_construct(opener);
        copy(opener);
        const Label outer_adopter = std::exchange(adopters_[adopted], rewriter_.label(opener));
        const Values results = copy_arms(opener);
        adopters_[adopted] = outer_adopter;
        if (builder_.is_reachable()) go_to(adopted, results);
        return {};
    }

    void copy_terminator(InstId id) override {
        const Destination destination = destination_of(body_, id);
        if (!destination) return copy(id);
        stand_at(id);
        go_to(destination, rewriter_.map_operands(id));
    }

    void go_to(Destination destination, List<Value> values) {
        if (adopters_[destination]) return builder_.break_to(adopters_[destination], values);
        if (destination.index == body_.insts.size()) return builder_.return_value(values.empty() ? Value() : values[0]);
        if (body_[destination].op == Op::Loop) return builder_.continue_to(rewriter_.label(destination), values);
        const InstId opener = body_[destination].construct();
        if (!plans_[destination].adopted) return builder_.break_to(rewriter_.label(opener), values);
        receive(opener, values);
        copy_region(first_after(body_, opener));
    }

    const IdVector<Destination, Plan>& plans_;
    IdVector<Destination, Label> adopters_;  ///< The innermost open construct that has adopted each destination.
};

}  // namespace

bool nest_guards(Module& module, Function& function, const ControlFlow& flow, Nest which) {
    NestPlanner planner(function.body, flow, which);
    IdVector<Destination, Plan> plans = planner.run(true);
    const bool may_nest_too_deeply = !plans.empty() && flow.constructs().size() > kMaxNesting;
    if (may_nest_too_deeply && depth_after(function.body, plans) > kMaxNesting) plans = planner.run(false);
    if (plans.empty()) return false;
    function.body = GuardNester(module, function.body, plans).run();
    return true;
}

}  // namespace umber::passes
