// Arithmetic on constants in types. `+`, `-` and `*` normalise to a polynomial, so that `N * (M + 1)` and `N + M * N`
// are the same type. Other operators fold once their operands are known, and are otherwise compared as written.
#include <algorithm>

#include "frontend/sema/limits.h"
#include "frontend/sema/ty.h"

namespace umber::sema {
namespace {

int64_t wrapping_add(int64_t a, int64_t b) {
    return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

int64_t wrapping_multiply(int64_t a, int64_t b) {
    return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

bool is_older(Ty a, Ty b) { return a->id < b->id; }

struct Term {
    int64_t coefficient;
    std::vector<Ty> factors;  ///< Sorted by age.
};

Term term_of(Ty constant) {
    if (constant->is(TyKind::Value)) return {constant->value, {}};
    if (constant->is(TyKind::Product)) return {constant->value, {constant->args.begin(), constant->args.end()}};
    return {1, {constant}};
}

}  // namespace

struct TyTable::Polynomial {
    static constexpr size_t kMaxTerms = 256;
    std::vector<Term> terms;

    void add(Term term) {
        for (Term& like : terms) {
            if (like.factors != term.factors) continue;
            like.coefficient = wrapping_add(like.coefficient, term.coefficient);
            return;
        }
        if (terms.size() == kMaxTerms) throw LimitExceeded{"arithmetic on constant parameters has too many terms"};
        terms.push_back(std::move(term));
    }

    void add(Ty constant) {
        if (!constant->is(TyKind::Sum)) return add(term_of(constant));
        for (const Ty term : constant->args) add(term_of(term));
    }

    Polynomial times(Ty constant) const {
        Polynomial other, product;
        other.add(constant);
        for (const Term& left : terms) {
            for (const Term& right : other.terms) {
                Term term{wrapping_multiply(left.coefficient, right.coefficient), {}};
                std::merge(left.factors.begin(), left.factors.end(), right.factors.begin(), right.factors.end(),
                           std::back_inserter(term.factors), is_older);
                product.add(std::move(term));
            }
        }
        return product;
    }
};

Ty TyTable::from_polynomial(const Polynomial& polynomial) {
    Tys terms;
    for (const auto& [coefficient, factors] : polynomial.terms) {
        if (coefficient == 0) continue;
        if (factors.empty()) {
            terms.push_back(value(coefficient));
        } else {
            const bool is_bare = coefficient == 1 && factors.size() == 1;
            terms.push_back(is_bare ? factors[0] : intern(TyKind::Product, nullptr, coefficient, factors));
        }
    }
    if (terms.empty()) return value(0);
    std::sort(terms.begin(), terms.end(), is_older);
    const Ty sum = terms.size() == 1 ? terms[0] : intern(TyKind::Sum, nullptr, 0, terms);
    return sum->has(kHasError) ? error : sum;
}

Ty TyTable::normal_sum(List<Ty> terms) {
    Polynomial sum;
    for (const Ty term : terms) sum.add(term);
    return from_polynomial(sum);
}

Ty TyTable::normal_product(int64_t coefficient, List<Ty> factors) {
    Polynomial product;
    product.add(Term{coefficient, {}});
    for (const Ty factor : factors) product = product.times(factor);
    return from_polynomial(product);
}

Ty TyTable::fold_arithmetic(ast::BinaryOp op, List<Ty> operands) {
    using enum ast::BinaryOp;
    if (operands[0]->is(TyKind::Error) || operands[1]->is(TyKind::Error)) return error;
    const int64_t a = operands[0]->value, b = operands[1]->value;
    // The operands' width is not known here, so only what is the same at every width folds. Lowering reports the rest.
    if (operands[0]->is(TyKind::Value) && operands[1]->is(TyKind::Value) && a >= 0 && b >= 0) {
        if (op == Divide && b != 0) return value(a / b);
        if (op == Remainder && b != 0) return value(a % b);
        if (op == ShiftLeft && b < 32 && a <= INT32_MAX) return value(a << b);
        if (op == ShiftRight && b < 32) return value(a >> b);
        if (op == BitAnd) return value(a & b);
        if (op == BitOr) return value(a | b);
        if (op == BitXor) return value(a ^ b);
    }
    return intern(TyKind::Arithmetic, nullptr, static_cast<int64_t>(op), operands);
}

Ty TyTable::arithmetic(ast::BinaryOp op, Ty left, Ty right) {
    if (left->is(TyKind::Value) && right->is(TyKind::Value)) {
        if (op == ast::BinaryOp::Add) return value(wrapping_add(left->value, right->value));
        if (op == ast::BinaryOp::Multiply) return value(wrapping_multiply(left->value, right->value));
    }
    switch (op) {
        case ast::BinaryOp::Add: return normal_sum(Tys{left, right});
        case ast::BinaryOp::Subtract: return normal_sum(Tys{left, normal_product(-1, Tys{right})});
        case ast::BinaryOp::Multiply: return normal_product(1, Tys{left, right});
        default: return fold_arithmetic(op, Tys{left, right});
    }
}

}  // namespace umber::sema
