// Definitions: everything that has a name, a scope or generic parameters.
// Collecting a module fills in the plain fields. A `Lazy` one is worked out when it is first asked for.
#pragma once

#include <vector>

#include "frontend/sema/ty.h"

namespace umber::sema {

struct Body;
struct Closure;

enum class Lang : uint8_t {
#define UMBER_LANG(Name, method) Name,
#include "frontend/sema/lang_items.def"
    Texture,  ///< Any struct marked `#[texture]`.
    Image,    ///< Any struct marked `#[image]`.
    None,
};

enum class DefKind : uint8_t {
    Error,  ///< An item that did not parse or resolve. Its uses are not reported.
    Module,
    Block,  ///< A block that declares items.
    Primitive,
    Struct,
    Enum,
    Variant,
    Alias,  ///< Also an associated type.
    Trait,
    Impl,
    Function,
    Const,  ///< Also an expression that must be constant, such as an array's length.
    TypeParam,
    ConstParam,
    Opaque,
    Closure,
    Macro,
    Export,
};

enum class Namespace : uint8_t { Type, Value, Macro };
inline constexpr Namespace kNamespaces[] = {Namespace::Type, Namespace::Value, Namespace::Macro};

enum class Progress : uint8_t { NotStarted, Started, Done };

struct Import {
    const ast::Import* syntax = nullptr;
    const ast::Item* item = nullptr;
    Def* scope = nullptr;
    const Def* visible_in = nullptr;
    Import* same_name = nullptr;  ///< An earlier import of this name, perhaps for another namespace.
    Def* targets[3] = {};         ///< By namespace. A glob's module is its type.
    bool is_resolving = false;
    bool is_used = false;
    bool is_final = false;  ///< In the finished standard library, which is read-only.

    void mark_used() {
        if (!is_final) is_used = true;
    }
};

struct FieldDef {
    Symbol name;
    Span span;
    Ty type = nullptr;
    const Def* visible_in = nullptr;
    ast::Attributes attributes;
};

struct Generics {
    List<Def*> params;  ///< The definition's own. A trait's first is `Self`; a function's last are its `impl Trait`s.
    List<Ty> identity;  ///< Every parameter in scope, the parents' first, as arguments.

    size_t inherited() const { return identity.size() - params.size(); }
};

/// A result that is computed once, and can tell when it depends on itself.
template <class T>
struct Lazy {
    T value{};
    Progress progress = Progress::NotStarted;

    bool is_done() const { return progress == Progress::Done; }
};

/// A set that may claim names that it lacks. Most names are not in most scopes, and it says so without a search.
class NameFilter {
public:
    void add(Symbol name) { bits_ |= bit_of(name); }
    void add_all() { bits_ = UINT64_MAX; }
    bool may_hold(Symbol name) const { return (bits_ & bit_of(name)) != 0; }

private:
    static uint64_t bit_of(Symbol name) { return uint64_t{1} << name.index % 64; }

    uint64_t bits_ = 0;
};

struct Def {
    DefKind kind = DefKind::Error;
    Lang lang = Lang::None;
    bool is_library = false;
    bool is_math = false;
    bool is_compared = false;              ///< With its declaration in a trait, if it has one.
    Progress collection = Progress::Done;  ///< Of `members`. Packages, enums and impls of traits start later.
    uint32_t id = 0;
    uint32_t index = 0;  ///< The position of a generic parameter, a variant or a package.
    Symbol name;
    Span span;
    Def* parent = nullptr;
    const Def* visible_in = nullptr;  ///< The module outside which it is private; null if it is public.
    Def* same_name = nullptr;         ///< The next overload of a math function, or the macro that this one shadows.
    ast::Attributes attributes;
    const ast::Item* item = nullptr;

    // What every use asks for stands together, since the library's definitions are seldom in the processor's cache.
    Lazy<Ty> type;
    Lazy<Generics> generics;
    Lazy<List<Ty>> params;
    Lazy<List<Predicate>> requirements;
    Lazy<Ty> trait;
    Lazy<Body*> body;
    Lazy<List<FieldDef>> fields;
    Lazy<List<Predicate>> predicates;
    Lazy<int64_t> discriminant;
    Closure* closure = nullptr;

    NameFilter member_names;    ///< Macros are left out.
    NameFilter imported_names;  ///< A glob may bring any.
    std::vector<Def*> members;
    std::vector<Import*> imports;

    // The rest of the syntax, where the kind has it.
    const ast::Fields* field_syntax = nullptr;  ///< Of a struct or variant.
    const ast::Expr* value_syntax = nullptr;    ///< A constant's value or a variant's discriminant.
    const ast::GenericParam* param_syntax = nullptr;
    const ast::ImplType* impl_syntax = nullptr;  ///< Of `impl Trait`, as a parameter or a result.

    bool is(DefKind other) const { return kind == other; }
    bool is_member_of(DefKind owner) const { return parent != nullptr && parent->kind == owner; }
    bool is_within(const Def* scope) const {
        const Def* at = this;
        while (at != nullptr && at != scope) at = at->parent;
        return at != nullptr;
    }
};

/// Whether a struct stands for something that only an entry point's parameter can provide.
inline bool is_resource(const Def& def) { return def.lang >= Lang::Uniform && def.lang != Lang::None; }

inline bool is_lang(Ty type, Lang lang) { return type->is(TyKind::Adt) && type->def->lang == lang; }
/// Whether `type` is `Uniform<T>` or `Push<T>`, which dereference like a read-only view.
inline bool is_constant_block(Ty type) { return is_lang(type, Lang::Uniform) || is_lang(type, Lang::Push); }

}  // namespace umber::sema
