#include "frontend/sema/signatures.h"

#include "frontend/sema/attributes.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/constants.h"
#include "frontend/sema/names.h"
#include "frontend/sema/type_resolver.h"

namespace umber::sema {
namespace {

void find_impl_traits(const ast::Type& type, SmallVector<const ast::ImplType*>& found);

void find_impl_traits(const ast::Path& path, SmallVector<const ast::ImplType*>& found) {
    for (const ast::PathSegment& segment : path.segments) {
        for (const ast::GenericArg& argument : segment.arguments) {
            if (argument.type != nullptr) find_impl_traits(*argument.type, found);
        }
    }
}

void find_impl_traits(const ast::Type& type, SmallVector<const ast::ImplType*>& found) {
    if (const auto* path = type.try_as<ast::PathType>()) find_impl_traits(path->path, found);
    if (const auto* view = type.try_as<ast::ViewType>()) find_impl_traits(*view->target, found);
    if (const auto* array = type.try_as<ast::ArrayType>()) find_impl_traits(*array->element, found);
    if (const auto* slice = type.try_as<ast::SliceType>()) find_impl_traits(*slice->element, found);
    if (const auto* tuple = type.try_as<ast::TupleType>()) {
        for (const ast::Type* element : tuple->elements) find_impl_traits(*element, found);
    }
    if (const auto* impl = type.try_as<ast::ImplType>()) {
        found.push_back(impl);
        for (const ast::Path& bound : impl->bounds) find_impl_traits(bound, found);
    }
}

Generics make_generics(Program& program, Def* def) {
    const List<Ty> inherited = inherits_generics(*def) ? generics_of(program, def->parent).identity : List<Ty>();
    const ast::Generics* syntax = generics_syntax(def);
    if (syntax == nullptr) return {{}, inherited};

    Tys identity(inherited);
    SmallVector<Def*> params;
    const auto add = [&](DefKind kind, ast::Ident name) {
        if (params.size() == kMaxGenericParams) {
            program.current_span = name.span;
            throw LimitExceeded{format("an item has more than {} generic parameters", kMaxGenericParams)};
        }
        for (const Def* earlier : params) {
            if (!name.name || earlier->name != name.name) continue;
            program.error(kDefinedTwice, name.span, "the name `{}` is defined twice", program.text(name.name));
        }
        Def* param = program.add_def(kind, name, def);
        param->index = size32(identity);
        identity.push_back(program.types.make(TyKind::Param, param, param->index));
        if (kind == DefKind::TypeParam) param->type = {identity.back(), Progress::Done};
        params.push_back(param);
        return param;
    };
    if (def->is(DefKind::Trait)) add(DefKind::TypeParam, {sym::kSelfType, def->span});
    for (const ast::GenericParam& param : syntax->params) {
        add(param.const_type != nullptr ? DefKind::ConstParam : DefKind::TypeParam, param.name)->param_syntax = &param;
    }
    if (def->is(DefKind::Function)) {
        SmallVector<const ast::ImplType*> anonymous;
        for (const ast::Param* param : enabled_params(program, def)) find_impl_traits(*param->type, anonymous);
        for (const ast::ImplType* impl : anonymous) add(DefKind::TypeParam, {{}, impl->span})->impl_syntax = impl;
    }
    return {program.arena.copy(params), params.empty() ? inherited : program.arena.copy(identity)};
}

/// Each bound is published as soon as it is read, because a later one may hold a constant that needs it.
void make_predicates(Program& program, Def* def) {
    std::vector<Predicate> predicates;
    const bool is_opaque = def->is(DefKind::Opaque);
    TypeResolver resolver(program, is_opaque ? def->parent : def);
    resolver.allow_impl_trait(is_opaque ? TypeResolver::ImplTrait::Result : TypeResolver::ImplTrait::Parameter);
    const auto add = [&](Ty subject, List<ast::Path> bounds) {
        if (bounds.empty()) return;
        for (const ast::Path& bound : bounds) resolver.add_bound(subject, bound, predicates);
        def->predicates.value = program.arena.copy(predicates);
    };

    const Generics& generics = generics_of(program, def);
    if (is_opaque) return add(program.types.apply(TyKind::Opaque, def, generics.identity), def->impl_syntax->bounds);
    if (def->is(DefKind::Trait)) add(generics.identity[0], def->item->as<ast::TraitItem>().supertraits);
    if (def->is(DefKind::Alias) && def->is_member_of(DefKind::Trait)) {
        add(program.types.apply(TyKind::Projection, def, generics.identity), def->item->as<ast::AliasItem>().bounds);
    }
    for (const Def* param : generics.params) {
        if (param->param_syntax != nullptr) add(generics.identity[param->index], param->param_syntax->bounds);
        if (param->impl_syntax != nullptr) add(generics.identity[param->index], param->impl_syntax->bounds);
    }
    if (const ast::Generics* syntax = generics_syntax(def)) {
        for (const ast::WherePredicate& clause : syntax->predicates) add(resolver.resolve(*clause.type), clause.bounds);
    }
}

Ty make_type(Program& program, Def* def) {
    TyTable& types = program.types;
    TypeResolver resolver(program, def);
    switch (def->kind) {
        case DefKind::Struct:
        case DefKind::Enum: return types.apply(TyKind::Adt, def, generics_of(program, def).identity);
        case DefKind::Variant: return type_of(program, def->parent);
        case DefKind::Impl: return resolver.resolve(*def->item->as<ast::ImplItem>().self_type);
        case DefKind::Const: return resolver.resolve(*def->item->as<ast::ConstItem>().type);
        case DefKind::Alias: {
            const ast::Type* target = def->item->as<ast::AliasItem>().type;
            return target != nullptr ? resolver.resolve(*target) : types.error;
        }
        case DefKind::Function: {
            const ast::Type* result = function_syntax(def).result;
            resolver.allow_impl_trait(TypeResolver::ImplTrait::Result);
            return result != nullptr ? resolver.resolve(*result) : types.unit;
        }
        case DefKind::ConstParam: {
            const ast::Type& syntax = *def->param_syntax->const_type;
            const Ty type = resolver.resolve(syntax);
            if (type->is_integer() || type->is(TyKind::Bool) || type->has(kHasError)) return type;
            program.error(kInvalidType, syntax.span, "a constant parameter must be an integer or a `bool`");
            return types.error;
        }
        default: return types.error;
    }
}

/// Few fields are quicker to search than to index.
bool has_field_index(const Def& def) {
    constexpr size_t kMostSearched = 16;
    return def.field_syntax->list.size() > kMostSearched;
}

const FieldDef* find_among(const Program& program, const Def& def, List<FieldDef> fields, Symbol name) {
    if (has_field_index(def)) {
        const uint32_t* index = program.field_indices.find(pair_key(def.id, name.index));
        return index != nullptr && *index < fields.size() ? &fields[*index] : nullptr;
    }
    for (const FieldDef& field : fields) {
        if (field.name == name) return &field;
    }
    return nullptr;
}

List<FieldDef> make_fields(Program& program, Def* def) {
    const std::span<FieldDef> fields = program.arena.make_array<FieldDef>(def->field_syntax->list.size());
    uint32_t count = 0;
    TypeResolver resolver(program, def);
    for (const ast::FieldDecl& field : def->field_syntax->list) {
        if (!field.attributes.empty() && !is_enabled(program, module_of(def), field.attributes)) continue;
        const bool is_named = def->field_syntax->style == ast::Fields::Style::Named;
        const Symbol name = is_named ? field.name.name : program.number_symbol(count);
        const Span span = is_named ? field.name.span : field.type->span;
        if (const FieldDef* first = find_among(program, *def, fields.first(count), name)) {
            program.error(kDefinedTwice, span, "the field `{}` is defined twice", program.text(name))
                .label(first->span, "first defined here");
            continue;
        }
        if (has_field_index(*def)) program.field_indices[pair_key(def->id, name.index)] = count;
        const Def* visible_in = def->is(DefKind::Variant) ? nullptr : visibility_scope(def, field.visibility);
        fields[count++] = {name, span, resolver.resolve(*field.type), visible_in, field.attributes};
    }
    return fields.first(count);
}

}  // namespace

const ast::Generics* generics_syntax(const Def* def) {
    switch (def->kind) {
        case DefKind::Struct: return &def->item->as<ast::StructItem>().generics;
        case DefKind::Enum: return &def->item->as<ast::EnumItem>().generics;
        case DefKind::Alias: return &def->item->as<ast::AliasItem>().generics;
        case DefKind::Trait: return &def->item->as<ast::TraitItem>().generics;
        case DefKind::Impl: return &def->item->as<ast::ImplItem>().generics;
        case DefKind::Function: return &function_syntax(def).generics;
        default: return nullptr;
    }
}

bool inherits_generics(const Def& def) {
    if (def.parent == nullptr) return false;
    switch (def.kind) {
        case DefKind::Block:
        case DefKind::Variant:
        case DefKind::Const:
        case DefKind::TypeParam:
        case DefKind::ConstParam:
        case DefKind::Opaque:
        case DefKind::Closure: return true;
        default: return def.is_member_of(DefKind::Trait) || def.is_member_of(DefKind::Impl);
    }
}

const Generics& resolve_generics(Program& program, Def* def) {
    def->generics = {make_generics(program, def), Progress::Done};
    return def->generics.value;
}

List<Predicate> predicates_of(Program& program, Def* def) {
    if (def->predicates.progress == Progress::NotStarted) {
        const DependencyGuard guard(program, def->span);
        def->predicates.progress = Progress::Started;
        make_predicates(program, def);
        def->predicates.progress = Progress::Done;
    }
    return def->predicates.value;
}

List<Predicate> resolve_requirements(Program& program, Def* def) {
    SmallVector<Predicate> requirements;
    bool is_whole = true;
    for (Def* at = def; at != nullptr; at = inherits_generics(*at) ? at->parent : nullptr) {
        if (at->is(DefKind::Trait)) {
            requirements.push_back({program.types.apply(TyKind::Trait, at, generics_of(program, at).identity)});
            // What the trait asks of `Self` follows from that; the rest was checked with each impl.
            if (at != def) continue;
        }
        if (at->is(DefKind::Alias) || at->is(DefKind::Opaque)) continue;
        requirements.append(predicates_of(program, at));
        is_whole = is_whole && at->predicates.is_done();
    }
    const List<Predicate> kept = program.arena.copy(requirements);
    if (is_whole) def->requirements = {kept, Progress::Done};
    return kept;
}

Ty resolve_declared_type(Program& program, Def* def) {
    return compute_once(program, def, def->type, program.types.error, [&] { return make_type(program, def); });
}

SmallVector<const ast::Param*> enabled_params(Program& program, Def* function) {
    SmallVector<const ast::Param*> params;
    for (const ast::Param& param : function_syntax(function).params) {
        if (param.attributes.empty() || is_enabled(program, module_of(function), param.attributes))
            params.push_back(&param);
    }
    return params;
}

List<Ty> resolve_params(Program& program, Def* function) {
    return compute_once(program, function, function->params, {}, [&]() -> List<Ty> {
        Tys params;
        if (function->is(DefKind::Function)) {
            TypeResolver resolver(program, function);
            resolver.allow_impl_trait(TypeResolver::ImplTrait::Parameter);
            for (const ast::Param* param : enabled_params(program, function))
                params.push_back(resolver.resolve(*param->type));
        } else {
            for (const FieldDef& field : fields_of(program, function)) params.push_back(field.type);
        }
        return program.arena.copy(params);
    });
}

List<FieldDef> resolve_fields(Program& program, Def* def) {
    return compute_once(program, def, def->fields, {}, [&] { return make_fields(program, def); });
}

const FieldDef* field_named(Program& program, Def* def, Symbol name) {
    return find_among(program, *def, fields_of(program, def), name);
}

Ty trait_of(Program& program, Def* impl) {
    if (impl->trait.is_done()) return impl->trait.value;
    const ast::Path* path = impl->item->as<ast::ImplItem>().trait;
    if (path == nullptr) return nullptr;
    return compute_once(program, impl, impl->trait, program.types.error,
                        [&] { return TypeResolver(program, impl).resolve_trait(type_of(program, impl), *path); });
}

Ty discriminant_type(Program& program, Def* type) {
    const ast::Attribute* repr = find_attribute(type->attributes, sym::kRepr);
    for (const ast::Expr* argument : repr != nullptr ? repr->arguments : List<const ast::Expr*>()) {
        Def* primitive = find_member(program, program.primitives, as_word(*argument), Namespace::Type);
        const Ty named = primitive != nullptr ? primitive->type.value : nullptr;
        if (named != nullptr && named->is_integer() && named->bits() <= 32) return named;
    }
    return program.types.i32;
}

int64_t discriminant_of(Program& program, Def* variant) {
    return compute_once(program, variant, variant->discriminant, int64_t{0}, [&]() -> int64_t {
        Def* type = variant->parent;
        if (variant->value_syntax != nullptr) {
            return known_constant(program, module_of(type), *variant->value_syntax, discriminant_type(program, type))
                .value_or(INT32_MIN + int64_t{variant->index});
        }
        uint32_t anchor = variant->index;
        while (anchor > 0 && type->members[anchor]->value_syntax == nullptr &&
               type->members[anchor]->discriminant.progress != Progress::Done) {
            --anchor;
        }
        return (anchor == variant->index ? 0 : discriminant_of(program, type->members[anchor])) +
               (variant->index - anchor);
    });
}

SmallVector<Def*> variants_of(Program& program, Def* type) {
    return type->is(DefKind::Enum) ? SmallVector<Def*>(members_of(program, type)) : SmallVector<Def*>{type};
}

Ty lang_function(Program& program, Lang trait, List<Ty> args) {
    Def* method = find_member(program, program.lang(trait), program.symbols.find(lang_method(trait)), Namespace::Value);
    return program.types.apply(TyKind::Function, method, args);
}

Ty lang_projection(Program& program, Lang trait, Symbol name, List<Ty> args) {
    return program.types.apply(TyKind::Projection, find_member(program, program.lang(trait), name, Namespace::Type),
                               args);
}

}  // namespace umber::sema
