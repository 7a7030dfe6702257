#include <algorithm>
#include <bit>
#include <limits>

#include "backends/interpreter/subgroup.h"
#include "ir/scalar_bits.h"

namespace umber::interpreter {

using ir::LaneRange;
using ir::Op;
using ir::TypeKind;

namespace {

uint64_t apply(Op op, ir::NumberShape shape, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    if (shape.kind == TypeKind::Float) {
        ir::compute_float(op, shape.width, a, b, b, result);
    } else {
        ir::compute_integer(op, shape, a, b, b, result);
    }
    return result;
}

uint64_t identity(Op op, ir::NumberShape shape) {
    if (shape.kind == TypeKind::Float) {
        constexpr double kInfinity = std::numeric_limits<double>::infinity();
        const double extreme = op == Op::Min ? kInfinity : -kInfinity;
        return ir::float_bits(op == Op::Add ? 0 : op == Op::Multiply ? 1 : extreme, shape.width);
    }
    const uint64_t least = shape.kind == TypeKind::Signed ? ir::sign_bit(shape.width) : 0;
    switch (op) {
        case Op::Multiply: return 1;
        case Op::Min: return least ^ ir::width_mask(shape.width);
        case Op::Max: return least;
        case Op::And: return ir::width_mask(shape.width);
        default: return 0;
    }
}

/// It may not exist.
uint64_t source_lane(Op op, uint64_t lane, uint64_t operand, LaneMask group) {
    switch (op) {
        case Op::SubgroupBroadcastFirst: return first_lane(group);
        case Op::SubgroupShuffleXor: return lane ^ operand;
        case Op::SubgroupShuffleUp: return lane - operand;
        case Op::SubgroupShuffleDown: return lane + operand;
        case Op::SubgroupQuadBroadcast: return lane - lane % 4 + operand;
        case Op::SubgroupQuadSwap: return lane ^ (operand + 1);
        default: return operand;
    }
}

}  // namespace

void Subgroup::collective(const Step& step) {
    if (step.op == Op::SubgroupQuadBroadcast || step.op == Op::SubgroupQuadSwap) return exchange(step, active_);
    // Helpers keep to themselves, so that no result depends on them and none is elected to write memory.
    for (const LaneMask group : {active_ & live_, active_ & ~live_}) {
        if (group != 0) collective_among(step, group);
    }
}

void Subgroup::fill(Cell cell, uint64_t bits, LaneMask group) {
    for (const uint32_t lane : LanesOf{group}) lanes(cell)[lane] = bits;
}

void Subgroup::collective_among(const Step& step, LaneMask group) {
    if (const auto arithmetic = ir::subgroup_arithmetic(step.op)) return combine(step, *arithmetic, group);
    const uint32_t size = machine_.options.subgroup_size;
    uint64_t* out = lanes(step.out);
    switch (step.op) {
        case Op::SubgroupSize: return fill(step.out, size, group);
        case Op::SubgroupId: return fill(step.out, first_invocation_ / size, group);
        case Op::SubgroupCount: return fill(step.out, machine_.subgroup_count, group);
        case Op::SubgroupLane:
            for (const uint32_t lane : LanesOf{group}) out[lane] = lane;
            return;
        case Op::SubgroupBarrier: return machine_.ordering.subgroup_barrier(first_invocation_, group);
        case Op::SubgroupElect:
            fill(step.out, 0, group);
            out[first_lane(group)] = 1;
            return;
        case Op::SubgroupAny: return fill(step.out, (lanes_where(step.a) & group) != 0 ? 1 : 0, group);
        case Op::SubgroupAll: return fill(step.out, (lanes_where(step.a) & group) == group ? 1 : 0, group);
        case Op::SubgroupAllEqual: return fill(step.out, all_equal(step, group) ? 1 : 0, group);
        case Op::SubgroupBallot: {
            LaneMask votes = lanes_where(step.a) & group;
            for (Cell word = 0; word < 4; ++word, votes >>= 32) fill(step.out + word, votes & UINT32_MAX, group);
            return;
        }
        case Op::SubgroupBallotRank:
            for (const uint32_t lane : LanesOf{group}) {
                const LaneMask votes = lanes(step.a)[lane] | lanes(step.a + 1)[lane] << 32;
                out[lane] = static_cast<uint64_t>(std::popcount(votes & lowest_lanes(lane)));
            }
            return;
        default: return exchange(step, group);
    }
}

bool Subgroup::all_equal(const Step& step, LaneMask group) {
    for (Cell component = 0; component < step.a_shape.rows; ++component) {
        const uint64_t* values = lanes(step.a + component);
        for (const uint32_t lane : LanesOf{group}) {
            if (apply(Op::Equal, step.a_shape, values[lane], values[first_lane(group)]) == 0) return false;
        }
    }
    return true;
}

/// Reading an absent lane is no fault, since programs often discard that result. It gives the lane's own value.
void Subgroup::exchange(const Step& step, LaneMask group) {
    for (const uint32_t lane : LanesOf{group}) {
        uint64_t source = source_lane(step.op, lane, lanes(step.b)[lane], group);
        if (source >= kMaxLanes || (group >> source & 1) == 0) source = lane;
        for (Cell component = 0; component < step.shape.rows; ++component) {
            lanes(step.out + component)[lane] = lanes(step.a + component)[source];
        }
    }
}

void Subgroup::combine(const Step& step, ir::SubgroupArithmetic arithmetic, LaneMask group) {
    const auto [op, range] = arithmetic;
    const auto cluster_size =
        static_cast<uint32_t>(range == LaneRange::Cluster ? std::min<uint64_t>(*lanes(step.b), kMaxLanes) : kMaxLanes);
    for (Cell component = 0; component < step.shape.rows; ++component) {
        const uint64_t* values = lanes(step.a + component);
        uint64_t* out = lanes(step.out + component);
        for (uint32_t start = 0; start < width_; start += cluster_size) {
            const LaneMask cluster = group & lowest_lanes(cluster_size) << start;
            uint64_t total = identity(op, step.shape);
            for (const uint32_t lane : LanesOf{cluster}) {
                const uint64_t below = total;
                total = lane == first_lane(cluster) ? values[lane] : apply(op, step.shape, total, values[lane]);
                out[lane] = range == LaneRange::Exclusive ? below : total;
            }
            if (range == LaneRange::All || range == LaneRange::Cluster) fill(step.out + component, total, cluster);
        }
    }
}

}  // namespace umber::interpreter
