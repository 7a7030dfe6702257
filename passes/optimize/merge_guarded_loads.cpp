#include "passes/optimize/merge_guarded_loads.h"

#include <algorithm>
#include <vector>

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

/// How far a read may move, in instructions. Its value takes a register all that way.
constexpr uint32_t kFarthestMove = 64;

class GuardedLoadMerger {
public:
    GuardedLoadMerger(Module& module, const Body& body) : module_(module), body_(body) {}

    bool plan() {
        for (const InstId id : body_.insts.ids()) {
            if (body_[id].op == Op::If && !is_follower(id) && only_loads(id)) find_followers(id);
        }
        return followers_.size() != 0;
    }

    Body rewrite() const {
        Builder builder(module_);
        Rewriter rewriter(builder, body_);
        for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
            const Group* group = body_[id].op == Op::If ? groups_.find(id.index) : nullptr;
            if (group != nullptr) write_group(builder, rewriter, *group);
            if (group != nullptr || (body_[id].op == Op::If && is_follower(id))) {
                id = body_[id].end();
            } else {
                rewriter.copy(id);
            }
        }
        return builder.finish();
    }

private:
    using Group = SmallVector<InstId, 4>;

    bool is_follower(InstId id) const { return followers_.find(id.index) != nullptr; }
    InstId exit_of_then(InstId choice) const { return InstId(body_[choice].next_arm.index - 1); }
    InstId exit_of_else(InstId choice) const { return InstId(body_[choice].end().index - 1); }
    IdRange<InstId> work_of(InstId choice) const { return {choice.index + 1, exit_of_then(choice).index}; }

    /// Whether an `if` yields what its first arm loads, or else constants.
    bool only_loads(InstId choice) const {
        const auto yields = [&](InstId exit) {
            return body_[exit].op == Op::Break && body_[exit].construct() == choice && body_[exit].operand_count != 0;
        };
        const InstId otherwise = exit_of_else(choice);
        if (otherwise.index != body_[choice].next_arm.index + 1 || !yields(otherwise) || !yields(exit_of_then(choice)))
            return false;
        if (std::ranges::any_of(body_.operands(otherwise), [](Value value) { return !value.constant(); })) return false;
        bool has_load = false;
        for (const InstId id : work_of(choice)) {
            const Op op = body_[id].op;
            has_load |= op == Op::Load;
            const bool takes_apart = op == Op::FieldPointer || op == Op::ElementPointer || op == Op::Extract;
            if (op != Op::Load && op != Op::Construct && op != Op::Nop && !takes_apart) return false;
        }
        return has_load;
    }

    bool is_immutable(Value pointer) const {
        const GlobalId root = body_.root_of(pointer).global();
        return root && module_.globals[root].is_immutable() && !module_.globals[root].is_coherent &&
               !module_.globals[root].is_aliased;
    }

    bool can_join(InstId choice, InstId leader, bool follows_effect) const {
        if (body_.operands(choice)[0] != body_.operands(leader)[0] || !only_loads(choice)) return false;
        const auto is_at_hand = [&](Value value) {
            return !value.inst() || value.inst() < leader || value.inst() > choice;
        };
        for (const InstId id : work_of(choice)) {
            if (!std::ranges::all_of(body_.operands(id), is_at_hand)) return false;
            if (follows_effect && body_[id].op == Op::Load && !is_immutable(body_.operands(id)[0])) return false;
        }
        return std::ranges::all_of(body_.operands(exit_of_then(choice)), is_at_hand);
    }

    bool stays_after(InstId terminator, InstId leader) const {
        const Inst& inst = body_[terminator];
        return (inst.op == Op::Break || inst.op == Op::Continue) && inst.construct() > leader;
    }

    void find_followers(InstId leader) {
        Group group{leader};
        bool follows_effect = false;
        uint32_t depth = 0;
        const uint32_t first = body_[leader].end().index + 1;
        for (const InstId id : IdRange<InstId>(first, std::min(first + kFarthestMove, body_.insts.size()))) {
            const Op op = body_[id].op;
            // An exit may be all that keeps a later read within its array, whose own check has then been proved away.
            if (has(op, kTerminator) && !stays_after(id, leader)) break;
            if (depth == 0 && op == Op::If && !is_follower(id) && can_join(id, leader, follows_effect)) {
                group.push_back(id);
                followers_[id.index] = true;
            }
            follows_effect |= has(op, kEffect);
            if (has(op, kOpener)) ++depth;
            if (op == Op::End) --depth;
        }
        if (group.size() > 1) groups_[leader.index] = group;
    }

    void write_group(Builder& builder, Rewriter& rewriter, const Group& group) const {
        Values loaded, otherwise;
        const Label choice = builder.begin_if(rewriter.map(body_.operands(group[0])[0]));
        for (const InstId member : group) {
            for (const InstId id : work_of(member)) {
                builder.set_span(body_.spans[id]);
                builder.set_flags(body_[id].flags);
                rewriter.copy(id);
            }
            loaded.append(rewriter.map_operands(exit_of_then(member)));
            otherwise.append(body_.operands(exit_of_else(member)));
        }
        builder.break_to(choice, loaded);
        builder.begin_else();
        builder.break_to(choice, otherwise);
        const Values results = builder.end();
        const Value* next = results.begin();
        for (const InstId member : group) {
            for (const InstId result : body_.results(member)) rewriter.replace(result, *next++);
        }
    }

    Module& module_;
    const Body& body_;
    WordMap<Group> groups_;  ///< By the first of each.
    WordMap<bool> followers_;
};

}  // namespace

bool merge_guarded_loads(Module& module, Function& function) {
    GuardedLoadMerger merger(module, function.body);
    if (!merger.plan()) return false;
    function.body = merger.rewrite();
    return true;
}

}  // namespace umber::passes
