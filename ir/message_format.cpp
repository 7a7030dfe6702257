#include "ir/message_format.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "ir/scalar_bits.h"
#include "ir/support/ascii.h"
#include "ir/support/format.h"
#include "ir/support/utf8.h"

namespace umber::ir {
namespace {

bool starts_character(char byte) { return !is_utf8_continuation(byte); }

/// How many bytes the first `count` characters take.
size_t bytes_of_characters(std::string_view text, size_t count) {
    size_t end = 0;
    while (end < text.size() && !(starts_character(text[end]) && count-- == 0)) ++end;
    return end;
}

std::string_view take(std::string_view& text, size_t length) {
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(taken.size());
    return taken;
}

bool accept(std::string_view& text, char c) { return text.starts_with(c) && !take(text, 1).empty(); }

size_t word_length(std::string_view text) {
    const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
    return static_cast<size_t>(std::find_if_not(text.begin(), text.end(), is_in_word) - text.begin());
}

std::string_view read_count(std::string_view& text) {
    const size_t word = word_length(text);
    if (text.substr(word).starts_with('$')) return take(text, word + 1);
    return take(text, static_cast<size_t>(std::find_if_not(text.begin(), text.end(), is_digit) - text.begin()));
}

std::string pad(std::string_view text, std::string_view fill, char align, uint32_t width) {
    const auto length = static_cast<size_t>(std::count_if(text.begin(), text.end(), starts_character));
    const size_t missing = width > length ? width - length : 0;
    const size_t before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
    std::string padded;
    for (size_t i = 0; i < before; ++i) padded += fill;
    padded += text;
    for (size_t i = before; i < missing; ++i) padded += fill;
    return padded;
}

/// A number without its sign: `digits`, with a point after the first, times ten to the `exponent`.
struct Decimal {
    std::string digits;
    int exponent = 0;

    static Decimal from_scientific(const std::string& text) {
        const size_t mark = text.find('e');
        Decimal decimal{text.substr(0, mark), std::stoi(text.substr(mark + 1))};
        std::erase(decimal.digits, '.');
        return decimal;
    }

    std::string scientific(char mark) const {
        return format("{}{}{}{}{}", digits[0], digits.size() > 1 ? "." : "", digits.substr(1), mark, exponent);
    }

    std::string positional() const {
        if (exponent < 0) return "0." + std::string(static_cast<size_t>(-exponent - 1), '0') + digits;
        const size_t whole = static_cast<size_t>(exponent) + 1;
        if (digits.size() <= whole) return digits + std::string(whole - digits.size(), '0');
        return digits.substr(0, whole) + '.' + digits.substr(whole);
    }
};

template <class Float, class... Options>
std::string print_float(Float value, Options... options) {
    // The largest `f64` has 309 digits before the point.
    std::string text(kMaxFormatCount + 320, '\0');
    const char* end = std::to_chars(text.data(), text.data() + text.size(), value, options...).ptr;
    text.resize(static_cast<size_t>(end - text.data()));
    return text;
}

/// The fewest digits that read back as the same float of this width.
Decimal shortest_decimal(double value, uint32_t width) {
    constexpr std::chars_format kScientific = std::chars_format::scientific;
    if (width == 64) return Decimal::from_scientific(print_float(value, kScientific));
    if (width == 32) return Decimal::from_scientific(print_float(static_cast<float>(value), kScientific));
    for (int precision = 0;; ++precision) {
        const std::string text = print_float(value, kScientific, precision);
        double read_back = 0;
        std::from_chars(text.data(), text.data() + text.size(), read_back);
        if (float_bits(read_back, width) == float_bits(value, width)) return Decimal::from_scientific(text);
    }
}

bool is_scientific(std::string_view style) { return style == "e" || style == "E"; }

template <class Float>
std::string scientific_to_precision(Float value, uint32_t precision, char mark) {
    return Decimal::from_scientific(print_float(value, std::chars_format::scientific, static_cast<int>(precision)))
        .scientific(mark);
}

std::string float_digits(double size, uint32_t width, const FormatSpec& spec, std::optional<uint32_t> precision) {
    if (std::isnan(size)) return "NaN";
    if (std::isinf(size)) return "inf";
    if (precision && is_scientific(spec.style)) return scientific_to_precision(size, *precision, spec.style[0]);
    if (precision) return print_float(size, std::chars_format::fixed, static_cast<int>(*precision));
    const Decimal decimal = shortest_decimal(size, width);
    if (is_scientific(spec.style)) return decimal.scientific(spec.style[0]);
    if (spec.is_debug() && (decimal.exponent < -4 || decimal.exponent >= 16)) return decimal.scientific('e');
    const std::string digits = decimal.positional();
    return spec.is_debug() && digits.find('.') == std::string::npos ? digits + ".0" : digits;
}

std::string decimal_digits(uint64_t size, const FormatSpec& spec, std::optional<uint32_t> precision) {
    std::string digits = std::to_string(size);
    if (!is_scientific(spec.style)) return digits;
    if (precision) return scientific_to_precision(static_cast<long double>(size), *precision, spec.style[0]);
    const size_t significant = size == 0 ? 1 : digits.find_last_not_of('0') + 1;
    return Decimal{digits.substr(0, significant), static_cast<int>(digits.size()) - 1}.scientific(spec.style[0]);
}

/// Nothing if the style is not that of a power of two.
std::optional<std::string> radix_digits(uint64_t bits, std::string_view style) {
    if (style.starts_with('x')) return format("{:x}", bits);
    if (style.starts_with('X')) return format("{:X}", bits);
    if (style == "o") return format("{:o}", bits);
    if (style == "b") return format("{:b}", bits);
    return std::nullopt;
}

}  // namespace

bool FormatSpec::has_known_style() const {
    constexpr std::string_view kStyles[] = {"", "?", "x?", "X?", "x", "X", "o", "b", "e", "E"};
    return std::find(std::begin(kStyles), std::end(kStyles), style) != std::end(kStyles);
}

bool FormatSpec::suits(TypeKind kind) const {
    if (!has_known_style()) return false;
    if (style.empty() || is_debug()) return true;
    return kind == TypeKind::Float ? is_scientific(style) : kind != TypeKind::Bool;
}

std::string FormatSpec::text() const {
    const auto count = [](std::string_view written) { return is_computed_count(written) ? "$" : written; };
    return format("{}{}{}{}{}{}{}{}", align != 0 ? std::string(fill) + align : "", has_plus ? "+" : "",
                  is_alternate ? "#" : "", pads_with_zeros ? "0" : "", count(width), precision.empty() ? "" : ".",
                  count(precision), style);
}

FormatSpec read_format_spec(std::string_view& text) {
    const auto is_align_at = [&](size_t at) { return text.substr(at, 1).find_first_of("<^>") == 0; };
    FormatSpec spec;
    if (const size_t first = bytes_of_characters(text, 1); is_align_at(first)) spec.fill = take(text, first);
    if (is_align_at(0)) spec.align = take(text, 1)[0];
    spec.has_plus = accept(text, '+');
    if (!spec.has_plus) accept(text, '-');
    spec.is_alternate = accept(text, '#');
    spec.pads_with_zeros = !text.starts_with("0$") && accept(text, '0');
    spec.width = read_count(text);
    if (accept(text, '.')) spec.precision = text.starts_with('*') ? take(text, 1) : read_count(text);
    const size_t word = word_length(text);
    spec.style = take(text, text.substr(word).starts_with('?') ? word + 1 : word);
    return spec;
}

std::optional<uint32_t> written_count(std::string_view count) {
    if (count.empty() || !std::all_of(count.begin(), count.end(), is_digit)) return std::nullopt;
    uint32_t value = UINT32_MAX;
    std::from_chars(count.data(), count.data() + count.size(), value);
    return value;
}

std::string format_scalar(MessageScalar type, uint64_t bits, const FormatSpec& spec, FormatCounts counts) {
    if (type.kind == TypeKind::Bool) return format_text((bits & 1) != 0 ? "true" : "false", spec, counts);
    bits &= width_mask(type.bits);
    const bool is_negative = type.kind != TypeKind::Unsigned && (bits & sign_bit(type.bits)) != 0;
    std::string prefix = spec.has_plus ? "+" : "";
    std::string digits;
    if (type.kind == TypeKind::Float) {
        const double value = float_value(bits, type.bits);
        if (is_negative) prefix = "-";
        if (std::isnan(value)) prefix.clear();
        digits = float_digits(std::abs(value), type.bits, spec, counts.precision);
    } else if (const std::optional<std::string> in_radix = radix_digits(bits, spec.style)) {
        if (spec.is_alternate) prefix += spec.style == "o" ? "0o" : spec.style == "b" ? "0b" : "0x";
        digits = *in_radix;
    } else {
        if (is_negative) prefix = "-";
        digits = decimal_digits(is_negative ? (0 - bits) & width_mask(type.bits) : bits, spec, counts.precision);
    }
    if (!spec.pads_with_zeros) return pad(prefix + digits, spec.fill, spec.align, counts.width);
    return prefix + pad(digits, "0", '>', counts.width - std::min(counts.width, size32(prefix)));
}

std::string format_text(std::string_view text, const FormatSpec& spec, FormatCounts counts) {
    if (counts.precision) text = text.substr(0, bytes_of_characters(text, *counts.precision));
    return pad(text, spec.fill, spec.align != 0 ? spec.align : '<', counts.width);
}

}  // namespace umber::ir
