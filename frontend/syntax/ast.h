// The syntax tree. Nodes live in an arena, never change once parsed, and keep exact spans.
// Where the parser reported a mistake it leaves an `Error` node, about which later stages say nothing more.
// Lifetimes are accepted and dropped. A pointer is never null unless its comment says what null means.
#pragma once

#include <cassert>
#include <string_view>

#include "frontend/syntax/token.h"
#include "ir/support/arena.h"

namespace umber::ast {

struct Expr;
struct Item;
struct Pattern;
struct Type;

/// The base of each family of nodes. `Variant<Family, kind>` is the base of one member.
template <class KindType>
struct Node {
    using Kind = KindType;
    Kind kind;
    Span span;

    template <class T>
    const T& as() const {
        assert(kind == T::kKind);
        return static_cast<const T&>(*this);
    }
    template <class T>
    const T* try_as() const {
        return kind == T::kKind ? static_cast<const T*>(this) : nullptr;
    }
};

template <class Family, typename Family::Kind TheKind>
struct Variant : Family {
    static constexpr typename Family::Kind kKind = TheKind;
    Variant() { this->kind = TheKind; }
};

/// `self`, `Self`, `super` and `crate` are identifiers here, with the symbols of `sym`.
struct Ident {
    Symbol name;  ///< None where the name is optional or was missing.
    Span span;
};

/// `#[name]`, `#[name(a, b)]` or `#[name = a]`. A name such as `rustfmt::skip` keeps its first segment.
struct Attribute {
    Ident name;
    List<const Expr*> arguments;
    Span span;
};
using Attributes = List<Attribute>;

// Paths

/// Exactly one of `type` and `value` is set. A lone path is a `type`, even if it turns out to name a constant.
/// A `value` is a literal, a block, or arithmetic without braces such as `N * 2`.
struct GenericArg {
    Ident binding;  ///< The `Item` of `Item = u32`.
    const Type* type = nullptr;
    const Expr* value = nullptr;
};

/// `Fn(A, B) -> R` is parsed as `Fn<(A, B), Output = R>`.
struct PathSegment {
    Ident ident;
    List<GenericArg> arguments;
};

struct Path {
    const Type* self_type = nullptr;  ///< The `T` of `<T>::name` or `<T as Trait>::name`.
    const Path* as_trait = nullptr;   ///< That `Trait`.
    List<PathSegment> segments;       ///< What follows; never empty.
    Span span;
};

struct MacroCall {
    Path path;
    List<syntax::Token> tokens;  ///< Between the delimiters.
    Span span;
    uint32_t depth = 0;  ///< How deep in the tree it stands, which counts against the depth of its expansion.
};

// Types

enum class TypeKind : uint8_t { Error, Infer, Never, Path, View, Array, Slice, Tuple, Impl, Macro };
struct Type : Node<TypeKind> {};

struct PathType : Variant<Type, TypeKind::Path> {
    Path path;
};
struct ViewType : Variant<Type, TypeKind::View> {
    bool is_mutable = false;
    const Type* target = nullptr;
};
struct ArrayType : Variant<Type, TypeKind::Array> {
    const Type* element = nullptr;
    const Expr* length = nullptr;
};
struct SliceType : Variant<Type, TypeKind::Slice> {
    const Type* element = nullptr;
};
struct TupleType : Variant<Type, TypeKind::Tuple> {
    List<const Type*> elements;
};
struct ImplType : Variant<Type, TypeKind::Impl> {
    List<Path> bounds;
};
struct MacroType : Variant<Type, TypeKind::Macro> {
    MacroCall call;
};

// Patterns

enum class PatternKind : uint8_t {
    Error,
    Wildcard,
    Rest,
    Binding,
    Literal,
    Range,
    Path,
    TupleStruct,
    Struct,
    Tuple,
    Slice,
    View,
    Or,
    Macro,
};
struct Pattern : Node<PatternKind> {};

/// A lone identifier, which may yet turn out to name a constant or a variant.
struct BindingPattern : Variant<Pattern, PatternKind::Binding> {
    Ident name;
    bool is_ref = false;
    bool is_mutable = false;
    const Pattern* subpattern = nullptr;  ///< After `@`; null without.
};
struct LiteralPattern : Variant<Pattern, PatternKind::Literal> {
    const Expr* value = nullptr;  ///< A literal, perhaps negated, or a macro's expression fragment.
};
struct RangePattern : Variant<Pattern, PatternKind::Range> {
    const Expr* low = nullptr;  ///< A literal, perhaps negated, or a path. Null for an open end.
    const Expr* high = nullptr;
    bool is_inclusive = false;
};
struct PathPattern : Variant<Pattern, PatternKind::Path> {
    Path path;
};
struct TupleStructPattern : Variant<Pattern, PatternKind::TupleStruct> {
    Path path;
    List<const Pattern*> elements;
};
struct FieldPattern {
    Attributes attributes;
    Ident name;  ///< Digits for a tuple struct's field.
    const Pattern* pattern = nullptr;
};
struct StructPattern : Variant<Pattern, PatternKind::Struct> {
    Path path;
    List<FieldPattern> fields;
    bool has_rest = false;
};
struct TuplePattern : Variant<Pattern, PatternKind::Tuple> {
    List<const Pattern*> elements;
};
struct SlicePattern : Variant<Pattern, PatternKind::Slice> {
    List<const Pattern*> elements;
};
struct ViewPattern : Variant<Pattern, PatternKind::View> {
    bool is_mutable = false;
    const Pattern* target = nullptr;
};
struct OrPattern : Variant<Pattern, PatternKind::Or> {
    List<const Pattern*> alternatives;
};
struct MacroPattern : Variant<Pattern, PatternKind::Macro> {
    MacroCall call;
};

// Statements

enum class StmtKind : uint8_t { Let, Shared, Expr, Item };
struct Stmt : Node<StmtKind> {
    Attributes attributes;  ///< An item keeps its own.
};

struct LetStmt : Variant<Stmt, StmtKind::Let> {
    const Pattern* pattern = nullptr;
    const Type* type = nullptr;  ///< Null if left out, like the next two.
    const Expr* value = nullptr;
    const Expr* otherwise = nullptr;  ///< The block of `let else`.
};
struct SharedStmt : Variant<Stmt, StmtKind::Shared> {
    Ident name;
    const Type* type = nullptr;
};
/// Also a macro call in statement position. A block's value is its last statement, if that has no semicolon.
struct ExprStmt : Variant<Stmt, StmtKind::Expr> {
    const Expr* value = nullptr;
    bool has_semicolon = false;
};
struct ItemStmt : Variant<Stmt, StmtKind::Item> {
    const Item* item = nullptr;
};

// Expressions

enum class ExprKind : uint8_t {
    Error,
    Underscore,
    Integer,
    Float,
    Bool,
    String,
    Path,
    Paren,
    Unary,
    Borrow,
    Binary,
    Assign,
    Cast,
    Range,
    Call,
    MethodCall,
    Field,
    Index,
    Tuple,
    Array,
    Repeat,
    Struct,
    Block,
    If,
    Let,
    Match,
    Loop,
    While,
    For,
    Break,
    Continue,
    Return,
    Try,
    Closure,
    Macro,
};
struct Expr : Node<ExprKind> {
    Attributes attributes;  ///< Of an argument or an element.
};

enum class UnaryOp : uint8_t { Negate, Not, Deref };
enum class BinaryOp : uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    And,
    Or,
};
std::string_view spelling(BinaryOp op);

/// A byte literal, `b'a'`, is an integer with the suffix `u8`. `1f32` is a float.
struct IntegerExpr : Variant<Expr, ExprKind::Integer> {
    uint64_t value = 0;
    Symbol suffix;  ///< None, or the name of an integer type.
};
struct FloatExpr : Variant<Expr, ExprKind::Float> {
    double value = 0;
    float single = 0;  ///< Rounded straight from the digits, because rounding twice can differ.
    Symbol suffix;     ///< None, or the name of a float type.
};
struct BoolExpr : Variant<Expr, ExprKind::Bool> {
    bool value = false;
};
/// Only attributes and macros such as `assert!` accept one.
struct StringExpr : Variant<Expr, ExprKind::String> {
    std::string_view value;
};
struct PathExpr : Variant<Expr, ExprKind::Path> {
    Path path;
};
struct ParenExpr : Variant<Expr, ExprKind::Paren> {
    const Expr* inner = nullptr;
};
struct UnaryExpr : Variant<Expr, ExprKind::Unary> {
    UnaryOp op = UnaryOp::Negate;
    const Expr* operand = nullptr;
};
struct BorrowExpr : Variant<Expr, ExprKind::Borrow> {
    bool is_mutable = false;
    const Expr* operand = nullptr;
};
struct BinaryExpr : Variant<Expr, ExprKind::Binary> {
    BinaryOp op = BinaryOp::Add;
    Span op_span;
    const Expr* left = nullptr;
    const Expr* right = nullptr;
};
struct AssignExpr : Variant<Expr, ExprKind::Assign> {
    bool is_compound = false;
    BinaryOp op = BinaryOp::Add;  ///< If compound.
    Span op_span;
    const Expr* target = nullptr;
    const Expr* value = nullptr;
};
struct CastExpr : Variant<Expr, ExprKind::Cast> {
    const Expr* operand = nullptr;
    const Type* type = nullptr;
};
struct RangeExpr : Variant<Expr, ExprKind::Range> {
    const Expr* low = nullptr;  ///< Null for an open end.
    const Expr* high = nullptr;
    bool is_inclusive = false;
};
struct CallExpr : Variant<Expr, ExprKind::Call> {
    const Expr* callee = nullptr;
    List<const Expr*> arguments;
};
struct MethodCallExpr : Variant<Expr, ExprKind::MethodCall> {
    const Expr* receiver = nullptr;
    PathSegment method;
    List<const Expr*> arguments;
};
struct FieldExpr : Variant<Expr, ExprKind::Field> {
    const Expr* base = nullptr;
    Ident name;  ///< Digits for a tuple's field.
};
struct IndexExpr : Variant<Expr, ExprKind::Index> {
    const Expr* base = nullptr;
    const Expr* index = nullptr;
};
struct TupleExpr : Variant<Expr, ExprKind::Tuple> {
    List<const Expr*> elements;
};
struct ArrayExpr : Variant<Expr, ExprKind::Array> {
    List<const Expr*> elements;
};
struct RepeatExpr : Variant<Expr, ExprKind::Repeat> {
    const Expr* element = nullptr;
    const Expr* length = nullptr;
};
struct FieldInit {
    Attributes attributes;
    Ident name;
    const Expr* value = nullptr;  ///< A path to `name` in the short form.
};
struct StructExpr : Variant<Expr, ExprKind::Struct> {
    Path path;
    List<FieldInit> fields;
    bool has_rest = false;
    const Expr* base = nullptr;  ///< After `..`; null without, or in `S { a, .. } = s`.
};
struct BlockExpr : Variant<Expr, ExprKind::Block> {
    Ident label;            ///< Its name includes the apostrophe.
    bool is_const = false;  ///< `const { ... }`
    List<const Stmt*> statements;
};
/// `if a { } else if b { } else { }` is one node, so that a long chain is not a deep tree.
struct IfExpr : Variant<Expr, ExprKind::If> {
    struct Branch {
        const Expr* condition = nullptr;
        const Expr* body = nullptr;
    };
    List<Branch> branches;
    const Expr* otherwise = nullptr;  ///< Null without a final `else`.
};
/// `let PATTERN = VALUE` as a condition, or as an operand of `&&` in one.
struct LetExpr : Variant<Expr, ExprKind::Let> {
    const Pattern* pattern = nullptr;
    const Expr* value = nullptr;
};
struct MatchArm {
    Attributes attributes;
    const Pattern* pattern = nullptr;
    const Expr* guard = nullptr;  ///< Null without.
    const Expr* body = nullptr;
};
struct MatchExpr : Variant<Expr, ExprKind::Match> {
    const Expr* value = nullptr;
    List<MatchArm> arms;
};
struct LoopExpr : Variant<Expr, ExprKind::Loop> {
    Ident label;
    const Expr* body = nullptr;
};
struct WhileExpr : Variant<Expr, ExprKind::While> {
    Ident label;
    const Expr* condition = nullptr;
    const Expr* body = nullptr;
};
struct ForExpr : Variant<Expr, ExprKind::For> {
    Ident label;
    const Pattern* pattern = nullptr;
    const Expr* source = nullptr;
    const Expr* body = nullptr;
};
struct BreakExpr : Variant<Expr, ExprKind::Break> {
    Ident label;
    const Expr* value = nullptr;  ///< Null without.
};
struct ContinueExpr : Variant<Expr, ExprKind::Continue> {
    Ident label;
};
struct ReturnExpr : Variant<Expr, ExprKind::Return> {
    const Expr* value = nullptr;  ///< Null without.
};
struct TryExpr : Variant<Expr, ExprKind::Try> {
    const Expr* operand = nullptr;
};
/// `self`, `&self` and `&mut self` are a binding named `self` whose type is `Self`, `&Self` or `&mut Self`.
struct Param {
    Attributes attributes;
    const Pattern* pattern = nullptr;
    const Type* type = nullptr;  ///< Null if a closure leaves it out.
    Span span;
};
struct ClosureExpr : Variant<Expr, ExprKind::Closure> {
    bool is_move = false;
    List<Param> params;
    const Type* result = nullptr;  ///< Null if left out.
    const Expr* body = nullptr;
};
struct MacroExpr : Variant<Expr, ExprKind::Macro> {
    MacroCall call;
};

// Items

/// `Crate` is `pub(crate)` and `pub(in path)`; `pub(self)` is `Private`.
enum class Visibility : uint8_t { Private, Super, Crate, Public };

enum class ItemKind : uint8_t {
    Error,
    Function,
    Const,
    Struct,
    Enum,
    Alias,
    Trait,
    Impl,
    Module,
    Use,
    Export,
    MacroRules,
    Macro,
};
/// An `Error` item has a name if the parser got that far, so that uses of it cause no further errors.
struct Item : Node<ItemKind> {
    Attributes attributes;
    Visibility visibility = Visibility::Private;
    Ident name;  ///< None for `const _`, `impl`, `use` and macro calls.
};

struct GenericParam {
    Ident name;
    const Type* const_type = nullptr;  ///< Null for a type parameter.
    List<Path> bounds;                 ///< Without `?Sized`.
    GenericArg default_value;          ///< Both null without one.
};
struct WherePredicate {
    const Type* type = nullptr;
    List<Path> bounds;
};
struct Generics {
    List<GenericParam> params;
    List<WherePredicate> predicates;
};

struct FunctionItem : Variant<Item, ItemKind::Function> {
    Generics generics;
    List<Param> params;
    bool has_self = false;
    /// Whether its body has an impl, a module, an export, an item with attributes or a macro call, any of which can
    /// matter outside it.
    bool may_declare = false;
    bool is_skipped = false;       ///< If so, `body` is only a span, and `body_syntax` parses it.
    const Type* result = nullptr;  ///< Null if left out.
    const Expr* body = nullptr;    ///< Null after `;`.
};
struct ConstItem : Variant<Item, ItemKind::Const> {
    const Type* type = nullptr;
    const Expr* value = nullptr;  ///< Null in a trait that gives no default.
};
struct FieldDecl {
    Attributes attributes;
    Visibility visibility = Visibility::Private;
    Ident name;  ///< None in a tuple struct.
    const Type* type = nullptr;
};
struct Fields {
    enum class Style : uint8_t { Unit, Tuple, Named };
    Style style = Style::Unit;
    List<FieldDecl> list;
    bool has_errors = false;  ///< The parser skipped something, so a missing field is no news.
};
struct StructItem : Variant<Item, ItemKind::Struct> {
    Generics generics;
    Fields fields;
};
struct VariantDecl {
    Attributes attributes;
    Ident name;
    Fields fields;
    const Expr* discriminant = nullptr;  ///< Null without.
};
struct EnumItem : Variant<Item, ItemKind::Enum> {
    Generics generics;
    List<VariantDecl> variants;
};
/// `type`, alone or associated.
struct AliasItem : Variant<Item, ItemKind::Alias> {
    Generics generics;
    List<Path> bounds;
    const Type* type = nullptr;  ///< Null in a trait.
};
struct TraitItem : Variant<Item, ItemKind::Trait> {
    Generics generics;
    List<Path> supertraits;
    List<const Item*> items;
};
struct ImplItem : Variant<Item, ItemKind::Impl> {
    Generics generics;
    const Path* trait = nullptr;  ///< Null for an inherent impl.
    const Type* self_type = nullptr;
    List<const Item*> items;
};
/// Inner attributes, `#![...]`, join the module's own.
struct ModuleItem : Variant<Item, ItemKind::Module> {
    bool is_inline = false;
    List<const Item*> items;
};
/// One leaf of a `use` tree, with its whole path. `use a::{self}` has the path `a`.
struct Import {
    List<Ident> path;
    Ident name;  ///< The last segment or the `as` name; none for a glob or `as _`.
    bool is_glob = false;
    Span span;
};
struct UseItem : Variant<Item, ItemKind::Use> {
    List<Import> imports;
};
/// `export path::<Args> as name;`
struct ExportItem : Variant<Item, ItemKind::Export> {
    Path path;
};
struct MacroRulesItem : Variant<Item, ItemKind::MacroRules> {
    List<syntax::Token> tokens;  ///< Between the outer delimiters.
};
struct MacroItem : Variant<Item, ItemKind::Macro> {
    MacroCall call;
};

struct File {
    Attributes attributes;  ///< `#![...]`
    List<const Item*> items;
    List<Span> comments;  ///< In order, doc comments included.
};

}  // namespace umber::ast
