#include "passes/optimize/fold_known_conditions.h"

#include <algorithm>
#include <array>

#include "ir/support/small_vector.h"
#include "passes/optimize/substitution.h"

namespace umber::passes {

using namespace ir;

namespace {

/// How far into a condition's operands the facts are followed.
constexpr uint32_t kMaxDepth = 4;

class ConditionFolder {
public:
    ConditionFolder(Module& module, Body& body, const ControlFlow& flow)
        : module_(module),
          body_(body),
          flow_(flow),
          facts_(body.insts.size()),
          bools_{module.boolean(false), module.boolean(true)} {}

    bool run() {
        for (const InstId id : IdRange<InstId>(flow_.constructs().front().index, body_.insts.size())) {
            const Inst& inst = body_[id];
            if (!learned_.empty() && may_fold(inst)) fold_operands(id);
            if (inst.op >= Op::Call) continue;
            if (has(inst.op, kOpener)) {
                marks_.push_back(learned_.size());
                enter(id, id);
            } else if (has(inst.op, kArm)) {
                forget_region();
                enter(inst.construct(), id);
            } else if (inst.op == Op::End) {
                forget_region();
                marks_.pop_back();
                if (const InstId arm = flow_.only_arm_that_stays(inst.construct())) enter(inst.construct(), arm);
            }
        }
        return has_changed_;
    }

private:
    ConstantId boolean(bool value) const { return bools_[value ? 1 : 0]; }

    void enter(InstId opener, InstId marker) {
        if (body_[opener].op == Op::If) {
            learn(body_.operands(opener)[0], boolean(marker == opener), kMaxDepth);
        } else if (body_[marker].op == Op::Case && body_[marker].operand_count == 1) {
            learn(body_.operands(opener)[0], body_.operands(marker)[0].constant(), kMaxDepth);
        }
    }

    void forget_region() {
        for (; learned_.size() > marks_.back(); learned_.pop_back()) facts_[learned_.back()] = {};
    }

    /// Whether it compares an integer with a constant. Floats that are equal can still differ, in the sign of zero.
    bool is_integer_test(InstId id) const {
        if (body_[id].op != Op::Equal && body_[id].op != Op::NotEqual) return false;
        const Value right = body_.operands(id)[1];
        return module_.known_bits(right) && module_.types[module_.type_of(body_, right)].is_integer();
    }

    void learn(Value value, ConstantId constant, uint32_t depth) {
        const InstId id = value.inst();
        if (!id || facts_[id] || depth == 0) return;
        facts_[id] = constant;
        learned_.push_back(id);
        if (body_[id].type != TypeTable::kBool) return;
        const bool is_true = module_.constants[constant].bits != 0;
        const Op op = body_[id].op;
        const List<Value> operands = body_.operands(id);
        if (op == Op::Not) {
            learn(operands[0], boolean(!is_true), depth - 1);
        } else if (op == (is_true ? Op::And : Op::Or)) {
            for (const Value operand : operands) learn(operand, constant, depth - 1);
        } else if (is_integer_test(id) && is_true == (op == Op::Equal)) {
            learn(operands[0], operands[1].constant(), depth - 1);
        }
    }

    ConstantId known(Value value) const {
        const InstId id = value.inst();
        if (!id) return {};
        if (facts_[id] || !is_integer_test(id)) return facts_[id];
        const InstId tested = body_.operands(id)[0].inst();
        if (!tested) return {};
        if (!facts_[tested]) return known_by_opposite(id);
        return boolean((facts_[tested] == body_.operands(id)[1]) == (body_[id].op == Op::Equal));
    }

    /// `x != 0` where `x == 0` has failed lately, or the other way round.
    ConstantId known_by_opposite(InstId test) const {
        constexpr size_t kMostRecent = 4;
        const Op opposite = body_[test].op == Op::Equal ? Op::NotEqual : Op::Equal;
        for (const InstId other : List<InstId>(learned_).last(std::min(learned_.size(), kMostRecent))) {
            if (body_[other].op == opposite && std::ranges::equal(body_.operands(other), body_.operands(test)))
                return boolean(facts_[other] == boolean(false));
        }
        return {};
    }

    bool may_fold(const Inst& user) const {
        for (const Value operand : body_.operands(user)) {
            if (!operand.inst()) continue;
            const Inst& used = body_[operand.inst()];
            if (used.op == Op::Select || used.type == TypeTable::kBool) return true;
        }
        return user.op == Op::Switch;
    }

    void fold_operands(InstId user) {
        // A constant passed on in place of a value would only hide that the value is unchanged.
        const bool is_exit = has(body_[user].op, kTerminator);
        const List<Value> operands = body_.operands(user);
        for (size_t index = 0; index < operands.size(); ++index) {
            const InstId id = operands[index].inst();
            if (!id) continue;
            Value simpler = chosen_side(id);
            const bool decides = body_[user].op == Op::Switch || (body_[id].type == TypeTable::kBool && !is_exit);
            if (const ConstantId constant = !simpler && decides ? known(id) : ConstantId()) simpler = constant;
            if (!simpler) continue;
            set_operand(body_, user, index, simpler);
            has_changed_ = true;
        }
    }

    /// None unless it is a `select` whose condition is known.
    Value chosen_side(InstId id) const {
        const ConstantId condition = body_[id].op == Op::Select ? known(body_.operands(id)[0]) : ConstantId();
        return condition ? body_.operands(id)[module_.constants[condition].bits != 0 ? 1 : 2] : Value();
    }

    Module& module_;
    Body& body_;
    const ControlFlow& flow_;
    IdVector<InstId, ConstantId> facts_;
    std::array<ConstantId, 2> bools_;
    SmallVector<InstId, 32> learned_;
    SmallVector<size_t> marks_;  ///< The length of `learned_` at the start of each open construct.
    bool has_changed_ = false;
};

}  // namespace

bool fold_known_conditions(Module& module, Function& function, const ControlFlow& flow) {
    if (flow.constructs().empty() || !ConditionFolder(module, function.body, flow).run()) return false;
    refold(module, function);
    return true;
}

}  // namespace umber::passes
