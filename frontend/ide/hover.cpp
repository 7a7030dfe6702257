#include "frontend/ide/hover.h"

#include "frontend/ide/buffer_offsets.h"
#include "frontend/ide/declarations.h"
#include "frontend/ide/doc_comments.h"
#include "frontend/ide/lexemes.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::ide {

using sema::Def;
using sema::DefKind;
using sema::Ty;
using sema::TyKind;

namespace {

std::string code_block(std::string_view code) { return format("```umber\n{}\n```", code); }

void add_paragraph(std::string& markdown, std::string_view paragraph) {
    if (!paragraph.empty()) markdown.append("\n\n").append(paragraph);
}

/// A struct's named fields or an enum's variants, in braces.
std::string members_in_braces(sema::Program& program, Def* def) {
    constexpr size_t kMostShown = 16;
    std::vector<std::string> lines;
    if (def->is(DefKind::Enum)) {
        for (Def* variant : variants_of(program, def)) lines.push_back(declaration_of(program, variant));
    } else if (def->is(DefKind::Struct) && def->field_syntax->style == ast::Fields::Style::Named) {
        for (const sema::FieldDef& field : fields_of(program, def)) {
            if (!def->is_library || field.visible_in == nullptr) lines.push_back(declaration_of(program, field));
        }
    }
    if (lines.empty()) return "";
    std::string text = " {\n";
    for (size_t at = 0; at < std::min(lines.size(), kMostShown); ++at) text += format("    {},\n", lines[at]);
    return text + (lines.size() > kMostShown ? format("    // and {} more\n}}", lines.size() - kMostShown) : "}");
}

/// "`T` = `f32`, `N` = `3`"
std::string generic_arguments(sema::Program& program, Ty instance) {
    std::string text;
    const List<Ty> params = generics_of(program, instance->def).identity;
    for (size_t at = 0; at < std::min(params.size(), instance->args.size()); ++at) {
        const Ty argument = instance->args[at];
        if (!params[at]->def->name || argument == params[at] || argument->has(sema::kHasError)) continue;
        text += format("{}`{}` = `{}`", text.empty() ? "" : ", ", describe(program, params[at]),
                       describe(program, argument));
    }
    return text;
}

/// Of an integer constant that is not written as a literal.
std::string computed_value(sema::Program& program, Def* def) {
    if (!def->is(DefKind::Const) || def->value_syntax == nullptr || def->is_library) return "";
    const Ty type = type_of(program, def);
    if (!type->is_integer() || def->value_syntax->kind == ast::ExprKind::Integer ||
        !generics_of(program, def).identity.empty())
        return "";
    const Ty value = sema::Solver(program, def).normalize(program.types.apply(TyKind::Const, def, {}), def->span);
    if (!value->is(TyKind::Value)) return "";
    return type->is(TyKind::Signed) ? format("Value: `{}`", value->value)
                                    : format("Value: `{}`", static_cast<uint64_t>(value->value));
}

std::string describe_item(Analysis& analysis, const Occurrence& occurrence) {
    sema::Program& program = analysis.program();
    Def* def = occurrence.def;
    const bool has_home = def->parent != nullptr && def->parent != program.root() && !def->is(DefKind::Primitive) &&
                          occurrence.role != Role::GenericParam;
    std::string markdown = code_block((has_home ? format("// In {}\n", full_name_of(program, def->parent)) : "") +
                                      declaration_of(program, def) + members_in_braces(program, def));
    if (const Ty instance = analysis.index().instance_at(occurrence))
        add_paragraph(markdown, generic_arguments(program, instance));
    add_paragraph(markdown, computed_value(program, def));
    if (occurrence.role == Role::GenericParam) return markdown;
    const std::string own = documentation_of(program, *def);
    add_paragraph(markdown, own.empty() ? documentation_of(program, *declared_member(program, def)) : own);
    return markdown;
}

/// In a generic struct, a field's type depends on the value that it is taken from.
Ty field_type_at(Analysis& analysis, const Occurrence& occurrence) {
    const sema::Expr* value = analysis.index().value_ending_with(occurrence.span);
    return value != nullptr ? value->type : occurrence.field->type;
}

std::string describe_field(Analysis& analysis, const Occurrence& occurrence) {
    sema::Program& program = analysis.program();
    std::string markdown = code_block(format("// In {}\n{}: {}", full_name_of(program, occurrence.def),
                                             program.text(occurrence.field->name),
                                             describe(program, field_type_at(analysis, occurrence))));
    std::string offsets;
    for (const std::string& line : describe_offsets(analysis, occurrence.def, *occurrence.field))
        offsets.append(offsets.empty() ? "- " : "\n- ").append(line);
    add_paragraph(markdown, offsets);
    add_paragraph(markdown, documentation_of(program, *occurrence.field));
    return markdown;
}

std::string describe_variable(sema::Program& program, const Occurrence& occurrence) {
    const sema::Local& local = *occurrence.local;
    const std::string_view keyword = local.is_shared ? "shared " : occurrence.role == Role::Parameter ? "" : "let ";
    std::string type = describe(program, local.type);
    if (local.type->is(TyKind::Closure)) {
        const sema::Closure& closure = *local.type->def->closure;
        std::string params;
        for (const Ty param : closure.param_types->args)
            params.append(params.empty() ? "" : ", ").append(describe(program, param));
        type = format("impl {}({}) -> {}", closure.mutates ? "FnMut" : "Fn", params,
                      describe(program, closure.result_type));
    }
    return code_block(format("{}{}{}: {}", keyword, local.is_mutable && !local.is_shared ? "mut " : "",
                             program.text(local.name), type));
}

/// A swizzle, a tuple's field or a literal, which have no declaration.
std::optional<Hover> hover_on_value(Analysis& analysis, uint32_t offset) {
    const SourceFile* file = analysis.sources().file_of({offset, offset});
    const Lexemes lexemes(file->text);
    const size_t at = lexemes.index_at(offset - file->first_offset);
    const Span token{file->first_offset + lexemes[at].range.begin, file->first_offset + lexemes[at].range.end};
    const bool is_word = lexemes.kind(at) == TokenKind::Ident || syntax::is_literal(lexemes.kind(at));
    const sema::Expr* value = is_word && token.begin <= offset ? analysis.index().value_ending_with(token) : nullptr;
    if (value == nullptr) return std::nullopt;
    return Hover{token, code_block(format("{}: {}", lexemes.text(at), describe(analysis.program(), value->type)))};
}

/// Null unless the generic arguments choose an impl that has its own.
Def* implemented_member(sema::Program& program, Ty instance) {
    Def* trait = instance->def->parent;
    const size_t count = generics_of(program, trait).identity.size();
    if (instance->has(sema::kHasError | sema::kHasParam | sema::kHasVariable) || instance->args.size() < count)
        return nullptr;
    const Ty bound = program.types.apply(TyKind::Trait, trait, instance->args.first(count));
    Def* impl = sema::Solver(program, nullptr).select(bound).impl;
    return impl != nullptr ? find_member(program, impl, instance->def->name, sema::Namespace::Value) : nullptr;
}

}  // namespace

std::optional<Hover> hover_at(Analysis& analysis, uint32_t offset) {
    const Occurrence* occurrence = analysis.index().at(offset);
    if (occurrence == nullptr) return hover_on_value(analysis, offset);
    if (occurrence->field != nullptr) return Hover{occurrence->span, describe_field(analysis, *occurrence)};
    if (occurrence->def != nullptr) return Hover{occurrence->span, describe_item(analysis, *occurrence)};
    if (occurrence->local != nullptr)
        return Hover{occurrence->span, describe_variable(analysis.program(), *occurrence)};
    return std::nullopt;
}

Span definition_of(Analysis& analysis, const Occurrence& occurrence) {
    sema::Program& program = analysis.program();
    Def* def = occurrence.field == nullptr ? occurrence.def : nullptr;
    if (def == nullptr) return occurrence.declaration;
    if (const SourceFile* file = def->is(DefKind::Module) ? file_of_module(program, *def) : nullptr)
        return {file->first_offset, file->first_offset};
    if (occurrence.is_declaration()) return occurrence.origin;
    const Ty instance = def->is_member_of(DefKind::Trait) ? analysis.index().instance_at(occurrence) : nullptr;
    const Def* implemented = instance != nullptr ? implemented_member(program, instance) : nullptr;
    return implemented != nullptr ? analysis.sources().spelling(implemented->span) : occurrence.declaration;
}

Span type_definition_of(Analysis& analysis, const Occurrence& occurrence) {
    Ty type = occurrence.local != nullptr   ? occurrence.local->type
              : occurrence.field != nullptr ? field_type_at(analysis, occurrence)
              : occurrence.def != nullptr   ? type_of(analysis.program(), occurrence.def)
                                            : analysis.program().types.error;
    // `vec` and `mat` are no types without their arguments.
    if (type == nullptr) return {};
    while (type->is(TyKind::View) || type->is_sequence() || sema::is_constant_block(type)) type = type->args[0];
    return type->def != nullptr ? analysis.sources().spelling(type->def->span) : Span();
}

}  // namespace umber::ide
