#include "frontend/sema/constants.h"

#include "frontend/sema/attributes.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"

namespace umber::sema {
namespace {

/// The common cases, a small literal or a name, which need no body of their own. Null for the rest.
Ty simple_constant(Program& program, Def* scope, const ast::Expr& expr, Ty type) {
    const auto* literal = expr.try_as<ast::IntegerExpr>();
    if (literal != nullptr && !literal->suffix && type->is_integer() && literal->value >> (type->bits() - 1) == 0) {
        return program.types.value(static_cast<int64_t>(literal->value));
    }
    const Symbol name = as_word(expr);
    Def* def = name && !is_local_in_scope(program, name) ? lookup(program, scope, {name, expr.span}, Namespace::Value)
                                                         : nullptr;
    if (def == nullptr || !(def->is(DefKind::Const) || def->is(DefKind::ConstParam))) return nullptr;
    if (type_of(program, def) != type) return nullptr;
    program.observe({name, expr.span}, def);
    if (def->is(DefKind::ConstParam)) return program.types.make(TyKind::Param, def, def->index);
    return program.types.apply(TyKind::Const, def, generics_of(program, def).identity);
}

}  // namespace

Ty constant_in_type(Program& program, Def* scope, const ast::Expr& expr, Ty type) {
    if (type->has(kHasError) || expr.kind == ast::ExprKind::Error) return program.types.error;
    if (const Ty simple = simple_constant(program, scope, expr, type)) return simple;

    // Types such as `[T; N.div_ceil(4)]` are equal when they are written alike in one scope.
    const bool is_shared = !program.sources.expansion_of(expr.span) && expr.span;
    const uint64_t key =
        is_shared ? pair_key(scope->id, program.symbols.intern(program.sources.text(expr.span)).index) : 0;
    Def* def = is_shared ? program.constant_expressions[key] : nullptr;
    if (def == nullptr || def->type.value != type) {
        def = program.add_def(DefKind::Const, {{}, expr.span}, scope);
        def->value_syntax = &expr;
        def->type = {type, Progress::Done};
        if (is_shared) program.constant_expressions[key] = def;
    } else if (program.observer != nullptr) {
        program.observer->repeated(expr.span, def->span);
    }
    return program.types.apply(TyKind::Const, def, generics_of(program, def).identity);
}

std::optional<int64_t> known_constant(Program& program, Def* scope, const ast::Expr& expr, Ty type) {
    const Ty constant = Solver(program, scope).normalize(constant_in_type(program, scope, expr, type), expr.span);
    if (constant->is(TyKind::Value)) return constant->value;
    if (!constant->has(kHasError)) {
        program.error(kNotConstant, expr.span, "this must be known when the shader is compiled")
            .note("it cannot depend on a generic parameter or a specialization constant");
    }
    return std::nullopt;
}

Ty unfold_constant(Program& program, Ty constant) {
    Def* def = constant->def;
    if (spec_attribute(*def) != nullptr) return constant;
    program.evaluated_constants[def->id] = true;
    const Body* body = body_of(program, def);
    if (body == nullptr || body->has_errors) return program.types.error;
    if (!body->uses_generics) constant = program.types.apply(TyKind::Const, def, {});
    if (!constant->has(kHasParam | kHasVariable)) {
        const Ty value = program.evaluator->evaluate(constant);
        if (!value->is(TyKind::Const)) return value;
    }
    const Ty arithmetic = as_constant(program, *body->root);
    return arithmetic != nullptr ? program.types.substitute(arithmetic, constant->args) : constant;
}

Ty as_constant(Program& program, const Expr& expr) {
    TyTable& types = program.types;
    if (!expr.type->is_integer() && !expr.type->is(TyKind::Bool)) return nullptr;
    switch (expr.kind) {
        case ExprKind::Integer: return types.value(static_cast<int64_t>(expr.value));
        case ExprKind::Constant: return expr.reference;
        case ExprKind::Block: return expr.operands.size() == 1 ? as_constant(program, expr[0]) : nullptr;
        case ExprKind::Cast: return expr[0].type == expr.type ? as_constant(program, expr[0]) : nullptr;
        case ExprKind::Binary: {
            if (expr.op > ast::BinaryOp::ShiftRight) return nullptr;
            const Ty left = as_constant(program, expr[0]);
            const Ty right = left != nullptr ? as_constant(program, expr[1]) : nullptr;
            return right != nullptr ? types.arithmetic(expr.op, left, right) : nullptr;
        }
        default: return nullptr;
    }
}

const ast::Attribute* spec_attribute(const Def& constant) {
    const ast::Attribute* attribute = find_attribute(constant.attributes, sym::kSpec);
    if (attribute == nullptr || attribute->arguments.size() != 1) return nullptr;
    return constant.value_syntax == constant.item->as<ast::ConstItem>().value ? attribute : nullptr;
}

bool is_specialized(Program& program, Ty constant) {
    return any_part(constant, [&](Ty part) {
        if (!part->is(TyKind::Const)) return false;
        if (spec_attribute(*part->def) != nullptr) return true;
        if (!program.has_spec_constants || part->def->is_member_of(DefKind::Trait)) return false;
        const DependencyGuard guard(program, part->def->span);
        const Ty unfolded = unfold_constant(program, part);
        return !(unfolded->is(TyKind::Const) && unfolded->def == part->def) && is_specialized(program, unfolded);
    });
}

}  // namespace umber::sema
