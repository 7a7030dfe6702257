#include "frontend/ide/rename.h"

#include <algorithm>
#include <map>

#include "frontend/ide/doc_comments.h"
#include "frontend/ide/lexemes.h"
#include "frontend/syntax/symbols.h"
#include "ir/support/ascii.h"

namespace umber::ide {
namespace {

/// Where the `ref` and `mut` before a binding's name start.
uint32_t start_of_binding(const SourceMap& sources, Span name) {
    const SourceFile& file = *sources.file_of(name);
    const Lexemes lexemes(file.text);
    size_t at = lexemes.index_at(name.begin - file.first_offset);
    while (lexemes.kind(at - 1) == TokenKind::Mut || lexemes.kind(at - 1) == TokenKind::Ref) --at;
    return file.first_offset + lexemes[at].range.begin;
}

/// None unless the compiler's own lexer takes all of the text for one token.
std::optional<TokenKind> kind_of_token(const std::string& text) {
    SourceMap sources;
    Interner symbols;
    Arena arena;
    Diagnostics diagnostics;
    sym::intern_known(symbols);
    syntax::Context context{sources, symbols, arena, diagnostics};
    const SourceFile* file = syntax::load_source(context, "", text);
    const List<syntax::Token> tokens = file != nullptr ? syntax::tokenize(context, *file) : List<syntax::Token>();
    if (diagnostics.has_errors() || tokens.size() != 1 || sources.text(tokens[0].span) != text) return std::nullopt;
    return tokens[0].kind;
}

}  // namespace

std::string obstacle_to_renaming(Analysis& analysis, const Occurrence& occurrence) {
    const std::string_view name = without_escape(analysis.sources().text(occurrence.span));
    if (is_path_keyword(name)) return format("`{}` is a keyword", name);
    if (is_digit(name.front())) return "a tuple's fields go by their positions";
    const sema::Def* item = occurrence.field == nullptr ? occurrence.def : nullptr;
    if (item != nullptr && item->is(sema::DefKind::Module) && item->parent == nullptr && !item->is_library)
        return format("`{}` is a package, which `umber.toml` or its file names", name);
    // What `use ... as` calls an item is the program's own business.
    const bool is_alias = item != nullptr && analysis.program().text(item->name) != name;
    if (!occurrence.origin || (analysis.sources().is_in_library(occurrence.origin) && !is_alias) ||
        analysis.sources().is_in_library(occurrence.span))
        return format("`{}` belongs to the standard library", name);
    return "";
}

std::string obstacle_to_name(const std::string& name, Role role) {
    const std::optional<TokenKind> kind = kind_of_token(name);
    if (role == Role::Label)
        return kind == TokenKind::Lifetime ? "" : format("`{}` is not a label, as `'outer` is", name);
    if (is_path_keyword(without_escape(name)) || (kind && is_keyword(*kind))) return format("`{}` is a keyword", name);
    return kind == TokenKind::Ident ? "" : format("`{}` is not a valid name", name);
}

Replacement renamed(Analysis& analysis, const Occurrence& occurrence, const std::string& name) {
    if (!analysis.index().is_short_form(occurrence)) return {occurrence.span, name};
    const SourceMap& sources = analysis.sources();
    const uint32_t start = start_of_binding(sources, occurrence.span);
    if (occurrence.role == Role::Field) return {{start, start}, name + ": "};
    return {{start, occurrence.span.end},
            format("{}: {}{}", sources.text(occurrence.span), sources.text({start, occurrence.span.begin}), name)};
}

std::vector<std::pair<Span, bool>> words_spelt(Analysis& analysis, std::string_view name) {
    std::vector<std::pair<Span, bool>> words;
    for (const SourceFile* file : files_of(analysis.sources())) {
        if (file->is_library || file->text.find(name) == std::string_view::npos) continue;
        const Lexemes lexemes(file->text);
        for (size_t at = 0; at < lexemes.size(); ++at) {
            if (lexemes.kind(at) != TokenKind::Ident || without_escape(lexemes.text(at)) != name) continue;
            if (lexemes.kind(at - 1) == TokenKind::Dollar || lexemes.opens_attribute(at - 1)) continue;
            const Span span{file->first_offset + lexemes[at].range.begin, file->first_offset + lexemes[at].range.end};
            words.emplace_back(span, analysis.index().at(span.begin) != nullptr ||
                                         analysis.index().value_ending_with(span) != nullptr);
        }
    }
    return words;
}

Span reach_of(const Analysis& analysis, const Occurrence& occurrence) {
    const sema::Def* owner = occurrence.local != nullptr             ? occurrence.local->scope
                             : occurrence.role == Role::GenericParam ? occurrence.def
                                                                     : nullptr;
    while (owner != nullptr && owner->item == nullptr) owner = owner->parent;
    return owner != nullptr ? analysis.sources().spelling(owner->item->span) : Span();
}

std::vector<uint32_t> bindings_of(const Analysis& analysis) {
    std::map<std::pair<uint32_t, const sema::Def*>, uint32_t> first;
    std::vector<uint32_t> bindings;
    for (const Occurrence& occurrence : analysis.index().occurrences()) {
        const sema::Def* undeclared = occurrence.origin ? nullptr : occurrence.def;
        bindings.push_back(first.try_emplace({occurrence.origin.begin, undeclared}, size32(bindings)).first->second);
    }
    return bindings;
}

}  // namespace umber::ide
