// Dispatch on the kind of expression, and the expressions that build values.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {

Expr* BodyChecker::check(const ast::Expr& expr, Ty expected) {
    if (!owner_->is_library) program_.current_span = expr.span;
    Expr* checked = check_kind(expr, expected != nullptr ? solver_.shallow(expected) : nullptr);
    diverges_ |= solver_.shallow(checked->type)->is(TyKind::Never);
    return checked;
}

Expr* BodyChecker::check_kind(const ast::Expr& expr, Ty expected) {
    using enum ast::ExprKind;
    switch (expr.kind) {
        case Error: return error_node(expr.span);
        case Integer:
        case Float: return check_number(expr, expected, false, expr.span);
        case Bool: return integer_node(expr.span, types_.boolean, expr.as<ast::BoolExpr>().value ? 1 : 0);
        case Path: return check_path(expr.as<ast::PathExpr>(), expected);
        case Paren: return check(*expr.as<ast::ParenExpr>().inner, expected);
        case Unary: return check_unary(expr.as<ast::UnaryExpr>(), expected);
        case Borrow: return check_borrow(expr.as<ast::BorrowExpr>(), expected);
        case Binary: return check_binary(expr.as<ast::BinaryExpr>());
        case Assign: return check_assign(expr.as<ast::AssignExpr>());
        case Cast: return check_cast(expr.as<ast::CastExpr>());
        case Range: return check_range(expr.as<ast::RangeExpr>(), solver_.fresh());
        case Call: return check_call(expr.as<ast::CallExpr>(), expected);
        case MethodCall: return check_method_call(expr.as<ast::MethodCallExpr>(), expected);
        case Field: return check_field(expr.as<ast::FieldExpr>());
        case Index: return check_index(expr.as<ast::IndexExpr>());
        case Tuple: return check_tuple(expr.as<ast::TupleExpr>(), expected);
        case Array: return check_array(expr.as<ast::ArrayExpr>(), expected);
        case Repeat: return check_repeat(expr.as<ast::RepeatExpr>(), expected);
        case Struct: return check_struct(expr.as<ast::StructExpr>(), expected);
        case Block: {
            const auto& block = expr.as<ast::BlockExpr>();
            return block.is_const && !owner_->is(DefKind::Const) ? check_const_block(block, expected)
                                                                 : check_block(block, expected);
        }
        case If: return check_if(expr.as<ast::IfExpr>(), expected);
        case Match: return check_match(expr.as<ast::MatchExpr>(), expected);
        case Loop: return check_loop(expr.as<ast::LoopExpr>(), expected);
        case While: return check_while(expr.as<ast::WhileExpr>());
        case For: return check_for(expr.as<ast::ForExpr>());
        case Break: return check_break(expr.as<ast::BreakExpr>());
        case Continue: return check_continue(expr.as<ast::ContinueExpr>());
        case Return: return check_return(expr.as<ast::ReturnExpr>());
        case Try: return check_try(expr.as<ast::TryExpr>());
        case Closure: return check_closure(expr.as<ast::ClosureExpr>(), expected);
        case Macro: return check_macro(expr.as<ast::MacroExpr>().call, expected);
        case Underscore:
            program_.error(kMisplacedSyntax, expr.span, "`_` is not a value; it can only be assigned to");
            break;
        case String:
            program_.error(kMisplacedSyntax, expr.span, "Umber has no strings")
                .help(
                    "a string can only be the message of `assert!`, `panic!`, `println!` or `expect`; use an enum or a "
                    "number instead");
            break;
        case Let:
            program_.error(kMisplacedSyntax, expr.span, "`let` is a statement, or a condition of `if` or `while`");
            break;
    }
    return error_node(expr.span);
}

Expr* BodyChecker::check_number(const ast::Expr& literal, Ty expected, bool is_negated, Span span) {
    const auto* integer = literal.try_as<ast::IntegerExpr>();
    const Symbol suffix = integer != nullptr ? integer->suffix : literal.as<ast::FloatExpr>().suffix;
    Ty type = nullptr;
    if (suffix) {
        type = type_of(program_, find_member(program_, program_.primitives, suffix, Namespace::Type));
    } else if (expected != nullptr && (integer != nullptr ? expected->is_integer() : expected->is(TyKind::Float))) {
        type = expected;
    } else {
        type = solver_.fresh(integer != nullptr ? VariableKind::Integer : VariableKind::Float);
    }
    if (integer != nullptr) {
        Expr* value = integer_node(span, type, is_negated ? 0 - integer->value : integer->value);
        value->is_negated = is_negated;
        return value;
    }
    Expr* value = node(ExprKind::Float, literal.span, type);
    value->literal = &literal.as<ast::FloatExpr>();
    return is_negated ? node(ExprKind::Negate, span, type, {value}) : value;
}

Arguments BodyChecker::enabled(Arguments expressions) {
    if (std::ranges::all_of(expressions, [](const ast::Expr* expr) { return expr->attributes.empty(); }))
        return expressions;
    SmallVector<const ast::Expr*> kept;
    for (const ast::Expr* expr : expressions) {
        check_attributes(program_, expr->attributes, kOnOther);
        if (is_enabled(program_, scope_, expr->attributes)) kept.push_back(expr);
    }
    return program_.arena.copy(kept);
}

Expr* BodyChecker::check_tuple(const ast::TupleExpr& tuple, Ty expected) {
    const auto syntax = enabled(tuple.elements);
    const bool is_guided = expected != nullptr && expected->is(TyKind::Tuple) && expected->args.size() == syntax.size();
    Exprs elements;
    Tys types;
    for (const ast::Expr* element : syntax) {
        const Ty type = is_guided ? expected->args[types.size()] : solver_.fresh();
        elements.push_back(check_as(*element, type));
        types.push_back(solver_.resolve(type));
    }
    return node(ExprKind::Tuple, tuple.span, solver_.resolve(types_.tuple(types)), elements);
}

Expr* BodyChecker::check_array(const ast::ArrayExpr& array, Ty expected) {
    const Ty type = expected != nullptr && expected->is_sequence() ? expected->element() : solver_.fresh();
    Exprs elements;
    for (const ast::Expr* element : enabled(array.elements)) elements.push_back(check_as(*element, type));
    return node(ExprKind::Array, array.span, types_.array(type, types_.value(size32(elements))), elements);
}

Expr* BodyChecker::check_repeat(const ast::RepeatExpr& repeat, Ty expected) {
    const Ty type = expected != nullptr && expected->is_sequence() ? expected->element() : solver_.fresh();
    Expr* element = check_as(*repeat.element, type);
    const Ty length =
        repeat.length->kind == ast::ExprKind::Underscore
            ? solver_.fresh()
            : solver_.normalize(constant_in_type(program_, scope_, *repeat.length, types_.u32), repeat.length->span);
    return node(ExprKind::Repeat, repeat.span, types_.array(type, length), {element});
}

Expr* BodyChecker::check_range(const ast::RangeExpr& range, Ty bound) {
    const bool has_low = range.low != nullptr, has_high = range.high != nullptr;
    const Lang lang = !has_high            ? has_low ? Lang::RangeFrom : Lang::RangeFull
                      : has_low            ? range.is_inclusive ? Lang::RangeInclusive : Lang::Range
                      : range.is_inclusive ? Lang::RangeToInclusive
                                           : Lang::RangeTo;
    Exprs fields;
    const auto add = [&](Expr* value) {
        fields.push_back(node(ExprKind::FieldValue, value->span, value->type, {value}));
        fields.back()->value = fields.size() - 1;
    };
    if (has_low) add(check_as(*range.low, bound));
    if (has_high) add(check_as(*range.high, bound));
    if (lang == Lang::RangeInclusive) add(integer_node(range.span, types_.boolean, 0));

    const Ty type = types_.apply(TyKind::Adt, program_.lang(lang), lang == Lang::RangeFull ? Tys{} : Tys{bound});
    Expr* value = node(ExprKind::Construct, range.span, type, fields);
    value->reference = types_.apply(TyKind::Function, type->def, type->args);
    return value;
}

Expr* BodyChecker::check_struct(const ast::StructExpr& literal, Ty expected) {
    const Ty constructor = resolve_constructor(literal.path);
    if (constructor->is(TyKind::Error)) {
        for (const ast::FieldInit& init : literal.fields) check_as(*init.value, types_.error);
        return error_node(literal.span);
    }
    Def* variant = constructor->def;
    const Ty type = constructed_type(constructor);
    if (expected != nullptr) solver_.unify(type, expected);
    solver_.require_bounds(type->def, type->args, literal.path.span);

    const List<FieldDef> fields = fields_of(program_, variant);
    SmallVector<Span> given(fields.size(), Span());
    Exprs values;
    bool is_doubtful = variant->field_syntax->has_errors;
    for (const ast::FieldInit& init : literal.fields) {
        check_attributes(program_, init.attributes, kOnOther);
        if (!is_enabled(program_, scope_, init.attributes)) continue;
        const FieldDef* field = field_named(program_, variant, init.name.name);
        if (field == nullptr) {
            report_unknown_field(kUnknownStructField, type, variant, init.name);
            check_as(*init.value, types_.error);
            is_doubtful = true;
            continue;
        }
        const auto index = static_cast<size_t>(field - fields.data());
        if (const Span first = std::exchange(given[index], init.name.span)) {
            program_
                .error(kFieldGivenTwice, init.name.span, "the field `{}` is given twice", program_.text(field->name))
                .label(first, "first given here");
        }
        check_field_privacy(*field, type->def, init.name.span);
        Expr* value = check_as(*init.value, solver_.instantiate(field->type, type->args, init.name.span));
        values.push_back(node(ExprKind::FieldValue, value->span, value->type, {value}));
        values.back()->value = index;
    }

    std::vector<std::string> missing;
    for (size_t i = 0; i < fields.size(); ++i) {
        if (given[i]) continue;
        if (literal.base == nullptr) missing.emplace_back(program_.text(fields[i].name));
        if (literal.base != nullptr && !check_field_privacy(fields[i], type->def, literal.base->span)) break;
    }
    if (literal.base != nullptr) {
        values.push_back(check_as(*literal.base, type));
        if (variant->is(DefKind::Variant)) {
            program_.error(kMisplacedSyntax, literal.base->span,
                           "`..` takes the other fields of a struct, not of a variant");
        }
    } else if (!missing.empty() && !is_doubtful) {
        program_.error(kMissingField, literal.path.span, "missing {} {} of `{}`",
                       missing.size() == 1 ? "field" : "fields", quoted_list(missing), program_.text(variant->name));
    }
    Expr* value = node(is_doubtful ? ExprKind::Error : ExprKind::Construct, literal.span, type, values);
    value->reference = constructor;
    return value;
}

Expr* BodyChecker::check_closure(const ast::ClosureExpr& syntax, Ty expected) {
    Def* def = program_.add_def(DefKind::Closure, {{}, syntax.span}, scope_);
    Closure& closure = *(def->closure = program_.arena.make(Closure{frame_->closure, syntax.is_move}));
    closure.first_local = size32(locals_);
    closures_.push_back(&closure);

    solver_.solve_pending();
    auto [wanted_params, wanted_result] =
        expected != nullptr ? solver_.expected_signature(expected) : std::pair<Ty, Ty>();
    const bool is_guided = wanted_params != nullptr && wanted_params->is(TyKind::Tuple);
    const bool fits = is_guided && wanted_params->args.size() == syntax.params.size();
    if (is_guided && !fits) wanted_result = nullptr;
    const bool is_abandoned = (is_guided && !fits) || (expected != nullptr && expected->is(TyKind::Error));

    Frame frame{nullptr, &closure, frame_};
    frame_ = &frame;
    const size_t visible = visible_.size();
    const bool diverged = std::exchange(diverges_, false);
    Tys types;
    SmallVector<Pattern*> params;
    Bindings bindings;
    for (const ast::Param& param : syntax.params) {
        types.push_back(param.type != nullptr ? resolve_type(*param.type)
                        : is_abandoned        ? types_.error
                                              : solver_.fresh());
        if (fits) solver_.unify(types.back(), wanted_params->args[params.size()]);
        params.push_back(check_pattern(*param.pattern, types.back(), BindingMode::Value, bindings));
        require_irrefutable(params.back(), "a parameter");
    }
    for (Local* local : bindings.locals) declare(local);
    closure.params = program_.arena.copy(params);
    closure.param_types = types_.tuple(types);
    frame.result = syntax.result != nullptr   ? resolve_type(*syntax.result)
                   : wanted_result != nullptr ? wanted_result
                                              : solver_.fresh();
    closure.result_type = frame.result;
    closure.body = check_as(*syntax.body, frame.result);
    // Without variables, what follows from the signature can be kept for the whole program.
    closure.param_types = solver_.resolve(closure.param_types);
    closure.result_type = solver_.resolve(closure.result_type);
    closure.captures = program_.arena.copy(frame.captures);

    diverges_ = diverged;
    leave_scope(visible);
    frame_ = frame.outer;
    return node(ExprKind::Closure, syntax.span,
                types_.apply(TyKind::Closure, def, generics_of(program_, def).identity));
}

}  // namespace umber::sema
