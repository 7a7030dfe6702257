// Joins the finished parts of a list or a block, with the comments between them.
#include <algorithm>

#include "tools/fmt/print/printer.h"

namespace umber::fmt {
namespace {

/// What separates a comment or a node from the comment before it.
std::string separator_for(int breaks, int indent, bool keeps_blanks) {
    if (breaks == 0) return " ";
    return breaks > 1 && keeps_blanks ? '\n' + new_line(indent) : new_line(indent);
}

/// The first comment starts a line, even if it did not.
std::string comment_lines(const std::vector<Comment>& comments, int indent, bool keeps_blanks, bool is_first) {
    std::string text;
    for (const Comment& comment : comments) {
        text += text.empty() ? separator_for(std::max(comment.breaks_before, 1), indent, keeps_blanks && !is_first)
                             : separator_for(comment.breaks_before, indent, keeps_blanks);
        text += reindent_comment(comment.text, indent);
    }
    return text;
}

/// Empty or ending in a space. None if one of them needs a line break.
std::optional<std::string> inline_comments(const std::vector<Comment>& comments) {
    std::string text;
    for (const Comment& comment : comments) {
        if (comment.ends_line() || (!text.empty() && comment.breaks_before > 0)) return std::nullopt;
        text += std::string(comment.text) + ' ';
    }
    return text;
}

}  // namespace

/// Starts with a line break, and ends where the node goes.
std::string Printer::leading_comments(const Node& node, int indent, bool keeps_blanks, bool is_first) {
    if (node.leading.empty()) return separator_for(std::max(node.breaks_before, 1), indent, keeps_blanks && !is_first);
    return comment_lines(node.leading, indent, keeps_blanks, is_first) +
           separator_for(node.breaks_before, indent, keeps_blanks);
}

std::string Printer::trailing_comments(const Node& node, int indent) {
    std::string text;
    for (const Comment& comment : node.trailing) text += ' ' + reindent_comment(comment.text, indent);
    return text;
}

std::string Printer::gap_before_brace(const Node& node, bool shares_line, int indent) {
    std::string text;
    for (const Comment& comment : node.before_brace) {
        text += separator_for(comment.breaks_before, indent, false) + reindent_comment(comment.text, indent);
        shares_line &= !comment.ends_line() && comment.breaks_before == 0;
    }
    return text + (shares_line ? " " : new_line(indent));
}

std::string Printer::break_between(const Node& previous, const Node& next, int indent) {
    return trailing_comments(previous, indent) + leading_comments(next, indent, false, false);
}

std::string Printer::stack(const Node& parent, const std::vector<std::string>& rows, int indent,
                           Spacing spacing) const {
    const bool keeps_blanks = spacing != Spacing::Elements;
    const auto may_align = [&](size_t at) {
        const Node& part = *parent.parts[at];
        return spacing != Spacing::Statements && !part.trailing.empty() && is_one_line(rows[at]) &&
               (part.leading.empty() || part.breaks_before > 0);
    };
    std::string text;
    int aligned_width = 0;
    for (size_t at = 0, run_end = 0; at < rows.size(); ++at) {
        const Node& part = *parent.parts[at];
        text += leading_comments(part, indent, keeps_blanks, at == 0) + rows[at];
        // The comments after neighbouring rows start in one column.
        if (at >= run_end) {
            aligned_width = 0;
            for (run_end = at; run_end < rows.size() && may_align(run_end); ++run_end) {
                const Node& next = *parent.parts[run_end];
                if (run_end > at && (!next.leading.empty() || (keeps_blanks && next.breaks_before > 1))) break;
                aligned_width = std::max(aligned_width, width_of(rows[run_end]));
            }
        }
        const std::string comments = trailing_comments(part, indent);
        if (at < run_end && indent + aligned_width + width_of(first_line(comments)) <= widths_.page) {
            text.append(static_cast<size_t>(aligned_width - width_of(rows[at])), ' ');
        }
        text += comments;
    }
    return text + comment_lines(parent.closing, indent, keeps_blanks, rows.empty());
}

std::string Printer::fill(const Node& list, const std::vector<std::string>& rows, Shape shape) {
    std::string text;
    int used = shape.width;
    for (size_t at = 0; at < rows.size(); ++at) {
        const Node& part = *list.parts[at];
        const bool starts_line = at == 0 || !part.leading.empty() || !list.parts[at - 1]->trailing.empty() ||
                                 used + 1 + width_of(rows[at]) > shape.width;
        text += starts_line ? leading_comments(part, shape.indent, false, at == 0) : " ";
        used = (starts_line ? 0 : used + 1) + width_of(rows[at]);
        text += rows[at] + trailing_comments(part, shape.indent);
    }
    return text + comment_lines(list.closing, shape.indent, false, rows.empty());
}

Printer::Text Printer::in_a_row(const Node& list, const std::vector<std::string>& rows) {
    std::string text;
    for (size_t at = 0; at < rows.size(); ++at) {
        const Node& part = *list.parts[at];
        const Text before = inline_comments(part.leading), after = inline_comments(part.trailing);
        if (!before || !after || !is_one_line(rows[at]) || (!before->empty() && part.breaks_before > 0)) {
            return std::nullopt;
        }
        text += (at == 0 ? "" : ", ") + *before + rows[at] + trailing_comments(part, 0);
    }
    if (list.closing.empty()) return text;
    Text closing = rows.empty() ? inline_comments(list.closing) : std::nullopt;
    if (closing) closing->pop_back();
    return closing;
}

void Printer::add_commas(const Node& list, std::vector<std::string>& rows) {
    for (std::string& row : rows) row += ',';
    if (!rows.empty() && list.comma == TrailingComma::Never) rows.back().pop_back();
}

}  // namespace umber::fmt
