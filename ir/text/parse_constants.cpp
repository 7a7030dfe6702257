#include <charconv>
#include <cmath>

#include "ir/scalar_bits.h"
#include "ir/text.h"
#include "ir/text/parser.h"
#include "ir/text/spelling.h"
#include "ir/verify/checker.h"

namespace umber::ir::text {
namespace {

template <class Number, class... Base>
std::optional<Number> whole_number(std::string_view digits, Base... base) {
    Number number{};
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number, base...);
    return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

/// Hexadecimal gives the bits themselves, so it may fill a signed type.
std::optional<uint64_t> integer_bits(std::string_view digits, uint32_t width, bool is_signed) {
    const bool is_hex = digits.starts_with("0x");
    if (is_signed && !is_hex) {
        const std::optional<int64_t> value = whole_number<int64_t>(digits);
        if (!value || sign_extend(static_cast<uint64_t>(*value), width) != *value) return std::nullopt;
        return static_cast<uint64_t>(*value);
    }
    const std::optional<uint64_t> bits = whole_number<uint64_t>(digits.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    return bits && *bits <= width_mask(width) ? bits : std::nullopt;
}

std::optional<uint64_t> finite_float_bits(std::string_view digits, uint32_t width) {
    const std::optional<double> value =
        width == 32 ? std::optional<double>(whole_number<float>(digits)) : whole_number<double>(digits);
    if (!value) return std::nullopt;
    const uint64_t bits = float_bits(*value, width);
    return std::isfinite(float_value(bits, width)) ? std::optional(bits) : std::nullopt;
}

class ConstantReader {
public:
    explicit ConstantReader(Parser& parser) : parser_(parser), tokens_(parser.tokens), module_(parser.module) {}

    /// Recurses no deeper than its type nests.
    ConstantId read(TypeId expected) {
        const Span first = tokens_.peek().span;
        const bool is_named = tokens_.peek().kind == TokenKind::Constant;
        const ConstantId id = is_named ? parser_.constants[tokens_.take()] : read_any(expected);
        require_type(module_.constants[id].type, expected, first);
        return is_named ? id : parser_.admit(id, tokens_.since(first));
    }

private:
    void require_type(TypeId found, TypeId expected, Span first) const {
        if (!expected || found == expected) return;
        throw ParseError{codes::kIrInvalid, tokens_.since(first),
                         format("expected `{}`, found `{}`", print(module_, expected), print(module_, found))};
    }

    ConstantId read_any(TypeId expected) {
        const Token first = tokens_.peek();
        if (tokens_.at("true") || tokens_.at("false")) return module_.boolean(tokens_.take().text == "true");
        if (tokens_.at("zero") || tokens_.at("undef")) return read_uniform(expected);
        if (first.kind == TokenKind::Word && (is_digit(first.text[0]) || first.text[0] == '-'))
            return read_number(expected);
        if (first.kind != TokenKind::Word && first.kind != TokenKind::String && !tokens_.at("(") && !tokens_.at("[")) {
            tokens_.fail_expecting("a value");
        }
        const TypeId type = expected && tokens_.at("(") ? expected : parser_.read_type();
        require_type(type, expected, first.span);
        tokens_.expect("(");
        return module_.types[type].kind == TypeKind::Float ? read_float_bits(type) : read_members(type, first.span);
    }

    ConstantId read_uniform(TypeId type) {
        const bool is_zero = tokens_.take().text == "zero";
        if (!type || tokens_.at("(")) {
            tokens_.expect("(");
            type = parser_.read_type();
            tokens_.expect(")");
        }
        return is_zero ? module_.zero(type) : module_.undefined(type);
    }

    ConstantId read_number(TypeId type) {
        const Token token = tokens_.take();
        const size_t suffix = token.text.find_first_of(token.text.starts_with("0x") ? "iu" : "iuf");
        const std::string_view digits = token.text.substr(0, suffix);
        if (suffix != std::string_view::npos) {
            const std::optional<NumericName> name = numeric_name(token.text.substr(suffix));
            type = name ? numeric_type(module_.types, *name) : TypeId();
        }
        if (!type) throw ParseError{codes::kIrSyntax, token.span, "this number needs a type, as in `1u32` or `0.5f32`"};

        const Type& shape = module_.types[type];
        std::optional<uint64_t> bits;
        if (shape.is_integer()) bits = integer_bits(digits, shape.bits, shape.kind == TypeKind::Signed);
        if (shape.kind == TypeKind::Float) bits = finite_float_bits(digits, shape.bits);
        if (bits) return module_.scalar(type, *bits);
        throw ParseError{codes::kIrSyntax, token.span,
                         format("`{}` is no value of `{}`", digits, print(module_, type))};
    }

    ConstantId read_float_bits(TypeId type) {
        const Token& token = tokens_.peek();
        const std::optional<uint64_t> bits = integer_bits(token.text, module_.types[type].bits, false);
        if (token.kind != TokenKind::Word || !token.text.starts_with("0x") || !bits) {
            tokens_.fail_expecting("the float's bits in hexadecimal");
        }
        tokens_.take();
        tokens_.expect(")");
        return module_.scalar(type, *bits);
    }

    ConstantId read_members(TypeId type, Span first) {
        const uint32_t count = module_.types.member_count(type);
        const auto fail = [&] {
            throw ParseError{codes::kIrInvalid, tokens_.since(first),
                             format("`{}` has {} members", print(module_, type), count)};
        };
        std::vector<ConstantId> parts;
        tokens_.read_list(")", [&] {
            if (parts.size() == count) fail();
            parts.push_back(read(module_.types.member(type, size32(parts))));
        });
        if (parts.empty() || parts.size() != count) fail();
        return module_.composite(type, parts);
    }

    Parser& parser_;
    Tokens& tokens_;
    Module& module_;
};

}  // namespace

ConstantId Parser::read_constant(TypeId expected) { return ConstantReader(*this).read(expected); }

ConstantId Parser::admit(ConstantId constant, Span span) const {
    if (const char* problem = constant_problem(module, constant)) throw ParseError{codes::kIrInvalid, span, problem};
    return constant;
}

}  // namespace umber::ir::text
