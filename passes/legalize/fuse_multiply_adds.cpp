#include "passes/legalize/fuse_multiply_adds.h"

#include <array>

#include "ir/fold/fold.h"
#include "passes/analysis/use_counts.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

class MultiplyAddFuser {
public:
    MultiplyAddFuser(Module& module, Body& body) : module_(module), body_(body) {}

    bool run() {
        bool has_changed = false;
        for (const InstId id : body_.insts.ids()) {
            const Inst& inst = body_[id];
            if (inst.op < Op::Call && inst.op != Op::Nop) last_marker_ = id;
            if ((inst.op != Op::Add && inst.op != Op::Subtract) || (inst.flags & kPrecise) != 0) continue;
            has_changed |= fuse(id, 1) || fuse(id, 0);
        }
        return has_changed;
    }

private:
    /// `side` is the operand of `sum` that may be the product.
    bool fuse(InstId sum, size_t side) {
        const InstId product = body_.operands(sum)[side].inst();
        // One from before a construct would keep two values alive in place of one.
        if (!product || product < last_marker_) return false;
        const Inst& inst = body_[product];
        if ((inst.op != Op::Multiply && inst.op != Op::Scale) || (inst.flags & kPrecise) != 0) return false;
        if (module_.types.scalar_of(inst.type) != TypeTable::kF32 || !is_used_once(product)) return false;

        std::array operands{body_.operands(inst)[0], body_.operands(inst)[1], body_.operands(sum)[1 - side]};
        // Only a constant is spread over the lanes, or negated, for free.
        if (inst.op == Op::Scale) {
            if (!module_.known_bits(operands[1])) return false;
            operands[1] = module_.splat(inst.type, operands[1].constant());
        }
        if (body_[sum].op == Op::Subtract) {
            Value& subtracted = operands[side == 0 ? 2 : 1];
            const ConstantId negated = fold(module_, Op::Negate, inst.type, {&subtracted, 1});
            if (!negated) return false;
            subtracted = negated;
        }

        Inst& fused = body_.insts[sum];
        fused.op = Op::MulAdd;
        fused.first_operand = body_.operand_pool.size();
        fused.operand_count = size32(operands);
        fused.mark_changed();
        body_.operand_pool.append(operands);
        erase_instruction(body_, product);
        return true;
    }

    bool is_used_once(InstId id) {
        if (uses_.empty()) uses_ = count_uses(body_);
        return uses_[id] == 1;
    }

    Module& module_;
    Body& body_;
    IdVector<InstId, uint32_t> uses_;  ///< Counted when first needed. Fusing moves uses, but changes no count.
    InstId last_marker_{0};
};

}  // namespace

bool fuse_multiply_adds(Module& module, Body& body) { return MultiplyAddFuser(module, body).run(); }

}  // namespace umber::passes
