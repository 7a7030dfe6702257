// From the syntax of types, bounds and generic arguments to `Ty`.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

class Solver;

class TypeResolver {
public:
    enum class ImplTrait : uint8_t { Forbidden, Parameter, Result };

    /// With a solver, as in a body, `_` and omitted arguments become variables.
    TypeResolver(Program& program, Def* scope, Solver* solver = nullptr)
        : program_(program), types_(program.types), scope_(scope), solver_(solver) {}

    void allow_impl_trait(ImplTrait meaning) { impl_trait_ = meaning; }

    Ty resolve(const ast::Type& type);
    /// The type that a path's first `segments` name, given that they start with `head`, which took `head_segments`.
    Ty resolve_prefix(const ast::Path& path, Def* head, size_t head_segments, size_t segments, bool is_expression);
    /// The type that `<T>::` or `<T as Trait>::` and the next `segments` name.
    Ty resolve_qualified(const ast::Path& path, size_t segments);

    /// `self: Trait<...>`, or an error.
    Ty resolve_trait(Ty self, const ast::Path& path);
    /// Appends `subject: bound` and the bound's `Name = Type` equalities.
    void add_bound(Ty subject, const ast::Path& bound, std::vector<Predicate>& predicates);

    /// Appends the arguments that `segment` gives `def` to `args`, which holds those before them. In an expression,
    /// arguments that are left out are inferred rather than taken from their defaults.
    void add_arguments(Def* def, const ast::PathSegment& segment, Tys& args, bool is_expression);

private:
    Ty resolve_path_type(const ast::Path& path);
    Ty resolve_named(Def* def, const ast::PathSegment& segment, bool is_expression);
    Ty resolve_vector_or_matrix(const Def* def, const ast::PathSegment& segment);
    Ty resolve_impl_trait(const ast::ImplType& syntax);
    Ty resolve_type_argument(const ast::GenericArg& argument);
    Ty resolve_constant_argument(const ast::GenericArg& argument, Ty type);
    Ty resolve_argument(Def* param, const ast::GenericArg& argument);
    Def* resolve_trait_name(const ast::Path& path);

    Ty resolve_associated(Ty base, const ast::PathSegment& segment);
    Ty find_associated_in(Ty trait, Symbol name);
    Ty find_associated_by(Ty base, List<ast::Path> bounds, Symbol name);
    Ty find_associated_of_param(Ty param, Symbol name);
    bool declares_type(Def* trait, Symbol name, SmallVector<Def*>& visited);

    Program& program_;
    TyTable& types_;
    Def* scope_;
    Solver* solver_;
    ImplTrait impl_trait_ = ImplTrait::Forbidden;
};

}  // namespace umber::sema
