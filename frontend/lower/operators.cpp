// Operators and casts. The instantiated types decide whether an operator is an instruction or a call.
#include "frontend/lower/function.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/names.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

using ast::BinaryOp;

namespace {

/// The commonest of the operators that are built in, told without the solver.
bool is_plain_arithmetic(BinaryOp op, Ty left, Ty right) {
    const Ty scalar = left->is(TyKind::Vector) ? left->scalar() : left;
    if (op <= BinaryOp::Remainder)
        return scalar->is_number() &&
               (right == left || right == scalar || (right->is(TyKind::Vector) && right->scalar() == left));
    return left == right && (sema::is_comparison(op) ? left->is_number() : left->is_integer());
}

}  // namespace

ir::Op op_of(BinaryOp op) {
    using enum ir::Op;
    constexpr ir::Op kOps[] = {Add,       Subtract,   Multiply, Divide,   Remainder, And,       Or,      Xor,
                               ShiftLeft, ShiftRight, Equal,    NotEqual, Less,      LessEqual, Greater, GreaterEqual};
    return kOps[static_cast<size_t>(op)];
}

template <class Column>
ir::Value FunctionLowerer::by_columns(Ty matrix, Column column) {
    ir::Values columns;
    for (uint32_t i = 0; i < matrix->args[1]->bits(); ++i) columns.push_back(column(i));
    return builder_.emit(ir::Op::Construct, ir_type(matrix), columns);
}

ir::Value FunctionLowerer::unary(bool is_negation, Ty type, ir::Value operand) {
    if (!builder_.is_reachable()) return {};
    // A generic number can be negated even if it turns out to be unsigned.
    if (!is_numeric(instantiator_.solver(), strip_view(instantiator_.solver(), type)) ||
        (type->scalar()->is(is_negation ? TyKind::Bool : TyKind::Float))) {
        return call(lang_function(program_, is_negation ? Lang::Neg : Lang::Not, Tys{type}), ir::Values{operand});
    }
    if (type->is(TyKind::View)) return unary(is_negation, type->target(), builder_.load(operand));
    if (!type->is(TyKind::Matrix)) return builder_.unary(is_negation ? ir::Op::Negate : ir::Op::Not, operand);
    return by_columns(type, [&](uint32_t i) { return builder_.unary(ir::Op::Negate, builder_.extract(operand, i)); });
}

bool FunctionLowerer::is_builtin(BinaryOp op, Ty left, Ty right) {
    return is_plain_arithmetic(op, left, right) ||
           sema::builtin_binary(instantiator_.solver(), op, left, right) != nullptr;
}

ir::Value FunctionLowerer::binary(const Expr& expr) {
    if (expr.op >= BinaryOp::And) return logical(expr);
    const Ty left_type = concrete(expr[0].type), right_type = concrete(expr[1].type);
    if (is_builtin(expr.op, left_type, right_type)) {
        const ir::Value left = value(expr[0]);
        return builtin_binary(expr.op, left_type, left, right_type, divisor(expr.op, expr[1]));
    }
    if (sema::is_comparison(expr.op)) {
        const Place left = place(expr[0]), right = place(expr[1]);
        builder_.set_span(expr.span);
        return compare(expr.op, left, right);
    }
    const ir::Values operands = values(expr.operands);
    return call(lang_function(program_, sema::trait_of_operator(expr.op), Tys{left_type, right_type}), operands);
}

/// The right operand, having refused an integer zero that is written as a constant.
ir::Value FunctionLowerer::divisor(BinaryOp op, const Expr& expr) {
    const ir::Value right = value(expr);
    if ((op == BinaryOp::Divide || op == BinaryOp::Remainder) && module_.known_bits(right) == 0 && !frame_.is_library &&
        as_constant(program_, expr) != nullptr) {
        report_certain_fault("this divides by zero");
    }
    return right;
}

ir::Value FunctionLowerer::logical(const Expr& expr) {
    const bool is_and = expr.op == BinaryOp::And;
    const ir::Label either = begin_if(expr[0], expr.operands.subspan(1));
    yield(either, is_and ? value(expr[1]) : ir::Value(module_.boolean(true)));
    registers_.begin_else();
    yield(either, is_and ? ir::Value(module_.boolean(false)) : value(expr[1]));
    return end_construct();
}

ir::Value FunctionLowerer::builtin_binary(BinaryOp op, Ty left_type, ir::Value left, Ty right_type, ir::Value right) {
    if (!builder_.is_reachable()) return {};
    if (left_type->is(TyKind::View))
        return builtin_binary(op, left_type->target(), builder_.load(left), right_type, right);
    if (right_type->is(TyKind::View))
        return builtin_binary(op, left_type, left, right_type->target(), builder_.load(right));
    const bool is_left_scalar = left_type->args.empty(), is_right_scalar = right_type->args.empty();

    if (left_type->is(TyKind::Matrix) || right_type->is(TyKind::Matrix)) {
        const Ty result = sema::builtin_binary(instantiator_.solver(), op, left_type, right_type);
        if (op == BinaryOp::Multiply && is_left_scalar) std::swap(left, right);
        if (op == BinaryOp::Multiply)
            return builder_.emit(is_left_scalar || is_right_scalar ? ir::Op::Scale : ir::Op::MatrixProduct,
                                 ir_type(result), {left, right});
        const Ty matrix = is_left_scalar ? right_type : left_type,
                 column = types_.vector(matrix->scalar(), matrix->args[2]);
        const auto apply = [&](uint32_t i) {
            const ir::Value a = is_left_scalar ? left : builder_.extract(left, i),
                            b = is_right_scalar ? right : builder_.extract(right, i);
            return builtin_binary(op, is_left_scalar ? left_type : column, a, is_right_scalar ? right_type : column, b);
        };
        if (!sema::is_comparison(op)) return by_columns(matrix, apply);
        ir::Value answer = apply(0);
        for (uint32_t i = 1; i < matrix->args[1]->bits(); ++i)
            answer = builder_.binary(op == BinaryOp::Equal ? ir::Op::And : ir::Op::Or, answer, apply(i));
        return answer;
    }

    const Ty scalar = left_type->scalar();
    const Ty common = is_left_scalar && !is_right_scalar ? types_.vector(scalar, right_type->args[1]) : left_type;
    if (sema::is_shift(op)) right = cast(right_type, is_right_scalar ? scalar : common, right);
    if (op > BinaryOp::NotEqual && scalar->is(TyKind::Bool)) {
        return builder_.binary(op_of(op), cast(scalar, types_.u32, left), cast(scalar, types_.u32, right));
    }
    if (is_left_scalar == is_right_scalar && common == scalar) return builder_.binary(op_of(op), left, right);
    if (op == BinaryOp::Multiply && scalar->is(TyKind::Float) && is_left_scalar != is_right_scalar) {
        return builder_.emit(ir::Op::Scale, ir_type(common),
                             {is_left_scalar ? right : left, is_left_scalar ? left : right});
    }
    if (is_left_scalar) left = builder_.splat(ir_type(common), left);
    if (is_right_scalar) right = builder_.splat(ir_type(common), right);
    const ir::Value lanes = builder_.binary(op_of(op), left, right);
    return sema::is_comparison(op)
               ? builder_.emit(op == BinaryOp::Equal ? ir::Op::All : ir::Op::Any, ir::TypeTable::kBool, {lanes})
               : lanes;
}

ir::Value FunctionLowerer::compare(BinaryOp op, const Place& left, const Place& right) {
    if (!builder_.is_reachable()) return {};
    if (is_builtin(op, left.type, right.type)) {
        const ir::Value first = read(left);
        return builtin_binary(op, left.type, first, right.type, read(right));
    }
    constexpr Symbol kMethods[] = {sym::kEq, sym::kNe, sym::kLt, sym::kLe, sym::kGt, sym::kGe};
    const Symbol name = kMethods[static_cast<size_t>(op) - static_cast<size_t>(BinaryOp::Equal)];
    Def* method = find_member(program_, program_.lang(sema::trait_of_operator(op)), name, sema::Namespace::Value);
    return call(types_.apply(TyKind::Function, method, Tys{left.type, right.type}),
                ir::Values{view_of(settled(left), false), view_of(settled(right), false)});
}

void FunctionLowerer::compound_assign(const Expr& expr) {
    const Ty type = concrete(expr[0].type), operand = concrete(expr[1].type);
    const bool is_in_place =
        (type == operand && is_plain_arithmetic(expr.op, type, operand)) ||
        (!type->is(TyKind::View) && sema::builtin_binary(instantiator_.solver(), expr.op, type, operand) == type);
    // As in Rust, the right side runs first only where the operands are written as plain numbers.
    const bool is_right_first = is_in_place && !expr[0].type->has(sema::kHasParam) && !operand->is(TyKind::View);
    ir::Value right = is_right_first ? divisor(expr.op, expr[1]) : ir::Value();
    const Place target = place(expr[0], true);
    if (!is_right_first) right = value(expr[1]);
    builder_.set_span(expr.span);
    if (is_in_place) return write(target, builtin_binary(expr.op, type, read(target), operand, right));
    const Place changed = in_memory(settled(target), true);
    call(lang_function(program_, sema::trait_of_operator(expr.op, true), Tys{type, operand}),
         ir::Values{view_of(changed, true), right});
    if (target.swizzled != nullptr || target.is_register()) write(target, read(changed));
}

ir::Value FunctionLowerer::cast(Ty from, Ty to, ir::Value operand) {
    if (from == to || !builder_.is_reachable()) return operand;
    if (from->is(TyKind::Matrix)) {
        const ir::TypeId column = module_.types[ir_type(to)].element;
        return by_columns(
            to, [&](uint32_t i) { return builder_.emit(ir::Op::Convert, column, {builder_.extract(operand, i)}); });
    }
    if (!from->is(TyKind::Adt)) return builder_.emit(ir::Op::Convert, ir_type(to), {operand});
    if (!operand) return module_.undefined(ir_type(to));
    const Ty tag = discriminant_type(program_, from->def);
    return cast(tag, to, cast(types_.u32, tag, operand));
}

}  // namespace umber::lower
