// Source-level types, interned so that equal types are equal pointers.
//
// Everything that generic arguments can be substituted into is a `Ty`: types, the constants that stand in them, and
// references to functions and traits. One substitution, one unification and one printer then serve them all.
#pragma once

#include <array>
#include <string>
#include <vector>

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
    uint32_t hash = 0;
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

/// Finds a type by its parts.
class TyIndex {
public:
    Ty find(const TyNode& wanted) const;
    void insert(Ty type);
    /// Keeps the types without any of these flags.
    void drop(uint8_t flags);

private:
    void rebuild(size_t slots, uint8_t dropped_flags);
    void place(Ty type);

    /// Bits of each slot's hash, and 0 for an empty slot. A search that fails seldom reads anything else.
    std::vector<uint8_t> tags_;
    std::vector<Ty> types_;
    size_t mask_ = 0;
    size_t room_ = 0;
};

class TyTable {
    static constexpr uint32_t kScalars = 12, kMostLanes = 4;

    /// The types that most expressions have, which need no search.
    struct Basics {
        Ty error, never, boolean, unit, i32, u32, f32;
        std::array<Ty, kMostLanes + 1> values;
        /// By the scalar's id, which is below `kScalars`, and the lanes less one.
        std::array<std::array<Ty, kMostLanes>, kScalars> vectors;
    };

    // Declared first, because the constants below are made from them.
    Arena arena_;
    TyIndex index_;
    std::vector<Ty> variables_;
    const TyTable* base_;
    uint32_t first_id_;
    uint32_t next_id_ = first_id_;
    const Basics* basics_ = base_ != nullptr ? base_->basics_ : make_basics();

public:
    /// Extends `base`, if there is one, which must not change any more.
    explicit TyTable(const TyTable* base) : base_(base), first_id_(base != nullptr ? base->next_id_ : 0) {}

    const Ty error = basics_->error, never = basics_->never, boolean = basics_->boolean, unit = basics_->unit;
    const Ty i32 = basics_->i32, u32 = basics_->u32, f32 = basics_->f32;

    /// Puts the type in normal form. Throws `LimitExceeded` if it is too large.
    Ty make(TyKind kind, Def* def = nullptr, int64_t value = 0, List<Ty> args = {});
    /// Once every body is checked, nothing asks for a type with variables again.
    void forget_variables();

    Ty variable(size_t number) { return number < variables_.size() ? variables_[number] : add_variable(); }
    Ty number(TyKind kind, uint32_t bits) { return intern(kind, nullptr, bits, {}); }
    Ty value(int64_t number) {
        const auto index = static_cast<uint64_t>(number);
        return index <= kMostLanes ? basics_->values[index] : intern(TyKind::Value, nullptr, number, {});
    }
    Ty vector(Ty scalar, Ty lanes) {
        const uint64_t extra_lanes = lanes->is(TyKind::Value) ? static_cast<uint64_t>(lanes->value) - 1 : kMostLanes;
        if (extra_lanes == 0) return scalar;
        if (scalar->id < kScalars && extra_lanes < kMostLanes) return basics_->vectors[scalar->id][extra_lanes];
        return intern(TyKind::Vector, nullptr, 0, std::array{scalar, lanes});
    }
    Ty matrix(Ty scalar, Ty columns, Ty rows) {
        return intern(TyKind::Matrix, nullptr, 0, std::array{scalar, columns, rows});
    }
    Ty array(Ty element, Ty length) { return intern(TyKind::Array, nullptr, 0, std::array{element, length}); }
    Ty slice(Ty element) { return intern(TyKind::Slice, nullptr, 0, {&element, 1}); }
    Ty tuple(List<Ty> elements) { return intern(TyKind::Tuple, nullptr, 0, elements); }
    Ty view(Ty target, bool is_mutable) { return intern(TyKind::View, nullptr, is_mutable ? 1 : 0, {&target, 1}); }
    /// For the kinds that have a `def`.
    Ty apply(TyKind kind, Def* def, List<Ty> args) { return intern(kind, def, 0, args); }
    Ty arithmetic(ast::BinaryOp op, Ty left, Ty right);

    /// `type` with each of its arguments passed through `change`.
    template <class Change>
    Ty map(Ty type, Change change) {
        if (type->is(TyKind::Vector)) {
            const Ty scalar = change(type->args[0]);
            return vector(scalar, change(type->args[1]));
        }
        Tys args;
        bool has_changed = false;
        for (const Ty arg : type->args) {
            args.push_back(change(arg));
            has_changed |= args.back() != arg;
        }
        return has_changed ? make(type->kind, type->def, type->value, args) : type;
    }

    /// Replaces each parameter by the argument at its index.
    Ty substitute(Ty type, List<Ty> args) {
        if (!type->has(kHasParam)) return type;
        if (!type->is(TyKind::Param)) return substitute_parts(type, args);
        return type->bits() < args.size() ? args[type->bits()] : type;
    }

private:
    struct Polynomial;

    const Basics* make_basics();
    Ty add_variable();
    Ty substitute_parts(Ty type, List<Ty> args);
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
