// Subgroup operations. Most are one instruction, which `ir/ops.def` names; the first four read builtin inputs.
#include <algorithm>

#include "backends/spirv/function_writer.h"

namespace umber::spirv {
namespace {

using ir::Op;

/// In the order of `ir::LaneRange`.
constexpr spv::GroupOperation kGroupOperations[] = {spv::GroupOperationReduce, spv::GroupOperationInclusiveScan,
                                                    spv::GroupOperationExclusiveScan,
                                                    spv::GroupOperationClusteredReduce};

Feature feature_of(Op op) {
    if (const std::optional<ir::SubgroupArithmetic> arithmetic = ir::subgroup_arithmetic(op)) {
        return arithmetic->range == ir::LaneRange::Cluster ? Feature::SubgroupClustered : Feature::SubgroupArithmetic;
    }
    switch (op) {
        case Op::SubgroupAny:
        case Op::SubgroupAll:
        case Op::SubgroupAllEqual: return Feature::SubgroupVote;
        case Op::SubgroupBallot:
        case Op::SubgroupBallotRank:
        case Op::SubgroupBroadcastFirst:
        case Op::SubgroupBroadcast: return Feature::SubgroupBallot;
        case Op::SubgroupShuffle:
        case Op::SubgroupShuffleXor: return Feature::SubgroupShuffle;
        case Op::SubgroupShuffleUp:
        case Op::SubgroupShuffleDown: return Feature::SubgroupShuffleRelative;
        case Op::SubgroupQuadBroadcast:
        case Op::SubgroupQuadSwap: return Feature::SubgroupQuad;
        default: return Feature::SubgroupBasic;
    }
}

}  // namespace

Word FunctionWriter::subgroup(const ir::Inst& inst) {
    Op op = inst.op;
    // Only a constant lane can be broadcast without a feature of its own.
    if (op == Op::SubgroupBroadcast && !module_.known_bits(body_->operands(inst)[1])) op = Op::SubgroupShuffle;
    sections_.require(Feature::SubgroupBasic);
    sections_.require(feature_of(op));
    uses_.has_subgroup_op = true;
    uses_.has_quad_op |= feature_of(op) == Feature::SubgroupQuad;
    if (op <= Op::SubgroupCount) return subgroup_input(op);
    if (op == Op::SubgroupBarrier) {
        barrier(op);
        return 0;
    }

    const Numeric type = inst.operand_count == 0 ? kU32 : numeric(operand_type(inst, 0));
    declarations_.require_arithmetic(type);
    if (type.is_narrow() || (type.bits == 64 && !type.is_float())) sections_.require(Feature::SubgroupExtendedTypes);

    WordList operands{declarations_.u32(spv::ScopeSubgroup)};
    if (const std::optional<ir::SubgroupArithmetic> arithmetic = ir::subgroup_arithmetic(op)) {
        operands.push_back(kGroupOperations[static_cast<size_t>(arithmetic->range)]);
    }
    if (op == Op::SubgroupBallotRank) operands.push_back(spv::GroupOperationExclusiveScan);
    operands.append(values(body_->operands(inst)));
    return typed(opcode(op, type).core(), inst, operands);
}

Word FunctionWriter::subgroup_input(Op op) {
    const Word type = declarations_.type(kU32);
    // An integer input must be `Flat` in a fragment shader and must not be in a vertex shader, so a function that both
    // may call can use neither variable. It counts the lanes of a full ballot instead.
    if (!stage_ && op <= Op::SubgroupLane) {
        sections_.require(Feature::SubgroupBallot);
        const Word scope = declarations_.u32(spv::ScopeSubgroup);
        const Word full = declarations_.constant(Numeric{.lanes = 4}, UINT32_MAX);
        const spv::GroupOperation range =
            op == Op::SubgroupSize ? spv::GroupOperationReduce : spv::GroupOperationExclusiveScan;
        return instruction(spv::OpGroupNonUniformBallotBitCount, type, {scope, range, full});
    }
    const Word variable = globals_.subgroup_input(op, stage_ == ir::Stage::Vertex);
    add_once(uses_.subgroup_inputs, variable);
    const auto traces = [](const ir::EntryPoint& entry) { return ir::stages::kRayTracing.contains(entry.stage); };
    if (has_memory_model() && std::ranges::any_of(module_.entry_points, traces)) {
        return instruction(spv::OpLoad, type, {variable, spv::MemoryAccessVolatileMask});
    }
    return instruction(spv::OpLoad, type, {variable});
}

}  // namespace umber::spirv
