// Chooses where lines break. Its parts are the other files of this folder.
//
// Like rustfmt, it tries a node in one shape after another and compares the results, since that is what gives the
// look. Results are remembered, and each statement has a budget, so that nesting cannot take exponential time. Unlike
// rustfmt, it lays out a statement that cannot fit on a wider page, so that the result never depends on how the source
// was spaced.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "tools/fmt/layout_tree.h"
#include "tools/fmt/print/text.h"

namespace umber::fmt {

/// The room for a node.
struct Shape {
    int indent = 0;  ///< Of the line on which it starts.
    int column = 0;
    int width = 0;  ///< From `column` up to whatever must follow. Negative if there is no room.
    int page = 0;
    bool keeps_chains_whole = false;

    auto operator<=>(const Shape&) const = default;

    Shape after(int columns) const { return {indent, column + columns, width - columns, page, keeps_chains_whole}; }
    /// What is left after `text`, which started in this shape.
    Shape after(std::string_view text) const {
        return after(width_of(last_line(text)) - (is_one_line(text) ? 0 : column));
    }
    Shape less(int columns) const { return {indent, column, width - columns, page, keeps_chains_whole}; }
    Shape at_most(int columns) const { return less(std::max(0, width - columns)); }
    /// Up to the edge of the page.
    Shape widened() const { return less(-reserved()); }
    /// A whole new line, indented by `extra` more.
    Shape line(int extra = kIndent) const {
        return {indent + extra, indent + extra, page - indent - extra, page, keeps_chains_whole};
    }
    int reserved() const { return std::max(0, page - column - width); }

    bool holds(std::string_view text) const {
        return width_of(first_line(text)) <= width &&
               (is_one_line(text) || width_of(last_line(text)) <= column + width);
    }
    bool holds_on_one_line(std::string_view text) const { return is_one_line(text) && width_of(text) <= width; }
};

/// How wide each construct may be on one line.
struct Widths {
    explicit Widths(const Style& style);

    int page, call, attribute, array, chain, struct_literal, payload, if_else, let_else;
};

class Printer {
public:
    Printer(const LayoutTree& tree, const Style& style) : tree_(tree), widths_(style) {}

    std::string print();

private:
    /// None if the node does not fit.
    using Text = std::optional<std::string>;

    enum class Position : uint8_t {
        Operand,
        Statement,  ///< An `if` or a block takes several lines.
        Parameter,  ///< An attribute may share its line.
        Expanded,   ///< A variant's fields take a line each.
    };

    // printer.cpp
    Text layout(const Node& node, Shape shape, Position position = Position::Operand);
    Text compose(const Node& node, Shape shape, Position position);
    Text phrase(const Node& node, Shape shape, Position position);
    Text attributed(const Node& node, Shape shape, Position position);
    std::string verbatim(const Node& node, int indent) const;
    /// A part of a block, or another node with lines of its own. `reserved` columns stay free after it.
    std::string entry(const Node& node, int indent, int reserved = 0, Position position = Position::Statement);
    std::string widening(const Node& node, int indent, int reserved, Position position);

    // rows.cpp
    enum class Spacing : uint8_t { Statements, Members, Elements };
    /// Each of `rows` on a new line, with the comments of the parts of `parent` that they stand for.
    std::string stack(const Node& parent, const std::vector<std::string>& rows, int indent, Spacing spacing) const;
    /// Several to a line.
    static std::string fill(const Node& list, const std::vector<std::string>& rows, Shape shape);
    static std::string leading_comments(const Node& node, int indent, bool keeps_blanks, bool is_first);
    static std::string trailing_comments(const Node& node, int indent);
    /// What goes between the node's head and its brace. A comment may keep them from sharing a line.
    static std::string gap_before_brace(const Node& node, bool shares_line, int indent);
    /// Whatever comes before `next` when it starts a line.
    static std::string break_between(const Node& previous, const Node& next, int indent);
    /// None if a row or a comment needs a line break.
    static Text in_a_row(const Node& list, const std::vector<std::string>& rows);
    static void add_commas(const Node& list, std::vector<std::string>& rows);

    // lists.cpp
    /// `head` followed by the list.
    Text list(const std::string& head, const Node& node, Shape shape, Position position);
    std::optional<std::vector<std::string>> rows_of(const Node& list, Shape shape, Position position);
    Text arguments(const std::string& head, const Node& node, Shape shape, int limit);
    Text overflowing(const std::string& head, const Node& node, std::vector<std::string> rows, Shape shape, int limit);
    Text last_argument(const Node& list, Shape shape);
    std::string broken_arguments(const Node& node, std::vector<std::string> rows, Shape shape) const;
    Text fields(const std::string& head, const Node& node, Shape shape, int limit);
    Text names(const std::string& head, const Node& node, Shape shape);

    // operators.cpp
    Text alternatives(const Node& node, Shape shape);
    Text binary(const Node& node, Shape shape);
    Text binary_on_one_line(const Node& node, const std::vector<Text>& operands, Shape shape);
    Text pair(const Node& node, Shape shape);
    Text index(const Node& node, Shape shape);
    Text assignment(const Node& node, Shape shape);
    Text field(const Node& node, Shape shape);
    static bool prefers_next_line(std::string_view same_line, std::string_view next_line);

    // chains.cpp
    struct LastLink;
    Text chain(const Node& node, Shape shape);
    Text link(const Node& node, Shape shape);
    std::optional<LastLink> last_link(const Node& node, const std::vector<std::string>& rows, Shape shape, Shape below);

    // control.cpp
    Text block(const Node& node, Shape shape, Position position);
    std::string broken_block(const Node& node, int indent);
    Text block_value(const Node& block, Shape shape);
    Text statement(const Node& node, Shape shape);
    Text branch_head(const Node& node, Shape shape);
    Text if_on_one_line(const Node& node, Shape shape);
    Text if_chain(const Node& node, Shape shape, Position position);
    bool has_broken_head(const Node& node, Shape shape);
    Text match(const Node& node, Shape shape);
    static std::string comma_after(const Node& arm);
    Text arm(const Node& node, Shape shape);
    Text arm_body(const Node& node, const std::string& head, Shape shape, bool has_broken_guard);
    Text closure(const Node& node, Shape shape);
    static std::string in_braces(const Node& node, const std::string& text, int indent);

    // items.cpp
    /// These two stop before the brace of the body.
    Text function_head(const Node& node, Shape shape);
    Text container_head(const Node& node, Shape shape);
    Text where_clause(const Node& node, Shape shape, bool has_body);
    std::string item_body(const Node& node, const std::string& head, int indent);
    std::string members(const Node& list, int indent);
    Text rule(const Node& node, Shape shape);

    const LayoutTree& tree_;
    const Widths widths_;
    std::map<std::tuple<const Node*, Shape, Position>, Text> remembered_;
    bool has_budget_ = false;
    int64_t budget_ = 0;
};

}  // namespace umber::fmt
