// Blocks, statements, and the expressions that hold them.
#include <algorithm>

#include "tools/fmt/print/kinds.h"
#include "tools/fmt/print/printer.h"

namespace umber::fmt {
namespace {

bool is_empty_block(const Node& node) { return node.kind == Kind::Block && node.parts.empty() && node.closing.empty(); }

}  // namespace

Printer::Text Printer::block(const Node& node, Shape shape, Position position) {
    if (const Text value = position != Position::Statement ? block_value(node, shape) : std::nullopt) {
        if (std::string line = format("{}{{ {} }}", node.text, *value); shape.holds(line)) return line;
    }
    return broken_block(node, shape.indent);
}

std::string Printer::broken_block(const Node& node, int indent) {
    if (node.is_verbatim || node.is_skipped) return verbatim(node, indent);
    if (is_empty_block(node)) return node.text + "{}";
    std::vector<std::string> rows;
    for (const Node* part : node.parts) {
        const bool gains_semicolon = part->is_value && part->value->kind == Kind::Jump && !node.keeps_tokens;
        rows.push_back(entry(*part, indent + kIndent, gains_semicolon ? 1 : 0) + (gains_semicolon ? ";" : ""));
    }
    return node.text + '{' + stack(node, rows, indent + kIndent, Spacing::Statements) + new_line(indent) + '}';
}

/// If the block is nothing but one expression, and that fits on a line.
Printer::Text Printer::block_value(const Node& block, Shape shape) {
    if (block.parts.size() != 1 || !block.parts[0]->is_value || block.holds_comments() || block.is_verbatim) {
        return std::nullopt;
    }
    const Text value = layout(*block.parts[0]->value, shape, Position::Statement);
    return value && shape.holds_on_one_line(*value) ? value : std::nullopt;
}

/// `text` is the one statement of a new block.
std::string Printer::in_braces(const Node& node, const std::string& text, int indent) {
    return '{' + new_line(indent + kIndent) + text + (node.kind == Kind::Jump ? ";" : "") + new_line(indent) + '}';
}

Printer::Text Printer::statement(const Node& node, Shape shape) {
    const Shape room = shape.less(width_of(node.text));
    Text text = layout(*node.value, room, node.is_value ? Position::Operand : Position::Statement);
    if (!text) return std::nullopt;
    if (node.body == nullptr) return *text + node.text;

    const bool shares_line = is_one_line(*text)
                                 ? shape.holds(*text + " else {")
                                 : ends_in_closers(*text) && indentation_of(last_line(*text)) == shape.indent;
    *text += shares_line ? " else " : new_line(shape.indent) + "else ";
    if (const Text value = is_one_line(*text) ? block_value(*node.body, shape) : std::nullopt) {
        std::string line = format("{}{{ {} }}{}", *text, *value, node.text);
        if (shape.at_most(widths_.let_else).holds(line)) return line;
    }
    return *text + broken_block(*node.body, shape.indent) + node.text;
}

/// Up to the brace.
Printer::Text Printer::branch_head(const Node& node, Shape shape) {
    if (node.value == nullptr) return node.text + gap_before_brace(node, true, shape.indent);
    const Shape room = shape.widened().after(node.text).after(1);
    const Text condition = layout(*node.value, room);
    if (!condition) return std::nullopt;
    const bool is_closed = ends_in_closers(*condition) && indentation_of(last_line(*condition)) <= shape.column;
    const bool shares_line = is_closed || room.less(2).holds_on_one_line(*condition);
    const bool starts_line = condition->starts_with('\n');
    return node.text + (starts_line ? "" : " ") + *condition + gap_before_brace(node, shares_line, shape.indent);
}

Printer::Text Printer::if_on_one_line(const Node& node, Shape shape) {
    if (node.parts.size() != 2 || node.parts[1]->value != nullptr || node.holds_comments()) return std::nullopt;
    if (!node.parts[1]->before_brace.empty()) return std::nullopt;
    const Shape room = shape.at_most(widths_.if_else);
    const Text head = branch_head(*node.parts[0], shape);
    if (!head || !room.holds_on_one_line(*head)) return std::nullopt;
    const Text chosen = block_value(*node.parts[0]->body, room.after(*head));
    const Text other = chosen ? block_value(*node.parts[1]->body, room.after(*head)) : std::nullopt;
    if (!other) return std::nullopt;
    std::string line = format("{}{{ {} }} else {{ {} }}", *head, *chosen, *other);
    return room.holds(line) ? Text(line) : std::nullopt;
}

Printer::Text Printer::if_chain(const Node& node, Shape shape, Position position) {
    if (Text line = position != Position::Statement ? if_on_one_line(node, shape) : std::nullopt) return line;
    std::string text;
    for (size_t at = 0; at < node.parts.size(); ++at) {
        const Node& branch = *node.parts[at];
        if (at > 0) {
            const bool has_comments = !node.parts[at - 1]->trailing.empty() || !branch.leading.empty();
            text += has_comments ? break_between(*node.parts[at - 1], branch, shape.indent) : " ";
        }
        const Text head = branch_head(branch, at == 0 ? shape : shape.line(0).after(2));
        if (!head) return std::nullopt;
        const bool stays_open = node.parts.size() > 1 && is_empty_block(*branch.body) && !branch.body->is_verbatim;
        text += *head + (stays_open ? '{' + new_line(shape.indent) + '}' : broken_block(*branch.body, shape.indent));
    }
    return text;
}

/// Whether it is an `if`, a loop or a `match` that takes more than a line to get to its brace.
bool Printer::has_broken_head(const Node& node, Shape shape) {
    if (node.is_verbatim) return false;
    Text head;
    if (node.kind == Kind::Match) head = layout(*node.value, shape.after("match ").less(2));
    if (node.kind == Kind::Branch) head = branch_head(node, shape);
    if (node.kind == Kind::If) head = branch_head(*node.parts[0], shape);
    return head && !is_one_line(*head);
}

Printer::Text Printer::match(const Node& node, Shape shape) {
    const Shape room = shape.widened().after("match ");
    const Text value = layout(*node.value, room);
    if (!value) return std::nullopt;
    const bool shares_line = ends_in_closers(*value) || room.less(2).holds_on_one_line(*value);
    return "match " + *value + gap_before_brace(node, shares_line, shape.indent) + members(*node.body, shape.indent);
}

Printer::Text Printer::arm(const Node& node, Shape shape) {
    const int arrow = width_of(" => {");
    Text head = layout(*node.head, shape.less(arrow));
    if (!head) return std::nullopt;
    if (node.clause == nullptr) return arm_body(node, *head, shape, false);

    const bool is_short = width_of(trim_start(last_line(*head))) <= kIndent;
    Text guard = is_one_line(*head) || is_short ? layout(*node.clause, shape.after(*head).after(" if ").less(arrow))
                                                : std::nullopt;
    if (guard && (is_one_line(*guard) || is_short))
        return arm_body(node, *head + " if " + *guard, shape, !is_one_line(*guard));
    guard = layout(*node.clause, shape.line().after("if ").less(arrow));
    if (!guard) return std::nullopt;
    return arm_body(node, *head + new_line(shape.indent + kIndent) + "if " + *guard, shape, true);
}

std::string Printer::comma_after(const Node& arm) {
    if (arm.comma == TrailingComma::IfBroken) return arm.value->kind == Kind::Block ? "" : ",";
    return arm.comma == TrailingComma::Always ? "," : "";
}

Printer::Text Printer::arm_body(const Node& node, const std::string& head, Shape shape, bool has_broken_guard) {
    const Node& body = *node.value;
    const std::string comma = comma_after(node);
    const std::string before_brace = has_broken_guard && !is_empty_block(body) ? new_line(shape.indent) : " ";
    if (body.kind == Kind::Block) {
        const Text text =
            layout(body, shape.widened().line(0), node.keeps_tokens ? Position::Operand : Position::Statement);
        const bool fits = text && (!is_one_line(*text) || is_empty_block(body) || shape.holds(head + " => " + *text));
        return head + " =>" + before_brace + (fits ? *text : broken_block(body, shape.indent)) + comma;
    }
    const Shape room = shape.after(head).after(" => ").less(1);
    const bool may_share_line = !has_broken_guard && body.kind != Kind::Attributed && !has_broken_head(body, room);
    const Text same_line = may_share_line ? layout(body, room, Position::Statement) : std::nullopt;
    if (same_line && room.holds_on_one_line(*same_line)) return head + " => " + *same_line + comma;

    const Text next_line = layout(body, shape.line(), Position::Statement);
    if (same_line) {
        const bool extends =
            (may_extend_arm(body) || node.keeps_tokens) && width_of(first_line(*same_line)) <= room.width;
        const bool moves =
            next_line && (prefers_next_line(*same_line, *next_line) || (!extends && !is_one_line(*same_line)));
        if (!moves) return head + " => " + *same_line + comma;
    }
    if (!next_line) return std::nullopt;
    if (node.keeps_tokens) return head + " =>" + new_line(shape.indent + kIndent) + *next_line + comma;
    return head + " =>" + before_brace + in_braces(body, *next_line, shape.indent);
}

Printer::Text Printer::closure(const Node& node, Shape shape) {
    Text head = list(node.text, *node.head, shape, Position::Parameter);
    if (!head) return std::nullopt;
    if (node.clause != nullptr) {
        const Text result = layout(*node.clause, shape.after(*head).after(" -> "));
        if (!result) return std::nullopt;
        *head += " -> " + *result;
    }
    *head += ' ';
    const Node& body = *node.value;
    const Shape room = shape.after(*head);
    const Text bare = layout(body, room);
    if (body.kind == Kind::Block || node.keeps_tokens) return bare ? Text(*head + *bare) : std::nullopt;
    if (bare && (is_one_line(*bare) || (may_extend_closure(body) && !has_broken_head(body, room))))
        return *head + *bare;
    if (room.width < 1) return std::nullopt;
    return *head + in_braces(body, entry(body, shape.indent + kIndent, 0, Position::Operand), shape.indent);
}

}  // namespace umber::fmt
