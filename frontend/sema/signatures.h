// What a definition declares, short of its body. Types here mention the definition's generic parameters and are not
// normalised; `Solver::instantiate` turns them into the types of one use.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

// Each of these works out what the function with the like name below only reads from then on.
const Generics& resolve_generics(Program& program, Def* def);
List<Predicate> resolve_requirements(Program& program, Def* def);
Ty resolve_declared_type(Program& program, Def* def);
List<Ty> resolve_params(Program& program, Def* function);
List<FieldDef> resolve_fields(Program& program, Def* def);

inline const ast::FunctionItem& function_syntax(const Def* function) { return function->item->as<ast::FunctionItem>(); }
/// The generic parameters and `where` clauses that a definition writes, or null if it can have none.
const ast::Generics* generics_syntax(const Def* def);

/// Whether the generic parameters of a definition's parent are in scope within it.
bool inherits_generics(const Def& def);
inline const Generics& generics_of(Program& program, Def* def) {
    return def->generics.is_done() ? def->generics.value : resolve_generics(program, def);
}

/// The bounds that a definition itself writes. Those of an associated type or `impl Trait` are what it promises.
List<Predicate> predicates_of(Program& program, Def* def);
/// Everything that must hold to use a definition, and so can be assumed within it.
inline List<Predicate> requirements_of(Program& program, Def* def) {
    return def->requirements.is_done() ? def->requirements.value : resolve_requirements(program, def);
}

/// The type that a type names, an impl's `Self`, a constant's type, or the result of a function or constructor.
inline Ty type_of(Program& program, Def* def) {
    return def->type.is_done() ? def->type.value : resolve_declared_type(program, def);
}
/// The parameter types of a function, or of the constructor of a tuple struct or variant.
inline List<Ty> params_of(Program& program, Def* function) {
    return function->params.is_done() ? function->params.value : resolve_params(program, function);
}
/// The fields of a struct or variant that `#[cfg]` keeps.
inline List<FieldDef> fields_of(Program& program, Def* def) {
    return def->fields.is_done() ? def->fields.value : resolve_fields(program, def);
}
/// The field of this name, or null.
const FieldDef* field_named(Program& program, Def* def, Symbol name);
/// The `Trait` that an impl implements, which may be an error; null for an inherent impl.
Ty trait_of(Program& program, Def* impl);
/// The integer type of an enum's `#[repr]`, or else `i32`.
Ty discriminant_type(Program& program, Def* type);
int64_t discriminant_of(Program& program, Def* variant);

/// The parameters of a function that `#[cfg]` keeps.
SmallVector<const ast::Param*> enabled_params(Program& program, Def* function);
inline bool has_self(const Def* def) { return def->is(DefKind::Function) && function_syntax(def).has_self; }

/// A type's constructors: an enum's variants, or the struct itself.
SmallVector<Def*> variants_of(Program& program, Def* type);
using Candidates = SmallVector<Def*, 32>;
/// The impls of a trait, less some that cannot be for `self`.
Candidates impls_of(Program& program, Def* trait, Ty self);
/// The items of traits and of inherent impls that have this name, less some that cannot be `self`'s.
Candidates members_named(Program& program, Symbol name, Ty self);
/// Builds all the indexes that those two would build on demand.
void sort_candidates(Program& program);
/// The method of a lang trait, as a function with the trait's arguments.
Ty lang_function(Program& program, Lang trait, List<Ty> args);
/// `<args[0] as Trait<args[1..]>>::name`
Ty lang_projection(Program& program, Lang trait, Symbol name, List<Ty> args);

}  // namespace umber::sema
