// Branches, loops and the ways out of them.
#include "frontend/sema/body/checker.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {
namespace {

// The order of the variants of `Option` and `Result`.
constexpr uint32_t kNone = 0, kSome = 1, kOk = 0, kErr = 1;

bool has_let(const ast::Expr& condition) {
    for (const ast::Expr* at = &condition;; at = at->as<ast::BinaryExpr>().left) {
        const auto* both = at->try_as<ast::BinaryExpr>();
        if (both == nullptr || both->op != ast::BinaryOp::And) return at->kind == ast::ExprKind::Let;
        if (both->right->kind == ast::ExprKind::Let) return true;
    }
}

const ast::RangeExpr* as_bounded_range(const ast::Expr& expr) {
    const auto* range = without_parentheses(expr).try_as<ast::RangeExpr>();
    return range != nullptr && range->low != nullptr && range->high != nullptr ? range : nullptr;
}

}  // namespace

/// The names that its `let`s bind stay in scope.
Expr* BodyChecker::check_condition(const ast::Expr& syntax) {
    if (!has_let(syntax)) return check_as(syntax, types_.boolean);
    if (const auto* let = syntax.try_as<ast::LetExpr>()) {
        Expr* value = check(*let->value);
        Expr* test = node(ExprKind::Matches, syntax.span, types_.boolean, {value});
        test->pattern = bind_pattern(*let->pattern, value->type, value);
        return test;
    }
    Expr* left = check_condition(*syntax.as<ast::BinaryExpr>().left);
    Expr* both = node(ExprKind::Binary, syntax.span, types_.boolean,
                      {left, check_condition(*syntax.as<ast::BinaryExpr>().right)});
    both->op = ast::BinaryOp::And;
    return both;
}

Expr* BodyChecker::check_if(const ast::IfExpr& syntax, Ty expected) {
    const bool has_else = syntax.otherwise != nullptr;
    const bool wants_value = expected != nullptr && expected != types_.unit &&
                             !solver_.probe([&] { return solver_.unify(expected, types_.unit); });
    Merge merge = begin_merge(has_else || wants_value ? expected : types_.unit);
    Exprs operands;
    bool diverged = diverges_, all_diverge = true;
    const auto add_body = [&](const ast::Expr& body) {
        diverges_ = false;
        operands.push_back(merge_branch(merge, check(body, merge.first ? nullptr : merge.type)));
        all_diverge &= diverges_;
    };
    for (const ast::IfExpr::Branch& branch : syntax.branches) {
        const size_t visible = visible_.size();
        diverges_ = false;
        operands.push_back(check_condition(*branch.condition));
        if (operands.size() == 1) diverged |= diverges_;
        add_body(*branch.body);
        leave_scope(visible);
    }
    if (has_else) add_body(*syntax.otherwise);
    diverges_ = diverged || (has_else && all_diverge);
    if (!has_else && wants_value) {
        program_.error(kMismatchedTypes, syntax.span, "expected `{}`, but this `if` has no `else`", name_of(expected))
            .help("without one its value is `()`; add an `else`, or a value after the `if`");
        return node(ExprKind::Error, syntax.span, expected, operands);
    }
    const Ty type = has_else ? merged_type(merge) : types_.unit;
    if (syntax.branches.size() > 1 || !operands[0]->is(ExprKind::Matches))
        return node(ExprKind::If, syntax.span, type, operands);

    // A lone `if let` is a `match`, where the alternatives of a pattern count as separate arms.
    Expr* value = operands[0]->operands[0];
    Expr* otherwise = has_else ? operands[2] : node(ExprKind::Tuple, syntax.span, types_.unit);
    return node(ExprKind::Match, syntax.span, type,
                {value, arm_node(operands[0]->pattern, nullptr, operands[1]),
                 arm_node(pattern_node(PatternKind::Wildcard, syntax.span, value->type), nullptr, otherwise)});
}

Expr* BodyChecker::arm_node(Pattern* pattern, Expr* guard, Expr* body) {
    Expr* arm = node(ExprKind::Arm, pattern->span, body->type, {guard, body});
    arm->pattern = pattern;
    return arm;
}

Expr* BodyChecker::check_match(const ast::MatchExpr& syntax, Ty expected) {
    Expr* value = check(*syntax.value);
    Exprs operands{value};
    Merge merge = begin_merge(expected);
    const bool diverged = diverges_;
    bool all_diverge = true;
    for (const ast::MatchArm& arm : syntax.arms) {
        check_attributes(program_, arm.attributes, kOnOther);
        if (!is_enabled(program_, scope_, arm.attributes)) continue;
        const size_t visible = visible_.size();
        Pattern* pattern = bind_pattern(*arm.pattern, value->type, value);
        Expr* guard = arm.guard != nullptr ? check_condition(*arm.guard) : nullptr;
        diverges_ = false;
        operands.push_back(
            arm_node(pattern, guard, merge_branch(merge, check(*arm.body, merge.first ? nullptr : merge.type))));
        all_diverge &= diverges_;
        leave_scope(visible);
    }
    diverges_ = diverged || all_diverge;
    return node(ExprKind::Match, syntax.span, merged_type(merge), operands);
}

Expr* BodyChecker::check_loop(const ast::LoopExpr& syntax, Ty expected) {
    Expr* loop = node(ExprKind::Loop, syntax.span, nullptr, {nullptr, nullptr});
    const bool diverged = diverges_;
    frame_->exits.push_back({syntax.label, loop, true, true, begin_merge(expected)});
    loop->operands[1] = check_as(*syntax.body, types_.unit);
    loop->type = merged_type(frame_->exits.back().merge);
    frame_->exits.pop_back();
    diverges_ = diverged;
    return loop;
}

/// Fills in the last operand of `while` or `for`, and the first if there is a condition.
Expr* BodyChecker::check_loop_body(Expr* loop, ast::Ident label, const ast::Expr& body, const ast::Expr* condition) {
    const bool diverged = diverges_;
    frame_->exits.push_back({label, loop, true, false, {}});
    if (condition != nullptr) loop->operands[0] = check_condition(*condition);
    loop->operands.back() = check_as(body, types_.unit);
    frame_->exits.pop_back();
    diverges_ = diverged;
    return loop;
}

Expr* BodyChecker::check_while(const ast::WhileExpr& syntax) {
    const size_t visible = visible_.size();
    Expr* loop = check_loop_body(node(ExprKind::Loop, syntax.span, types_.unit, {nullptr, nullptr}), syntax.label,
                                 *syntax.body, syntax.condition);
    leave_scope(visible);
    return loop;
}

/// A `ForRange` if the source is `a..b`, perhaps with `.rev()` or `.step_by(n)`; else null. Its operands come apart.
Expr* BodyChecker::begin_range_loop(const ast::Expr& source, Exprs& operands) {
    const auto* call = source.try_as<ast::MethodCallExpr>();
    const bool is_reversed = call != nullptr && call->method.ident.name == sym::kRev && call->arguments.empty();
    const bool is_stepped = call != nullptr && call->method.ident.name == sym::kStepBy && call->arguments.size() == 1;
    const ast::RangeExpr* range = as_bounded_range(is_reversed || is_stepped ? *call->receiver : source);
    if (range == nullptr) return nullptr;
    const Ty type = solver_.fresh();
    operands.push_back(check_as(*range->low, type));
    operands.push_back(check_as(*range->high, type));
    operands.push_back(is_stepped ? check_as(*call->arguments[0], types_.u32) : nullptr);
    if (solver_.scalar_class(type) != ScalarClass::Integer)
        solver_.require({types_.apply(TyKind::Trait, program_.lang(Lang::Int), Tys{type})}, range->span);
    Expr* loop = node(ExprKind::ForRange, source.span, solver_.shallow(type));
    loop->is_inclusive = range->is_inclusive;
    loop->is_reversed = is_reversed;
    return loop;
}

Expr* BodyChecker::check_for(const ast::ForExpr& syntax) {
    const size_t visible = visible_.size();
    const Span span = syntax.source->span;
    const auto bind = [&](Ty item) {
        Pattern* pattern = bind_pattern(*syntax.pattern, item, nullptr);
        require_irrefutable(pattern, "`for`");
        return pattern;
    };
    Exprs operands;
    Expr* loop = begin_range_loop(*syntax.source, operands);
    Expr* prologue = nullptr;
    if (loop != nullptr) {
        loop->pattern = bind(loop->type);
    } else {
        Expr* source = check(*syntax.source);
        const Ty type = known_type(source);
        const Ty sequence = type->is(TyKind::View) ? solver_.shallow(type->target()) : type;
        if (type->is(TyKind::Array) || (type->is(TyKind::View) && sequence->is_sequence())) {
            loop = node(ExprKind::ForEach, span, nullptr);
            loop->pattern =
                bind(type == sequence ? type->element() : types_.view(sequence->element(), type->is_mutable_view()));
            operands.push_back(source);
        } else {
            // let mut iterator = source.into_iter(); while let Some(pattern) = iterator.next() { ... }
            const Ty into_iterator = types_.apply(TyKind::Trait, program_.lang(Lang::IntoIterator), Tys{type});
            const Selection selection = solver_.select(into_iterator);
            const bool is_iterator = selection.impl != nullptr && selection.impl->is_library &&
                                     type_of(program_, selection.impl)->is(TyKind::Param);
            if (!is_iterator)
                source = call_node(lang_function(program_, Lang::IntoIterator, Tys{type}), span, Exprs{source});
            Local* iterator = make_local({{}, span}, settle(source->type));
            iterator->is_mutable = true;
            prologue = let_node(iterator, source);
            Expr* next = call_node(lang_function(program_, Lang::Iterator, Tys{iterator->type}), span,
                                   Exprs{borrow(use_local(iterator, span), true)});
            operands.push_back(node(ExprKind::Matches, span, types_.boolean, {next}));
            operands.back()->pattern = variant_pattern(span, next->type, kSome, bind(settle(next->type->args[0])));
            loop = node(ExprKind::Loop, span, nullptr);
        }
    }
    operands.push_back(nullptr);
    loop->span = syntax.span;
    loop->type = types_.unit;
    loop->operands = program_.arena.copy(operands);
    check_loop_body(loop, syntax.label, *syntax.body, nullptr);
    leave_scope(visible);
    return prologue != nullptr ? node(ExprKind::Block, syntax.span, types_.unit, {prologue, loop}) : loop;
}

BodyChecker::Exit* BodyChecker::find_exit(ast::Ident label, Span span, bool is_continue) {
    const std::string_view keyword = is_continue ? "continue" : "break";
    // Like a variable, a label belongs to the expansion that wrote it, or to the code around the macro's definition.
    for (Span written = label.span;; written = program_.sources.in_macro_body(written)) {
        const ExpansionId expansion = program_.sources.expansion_of(written);
        for (auto exit = frame_->exits.rbegin(); exit != frame_->exits.rend(); ++exit) {
            if (label.name &&
                (exit->label.name != label.name || program_.sources.expansion_of(exit->label.span) != expansion))
                continue;
            if (exit->is_loop || (label.name && !is_continue)) return &*exit;
            program_.error(kBreakOutsideLoop, span, "{}",
                           label.name ? "a labelled block cannot be continued"
                                      : format("`{}` in a labelled block needs a label", keyword));
            return nullptr;
        }
        if (!expansion) break;
    }
    if (!label.name) {
        program_.error(kBreakOutsideLoop, span, "`{}` outside of a loop{}", keyword,
                       frame_->closure != nullptr ? " of this closure" : "");
        return nullptr;
    }
    NearestName nearest(program_.text(label.name));
    for (const Exit& exit : frame_->exits) nearest.consider(program_.text(exit.label.name));
    nearest.advise(program_.error(kUnknownLabel, label.span, "no enclosing loop or block has the label `{}`",
                                  program_.text(label.name)),
                   label.span);
    return nullptr;
}

Expr* BodyChecker::check_break(const ast::BreakExpr& syntax) {
    const Exit* found = find_exit(syntax.label, syntax.span, false);
    if (found == nullptr) return error_node(syntax.span);
    // Checking the value may move the exits.
    const auto index = static_cast<size_t>(found - frame_->exits.data());
    Expr* value =
        syntax.value != nullptr ? check(*syntax.value, found->merge.first ? nullptr : found->merge.type) : nullptr;
    Exit& exit = frame_->exits[index];
    if (exit.takes_value) {
        value = merge_branch(exit.merge, value != nullptr ? value : node(ExprKind::Tuple, syntax.span, types_.unit));
    } else if (value != nullptr) {
        program_.error(kBreakOutsideLoop, syntax.span, "only `loop` and a labelled block can `break` with a value")
            .help("assign the value to a variable before `break`");
    }
    exit.construct->is_left_early = true;
    Expr* jump = node(ExprKind::Break, syntax.span, types_.never, {value});
    jump->target = exit.construct;
    return jump;
}

Expr* BodyChecker::check_continue(const ast::ContinueExpr& syntax) {
    const Exit* exit = find_exit(syntax.label, syntax.span, true);
    if (exit == nullptr) return error_node(syntax.span);
    Expr* jump = node(ExprKind::Continue, syntax.span, types_.never);
    jump->target = exit->construct;
    return jump;
}

Expr* BodyChecker::check_return(const ast::ReturnExpr& syntax) {
    if (frame_->result == nullptr) {
        program_.error(kMisplacedSyntax, syntax.span, "`return` outside of a function");
        return error_node(syntax.span);
    }
    Expr* value =
        syntax.value != nullptr ? check_declared({syntax.value, frame_->result_span}, frame_->result) : nullptr;
    if (value == nullptr && !solver_.unify(frame_->result, types_.unit)) {
        program_.error(kMismatchedTypes, syntax.span, "`return` needs a value of type `{}`", name_of(frame_->result));
    }
    return node(ExprKind::Return, syntax.span, types_.never, {value});
}

/// `match value { Ok(v) => v, Err(e) => return Err(From::from(e)) }`, and likewise for `Option`.
Expr* BodyChecker::check_try(const ast::TryExpr& syntax) {
    const Span span = syntax.span;
    Expr* value = check(*syntax.operand);
    const Ty type = known_type(value);
    const bool is_option = is_lang(type, Lang::Option);
    if (!is_option && !is_lang(type, Lang::Result)) {
        if (!type->has(kHasError))
            program_.error(kUnsatisfiedBound, span, "`?` needs an `Option` or a `Result`, not `{}`", name_of(type));
        return error_node(span);
    }
    const Ty result = types_.apply(TyKind::Adt, type->def, solver_.fresh_args(type->def));
    if (frame_->result == nullptr || !solver_.unify(frame_->result, result)) {
        program_
            .error(kUnsatisfiedBound, span, "`?` can only be used in a function that returns `{}`",
                   program_.text(type->def->name))
            .help("handle the failure here instead, with `match`, `let else` or `unwrap_or`");
        return node(ExprKind::Error, span, type->args[0]);
    }

    const Ty failure =
        types_.apply(TyKind::Function, members_of(program_, type->def)[is_option ? kNone : kErr], result->args);
    Pattern* failed = nullptr;
    Expr* returned = nullptr;
    if (is_option) {
        failed = variant_pattern(span, type, kNone, nullptr);
        returned = value_node(failure, span);
    } else {
        Local* error = make_local({{}, span}, type->args[1]);
        failed = variant_pattern(span, type, kErr, binding_pattern(error));
        Expr* converted = use_local(error, span);
        // An error type that is still open, as that of `x.try_into()`, need not turn out to be the function's.
        const bool is_open = solver_.is_unknown(settle(error->type)) && !solver_.is_unknown(settle(result->args[1]));
        if (is_open || !solver_.unify(error->type, result->args[1])) {
            const Tys args{result->args[1], error->type};
            solver_.require({types_.apply(TyKind::Trait, program_.lang(Lang::From), args)}, span);
            converted = call_node(lang_function(program_, Lang::From, args), span, Exprs{converted});
        }
        returned = call_node(failure, span, Exprs{converted});
    }
    // Nothing else decides what `Err(error)?;` would have held.
    if (solver_.is_unknown(type->args[0])) diverging_variables_.push_back(type->args[0]);
    Local* payload = make_local({{}, span}, type->args[0]);
    Pattern* succeeded = variant_pattern(span, type, is_option ? kSome : kOk, binding_pattern(payload));
    return node(ExprKind::Match, span, payload->type,
                {value, arm_node(succeeded, nullptr, use_local(payload, span)),
                 arm_node(failed, nullptr, node(ExprKind::Return, span, types_.never, {returned}))});
}

}  // namespace umber::sema
