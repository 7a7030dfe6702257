#include "passes/optimize/propagate_values.h"

#include <algorithm>

#include "ir/support/small_vector.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

/// These two keep the search for equal values linear.
constexpr uint32_t kMaxSiblingsTried = 16;
constexpr uint32_t kMaxComparisons = 64;

class Propagator {
public:
    Propagator(const Module& module, Body& body, const ControlFlow& flow)
        : module_(module), body_(body), flow_(flow), substitution_(body) {}

    /// Goes by the constructs' ends, so that what a loop passes on has been simplified when the loop's turn comes.
    bool run() {
        for (const InstId id : body_.insts.ids()) {
            if (body_[id].op != Op::End) continue;
            const InstId opener = body_[id].construct();
            if (body_[opener].op == Op::Loop) simplify(opener, body_.carried(opener));
            simplify(opener, body_.results(opener));
        }
        return substitution_.apply();
    }

private:
    void simplify(InstId opener, IdRange<InstId> merges) {
        for (const InstId merge : merges) {
            Value equal = only_incoming(opener, merge);
            if (!equal) equal = equal_sibling(merge);
            if (equal) substitution_.replace(merge, equal);
        }
    }

    /// The one value from before the construct that `merge` receives, besides itself and undefined ones.
    Value only_incoming(InstId opener, InstId merge) const {
        Value only;
        bool is_mixed = false;
        flow_.for_each_incoming(merge, [&](Value incoming) {
            const Value value = substitution_(incoming);
            if (value == merge || value == only) return;
            if (!only || module_.is_undefined(only)) {
                only = value;
            } else if (!module_.is_undefined(value)) {
                is_mixed = true;
            }
        });
        return is_mixed || (only.inst() && only.inst() > opener) ? Value() : only;
    }

    Value equal_sibling(InstId merge) {
        const uint32_t count = std::min(flow_.position(merge), kMaxSiblingsTried);
        for (const InstId sibling : IdRange<InstId>(merge.index - count, merge.index)) {
            comparisons_left_ = kMaxComparisons;
            if (substitution_(sibling) == sibling && are_equal(sibling, merge)) return sibling;
        }
        return {};
    }

    bool are_equal(Value left_value, Value right_value) {
        if (substitution_(left_value) == substitution_(right_value)) return true;
        const InstId left = substitution_(left_value).inst();
        const InstId right = substitution_(right_value).inst();
        if (!left || !right || comparisons_left_ == 0) return false;
        --comparisons_left_;
        const Inst& a = body_[left];
        const Inst& b = body_[right];
        if (a.op != b.op || a.type != b.type) return false;
        if (is_merge_op(a.op)) return are_equal_merges(left, right);
        return has(a.op, kPure) && a.immediate == b.immediate && (a.flags | kSimplified) == (b.flags | kSimplified) &&
               std::ranges::equal(body_.operands(a), body_.operands(b),
                                  [&](Value x, Value y) { return are_equal(x, y); });
    }

    /// By induction: two carried values may be assumed equal while what they receive is compared.
    bool are_equal_merges(InstId left, InstId right) {
        const Destination destination = flow_.destination(left);
        if (destination != flow_.destination(right)) return false;
        const uint64_t pair = pair_key(left.index, right.index);
        if (std::ranges::find(assumed_, pair) != assumed_.end()) return true;
        const auto passes_equal_values = [&](InstId id) {
            return are_equal(body_.operands(id)[flow_.position(left)], body_.operands(id)[flow_.position(right)]);
        };
        if (body_[left].op == Op::Carried && !passes_equal_values(destination)) return false;
        assumed_.push_back(pair);
        const bool is_equal = std::ranges::all_of(flow_.exits_to(destination), passes_equal_values);
        assumed_.pop_back();
        return is_equal;
    }

    const Module& module_;
    const Body& body_;
    const ControlFlow& flow_;
    Substitution substitution_;
    SmallVector<uint64_t> assumed_;
    uint32_t comparisons_left_ = 0;
};

}  // namespace

bool propagate_values(const Module& module, Function& function, const ControlFlow& flow) {
    return !flow.constructs().empty() && Propagator(module, function.body, flow).run();
}

}  // namespace umber::passes
