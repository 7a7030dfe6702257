#include "frontend/ide/signature_help.h"

#include "frontend/ide/doc_comments.h"
#include "frontend/ide/lexemes.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"

namespace umber::ide {

using sema::Def;
using sema::DefKind;
using sema::Ty;
using sema::TyKind;

namespace {

int angles_opened_by(TokenKind kind) {
    return kind == TokenKind::Less ? 1 : kind == TokenKind::Greater ? -1 : kind == TokenKind::ShiftRight ? -2 : 0;
}

/// The name before a parenthesis, and before any `::<...>`.
std::optional<size_t> callee_before(const Lexemes& lexemes, size_t parenthesis) {
    size_t at = parenthesis - 1;
    if (angles_opened_by(lexemes.kind(at)) < 0) {
        for (int depth = 0; at < lexemes.size() && (depth += angles_opened_by(lexemes.kind(at))) < 0;) --at;
        if (lexemes.kind(at - 1) != TokenKind::ColonColon) return std::nullopt;
        at -= 2;
    }
    const bool is_call = lexemes.kind(at) == TokenKind::Ident && lexemes.kind(at - 1) != TokenKind::Fn;
    return is_call ? std::optional(at) : std::nullopt;
}

/// Passes over the commas in groups, in generic arguments and among a closure's parameters.
size_t count_commas(const Lexemes& lexemes, size_t parenthesis, size_t end) {
    using enum TokenKind;
    size_t commas = 0;
    int depth = 0, angles = 0;
    bool is_in_bars = false;
    for (size_t at = parenthesis + 1; at < end; ++at) {
        const TokenKind kind = lexemes.kind(at), previous = lexemes.kind(at - 1);
        depth += is_delimiter_open(kind) ? 1 : is_close(kind) ? -1 : 0;
        if (depth != 0) continue;
        if (angles > 0 || previous == ColonColon) angles += angles_opened_by(kind);
        if (kind == Or) is_in_bars = !is_in_bars && (previous == OpenParen || previous == Comma || previous == Move);
        if (kind == Comma && angles <= 0 && !is_in_bars) ++commas;
    }
    return commas;
}

/// Of a closure, or of a vector's or matrix's constructor.
std::optional<Signature> signature_of_type(sema::Program& program, std::string_view name, Ty type, bool is_value) {
    Signature signature{format("{}(", name), {}, ")"};
    if (is_value && type->is(TyKind::Closure)) {
        const sema::Closure& closure = *type->def->closure;
        for (const sema::Pattern* param : closure.params) {
            signature.params.push_back(
                format("{}: {}", on_one_line(program.sources.text(param->span)), describe(program, param->type)));
        }
        signature.tail += " -> " + describe(program, closure.result_type);
        return signature;
    }
    const bool is_vector = type->is(TyKind::Vector);
    if (is_value || !(is_vector || type->is(TyKind::Matrix)) || !type->args[1]->is(TyKind::Value)) return std::nullopt;
    const std::string part =
        describe(program, is_vector ? type->scalar() : program.types.vector(type->scalar(), type->args[2]));
    for (const char axis : std::string_view("xyzw").substr(0, type->args[1]->bits()))
        signature.params.push_back(format("{}{}: {}", axis, is_vector ? "" : "_axis", part));
    return signature;
}

std::optional<SignatureHelp> overloads_of(Analysis& analysis, const Occurrence& callee) {
    sema::Program& program = analysis.program();
    SignatureHelp help;
    Def* def = callee.field == nullptr ? callee.def : nullptr;
    const bool is_constructor =
        def != nullptr && def->field_syntax != nullptr && def->field_syntax->style == ast::Fields::Style::Tuple;
    if (def != nullptr && (def->is(DefKind::Function) || is_constructor)) {
        Def* overload = def->is_math ? *program.math_functions.find(def->name.index) : def;
        for (; overload != nullptr; overload = def->is_math ? overload->same_name : nullptr) {
            if (overload == def) help.chosen = help.overloads.size();
            help.overloads.push_back({signature_of(program, overload), documentation_of(program, *overload)});
        }
        return help;
    }
    if (callee.local == nullptr && (def == nullptr || !def->is(DefKind::Alias))) return std::nullopt;
    const Ty type = callee.local != nullptr ? callee.local->type : type_of(program, def);
    std::optional<Signature> signature =
        signature_of_type(program, program.sources.text(callee.span), type, callee.local != nullptr);
    if (!signature) return std::nullopt;
    help.overloads.push_back({std::move(*signature), def != nullptr ? documentation_of(program, *def) : ""});
    return help;
}

std::optional<SignatureHelp> overloads_in_unfinished(const Lexemes& lexemes, uint32_t name, TextRange arguments,
                                                     const Reanalyse& reanalyse) {
    for (const std::string& text : finished_texts(lexemes, arguments, "")) {
        const std::unique_ptr<Analysis> analysis = reanalyse(text, {});
        for (const SourceFile* file : files_of(analysis->sources())) {
            const Occurrence* callee = file->text == text ? analysis->index().at(file->first_offset + name) : nullptr;
            if (callee != nullptr) return overloads_of(*analysis, *callee);
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<SignatureHelp> signature_help(Analysis& analysis, const SourceFile& file, uint32_t cursor,
                                            const Reanalyse& reanalyse) {
    const Lexemes lexemes(file.text);
    const size_t end = lexemes.index_at(cursor);
    const std::vector<size_t> open = lexemes.open_before(end);
    for (auto group = open.rbegin(); group != open.rend() && lexemes.kind(*group) != TokenKind::OpenBrace; ++group) {
        const std::optional<size_t> name =
            lexemes.kind(*group) == TokenKind::OpenParen ? callee_before(lexemes, *group) : std::nullopt;
        if (!name || lexemes.opens_attribute(*name - 1)) continue;
        const uint32_t offset = lexemes[*name].range.begin;
        const Occurrence* callee = analysis.index().at(file.first_offset + offset);
        if (callee != nullptr && callee->is_declaration()) break;
        std::optional<SignatureHelp> help =
            callee != nullptr
                ? overloads_of(analysis, *callee)
                : overloads_in_unfinished(lexemes, offset, {lexemes[*group].range.end, cursor}, reanalyse);
        if (help) help->parameter = count_commas(lexemes, *group, end) + (lexemes.kind(*name - 1) == TokenKind::Dot);
        return help;
    }
    return std::nullopt;
}

}  // namespace umber::ide
