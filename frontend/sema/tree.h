// A checked body: what lowering reads. Names are resolved, every node has a type, and all that the source leaves
// implicit, such as a dereference, a borrow or a widening, is a node. Method calls, `?`, macros, destructuring
// assignment and `for` over an iterator have become simpler things. Types still mention the generic parameters.
#pragma once

#include "frontend/sema/attributes.h"

namespace umber::sema {

struct Expr;
struct Message;

struct Local {
    Symbol name;
    Span span;
    Ty type = nullptr;
    uint32_t index = 0;  ///< Unique in its body, in the order of declaration.
    bool is_mutable = false;
    bool is_borrowed = false;
    bool is_deferred = false;  ///< Declared without a value.
    bool is_shared = false;    ///< Workgroup memory.
    bool is_read = false;
    bool is_captured = false;
    // The uses that needed it to be `mut`.
    bool is_called = false;
    bool is_changed = false;          ///< In any other way.
    bool is_changed_in_part = false;  ///< In a field or an element, other than a vector's named components.
    LintLevel unused_level = LintLevel::Allow;
    ExpansionId expansion;     ///< Of its name, for hygiene.
    Local* earlier = nullptr;  ///< While it is in scope: the one before it in its chain of `VisibleLocals`.
    const Def* scope = nullptr;
    Closure* closure = nullptr;   ///< The innermost closure that it was declared in.
    const Expr* value = nullptr;  ///< What `let name = value;` bound it to, if it never changes.
};

enum class PatternKind : uint8_t {
    Wildcard,
    Binding,   ///< `local`, and perhaps one part, after `@`.
    Constant,  ///< Equal to `low`.
    Range,     ///< From `low` to `high`, either of which may be null.
    Fields,    ///< A tuple, or the struct or variant `variant`: a part for each field.
    Sequence,  ///< An array or slice: `prefix` parts; then, if it has a rest, one for the middle and those after it.
    Deref,
    Or,
};

/// Integers as unsigned numbers in the same order: a signed one has its top bit flipped.
struct Interval {
    uint64_t first = 0;
    uint64_t last = 0;
};

struct Pattern {
    PatternKind kind = PatternKind::Wildcard;
    bool by_view = false;
    bool is_inclusive = false;
    bool has_rest = false;
    uint32_t prefix = 0;
    Span span;
    Ty type = nullptr;
    std::span<Pattern*> parts;
    Local* local = nullptr;
    Def* variant = nullptr;
    Expr* low = nullptr;
    Expr* high = nullptr;
    std::optional<Interval> interval;  ///< Of an integer or bool constant or range whose bounds are known.
};

/// Operands are in parentheses, in the order in which they run. `?` marks one that may be null.
enum class ExprKind : uint8_t {
    Error,
    Integer,   ///< `value`, sign-extended. Also a bool.
    Float,     ///< `literal`
    Constant,  ///< `reference` is a `Const` or a `Param`.
    Function,  ///< A function as a value; its type says which.
    Closure,   ///< Likewise.
    // Places.
    Local,
    Field,     ///< (base): field or component `value`.
    Swizzle,   ///< (vector): `value` holds the lanes as a shuffle's immediate does.
    Index,     ///< (array, slice, vector or matrix, index)
    Subslice,  ///< (array or slice, range)
    Deref,     ///< (view, `Uniform` or `Push`)

    Borrow,  ///< (place)
    Retype,  ///< (value): the same bits as another type, such as `&mut T` as `&T`.
    Unsize,  ///< (view of an array)
    Splat,   ///< (scalar)
    Cast,    ///< (value)
    Tuple,
    Array,
    Repeat,      ///< (element)
    Construct,   ///< (FieldValue..., base?) of the struct or variant `reference->def`.
    FieldValue,  ///< (value) for field `value`.
    Compose,     ///< (parts...) of a vector or matrix.
    Negate,
    Not,
    Binary,          ///< (left, right) under `op`. The instantiated types decide whether it is built in.
    Assign,          ///< (place, value), but the value runs first.
    CompoundAssign,  ///< (place, value) under `op`.
    Call,            ///< (arguments...) to the `Function` `reference`.
    CallValue,       ///< (callee, arguments...)
    Assert,          ///< (condition, values...) for `message` to show.
    Panic,           ///< (values...) likewise.
    Print,           ///< (values...) likewise.

    Block,     ///< (statements...). The last gives the value, unless the block is of type `()` or `!`.
    Let,       ///< (value?, else?) binds `pattern`.
    Shared,    ///< Declares `local`.
    Matches,   ///< (value): `let pattern = value` as a condition.
    If,        ///< (condition, body)... and perhaps a last body.
    Match,     ///< (value, Arm...)
    Arm,       ///< (guard?, body) for `pattern`.
    Loop,      ///< (condition?, body)
    ForRange,  ///< (start, end, step?, body) binds `pattern`.
    ForEach,   ///< (an array, or a view of an array or slice; body) binds `pattern`.
    Break,     ///< (value?) from `target`.
    Continue,
    Return,  ///< (value?)
};

struct Expr {
    ExprKind kind = ExprKind::Error;
    ast::BinaryOp op = ast::BinaryOp::Add;
    bool is_inclusive : 1 = false;   ///< Of a `ForRange`.
    bool is_reversed : 1 = false;    ///< Of a `ForRange`.
    bool is_unrolled : 1 = false;    ///< Of a loop.
    bool is_left_early : 1 = false;  ///< Whether a `Break` targets it.
    bool is_overloaded : 1 = false;  ///< A `Deref` of what `Index::index` or `Deref::deref` gave.
    bool is_aliased : 1 = false;     ///< A `&mut` argument that another may overlap: only shared memory allows that.
    bool is_negated : 1 = false;     ///< An `Integer` that was written with a minus.
    Span span;
    Ty type = nullptr;
    std::span<Expr*> operands;
    uint64_t value = 0;
    Ty reference = nullptr;
    union {
        Pattern* pattern = nullptr;
        Local* local;
        Expr* target;
        const ast::FloatExpr* literal;
        const Message* message;
    };

    const Expr& operator[](size_t index) const { return *operands[index]; }
    bool is(ExprKind other) const { return kind == other; }
    bool is_place() const { return kind >= ExprKind::Local && kind <= ExprKind::Deref; }
};

struct Closure {
    Closure* outer = nullptr;
    bool is_move = false;
    bool mutates = false;      ///< Whether it changes a variable that it captures.
    bool assigns = false;      ///< Whether it does so other than by calling it.
    uint32_t first_local = 0;  ///< The index from which the locals are its own.
    Ty param_types = nullptr;  ///< A tuple.
    Ty result_type = nullptr;
    List<Local*> captures;
    List<Pattern*> params;
    Expr* body = nullptr;
};

struct Body {
    struct Reference {
        Def* def;
        Span span;
    };

    List<Pattern*> params;
    Expr* root = nullptr;
    List<Reference> references;  ///< The functions and constants that it names, other than the library's.
    bool has_errors = false;
    bool uses_generics = false;
};

/// Calls `visit` for a pattern and everything in it.
template <class Visit>
void for_each_part(const Pattern& pattern, Visit&& visit) {
    visit(pattern);
    for (const Pattern* part : pattern.parts) for_each_part(*part, visit);
}

}  // namespace umber::sema
