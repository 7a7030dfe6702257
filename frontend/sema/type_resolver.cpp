#include "frontend/sema/type_resolver.h"

#include <algorithm>

#include "frontend/sema/collect.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"

namespace umber::sema {
namespace {

Span span_of(const ast::GenericArg& argument) {
    return argument.type != nullptr ? argument.type->span : argument.value->span;
}

bool names_param(const ast::Type& type, const Def& param) {
    const auto* path = type.try_as<ast::PathType>();
    return path != nullptr && path->path.self_type == nullptr && path->path.segments.size() == 1 &&
           path->path.segments[0].ident.name == param.name;
}

}  // namespace

Ty TypeResolver::resolve(const ast::Type& type) {
    using enum ast::TypeKind;
    switch (type.kind) {
        case Error: return types_.error;
        case Never: return types_.never;
        case Infer:
            if (solver_ != nullptr) return solver_->fresh();
            program_.error(kPlaceholderInSignature, type.span, "`_` is not allowed in a signature")
                .help("write the type");
            return types_.error;
        case Path: return resolve_path_type(type.as<ast::PathType>().path);
        case View: return types_.view(resolve(*type.as<ast::ViewType>().target), type.as<ast::ViewType>().is_mutable);
        case Slice: return types_.slice(resolve(*type.as<ast::SliceType>().element));
        case Array: {
            const auto& array = type.as<ast::ArrayType>();
            const Ty element = resolve(*array.element);
            const bool is_inferred = array.length->kind == ast::ExprKind::Underscore && solver_ != nullptr;
            return types_.array(element, is_inferred ? solver_->fresh()
                                                     : constant_in_type(program_, scope_, *array.length, types_.u32));
        }
        case Tuple: {
            Tys elements;
            for (const ast::Type* element : type.as<ast::TupleType>().elements) elements.push_back(resolve(*element));
            return types_.tuple(elements);
        }
        case Impl: return resolve_impl_trait(type.as<ast::ImplType>());
        case Macro: {
            const ast::MacroCall& call = type.as<ast::MacroType>().call;
            const auto tokens = expand_macro(program_, scope_, call);
            return tokens ? resolve(syntax::parse_type(program_.syntax, *tokens, call.span)) : types_.error;
        }
    }
    return types_.error;
}

Ty TypeResolver::resolve_impl_trait(const ast::ImplType& syntax) {
    if (impl_trait_ == ImplTrait::Parameter) {
        for (Def* param : generics_of(program_, scope_).params) {
            if (param->impl_syntax == &syntax) return type_of(program_, param);
        }
    } else if (impl_trait_ == ImplTrait::Result) {
        Def* opaque = program_.add_def(DefKind::Opaque, {{}, syntax.span}, scope_);
        opaque->impl_syntax = &syntax;
        scope_->members.push_back(opaque);
        return types_.apply(TyKind::Opaque, opaque, generics_of(program_, scope_).identity);
    }
    program_
        .error(kMisplacedImplTrait, syntax.span, "`impl Trait` is only allowed in a function's parameters and result")
        .help("use a generic parameter, or leave the type to be inferred");
    return types_.error;
}

Ty TypeResolver::resolve_path_type(const ast::Path& path) {
    if (path.self_type != nullptr) return resolve_qualified(path, path.segments.size());
    const Resolution head = resolve_path(program_, scope_, path, Namespace::Type);
    if (path.segments.size() == 1) return resolve_named(head.def, path.segments[0], false);
    return resolve_prefix(path, head.def, head.segments, path.segments.size(), false);
}

Ty TypeResolver::resolve_prefix(const ast::Path& path, Def* head, size_t head_segments, size_t segments,
                                bool is_expression) {
    Ty type = resolve_named(head, path.segments[head_segments - 1], is_expression);
    for (size_t i = head_segments; i < segments; ++i) {
        const DependencyGuard guard(program_, path.segments[i].ident.span);
        // In `impl<I: A> B for I`, `Self::Item` is B's, but `I::Item` is A's.
        const bool is_own_name = i == head_segments && head->is(DefKind::TypeParam) && type->is(TyKind::Param);
        const Ty bounded = is_own_name ? find_associated_of_param(type, path.segments[i].ident.name) : nullptr;
        if (bounded != nullptr) program_.observe(path.segments[i].ident, bounded->def);
        type = bounded != nullptr ? bounded : resolve_associated(type, path.segments[i]);
    }
    return type;
}

Ty TypeResolver::resolve_qualified(const ast::Path& path, size_t segments) {
    Ty type = resolve(*path.self_type);
    size_t next = 0;
    if (path.as_trait != nullptr && segments > 0) {
        const Ty trait = resolve_trait(type, *path.as_trait);
        if (trait->is(TyKind::Error)) return trait;
        const ast::Ident name = path.segments[next++].ident;
        type = find_associated_in(trait, name.name);
        if (type == nullptr) {
            program_.error(kUnknownAssociatedType, name.span, "the trait `{}` has no type `{}`",
                           program_.text(trait->def->name), program_.text(name.name));
            return types_.error;
        }
        program_.observe(name, type->def);
    }
    for (; next < segments; ++next) type = resolve_associated(type, path.segments[next]);
    return type;
}

Ty TypeResolver::resolve_named(Def* def, const ast::PathSegment& segment, bool is_expression) {
    const ast::Ident name = segment.ident;
    if (def->is(DefKind::Error)) return types_.error;
    if (def->is(DefKind::Primitive) && def->type.value == nullptr) return resolve_vector_or_matrix(def, segment);
    if (name.name == sym::kSelfType || def->is(DefKind::Primitive) || def->is(DefKind::TypeParam)) {
        if (!segment.arguments.empty()) {
            program_.error(kGenericArgumentCount, name.span, "`{}` takes no generic arguments",
                           program_.text(name.name));
        }
        return type_of(program_, def);
    }
    if (def->is(DefKind::Struct) || def->is(DefKind::Enum) || def->is(DefKind::Alias)) {
        if (segment.arguments.empty() && generics_of(program_, def).params.empty()) return type_of(program_, def);
        Tys args;
        add_arguments(def, segment, args, is_expression);
        return types_.substitute(type_of(program_, def), args);
    }
    // After `use std::f32;` the name means both the module and the type.
    if (Def* primitive = find_member(program_, program_.primitives, name.name, Namespace::Type)) {
        return resolve_named(primitive, segment, is_expression);
    }
    Diagnostic& error = program_.error(kWrongKind, name.span, "expected a type, found {} `{}`", describe_kind(*def),
                                       program_.text(name.name));
    if (def->is(DefKind::Trait))
        error.help(format("write `impl {0}`, or a parameter `T: {0}`", program_.text(name.name)));
    return types_.error;
}

Ty TypeResolver::resolve_vector_or_matrix(const Def* def, const ast::PathSegment& segment) {
    const bool is_vector = def->name == sym::kVec;
    const size_t wanted = is_vector ? 2 : 3;
    const bool is_inferred = segment.arguments.empty() && solver_ != nullptr;
    if (segment.arguments.size() != wanted && !is_inferred) {
        program_
            .error(kGenericArgumentCount, segment.ident.span, "`{}` takes {}", program_.text(def->name),
                   counted(wanted, "generic argument"))
            .help(is_vector ? "write `vec<f32, 3>`, or `vec3`" : "write `mat<f32, COLUMNS, ROWS>`, or `mat4`");
        return types_.error;
    }
    Tys args;
    for (size_t i = 0; i < wanted; ++i) {
        if (is_inferred) {
            args.push_back(solver_->fresh());
            continue;
        }
        const ast::GenericArg& argument = segment.arguments[i];
        args.push_back(i == 0 ? resolve_type_argument(argument) : resolve_constant_argument(argument, types_.u32));
        const Ty arg = args.back();
        const bool is_valid = i > 0
                                  ? !arg->is(TyKind::Value) || (arg->value >= 2 && arg->value <= 4)
                                  : arg->is(TyKind::Float) || arg->kind >= TyKind::Projection || arg->has(kHasError) ||
                                        (is_vector && (arg->is_integer() || arg->is(TyKind::Bool)));
        if (is_valid) continue;
        program_.error(kInvalidType, span_of(argument), "{}",
                       i > 0
                           ? is_vector ? "a vector has 2, 3 or 4 components" : "a matrix has 2, 3 or 4 columns and rows"
                       : is_vector ? "a vector's components must be numbers or `bool`s"
                                   : "a matrix's components must be floats");
        return types_.error;
    }
    return types_.make(is_vector ? TyKind::Vector : TyKind::Matrix, nullptr, 0, args);
}

Ty TypeResolver::resolve_type_argument(const ast::GenericArg& argument) {
    if (argument.type != nullptr) return resolve(*argument.type);
    program_.error(kWrongKind, argument.value->span, "expected a type, found a constant");
    return types_.error;
}

Ty TypeResolver::resolve_constant_argument(const ast::GenericArg& argument, Ty type) {
    const ast::Expr* value = argument.value;
    if (value == nullptr) {
        if (argument.type->kind == ast::TypeKind::Infer || argument.type->kind == ast::TypeKind::Error) {
            return resolve(*argument.type);
        }
        const auto* path = argument.type->try_as<ast::PathType>();
        if (path == nullptr) {
            program_.error(kWrongKind, argument.type->span, "expected a constant, found a type");
            return types_.error;
        }
        auto* expr = program_.arena.make<ast::PathExpr>();
        expr->span = path->span;
        expr->path = path->path;
        value = expr;
    }
    const Ty constant = constant_in_type(program_, scope_, *value, type);
    if (!is_specialized(program_, constant)) return constant;
    program_.error(kNotConstant, value->span, "a specialization constant cannot be a generic argument")
        .help("make it an `#[option]`, fix it with `-D`, or pass it as an ordinary argument");
    return types_.error;
}

Ty TypeResolver::resolve_argument(Def* param, const ast::GenericArg& argument) {
    if (param->is(DefKind::TypeParam)) return resolve_type_argument(argument);
    return resolve_constant_argument(argument, type_of(program_, param));
}

void TypeResolver::add_arguments(Def* def, const ast::PathSegment& segment, Tys& args, bool is_expression) {
    if (segment.arguments.empty() && generics_of(program_, def).params.empty()) return;
    SmallVector<const ast::GenericArg*> given;
    for (const ast::GenericArg& argument : segment.arguments) {
        if (!argument.binding.name) {
            given.push_back(&argument);
        } else if (!def->is(DefKind::Trait)) {
            program_.error(kUnknownAssociatedType, argument.binding.span, "only a trait takes `Name = Type` arguments");
        }
    }
    const Generics& generics = generics_of(program_, def);
    size_t declared = 0;
    bool is_short = false;
    for (Def* param : generics.params.subspan(args.size() - generics.inherited())) {
        const ast::GenericParam* syntax = param->param_syntax;
        const bool has_default =
            syntax != nullptr && (syntax->default_value.type != nullptr || syntax->default_value.value != nullptr);
        if (syntax != nullptr && declared++ < given.size()) {
            args.push_back(resolve_argument(param, *given[declared - 1]));
        } else if (has_default && (!is_expression || !given.empty())) {
            const DependencyGuard guard(program_, syntax->name.span);
            args.push_back(
                types_.substitute(TypeResolver(program_, def).resolve_argument(param, syntax->default_value), args));
        } else if (solver_ != nullptr && (given.empty() || syntax == nullptr)) {
            args.push_back(solver_->fresh());
        } else {
            is_short = true;
            args.push_back(types_.error);
        }
    }
    if (!is_short && given.size() <= declared) return;
    program_
        .error(kGenericArgumentCount, segment.ident.span, "{} `{}` takes {}, but {} given", describe_kind(*def),
               program_.text(def->name), counted(declared, "generic argument"),
               given.size() == 1 ? "1 is" : format("{} are", given.size()))
        .label(def->span, "defined here");
}

Def* TypeResolver::resolve_trait_name(const ast::Path& path) {
    const Resolution found = resolve_path(program_, scope_, path, Namespace::Type);
    if (found.def->is(DefKind::Trait) && found.segments == path.segments.size()) return found.def;
    if (!found.def->is(DefKind::Error)) {
        program_.error(kWrongKind, path.span, "expected a trait, found {} `{}`", describe_kind(*found.def),
                       program_.sources.text(path.span));
    }
    return nullptr;
}

Ty TypeResolver::resolve_trait(Ty self, const ast::Path& path) {
    Def* trait = resolve_trait_name(path);
    if (trait == nullptr) return types_.error;
    Tys args{self};
    add_arguments(trait, path.segments.back(), args, false);
    return types_.apply(TyKind::Trait, trait, args);
}

void TypeResolver::add_bound(Ty subject, const ast::Path& bound, std::vector<Predicate>& predicates) {
    const Ty trait = resolve_trait(subject, bound);
    predicates.push_back({trait});
    if (trait->is(TyKind::Error)) return;
    for (const ast::GenericArg& argument : bound.segments.back().arguments) {
        if (!argument.binding.name) continue;
        if (const Ty projection = find_associated_in(trait, argument.binding.name)) {
            program_.observe(argument.binding, projection->def);
            predicates.push_back({projection, resolve_type_argument(argument)});
        } else {
            program_.error(kUnknownAssociatedType, argument.binding.span, "the trait `{}` has no type `{}`",
                           program_.text(trait->def->name), program_.text(argument.binding.name));
        }
    }
}

// `T::Name` is found from the syntax of T's bounds rather than from `predicates_of`, since bounds may themselves
// mention `T::Name`.

Ty TypeResolver::resolve_associated(Ty base, const ast::PathSegment& segment) {
    const ast::Ident name = segment.ident;
    if (base->has(kHasError)) return types_.error;
    const DependencyGuard guard(program_, name.span);
    Ty found = nullptr;
    if (base->is(TyKind::Projection)) {
        const List<ast::Path> bounds = base->def->item->as<ast::AliasItem>().bounds;
        const Ty generic = types_.apply(TyKind::Projection, base->def, generics_of(program_, base->def).identity);
        found = TypeResolver(program_, base->def).find_associated_by(generic, bounds, name.name);
        if (found != nullptr) found = types_.substitute(found, base->args);
    }
    for (Def* at = scope_; at != nullptr && found == nullptr; at = at->parent) {
        if (!at->is(DefKind::Impl) || at->trait.progress == Progress::Started || type_of(program_, at) != base)
            continue;
        const Ty trait = trait_of(program_, at);
        if (trait != nullptr) found = trait->is(TyKind::Error) ? trait : find_associated_in(trait, name.name);
    }
    if (found == nullptr && base->is(TyKind::Param)) found = find_associated_of_param(base, name.name);
    if (found != nullptr) {
        program_.observe(name, found->def);
        return found;
    }

    program_.observe({Search::Kind::AssociatedType, name, scope_, nullptr, base});
    const std::string type = describe(program_, base, solver_);
    program_
        .error(kUnknownAssociatedType, name.span, "no associated type `{}` is known for `{}`", program_.text(name.name),
               type)
        .help(base->is(TyKind::Param) ? format("give `{}` a bound whose trait declares it", type)
                                      : format("name the trait: `<{} as Trait>::{}`", type, program_.text(name.name)));
    return types_.error;
}

Ty TypeResolver::find_associated_of_param(Ty param, Symbol name) {
    Def* def = param->def;
    Def* owner = def->parent;
    Ty found = nullptr;
    if (def->name == sym::kSelfType) {
        found = find_associated_in(types_.apply(TyKind::Trait, owner, generics_of(program_, owner).identity), name);
    } else if (def->param_syntax != nullptr) {
        found = TypeResolver(program_, owner).find_associated_by(param, def->param_syntax->bounds, name);
    }
    for (Def* at = scope_; at != owner->parent && found == nullptr; at = at->parent) {
        const ast::Generics* syntax = generics_syntax(at);
        for (const ast::WherePredicate& clause : syntax != nullptr ? syntax->predicates : List<ast::WherePredicate>()) {
            if (found != nullptr || !names_param(*clause.type, *def)) continue;
            found = TypeResolver(program_, at).find_associated_by(param, clause.bounds, name);
        }
    }
    return found;
}

Ty TypeResolver::find_associated_by(Ty base, List<ast::Path> bounds, Symbol name) {
    allow_impl_trait(ImplTrait::Parameter);
    for (const ast::Path& bound : bounds) {
        Def* trait = resolve_trait_name(bound);
        if (trait == nullptr) return types_.error;
        SmallVector<Def*> visited;
        if (declares_type(trait, name, visited)) return find_associated_in(resolve_trait(base, bound), name);
    }
    return nullptr;
}

Ty TypeResolver::find_associated_in(Ty trait, Symbol name) {
    Def* def = trait->def;
    if (Def* member = find_member(program_, def, name, Namespace::Type)) {
        return member->is(DefKind::Alias) ? types_.apply(TyKind::Projection, member, trait->args) : types_.error;
    }
    const DependencyGuard guard(program_, def->span);
    const Ty self = generics_of(program_, def).identity[0];
    const Ty found =
        TypeResolver(program_, def).find_associated_by(self, def->item->as<ast::TraitItem>().supertraits, name);
    return found != nullptr ? types_.substitute(found, trait->args) : nullptr;
}

bool TypeResolver::declares_type(Def* trait, Symbol name, SmallVector<Def*>& visited) {
    if (std::find(visited.begin(), visited.end(), trait) != visited.end()) return false;
    visited.push_back(trait);
    if (find_member(program_, trait, name, Namespace::Type) != nullptr) return true;
    for (const ast::Path& bound : trait->item->as<ast::TraitItem>().supertraits) {
        Def* supertrait = TypeResolver(program_, trait).resolve_trait_name(bound);
        if (supertrait != nullptr && declares_type(supertrait, name, visited)) return true;
    }
    return false;
}

}  // namespace umber::sema
