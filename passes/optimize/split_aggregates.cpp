#include "passes/optimize/split_aggregates.h"

#include <algorithm>

#include "ir/rewriter.h"
#include "passes/optimize/pieces.h"

namespace umber::passes {

using namespace ir;

namespace {

class Splitter {
public:
    Splitter(Module& module, const Body& body)
        : types_(module.types), body_(body), builder_(module), rewriter_(builder_, body) {}

    Body run() {
        constexpr OpSet kStops{Op::Loop, Op::End, Op::Break, Op::Continue, Op::Select};
        for (InstId id = rewriter_.first(kStops); id; id = rewriter_.next(id, kStops)) rewrite(id);
        return builder_.finish();
    }

private:
    void rewrite(InstId id) {
        const InstId construct = body_[id].construct();
        switch (body_[id].op) {
            case Op::Loop: {
                Values carried;
                rewriter_.set_label(id, builder_.begin_loop(split_operands(id), carried));
                return receive(body_.carried(id), carried);
            }
            case Op::End: return receive(body_.results(construct), builder_.end());
            case Op::Break: return builder_.break_to(rewriter_.label(construct), split_operands(id));
            case Op::Continue: return builder_.continue_to(rewriter_.label(construct), split_operands(id));
            case Op::Select: return falls_into_pieces(types_, body_[id].type) ? split_select(id) : rewriter_.copy(id);
            default: return rewriter_.copy(id);
        }
    }

    Values split_operands(InstId id) { return pieces_of(builder_, rewriter_.map_operands(id)); }

    void receive(IdRange<InstId> merges, const Values& values) {
        if (!builder_.is_reachable()) return;
        const Value* pieces = values.begin();
        for (const InstId merge : merges) {
            const Value value = join_pieces(builder_, body_[merge].type, pieces);
            builder_.suggest_name(value, body_[merge].name());
            rewriter_.replace(merge, value);
        }
    }

    void split_select(InstId id) {
        const Values operands = rewriter_.map_operands(id);
        Values chosen = pieces_of(builder_, {&operands[1], 1});
        const Values if_false = pieces_of(builder_, {&operands[2], 1});
        for (size_t index = 0; index < chosen.size(); ++index) {
            chosen[index] = builder_.select(operands[0], chosen[index], if_false[index]);
        }
        const Value* pieces = chosen.begin();
        rewriter_.replace(id, join_pieces(builder_, body_[id].type, pieces));
    }

    const TypeTable& types_;
    const Body& body_;
    Builder builder_;
    Rewriter rewriter_;
};

}  // namespace

bool split_aggregates(Module& module, Function& function) {
    const auto merges_aggregate = [&](const Inst& inst) {
        const bool merges = is_merge_op(inst.op) || inst.op == Op::Select;
        return merges && falls_into_pieces(module.types, inst.type);
    };
    if (std::ranges::none_of(function.body.insts, merges_aggregate)) return false;
    function.body = Splitter(module, function.body).run();
    return true;
}

}  // namespace umber::passes
