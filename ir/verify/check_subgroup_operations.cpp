// The typing rules of the ops on subgroups.
#include <bit>

#include "ir/verify/operation_rules.h"

namespace umber::ir {
namespace {

class SubgroupOperationChecker : OperationRules {
public:
    SubgroupOperationChecker(const Checker& checker, const Body& body, const Inst& inst)
        : OperationRules(checker, body, inst) {}

    void run() const {
        switch (inst_.op) {
            case Op::SubgroupSize:
            case Op::SubgroupLane:
            case Op::SubgroupId:
            case Op::SubgroupCount: return check_signature({}, TypeTable::kU32);
            case Op::SubgroupBarrier: return check_signature({}, TypeTable::kVoid);
            case Op::SubgroupElect: return check_signature({}, TypeTable::kBool);
            case Op::SubgroupAny:
            case Op::SubgroupAll: return check_signature({TypeTable::kBool}, TypeTable::kBool);
            case Op::SubgroupAllEqual: same_operands(1); return require_result(TypeTable::kBool);
            case Op::SubgroupBallot: return check_lanes(TypeTable::kBool, 1, TypeTable::kU32, 4);
            case Op::SubgroupBallotRank: return check_lanes(TypeTable::kU32, 4, TypeTable::kU32, 1);
            case Op::SubgroupBroadcast:
            case Op::SubgroupShuffle:
            case Op::SubgroupShuffleXor:
            case Op::SubgroupShuffleUp:
            case Op::SubgroupShuffleDown: check_lane_operand(); return;
            case Op::SubgroupQuadBroadcast:
                return require_operand(1, check_lane_operand().value_or(4) < 4, "a literal below 4");
            case Op::SubgroupQuadSwap:
                return require_operand(1, check_lane_operand().value_or(3) < 3, "a literal below 3");
            default: break;
        }
        const std::optional<SubgroupArithmetic> arithmetic = subgroup_arithmetic(inst_.op);
        if (!arithmetic || arithmetic->range != LaneRange::Cluster) return require_result(same_operands(1));
        require_operand(1, std::has_single_bit(check_lane_operand().value_or(0)), "a literal power of two");
    }

private:
    /// Checks an op that takes a value and a `u32`, and gives that number if it is a literal.
    std::optional<uint64_t> check_lane_operand() const {
        require_count(2);
        check_signature({first_lanes(), TypeTable::kU32}, operand(0));
        return checker_.module.known_bits(operands_[1]);
    }
};

}  // namespace

void check_subgroup_operation(const Checker& checker, const Body& body, const Inst& inst) {
    SubgroupOperationChecker(checker, body, inst).run();
}

}  // namespace umber::ir
