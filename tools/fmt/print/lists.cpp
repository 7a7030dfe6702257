// Lists between delimiters: on one line, with the last part running over, or broken.
#include <algorithm>

#include "tools/fmt/print/kinds.h"
#include "tools/fmt/print/printer.h"

namespace umber::fmt {
namespace {

/// Parts that are no longer than this share lines.
constexpr int kShortElement = 10;

std::string_view comma_in_row(const Node& list) { return list.comma == TrailingComma::Always ? "," : ""; }

std::string delimited(const std::string& head, const Node& list, const std::string& contents) {
    return head + list.text[0] + contents + list.text[1];
}

std::string joined(std::span<const std::string> rows) {
    std::string text;
    for (const std::string& row : rows) text += text.empty() ? row : ' ' + row;
    return text;
}

}  // namespace

Printer::Text Printer::list(const std::string& head, const Node& node, Shape shape, Position position) {
    switch (node.list) {
        case ListKind::Arguments: return arguments(head, node, shape, widths_.call);
        case ListKind::Elements: return arguments(head, node, shape, widths_.array);
        case ListKind::Attribute: return arguments(head, node, shape, widths_.attribute);
        case ListKind::Fields: return fields(head, node, shape, widths_.struct_literal);
        case ListKind::Payload: return fields(head, node, shape, position == Position::Expanded ? 0 : widths_.payload);
        case ListKind::Derive:
        case ListKind::Imports: return names(head, node, shape);
        default: return arguments(head, node, shape, shape.page);
    }
}

std::optional<std::vector<std::string>> Printer::rows_of(const Node& list, Shape shape, Position position) {
    std::vector<std::string> rows;
    for (const Node* part : list.parts) {
        Text row = layout(*part, shape, position);
        if (!row) return std::nullopt;
        rows.push_back(std::move(*row));
    }
    return rows;
}

Printer::Text Printer::arguments(const std::string& head, const Node& node, Shape shape, int limit) {
    const Shape below = shape.line().less(1);
    const Position position = node.list == ListKind::Parameters ? Position::Parameter : Position::Operand;
    const Shape inside = shape.after(head).after(1).less(1);
    std::vector<std::string> rows;
    for (size_t at = 0; at + 1 < node.parts.size(); ++at) {
        Text row = layout(*node.parts[at], below, position);
        if (!row) return std::nullopt;
        rows.push_back(std::move(*row));
    }
    if (!node.parts.empty()) {
        if (const Text text = overflowing(head, node, rows, shape, limit)) {
            return delimited(head, node, *text + std::string(comma_in_row(node)));
        }
        Text last = layout(*node.parts.back(), below, position);
        if (!last) return std::nullopt;
        rows.push_back(std::move(*last));
    }
    if (const Text row = in_a_row(node, rows)) {
        const bool is_alone = rows.size() == 1 && !node.holds_comments();
        if (width_of(*row) <= (is_alone ? inside.width : std::min(inside.width, limit))) {
            return delimited(head, node, *row + std::string(comma_in_row(node)));
        }
        if (row->empty()) return std::nullopt;
    }
    return delimited(head, node, broken_arguments(node, std::move(rows), below) + new_line(shape.indent));
}

/// All the arguments on the callee's line, where only the last may go on to further lines. `rows` are the others.
Printer::Text Printer::overflowing(const std::string& head, const Node& node, std::vector<std::string> rows,
                                   Shape shape, int limit) {
    const Node& last = *node.parts.back();
    const bool is_alone = rows.empty();
    // After a name shorter than an indent, a break would gain nothing.
    const bool hugs_callee = is_alone && head.size() < kIndent && node.list != ListKind::Generics &&
                             node.list != ListKind::Parameters && last.kind != Kind::Attributed;
    if (node.holds_comments() || !(hugs_callee || may_overflow(last, is_alone))) return std::nullopt;

    const Shape inside = shape.after(head).after(1).less(1);
    Shape room = is_alone && !is_nested_call(last) ? inside : inside.at_most(limit);
    for (const std::string& row : rows) room = room.after(width_of(first_line(row)) + 2);
    room.keeps_chains_whole |= !hugs_callee && last.kind == Kind::Chain;
    Text text = last_argument(node, room);
    if (!text) return std::nullopt;
    rows.emplace_back(first_line(*text));
    const Text row = in_a_row(node, rows);
    if (!row || width_of(*row) > std::min(inside.width, limit)) return std::nullopt;

    if (is_alone && count_breaks(*text) == 1) {
        const Text whole = layout(last, shape.line().less(1));
        if (whole && is_one_line(*whole)) return std::nullopt;
    }
    return *row + text->substr(rows.back().size());
}

Printer::Text Printer::last_argument(const Node& list, Shape shape) {
    const Node& last = *list.parts.back();
    const auto is_closure = [](const Node* part) { return part->kind == Kind::Closure; };
    if (is_closure(&last) && std::ranges::count_if(list.parts, is_closure) > 1) return std::nullopt;
    if (is_closure(&last) && !last.is_verbatim) {
        const Text parameters = layout(*last.head, shape);
        if (!parameters || !is_one_line(*parameters)) return std::nullopt;
    }
    return has_broken_head(last, shape) ? std::nullopt : layout(last, shape);
}

std::string Printer::broken_arguments(const Node& node, std::vector<std::string> rows, Shape shape) const {
    const bool are_values = node.list == ListKind::Arguments || node.list == ListKind::Elements;
    const bool are_simple =
        are_values && std::ranges::all_of(node.parts, [](const Node* part) { return is_simple(*part); });
    const bool are_short =
        std::ranges::all_of(rows, [](const std::string& row) { return width_of(row) <= kShortElement; });
    add_commas(node, rows);
    if (node.format_position < 0) {
        return are_simple && are_short ? fill(node, rows, shape) : stack(node, rows, shape.indent, Spacing::Elements);
    }
    // A format string has a line to itself, between those of the other arguments.
    const auto format_string = static_cast<size_t>(node.format_position);
    if (are_simple && format_string < rows.size() && !node.holds_comments()) {
        const std::string before = joined(std::span(rows).first(format_string));
        const std::string after = joined(std::span(rows).subspan(format_string + 1));
        if (shape.holds_on_one_line(before) && shape.holds_on_one_line(after)) {
            std::string text;
            for (const std::string& line : {before, rows[format_string], after}) {
                if (!line.empty()) text += new_line(shape.indent) + line;
            }
            return text;
        }
    }
    return stack(node, rows, shape.indent, Spacing::Elements);
}

Printer::Text Printer::fields(const std::string& head, const Node& node, Shape shape, int limit) {
    auto rows = rows_of(node, shape.line().less(1), Position::Operand);
    if (!rows) return std::nullopt;
    if (rows->empty() && node.closing.empty()) return head + " {}";
    const int room = std::min(limit, shape.after(head).width - width_of(" {  }"));
    if (Text row = in_a_row(node, *rows)) {
        *row += comma_in_row(node);
        if (width_of(*row) <= room) return format("{} {{ {} }}", head, *row);
        // The `..` of a pattern does not count when it comes to giving each field a line.
        const int rest = width_of(", ..");
        if (row->ends_with(", ..") && width_of(*row) - rest <= std::min(limit, shape.after(head).width - 5 - rest)) {
            return head + " {" + new_line(shape.indent + kIndent) + *row + new_line(shape.indent) + '}';
        }
    }
    add_commas(node, *rows);
    return head + " {" + stack(node, *rows, shape.indent + kIndent, Spacing::Members) + new_line(shape.indent) + '}';
}

/// Imports and derived traits, which fill their lines.
Printer::Text Printer::names(const std::string& head, const Node& node, Shape shape) {
    const Shape below = shape.line();
    auto rows = rows_of(node, below.less(1), Position::Operand);
    if (!rows) return std::nullopt;
    const bool is_nested = node.list == ListKind::Imports &&
                           std::ranges::any_of(node.parts, [](const Node* part) { return part->parts.size() > 1; });
    const Text row = is_nested ? std::nullopt : in_a_row(node, *rows);
    if (row && width_of(*row) <= shape.after(head).width - (node.list == ListKind::Imports ? 3 : 2)) {
        return delimited(head, node, *row + std::string(comma_in_row(node)));
    }
    add_commas(node, *rows);
    std::string text;
    if (is_nested && !node.holds_comments()) {
        // Beside a list within the list, only plain names share lines.
        const auto is_name = [&](size_t at) { return (*rows)[at].find("::") == std::string::npos; };
        for (size_t at = 0; at < rows->size(); ++at) {
            const bool shares_line = at > 0 && is_name(at) && is_name(at - 1) &&
                                     width_of(last_line(text)) + 1 + width_of((*rows)[at]) <= shape.page;
            text += (shares_line ? " " : new_line(below.indent)) + (*rows)[at];
        }
    } else {
        text = node.holds_comments() ? stack(node, *rows, below.indent, Spacing::Elements) : fill(node, *rows, below);
    }
    return delimited(head, node, text + new_line(shape.indent));
}

}  // namespace umber::fmt
