#include "passes/legalize/target/word_pairs.h"

namespace umber::passes {

using namespace ir;

WordPair WordPair::of(Builder& builder, Value vector) {
    const Expression words(builder, vector);
    return {words[0], words[1]};
}

Value WordPair::vector(Builder& builder) const {
    return builder.emit(Op::Construct, builder.module().types.vector(kU32, 2), {low.value(), high.value()});
}

namespace word_pairs {
namespace {

/// All ones if the word's highest bit is set, and else zero.
Expression sign_mask(Expression word) { return (word.bitcast(kI32) >> 31).bitcast(kU32); }
Expression is_negative(WordPair value) { return value.high.bitcast(kI32) < 0; }
WordPair zero_like(WordPair value) { return {value.low.integer(0), value.low.integer(0)}; }
WordPair from_low(Expression word) { return {word, word.integer(0)}; }
WordPair product(Expression left, Expression right) { return {left * right, left.apply(Op::MultiplyHigh, right)}; }

WordPair negate_if(Expression condition, WordPair value) { return choose(condition, negate(value), value); }

/// Long division. The dividend's bits leave at the top of the pair that the quotient's enter at the bottom.
WordPair divide_unsigned(Builder& builder, WordPair dividend, WordPair divisor) {
    const Value zero = builder.module().u32(0);
    const Label done = builder.begin_block();
    builder.begin_if((dividend.high | divisor.high).is_zero().value());
    builder.break_to(done, Values{dividend.low.apply(Op::Divide, divisor.low).value(), zero});
    builder.end();

    Values carried;
    const Label loop =
        builder.begin_loop(Values{zero, dividend.low.value(), dividend.high.value(), zero, zero}, carried);
    const Expression step(builder, carried[0]);
    WordPair bits{{builder, carried[1]}, {builder, carried[2]}};
    WordPair rest{{builder, carried[3]}, {builder, carried[4]}};
    builder.begin_if((step < 64).value());
    builder.begin_else();
    builder.break_to(loop, Values{bits.low.value(), bits.high.value()});
    builder.end();
    rest = shift_left(rest, step.integer(1));
    rest.low = rest.low | bits.high >> 31;
    const Expression fits = ~is_less(rest, divisor, false);
    rest = choose(fits, subtract(rest, divisor), rest);
    bits = shift_left(bits, step.integer(1));
    bits.low = bits.low | fits.convert(kU32);
    builder.continue_to(
        loop, Values{(step + 1).value(), bits.low.value(), bits.high.value(), rest.low.value(), rest.high.value()});
    builder.break_to(done, builder.end());

    const Values quotient = builder.end();
    return {{builder, quotient[0]}, {builder, quotient[1]}};
}

}  // namespace

WordPair extend(Expression value, bool is_signed) {
    const Expression low = value.convert(kU32);
    return {low, is_signed ? sign_mask(low) : low.integer(0)};
}

WordPair choose(Expression condition, WordPair if_true, WordPair if_false) {
    return {condition.choose(if_true.low, if_false.low), condition.choose(if_true.high, if_false.high)};
}

Expression is_less(WordPair left, WordPair right, bool is_signed) {
    const Expression left_high = left.high.bitcast(is_signed ? kI32 : kU32);
    const Expression by_high = left_high < right.high.bitcast(left_high.type());
    const Expression by_low = left.low < right.low;
    return by_high | (left.high.apply(Op::Equal, right.high) & by_low);
}

WordPair add(WordPair left, WordPair right) {
    const Expression low = left.low + right.low;
    const Expression carry = (low < left.low).convert(kU32);
    return {low, left.high + right.high + carry};
}

WordPair subtract(WordPair left, WordPair right) {
    const Expression borrow = (left.low < right.low).convert(kU32);
    return {left.low - right.low, left.high - right.high - borrow};
}

WordPair negate(WordPair value) { return subtract(zero_like(value), value); }

WordPair abs(WordPair value) { return negate_if(is_negative(value), value); }

WordPair sign(WordPair value) {
    const Expression high = sign_mask(value.high);
    return {high | (~(value.low | value.high).is_zero()).convert(kU32), high};
}

WordPair multiply(WordPair left, WordPair right) {
    WordPair result = product(left.low, right.low);
    result.high = result.high + left.low * right.high;
    result.high = result.high + left.high * right.low;
    return result;
}

WordPair multiply_high(WordPair left, WordPair right, bool is_signed) {
    const WordPair lowest = from_low(left.low.apply(Op::MultiplyHigh, right.low));
    const WordPair first = add(product(left.high, right.low), lowest);
    const WordPair second = add(product(left.low, right.high), from_low(first.low));
    WordPair result = add(add(product(left.high, right.high), from_low(first.high)), from_low(second.high));
    if (!is_signed) return result;
    // A negative factor was taken as 2^64 too large.
    result = subtract(result, choose(is_negative(left), right, zero_like(right)));
    return subtract(result, choose(is_negative(right), left, zero_like(left)));
}

WordPair divide(Builder& builder, WordPair dividend, WordPair divisor, bool is_signed) {
    if (!is_signed) return divide_unsigned(builder, dividend, divisor);
    const Expression signs_differ = (dividend.high ^ divisor.high).bitcast(kI32) < 0;
    const WordPair size = abs(dividend);
    return negate_if(signs_differ, divide_unsigned(builder, size, abs(divisor)));
}

// A word's shift takes its count modulo 32. So the bits that cross between words go in two steps, by 1 and by `~count`.

WordPair shift_left(WordPair value, Expression count) {
    const Expression low = value.low << count;
    const Expression rest = ~count;
    const Expression crossing = value.low >> 1 >> rest;
    const WordPair near{low, value.high << count | crossing};
    return choose((count & 32).is_zero(), near, {low.integer(0), low});
}

WordPair shift_right(WordPair value, Expression count, bool is_signed) {
    const Expression typed_count = count.bitcast(is_signed ? kI32 : kU32);
    const Expression high = (value.high.bitcast(typed_count.type()) >> typed_count).bitcast(kU32);
    const Expression rest = ~count;
    const Expression crossing = value.high << 1 << rest;
    const WordPair near{value.low >> count | crossing, high};
    const WordPair far{high, is_signed ? sign_mask(value.high) : high.integer(0)};
    return choose((count & 32).is_zero(), near, far);
}

Expression to_f32(WordPair value, bool is_signed) {
    if (is_signed) {
        const Expression size = to_f32(abs(value), false).bitcast(kU32);
        return (size | (value.high & 0x8000'0000)).bitcast(kF32);
    }
    // The top 32 bits round as the whole does, if their last also stands for all that lie below.
    const Expression dropped = value.high.apply(Op::HighestBit) + 1;
    const WordPair top = shift_right(value, dropped, false);
    const Expression is_exact = shift_left(top, dropped).low.apply(Op::Equal, value.low);
    const Expression rounded = (top.low | (~is_exact).convert(kU32)).convert(kF32);
    return rounded * ((dropped + 127) << 23).bitcast(kF32);
}

Expression to_f64(WordPair value, bool is_signed, TypeId f64) {
    const Expression low = value.low.convert(f64);
    return value.high.bitcast(is_signed ? kI32 : kU32).convert(f64) * low.real(0x1p32) + low;
}

WordPair from_float(Expression value, bool is_signed) {
    // Each word's own conversion saturates, which deals with NaN and with what is negative.
    const Expression size = is_signed ? value.apply(Op::Abs) : value;
    const Expression high = (size * size.real(0x1p-32)).convert(kU32);
    const WordPair exact{(size - high.convert(size.type()) * size.real(0x1p32)).convert(kU32), high};
    const Expression is_too_large = size >= size.real(is_signed ? 0x1p63 : 0x1p64);
    const WordPair largest{high.integer(UINT32_MAX), high.integer(is_signed ? INT32_MAX : UINT32_MAX)};
    if (!is_signed) return choose(is_too_large, largest, exact);
    const Expression is_below_zero = value < value.real(0);
    const WordPair extreme = choose(is_below_zero, {~largest.low, ~largest.high}, largest);
    return choose(is_too_large, extreme, negate_if(is_below_zero, exact));
}

}  // namespace word_pairs
}  // namespace umber::passes
