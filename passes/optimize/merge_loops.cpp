// The inner loop becomes a block, and its `continue`s restart the outer loop. That is right if the code before it,
// run again with the new values, has no effect and computes what it did before.
#include "passes/optimize/merge_loops.h"

#include <algorithm>

#include "passes/analysis/effects.h"
#include "passes/analysis/use_counts.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Bounds the code before the inner loop, which will run more often.
constexpr uint32_t kMaxLeadingInstructions = 32;

bool can_run_again(const Module& module, const Body& body, InstId outer, InstId inner) {
    const InstId first = first_inside(body, outer);
    if (inner.index - first.index > kMaxLeadingInstructions) return false;
    for (const InstId id : IdRange<InstId>(first.index, inner.index)) {
        const Op op = body[id].op;
        const bool is_structure = op < Op::Call && op != Op::Loop;
        if (!is_structure && !is_repeatable(module, body, id)) return false;
    }
    return true;
}

/// Whether each value that `inner` carries starts as one of `outer`'s, which nothing else uses.
bool takes_over_carried_values(const Body& body, const ControlFlow& flow, InstId outer, InstId inner,
                               const IdVector<InstId, uint32_t>& uses) {
    return std::ranges::all_of(body.operands(inner), [&](Value initial) {
        const InstId id = initial.inst();
        return id && body[id].op == Op::Carried && flow.destination(id) == outer && uses[id] == 1;
    });
}

/// Maps each inner loop to its outer one. No loop is both.
WordMap<InstId> find_merges(const Module& module, const Body& body, const ControlFlow& flow) {
    WordMap<InstId> merges;
    IdVector<InstId, uint32_t> uses;
    for (const InstId inner : flow.constructs()) {
        const InstId outer = flow.parent(inner);
        if (body[inner].op != Op::Loop || !outer || body[outer].op != Op::Loop || merges.find(outer.index)) continue;
        if (!flow.has_exit_to(inner, body[outer].end()) || flow.has_convergent_op(outer, body[outer].end())) continue;
        if (!can_run_again(module, body, outer, inner)) continue;
        if (uses.empty()) uses = count_uses(body);
        if (takes_over_carried_values(body, flow, outer, inner, uses)) merges[inner.index] = outer;
    }
    return merges;
}

class LoopMerger final : public RegionCopier {
public:
    LoopMerger(Module& module, const Body& body, const ControlFlow& flow, const WordMap<InstId>& merges)
        : RegionCopier(module, body), flow_(flow), merges_(merges) {}

private:
    InstId copy_construct(InstId opener) override {
        if (!merges_.find(opener.index)) return RegionCopier::copy_construct(opener);
        for (const InstId carried : body_.carried(opener)) {
            rewriter_.replace(carried, rewriter_.map(body_.operands(opener)[flow_.position(carried)]));
        }
        receive(opener, copy_only_arm(opener, opener));
        return first_after(body_, opener);
    }

    void copy_terminator(InstId exit) override {
        const InstId inner = body_[exit].construct();
        const InstId* outer = body_[exit].op == Op::Continue ? merges_.find(inner.index) : nullptr;
        if (!outer) return copy(exit);
        Values values;
        for (const InstId carried : body_.carried(*outer)) values.push_back(rewriter_.map(carried));
        const Value* next = body_.operands(exit).data();
        for (const Value initial : body_.operands(inner))
            values[flow_.position(initial.inst())] = rewriter_.map(*next++);
        stand_at(exit);
        builder_.continue_to(rewriter_.label(*outer), values);
    }

    const ControlFlow& flow_;
    const WordMap<InstId>& merges_;
};

}  // namespace

bool merge_loops(Module& module, Function& function, const ControlFlow& flow) {
    const WordMap<InstId> merges = find_merges(module, function.body, flow);
    if (merges.size() == 0) return false;
    function.body = LoopMerger(module, function.body, flow, merges).run();
    return true;
}

}  // namespace umber::passes
