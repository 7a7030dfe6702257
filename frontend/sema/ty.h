// Source-level types, interned so that equal types are equal pointers.
//
// Everything that generic arguments can be substituted into is a `Ty`: types, the constants that stand in them, and
// references to functions and traits. One substitution, one unification and one printer then serve them all.
#pragma once

#include <string>

#include "frontend/syntax/ast.h"
#include "ir/support/hash_index.h"
#include "ir/support/small_vector.h"

namespace umber::sema {

struct Def;
struct TyNode;
using Ty = const TyNode*;
using Tys = SmallVector<Ty>;

/// Where a kind has a `def`, its `args` are that definition's generic arguments, its parents' first.
enum class TyKind : uint8_t {
    Error,  ///< Stands in after a reported mistake, and fits everything.
    Never,
    Bool,
    Signed,  ///< `value` is the width, as for the next two.
    Unsigned,
    Float,
    Vector,  ///< (scalar, lanes). One lane gives the scalar itself, so that a math function serves both.
    Matrix,  ///< (scalar, columns, rows)
    Array,   ///< (element, length)
    Slice,   ///< (element)
    Tuple,
    View,  ///< (target); `value` is 1 for `&mut`.
    Adt,
    Function,  ///< A function, or the constructor of a tuple struct or variant.
    Closure,
    Opaque,      ///< `impl Trait` as a result.
    Projection,  ///< An associated type.
    Param,       ///< A type or constant parameter; `value` is its index.
    Variable,    ///< To be inferred; `value` is its number in the `Solver`.
    Trait,       ///< `args[0]: Trait<args[1..]>`

    Value,       ///< A known integer or bool.
    Const,       ///< A constant that is not evaluated yet, or that only the pipeline or the entry point decides.
    Sum,         ///< A polynomial in normal form: at least two terms, sorted.
    Product,     ///< `value` times its sorted factors.
    Arithmetic,  ///< Any other operator, an `ast::BinaryOp` in `value`, as it was written.
};

enum TyFlags : uint8_t {
    kHasError = 1U << 0,
    kHasParam = 1U << 1,
    kHasVariable = 1U << 2,
    kHasAlias = 1U << 3,  ///< A `Projection` or `Const`, which normalising may replace.
    kHasOpaque = 1U << 4,
};

struct TyNode {
    TyKind kind = TyKind::Error;
    uint8_t flags = 0;
    uint16_t depth = 0;
    uint32_t nodes = 0;
    uint32_t id = 0;
    Def* def = nullptr;
    int64_t value = 0;
    List<Ty> args;

    bool is(TyKind other) const { return kind == other; }
    bool has(uint8_t any_of) const { return (flags & any_of) != 0; }
    bool is_integer() const { return is(TyKind::Signed) || is(TyKind::Unsigned); }
    bool is_number() const { return is_integer() || is(TyKind::Float); }
    bool is_unit() const { return is(TyKind::Tuple) && args.empty(); }
    bool is_mutable_view() const { return is(TyKind::View) && value != 0; }
    bool is_sequence() const { return is(TyKind::Array) || is(TyKind::Slice); }
    /// A vector's or matrix's scalar, and otherwise the type itself.
    Ty scalar() const { return is(TyKind::Vector) || is(TyKind::Matrix) ? args[0] : this; }
    Ty element() const { return args[0]; }
    Ty target() const { return args[0]; }
    uint32_t bits() const { return static_cast<uint32_t>(value); }
};

class TyTable {
    // Declared first, because the constants below are made from them.
    Arena arena_;
    std::vector<Ty> nodes_;
    HashIndex index_;
    const TyTable* base_;
    uint32_t first_id_;

public:
    /// Extends `base`, if there is one, which must not change any more.
    explicit TyTable(const TyTable* base)
        : base_(base), first_id_(base != nullptr ? base->first_id_ + size32(base->nodes_) : 0) {}

    const Ty error = make(TyKind::Error), never = make(TyKind::Never), boolean = make(TyKind::Bool);
    const Ty unit = make(TyKind::Tuple), i32 = number(TyKind::Signed, 32), u32 = number(TyKind::Unsigned, 32);
    const Ty f32 = number(TyKind::Float, 32);

    /// Puts the type in normal form. Throws `LimitExceeded` if it is too large.
    Ty make(TyKind kind, Def* def = nullptr, int64_t value = 0, List<Ty> args = {});

    Ty number(TyKind kind, uint32_t bits) { return make(kind, nullptr, bits); }
    Ty value(int64_t number) { return make(TyKind::Value, nullptr, number); }
    Ty vector(Ty scalar, Ty lanes) { return make(TyKind::Vector, nullptr, 0, Tys{scalar, lanes}); }
    Ty matrix(Ty scalar, Ty columns, Ty rows) { return make(TyKind::Matrix, nullptr, 0, Tys{scalar, columns, rows}); }
    Ty array(Ty element, Ty length) { return make(TyKind::Array, nullptr, 0, Tys{element, length}); }
    Ty slice(Ty element) { return make(TyKind::Slice, nullptr, 0, Tys{element}); }
    Ty tuple(List<Ty> elements) { return make(TyKind::Tuple, nullptr, 0, elements); }
    Ty view(Ty target, bool is_mutable) { return make(TyKind::View, nullptr, is_mutable ? 1 : 0, Tys{target}); }
    Ty apply(TyKind kind, Def* def, List<Ty> args) { return make(kind, def, 0, args); }
    Ty arithmetic(ast::BinaryOp op, Ty left, Ty right);

    /// `type` with each of its arguments passed through `change`.
    template <class Change>
    Ty map(Ty type, Change change) {
        Tys args;
        bool has_changed = false;
        for (const Ty arg : type->args) {
            args.push_back(change(arg));
            has_changed |= args.back() != arg;
        }
        return has_changed ? make(type->kind, type->def, type->value, args) : type;
    }

    /// Replaces each parameter by the argument at its index.
    Ty substitute(Ty type, List<Ty> args);

private:
    struct Polynomial;

    Ty find(uint64_t hash, const TyNode& wanted) const;
    Ty intern(TyKind kind, Def* def, int64_t value, List<Ty> args);
    Ty from_polynomial(const Polynomial& polynomial);
    Ty normal_sum(List<Ty> terms);
    Ty normal_product(int64_t coefficient, List<Ty> factors);
    Ty fold_arithmetic(ast::BinaryOp op, List<Ty> operands);
};

/// Whether `test` holds for the type or anything in it.
template <class Test>
bool any_part(Ty type, Test test) {
    if (test(type)) return true;
    for (const Ty arg : type->args) {
        if (any_part(arg, test)) return true;
    }
    return false;
}

/// `subject` is a `Trait` that must hold, or, if `equals` is set, a projection or constant that must equal it.
struct Predicate {
    Ty subject = nullptr;
    Ty equals = nullptr;

    bool operator==(const Predicate&) const = default;
};

inline Predicate substitute(TyTable& types, Predicate predicate, List<Ty> args) {
    return {types.substitute(predicate.subject, args),
            predicate.equals != nullptr ? types.substitute(predicate.equals, args) : nullptr};
}

}  // namespace umber::sema
