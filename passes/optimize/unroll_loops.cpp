// A loop's rounds are first rehearsed on the constants alone, which costs no more than reading them. So the counter may
// have any type and any step, and the loop any number of other exits.
#include "passes/optimize/unroll_loops.h"

#include <algorithm>

#include "ir/fold/compute.h"
#include "ir/fold/fold.h"
#include "passes/check/check_entry_points.h"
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

struct Unrolling {
    uint32_t rounds = 0;
    uint32_t growth = 0;
};

class Rehearsal {
public:
    Rehearsal(Module& module, const Body& body) : module_(module), body_(body), facts_(body.insts.size()) {}

    /// None if the loop does not end within the limits.
    std::optional<Unrolling> run(InstId loop) {
        const UnrollLimits limits = (body_[loop].flags & kUnroll) != 0 ? kHintedLoopLimits : kPlainLoopLimits;
        loop_ = loop;
        next_.clear();
        for (const Value initial : body_.operands(loop)) next_.push_back(known(initial));
        uint32_t total = 0;
        uint32_t largest = 0;
        for (uint32_t round = 1; round <= limits.rounds; ++round) {
            const std::vector<ConstantId> carried = next_;
            const uint32_t size = run_round(carried);
            total += size;
            largest = std::max(largest, size);
            if (total - largest > limits.growth) break;
            if (!is_continued_) return Unrolling{round, total - largest};
            if (next_ == carried) break;
        }
        return std::nullopt;
    }

private:
    struct Facts {
        ConstantId value;
        // Of an opener.
        bool has_taken_arm = false;
        bool is_left = false;
    };

    /// Gives how many instructions the round would leave.
    uint32_t run_round(List<ConstantId> carried) {
        for (const InstId id : body_.carried(loop_)) facts_[id].value = carried[id.index - loop_.index - 1];
        is_continued_ = false;
        is_reachable_ = true;
        uint32_t size = 0;
        for (InstId id = first_inside(body_, loop_); id < body_[loop_].end(); id = first_inside(body_, id)) {
            const Inst& inst = body_[id];
            if (inst.op == Op::End) {
                is_reachable_ = facts_[inst.construct()].is_left;
            } else if (has(inst.op, kArm)) {
                begin_arm(inst.construct(), id);
            } else if (!is_reachable_) {
                if (has(inst.op, kOpener)) id = inst.end();
            } else if (has(inst.op, kOpener)) {
                open(id);
                ++size;
            } else if (has(inst.op, kTerminator)) {
                leave(inst);
            } else if (!(facts_[id].value = compute(inst))) {
                ++size;
            }
        }
        return size;
    }

    void open(InstId opener) {
        facts_[opener] = {};
        if (body_[opener].op == Op::If) begin_arm(opener, opener);
        if (body_[opener].op != Op::Loop) return;
        for (const InstId id : body_.carried(opener)) facts_[id].value = {};
    }

    void begin_arm(InstId opener, InstId arm) {
        const ConstantId selector = known(body_.operands(opener)[0]);
        const List<Value> cases = body_.operands(arm);
        const bool is_selected = arm == opener ? selector == module_.boolean(true)
                                               : cases.empty() || std::ranges::count(cases, Value(selector)) != 0;
        is_reachable_ = !selector || (is_selected && !facts_[opener].has_taken_arm);
        facts_[opener].has_taken_arm |= is_reachable_;
    }

    void leave(const Inst& exit) {
        is_reachable_ = false;
        const InstId target = exit.construct();
        const List<Value> passed = body_.operands(exit);
        const auto receive = [&](ConstantId& merge, size_t index, bool is_first) {
            merge = is_first || merge == known(passed[index]) ? known(passed[index]) : ConstantId();
        };
        if (exit.op == Op::Continue && target == loop_) {
            for (size_t index = 0; index < passed.size(); ++index) receive(next_[index], index, !is_continued_);
            is_continued_ = true;
        } else if (exit.op == Op::Break && target > loop_) {
            size_t index = 0;
            for (const InstId result : body_.results(target)) {
                receive(facts_[result].value, index++, !facts_[target].is_left);
            }
            facts_[target].is_left = true;
        }
    }

    /// What earlier rehearsals have found outside this loop held for one round of theirs alone.
    ConstantId known(Value value) const {
        if (const InstId id = value.inst()) return id > loop_ ? facts_[id].value : ConstantId();
        const ConstantId id = value.constant();
        return id && !module_.is_undefined(id) && !module_.constants[id].is_specialized() ? id : ConstantId();
    }

    ConstantId compute(const Inst& inst) {
        if (inst.op != Op::Extract && !is_arithmetic(inst.op)) return {};
        Values operands;
        for (const Value operand : body_.operands(inst)) {
            operands.push_back(known(operand) ? Value(known(operand)) : Value());
        }
        if (inst.op == Op::Extract) {
            return operands[0] ? known(module_.member(operands[0].constant(), inst.immediate)) : ConstantId();
        }
        // The loop's test may have been merged with another, on which nothing is known.
        if (inst.type == TypeTable::kBool && (inst.op == Op::And || inst.op == Op::Or)) {
            const ConstantId deciding = module_.boolean(inst.op == Op::Or);
            if (operands[0] == deciding || operands[1] == deciding) return deciding;
        }
        if (inst.op == Op::Select) {
            const std::optional<uint64_t> condition = module_.known_bits(operands[0]);
            return condition ? operands[*condition != 0 ? 1 : 2].constant() : ConstantId();
        }
        if (std::find(operands.begin(), operands.end(), Value()) != operands.end()) return {};
        return fold(module_, inst.op, inst.type, operands);
    }

    Module& module_;
    const Body& body_;
    IdVector<InstId, Facts> facts_;
    InstId loop_;
    std::vector<ConstantId> next_;  ///< The carried values on which all the round's `continue`s agree.
    bool is_continued_ = false;
    bool is_reachable_ = true;
};

/// Maps each loop to its number of rounds. None of them holds another.
WordMap<uint32_t> choose_loops(Module& module, const Body& body) {
    WordMap<uint32_t> rounds;
    Rehearsal rehearsal(module, body);
    InstId last_chosen(0);
    uint32_t growth = 0;
    uint32_t depth = 0;
    for (const Inst& inst : body.insts) {
        // A round lies one construct deeper than it did.
        if (has(inst.op, kOpener) && ++depth >= kMaxNesting) return {};
        if (inst.op != Op::End) continue;
        --depth;
        const InstId loop = inst.construct();
        if (body[loop].op != Op::Loop || last_chosen > loop) continue;
        const std::optional<Unrolling> unrolling = rehearsal.run(loop);
        if (!unrolling || growth + unrolling->growth > kMostGrowthOfFunction) continue;
        growth += unrolling->growth;
        rounds[loop.index] = unrolling->rounds;
        last_chosen = loop;
    }
    return rounds;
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

bool unroll_loops(Module& module, Function& function, const ControlFlow& flow) {
    const Body& body = function.body;
    if (std::ranges::none_of(flow.constructs(), [&](InstId id) { return body[id].op == Op::Loop; })) return false;
    const WordMap<uint32_t> rounds = choose_loops(module, body);
    if (rounds.size() == 0) return false;
    Unroller unroller(module, body, rounds);
    Body unrolled = unroller.run();
    if (unroller.is_whole()) function.body = std::move(unrolled);
    return unroller.is_whole();
}

}  // namespace umber::passes
