// Blocks and statements.
#include "frontend/sema/body/checker.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

void advise_removing_semicolon(const SourceMap& sources, Diagnostic& error, Span last, Span block) {
    constexpr const char* kAdvice = "remove the `;` after its last expression";
    const Span after{last.end, last.end + 1};
    if (block.begin < after.begin && after.end < block.end && sources.text(after) == ";") {
        error.suggest(kAdvice, after, "");
    } else {
        error.help(kAdvice);
    }
}

}  // namespace

Expr* BodyChecker::check_block(const ast::BlockExpr& syntax, Ty expected) {
    Def* const outer_scope = scope_;
    const size_t visible = visible_.size();
    const bool diverged = std::exchange(diverges_, false);
    const bool had_warned = std::exchange(has_warned_unreachable_, false);
    Expr* block = node(ExprKind::Block, syntax.span, types_.unit);
    if (syntax.label.name) frame_->exits.push_back({syntax.label, block, false, true, begin_merge(expected)});

    Exprs statements;
    Expr* value = check_statements(syntax.statements, expected, statements);
    Merge merge = syntax.label.name ? frame_->exits.back().merge : begin_merge(expected);
    if (value != nullptr) {
        // Without other branches there is nothing to agree with, but a mismatch is best reported here.
        statements.push_back(merge_branch(merge, value));
    } else if (!diverges_) {
        merge.has_value = true;
        if (merge.type == nullptr) merge.type = types_.unit;
        if (!solver_.unify(merge.type, types_.unit)) {
            const Expr* last = statements.empty() ? block : statements.back();
            const Span brace{syntax.span.end - 1, syntax.span.end};
            if (!last->is(ExprKind::Error)) {
                Diagnostic& error =
                    program_.error(kMismatchedTypes, last == block ? brace : last->span,
                                   "expected `{}`, but this block ends without a value", name_of(merge.type));
                if (solver_.probe([&] { return solver_.unify(last->type, merge.type); }))
                    advise_removing_semicolon(program_.sources, error, last->span, syntax.span);
            }
            statements.push_back(node(ExprKind::Error, brace, merge.type));
        }
    }
    if (syntax.label.name) frame_->exits.pop_back();
    block->type = merged_type(merge);
    block->operands = program_.arena.copy(statements);

    diverges_ = diverged || (diverges_ && !block->is_left_early);
    has_warned_unreachable_ = had_warned;
    leave_scope(visible);
    scope_ = outer_scope;
    return block;
}

/// `const { ... }` is checked in place to learn its type, and then becomes a constant without a name.
Expr* BodyChecker::check_const_block(const ast::BlockExpr& syntax, Ty expected) {
    const uint32_t errors = program_.diagnostics.error_count();
    Expr* block = check_block(syntax, expected);
    const Ty type = solver_.resolve(block->type);
    const bool is_closure = any_part(type, [](Ty part) { return part->is(TyKind::Closure); });
    if (type->has(kHasVariable) || is_closure || program_.diagnostics.error_count() != errors) return block;
    Def* def = program_.add_def(DefKind::Const, {{}, syntax.span}, scope_);
    def->value_syntax = &syntax;
    def->type = {type, Progress::Done};
    body_of(program_, def);
    return value_node(types_.apply(TyKind::Const, def, generics_of(program_, def).identity), syntax.span);
}

void BodyChecker::declare_items(List<const ast::Stmt*> syntax, Exprs& statements) {
    SmallVector<const ast::Item*> items;
    for (const ast::Stmt* statement : syntax) {
        if (const auto* item = statement->try_as<ast::ItemStmt>()) items.push_back(item->item);
    }
    if (items.empty()) return;
    scope_ = program_.add_def(DefKind::Block, {}, scope_);
    collect_items(program_, scope_, items);
    for (size_t i = 0; i < scope_->imports.size(); ++i) check_import(program_, *scope_->imports[i]);
    // A static check may depend on the function's generic arguments, so each instance must evaluate it.
    for (Def* def : scope_->members) {
        if (!def->is(DefKind::Const) || def->name) continue;
        statements.push_back(
            value_node(types_.apply(TyKind::Const, def, generics_of(program_, def).identity), def->span));
    }
}

/// Appends the statements, and gives the last apart if it is the block's value.
Expr* BodyChecker::check_statements(List<const ast::Stmt*> syntax, Ty expected, Exprs& statements) {
    declare_items(syntax, statements);
    size_t count = syntax.size();
    while (count > 0 && !is_enabled(program_, scope_, syntax[count - 1]->attributes)) --count;
    Expr* value = nullptr;
    for (size_t i = 0; i < count; ++i) {
        const ast::Stmt& statement = *syntax[i];
        if (const auto* item = statement.try_as<ast::ItemStmt>()) {
            if (item->item->kind == ast::ItemKind::MacroRules)
                locals_before_macro_[item->item->name.span.begin] = size32(locals_);
            // Here an inner function can be told that a name it lacks is a variable around it.
            Def* inner = item->item->kind == ast::ItemKind::Function
                             ? find_member(program_, scope_, item->item->name.name, Namespace::Value)
                             : nullptr;
            if (inner != nullptr && inner->is(DefKind::Function) && inner->body.progress == Progress::NotStarted &&
                !inner->is_library)
                body_of(program_, inner);
            continue;
        }
        const LintLevel outer_level = unused_level_;
        if (!statement.attributes.empty()) {
            check_attributes(program_, statement.attributes, kOnStatement);
            if (!is_enabled(program_, scope_, statement.attributes)) continue;
            unused_level_ = lint_level(program_, statement.attributes, Lint::UnusedVariables).value_or(outer_level);
        }
        if (diverges_ && lint_level(program_, statement.attributes, Lint::UnreachableCode) != LintLevel::Allow)
            warn_if_unreachable(statement.span);

        if (const auto* let = statement.try_as<ast::LetStmt>()) statements.push_back(check_let(*let));
        if (const auto* shared = statement.try_as<ast::SharedStmt>()) statements.push_back(check_shared(*shared));
        if (const auto* plain = statement.try_as<ast::ExprStmt>()) {
            const bool is_value = i + 1 == count && !plain->has_semicolon;
            const Ty wanted = is_value ? expected : plain->has_semicolon ? nullptr : types_.unit;
            const auto* macro = plain->value->try_as<ast::MacroExpr>();
            const size_t first_new = exprs_.size();
            if (macro == nullptr || is_builtin_macro(macro->call)) {
                value = check(*plain->value, wanted);
            } else if (const auto tokens = expand_macro(program_, scope_, macro->call)) {
                value = check_statements(syntax::parse_statements(program_.syntax, *tokens, macro->span), wanted,
                                         statements);
            } else {
                value = error_node(macro->span);
            }
            if (const ast::Attribute* unroll = find_attribute(statement.attributes, sym::kUnroll)) {
                const ast::ExprKind kind = plain->value->kind;
                if (kind != ast::ExprKind::For && kind != ast::ExprKind::While && kind != ast::ExprKind::Loop) {
                    program_.error(kBadAttribute, unroll->span, "`#[unroll]` belongs on a loop");
                }
                for (size_t at = first_new; at < exprs_.size(); ++at)
                    exprs_[at]->is_unrolled |= exprs_[at]->span == plain->value->span;
            }
            if (value != nullptr && !is_value) {
                check_discarded(*value);
                statements.push_back(wanted != nullptr ? coerce(value, wanted) : value);
                value = nullptr;
            }
        }
        unused_level_ = outer_level;
    }
    return value;
}

/// GLSL's `discard;` is a statement that names a function and does nothing.
void BodyChecker::check_discarded(const Expr& value) {
    if (!value.is(ExprKind::Function) || !value.type->def->is_library) return;
    const std::string_view name = program_.sources.text(value.span);
    if (!params_of(program_, value.type->def).empty()) return;
    program_.error(kWrongKind, value.span, "`{0}` is a function, and this does not call it: write `{0}()`", name)
        .suggest("call it", value.span, format("{}()", name));
}

void BodyChecker::warn_if_unreachable(Span span) {
    if (!diverges_ || std::exchange(has_warned_unreachable_, true)) return;
    report_lint(program_, Lint::UnreachableCode, unreachable_level_, span, "unreachable code");
}

Expr* BodyChecker::check_let(const ast::LetStmt& syntax) {
    Ty type = syntax.type != nullptr ? resolve_type(*syntax.type) : nullptr;
    Expr* value = nullptr;
    if (syntax.value != nullptr && type != nullptr) {
        value = check_declared({syntax.value, syntax.type->span}, type);
    } else if (syntax.value != nullptr) {
        value = check(*syntax.value);
        if (!solver_.shallow(value->type)->is(TyKind::Never)) type = value->type;
    }
    if (type == nullptr) type = solver_.fresh();
    if (value != nullptr) value = coerce(value, type);

    Expr* otherwise = nullptr;
    if (syntax.otherwise != nullptr) {
        const bool diverged = diverges_;
        otherwise = check(*syntax.otherwise);
        diverges_ = diverged;
        if (!solver_.shallow(otherwise->type)->is(TyKind::Never) && !otherwise->type->has(kHasError)) {
            program_.error(kMismatchedTypes, otherwise->span, "the `else` of `let` must not carry on")
                .help("end it with `return`, `break`, `continue` or `discard()`");
        }
    }
    Expr* let = node(ExprKind::Let, syntax.span, types_.unit, {value, otherwise});
    let->pattern = bind_pattern(*syntax.pattern, type, value);
    if (otherwise == nullptr) require_irrefutable(let->pattern, "`let`");
    if (value == nullptr) {
        for_each_part(*let->pattern, [](const Pattern& part) {
            if (part.local != nullptr) part.local->is_deferred = true;
        });
    } else if (let->pattern->local != nullptr && !let->pattern->local->is_mutable && !let->pattern->by_view) {
        let->pattern->local->value = value;
    }
    return let;
}

Expr* BodyChecker::check_shared(const ast::SharedStmt& syntax) {
    Expr* declaration = node(ExprKind::Shared, syntax.span, types_.unit);
    Local* local = declaration->local = make_local(syntax.name, resolve_type(*syntax.type));
    local->is_shared = local->is_mutable = true;
    declare(local);
    return declaration;
}

}  // namespace umber::sema
