// Fields and method calls: all on one line, where only the last may run over, or each on a line of its own.
#include <algorithm>

#include "tools/fmt/print/kinds.h"
#include "tools/fmt/print/printer.h"

namespace umber::fmt {
namespace {

/// A last link of so many lines stays on the line of the others, however it would look on its own.
constexpr int kLongLastLink = 5;

}  // namespace

struct Printer::LastLink {
    std::string text;
    bool joins_the_others = false;
};

Printer::Text Printer::link(const Node& node, Shape shape) {
    const Text text = layout(*node.value, shape.less(width_of(node.text)));
    return text ? Text(*text + node.text) : std::nullopt;
}

Printer::Text Printer::chain(const Node& node, Shape shape) {
    Text root = link(*node.parts[0], shape);
    if (!root) return std::nullopt;
    bool is_level = !is_one_line(*root) && ends_in_delimiter(*node.parts[0]->value);
    // A root that is no wider than the indent keeps the next link beside it.
    size_t first = 1;
    for (; first < node.parts.size() && is_one_line(*root) && shape.after(*root).column <= shape.indent + kIndent;
         ++first) {
        if (!node.parts[first - 1]->trailing.empty() || !node.parts[first]->leading.empty()) break;
        const Text next = link(*node.parts[first], shape.after(*root));
        if (!next) break;
        *root += *next;
        is_level = ends_in_closers(*root);
    }
    if (first == node.parts.size()) return root;

    const Shape below = shape.line(is_level ? 0 : kIndent);
    std::vector<std::string> rows{std::move(*root)};
    for (size_t at = first; at + 1 < node.parts.size(); ++at) {
        Text row = link(*node.parts[at], below);
        if (!row) return std::nullopt;
        rows.push_back(std::move(*row));
    }
    std::optional<LastLink> last = last_link(node, rows, shape, below);
    if (!last || (!last->joins_the_others && shape.keeps_chains_whole)) return std::nullopt;
    rows.push_back(std::move(last->text));

    std::string text = std::move(rows[0]);
    for (size_t row = 1, at = first; row < rows.size(); ++row, ++at) {
        if (last->joins_the_others) {
            text += rows[row];
        } else {
            text += break_between(*node.parts[at - 1], *node.parts[at], below.indent);
            text += trim_start(rows[row]);
        }
    }
    return shape.holds(text) ? Text(text) : std::nullopt;
}

/// `rows` are the links before it.
std::optional<Printer::LastLink> Printer::last_link(const Node& node, const std::vector<std::string>& rows, Shape shape,
                                                    Shape below) {
    const Node& last = *node.parts.back();
    const Text alone = link(last, below.less(shape.reserved()));
    int used = 0;
    for (const std::string& row : rows) used += width_of(row);
    const int room = (node.parts.size() == 2 ? shape.width : std::min(shape.width, widths_.chain)) - used;
    if (room > 0 && !node.holds_comments() && std::ranges::all_of(rows, is_one_line)) {
        Text beside = link(last, shape.after(used));
        const bool fits = beside && width_of(first_line(*beside)) <= room;
        if (fits &&
            (!alone || count_breaks(*beside) + 1 >= kLongLastLink || count_breaks(*alone) >= count_breaks(*beside))) {
            return LastLink{std::move(*beside), true};
        }
    }
    if (!alone) return std::nullopt;
    return LastLink{*alone};
}

}  // namespace umber::fmt
