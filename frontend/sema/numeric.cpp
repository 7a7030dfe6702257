#include "frontend/sema/numeric.h"

#include "frontend/sema/describe.h"

namespace umber::sema {
namespace {

using ast::BinaryOp;

constexpr int kOperatorTraits = static_cast<int>(Lang::AddAssign);

bool has_shape(Ty type) { return type->is(TyKind::Vector) || type->is(TyKind::Matrix); }

/// The class of a type's components. A vector's may still be unknown, which the operator then decides.
ScalarClass component_class(Solver& solver, Ty type) {
    return has_shape(type) && solver.is_unknown(type->scalar()) ? ScalarClass::Number
                                                                : solver.scalar_class(type->scalar());
}

bool accepts(BinaryOp op, ScalarClass operand) {
    if (operand == ScalarClass::None) return false;
    if (op <= BinaryOp::Remainder) return operand != ScalarClass::Bool;
    if (op <= BinaryOp::BitXor) return operand == ScalarClass::Bool || operand == ScalarClass::Integer;
    return !is_shift(op) || operand == ScalarClass::Integer;
}

Ty linear_product(Solver& solver, Ty left, Ty right) {
    TyTable& types = solver.program().types;
    // A matrix's arguments are (scalar, columns, rows); a vector is a row on the left and a column on the right.
    const Ty inner = right->is(TyKind::Matrix) ? right->args[2] : right->args[1];
    if (!solver.unify(left->args[1], inner)) return nullptr;
    if (left->is(TyKind::Vector)) return types.vector(left->scalar(), right->args[1]);
    if (right->is(TyKind::Vector)) return types.vector(left->scalar(), left->args[2]);
    return types.matrix(left->scalar(), right->args[1], left->args[2]);
}

Ty binary_result(Solver& solver, BinaryOp op, Ty left, Ty right) {
    TyTable& types = solver.program().types;
    if (!accepts(op, component_class(solver, left)) || !accepts(op, component_class(solver, right))) return nullptr;
    if (!is_shift(op) && !solver.unify(left->scalar(), right->scalar())) return nullptr;
    if (op > BinaryOp::NotEqual && (has_shape(left) || has_shape(right))) return nullptr;

    Ty result = left;
    if (has_shape(left) && has_shape(right)) {
        const bool has_matrix = left->is(TyKind::Matrix) || right->is(TyKind::Matrix);
        if (has_matrix && op == BinaryOp::Multiply) return linear_product(solver, left, right);
        if (has_matrix ? !solver.unify(left, right) : !solver.unify(left->args[1], right->args[1])) return nullptr;
    } else if (has_shape(right)) {
        result = is_shift(op) ? types.vector(left, right->args[1]) : right;
    }
    return is_comparison(op) ? types.boolean : result;
}

/// Nearly every operator is arithmetic on numbers and vectors of one known scalar, or compares two such numbers.
Ty plain_result(const TyTable& types, BinaryOp op, Ty left, Ty right) {
    const Ty scalar = left->scalar();
    if (scalar != right->scalar() || !scalar->is_number() || left->has(kHasVariable) || right->has(kHasVariable))
        return nullptr;
    if (op <= BinaryOp::Remainder) {
        if (right == scalar || (left == right && left->is(TyKind::Vector))) return left;
        return left == scalar ? right : nullptr;
    }
    if (left != scalar || right != scalar) return nullptr;
    return is_comparison(op) ? types.boolean : left->is_integer() ? left : nullptr;
}

std::string operator_message(BinaryOp op, const std::string& left, const std::string& right) {
    switch (op) {
        case BinaryOp::Add: return format("cannot add `{}` to `{}`", right, left);
        case BinaryOp::Subtract: return format("cannot subtract `{}` from `{}`", right, left);
        case BinaryOp::Multiply: return format("cannot multiply `{}` by `{}`", left, right);
        case BinaryOp::Divide: return format("cannot divide `{}` by `{}`", left, right);
        case BinaryOp::Equal: return format("cannot compare `{}` with `{}`", left, right);
        case BinaryOp::Less: return format("cannot order `{}` and `{}`", left, right);
        default: return format("cannot apply `{}` to `{}` and `{}`", ast::spelling(op), left, right);
    }
}

/// The decimal integer that stands beside an operator, or none. A failed bound knows only where the operator is.
Span integer_beside(const SourceMap& sources, Span op, bool is_right) {
    const SourceFile* file = sources.spelling(op) == op ? sources.file_of(op) : nullptr;
    if (file == nullptr) return {};
    constexpr std::string_view kDigits = "0123456789";
    const std::string_view text = file->text;
    const size_t inside = is_right ? text.find_first_not_of(" -", op.end - file->first_offset)
                                   : text.substr(0, op.begin - file->first_offset).find_last_not_of(' ');
    if (inside == text.npos || kDigits.find(text[inside]) == text.npos) return {};
    const size_t before = text.find_last_not_of(kDigits, inside), after = text.find_first_not_of(kDigits, inside);
    const auto is_apart = [&](size_t at) {
        return at != text.npos && std::string_view(" \t\r\n()[]{},;=<>+-*/%").find(text[at]) != text.npos;
    };
    if (!is_apart(before) || !is_apart(after)) return {};
    return {file->first_offset + static_cast<uint32_t>(before + 1), file->first_offset + static_cast<uint32_t>(after)};
}

void advise_operands(Solver& solver, Diagnostic& error, Ty trait, BinaryOp op, Span op_span) {
    Program& program = solver.program();
    const Ty left = trait->args[0], right = trait->args[1];
    const auto name = [&](Ty type) { return describe(program, type, &solver); };
    if (!is_numeric(solver, left) || !is_numeric(solver, right)) {
        if (is_comparison(op) && left->is(TyKind::View) != right->is(TyKind::View)) {
            error.help("read through the view with `*`");
        } else if (left->is(TyKind::Param) && left->def->name) {
            error.help(format("add a bound: `{0}: {1}`, or `{0}: Scalar` for any number", name(left), name(trait)));
        } else if (is_lang(left, Lang::Option) || is_lang(right, Lang::Option)) {
            error.help("take the value out first, with `match`, `if let`, `?` or `unwrap_or`");
        } else if (is_lang(left, Lang::Atomic) || is_lang(right, Lang::Atomic)) {
            error.help("an atomic is read with `load()` and changed with `store`, `fetch_add` and their like");
        } else if (is_constant_block(left) || is_constant_block(right)) {
            error.help("read the whole value with `*`");
        } else if (left->is(TyKind::Adt) && !left->def->is_library) {
            error.help(is_comparison(op)
                           ? format("put `#[derive({})]` on `{}`", program.text(trait->def->name), name(left))
                           : format("implement `std::ops::{}` for `{}`", name(trait), name(left)));
        }
    } else if (op == BinaryOp::Less && (has_shape(left) || has_shape(right))) {
        error.help("`a.cmp_lt(b)` and its like compare each component; `any` and `all` reduce the result");
    } else if (op == BinaryOp::BitXor && solver.scalar_class(left->scalar()) == ScalarClass::Float) {
        error.help("`^` is exclusive or; a power is `x.powi(2)` or `pow(x, y)`");
    } else if (!is_shift(op) && !solver.probe([&] { return solver.unify(left->scalar(), right->scalar()); })) {
        const Ty literal = right->scalar()->is(TyKind::Variable) ? right->scalar() : left->scalar();
        const bool is_integer_literal =
            literal->is(TyKind::Variable) && solver.kind_of(literal) == VariableKind::Integer;
        const Span digits = integer_beside(program.sources, op_span, literal == right->scalar());
        if (!is_integer_literal) {
            error.help("numbers are never converted by themselves: convert one side with `as`");
        } else if (digits) {
            error.suggest("write the literal as a float", digits, format("{}.0", program.sources.text(digits)));
        } else {
            error.help("write the literal as a float, such as `2.0`");
        }
    } else if (left->is(TyKind::Matrix) && right->is(TyKind::Vector)) {
        error.help(
            format("the vector needs {} components: extend it, as in `vec4(p, 1.0)`, or cut the matrix down, as in "
                   "`mat3(m)`",
                   name(left->args[1])));
    } else if (left->is(TyKind::Vector) && right->is(TyKind::Vector) && left->args[1] != right->args[1]) {
        error.help("both sides need as many components: take some with a swizzle, such as `.xyz`");
    }
}

}  // namespace

bool is_numeric(Solver& solver, Ty type) { return component_class(solver, solver.shallow(type)) != ScalarClass::None; }

uint64_t largest_of(Ty integer) { return UINT64_MAX >> (64 - integer->bits() + (integer->is(TyKind::Signed) ? 1 : 0)); }

bool holds_integer(Ty integer, uint64_t bits, bool is_negative) {
    if (!is_negative) return bits <= largest_of(integer);
    return integer->is(TyKind::Signed) && 0 - bits <= largest_of(integer) + 1;
}

Lang trait_of_operator(BinaryOp op, bool is_assignment) {
    if (is_comparison(op)) return op <= BinaryOp::NotEqual ? Lang::PartialEq : Lang::PartialOrd;
    return static_cast<Lang>(static_cast<int>(op) + (is_assignment ? kOperatorTraits : 0));
}

BinaryOp operator_of(Lang trait) { return static_cast<BinaryOp>(static_cast<int>(trait) % kOperatorTraits); }

Ty builtin_binary(Solver& solver, BinaryOp op, Ty left, Ty right) {
    if (const Ty result = plain_result(solver.program().types, op, solver.shallow(left), solver.shallow(right)))
        return result;
    if (!is_comparison(op)) {
        left = strip_view(solver, left);
        right = strip_view(solver, right);
    }
    const Solver::Snapshot before = solver.snapshot();
    const Ty result = binary_result(solver, op, solver.resolve(left), solver.resolve(right));
    if (result == nullptr) solver.rollback(before);
    return result;
}

Ty builtin_unary(Solver& solver, ast::UnaryOp op, Ty operand) {
    operand = solver.resolve(strip_view(solver, operand));
    const ScalarClass components = component_class(solver, operand);
    if (op == ast::UnaryOp::Not) return accepts(BinaryOp::BitXor, components) ? operand : nullptr;
    return accepts(BinaryOp::Subtract, components) && !operand->scalar()->is(TyKind::Unsigned) ? operand : nullptr;
}

bool report_operator_failure(Solver& solver, Ty trait, Span span) {
    Program& program = solver.program();
    const Lang lang = trait->def->lang;
    const std::string left = describe(program, trait->args[0], &solver);
    if (lang == Lang::Neg || lang == Lang::Not) {
        program.error(kBadOperands, span, "cannot apply `{}` to `{}`", lang == Lang::Neg ? "-" : "!", left);
        return true;
    }
    if (lang == Lang::Index || lang == Lang::IndexMut) {
        program.error(kNotIndexable, span, "`{}` cannot be indexed{} by `{}`", left,
                      lang == Lang::Index ? "" : " mutably", describe(program, trait->args[1], &solver));
        return true;
    }
    if (lang > Lang::ShrAssign && lang != Lang::PartialEq && lang != Lang::PartialOrd) return false;
    const BinaryOp op = lang == Lang::PartialEq    ? BinaryOp::Equal
                        : lang == Lang::PartialOrd ? BinaryOp::Less
                                                   : operator_of(lang);
    const bool is_assignment = lang >= Lang::AddAssign && lang <= Lang::ShrAssign;
    Diagnostic& error = program.error(kBadOperands, span, "{}{}",
                                      operator_message(op, left, describe(program, trait->args[1], &solver)),
                                      is_assignment ? " in place" : "");
    advise_operands(solver, error, trait, op, span);
    return true;
}

void advise_conversion(Solver& solver, Diagnostic& error, Ty found, Ty wanted, Span span) {
    if (!is_numeric(solver, found) || !is_numeric(solver, wanted)) return;
    Program& program = solver.program();
    const std::string name = describe(program, wanted, &solver), text(program.sources.text(span));
    const std::string value = text.find(' ') == std::string::npos ? text : "(" + text + ")";
    const bool are_vectors = found->is(TyKind::Vector) && wanted->is(TyKind::Vector);
    if (wanted->is(TyKind::Bool)) {
        if (found->is(TyKind::Vector)) {
            error.help("reduce the components to one `bool` with `any(..)` or `all(..)`");
        } else {
            error.suggest("compare it with zero", span,
                          value + (solver.scalar_class(found) == ScalarClass::Float ? " != 0.0" : " != 0"));
        }
    } else if (are_vectors && found->args[1]->is(TyKind::Value) && wanted->args[1]->is(TyKind::Value) &&
               found->args[1] != wanted->args[1]) {
        const auto lanes = static_cast<size_t>(wanted->args[1]->value);
        if (found->args[1]->value > wanted->args[1]->value) {
            error.suggest(format("take the first {} components", lanes == 2 ? "two" : "three"), span,
                          value + "." + std::string("xyzw", lanes));
        } else {
            error.help(format("add the missing components: `{}({}, ...)`", name, text));
        }
    } else if (found->scalar()->is(TyKind::Bool) && !wanted->scalar()->is(TyKind::Bool) && has_shape(wanted)) {
        error.help("to choose between two values, use `select(mask, if_true, if_false)`; `as` gives 0 or 1");
    } else if (has_shape(wanted) && !has_shape(found)) {
        if (wanted->is(TyKind::Vector)) error.suggest("put it in every component", span, format("{}({})", name, text));
    } else if (found->is(TyKind::Variable) && solver.scalar_class(wanted) == ScalarClass::Float &&
               text.find_first_not_of("-0123456789_") == std::string::npos) {
        error.suggest("write it as a float", span, text + ".0");
    } else if (!wanted->has(kHasVariable) && (are_vectors || (!has_shape(found) && !has_shape(wanted)))) {
        error.suggest("convert it with `as`", span, format("{} as {}", value, name));
    }
}

}  // namespace umber::sema
