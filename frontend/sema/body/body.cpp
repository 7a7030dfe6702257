// Starts and finishes the check of a body.
#include <cmath>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/body/exhaustiveness.h"
#include "frontend/sema/body/initialization.h"
#include "frontend/sema/body/overlap.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

constexpr double kRoundsToHalfInfinity = 65520;

bool divides_by_literal_zero(const Expr& expr) {
    return (expr.op == ast::BinaryOp::Divide || expr.op == ast::BinaryOp::Remainder) && expr[1].is(ExprKind::Integer) &&
           expr[1].value == 0;
}

/// Whether `finish` has anything to check in a node, given its final type. Most have nothing.
bool may_yet_be_wrong(const Expr& expr) {
    switch (expr.kind) {
        case ExprKind::Integer: return expr.value > INT8_MAX || expr.is_negated;
        case ExprKind::Float: return expr.literal->value >= kRoundsToHalfInfinity;
        case ExprKind::Binary:
        case ExprKind::CompoundAssign: return divides_by_literal_zero(expr);
        case ExprKind::Negate:
        case ExprKind::Cast:
        case ExprKind::Call:
        case ExprKind::CallValue:
        case ExprKind::Assert:
        case ExprKind::Panic:
        case ExprKind::Print:
        case ExprKind::Match: return true;
        default: return false;
    }
}

}  // namespace

BodyChecker::BodyChecker(Program& program, Def* owner)
    : program_(program),
      types_(program.types),
      owner_(owner),
      scope_(owner),
      solver_(program, owner),
      outer_checker_(std::exchange(program.active_checker, this)),
      errors_before_(program.diagnostics.error_count()),
      unused_level_(lint_level(program, owner, Lint::UnusedVariables)),
      unreachable_level_(lint_level(program, owner, Lint::UnreachableCode)) {}

BodyChecker::~BodyChecker() { program_.active_checker = outer_checker_; }

Body* BodyChecker::check_function(const ast::Expr& body) {
    frame_->result = hide_opaque_types(solver_.normalize(type_of(program_, owner_), owner_->span));

    const List<Ty> types = params_of(program_, owner_);
    SmallVector<Pattern*> params;
    Bindings bindings;
    for (const ast::Param* param : enabled_params(program_, owner_)) {
        const LintLevel outer = unused_level_;
        if (!param->attributes.empty())
            unused_level_ = lint_level(program_, param->attributes, Lint::UnusedVariables).value_or(outer);
        // A bare slice is reported with the signature.
        const Ty declared = types[params.size()];
        const Ty type = declared->is(TyKind::Slice) ? types_.error : solver_.normalize(declared, param->type->span);
        params.push_back(check_pattern(*param->pattern, type, BindingMode::Value, bindings));
        require_irrefutable(params.back(), "a parameter");
        unused_level_ = outer;
    }
    for (Local* local : bindings.locals) declare(local);
    if (function_syntax(owner_).result != nullptr) frame_->result_span = function_syntax(owner_).result->span;
    return finish(check_declared({&body, frame_->result_span}, frame_->result), params);
}

Body* BodyChecker::check_constant() {
    return finish(check_as(*owner_->value_syntax, solver_.normalize(type_of(program_, owner_), owner_->span)), {});
}

Ty BodyChecker::check_instance(const ast::Path& path) {
    const Ty function = resolve_value(path);
    if (function->has(kHasError)) return types_.error;
    if (!function->is(TyKind::Function) || !function->def->is(DefKind::Function) ||
        stage_attribute(*function->def) == nullptr) {
        program_.error(kUnknownEntryPoint, path.span, "`{}` is not an entry point", program_.text(function->def->name))
            .help("mark it `#[vertex]`, `#[fragment]` or `#[compute(n)]`");
        return types_.error;
    }
    const Expr* value = finish(value_node(function, path.span), {})->root;
    return program_.diagnostics.error_count() == errors_before_ ? value->type : types_.error;
}

/// Within its function, `impl Trait` in the result is a type to infer, which must meet the bounds.
Ty BodyChecker::hide_opaque_types(Ty type) {
    if (!type->has(kHasOpaque)) return type;
    if (!type->is(TyKind::Opaque)) return types_.map(type, [&](Ty arg) { return hide_opaque_types(arg); });
    Def* opaque = type->def;
    if (opaque->type.progress == Progress::Done) return opaque->type.value;
    opaque->type = {solver_.fresh(), Progress::Done};
    opaque_types_.push_back(opaque);
    for (const Predicate& bound : predicates_of(program_, opaque)) {
        const Ty equals = bound.equals != nullptr ? hide_opaque_types(bound.equals) : nullptr;
        solver_.require({hide_opaque_types(bound.subject), equals}, opaque->span);
    }
    return opaque->type.value;
}

Body* BodyChecker::finish(Expr* root, List<Pattern*> params) {
    Body& body = *program_.arena.make(Body{program_.arena.copy(params), root, program_.arena.copy(references_)});
    solver_.solve_pending();
    for (const Ty variable : diverging_variables_) {
        if (solver_.is_unknown(variable)) solver_.unify(variable, types_.unit);
    }
    const Span ambiguous = solver_.finish();
    SmallVector<Expr*, 64> unchecked;
    resolve_types(body, unchecked);
    if (program_.observer != nullptr) program_.observer->checked(exprs_, patterns_);
    const auto is_sound = [&] { return !body.has_errors && program_.diagnostics.error_count() == errors_before_; };
    if (ambiguous && is_sound()) {
        program_.error(kCannotInfer, ambiguous, "cannot infer the types here")
            .help("write them out, as in `f::<u32>(..)`");
    }
    for (Expr* expr : unchecked) {
        if (expr->is(ExprKind::Integer) || expr->is(ExprKind::Float)) check_literal(*expr);
        if (expr->is(ExprKind::Cast)) check_cast_types(*expr);
        if (expr->kind >= ExprKind::Assert && expr->kind <= ExprKind::Print) check_message_types(*expr);
        if (expr->is(ExprKind::Negate) || expr->is(ExprKind::Binary) || expr->is(ExprKind::CompoundAssign))
            check_operator(*expr);
    }
    for (Pattern* pattern : patterns_) {
        if (pattern->kind == PatternKind::Constant || pattern->kind == PatternKind::Range) find_interval(*pattern);
    }
    if (is_sound()) report_unused_locals();
    for (const auto& [pattern, place] : irrefutable_) check_irrefutable(solver_, *pattern, place);
    for (Expr* expr : unchecked) {
        if (expr->is(ExprKind::Match)) check_exhaustive(solver_, *expr);
        if (expr->is(ExprKind::Call) || expr->is(ExprKind::CallValue)) check_overlap(program_, *expr);
    }
    check_initialization(program_, body, locals_);
    body.has_errors = !is_sound();
    return &body;
}

void BodyChecker::resolve_types(Body& body, SmallVector<Expr*, 64>& unchecked) {
    uint8_t flags = 0, flags_before_unknown = 0;
    Span unknown;
    const Local* unknown_local = nullptr;
    const auto resolve_variables = [&](Ty type, Span span) {
        type = solver_.resolve(type);
        if (!type->has(kHasVariable)) return type;
        if (!unknown) {
            unknown = span;
            flags_before_unknown = flags;
        }
        solver_.poison(type);
        return solver_.resolve(type);
    };
    const auto resolve = [&](Ty& type, Span span) {
        if (type == nullptr) return;
        if (type->has(kHasVariable)) type = resolve_variables(type, span);
        flags |= type->flags;
    };
    for (Local* local : locals_) {
        resolve(local->type, local->span);
        if (unknown == local->span && local->name) unknown_local = local;
        if (!local->type->is(TyKind::Slice)) continue;
        program_
            .error(kInvalidType, local->span, "a slice, `{}`, has no size, so no variable can hold it",
                   name_of(local->type))
            .help("hold a view of it, with `&`");
    }
    for (Expr* expr : exprs_) {
        resolve(expr->type, expr->span);
        resolve(expr->reference, expr->span);
        if (expr->is(ExprKind::Error)) body.has_errors = true;
        if (may_yet_be_wrong(*expr)) unchecked.push_back(expr);
    }
    for (Pattern* pattern : patterns_) resolve(pattern->type, pattern->span);
    for (Closure* closure : closures_) {
        resolve(closure->param_types, closure->body->span);
        resolve(closure->result_type, closure->body->span);
    }
    for (Def* opaque : opaque_types_) resolve(opaque->type.value, opaque->span);

    // Poisoning has made errors of its own since then.
    if (unknown) flags = flags_before_unknown;
    body.has_errors |= (flags & kHasError) != 0;
    body.uses_generics = (flags & kHasParam) != 0;
    if (unknown && !body.has_errors && program_.diagnostics.error_count() == errors_before_) {
        if (unknown_local != nullptr) {
            program_.error(kCannotInfer, unknown, "cannot infer the type of `{}`", program_.text(unknown_local->name))
                .help(format("give it one: `{}: ...`", program_.text(unknown_local->name)));
        } else {
            program_.error(kCannotInfer, unknown, "cannot infer the type of this")
                .help("write it out, as in `f::<u32>(..)`");
        }
    }
    body.has_errors |= static_cast<bool>(unknown);
}

void BodyChecker::check_literal(const Expr& literal) {
    const Ty type = literal.type;
    if (!type->is_number()) return;
    const auto text = [&] { return program_.sources.text(literal.span); };
    if (type->is(TyKind::Float)) {
        const ast::FloatExpr& digits = *literal.literal;
        const bool overflows = type->bits() == 16   ? digits.value >= kRoundsToHalfInfinity
                               : type->bits() == 32 ? std::isinf(digits.single)
                                                    : std::isinf(digits.value);
        if (overflows)
            program_.error(kLiteralOutOfRange, literal.span, "`{}` is too large for `{}`", text(), name_of(type));
        return;
    }
    if (literal.is_negated && type->is(TyKind::Unsigned)) {
        program_.error(kBadOperands, literal.span, "cannot apply `-` to `{}`", name_of(type))
            .help(format("an unsigned number is never negative; the largest is `{}::MAX`", name_of(type)));
        return;
    }
    if (holds_integer(type, literal.value, literal.is_negated)) return;
    const uint64_t largest = largest_of(type);
    program_.error(kLiteralOutOfRange, literal.span, "`{}` does not fit in `{}`", text(), name_of(type))
        .note(format("`{}` holds {} to {}", name_of(type),
                     type->is(TyKind::Signed) ? -1 - static_cast<int64_t>(largest) : 0, largest));
}

/// What shows only once the literals have their types.
void BodyChecker::check_operator(const Expr& expr) {
    const Ty operand = strip_view(solver_, expr[0].type);
    if (expr.is(ExprKind::Negate)) {
        if (operand->scalar()->is(TyKind::Unsigned) && !expr.type->has(kHasError))
            program_.error(kBadOperands, expr.span, "cannot apply `-` to `{}`", name_of(operand));
    } else if (divides_by_literal_zero(expr) && !owner_->is(DefKind::Const) &&
               solver_.scalar_class(operand->scalar()) == ScalarClass::Integer) {
        program_.error(kCertainFault, expr.span, "this divides by zero");
    }
}

void BodyChecker::find_interval(Pattern& pattern) {
    const std::optional<Interval> whole = whole_interval(pattern.type);
    if (!whole) return;
    Interval interval = *whole;
    for (const auto& [bound, key] :
         {std::pair(pattern.low, &interval.first), std::pair(pattern.high, &interval.last)}) {
        if (bound == nullptr) continue;
        Ty value = bound->is(ExprKind::Integer) ? types_.value(static_cast<int64_t>(bound->value)) : types_.error;
        if (bound->is(ExprKind::Constant)) value = solver_.normalize(bound->reference, bound->span);
        if (value->has(kHasError)) pattern.type = types_.error;
        if (!value->is(TyKind::Value)) return;
        *key = interval_key(pattern.type, value->value);
    }
    if (pattern.kind == PatternKind::Constant) interval.last = interval.first;
    const bool excludes_last = pattern.high != nullptr && !pattern.is_inclusive;
    if (interval.first > interval.last || (excludes_last && interval.first == interval.last)) {
        if (pattern.low == nullptr || pattern.high != nullptr)
            program_.error(kBadRangePattern, pattern.span, "this range is empty");
        pattern.type = types_.error;
        return;
    }
    pattern.interval = {interval.first, interval.last - (excludes_last ? 1 : 0)};
}

void BodyChecker::report_unused_locals() {
    for (const Local* local : locals_) {
        if (local->is_read || !local->name || local->name == sym::kSelfValue) continue;
        const std::string_view name = program_.text(local->name);
        if (name.starts_with('_')) continue;
        if (Diagnostic* warning = report_lint(program_, Lint::UnusedVariables, local->unused_level, local->span,
                                              format("unused variable `{}`", name))) {
            warning->help(format("if that is intended, call it `_{}`", name));
        }
    }
}

bool BodyChecker::has_local(Symbol name) const {
    return visible_.find(name) != nullptr ||
           (outer_checker_ != nullptr && owner_->is_within(outer_checker_->owner_) && outer_checker_->has_local(name));
}

const Body* body_of(Program& program, Def* def) {
    if (Def* const* value = program.option_values.find(def->id)) def = *value;
    if (def->body.is_done()) return def->body.value;
    if ((def->is(DefKind::Const) ? def->value_syntax : function_syntax(def).body) == nullptr) return nullptr;
    return compute_once<Body*>(program, def, def->body, nullptr, [&] {
        if (def->is(DefKind::Const)) return BodyChecker(program, def).check_constant();
        const ast::Expr& body = syntax::body_syntax(program.syntax, function_syntax(def));
        return BodyChecker(program, def).check_function(body);
    });
}

Ty check_instance(Program& program, Def* scope, const ast::Path& path) {
    return BodyChecker(program, scope).check_instance(path);
}

bool is_local_in_scope(const Program& program, Symbol name) {
    return program.active_checker != nullptr && program.active_checker->has_local(name);
}

}  // namespace umber::sema
