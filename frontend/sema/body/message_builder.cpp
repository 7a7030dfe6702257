#include "frontend/sema/body/message_builder.h"

#include <algorithm>
#include <cctype>

#include "frontend/sema/describe.h"

namespace umber::sema {
namespace {

constexpr std::string_view kWhitespace = " \t\r\n";

void skip_whitespace(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(kWhitespace), text.size()));
}

bool is_name(std::string_view text) {
    const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
    return text != "_" && !ir::written_count(text.substr(0, 1)) && std::all_of(text.begin(), text.end(), is_in_name);
}

std::string quoted_string(std::string_view text) {
    constexpr std::string_view kSpecial = "\"\\\n\r\t", kLetters = "\"\\nrt";
    std::string quoted = "\"";
    for (const char c : text) {
        const size_t special = kSpecial.find(c);
        quoted += special == std::string_view::npos ? std::string{c} : std::string{'\\', kLetters[special]};
    }
    return quoted + '"';
}

/// How many bytes of a string literal spell `prefix`, which is the start of its value.
size_t written_length(std::string_view literal, std::string_view prefix) {
    size_t at = literal.find('"') + 1;
    if (at != 1) return at + prefix.size();
    for (size_t done = 0; done < prefix.size() && at < literal.size() - 1;) {
        const char escape = literal[at] == '\\' ? literal[at + 1] : '\0';
        if (escape == '\n' || escape == '\r') {
            at = literal.find_first_not_of(" \t\r\n", at + 1);
        } else if (escape == 'u') {
            at = literal.find('}', at) + 1;
            ++done;
            while (done < prefix.size() && (prefix[done] & 0xc0) == 0x80) ++done;
        } else {
            at += escape == 'x' ? 4U : escape != '\0' ? 2U : 1U;
            ++done;
        }
    }
    return at;
}

}  // namespace

auto BodyChecker::MessageBuilder::add(std::string_view text) -> MessageBuilder& {
    text_ += text;
    return *this;
}

auto BodyChecker::MessageBuilder::add_source(Span span) -> MessageBuilder& {
    std::string_view code = program_.sources.text(span);
    for (size_t end = 0; (end = code.find_first_of("\r\n")) != std::string_view::npos; skip_whitespace(code)) {
        add(code.substr(0, end)).add(" ");
        code.remove_prefix(end);
    }
    return add(code);
}

auto BodyChecker::MessageBuilder::add(Expr* value) -> MessageBuilder& {
    add_piece({.value = add_value(value), .spec = {.style = "?"}, .span = value->span});
    return *this;
}

uint32_t BodyChecker::MessageBuilder::add_value(Expr* value) {
    values_.push_back(value);
    return size32(values_) - 1;
}

void BodyChecker::MessageBuilder::add_piece(Message::Piece piece) {
    piece.text = program_.arena.copy_text(std::exchange(text_, {}));
    pieces_.push_back(piece);
}

Expr* BodyChecker::MessageBuilder::finish(ExprKind kind, Span span, Ty type, Expr* condition) {
    add_piece({});
    Exprs operands;
    if (condition != nullptr) operands.push_back(condition);
    operands.append(values_);
    Expr* expr = checker_.node(kind, span, type, operands);
    expr->message = program_.arena.make(Message{program_.arena.copy(List<Message::Piece>(pieces_))});
    return expr;
}

Expr* BodyChecker::MessageBuilder::assert_node(Span span, Expr* condition) {
    const TyTable& types = program_.types;
    if (values_.empty()) return finish(ExprKind::Assert, span, types.unit, condition);
    Expr* failure = finish(ExprKind::Assert, span, types.unit, checker_.integer_node(span, types.boolean, 0));
    return checker_.node(ExprKind::If, span, types.unit,
                         {condition, checker_.node(ExprKind::Block, span, types.unit), failure});
}

auto BodyChecker::MessageBuilder::add_format(Arguments syntax) -> MessageBuilder& {
    if (syntax.empty()) return *this;
    format_ = as_string(*syntax[0]);
    if (format_ == nullptr) {
        if (syntax[0]->kind != ast::ExprKind::Error) {
            program_.error(kMisplacedSyntax, syntax[0]->span, "the message must be a string literal")
                .help(R"(to show a value, put a format string before it: `"{:?}", value`)");
        }
        add_value(checker_.error_node(syntax[0]->span));
        return *this;
    }
    check_arguments(syntax.subspan(1));
    if (!read_format()) return *this;
    for (const Argument& argument : arguments_) {
        if (argument.is_used) continue;
        program_.error(kBadFormat, argument.span, "this argument is never used")
            .label(format_->span, "no `{}` here shows it");
    }
    return *this;
}

void BodyChecker::MessageBuilder::check_arguments(Arguments syntax) {
    for (const ast::Expr* written : syntax) {
        const auto* assignment = written->try_as<ast::AssignExpr>();
        const Symbol name = assignment != nullptr && !assignment->is_compound ? as_word(*assignment->target) : Symbol();
        const ast::Expr& value = name ? *assignment->value : *written;
        Argument argument{name, written->span, as_string(value)};
        if (argument.string == nullptr) argument.value = add_value(checker_.check(value));
        if (name && named_arguments_.find(name.index) != nullptr) {
            program_.error(kBadFormat, written->span, "the argument `{}` is given twice", program_.text(name));
            argument.is_used = true;
        } else if (name) {
            named_arguments_[name.index] = arguments_.size();
        } else if (!arguments_.empty() && arguments_.back().name) {
            program_.error(kBadFormat, written->span, "an argument without a name cannot follow a named one");
            argument.is_used = true;
        }
        argument.is_used |= value.kind == ast::ExprKind::Error;
        arguments_.push_back(argument);
    }
    written_arguments_ = arguments_.size();
}

bool BodyChecker::MessageBuilder::read_format() {
    for (std::string_view rest = format_->value; !rest.empty();) {
        const size_t brace = std::min(rest.find_first_of("{}"), rest.size());
        add(rest.substr(0, brace));
        rest.remove_prefix(brace);
        if (rest.starts_with("{{") || rest.starts_with("}}")) {
            add(rest.substr(0, 1));
            rest.remove_prefix(2);
        } else if (rest.starts_with('}')) {
            program_.error(kBadFormat, span_of(rest.substr(0, 1)), "this `}}` in the format string closes nothing")
                .help("to show a brace, write `}}`");
            return false;
        } else if (!rest.empty() && !read_placeholder(rest)) {
            return false;
        }
    }
    return true;
}

bool BodyChecker::MessageBuilder::read_placeholder(std::string_view& rest) {
    const std::string_view start = rest;
    const std::string_view reference = start.substr(1, start.find_first_of(":{} \t\r\n", 1) - 1);
    rest.remove_prefix(1 + reference.size());
    skip_whitespace(rest);
    Message::Piece piece;
    if (rest.starts_with(':')) {
        rest.remove_prefix(1);
        piece.spec = ir::read_format_spec(rest);
        skip_whitespace(rest);
    }
    if (!rest.starts_with('}')) {
        program_
            .error(kBadFormat, span_of(start.substr(0, start.size() - rest.size())),
                   "expected `}}` to close this placeholder of the format string")
            .help("a placeholder looks like `{}`, `{name:?}` or `{:8.3}`; to show a brace, write `{{`");
        return false;
    }
    rest.remove_prefix(1);
    piece.span = span_of(start.substr(0, start.size() - rest.size()));
    if (!piece.spec.has_known_style()) {
        program_.error(kBadFormat, piece.span, "`{}` is not a way to format a value", piece.spec.style)
            .help("the ways are `?`, `x`, `X`, `o`, `b`, `e`, `E`, `x?` and `X?`, or none");
        return false;
    }
    // `{:.*}` takes its precision before its value.
    if (!read_count(piece.spec.width, piece.span, piece.width) ||
        !read_count(piece.spec.precision, piece.span, piece.precision))
        return false;
    const std::optional<Argument> argument = use_argument(reference, piece.span);
    if (!argument) return false;
    if (argument->string != nullptr) return show_string(argument->string->value, piece);
    piece.value = argument->value;
    add_piece(piece);
    return true;
}

bool BodyChecker::MessageBuilder::read_count(std::string_view count, Span placeholder, uint32_t& value) {
    if (ir::written_count(count) > ir::kMaxFormatCount) {
        program_.error(kBadFormat, placeholder, "a width or precision can be at most {}", ir::kMaxFormatCount);
        return false;
    }
    if (!ir::is_computed_count(count)) return true;
    if (count == "$") {
        program_.error(kBadFormat, placeholder, "`$` must follow the name or position of an argument");
        return false;
    }
    const std::optional<Argument> argument = use_argument(count.substr(0, count.size() - 1), placeholder);
    if (!argument) return false;
    if (argument->string != nullptr) {
        program_.error(kBadFormat, argument->span, "a width or precision must be a `usize`, not a string");
        return false;
    }
    value = argument->value;
    values_[value] = checker_.coerce(values_[value], program_.types.u32);
    return true;
}

bool BodyChecker::MessageBuilder::show_string(std::string_view text, const Message::Piece& piece) {
    const ir::FormatSpec& spec = piece.spec;
    if (!spec.suits(ir::TypeKind::Bool) || piece.width != Message::kNoValue || piece.precision != Message::kNoValue) {
        program_.error(kBadFormat, piece.span, "a string cannot be shown this way")
            .note("it takes `{}` or `{:?}`, with a width and a precision that are written as numbers");
        return false;
    }
    const ir::FormatCounts counts{ir::written_count(spec.width).value_or(0), ir::written_count(spec.precision)};
    add(spec.is_debug() ? quoted_string(text) : ir::format_text(text, spec, counts));
    return true;
}

auto BodyChecker::MessageBuilder::use_argument(std::string_view reference, Span placeholder)
    -> std::optional<Argument> {
    size_t index = 0;
    if (const std::optional<uint32_t> position = ir::written_count(reference); position || reference.empty()) {
        index = position ? *position : next_argument_++;
        if (index >= written_arguments_) {
            program_.error(kBadFormat, placeholder, "the format string needs {}, but is given {}",
                           counted(index + 1, "argument"), written_arguments_);
            return std::nullopt;
        }
    } else if (is_name(reference)) {
        const Symbol name = program_.symbols.intern(reference);
        const Span span = span_of(reference);
        if (named_arguments_.find(name.index) == nullptr) {
            named_arguments_[name.index] = arguments_.size();
            arguments_.push_back({name, span, nullptr, add_value(capture({name, span}))});
        }
        index = named_arguments_[name.index];
        if (program_.observer != nullptr && index >= written_arguments_ && span != format_->span)
            program_.observer->repeated(span, arguments_[index].span);
    } else {
        program_.error(kBadFormat, placeholder, "a placeholder holds a name or a position, not `{}`", reference)
            .help(reference == "?" ? "write `{:?}`" : "write `{}` here, and pass the expression as an argument");
        return std::nullopt;
    }
    arguments_[index].is_used = true;
    return arguments_[index];
}

Expr* BodyChecker::MessageBuilder::capture(ast::Ident name) {
    auto* path = program_.arena.make<ast::PathExpr>();
    path->span = name.span;
    path->path = {.segments = program_.arena.list({ast::PathSegment{name}}), .span = name.span};
    return checker_.check(*path);
}

/// Where a part of the format string was written. If it is spelt with an escape, the whole literal stands in.
Span BodyChecker::MessageBuilder::span_of(std::string_view part) const {
    const std::string_view written = program_.sources.text(format_->span);
    const size_t offset = static_cast<size_t>(part.data() - format_->value.data());
    const size_t start = written_length(written, format_->value.substr(0, offset));
    if (start > written.size() || !written.substr(start).starts_with(part)) return format_->span;
    const uint32_t begin = format_->span.begin + static_cast<uint32_t>(start);
    return {begin, begin + size32(part)};
}

/// Runs once the types are final.
void BodyChecker::check_message_types(const Expr& expr) {
    const List<Expr*> values = expr.operands.subspan(expr.is(ExprKind::Assert) ? 1 : 0);
    for (const Message::Piece& piece : expr.message->pieces) {
        if (piece.value == Message::kNoValue || piece.spec.suits(ir::TypeKind::Bool)) continue;
        Ty type = values[piece.value]->type;
        while (type->is(TyKind::View)) type = type->target();
        const ScalarClass scalars = solver_.scalar_class(type->scalar());
        const bool takes_floats = piece.spec.suits(ir::TypeKind::Float);
        if (type->has(kHasError) || scalars == ScalarClass::Integer || (takes_floats && scalars > ScalarClass::Bool))
            continue;
        program_
            .error(kUnsatisfiedBound, piece.span, "`{{:{}}}` shows {}, not `{}`", piece.spec.style,
                   takes_floats ? "numbers" : "integers", name_of(type))
            .help(scalars == ScalarClass::Float ? "to see a float's encoding, show `x.to_bits()`"
                                                : "`{:?}` shows any type, and `{:x?}` its integers in hexadecimal");
    }
}

}  // namespace umber::sema
