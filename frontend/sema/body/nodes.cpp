// Makes tree nodes, and keeps track of the locals in scope.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {

Expr* BodyChecker::node(ExprKind kind, Span span, Ty type) {
    Expr* expr = program_.arena.make<Expr>();
    expr->kind = kind;
    expr->span = span;
    expr->type = type;
    exprs_.push_back(expr);
    return expr;
}

Expr* BodyChecker::node(ExprKind kind, Span span, Ty type, List<Expr*> operands) {
    Expr* expr = node(kind, span, type);
    expr->operands = program_.arena.copy(operands);
    return expr;
}

Expr* BodyChecker::integer_node(Span span, Ty type, uint64_t value) {
    Expr* literal = node(ExprKind::Integer, span, type);
    literal->value = value;
    return literal;
}

Expr* BodyChecker::field_node(Expr* base, size_t index, Ty type, Span span) {
    Expr* field = node(ExprKind::Field, span, type, {base});
    field->value = index;
    return field;
}

Expr* BodyChecker::call_node(Ty function, Span span, List<Expr*> arguments) {
    Expr* call = node(ExprKind::Call, span, solver_.instantiate(type_of(program_, function->def), function->args, span),
                      arguments);
    call->reference = function;
    return call;
}

Expr* BodyChecker::let_node(Local* local, Expr* value) {
    Expr* let = node(ExprKind::Let, value->span, types_.unit, {value, nullptr});
    let->pattern = binding_pattern(local);
    return let;
}

Pattern* BodyChecker::pattern_node(PatternKind kind, Span span, Ty type, List<Pattern*> parts) {
    patterns_.push_back(
        program_.arena.make(Pattern{.kind = kind, .span = span, .type = type, .parts = program_.arena.copy(parts)}));
    return patterns_.back();
}

Pattern* BodyChecker::variant_pattern(Span span, Ty type, uint32_t variant, Pattern* payload) {
    Pattern* pattern =
        pattern_node(PatternKind::Fields, span, type, List<Pattern*>(&payload, payload != nullptr ? 1 : 0));
    pattern->variant = members_of(program_, type->def)[variant];
    return pattern;
}

Pattern* BodyChecker::binding_pattern(Local* local) {
    Pattern* pattern = pattern_node(PatternKind::Binding, local->span, local->type);
    pattern->local = local;
    return pattern;
}

Local* BodyChecker::make_local(ast::Ident name, Ty type) {
    locals_.push_back(program_.arena.make(Local{.name = name.name,
                                                .span = name.span,
                                                .type = type,
                                                .index = size32(locals_),
                                                .unused_level = unused_level_,
                                                .expansion = program_.sources.expansion_of(name.span),
                                                .scope = scope_,
                                                .closure = frame_->closure}));
    return locals_.back();
}

void BodyChecker::declare(Local* local) {
    if (local->name) visible_.push(local);
}

void BodyChecker::require_irrefutable(const Pattern* pattern, std::string_view place) {
    if (pattern->kind != PatternKind::Binding || !pattern->parts.empty()) irrefutable_.emplace_back(pattern, place);
}

/// Hygiene: a name sees the locals of its own expansion, and then those that its macro's definition saw.
Local* BodyChecker::find_local(ast::Ident name) {
    Local* const innermost = visible_.find(name.name);
    if (innermost == nullptr) return nullptr;
    uint32_t declared_before = UINT32_MAX;
    for (Span span = name.span;; span = program_.sources.in_macro_body(span)) {
        const ExpansionId expansion = program_.sources.expansion_of(span);
        for (Local* local = innermost; local != nullptr; local = VisibleLocals::shadowed_by(*local)) {
            if (local->expansion != expansion || local->index >= declared_before) continue;
            for (Def* block = scope_; block != local->scope; block = block->parent) {
                if (find_member(program_, block, name.name, Namespace::Value) != nullptr) return nullptr;
            }
            return local;
        }
        Def* const* macro =
            expansion ? program_.macro_of_call.find(program_.sources[expansion].call_site.begin) : nullptr;
        const uint32_t* count = macro != nullptr ? locals_before_macro_.find((*macro)->span.begin) : nullptr;
        if (count == nullptr) return nullptr;
        declared_before = *count;
    }
}

Expr* BodyChecker::use_local(Local* local, Span span) {
    local->is_read = true;
    for (Frame* frame = frame_; frame->closure != local->closure && !local->is_shared; frame = frame->outer) {
        local->is_captured = true;
        if (std::find(frame->captures.begin(), frame->captures.end(), local) == frame->captures.end())
            frame->captures.push_back(local);
    }
    Expr* expr = node(ExprKind::Local, span, local->type);
    expr->local = local;
    return expr;
}

std::string BodyChecker::name_of(Ty type) const { return describe(program_, type, &solver_); }

Ty BodyChecker::resolve_type(const ast::Type& syntax) {
    const Ty type = solver_.normalize(resolver().resolve(syntax), syntax.span);
    solver_.require_well_formed(type, syntax.span);
    return type;
}

Ty BodyChecker::type_of_def(Def* def) { return type_of(program_, def); }

Ty BodyChecker::known_type(Ty type, Span span) {
    type = settle(type);
    if (!solver_.is_unknown(type)) return type;
    if (program_.diagnostics.error_count() == errors_before_) {
        program_.error(kCannotInfer, span, "the type of this must be known here")
            .help("write it where the variable is declared");
    }
    solver_.poison(type);
    return types_.error;
}

}  // namespace umber::sema
