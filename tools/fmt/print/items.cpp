// The heads and bodies of items.
#include <algorithm>

#include "tools/fmt/print/kinds.h"
#include "tools/fmt/print/printer.h"

namespace umber::fmt {

Printer::Text Printer::function_head(const Node& node, Shape shape) {
    Text text = layout(*node.head, shape.less(width_of("() {")));
    Text result = node.result != nullptr ? layout(*node.result, shape.after(") -> ")) : "";
    const Node& parameters = *node.value;
    auto rows = rows_of(parameters, shape.line().less(1), Position::Parameter);
    if (!text || !result || !rows) return std::nullopt;
    if (!result->empty()) result->insert(0, " -> ");

    const int ending = node.body == nullptr ? 1 : node.clause == nullptr ? 2 : 0;
    Text row = in_a_row(parameters, *rows);
    if (row && parameters.comma == TrailingComma::Always) *row += ',';
    if (row && (row->empty() || shape.less(ending).holds_on_one_line(format("{}({}){}", *text, *row, *result)))) {
        *text += '(' + *row + ')';
        if (!result->empty() && shape.after(*text).width < width_of(first_line(*result))) {
            result->replace(0, 1, new_line(shape.indent));
        }
    } else {
        add_commas(parameters, *rows);
        *text +=
            '(' + stack(parameters, *rows, shape.indent + kIndent, Spacing::Members) + new_line(shape.indent) + ')';
    }
    *text += *result;

    if (node.clause != nullptr) {
        const Text clause = where_clause(*node.clause, shape, node.body != nullptr);
        if (!clause) return std::nullopt;
        *text += (trim_start(last_line(*text)) == ")" ? " " : new_line(shape.indent)) + *clause;
    }
    if (node.body == nullptr) return *text + ';';
    return *text + gap_before_brace(node, node.clause == nullptr && shape.after(*text).width >= 2, shape.indent);
}

Printer::Text Printer::container_head(const Node& node, Shape shape) {
    Text text = layout(*node.head, shape);
    if (!text) return std::nullopt;
    for (const auto& [part, keyword] : {std::pair(node.result, ""), std::pair(node.value, "for ")}) {
        if (part == nullptr) continue;
        const bool is_before_brace = node.clause == nullptr && (part == node.value || node.value == nullptr);
        const Text same_line = layout(*part, shape.after(*text).after(1).after(keyword).less(is_before_brace ? 2 : 0));
        const bool fits = same_line && is_one_line(*same_line);
        const Text type = fits ? same_line : layout(*part, shape.line().after(keyword));
        if (!type) return std::nullopt;
        *text += (fits ? " " : new_line(shape.indent + kIndent)) + keyword + *type;
    }
    if (node.clause == nullptr) {
        const bool shares_line = ends_in_closers(*text) || shape.less(2).holds_on_one_line(*text);
        return *text + gap_before_brace(node, shares_line, shape.indent);
    }
    const Text clause = where_clause(*node.clause, shape, true);
    if (!clause) return std::nullopt;
    return *text + new_line(shape.indent) + *clause + gap_before_brace(node, false, shape.indent);
}

Printer::Text Printer::where_clause(const Node& node, Shape shape, bool has_body) {
    auto rows = rows_of(node, shape.line().less(1), Position::Operand);
    if (!rows) return std::nullopt;
    add_commas(node, *rows);
    if (!has_body && node.comma == TrailingComma::IfBroken) rows->back().pop_back();
    return "where" + stack(node, *rows, shape.indent + kIndent, Spacing::Elements);
}

std::string Printer::item_body(const Node& node, const std::string& head, int indent) {
    std::string body = node.body->kind == Kind::List ? members(*node.body, indent) : broken_block(*node.body, indent);
    const bool stays_open = body == "{}" && !is_one_line(head) && node.body->kind == Kind::Block;
    return stays_open ? '{' + new_line(indent) + '}' : body;
}

/// Fields, variants or arms, with their braces.
std::string Printer::members(const Node& list, int indent) {
    if (list.parts.empty() && list.closing.empty()) return "{}";
    const bool are_arms = !list.parts.empty() && without_attributes(*list.parts[0]).kind == Kind::Arm;
    const auto print_rows = [&](Position position) {
        std::vector<std::string> rows;
        rows.reserve(list.parts.size());
        for (const Node* part : list.parts) rows.push_back(entry(*part, indent + kIndent, are_arms ? 0 : 1, position));
        return rows;
    };
    std::vector<std::string> rows = print_rows(Position::Operand);
    if (!are_arms) {
        // Unless all the variants have one line, each that has named fields gives them a line apiece.
        size_t short_ones = 0;
        for (size_t at = 0; at < rows.size(); ++at) {
            const std::vector<Comment>& comments = list.parts[at]->leading;
            const bool is_documented = !comments.empty() && comments.back().text.starts_with("///");
            short_ones += is_one_line(rows[at]) && !is_documented ? 1U : 0U;
        }
        if (short_ones != 0 && short_ones != rows.size()) rows = print_rows(Position::Expanded);
        add_commas(list, rows);
    }
    return '{' + stack(list, rows, indent + kIndent, Spacing::Members) + new_line(indent) + '}';
}

Printer::Text Printer::rule(const Node& node, Shape shape) {
    const Node& body = *node.body;
    const Node* only = body.parts.size() == 1 && !body.holds_comments() && !body.is_verbatim ? body.parts[0] : nullptr;
    const bool is_doubled =
        only != nullptr && only->is_value && only->value->kind == Kind::Block && only->value->text.empty();
    const std::string text =
        is_doubled ? '{' + broken_block(*only->value, shape.indent) + '}' : broken_block(body, shape.indent);
    return verbatim(*node.head, shape.indent) + " => " + text + ';';
}

}  // namespace umber::fmt
