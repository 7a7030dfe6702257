// The printer's footing: trying a node in a shape, and what to do when nothing fits.
#include "tools/fmt/print/printer.h"

#include <algorithm>

#include "ir/support/diagnostics.h"
#include "tools/fmt/print/kinds.h"

namespace umber::fmt {
namespace {

struct OverBudget {};

/// One step is a node tried in a shape, or this many bytes of the result.
constexpr size_t kBytesPerStep = 256;
constexpr int64_t kLeastBudget = 20'000;
constexpr int64_t kStepsPerSourceByte = 20;

/// On a page wider than this, anything fits.
constexpr int kWidestPage = 1 << 29;

bool has_item_body(const Node& node) {
    return (node.kind == Kind::Function || node.kind == Kind::Container) && node.body != nullptr;
}

}  // namespace

Widths::Widths(const Style& style) : page(style.max_width) {
    // The usual widths are for 100 columns, and grow with a wider page in steps of a tenth.
    const int tenths = std::max(10, (page + 5) / 10);
    const auto limit = [&](int usual, int when_off) {
        if (style.use_small_heuristics == Style::Heuristics::Max) return page;
        if (style.use_small_heuristics == Style::Heuristics::Off) return when_off;
        return std::min(page, (usual * tenths + 5) / 10);
    };
    call = array = chain = limit(60, page);
    attribute = limit(70, page);
    struct_literal = limit(18, 0);
    payload = limit(35, 0);
    if_else = let_else = limit(50, 0);
}

std::string Printer::print() {
    const Node& file = *tree_.root;
    std::vector<std::string> rows;
    rows.reserve(file.parts.size());
    for (const Node* part : file.parts) rows.push_back(entry(*part, 0));
    const std::string text = stack(file, rows, 0, Spacing::Statements);
    return text.empty() ? text : text.substr(1) + '\n';
}

std::string Printer::verbatim(const Node& node, int indent) const {
    std::string text =
        node.is_skipped ? std::string(node.source) : reindent_code(node.source, indent, tree_.long_strings);
    if (const Node& bare = without_attributes(node); bare.kind == Kind::Arm) text += comma_after(bare);
    return text;
}

Printer::Text Printer::layout(const Node& node, Shape shape, Position position) {
    if (shape.width < 0) return std::nullopt;
    if (node.is_verbatim || node.is_skipped) return verbatim(node, shape.indent);
    if (node.kind <= Kind::Literal) {
        // A string that is too long for any line would otherwise spoil the layout of all that is around it.
        const bool is_string = node.kind == Kind::Literal && node.text.find('"') != std::string::npos;
        return is_string || width_of(node.text) <= shape.width ? Text(node.text) : std::nullopt;
    }
    const auto key = std::tuple(&node, shape, position);
    auto found = remembered_.find(key);
    if (found == remembered_.end()) found = remembered_.emplace(key, compose(node, shape, position)).first;
    budget_ -= 1 + static_cast<int64_t>(found->second ? found->second->size() / kBytesPerStep : 0);
    if (budget_ < 0) throw OverBudget();
    return found->second;
}

Printer::Text Printer::compose(const Node& node, Shape shape, Position position) {
    switch (node.kind) {
        case Kind::List: return list("", node, shape, position);
        case Kind::Alternatives: return alternatives(node, shape);
        case Kind::Binary: return binary(node, shape);
        case Kind::Cast:
        case Kind::Range:
        case Kind::Repeat: return pair(node, shape);
        case Kind::Index: return index(node, shape);
        case Kind::Assign: return assignment(node, shape);
        case Kind::Field: return field(node, shape);
        case Kind::Chain: return chain(node, shape);
        case Kind::Block: return block(node, shape, position);
        case Kind::Statement: return statement(node, shape);
        case Kind::If: return if_chain(node, shape, position);
        case Kind::Branch: {
            const Text head = branch_head(node, shape);
            return head ? Text(*head + broken_block(*node.body, shape.indent)) : std::nullopt;
        }
        case Kind::Match: return match(node, shape);
        case Kind::Arm: return arm(node, shape);
        case Kind::Closure: return closure(node, shape);
        case Kind::Attributed: return attributed(node, shape, position);
        case Kind::Function: return function_head(node, shape);
        case Kind::Container: return container_head(node, shape);
        case Kind::Rule: return rule(node, shape);
        default: return phrase(node, shape, position);
    }
}

Printer::Text Printer::phrase(const Node& node, Shape shape, Position position) {
    std::string text;
    for (size_t at = 0; at < node.parts.size(); ++at) {
        const Node& part = *node.parts[at];
        const bool is_before_last_word = at + 2 == node.parts.size() && node.parts.back()->kind == Kind::Word;
        const Shape room = shape.less(is_before_last_word ? width_of(node.parts.back()->text) : 0);
        Text next = part.kind == Kind::List ? list(text, part, room, position) : layout(part, room.after(text));
        if (!next) return std::nullopt;
        text = part.kind == Kind::List ? std::move(*next) : text + *next;
    }
    return text;
}

Printer::Text Printer::attributed(const Node& node, Shape shape, Position position) {
    std::string text;
    for (size_t at = 0; at < node.parts.size(); ++at) {
        const Node& next = at + 1 < node.parts.size() ? *node.parts[at + 1] : *node.value;
        const Text attribute = layout(*node.parts[at], at == 0 ? shape.widened() : shape.line(0));
        if (!attribute) return std::nullopt;
        const bool may_share_line =
            position == Position::Parameter && node.parts.size() == 1 && !node.holds_comments() && next.leading.empty();
        if (const Text value = may_share_line ? layout(next, shape) : std::nullopt) {
            if (std::string line = *attribute + ' ' + *value; shape.holds_on_one_line(line)) return line;
        }
        text += *attribute + break_between(*node.parts[at], next, shape.indent);
    }
    if (has_item_body(*node.value)) return text;
    const Text value = layout(*node.value, shape.line(0).less(shape.reserved()), position);
    return value ? Text(text + *value) : std::nullopt;
}

std::string Printer::entry(const Node& node, int indent, int reserved, Position position) {
    if (node.is_verbatim || node.is_skipped) return verbatim(node, indent);
    // An item's body is left out of the trials, so that each of its parts gets a budget of its own.
    const bool is_item = has_item_body(node), marks_item = !is_item && has_item_body(without_attributes(node));

    Text text;
    if (has_budget_) {
        text = widening(node, indent, reserved, position);
    } else {
        has_budget_ = true;
        const auto is_visible = [](char c) { return c != ' ' && c != '\n' && c != '\t'; };
        budget_ = kLeastBudget + kStepsPerSourceByte * std::ranges::count_if(node.source, is_visible);
        try {
            text = widening(node, indent, reserved, position);
        } catch (const OverBudget&) {
            text.reset();
        }
        has_budget_ = false;
        remembered_.clear();
    }
    if (!text) return verbatim(node, indent);
    if (marks_item) return *text + entry(*node.value, indent);
    return is_item ? *text + item_body(node, *text, indent) : *text;
}

std::string Printer::widening(const Node& node, int indent, int reserved, Position position) {
    for (int page = std::max(widths_.page, indent + widths_.page / 4); page < kWidestPage; page += page / 4) {
        if (Text text = layout(node, {indent, indent, page - indent - reserved, page}, position))
            return std::move(*text);
    }
    throw InternalError("the formatter found no layout");
}

}  // namespace umber::fmt
