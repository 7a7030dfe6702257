#include "passes/optimize/unroll_loops.h"

#include <algorithm>

#include "passes/analysis/loop_invariants.h"
#include "passes/analysis/loop_rehearsal.h"
#include "passes/limits.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

struct UnrollLimits {
    uint32_t rounds;  ///< With the one that only finds the loop to be over.
    uint32_t growth;  ///< The instructions of all the rounds but the largest.
};
constexpr UnrollLimits kPlainLoopLimits{17, 256};
constexpr UnrollLimits kHintedLoopLimits{65, 4096};
constexpr uint32_t kMostGrowthOfFunction = 8192;

/// In instructions of SPIR-V: a loop's blocks, test and counter.
constexpr uint32_t kCostOfLoop = 10;
/// Likewise, what goes with an array that becomes values: its variable, and the accesses before and after the loop.
constexpr uint32_t kCostOfArray = 16;
/// Too little of a longer loop, in instructions of the IR, folds away.
constexpr uint32_t kLongestLoopThatPays = 80;
/// Of a loop that `repeats_its_work`.
constexpr uint32_t kMostRepeatedRounds = 4;

struct Unrolling {
    uint32_t rounds = 0;
    uint32_t growth = 0;
};

/// About how many rounds a loop has that starts by comparing a counter with a constant, without rehearsing any. It is 2
/// unless the counter goes by ones, and none if the loop does not start so.
std::optional<uint64_t> expected_rounds(const Module& module, const Body& body, const ControlFlow& flow, InstId loop) {
    for (InstId id = first_inside(body, loop); body[id].op >= Op::Call; id = first_inside(body, id)) {
        if (info(body[id].op).shape != OpShape::Comparison) continue;
        const InstId counter = body.operands(id)[0].inst();
        if (!counter || counter < loop || body[counter].op != Op::Carried) continue;
        const std::optional<uint64_t> first = module.known_bits(body.operands(loop)[flow.position(counter)]);
        const std::optional<uint64_t> bound = module.known_bits(body.operands(id)[1]);
        if (!first || !bound || flow.exits_to(loop).empty()) continue;

        const InstId step = body.operands(flow.exits_to(loop).back())[flow.position(counter)].inst();
        const bool goes_by_ones = step && (body[step].op == Op::Add || body[step].op == Op::Subtract) &&
                                  body.operands(step)[0] == counter && module.known_bits(body.operands(step)[1]) == 1;
        if (!goes_by_ones) return 2;
        return body[step].op == Op::Add ? (*bound - *first) & UINT32_MAX : (*first - *bound) & UINT32_MAX;
    }
    return std::nullopt;
}

/// Whether a loop over a table lies in another loop, from whose rounds it takes no value. Once it is unrolled, all but
/// its loads can leave that one.
bool repeats_its_work(const Module& module, const Body& body, const ControlFlow& flow, InstId loop) {
    const InstId outer = loop_around(body, flow, loop);
    if (!outer) return false;
    const auto is_from_outer = [&](Value value) { return value.inst() && value.inst() > outer && value.inst() < loop; };
    bool reads_table = false;
    for (const InstId id : IdRange<InstId>(loop.index, body[loop].end().index)) {
        if (has(body[id].op, kEffect) || std::ranges::any_of(body.operands(id), is_from_outer)) return false;
        const GlobalId root = body[id].op == Op::Load ? body.root_of(body.operands(id)[0]).global() : GlobalId();
        reads_table |= root && module.globals[root].space == AddressSpace::Constant;
    }
    return reads_table;
}

/// None if the loop does not end within the limits, or is not worth it.
std::optional<Unrolling> try_unrolling(LoopRehearsal& rehearsal, InstId loop, UnrollLimits limits,
                                       std::optional<uint64_t> rounds_to_pay_for) {
    LoopRehearsal::Carried carried = rehearsal.initial_values(loop);
    uint32_t size = 0, largest = 0, cost = 0, dearest = 0;
    bool frees_array = false;
    for (uint32_t count = 1; count <= limits.rounds; ++count) {
        const LoopRehearsal::Round round = rehearsal.run(loop, carried);
        size += round.size;
        largest = std::max(largest, round.size);
        cost += round.cost;
        dearest = std::max(dearest, round.cost);
        frees_array |= round.fixes_local_index;
        if (size - largest > limits.growth) break;
        if (rounds_to_pay_for) {
            // Later rounds seldom cost less than half the first.
            const uint64_t expected =
                count == 1 && round.is_continued ? (*rounds_to_pay_for - 1) * cost / 2 : cost - dearest;
            if (expected > kCostOfLoop + (frees_array ? kCostOfArray : 0)) break;
        }
        if (!round.is_continued) return Unrolling{count, size - largest};
        if (std::ranges::equal(round.next, carried)) break;
        carried = round.next;
    }
    return std::nullopt;
}

/// Maps each loop to its number of rounds. None of them holds another.
WordMap<uint32_t> choose_loops(Module& module, const Body& body, const ControlFlow& flow, Unroll which) {
    WordMap<uint32_t> rounds;
    LoopRehearsal rehearsal(module, body);
    InstId last_chosen;
    uint32_t growth = 0;
    for (size_t index = flow.constructs().size(); index-- > 0;) {  // Inner loops first.
        const InstId loop = flow.constructs()[index];
        if (body[loop].op != Op::Loop || (last_chosen && last_chosen < body[loop].end())) continue;
        const bool is_hinted = (body[loop].flags & kUnroll) != 0;
        const UnrollLimits limits = is_hinted ? kHintedLoopLimits : kPlainLoopLimits;
        std::optional<uint64_t> rounds_to_pay_for;
        if (which == Unroll::WhereItPays && !is_hinted) {
            const std::optional<uint64_t> expected = expected_rounds(module, body, flow, loop);
            const uint32_t length = body[loop].end().index - loop.index;
            if (!expected || *expected >= limits.rounds || (*expected > 1 && length > kLongestLoopThatPays)) continue;
            const bool pays_by_moving =
                *expected > 2 && *expected <= kMostRepeatedRounds && repeats_its_work(module, body, flow, loop);
            if (!pays_by_moving) rounds_to_pay_for = std::max<uint64_t>(*expected, 1);
        }
        const std::optional<Unrolling> unrolling = try_unrolling(rehearsal, loop, limits, rounds_to_pay_for);
        if (!unrolling || growth + unrolling->growth > kMostGrowthOfFunction) continue;
        growth += unrolling->growth;
        rounds[loop.index] = unrolling->rounds;
        last_chosen = loop;
    }
    return rounds;
}

/// A round lies one construct deeper than it did.
bool can_nest_deeper(const Body& body) {
    uint32_t depth = 0;
    for (const Inst& inst : body.insts) {
        if (has(inst.op, kOpener) && ++depth >= kMaxNesting) return false;
        if (inst.op == Op::End) --depth;
    }
    return true;
}

class Unroller final : public RegionCopier {
public:
    Unroller(Module& module, const Body& body, const WordMap<uint32_t>& rounds)
        : RegionCopier(module, body), rounds_(rounds) {}

    /// Whether the builder, too, found each loop to end when its rehearsal did. Otherwise the copy is of no use.
    bool is_whole() const { return is_whole_; }

private:
    InstId copy_construct(InstId opener) override {
        const uint32_t* rounds = rounds_.find(opener.index);
        if (rounds == nullptr) return RegionCopier::copy_construct(opener);
        stand_at(opener);
        rewriter_.set_label(opener, builder_.begin_block());
        Values carried = rewriter_.map_operands(opener);
        for (uint32_t round = 0; round < *rounds && builder_.is_reachable(); ++round) {
            const Value* value = carried.begin();
            for (const InstId id : body_.carried(opener)) rewriter_.replace(id, *value++);
            stand_at(opener);
            round_ = builder_.begin_block();
            copy_region(first_inside(body_, opener));
            carried = builder_.end();
        }
        is_whole_ = is_whole_ && !builder_.is_reachable();
        builder_.unreachable();
        receive(opener, builder_.end());
        return first_after(body_, opener);
    }

    void copy_terminator(InstId exit) override {
        if (body_[exit].op != Op::Continue || !rounds_.find(body_[exit].construct().index)) return copy(exit);
        stand_at(exit);
        builder_.break_to(round_, rewriter_.map_operands(exit));
    }

    const WordMap<uint32_t>& rounds_;
    Label round_;
    bool is_whole_ = true;
};

}  // namespace

bool unroll_loops(Module& module, Function& function, const ControlFlow& flow, Unroll which) {
    const Body& body = function.body;
    const WordMap<uint32_t> rounds = choose_loops(module, body, flow, which);
    if (rounds.size() == 0 || !can_nest_deeper(body)) return false;
    Unroller unroller(module, body, rounds);
    Body unrolled = unroller.run();
    if (unroller.is_whole()) function.body = std::move(unrolled);
    return unroller.is_whole();
}

}  // namespace umber::passes
