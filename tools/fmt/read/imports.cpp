// `use` items, which are sorted. Their order has no meaning.
#include <algorithm>

#include "ir/support/ascii.h"
#include "tools/fmt/read/reader.h"

namespace umber::fmt {

using enum TokenKind;

namespace {

/// Something that compares as rustfmt orders paths: `self`, `super` and `crate`, then names, then `*`, then lists.
/// Numbers go by their values, and `_` comes before letters.
std::string sort_key(std::string_view segment) {
    constexpr std::string_view kFirst[] = {"self", "super", "crate"};
    const auto* special = std::ranges::find(kFirst, segment);
    if (special != std::end(kFirst)) return std::string(1, static_cast<char>('a' + (special - kFirst)));
    if (segment == "*") return "e";
    std::string key = "d";
    for (size_t at = 0; at < segment.size(); ++at) {
        if (is_digit(segment[at]) && (at == 0 || !is_digit(segment[at - 1]))) {
            const size_t digits = std::min(segment.find_first_not_of("0123456789", at), segment.size()) - at;
            key += {'0', static_cast<char>('0' + std::min<size_t>(digits, 64))};
        }
        key += segment[at] == '_' ? '!' : segment[at];
    }
    return key + ' ';
}

bool import_precedes(const Node* left, const Node* right) { return left->text < right->text; }

}  // namespace

Node* Reader::use_item(const ast::UseItem& declared) {
    const size_t first = at_;
    Node* keywords = make(Kind::Word, visibility() + "use ");
    take(Use);
    Node* tree = use_tree();
    Node* node = make(Kind::Use, tree->text, {keywords, tree});
    if (at(Semicolon)) node->parts.push_back(make(Kind::Word, std::string(take())));
    if (is_in_macro_) return node;

    for (size_t at = first; at < at_; ++at) pieces_[at].is_optional = true;
    for (const ast::Import& import : declared.imports) {
        std::string text = keywords->text;
        for (const ast::Ident& segment : import.path) text += format("{}::", context_.symbols.text(segment.name));
        text += import.is_glob ? "*" : context_.symbols.text(import.name.name);
        survey_.imports.push_back({first, std::move(text)});
    }
    return node;
}

Node* Reader::use_tree() {
    const size_t first = at_;
    Node* path = make(Kind::Word);
    Node* node = make(Kind::Use, {}, {path});
    while (at(Ident) || at(Dollar) || at(ColonColon) || at(Star)) {
        const std::string segment = take_name();
        path->text += segment;
        if (segment != "::") node->text += sort_key(segment);
    }
    if (eat(As)) path->text += " as " + take_name();
    if (!at(OpenBrace)) return finish(node, first);

    Node* group = list(ListKind::Imports, [&](size_t) { return use_tree(); });
    const bool may_change =
        !is_in_macro_ && !group->holds_comments() && std::ranges::none_of(group->parts, &Node::is_verbatim);
    if (may_change) std::ranges::stable_sort(group->parts, import_precedes);
    const bool is_lone = may_change && group->parts.size() == 1 && !group->parts[0]->source.starts_with("::") &&
                         !group->parts[0]->text.starts_with(sort_key("self"));
    if (is_lone) {
        const Node& only = *group->parts[0];
        path->text += only.parts[0]->text;
        node->text += only.text;
        if (only.parts.size() > 1) node->parts.push_back(only.parts[1]);
    } else {
        node->text += 'f';
        for (const Node* part : group->parts) node->text += part->text + ' ';
        node->parts.push_back(group);
    }
    return finish(node, first);
}

/// Sorts each run of `use` items that no blank line, attribute or comment interrupts.
void Reader::sort_imports(Node& block) const {
    const auto may_move = [](const Node* node) {
        const bool is_documented = !node->leading.empty() && node->leading.back().text.starts_with("///");
        return node->kind == Kind::Use && node->trailing.empty() && !is_documented && !node->is_verbatim &&
               std::ranges::count(node->source, '/') == 0;
    };
    const auto continues_run = [&](const Node* node) {
        return may_move(node) && node->leading.empty() && node->breaks_before < 2;
    };
    for (auto first = block.parts.begin(); !is_in_macro_ && first != block.parts.end();) {
        const auto end = may_move(*first) ? std::find_if_not(first + 1, block.parts.end(), continues_run) : first + 1;
        Node* opener = *first;
        std::stable_sort(first, end, import_precedes);
        std::swap(opener->leading, (*first)->leading);
        std::swap(opener->breaks_before, (*first)->breaks_before);
        first = end;
    }
}

}  // namespace umber::fmt
