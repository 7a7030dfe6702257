// The reader's footing: tokens, comments and lists.
#include "tools/fmt/read/reader.h"

#include <algorithm>

namespace umber::fmt {

using enum TokenKind;

namespace {

/// The kinds of the characters of a token that the parser may take apart, and otherwise none.
std::vector<TokenKind> characters_of(TokenKind kind) {
    switch (kind) {
        case ShiftLeft: return {Less, Less};
        case ShiftRight: return {Greater, Greater};
        case GreaterEqual: return {Greater, Equal};
        case ShiftRightEqual: return {Greater, Greater, Equal};
        case AndAnd: return {And, And};
        case OrOr: return {Or, Or};
        default: return {};
    }
}

}  // namespace

Reader::Reader(syntax::Context& context, const SourceFile& file, bool reads_macros, LayoutTree& tree, Survey& survey)
    : context_(context),
      file_(file),
      reads_macros_(reads_macros),
      tree_(tree),
      survey_(survey),
      pieces_(survey.pieces) {
    for (const syntax::Token& token : syntax::tokenize(context, file)) {
        const std::vector<TokenKind> characters = characters_of(token.kind);
        if (characters.empty()) pieces_.push_back({token.kind, token.span});
        for (uint32_t i = 0; i < characters.size(); ++i) {
            pieces_.push_back({characters[i], {token.span.begin + i, token.span.begin + i + 1}, i > 0});
        }
        const std::string_view text = text_between(token.span.begin, token.span.end);
        if (text.find('\n') != std::string_view::npos) tree.long_strings.push_back(text);
        tokens_.push_back(token);
        if (token.kind == Ident && tokens_.size() > 1 && tokens_.end()[-2].kind == Dollar) {
            tokens_.back().span.begin = tokens_.end()[-2].span.begin;
            tokens_.erase(tokens_.end() - 2);
        }
    }
    pieces_.push_back({End, {file.span().end, file.span().end}});

    closers_.resize(pieces_.size());
    std::vector<size_t> open;
    for (size_t at = 0; at + 1 < pieces_.size(); ++at) {
        if (syntax::is_open(pieces_[at].kind)) open.push_back(at);
        if (!syntax::is_close(pieces_[at].kind)) continue;
        closers_[open.back()] = at;
        open.pop_back();
    }
}

void Reader::read(const ast::File& file) {
    survey_.comments.assign(file.comments.begin(), file.comments.end());
    Node* root = make(Kind::Block);
    items(*root, file.items);
    if (!at(End) || !strays_.empty()) throw InternalError("the formatter did not read the whole file");
    tree_.root = root;
}

std::string_view Reader::text_between(uint32_t begin, uint32_t end) const {
    return file_.text.substr(begin - file_.first_offset, end - begin);
}

std::string_view Reader::spelled(size_t ahead) const {
    const Span span = pieces_[std::min(at_ + ahead, pieces_.size() - 1)].span;
    return text_between(span.begin, span.end);
}

std::string_view Reader::take() {
    if (at(End)) throw InternalError("the formatter read past the end of the file");
    const size_t first_comment = next_comment_;
    while (next_comment_ < survey_.comments.size() && survey_.comments[next_comment_].begin < offset()) ++next_comment_;
    if (next_comment_ != first_comment) strays_.push_back(at_);
    const std::string_view text = spelled();
    ++at_;
    return text;
}

std::string_view Reader::take(TokenKind kind) {
    if (at(kind)) return take();
    throw InternalError(format("the formatter expected {} on line {}", syntax::describe(kind),
                               context_.sources.locate(pieces_[at_].span).line));
}

bool Reader::eat(TokenKind kind) {
    if (!at(kind)) return false;
    take();
    return true;
}

std::string Reader::take_until(uint32_t end) {
    std::string text;
    while (offset() < end) text += take();
    return text;
}

std::string Reader::take_name() {
    std::string name(at(Dollar) ? take() : "");
    name += take();
    return name;
}

void Reader::take_group() {
    for (const size_t closer = closers_[at_]; at_ <= closer;) take();
}

void Reader::take_optional() {
    pieces_[at_].is_optional = !is_in_macro_;
    take();
}

Node* Reader::make(Kind kind, std::string text, std::vector<Node*> parts) {
    return &tree_.nodes.emplace_back(
        Node{.kind = kind, .text = std::move(text), .parts = std::move(parts), .keeps_tokens = is_in_macro_});
}

Node* Reader::finish(Node* node, size_t first) {
    if (at_ > first) node->source = text_between(pieces_[first].span.begin, pieces_[at_ - 1].span.end);
    for (; !strays_.empty() && strays_.back() > first; strays_.pop_back()) node->is_verbatim = true;
    return node;
}

Node* Reader::verbatim(Node* node, size_t first) {
    node->is_verbatim = true;
    return finish(node, first);
}

void Reader::claim(Gap& gap) {
    uint32_t from = at_ == 0 ? file_.first_offset : pieces_[at_ - 1].span.end;
    const auto count_breaks_until = [&](uint32_t end) {
        gap.breaks = std::max(gap.breaks, static_cast<int>(std::ranges::count(text_between(from, end), '\n')));
    };
    // A line break before a separator means nothing, unless it ends a comment.
    if (gap.comments.empty()) gap.breaks = 0;
    gap.before_separator = gap.comments.size();
    for (; next_comment_ < survey_.comments.size(); ++next_comment_) {
        const Span span = survey_.comments[next_comment_];
        if (span.begin >= offset()) break;
        count_breaks_until(span.begin);
        gap.comments.push_back({text_between(span.begin, span.end), std::exchange(gap.breaks, 0)});
        from = span.end;
    }
    count_breaks_until(offset());
}

void Reader::claim_before_brace(Node& owner) {
    Gap gap;
    if (at(TokenKind::OpenBrace)) claim(gap);
    owner.before_brace = std::move(gap.comments);
}

void Reader::place(Gap gap, Node* previous, Node* next, Node& parent) {
    auto split = gap.comments.begin();
    if (previous != nullptr) {
        split = std::ranges::find_if(gap.comments, [](const Comment& comment) { return comment.breaks_before > 0; });
        const bool is_one_line = split == gap.comments.end() && gap.breaks == 0;
        if (is_one_line && next != nullptr) split = gap.comments.begin() + static_cast<ptrdiff_t>(gap.before_separator);
        previous->trailing.assign(gap.comments.begin(), split);
    }
    (next != nullptr ? next->leading : parent.closing).assign(split, gap.comments.end());
    if (next != nullptr) next->breaks_before = gap.breaks;
}

void Reader::append(Node& parent, Node* part, Gap gap) {
    place(std::move(gap), parent.parts.empty() ? nullptr : parent.parts.back(), part, parent);
    if (part != nullptr) parent.parts.push_back(part);
}

bool Reader::elements(Node& list, Stops stops, const std::function<Node*(size_t)>& element) {
    const auto at_stop = [&] { return syntax::is_close(peek()) || std::ranges::count(stops, peek()) != 0; };
    bool has_comma = false;
    Gap gap;
    claim(gap);
    while (!at_stop()) {
        const size_t first = at_;
        Node* part = element(list.parts.size());
        if (at_ == first) throw InternalError("the formatter found an empty element in a list");
        append(list, part, std::exchange(gap, {}));
        claim(gap);
        has_comma = eat(Comma);
        if (has_comma) claim(gap);
    }
    append(list, nullptr, std::move(gap));
    if (is_in_macro_) list.comma = has_comma ? TrailingComma::Always : TrailingComma::Never;
    if (has_comma) pieces_[at_ - 1].is_optional = !is_in_macro_;
    return has_comma;
}

Node* Reader::list(ListKind kind, const std::function<Node*(size_t)>& element, bool is_tuple) {
    const size_t first = at_;
    const TokenKind closer = at(Less) ? Greater : at(Or) ? Or : syntax::closer_of(peek());
    Node* node = make(Kind::List, std::string(take()));
    node->list = kind;
    const bool has_comma = elements(*node, {closer}, element);
    if (is_tuple && node->parts.size() == 1) {
        node->comma = has_comma ? TrailingComma::Always : TrailingComma::Never;
        pieces_[at_ - 1].is_optional &= !has_comma;
    }
    node->text += take(closer);
    return finish(node, first);
}

}  // namespace umber::fmt
