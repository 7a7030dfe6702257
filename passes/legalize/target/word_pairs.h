// The arithmetic of 64-bit integers on pairs of words. Each result is that of the op in `ir/ops.def`.
#pragma once

#include "passes/legalize/target/expression.h"

namespace umber::passes {

struct WordPair {
    Expression low;
    Expression high;

    /// From and to a `uvec2`.
    static WordPair of(ir::Builder& builder, ir::Value vector);
    ir::Value vector(ir::Builder& builder) const;
};

namespace word_pairs {

/// From a bool or an integer of at most 32 bits.
WordPair extend(Expression value, bool is_signed);
WordPair choose(Expression condition, WordPair if_true, WordPair if_false);
Expression is_less(WordPair left, WordPair right, bool is_signed);

WordPair add(WordPair left, WordPair right);
WordPair subtract(WordPair left, WordPair right);
WordPair negate(WordPair value);
WordPair abs(WordPair value);
WordPair sign(WordPair value);
WordPair multiply(WordPair left, WordPair right);
WordPair multiply_high(WordPair left, WordPair right, bool is_signed);
WordPair divide(ir::Builder& builder, WordPair dividend, WordPair divisor, bool is_signed);
WordPair shift_left(WordPair value, Expression count);
WordPair shift_right(WordPair value, Expression count, bool is_signed);

Expression to_f32(WordPair value, bool is_signed);
Expression to_f64(WordPair value, bool is_signed, ir::TypeId f64);
/// From an `f32` or an `f64`, saturating.
WordPair from_float(Expression value, bool is_signed);

}  // namespace word_pairs
}  // namespace umber::passes
