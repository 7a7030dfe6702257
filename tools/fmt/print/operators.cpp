// What stands on both sides of an operator.
#include <algorithm>

#include "tools/fmt/print/printer.h"

namespace umber::fmt {
namespace {

/// Patterns that are no longer than this share lines.
constexpr int kShortPattern = 20;

bool is_short_pattern(std::string_view text) {
    const bool is_plain =
        text.find_first_of(",{") == text.npos && text.substr(0, text.find('(')).find("::") == text.npos;
    return is_plain && width_of(text) <= kShortPattern;
}

/// `a && let P = b` may stand on one line, and no other chain with a `let`.
bool is_long_let_chain(const Node& node) {
    const auto is_let = [](const Node* part) { return part->kind == Kind::Assign; };
    if (std::ranges::none_of(node.parts, is_let)) return false;
    const Node* first = node.parts[0];
    while (first->kind == Kind::Prefix) first = first->value;
    return node.parts.size() > 2 || first->kind != Kind::Name;
}

}  // namespace

Printer::Text Printer::alternatives(const Node& node, Shape shape) {
    const auto rows = rows_of(node, shape, Position::Operand);
    if (!rows) return std::nullopt;
    std::string line;
    for (const std::string& row : *rows) line += line.empty() ? row : format(" {} {}", node.text, row);
    if (shape.holds_on_one_line(line)) return line;

    const bool are_patterns = node.text == "|";
    const bool shares_lines = are_patterns && std::ranges::all_of(*rows, is_short_pattern);
    const Shape below = shape.line(are_patterns ? 0 : kIndent);
    std::string text = rows->front();
    for (size_t at = 1; at < rows->size(); ++at) {
        const Text row = layout(*node.parts[at], below.after(2));
        if (!row) return std::nullopt;
        const bool fits = shares_lines && shape.after(text).after(3).holds_on_one_line(*row);
        text += format("{}{} {}", fits ? " " : new_line(below.indent), node.text, *row);
    }
    return text;
}

Printer::Text Printer::binary(const Node& node, Shape shape) {
    const int operator_width = width_of(node.text) + 1;
    const Shape below = shape.line().less(shape.reserved());
    std::vector<Text> operands;
    for (const Node* part : node.parts) {
        operands.push_back(layout(*part, operands.empty() ? shape : below.after(operator_width)));
    }
    if (Text text = binary_on_one_line(node, operands, shape)) return text;

    Text text = std::move(operands[0]);
    for (size_t at = 1; text && at < node.parts.size(); ++at) {
        const Node& part = *node.parts[at];
        // A break after something as short as the indent would only leave it stranded.
        if (shape.after(*text).column <= below.column && part.leading.empty() && node.parts[at - 1]->trailing.empty()) {
            const Shape room = shape.after(operator_width + 1 + width_of(trim_start(last_line(*text))));
            if (const Text operand = layout(part, room)) {
                *text += format(" {} {}", node.text, *operand);
                continue;
            }
        }
        if (!operands[at]) return std::nullopt;
        *text += break_between(*node.parts[at - 1], part, below.indent) + node.text + ' ' + *operands[at];
    }
    return text;
}

/// Only the last operand may span lines.
Printer::Text Printer::binary_on_one_line(const Node& node, const std::vector<Text>& operands, Shape shape) {
    if (node.holds_comments() || is_long_let_chain(node)) return std::nullopt;
    std::string text;
    for (const Text& operand : std::span(operands).first(operands.size() - 1)) {
        if (!operand || !is_one_line(*operand)) return std::nullopt;
        text += format("{} {} ", *operand, node.text);
    }
    const Text last = layout(*node.parts.back(), shape.after(text));
    if (!last) return std::nullopt;
    if (!is_one_line(*last) && !last->starts_with('{') && (last->starts_with('(') || text.size() > kIndent)) {
        return std::nullopt;
    }
    text += *last;
    return shape.holds(text) ? Text(text) : std::nullopt;
}

Printer::Text Printer::pair(const Node& node, Shape shape) {
    const bool is_repeat = node.kind == Kind::Repeat;
    const std::string infix = is_repeat ? "; " : node.text, suffix = is_repeat ? "]" : "";
    Text left = layout(*node.head, shape.widened().less(is_repeat ? 2 : 0));
    if (!left) return std::nullopt;
    if (is_repeat) left->insert(0, "[");

    const Shape room = shape.after(*left).after(infix).less(width_of(suffix));
    if (const Text right = layout(*node.value, room); right && width_of(first_line(*right)) <= room.width) {
        if (is_one_line(*right) || left->size() <= kIndent || first_line(*right).ends_with('{')) {
            return *left + infix + *right + suffix;
        }
    }
    const Shape below = shape.line().less(shape.reserved());
    const std::string_view opening = is_repeat ? "" : trim_start(infix);
    const Text right = layout(*node.value, below.after(opening));
    if (!right) return std::nullopt;
    return format("{}{}{}{}{}{}", *left, is_repeat ? ";" : "", new_line(below.indent), opening, *right, suffix);
}

Printer::Text Printer::index(const Node& node, Shape shape) {
    const Text base = layout(*node.head, shape);
    if (!base) return std::nullopt;
    const Text same_line = layout(*node.value, shape.after(*base).after(1).less(1));
    if (!same_line || !is_one_line(*same_line)) {
        const Shape below = shape.line().less(shape.reserved());
        const Text next_line = layout(*node.value, below.after(1).less(1));
        if (next_line && (!same_line || is_one_line(*next_line))) {
            return format("{}{}[{}]", *base, new_line(below.indent), *next_line);
        }
    }
    return same_line ? Text(format("{}[{}]", *base, *same_line)) : std::nullopt;
}

bool Printer::prefers_next_line(std::string_view same_line, std::string_view next_line) {
    const auto opens_only_there = [&](char opener) {
        return first_line(same_line).ends_with(opener) && !first_line(next_line).ends_with(opener);
    };
    return is_one_line(next_line) || count_breaks(same_line) > count_breaks(next_line) + 1 ||
           std::ranges::any_of(std::string_view("({["), opens_only_there);
}

Printer::Text Printer::assignment(const Node& node, Shape shape) {
    Text head = layout(*node.head, shape.widened().less(std::max(shape.reserved(), width_of(node.text))));
    if (!head) return std::nullopt;
    *head += node.text;
    const Node& value = *node.value;
    const Shape room = shape.after(*head).after(1), below = shape.line().less(shape.reserved());
    const Text same_line = value.leading.empty() ? layout(value, room) : std::nullopt;
    if (same_line && room.holds_on_one_line(*same_line)) return *head + ' ' + *same_line;

    const Text next_line = layout(value, below);
    if (next_line && (!same_line || (below.holds(*next_line) && prefers_next_line(*same_line, *next_line)))) {
        return *head + leading_comments(value, below.indent, false, true) + *next_line;
    }
    return same_line ? Text(*head + ' ' + *same_line) : std::nullopt;
}

Printer::Text Printer::field(const Node& node, Shape shape) {
    const std::string& name = node.head->text;
    if (const Text value = layout(*node.value, shape.after(name).after(2))) return name + ": " + *value;
    const Text value = layout(*node.value, shape.line());
    return value ? Text(name + ':' + new_line(shape.indent + kIndent) + *value) : std::nullopt;
}

}  // namespace umber::fmt
