#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/stage.h"

namespace umber::ir {

enum class Op : uint16_t {
#define UMBER_OP(Name, ...) Name,
#include "ir/ops.def"
};

/// The typing rule that the verifier applies. T is a scalar or a vector.
enum class OpShape : uint8_t {
    Special,        ///< The op has a rule of its own.
    Unary,          ///< (T) -> T
    Binary,         ///< (T, T) -> T
    Ternary,        ///< (T, T, T) -> T
    Comparison,     ///< (T, T) -> a bool for each lane
    Predicate,      ///< (T) -> a bool for each lane
    Reduction,      ///< (T) -> T's scalar
    PairReduction,  ///< (T, T) -> T's scalar
    Conversion,     ///< (T) -> as many lanes of another scalar
    Pack2,          ///< (two f32) -> u32
    Pack4,
    Unpack2,  ///< (u32) -> two f32
    Unpack4,
    Atomic,       ///< (pointer to T, T) -> T
    Subgroup,     ///< An op on the subgroup; `ops.def` gives each one's rule.
    Ray,          ///< Likewise, an op on rays.
    Cooperative,  ///< An op on cooperative matrices, likewise.
};

/// The flags of an op that only some stages have. They are the stages that lack it, above the 32 bits of the others.
constexpr uint64_t only_in(StageSet stages) { return uint64_t{(~stages).bits()} << 32; }

enum OpFlags : uint64_t {
    kPure = 1U << 0,        ///< Depends on its operands alone: can be merged with its twin, moved and removed.
    kReads = 1U << 1,       ///< Reads memory that can change: can be removed, but not merged or moved across a write.
    kEffect = 1U << 2,      ///< Cannot be removed.
    kConvergent = 1U << 3,  ///< Involves other invocations, so no pass moves it across control flow.
    kMayFault = 1U << 4,    ///< Faults on some integer operands, so it does not run earlier than it was asked to.
    kGpuState = 1U << 5,    ///< Cannot run at compile time.
    kCommutative = 1U << 6,
    kMixesLanes = 1U << 7,  ///< Has a lane-by-lane shape, yet each lane of the result depends on all of them.
    kOpener = 1U << 8,
    kArm = 1U << 9,
    kTerminator = 1U << 10,
    kCheck = 1U << 11,  ///< Only detects a fault.
    kOnly32Bits = 1U << 14,
    kNoF64 = 1U << 15,
    kSynchronizes = 1U << 16,  ///< No access to shared memory is forwarded across it.

    kFragmentOnly = only_in(Stage::Fragment),
    kComputeOnly = only_in(Stage::Compute),
    kWorkgroupOnly = only_in(stages::kWorkgroup),

    kDerivative = kConvergent | kGpuState | kFragmentOnly,
    kCollective = kConvergent | kGpuState,
    kAtomic = kEffect | kGpuState | kSynchronizes,
    kBarrier = kEffect | kGpuState | kSynchronizes | kConvergent | kWorkgroupOnly,
};

struct OpInfo {
    std::string_view text;
    OpShape shape;
    uint64_t flags;
};

inline constexpr OpInfo kOpTable[] = {
#define UMBER_OP(Name, text, shape, flags, ...) {text, OpShape::shape, flags},
#include "ir/ops.def"
};

constexpr const OpInfo& info(Op op) { return kOpTable[static_cast<uint16_t>(op)]; }
/// Whether `op` has all of `flags`.
constexpr bool has(Op op, uint64_t flags) { return (info(op).flags & flags) == flags; }
/// The stages that may run `op`.
constexpr StageSet stages_of(Op op) { return ~StageSet::from_bits(static_cast<uint32_t>(info(op).flags >> 32)); }
std::optional<Op> op_named(std::string_view text);

/// Whether `op` makes a pointer from the one that is its first operand.
constexpr bool is_pointer_step(Op op) { return op >= Op::FieldPointer && op <= Op::Unsize; }
/// Whether `op` takes its value from the exits that lead to it.
constexpr bool is_merge_op(Op op) { return op == Op::Carried || op == Op::Result; }
/// Whether `op` is an atomic on what its first operand points to.
constexpr bool is_memory_atomic(Op op) { return op >= Op::AtomicLoad && op <= Op::AtomicCompareExchange; }

/// Whether a pipeline can compute `op` from specialization constants that are integers or bools.
bool can_specialize(Op op);

/// Which lanes a subgroup's arithmetic combines.
enum class LaneRange : uint8_t { All, Inclusive, Exclusive, Cluster };

struct SubgroupArithmetic {
    Op combine;  ///< `Add`, `Multiply`, `Min`, `Max`, `And`, `Or` or `Xor`.
    LaneRange range;
};

/// None if `op` is not one of the subgroup's reductions and scans.
std::optional<SubgroupArithmetic> subgroup_arithmetic(Op op);

/// A shuffle's immediate has four bits for each lane of the result, which count through both operands' lanes.
constexpr uint32_t shuffle_lane(uint32_t immediate, uint32_t lane) { return immediate >> (4 * lane) & 15; }
constexpr uint32_t shuffle_bits(uint32_t lane, uint32_t source) { return source << (4 * lane); }

}  // namespace umber::ir
