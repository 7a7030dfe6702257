// Types, patterns, paths, bounds and generics: runs of words, spaced by their neighbours, with lists between them.
#include <algorithm>

#include "tools/fmt/read/reader.h"

namespace umber::fmt {

using enum TokenKind;

/// Gathers a phrase, which `+` or `|` may divide into alternatives.
class Reader::PhraseWriter {
public:
    /// What came last.
    enum class After : uint8_t { Nothing, Name, Operand, Keyword, Binder };

    explicit PhraseWriter(Reader& reader) : reader_(reader) {}

    bool follows(After what) const { return after_ == what; }
    bool follows_operand() const { return after_ == After::Name || after_ == After::Operand; }

    /// Punctuation, which needs no space from a name before it.
    void glue(std::string_view text, After after = After::Nothing) {
        space_keyword();
        append(text, after);
    }
    void word(std::string_view text, After after) { append(after_ == After::Nothing ? "" : " ", after).append(text); }
    std::string& append(std::string_view text, After after) {
        if (parts_.empty() || parts_.back()->kind != Kind::Word) parts_.push_back(reader_.make(Kind::Word));
        after_ = after;
        return parts_.back()->text.append(text);
    }
    void space_keyword() {
        if (after_ == After::Keyword || after_ == After::Binder) append(" ", After::Nothing);
    }
    void add(Node* node, After after = After::Operand) {
        parts_.push_back(node);
        after_ = after;
    }
    bool ends_with_dot() const { return !parts_.empty() && parts_.back()->text.ends_with('.'); }

    void divide(std::string_view separator) {
        if (alternatives_ == nullptr) alternatives_ = reader_.make(Kind::Alternatives, std::string(separator));
        if (alternatives_->text != separator) return glue(format(" {} ", separator));
        alternatives_->parts.push_back(take_parts());
    }

    Node* take() {
        if (alternatives_ == nullptr) return take_parts();
        alternatives_->parts.push_back(take_parts());
        return alternatives_;
    }

private:
    Node* take_parts() {
        after_ = After::Nothing;
        std::vector<Node*> parts = std::exchange(parts_, {});
        if (parts.size() == 1 && parts[0]->kind == Kind::Word) {
            // `T:` without bounds.
            if (parts[0]->text.ends_with(' ')) parts[0]->text.pop_back();
            return parts[0];
        }
        const Node* last = parts.empty() ? nullptr : parts.back();
        Kind kind = Kind::Phrase;
        if (last != nullptr && last->kind == Kind::List && last->list != ListKind::Generics) {
            kind = last->list == ListKind::Fields ? Kind::Struct : Kind::Tuple;
        }
        return reader_.make(kind, {}, std::move(parts));
    }

    Reader& reader_;
    std::vector<Node*> parts_;
    Node* alternatives_ = nullptr;
    After after_ = After::Nothing;
};

Node* Reader::phrase(Stops stops, uint32_t end) {
    const size_t first = at_;
    PhraseWriter out(*this);
    if (at(Or) && !is_in_macro_) take_optional();
    while (offset() < end && !syntax::is_close(peek()) && std::ranges::count(stops, peek()) == 0) phrase_part(out);
    return finish(out.take(), first);
}

void Reader::phrase_part(PhraseWriter& out) {
    using After = PhraseWriter::After;
    const TokenKind kind = peek();
    switch (kind) {
        case Dollar:
        case Ident: return out.word(take_name(), After::Name);
        case Underscore: return out.word(take(), After::Operand);
        case Pub: return out.word(visibility(), After::Nothing);
        case Lifetime: return out.word(take(), peek(1) == Plus ? After::Operand : After::Keyword);
        case Colon:
        case Comma: out.append(format("{} ", take()), After::Nothing); return;
        case Plus: return out.divide(take());
        case Or:
            return out.follows_operand() || out.ends_with_dot() ? out.divide(take()) : out.glue(format("{} ", take()));
        case OpenParen:
        case OpenBracket: {
            const bool is_tuple = !out.follows_operand();
            const ListKind list = is_tuple ? ListKind::Arguments : ListKind::Types;
            out.space_keyword();
            return out.add(kind == OpenParen ? phrase_list(list, is_tuple) : bracketed_phrase());
        }
        case OpenBrace:
            return out.add(out.follows_operand() ? phrase_list(ListKind::Fields)
                                                 : embedded_expression(closers_[at_] + 1));
        case Not:
            if (!out.follows(After::Name)) return out.glue(take(), After::Operand);
            return out.add(macro_call(make(Kind::Word), at_));
        case DotDot:
        case DotDotEqual: return out.glue(format("{}{}", out.ends_with_dot() ? " " : "", take()));
        case Less:
            if (!at_angle_brackets()) break;
            if (out.follows(After::Binder)) return out.add(phrase_list(ListKind::Generics), After::Keyword);
            out.space_keyword();
            // `<T as Trait>` takes no comma.
            if (out.follows(After::Name) || (at_ > 0 && pieces_[at_ - 1].kind == ColonColon)) {
                return out.add(phrase_list(ListKind::Generics));
            }
            return out.add(phrase_list(ListKind::Generics, true));
        case Minus:
        case And:
        case Question:
            if (out.follows_operand()) break;
            [[fallthrough]];
        case Dot:
        case ColonColon: return out.glue(take());
        default:
            if (syntax::is_literal(kind)) return out.word(take(), After::Operand);
            if (kind == Impl || kind == For || kind == Use) return out.word(take(), After::Binder);
            if (syntax::is_keyword(kind)) return out.word(take(), After::Keyword);
    }
    std::string spelling(take());
    while (pieces_[at_].continues_token && kind != Equal) spelling += take();
    out.append(format(" {} ", spelling), After::Nothing);
}

Node* Reader::phrase_list(ListKind kind, bool is_tuple) {
    const TokenKind closer = at(Less) ? Greater : Comma;
    const auto read = [&] { return phrase({Comma, closer}); };
    Node* node = list(
        kind, [&](size_t) { return attributed(read); }, is_tuple);
    const Node* last = node->parts.empty() ? nullptr : node->parts.back();
    if (last != nullptr && last->kind == Kind::Attributed) last = last->value;
    if (kind == ListKind::Fields && last != nullptr && last->text == "..") node->comma = TrailingComma::Never;
    return node;
}

/// An array or a slice, as a type or a pattern.
Node* Reader::bracketed_phrase() {
    const size_t first = at_, closer = closers_[at_];
    size_t semicolon = first + 1;
    while (semicolon < closer && pieces_[semicolon].kind != Semicolon) {
        semicolon = std::max(semicolon, closers_[semicolon]) + 1;
    }
    if (semicolon == closer) return phrase_list(ListKind::Types, true);
    Node* node = make(Kind::Repeat);
    take();
    node->head = phrase({Semicolon});
    take();
    node->value = embedded_expression(closer);
    take(CloseBracket);
    return finish(node, first);
}

/// As opposed to the shift in `Buffer<(N << 1)>`.
bool Reader::at_angle_brackets() const {
    size_t depth = 0;
    for (size_t at = at_; !syntax::is_close(pieces_[at].kind); at = std::max(at, closers_[at]) + 1) {
        if (pieces_[at].kind == Less) ++depth;
        if (pieces_[at].kind == Greater && --depth == 0) return true;
    }
    return false;
}

/// With the space after it, if there is one.
std::string Reader::visibility() {
    if (!eat(Pub)) return "";
    const bool names_scope = spelled(1) == "crate" || spelled(1) == "super" || spelled(1) == "self";
    if (!at(OpenParen) || (peek(1) != In && !(names_scope && peek(2) == CloseParen))) return "pub ";
    const size_t closer = closers_[at_];
    std::string text = format("pub{}", take());
    for (TokenKind before = OpenParen; at_ < closer; before = pieces_[at_ - 1].kind) {
        const bool is_joined = before == OpenParen || before == Dollar || (before == ColonColon && at(Ident)) ||
                               (before == Ident && at(ColonColon));
        if (before == In || !(is_joined || pieces_[at_].continues_token)) text += ' ';
        text += take();
    }
    return format("{}{} ", text, take());
}

}  // namespace umber::fmt
