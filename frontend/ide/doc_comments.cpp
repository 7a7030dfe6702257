#include "frontend/ide/doc_comments.h"

#include <algorithm>

#include "frontend/syntax/characters.h"

namespace umber::ide {
namespace {

using CommentLines = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kBlank = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kBlank), text.size()));
    return text.substr(0, text.find_last_not_of(kBlank) + 1);
}

std::string_view take_first_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return trimmed(line);
}

std::string_view take_last_line(std::string_view& text) {
    const size_t start = text.rfind('\n') + 1;
    const std::string_view line = text.substr(start);
    text = text.substr(0, start == 0 ? 0 : start - 1);
    return trimmed(line);
}

bool is_outer_doc_line(std::string_view line) { return line.starts_with("///") && !line.starts_with("////"); }
bool is_passed_over(std::string_view line) { return line.empty() || line.starts_with("//"); }

/// The lines of `/** ... */`, less the stars that line them up.
CommentLines block_lines(std::string_view comment) {
    CommentLines lines;
    for (std::string_view rest = comment.substr(3, comment.size() - 5); !rest.empty();) {
        const std::string_view line = take_first_line(rest);
        lines.push_back(line.starts_with('*') && !lines.empty() ? line.substr(1) : line);
    }
    return lines;
}

/// The doc comments that `text` ends in.
CommentLines lines_at_end(std::string_view text) {
    CommentLines lines;
    while (!text.empty()) {
        const std::string_view whole = trimmed(text), line = take_last_line(text);
        if (is_outer_doc_line(line)) lines.push_back(line.substr(3));
        if (is_passed_over(line)) continue;
        const size_t start = line.ends_with("*/") ? whole.rfind("/*") : std::string_view::npos;
        if (start == std::string_view::npos) break;
        if (const std::string_view comment = whole.substr(start); comment.starts_with("/**") && comment.size() > 5) {
            const CommentLines block = block_lines(comment);
            lines.insert(lines.end(), block.rbegin(), block.rend());
        }
        text = whole.substr(0, start);
    }
    std::ranges::reverse(lines);
    return lines;
}

/// Takes off the words that come before an item's name, such as `pub(crate) const fn`.
std::string_view without_keywords(std::string_view text) {
    for (;;) {
        while (!text.empty() && (syntax::is_word_byte(text.back()) || text.back() == ' ' || text.back() == '!'))
            text.remove_suffix(1);
        const size_t visibility = text.ends_with(')') ? text.rfind("pub(") : std::string_view::npos;
        if (visibility == std::string_view::npos || text.find(')', visibility) + 1 != text.size()) return text;
        text = text.substr(0, visibility);
    }
}

/// The doc comments before and among the attributes of what `anchor` is the name or the first token of.
CommentLines outer_lines(const SourceMap& sources, Span anchor, ast::Attributes attributes) {
    anchor = sources.spelling(anchor);
    const SourceFile* file = sources.file_of(anchor);
    if (file == nullptr) return {};
    const auto text_before = [&](Span span) { return file->text.substr(0, span.begin - file->first_offset); };
    CommentLines lines;
    const auto add_before = [&](std::string_view text) {
        const CommentLines more = lines_at_end(text);
        lines.insert(lines.end(), more.begin(), more.end());
    };
    for (const ast::Attribute& attribute : attributes) {
        const Span span = sources.spelling(attribute.span);
        if (sources.file_of(span) == file && span.begin < anchor.begin) add_before(text_before(span));
    }
    add_before(without_keywords(text_before(anchor)));
    return lines;
}

void add_inner_lines(std::string_view text, CommentLines& lines) {
    while (!text.empty()) {
        const std::string_view line = take_first_line(text);
        if (line.starts_with("//!")) {
            lines.push_back(line.substr(3));
        } else if (!is_passed_over(line) && !line.starts_with("#!")) {
            return;
        }
    }
}

std::string to_markdown(const sema::Program& program, CommentLines lines, ast::Attributes attributes) {
    for (const ast::Attribute& attribute : attributes) {
        if (program.text(attribute.name.name) != "doc" || attribute.arguments.size() != 1) continue;
        if (const auto* literal = attribute.arguments[0]->try_as<ast::StringExpr>()) lines.push_back(literal->value);
    }
    std::string text;
    for (const std::string_view line : lines) text.append(line.substr(line.starts_with(' ') ? 1 : 0)) += '\n';
    return std::string(trimmed(text));
}

std::string library_stem(const sema::Program& program, const sema::Def& module) {
    return (module.parent != nullptr ? library_stem(program, *module.parent) + "/" : "") +
           std::string(program.text(module.name));
}

}  // namespace

std::string documentation_of(const sema::Program& program, const sema::Def& def) {
    const SourceMap& sources = program.sources;
    CommentLines lines = outer_lines(sources, def.span, def.attributes);
    // A macro may write the comment and be given the name.
    if (lines.empty() && def.item != nullptr) lines = outer_lines(sources, def.item->span, {});
    if (def.is(sema::DefKind::Module)) {
        if (!lines.empty()) lines.emplace_back();
        if (const SourceFile* file = file_of_module(program, def)) {
            add_inner_lines(file->text, lines);
        } else if (def.item != nullptr) {
            const std::string_view text = sources.text(def.item->span);
            add_inner_lines(text.substr(text.find('{') + 1), lines);
        }
    }
    return to_markdown(program, std::move(lines), def.attributes);
}

std::string documentation_of(const sema::Program& program, const sema::FieldDef& field) {
    return to_markdown(program, outer_lines(program.sources, field.span, field.attributes), field.attributes);
}

std::vector<const SourceFile*> files_of(const SourceMap& sources) {
    std::vector<const SourceFile*> files;
    // Not a `for`: g++ 12 ends the life of a condition's variable before the step, and then drops the step.
    uint32_t offset = 1;
    while (const SourceFile* file = sources.file_of({offset, offset})) {
        files.push_back(file);
        offset = file->span().end + 1;
    }
    return files;
}

const SourceFile* file_of_module(const sema::Program& program, const sema::Def& module) {
    const sema::ModuleSource* source = program.module_sources.find(module.id);
    const std::string stem = module.is_library ? library_stem(program, module) : "";
    for (const SourceFile* file : files_of(program.sources)) {
        if (file->is_library != module.is_library) continue;
        if (module.is_library ? file->path == stem + ".umb" || file->path == stem + "/mod.umb"
                              : source != nullptr && file->path == source->file)
            return file;
    }
    return nullptr;
}

}  // namespace umber::ide
