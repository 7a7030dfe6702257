// What checking learns and the typed tree does not keep, told to an editor as it happens. A compilation has no
// observer.
#pragma once

#include "frontend/sema/def.h"

namespace umber::sema {

struct Expr;
struct Pattern;

/// Where a name is looked for, and so what else could have been written in its place.
struct Search {
    enum class Kind : uint8_t {
        Scope,           ///< Alone or at the start of a path, in `space`.
        Member,          ///< After `owner::`, which is a module, an enum or a trait.
        Associated,      ///< After `type::` in an expression or a pattern.
        AssociatedType,  ///< After `type::` in a type.
        Dot,             ///< After a value of `type` and a dot.
        Field,           ///< In a literal or pattern of the struct or variant `owner`.
        Pattern,         ///< As a pattern for `type`.
    };

    Kind kind;
    ast::Ident name;
    Def* scope;
    Def* owner = nullptr;
    Ty type = nullptr;
    Namespace space = Namespace::Value;
};

/// It may be told the same thing twice, and of spans where the name is not what is written, as for the `Self` of
/// `self`.
class Observer {
public:
    virtual ~Observer() = default;

    /// `def` is null for a name that means nothing.
    virtual void named(ast::Ident /*name*/, Def* /*def*/) {}
    virtual void named_field(Span /*name*/, const FieldDef& /*field*/, const Def* /*type*/) {}
    /// The constant at `copy` is written as that at `original`, and so is not checked again.
    virtual void repeated(Span /*copy*/, Span /*original*/) {}
    /// Every node of a body, with its final type, even those that a mistake has cut off from the tree.
    virtual void checked(List<Expr*> /*exprs*/, List<Pattern*> /*patterns*/) {}
    /// Comes at least for each name that is not found, while the body's checker is still at that point.
    virtual void searched(const Search& /*search*/) {}
};

}  // namespace umber::sema
