// The values of literals.
#include <charconv>
#include <cmath>
#include <optional>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/parser.h"
#include "frontend/syntax/symbols.h"
#include "ir/support/utf8.h"

namespace umber::syntax {

using enum TokenKind;

namespace {

constexpr uint32_t kNotADigit = 16;

bool is_float_name(std::string_view name) { return is_one_of(name, {"f32", "f16", "f64"}); }

bool is_integer_name(std::string_view name) {
    return is_one_of(name, {"u32", "i32", "usize", "isize", "u8", "i8", "u16", "i16", "u64", "i64"});
}

/// The type that a suffix of C, GLSL or HLSL stands for; empty if it is none.
std::string_view type_of_foreign_suffix(std::string_view suffix) {
    if (is_one_of(suffix, {"f", "F"})) return "f32";
    if (is_one_of(suffix, {"h", "H", "hf", "HF"})) return "f16";
    if (is_one_of(suffix, {"lf", "LF"})) return "f64";
    if (is_one_of(suffix, {"u", "U"})) return "u32";
    if (is_one_of(suffix, {"l", "L", "ll", "LL"})) return "i64";
    if (is_one_of(suffix, {"ul", "UL", "ull", "ULL"})) return "u64";
    return {};
}

uint32_t digit_value(char c) {
    if (is_digit(c)) return static_cast<uint32_t>(c - '0');
    const int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? static_cast<uint32_t>(lower - 'a' + 10) : kNotADigit;
}

uint32_t radix_of(std::string_view spelled) {
    if (spelled.size() < 2 || spelled[0] != '0') return 10;
    return spelled[1] == 'x' ? 16 : spelled[1] == 'o' ? 8 : spelled[1] == 'b' ? 2 : 10;
}

/// Where the suffix of a decimal number starts.
size_t float_length(std::string_view spelled) {
    size_t at = 0;
    const auto skip = [&](auto is_wanted) {
        while (at < spelled.size() && is_wanted(spelled[at])) ++at;
    };
    skip([](char c) { return is_digit(c) || c == '_' || c == '.'; });
    if (at + 1 < spelled.size() && (spelled[at] | 0x20) == 'e' && !is_word_start(spelled[at + 1])) {
        at += 2;
        skip([](char c) { return is_digit(c) || c == '_'; });
    }
    return at;
}

/// Whether digits that no `double` can hold are too large, rather than too small.
bool is_huge(std::string_view digits) {
    const size_t mark = std::min(digits.find_first_of("eE"), digits.size());
    const std::string_view mantissa = digits.substr(0, mark);
    const size_t point = std::min(mantissa.find('.'), mark);
    double exponent = 0;
    for (const char c : digits.substr(mark)) exponent = is_digit(c) ? exponent * 10 + (c - '0') : exponent;
    if (digits.find('-') != std::string_view::npos) exponent = -exponent;
    return exponent + static_cast<double>(point) > static_cast<double>(mantissa.find_first_not_of("0."));
}

template <class Real>
Real read_float(std::string_view digits) {
    Real value = 0;
    const bool is_in_range = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc();
    return is_in_range ? value : is_huge(digits) ? Real(INFINITY) : Real(0);
}

/// `digits / scale`. Both are exact even as `float`s, so one division rounds it correctly.
struct ShortDecimal {
    uint32_t digits = 0;
    uint32_t scale = 1;
};

/// Nearly every float is a few digits around a point.
std::optional<ShortDecimal> read_short_decimal(std::string_view spelled) {
    constexpr size_t kLongest = 10;
    constexpr uint32_t kLargestExact = uint32_t{1} << 24;
    if (spelled.size() > kLongest || !is_digit(spelled.front())) return std::nullopt;
    uint64_t digits = 0;
    uint32_t scale = 1;
    bool is_fraction = false;
    for (const char c : spelled) {
        if (c == '.' && !std::exchange(is_fraction, true)) continue;
        if (!is_digit(c)) return std::nullopt;
        digits = digits * 10 + static_cast<uint32_t>(c - '0');
        if (is_fraction) scale *= 10;
    }
    if (digits > kLargestExact) return std::nullopt;
    return ShortDecimal{static_cast<uint32_t>(digits), scale};
}

/// The digits of a float, with a digit on both sides of its point.
std::string with_whole_point(std::string_view digits) {
    std::string text(digits);
    const size_t point = text.find('.');
    if (point == std::string_view::npos) return text.find_first_of("eE") == std::string_view::npos ? text + ".0" : text;
    if (!is_digit(text[point + 1])) text.insert(point + 1, "0");
    return point == 0 ? "0" + text : text;
}

/// Reads the digits of `\x7f` or `\u{7f}` from the front of `rest`. Gives more than any character if they are bad.
char32_t read_numeric_escape(char letter, std::string_view& rest) {
    constexpr char32_t kBad = UINT32_MAX;
    std::string_view digits = rest.substr(0, 2);
    if (letter == 'u') {
        const size_t close = rest.substr(0, sizeof("{10ffff}") - 1).find('}');
        if (!rest.starts_with('{') || close == std::string_view::npos || close == 1) return kBad;
        digits = rest.substr(1, close - 1);
        rest.remove_prefix(2);
    } else if (digits.size() < 2) {
        return kBad;
    }
    rest.remove_prefix(digits.size());
    char32_t value = 0;
    for (const char c : digits) {
        if (digit_value(c) == kNotADigit) return kBad;
        value = value * 16 + digit_value(c);
    }
    return value;
}

}  // namespace

bool is_scalar_name(std::string_view name) { return is_float_name(name) || is_integer_name(name) || name == "bool"; }

/// Also C's `.5`, at its dot.
ast::Expr* Parser::literal() {
    const Token token = token_;
    bump();
    switch (token.kind) {
        case Integer: return integer_literal(text(token.span), token.span);
        case Float: return float_literal(text(token.span), token.span);
        case Byte: return byte_literal(text(token.span), token.span);
        case String: return token.is_suspect ? error_expr(token.span) : string_literal(text(token.span), token.span);
        case Dot: {
            const std::string spelled = "." + std::string(text(bump()));
            return float_literal(spelled, since(token.span));
        }
        case Char:
            left_out(token.span, "`char`, and so no character literals", "use a number, or a byte such as `b'a'`");
            return error_expr(token.span);
        default: {
            auto* node = make<ast::BoolExpr>();
            node->value = token.kind == True;
            return done(node, token.span);
        }
    }
}

ast::Expr* Parser::bad_literal(Span span, std::string message, std::string help) {
    report(kBadLiteral, span, std::move(message)).help(std::move(help));
    return error_expr(span);
}

ast::Expr* Parser::integer_literal(std::string_view spelled, Span span) {
    const uint32_t radix = radix_of(spelled);
    uint64_t value = 0;
    bool overflows = false, has_digits = false;
    size_t at = radix == 10 ? 0 : 2;
    for (; at < spelled.size(); ++at) {
        if (spelled[at] == '_') continue;
        const uint32_t digit = digit_value(spelled[at]);
        if (digit >= std::max(radix, 10U)) break;
        if (digit >= radix) {
            return bad_literal(span, format("`{}` is not a digit in base {}", spelled[at], radix),
                               "`0b` starts a binary number, `0o` an octal and `0x` a hexadecimal one");
        }
        overflows |= __builtin_mul_overflow(value, radix, &value);
        overflows |= __builtin_add_overflow(value, digit, &value);
        has_digits = true;
    }
    if (!has_digits) return bad_literal(span, "this number has no digits", "write them right after the prefix: `0xff`");

    auto* node = make<ast::IntegerExpr>();
    if (std::string_view suffix = spelled.substr(at); !suffix.empty()) {
        const std::string_view foreign = type_of_foreign_suffix(suffix);
        if (radix == 10 && (is_float_name(suffix) || is_float_name(foreign))) return float_literal(spelled, span);
        if (is_one_of(suffix, {"u128", "i128"})) {
            left_out(span, format("128-bit integers, and so no `{}`", suffix), "use `u64` or `i64`, or a pair of them");
            return error_expr(span);
        }
        if (is_integer_name(foreign)) {
            report(kForeignSyntax, span, format("the suffix `{}` is written `{}` in Umber", suffix, foreign))
                .suggest("name the type, or leave it to be inferred", span,
                         format("{}{}", spelled.substr(0, at), foreign));
            suffix = foreign;
        } else if (!is_integer_name(suffix)) {
            return bad_literal(span, format("`{}` is not a suffix for an integer", suffix),
                               "a suffix is the name of a type, such as `u32`; a product needs `*`");
        }
        node->suffix = context_.symbols.intern(suffix);
    }
    if (overflows) {
        return bad_literal(span, "this integer does not fit in 64 bits",
                           "Umber has no wider integers; add `.0` for a float");
    }
    node->value = value;
    node->span = span;
    return node;
}

ast::Expr* Parser::float_literal(std::string_view spelled, Span span) {
    auto* node = make<ast::FloatExpr>();
    node->span = span;
    if (const std::optional<ShortDecimal> decimal = read_short_decimal(spelled)) {
        node->value = static_cast<double>(decimal->digits) / decimal->scale;
        node->single = static_cast<float>(decimal->digits) / static_cast<float>(decimal->scale);
        return node;
    }
    const size_t length = float_length(spelled);
    std::string_view digits = spelled.substr(0, length), suffix = spelled.substr(length);
    const size_t point = digits.find('.');
    if (const std::string_view foreign = type_of_foreign_suffix(suffix); is_float_name(foreign)) {
        const std::string_view needed = foreign == "f32" ? "" : foreign;
        const std::string fixed = with_whole_point(digits) + std::string(needed);
        report(kForeignSyntax, span, format("a float takes no `{}` suffix in Umber: write `{}`", suffix, fixed))
            .suggest(needed.empty() ? "a float is an `f32` unless its use says otherwise" : "name the type", span,
                     fixed);
        suffix = needed;
    } else if (!suffix.empty() && !is_float_name(suffix)) {
        return bad_literal(span, format("`{}` is not a suffix for a float", suffix),
                           "the suffixes are `f16`, `f32` and `f64`; an exponent needs digits");
    } else if (point == 0 ||
               (point != std::string_view::npos && point + 1 < spelled.size() && !is_digit(spelled[point + 1]))) {
        const std::string fixed = with_whole_point(digits) + std::string(suffix);
        report(kForeignSyntax, span,
               format("this float needs a digit {} its point: write `{}`", point == 0 ? "before" : "after", fixed))
            .suggest("add a zero", span, fixed);
    }
    std::string plain;
    if (digits.find('_') != std::string_view::npos) {
        std::ranges::remove_copy(digits, std::back_inserter(plain), '_');
        digits = plain;
    }
    node->value = read_float<double>(digits);
    node->single = read_float<float>(digits);
    if (std::isinf(node->value)) {
        return bad_literal(span, "this number is too large for any float", "for infinity, write `f32::INFINITY`");
    }
    if (!suffix.empty()) node->suffix = context_.symbols.intern(suffix);
    return node;
}

/// `\x80` and above become the characters of those numbers.
bool Parser::unescape(std::string_view body, Span span, std::string& value) {
    constexpr std::string_view kLetters = "nrt0\\'\"", kMeanings("\n\r\t\0\\'\"", kLetters.size());
    while (!body.empty()) {
        const char c = body.front();
        body.remove_prefix(1);
        if (c != '\\') {
            if (c != '\r') value += c;
            continue;
        }
        const char letter = body.front();
        body.remove_prefix(1);
        char32_t character = UINT32_MAX;
        if (letter == '\n' || letter == '\r') {
            body.remove_prefix(std::min(body.find_first_not_of(" \t\r\n"), body.size()));
            continue;
        }
        if (letter == 'x' || letter == 'u') character = read_numeric_escape(letter, body);
        if (const size_t at = kLetters.find(letter); at != std::string_view::npos)
            character = static_cast<uint8_t>(kMeanings[at]);
        if (character > 0x10ffff || (character >= 0xd800 && character <= 0xdfff)) {
            bad_literal(span, "this literal holds an unknown escape",
                        R"(the escapes are `\n`, `\r`, `\t`, `\0`, `\\`, `\'`, `\"`, `\x7f` and `\u{e9}`)");
            return false;
        }
        append_utf8(value, character);
    }
    return true;
}

ast::Expr* Parser::string_literal(std::string_view spelled, Span span) {
    if (spelled[0] == 'b' || spelled[0] == 'c') {
        left_out(span, "byte strings or C strings", "write an array: `[b'a', b'b']`");
        return error_expr(span);
    }
    const size_t first = spelled.find('"') + 1;
    const std::string_view body = spelled.substr(first, spelled.rfind('"') - first);
    std::string value;
    if (spelled[0] == 'r') {
        std::ranges::remove_copy(body, std::back_inserter(value), '\r');
    } else if (!unescape(body, span, value)) {
        return error_expr(span);
    }
    auto* node = make<ast::StringExpr>();
    node->value = context_.arena.copy_text(value);
    node->span = span;
    return node;
}

ast::Expr* Parser::byte_literal(std::string_view spelled, Span span) {
    const std::string_view body = spelled.substr(2, spelled.size() - 3);
    std::string value;
    if (!unescape(body, span, value)) return error_expr(span);
    if (value.empty() || decode_utf8(value).length != value.size() || !is_ascii(body[0]) || body.starts_with("\\u")) {
        return bad_literal(span, "a byte literal holds one ASCII character", R"(write other bytes as `b'\xe9'`)");
    }
    auto* node = make<ast::IntegerExpr>();
    node->value = decode_utf8(value).value;
    node->suffix = sym::kU8;
    node->span = span;
    return node;
}

}  // namespace umber::syntax
