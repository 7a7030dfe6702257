// Paths that name values: locals, functions, constants, constructors and associated items.
#include "frontend/sema/body/checker.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {

Expr* BodyChecker::check_path(const ast::PathExpr& syntax, Ty expected) {
    if (as_word(syntax)) {
        if (Local* local = find_local(syntax.path.segments[0].ident)) return use_local(local, syntax.span);
    }
    const Ty value = resolve_value(syntax.path);
    const bool is_math = value->is(TyKind::Function) && value->def->is_math;
    return value_node(is_math && expected != nullptr ? overload_for_bound(value, expected) : value, syntax.span);
}

Expr* BodyChecker::value_node(Ty reference, Span span) {
    if (reference->is(TyKind::Error)) return error_node(span);
    Def* def = reference->def;
    solver_.require_bounds(def, reference->args, span);
    Expr* value = nullptr;
    if (!reference->is(TyKind::Function)) {
        value = node(ExprKind::Constant, span, solver_.instantiate(type_of(program_, def), reference->args, span));
    } else if (def->is(DefKind::Function) || def->field_syntax->style == ast::Fields::Style::Tuple) {
        return node(ExprKind::Function, span, reference);
    } else if (def->field_syntax->style == ast::Fields::Style::Unit) {
        value = node(ExprKind::Construct, span, constructed_type(reference));
    } else {
        program_.error(kWrongKind, span, "`{0}` has named fields, so it is written `{0} {{ ... }}`",
                       program_.text(def->name));
        return error_node(span);
    }
    value->reference = reference;
    return value;
}

Ty BodyChecker::reference_to(Def* def, Tys args, const ast::PathSegment& segment) {
    const ast::Ident name = segment.ident;
    if (def->is(DefKind::Error)) return types_.error;
    program_.observe(name, def);
    if (def->is(DefKind::ConstParam)) return types_.make(TyKind::Param, def, def->index);
    if (!is_visible(def->visible_in, scope_) && def->is_member_of(DefKind::Impl)) {
        Diagnostic& error =
            program_.error(kPrivate, name.span, "{} `{}` is private", describe_kind(*def), program_.text(name.name));
        if (!def->is_library) error.label(def->span, "defined here").help("mark it `pub` to use it outside its module");
    }
    if (def->is(DefKind::Struct)) {
        if (is_resource(*def) || def->lang == Lang::Atomic) {
            program_.error(kWrongKind, name.span, "a `{}` cannot be made in a shader", program_.text(def->name))
                .help(def->lang == Lang::Atomic ? "put it in a buffer or a `shared` variable"
                                                : "take it as a parameter of the entry point");
            return types_.error;
        }
        for (const FieldDef& field :
             def->field_syntax->style == ast::Fields::Style::Tuple ? fields_of(program_, def) : List<FieldDef>()) {
            if (!check_field_privacy(field, def, name.span)) break;
        }
    }
    const bool takes_enum_arguments = def->is(DefKind::Variant) && (args.empty() || !segment.arguments.empty());
    if (takes_enum_arguments) {
        Tys written;
        resolver().add_arguments(def->parent, segment, written, true);
        if (!args.empty()) solver_.unify(types_.tuple(args), types_.tuple(written));
        args = written;
    } else if (args.size() <= generics_of(program_, def).inherited()) {
        resolver().add_arguments(def, segment, args, true);
    }
    if (!def->is_library && (def->is(DefKind::Function) || def->is(DefKind::Const)))
        references_.push_back({def, name.span});
    for (Ty& arg : args) arg = solver_.normalize(arg, name.span);
    return types_.apply(def->is(DefKind::Const) ? TyKind::Const : TyKind::Function, def, args);
}

Ty BodyChecker::resolve_value(const ast::Path& path, Ty* constructed) {
    const ast::PathSegment& last = path.segments.back();
    const size_t count = path.segments.size();
    if (path.self_type != nullptr) {
        if (path.as_trait == nullptr || count > 1)
            return resolve_in_type(resolver().resolve_qualified(path, count - 1), last);
        const Ty trait = resolver().resolve_trait(resolve_type(*path.self_type), *path.as_trait);
        return trait->is(TyKind::Error) ? trait : resolve_in_trait(trait->def, Tys(trait->args), last);
    }
    if (count == 1) return resolve_plain_value(path, lookup_value(last.ident), constructed);

    // After `use std::f32;` that name means both the module and the type.
    ast::Path prefix = path;
    prefix.segments = path.segments.first(count - 1);
    Resolution head = resolve_path(program_, scope_, prefix, Namespace::Type);
    if (head.def->is(DefKind::Module)) {
        Def* primitive =
            count == 2 ? find_member(program_, program_.primitives, prefix.segments[0].ident.name, Namespace::Type)
                       : nullptr;
        if (primitive == nullptr || find_member(program_, head.def, last.ident.name, Namespace::Type) != nullptr) {
            Def* def = resolve_path(program_, scope_, path, Namespace::Value).def;
            return reference_to(def, {}, last);
        }
        head.def = primitive;
    }
    if (head.def->is(DefKind::Trait) && head.segments == count - 1) {
        Tys args{solver_.fresh()};
        resolver().add_arguments(head.def, prefix.segments.back(), args, true);
        return resolve_in_trait(head.def, args, last);
    }
    return resolve_in_type(resolver().resolve_prefix(path, head.def, head.segments, count - 1, true), last);
}

Def* BodyChecker::lookup_value(ast::Ident name) {
    return name.name && name.name != sym::kSelfType ? lookup(program_, scope_, name, Namespace::Value) : nullptr;
}

Ty BodyChecker::resolve_plain_value(const ast::Path& path, Def* value, Ty* constructed) {
    const ast::PathSegment& segment = path.segments[0];
    const ast::Ident name = segment.ident;
    if (!name.name) return types_.error;
    const bool is_self = name.name == sym::kSelfType;
    if (value != nullptr) {
        // A constant in a generic function's body has that function's parameters.
        return reference_to(value, value->is(DefKind::Const) ? Tys(generics_of(program_, value).identity) : Tys(),
                            segment);
    }
    Def* named = lookup(program_, scope_, name, Namespace::Type);
    program_.observe(name, named);
    if (named != nullptr &&
        (named->is(DefKind::Alias) || named->is(DefKind::Primitive) || is_self || named->is(DefKind::Error))) {
        const Ty type = solver_.normalize(resolver().resolve_prefix(path, named, 1, 1, true), name.span);
        if (type->has(kHasError)) return types_.error;
        if (constructed != nullptr && (type->is(TyKind::Vector) || type->is(TyKind::Matrix)))
            return *constructed = type;
        if (type->is(TyKind::Adt) && type->def->is(DefKind::Struct))
            return reference_to(type->def, Tys(type->args), {name});
    }
    const std::string_view text = program_.text(name.name);
    if (outer_checker_ != nullptr && has_local(name.name) && find_local(name) == nullptr &&
        !program_.sources.expansion_of(name.span) && owner_->is_within(outer_checker_->owner_)) {
        const bool is_constant = owner_->is(DefKind::Const);
        program_
            .error(kRunTimeValue, name.span, "`{}` is a variable, and {}", text,
                   is_constant ? "this must be a constant" : "an inner function cannot capture it")
            .help(is_constant ? "declare it with `const`" : "use a closure, or pass it as an argument");
    } else if (named != nullptr) {
        Diagnostic& error =
            program_.error(kWrongKind, name.span, "expected a value, found {} `{}`", describe_kind(*named), text);
        if (named->is(DefKind::Struct))
            error.help(format("it has named fields, so it is written `{} {{ ... }}`", text));
        if (named->is(DefKind::Primitive)) error.help(format("a conversion is written `x as {}`", text));
    } else {
        report_unknown_value(name);
    }
    return types_.error;
}

void BodyChecker::report_unknown_value(ast::Ident name) {
    const std::string_view text = program_.text(name.name);
    const Local* self = find_local({sym::kSelfValue, name.span});
    const Ty own = self != nullptr ? strip_view(solver_, self->type) : types_.error;
    if (own->is(TyKind::Adt) && own->def->is(DefKind::Struct) &&
        field_named(program_, own->def, name.name) != nullptr) {
        program_.error(kUnknownName, name.span, "cannot find `{}` in this scope", text)
            .suggest("a field is reached through `self`", name.span, format("self.{}", text));
        return;
    }
    NearestName nearest(text, true);
    for (size_t i = 0; i < visible_.size() && program_.is_worth_advising(); ++i)
        nearest.consider(program_.text(visible_[i]->name));
    report_unknown_name(program_, scope_, name, Namespace::Value, nearest);
}

Ty BodyChecker::resolve_in_trait(Def* trait, const Tys& args, const ast::PathSegment& segment) {
    if (Def* member = find_member(program_, trait, segment.ident.name, Namespace::Value))
        return reference_to(member, args, segment);
    program_.observe({Search::Kind::Member, segment.ident, scope_, trait});
    if (segment.ident.name) {
        program_.error(kUnknownMember, segment.ident.span, "the trait `{}` has no function or constant `{}`",
                       program_.text(trait->name), program_.text(segment.ident.name));
    }
    return types_.error;
}

Ty BodyChecker::resolve_in_type(Ty type, const ast::PathSegment& segment) {
    const ast::Ident name = segment.ident;
    type = known_type(solver_.normalize(type, name.span), name.span);
    if (type->is(TyKind::Error) || !name.name) return types_.error;
    if (type->is(TyKind::Adt) && type->def->is(DefKind::Enum)) {
        if (Def* variant = find_member(program_, type->def, name.name, Namespace::Value))
            return reference_to(variant, Tys(type->args), segment);
    }
    const Member member = find_associated(type, name);
    if (member.def == nullptr) {
        report_unknown_member(type, name, false);
        return types_.error;
    }
    if (!member.def->is_math) return reference_to(member.def, member.args, segment);
    const Ty function = choose_overload(member.def, type, type->is(TyKind::Vector) ? type->args[1] : types_.value(1));
    program_.observe(name, function != nullptr ? function->def : nullptr);
    if (function == nullptr) report_unknown_member(type, name, false);
    return function != nullptr ? function : types_.error;
}

Ty BodyChecker::resolve_constructor(const ast::Path& path) {
    const ast::PathSegment& last = path.segments.back();
    const size_t count = path.segments.size();
    Ty owner = nullptr;
    Resolution head{nullptr, 0};
    if (path.self_type != nullptr) {
        owner = resolver().resolve_qualified(path, count - 1);
    } else {
        head = resolve_path(program_, scope_, path, Namespace::Type);
        if (head.def->is(DefKind::Variant) && head.segments == count) return reference_to(head.def, {}, last);
        if (head.segments < count) owner = resolver().resolve_prefix(path, head.def, head.segments, count - 1, true);
    }
    if (owner != nullptr && owner->is(TyKind::Adt) && owner->def->is(DefKind::Enum)) {
        if (Def* variant = find_member(program_, owner->def, last.ident.name, Namespace::Type))
            return reference_to(variant, Tys(owner->args), last);
        if (path.segments[0].ident.name != sym::kSelfType) {
            report_unknown_member(owner, last.ident, false);
            return types_.error;
        }
    }
    const Ty written = head.def != nullptr ? resolver().resolve_prefix(path, head.def, head.segments, count, true)
                                           : resolver().resolve_qualified(path, count);
    const Ty type = solver_.resolve(solver_.normalize(written, path.span));
    if (type->is(TyKind::Adt) && type->def->is(DefKind::Struct) && !is_resource(*type->def) &&
        type->def->lang != Lang::Atomic) {
        return types_.apply(TyKind::Function, type->def, type->args);
    }
    if (!type->has(kHasError)) {
        Diagnostic& error = program_.error(kWrongKind, path.span, "`{}` is not a struct with fields", name_of(type));
        if (is_numeric(solver_, type) && type != type->scalar())
            error.help(format("it is made by a call: `{}(...)`", name_of(type)));
    }
    return types_.error;
}

}  // namespace umber::sema
