// The *source* construct is followed by a few pure instructions and then the *branch*. Each break of the source first
// runs those instructions and its share of the branch, and the source yields the branch's results after its own.
#include "passes/optimize/thread_jumps.h"

#include <algorithm>

#include "passes/analysis/effects.h"
#include "passes/analysis/value_after.h"
#include "passes/limits.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kMaxInstructionsBetween = 16;
constexpr uint32_t kMaxDuplicated = 2;
/// Code that moves into a loop runs once for each round in which some invocation leaves.
constexpr uint32_t kMaxThreadedIntoLoop = 24;

/// For a source, its branch. For a break of a source, the arm that it takes, or none if that is not known.
using Threads = IdVector<InstId, InstId>;

class ThreadPlanner {
public:
    ThreadPlanner(const Module& module, const Body& body, const ControlFlow& flow)
        : module_(module), body_(body), flow_(flow) {}

    /// Empty if there is nothing to do.
    Threads run() {
        WordMap<bool> is_branch;  // A construct plays one role at a time.
        for (const InstId source : flow_.constructs()) {
            const InstId branch = is_branch.find(source.index) ? InstId() : branch_after(source);
            if (branch && plan(source, branch)) is_branch[branch.index] = true;
        }
        return std::move(threads_);
    }

private:
    InstId branch_after(InstId source) const {
        if (body_[InstId(body_[source].end().index + 1)].op != Op::Result) return {};
        InstId id = first_after(body_, source);
        for (uint32_t count = 0; count < kMaxInstructionsBetween && is_repeatable(module_, body_, id); ++count) {
            id = first_inside(body_, id);
        }
        return body_[id].op == Op::If || body_[id].op == Op::Switch ? id : InstId();
    }

    bool plan(InstId source, InstId branch) {
        const List<InstId> breaks = flow_.breaks(source);
        SmallVector<std::optional<uint64_t>> selectors;
        for (const InstId exit : breaks)
            selectors.push_back(value_after(module_, body_, flow_, exit, body_.operands(branch)[0]));
        const auto unknown = static_cast<size_t>(std::count(selectors.begin(), selectors.end(), std::nullopt));
        if (unknown > 1 || unknown == breaks.size()) return false;

        const Arms arms(module_, body_, branch);
        WordMap<uint32_t> copies;
        for (size_t index = 0; index < breaks.size(); ++index) {
            const ControlFlow::Crossing crossing = flow_.crossing(breaks[index]);
            const auto can_take = [&](InstId arm) {
                return (++copies[arm.index] == 1 || can_duplicate(arm)) && can_move(arm, crossing);
            };
            if (selectors[index] ? !can_take(arms.taken(*selectors[index]))
                                 : !std::ranges::all_of(arms.all, can_take)) {
                return false;
            }
        }
        threads_.resize(body_.insts.size());
        threads_[source] = branch;
        for (size_t index = 0; index < breaks.size(); ++index) {
            if (selectors[index]) threads_[breaks[index]] = arms.taken(*selectors[index]);
        }
        return true;
    }

    struct Arms {
        Arms(const Module& module, const Body& body, InstId branch) : all(arms_of(body, branch)) {
            if (body[branch].op == Op::If) {
                by_selector[1] = branch;
                return;
            }
            for (const InstId arm : all) {
                for (const Value value : body.operands(arm)) by_selector[module.known_bits(value).value_or(0)] = arm;
            }
        }
        InstId taken(uint64_t selector) const {
            const InstId* arm = by_selector.find(selector);
            return arm ? *arm : all.back();
        }

        SmallVector<InstId> all;
        WordMap<InstId> by_selector;
    };

    /// Such a break is about to grow by an arm of its own.
    bool is_threaded_break(InstId id) const {
        return body_[id].op == Op::Break && !threads_.empty() && threads_[body_[id].construct()];
    }

    bool can_duplicate(InstId arm) const {
        InstId id = first_inside(body_, arm);
        for (uint32_t count = 0; count < kMaxDuplicated && has(body_[id].op, kPure); ++count) {
            id = first_inside(body_, id);
        }
        return has(body_[id].op, kTerminator) && !is_threaded_break(id);
    }

    bool can_move(InstId arm, ControlFlow::Crossing crossing) const {
        if (crossing == ControlFlow::Crossing::Nothing) return true;
        // What follows the arm counts too, since threading an outer construct may bring it along.
        if (crossing == ControlFlow::Crossing::Switch && !flow_.has_convergent_op(arm, InstId(body_.insts.size()))) {
            return true;
        }
        const InstId end = body_[arm].next_arm;
        if (end.index - arm.index > kMaxThreadedIntoLoop || flow_.has_convergent_op(arm, end)) return false;
        for (const InstId id : IdRange<InstId>(arm.index, end.index)) {
            if (body_[id].op == Op::Loop || is_threaded_break(id)) return false;
        }
        return true;
    }

    const Module& module_;
    const Body& body_;
    const ControlFlow& flow_;
    Threads threads_;
};

class JumpThreader final : public RegionCopier {
public:
    JumpThreader(Module& module, const Body& body, const Threads& threads)
        : RegionCopier(module, body), threads_(threads) {}

private:
    InstId copy_construct(InstId source) override {
        const InstId branch = threads_[source];
        if (!branch) return RegionCopier::copy_construct(source);
        copy(source);
        const Values results = copy_arms(source);
        receive(branch, receive(source, results));
        copy_between(source, branch);
        return first_after(body_, branch);
    }

    void copy_terminator(InstId exit) override {
        const InstId source = body_[exit].construct();
        if (body_[exit].op != Op::Break || !threads_[source]) return copy(exit);
        const InstId branch = threads_[source];
        Values values = rewriter_.map_operands(exit);
        receive(source, values);
        copy_between(source, branch);
        if (const InstId arm = threads_[exit]) {
            values.append(copy_only_arm(branch, arm));
        } else {
            copy(branch);
            values.append(copy_arms(branch));
        }
        builder_.break_to(rewriter_.label(source), values);
    }

    void copy_between(InstId source, InstId branch) {
        if (!builder_.is_reachable()) return;
        for (InstId id = first_after(body_, source); id != branch; id = first_inside(body_, id)) copy(id);
    }

    const Threads& threads_;
};

/// An upper bound on the nesting after threading: each branch may land in the deepest place of its source.
uint32_t depth_after(const Body& body, const Threads& threads) {
    std::vector<uint32_t> heights{0};  // For each open construct, how deep its contents go.
    WordMap<uint32_t> source_heights;
    for (const InstId id : body.insts.ids()) {
        if (has(body[id].op, kOpener)) heights.push_back(0);
        if (body[id].op != Op::End) continue;
        const InstId opener = body[id].construct();
        const uint32_t* below_source = source_heights.find(opener.index);
        const uint32_t height = heights.back() + 1 + (below_source ? *below_source : 0);
        heights.pop_back();
        heights.back() = std::max(heights.back(), height);
        if (threads[opener]) source_heights[threads[opener].index] = height;
    }
    return heights.back();
}

}  // namespace

bool thread_jumps(Module& module, Function& function, const ControlFlow& flow) {
    const Threads threads = ThreadPlanner(module, function.body, flow).run();
    if (threads.empty()) return false;
    if (flow.constructs().size() > kMaxNesting && depth_after(function.body, threads) > kMaxNesting) return false;
    function.body = JumpThreader(module, function.body, threads).run();
    return true;
}

}  // namespace umber::passes
