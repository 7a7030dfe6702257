// Arithmetic. A GPU may fuse and round floats as Rust does not, so every float here is a multiple of 1/8 within
// -64..=64. Sums and products of such numbers are exact, and nothing looks at the sign of a zero.
#include <utility>

#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {

Code Writer::literal(const Type& type) {
    if (type->kind == Kind::Float) {
        const double value = random_.percent(50) ? random_.below(3) : random_.below(257) / 8.0 - 16;
        return format("({:.3f}{})", value, type->name);
    }
    const uint32_t magnitude_bits = type->bits - type->is_signed;
    const uint64_t power = uint64_t{1} << random_.below(magnitude_bits);
    uint64_t magnitude = 0;
    switch (random_.below(10)) {
        case 0: return format("{}::{}", type->name, random_.pick({"MIN", "MAX"}));
        case 1: magnitude = power; break;
        case 2: magnitude = power - 1; break;
        case 3: magnitude = random_.bits() >> (64 - magnitude_bits); break;
        case 4: magnitude = random_.below(70); break;
        default: magnitude = random_.below(5);
    }
    const Code code = format("{}{}", magnitude, type->name);
    return type->is_signed && random_.percent(35) ? "(-" + code + ")" : code;
}

/// Also writes vectors of integers.
Code Writer::integer(const Type& type) {
    const bool is_scalar = type->kind == Kind::Int;
    const bool is_signed = is_scalar ? type->is_signed : type->element->is_signed;
    const auto binary = [&](std::initializer_list<const char*> operators, std::initializer_list<const char*> operands) {
        const char* op = random_.pick(operators);
        return fill(format("($T {} {})", op, random_.pick(operands)), type);
    };
    return one_of({
        {12,
         [&] {
             return binary({"+", "-", "*", "+", "-", "&", "|", "^"}, {"$T"});
         }},
        // Neither 0 nor -1.
        {3,
         [&] {
             return binary({"/", "%"}, {"(($T | 1) & !2)", "($T & !1 | 2)", "($T & 7 | 1)", "1", "2", "3", "8", "100"});
         }},
        {3,
         [&] {
             return binary({"<<", ">>"}, {is_scalar ? "$i" : "$T", "1", "3", "7"});
         }},
        {2, [&] { return fill(is_signed && random_.percent(50) ? "(-$T)" : "(!$T)", type); }},
        {1,
         [&] {
             return fill(random_.pick({"($T + $T * $T - $T)", "($T | $T ^ $T & $T)", "($T - $T - $T)"}), type);
         }},
        {2,
         [&] {
             return fill(random_.pick({"$T.min($T)", "$T.max($T)", "$T.clamp(3, 90)"}), type);
         }},
        {4, [&] { return integer_method(type); }},
        {is_scalar ? 6U : 0U, [&] { return conversion(type); }},
    });
}

Code Writer::integer_method(const Type& type) {
    const bool is_signed = type->kind == Kind::Int ? type->is_signed : type->element->is_signed;
    if (is_signed && random_.percent(25)) {
        return fill(
            random_.pick({"$T.wrapping_abs()", "$T.signum()", "$T.saturating_neg()", "($T.unsigned_abs() as #T)"}),
            type);
    }
    return fill(random_.pick({"$T.wrapping_mul($T)", "$T.wrapping_neg()", "$T.saturating_add($T)",
                              "$T.saturating_sub($T)", "$T.saturating_mul($T)", "$T.rotate_left($u)",
                              "$T.rotate_right($u)", "$T.reverse_bits()", "$T.swap_bytes()", "($T.count_ones() as #T)",
                              "($T.leading_zeros() as #T)", "($T.trailing_zeros() as #T)", "($T.abs_diff($T) as #T)",
                              "$T.wrapping_pow(3)", "$T.rem_euclid($T & !1 | 2)", "$T.div_euclid($T & !1 | 2)",
                              "$T.wrapping_div($T | 1)", "$T.wrapping_rem($T | 1)", "$T.overflowing_add($T).0"}),
                type);
}

Code Writer::conversion(const Type& type) {
    const Type source = any_type();
    switch (source->kind) {
        case Kind::Bool:
        case Kind::Int: return fill("($U as #T)", type, source);
        // Powers of two keep the product exact, and take it past the ends of each integer type.
        case Kind::Float:
            return fill(format("(($U * {}) as #T)",
                               random_.pick({"1.0", "16.0", "4096.0", "268435456.0", "1152921504606846976.0"})),
                        type, source);
        case Kind::Vector:
            return fill(random_.pick({"($U.element_sum() as #T)", "($U.max_element() as #T)"}), type, source);
        default: return fill(random_.percent(20) ? "(<#U>::TAG as #T)" : "($U.digest() as #T)", type, source);
    }
}

/// Also writes vectors of floats.
Code Writer::real(const Type& type) {
    const auto bounded = [&](const char* text) { return fill(text, type) + ".clamp(-64.0, 64.0)"; };
    return one_of({
        {5,
         [&] {
             return bounded(random_.pick({"($T + $T)", "($T - $T)", "($T * 2.0)", "(1.0 - $T)", "($T + $T - $T)"}));
         }},
        {3,
         [&] {
             return bounded(random_.pick({"($T * $T).floor()", "($T * $T + $T).ceil()", "$T.mul_add($T, $T).trunc()"}));
         }},
        {3,
         [&] {
             return fill(random_.pick({"(-$T)", "$T.abs()", "$T.round()", "$T.fract()", "$T.min($T)", "$T.max($T)"}),
                         type);
         }},
        {type->kind == Kind::Float ? 3U : 0U,
         [&] {
             return fill(random_.pick({"($i as i8 as #T * 0.25)", "(($i % 64) as #T)", "($T as f64 as #T)",
                                       "($T as f32 as #T)"}),
                         type);
         }},
    });
}

Code Writer::swizzle(uint32_t source_length, uint32_t length, bool may_repeat) {
    std::string letters = std::string(random_.pick({"xyzw", "rgba"})).substr(0, source_length);
    Code code = ".";
    for (uint32_t count = 0; count < length; ++count) {
        const uint32_t index = random_.below(letters.size());
        code += letters[index];
        if (!may_repeat) letters.erase(index, 1);
    }
    return code;
}

Code Writer::vector(const Type& type) {
    const Type element = type->element;
    const bool is_float = element->kind == Kind::Float;
    return one_of({
        {8, [&] { return is_float ? real(type) : integer(type); }},
        {4,
         [&] {
             const Type source = declared_vector(element, random_.percent(60) ? type->length : random_.between(2, 4));
             const Code code = expression(source);
             return code + swizzle(source->length, type->length, true);
         }},
        {4,
         [&] {
             std::vector<Code> parts;
             for (uint32_t missing = type->length; missing > 0;) {
                 const uint32_t length = random_.between(1, missing - (missing == type->length));
                 parts.push_back(expression(length == 1 ? element : declared_vector(element, length)));
                 missing -= length;
             }
             return format("{}({})", type->name, join(parts));
         }},
        {2,
         [&] {
             return fill(random_.pick({"#T($U)", "select($T.cmp_lt($T), $T, $T)", "max($T, $U)"}), type, element);
         }},
        {2,
         [&] {
             const Type source = declared_vector(any_int(), type->length);
             return fill(is_float ? "(($U % 64) as #T)" : "($U as #T)", type, source);
         }},
        {is_float ? 0U : 2U,
         [&] {
             return fill(random_.pick({"($T * $U)", "($U - $T)", "($T >> $U)"}), type, element);
         }},
        {is_float ? 3U : 0U,
         [&] {
             const Code matrix = format("mat{}({})", type->length, join(std::vector<Code>(type->length, "$T")));
             const Code product = random_.percent(50) ? matrix + " * $T" : "$T * transpose(" + matrix + ")";
             return fill(random_.percent(30) ? "(#T(dot($T, $T))" : "(" + product, type) +
                    ").floor().clamp(-64.0, 64.0)";
         }},
    });
}

}  // namespace umber::fuzz
