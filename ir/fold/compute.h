// What each pure op on numbers computes. The constant folder and the evaluator both come here.
#pragma once

#include "ir/op.h"
#include "ir/types.h"

namespace umber::ir {

/// The shape of a scalar, a vector or a matrix.
struct NumberShape {
    static constexpr uint32_t kMostScalars = 16;

    TypeKind kind = TypeKind::Void;  ///< Of its scalars; void if the type is none of the three.
    uint8_t width = 0;               ///< 1 for a bool.
    uint8_t rows = 1;
    uint8_t columns = 1;

    uint32_t count() const { return uint32_t{rows} * columns; }
};

NumberShape shape_of(const TypeTable& types, TypeId type);

struct Numbers {
    NumberShape shape;
    const uint64_t* bits = nullptr;  ///< Of each scalar, column by column.
};

/// In order of severity.
enum class Computed : uint8_t {
    Exact,
    Unspecified,  ///< GPUs differ here, as for `sqrt(-1)`. The result is the one that Rust gives.
    Fault,        ///< There is no result.
};

/// Whether `compute` knows `op`.
constexpr bool is_arithmetic(Op op) {
    return op >= Op::ExtractLane && op != Op::Shuffle && has(op, kPure) && !has(op, kGpuState);
}

/// Writes each scalar of the result to `out`, which overlaps no operand.
Computed compute(Op op, NumberShape result, List<Numbers> operands, uint64_t* out);

/// One lane of an op on integers or bools that works lane by lane. Operands that it lacks are ignored.
Computed compute_integer(Op op, NumberShape shape, uint64_t a, uint64_t b, uint64_t c, uint64_t& out);
/// The same for floats.
Computed compute_float(Op op, uint32_t width, uint64_t a, uint64_t b, uint64_t c, uint64_t& out);
/// The ops on whole vectors and matrices of floats.
Computed compute_geometry(Op op, NumberShape result, List<Numbers> operands, uint64_t* out);

}  // namespace umber::ir
