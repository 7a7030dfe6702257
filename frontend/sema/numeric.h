// The operators that the language itself gives numbers, bools, vectors and matrices. They bypass trait selection.
#pragma once

#include "frontend/sema/solver.h"

namespace umber::sema {

/// The target of a view, and any other type as it is.
inline Ty strip_view(const Solver& solver, Ty type) {
    type = solver.shallow(type);
    return type->is(TyKind::View) ? solver.shallow(type->target()) : type;
}
bool is_numeric(Solver& solver, Ty type);
uint64_t largest_of(Ty integer);
/// Whether the type holds a number, given in two's complement with its sign.
bool holds_integer(Ty integer, uint64_t bits, bool is_negative);

inline bool is_comparison(ast::BinaryOp op) { return op >= ast::BinaryOp::Equal && op <= ast::BinaryOp::GreaterEqual; }
inline bool is_shift(ast::BinaryOp op) { return op == ast::BinaryOp::ShiftLeft || op == ast::BinaryOp::ShiftRight; }
Lang trait_of_operator(ast::BinaryOp op, bool is_assignment = false);
/// The operator of `Add`, `AddAssign` and their like.
ast::BinaryOp operator_of(Lang trait);

/// The result, having unified what the operator needs; or null, having changed nothing, if the operator is not built
/// in for these types. Arithmetic reads through a view.
Ty builtin_binary(Solver& solver, ast::BinaryOp op, Ty left, Ty right);
Ty builtin_unary(Solver& solver, ast::UnaryOp op, Ty operand);

/// If `trait` is an operator's, reports that the operator cannot be applied and returns true.
bool report_operator_failure(Solver& solver, Ty trait, Span span);

/// Advises how a number or vector of one type becomes the other, if there is a way. `span` is the value.
void advise_conversion(Solver& solver, Diagnostic& error, Ty found, Ty wanted, Span span);

}  // namespace umber::sema
