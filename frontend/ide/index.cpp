#include "frontend/ide/index.h"

#include <algorithm>
#include <set>

#include "frontend/ide/lexemes.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::ide {

using sema::Def;
using sema::DefKind;

namespace {

uint32_t start_of(const Occurrence& occurrence) { return occurrence.span.begin; }

bool holds_span(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

/// The first lexeme of a kind in some source, or none.
Span first_lexeme(const SourceMap& sources, Span within, TokenKind kind) {
    const std::string text(sources.text(within));
    const Lexemes lexemes(text);
    for (size_t at = 0; at < lexemes.size(); ++at) {
        const TextRange range = lexemes[at].range;
        if (lexemes.kind(at) == kind) return {within.begin + range.begin, within.begin + range.end};
    }
    return {};
}

}  // namespace

Role role_of(const Def& def) {
    switch (def.kind) {
        case DefKind::Module: return Role::Module;
        case DefKind::Struct: return Role::Struct;
        case DefKind::Enum: return Role::Enum;
        case DefKind::Variant: return Role::Variant;
        case DefKind::Trait: return Role::Trait;
        case DefKind::TypeParam:
        case DefKind::ConstParam: return Role::GenericParam;
        case DefKind::Function: return has_self(&def) ? Role::Method : Role::Function;
        case DefKind::Export: return Role::Function;
        case DefKind::Const: return Role::Constant;
        case DefKind::Macro: return Role::Macro;
        default: return Role::Type;
    }
}

Def* declared_member(sema::Program& program, Def* def) {
    const bool is_member = def->is(DefKind::Function) || def->is(DefKind::Const) || def->is(DefKind::Alias);
    const sema::Ty trait = is_member && def->is_member_of(DefKind::Impl) ? trait_of(program, def->parent) : nullptr;
    if (trait == nullptr || !trait->is(sema::TyKind::Trait)) return def;
    Def* declared = find_member(program, trait->def, def->name,
                                def->is(DefKind::Alias) ? sema::Namespace::Type : sema::Namespace::Value);
    return declared != nullptr ? declared : def;
}

void Index::add(ast::Ident name, Occurrence occurrence) {
    const SourceMap& sources = program_.sources;
    const bool is_in_snapshot = program_.base != nullptr && sources.is_in_library(name.span);
    if (!name.name || !name.span || is_in_snapshot) return;
    if (without_escape(sources.text(name.span)) != program_.text(name.name)) return;
    occurrence.span = sources.spelling(name.span);
    occurrence.origin = occurrence.declaration = sources.spelling(occurrence.declaration);
    occurrences_.push_back(occurrence);
}

void Index::named(ast::Ident name, Def* def) {
    if (def == nullptr || def->is(DefKind::Error)) return;
    if (!def->is_math) return add(name, {.role = role_of(*def), .declaration = def->span, .def = def});
    // The choice of an overload comes with the span of the whole path.
    const uint32_t length = size32(program_.text(name.name));
    if (name.span.end - name.span.begin > length) name.span.begin = name.span.end - length;
    overloads_[name.span.begin] = {name, def};
}

void Index::named_field(Span name, const sema::FieldDef& field, const Def* type) {
    for (Def* variant : variants_of(program_, const_cast<Def*>(type))) {
        const List<sema::FieldDef> fields = fields_of(program_, variant);
        if (std::ranges::any_of(fields, [&](const sema::FieldDef& own) { return &own == &field; }))
            return add_field(name, field, variant);
    }
}

void Index::add_field(Span name, const sema::FieldDef& field, Def* variant) {
    add({field.name, name}, {.role = Role::Field, .declaration = field.span, .def = variant, .field = &field});
}

void Index::named_local(Span name, const sema::Local& local) {
    add({local.name, name}, {.declaration = local.span, .local = &local});
}

void Index::checked(List<sema::Expr*> exprs, List<sema::Pattern*> patterns) {
    exprs_.insert(exprs_.end(), exprs.begin(), exprs.end());
    patterns_.insert(patterns_.end(), patterns.begin(), patterns.end());
    for (const sema::Pattern* pattern : patterns) {
        if (pattern->local != nullptr && pattern->local->name) add_binding(*pattern);
    }
    for (const sema::Expr* expr : exprs) {
        if (expr->is(sema::ExprKind::Local)) named_local(expr->span, *expr->local);
        if (expr->is(sema::ExprKind::Shared)) named_local(expr->local->span, *expr->local);
        if (expr->is(sema::ExprKind::Break) || expr->is(sema::ExprKind::Continue)) add_label(*expr);
    }
}

void Index::add_binding(const sema::Pattern& pattern) {
    named_local(pattern.local->span, *pattern.local);
    // A later alternative binds the first one's variable.
    if (!holds_span(pattern.span, pattern.local->span))
        named_local(first_lexeme(program_.sources, pattern.span, TokenKind::Ident), *pattern.local);
}

void Index::add_label(const sema::Expr& jump) {
    const SourceMap& sources = program_.sources;
    const Span use = first_lexeme(sources, jump.span, TokenKind::Lifetime);
    if (!use || jump.target == nullptr) return;
    // A loop's node may start at its keyword, or even at what it goes over.
    const std::string_view label = sources.text(use);
    const Span construct = sources.spelling(jump.target->span);
    const SourceFile* file = sources.file_of(construct);
    const size_t start = file != nullptr ? file->text.rfind(format("{}:", label), construct.begin - file->first_offset)
                                         : std::string_view::npos;
    if (start == std::string_view::npos) return;
    const uint32_t begin = file->first_offset + static_cast<uint32_t>(start);
    const Span declaration{begin, begin + size32(label)};
    for (const Span name : {declaration, use})
        add({program_.symbols.intern(label), name}, {.role = Role::Label, .declaration = declaration});
}

void Index::add_declarations(Def* def) {
    named({def->name, def->span}, def);
    if (def->field_syntax != nullptr && def->field_syntax->style == ast::Fields::Style::Named) {
        for (const sema::FieldDef& field : fields_of(program_, def)) add_field(field.span, field, def);
    }
    for (const sema::Import* import : def->imports) {
        for (Def* target : import->targets) named(import->syntax->name, target);
    }
}

void Index::add_repeats() {
    for (const auto& [copy, original] : repeats_) {
        for (size_t at = 0, count = occurrences_.size(); at < count && copy != original; ++at) {
            Occurrence repeat = occurrences_[at];
            if (!holds_span(original, repeat.span)) continue;
            const uint32_t shift = copy.begin - original.begin;
            repeat.span = {repeat.span.begin + shift, repeat.span.end + shift};
            occurrences_.push_back(repeat);
        }
    }
}

void Index::mark_parameters() {
    std::set<const sema::Local*> parameters;
    for (const Def& def : program_.defs) {
        const List<sema::Pattern*> params = def.closure != nullptr      ? def.closure->params
                                            : def.body.value != nullptr ? def.body.value->params
                                                                        : List<sema::Pattern*>();
        for (const sema::Pattern* param : params)
            for_each_part(*param, [&](const sema::Pattern& part) { parameters.insert(part.local); });
    }
    for (Occurrence& occurrence : occurrences_) {
        if (occurrence.local != nullptr && parameters.contains(occurrence.local)) occurrence.role = Role::Parameter;
    }
}

void Index::finish() {
    for (size_t at = 0; at < program_.defs.size(); ++at) add_declarations(&program_.defs[at]);
    for (const auto& [offset, choice] : overloads_)
        add(choice.first, {.role = Role::Function, .declaration = choice.second->span, .def = choice.second});
    add_repeats();
    mark_parameters();
    program_.observer = nullptr;
    for (Occurrence& occurrence : occurrences_) {
        if (occurrence.def == nullptr || occurrence.field != nullptr) continue;
        if (occurrence.def->is(DefKind::Impl)) {
            // `Self`.
            const sema::Ty type = type_of(program_, occurrence.def);
            if (type->is(sema::TyKind::Adt)) occurrence.def = type->def;
            occurrence.declaration = program_.sources.spelling(occurrence.def->span);
        }
        occurrence.origin = program_.sources.spelling(declared_member(program_, occurrence.def)->span);
    }

    std::ranges::stable_sort(occurrences_, {},
                             [](const Occurrence& one) { return std::pair(one.span.begin, one.role != Role::Field); });
    std::set<uint64_t> seen;
    std::erase_if(occurrences_, [&](const Occurrence& one) {
        return !seen.insert(pair_key(one.span.begin, one.origin.begin)).second;
    });
}

const Occurrence* Index::at(uint32_t offset) const {
    const auto after = std::ranges::upper_bound(occurrences_, offset, {}, start_of);
    if (after == occurrences_.begin() || std::prev(after)->span.end < offset) return nullptr;
    auto first = std::ranges::lower_bound(occurrences_, std::prev(after)->span.begin, {}, start_of);
    while (first->role == Role::Field && std::next(first) != after) ++first;
    return &*first;
}

bool Index::is_short_form(const Occurrence& occurrence) const {
    const uint32_t start = occurrence.span.begin;
    return std::ranges::lower_bound(occurrences_, start, {}, start_of)->role == Role::Field &&
           at(start)->role != Role::Field;
}

const sema::Expr* Index::value_ending_with(Span token) const {
    using enum sema::ExprKind;
    for (const sema::Expr* expr : exprs_) {
        const bool is_value = expr->is(Field) || expr->is(Swizzle) || expr->is(Integer) || expr->is(Float);
        if (is_value && program_.sources.spelling(expr->span).end == token.end) return expr;
    }
    return nullptr;
}

sema::Ty Index::instance_at(const Occurrence& occurrence) const {
    // Nodes are made after their operands, so the first is the innermost.
    for (const sema::Expr* expr : exprs_) {
        const sema::Ty reference = expr->is(sema::ExprKind::Function) ? expr->type : expr->reference;
        if (reference != nullptr && reference->def == occurrence.def &&
            holds_span(program_.sources.spelling(expr->span), occurrence.span))
            return reference;
    }
    return nullptr;
}

}  // namespace umber::ide
