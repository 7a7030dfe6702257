#include "frontend/ide/annotations.h"

#include <algorithm>
#include <map>
#include <set>

#include "frontend/sema/describe.h"

namespace umber::ide {
namespace {

/// For a name that the index lacks.
std::optional<Role> role_by_neighbours(const Lexemes& lexemes, size_t at) {
    using enum TokenKind;
    const std::string_view word = lexemes.text(at);
    const TokenKind next = lexemes.kind(at + 1);
    if (lexemes.opens_attribute(at - 1)) return Role::Attribute;
    if (word == "macro_rules" || ((word == "shared" || word == "export") && next == Ident)) return Role::Keyword;
    if (next == Not && is_delimiter_open(lexemes.kind(at + 2))) return Role::Macro;
    if (lexemes.kind(at - 1) == Dot) return next == OpenParen ? Role::Method : Role::Field;
    return std::nullopt;
}

std::optional<Role> role_by_text(const Lexemes& lexemes, size_t at) {
    const TokenKind kind = lexemes.kind(at);
    if (is_keyword(kind) || is_path_keyword(lexemes.text(at))) return Role::Keyword;
    if (kind == TokenKind::Integer || kind == TokenKind::Float) return Role::Number;
    if (kind == TokenKind::Lifetime) return Role::Label;
    return is_literal(kind) ? std::optional(Role::String) : std::nullopt;
}

Highlight highlight_of(const Occurrence& occurrence, TextRange range, bool follows_dot) {
    const sema::Local* local = occurrence.local;
    return {range, follows_dot && occurrence.role == Role::Function ? Role::Method : occurrence.role,
            occurrence.is_declaration(), occurrence.def != nullptr && occurrence.def->is_library,
            local != nullptr && (local->is_mutable || local->type->is_mutable_view())};
}

}  // namespace

std::vector<Highlight> highlights_of(Analysis& analysis, const SourceFile& file) {
    const Lexemes lexemes(file.text);
    std::vector<Highlight> highlights;
    for (const TextRange comment : lexemes.comments()) highlights.push_back({comment, Role::Comment});
    for (size_t at = 0; at < lexemes.size(); ++at) {
        const TextRange range = lexemes[at].range;
        std::optional<Role> role = role_by_text(lexemes, at);
        if (!role && lexemes.kind(at) == TokenKind::Ident) {
            if (const Occurrence* occurrence = analysis.index().at(file.first_offset + range.begin)) {
                highlights.push_back(highlight_of(*occurrence, range, lexemes.kind(at - 1) == TokenKind::Dot));
            } else {
                role = role_by_neighbours(lexemes, at);
            }
        }
        if (role) highlights.push_back({range, *role});
    }
    std::ranges::sort(highlights, {}, [](const Highlight& one) { return one.range.begin; });
    return highlights;
}

std::vector<TypeHint> type_hints_of(Analysis& analysis, const SourceFile& file) {
    const Lexemes lexemes(file.text);
    const auto is_here = [&](Span span) { return span.begin >= file.first_offset && span.end <= file.span().end; };
    std::set<const sema::Local*> annotated;
    for (const sema::Pattern* pattern : analysis.index().patterns()) {
        if (is_here(pattern->span) &&
            lexemes.kind(lexemes.index_at(pattern->span.end - file.first_offset)) == TokenKind::Colon)
            for_each_part(*pattern, [&](const sema::Pattern& part) { annotated.insert(part.local); });
    }
    std::map<uint32_t, sema::Ty> types;
    for (const sema::Pattern* pattern : analysis.index().patterns()) {
        const sema::Local* local = pattern->local;
        if (local == nullptr || !local->name || local->name == sym::kSelfValue || !is_here(local->span)) continue;
        const bool says_nothing = local->type->is(sema::TyKind::Error) || local->type->is(sema::TyKind::Closure);
        if (!says_nothing && !annotated.contains(local))
            types.emplace(local->span.end - file.first_offset, local->type);
    }
    std::vector<TypeHint> hints;
    for (const auto& [offset, type] : types) hints.push_back({offset, describe(analysis.program(), type)});
    return hints;
}

}  // namespace umber::ide
