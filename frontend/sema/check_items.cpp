#include "frontend/sema/check_items.h"

#include "frontend/sema/check_body.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"
#include "frontend/sema/spirv_attribute.h"
#include "frontend/sema/tests.h"

namespace umber::sema {
namespace {

AttributeSite site_of(const Def& def) {
    switch (def.kind) {
        case DefKind::Function: return kOnFunction;
        case DefKind::Const: return def.is_member_of(DefKind::Trait) ? kOnOther : kOnConst;
        case DefKind::Struct:
        case DefKind::Enum: return kOnType;
        case DefKind::Variant: return kOnVariant;
        case DefKind::Module: return kOnModule;
        case DefKind::Macro: return kOnMacro;
        default: return kOnOther;
    }
}

class ItemChecker {
public:
    explicit ItemChecker(Program& program) : program_(program) {}

    void check(Def* def) {
        if (def->is(DefKind::Error) || def->is(DefKind::Closure) || (def->is(DefKind::Const) && def->item == nullptr))
            return;
        if (def->span && !def->is_library) program_.current_span = def->span;
        if (def->is_library || def->parent != nullptr) members_of(program_, def);
        check_attributes(program_, def->attributes, site_of(*def));
        if (generics_syntax(def) != nullptr) predicates_of(program_, def);
        switch (def->kind) {
            case DefKind::Module:
                for (size_t i = 0; i < def->imports.size(); ++i) {
                    check_attributes(program_, def->imports[i]->item->attributes, kOnOther);
                    check_import(program_, *def->imports[i]);
                }
                break;
            case DefKind::Struct:
            case DefKind::Enum: check_type(def); break;
            case DefKind::Alias: check_alias(def); break;
            case DefKind::Trait: reject_if_own_supertrait(def); break;
            case DefKind::Impl: check_impl(program_, def); break;
            case DefKind::Function: check_function(def); break;
            case DefKind::Const: check_constant(def); break;
            case DefKind::ConstParam: type_of(program_, def); break;
            case DefKind::Opaque: predicates_of(program_, def); break;
            case DefKind::Macro: program_.macros.check(def->item->as<ast::MacroRulesItem>()); break;
            default: break;
        }
    }

    void check_body(Def* def) {
        if (def->is(DefKind::Function) && wants_body(def)) body_of(program_, def);
    }

private:
    bool wants_body(Def* def) const { return def->is_within(program_.root()); }

    void require_valid(Solver& solver, Ty type, Span span) {
        solver.require_well_formed(solver.normalize(type, span), span);
        solver.solve_pending();
    }

    /// Only a struct's last field, and the target of a view, may be a slice.
    void require_sized(Ty type, Span span) {
        for (const Ty part : type->is_sequence() || type->is(TyKind::Tuple) ? type->args : List<Ty>())
            require_sized(part, span);
        if (type->is(TyKind::View) && type->target()->is_sequence()) require_sized(type->target()->element(), span);
        if (!type->is(TyKind::Slice)) return;
        program_
            .error(kInvalidType, span, "a slice, `{}`, has no size, so it cannot be used here",
                   describe(program_, type))
            .help("use a view of it, `&[T]`, or an array, `[T; N]`; only a struct's last field can be a slice");
    }

    void check_alias(Def* def) {
        const auto& item = def->item->as<ast::AliasItem>();
        if (item.type == nullptr && !def->is_member_of(DefKind::Trait)) {
            program_.error(kMisplacedSyntax, def->span, "this `type` needs `= ...`");
        } else if (!item.generics.params.empty() &&
                   (def->is_member_of(DefKind::Trait) || def->is_member_of(DefKind::Impl))) {
            program_.error(kMisplacedSyntax, def->span, "an associated type cannot have generic parameters")
                .help("put them on the trait");
            def->type = {program_.types.error, Progress::Done};
        }
        type_of(program_, def);
    }

    void check_function(Def* def) {
        const auto& item = function_syntax(def);
        Solver solver(program_, def);
        const auto params = enabled_params(program_, def);
        for (size_t i = 0; i < params.size(); ++i) {
            check_attributes(program_, params[i]->attributes, kOnParam);
            require_valid(solver, params_of(program_, def)[i], params[i]->type->span);
            require_sized(params_of(program_, def)[i], params[i]->type->span);
        }
        if (item.result != nullptr) {
            require_valid(solver, type_of(program_, def), item.result->span);
            require_sized(type_of(program_, def), item.result->span);
        }
        if (is_declared_as_spirv(*def)) read_spirv_attribute(program_, def);
        const bool may_lack_body = def->is_member_of(DefKind::Trait) || def->is_library ||
                                   (is_declared_as_spirv(*def) && stage_attribute(*def) == nullptr);
        if (item.body == nullptr && !may_lack_body) {
            program_.error(kMisplacedSyntax, def->span, "the function `{}` needs a body", program_.text(def->name))
                .help("items may come in any order, so none is declared ahead");
        }
        if (const ast::Attribute* stage = stage_attribute(*def)) check_stage(def, *stage);
        check_test(program_, def);
        check_against_trait(program_, def);
        // These go first, so that the other bodies see the same impls whichever of them are checked.
        if (item.may_declare) check_body(def);
    }

    void check_stage(Def* def, const ast::Attribute& stage) {
        if (!def->is_member_of(DefKind::Module))
            program_.error(kBadAttribute, stage.span, "an entry point must stand directly in a module");
        for (const ast::Attribute& other : def->attributes) {
            if (stage_named(other.name.name) && other.name.name != stage.name.name)
                program_.error(kBadAttribute, other.span, "an entry point has only one stage");
        }
    }

    void check_constant(Def* def) {
        Solver solver(program_, def);
        const Span span = def->item->as<ast::ConstItem>().type->span;
        require_valid(solver, type_of(program_, def), span);
        require_sized(type_of(program_, def), span);
        if (def->value_syntax == nullptr && !def->is_member_of(DefKind::Trait)) {
            program_.error(kMisplacedSyntax, def->span, "this constant needs a value");
        }
        check_against_trait(program_, def);
        if (wants_body(def)) body_of(program_, def);
    }

    void check_type(Def* def) {
        Solver solver(program_, def);
        WordMap<const Def*> discriminants;
        for (Def* variant : variants_of(program_, def)) {
            for (const ast::FieldDecl& field : variant->field_syntax->list)
                check_attributes(program_, field.attributes, kOnField);
            const List<FieldDef> fields = fields_of(program_, variant);
            for (const FieldDef& field : fields) {
                require_valid(solver, field.type, field.span);
                if (variant != def || &field != &fields.back()) require_sized(field.type, field.span);
            }
            if (variant != def) check_discriminant(variant, discriminants);
        }
        reject_if_infinite(def);
        if (is_declared_as_spirv(*def)) read_spirv_attribute(program_, def);
        for (const Lang trait : {Lang::PartialEq, Lang::Eq, Lang::PartialOrd, Lang::Ord, Lang::Default}) {
            if (derives(program_, *def, trait)) check_derive(solver, def, trait);
        }
    }

    void check_discriminant(Def* variant, WordMap<const Def*>& taken) {
        const int64_t value = discriminant_of(program_, variant);
        if (const Def* first = std::exchange(taken[static_cast<uint32_t>(value)], variant)) {
            program_.error(kDuplicateDiscriminant, variant->span, "the discriminant {} is used twice", value)
                .label(first->span, "first used here");
        } else if (const Ty type = discriminant_type(program_, variant->parent);
                   value > 0 && !holds_integer(type, static_cast<uint64_t>(value), false)) {
            program_.error(kLiteralOutOfRange, variant->span, "the discriminant {} does not fit in `{}`", value,
                           describe(program_, type));
        }
    }

    /// Generic fields are left to the bounds that the derived impl puts on the type's arguments.
    void check_derive(Solver& solver, Def* def, Lang lang) {
        Def* trait = program_.lang(lang);
        const auto require = [&](Def* needed, Ty type, Span span) {
            if (type->has(kHasParam)) return;
            solver.require(
                {program_.types.apply(TyKind::Trait, needed, Tys(generics_of(program_, needed).params.size(), type))},
                span, trait);
        };
        for (const Predicate& supertrait : predicates_of(program_, trait))
            require(supertrait.subject->def, type_of(program_, def), def->span);
        size_t defaults = 0;
        for (Def* variant : variants_of(program_, def)) {
            if (lang == Lang::Default && variant != def &&
                find_attribute(variant->attributes, sym::kDefault) == nullptr)
                continue;
            ++defaults;
            for (const FieldDef& field : fields_of(program_, variant)) require(trait, field.type, field.span);
        }
        if (lang == Lang::Default && defaults != 1) {
            program_.error(kBadAttribute, def->span,
                           "to derive `Default`, mark exactly one variant of `{}` `#[default]`",
                           program_.text(def->name));
        }
        solver.solve_pending();
    }

    /// Cuts each cycle where it closes, so that nothing later meets a type without end.
    void reject_if_infinite(Def* def) {
        if (def->is_library || containment_[def->id] != Progress::NotStarted) return;
        const DependencyGuard guard(program_, def->span);
        containment_[def->id] = Progress::Started;
        for (Def* variant : variants_of(program_, def)) {
            for (const FieldDef& field : fields_of(program_, variant)) {
                const bool closes_cycle = any_held_part(field.type, [&](Ty part) {
                    if (!part->is(TyKind::Adt)) return false;
                    reject_if_infinite(part->def);
                    return !part->def->is_library && containment_[part->def->id] == Progress::Started;
                });
                if (!closes_cycle) continue;
                program_
                    .error(kInfiniteType, field.span, "the recursive type `{}` would contain itself",
                           program_.text(def->name))
                    .help("refer to other values by their index in a buffer, or by a `Ptr`");
                const_cast<FieldDef&>(field).type = program_.types.error;
            }
            for (const FieldDef& field : fields_of(program_, variant)) note_held_params(def, field.type);
        }
        containment_[def->id] = Progress::Done;
    }

    /// As `any_part`, less what lies behind a `Ptr`. `test` sees each of the program's types before its arguments.
    template <class Test>
    bool any_held_part(Ty type, const Test& test) {
        if (is_lang(type, Lang::Ptr)) return false;
        if (test(type)) return true;
        const bool is_own = type->is(TyKind::Adt) && !type->def->is_library;
        for (uint32_t index = 0; index < type->args.size(); ++index) {
            if (is_own && held_params_.find(pair_key(type->def->id, index)) == nullptr) continue;
            if (any_held_part(type->args[index], test)) return true;
        }
        return false;
    }

    void note_held_params(const Def* def, Ty field) {
        any_held_part(field, [&](Ty part) {
            if (part->is(TyKind::Param)) held_params_[pair_key(def->id, part->bits())] = true;
            return false;
        });
    }

    void reject_if_own_supertrait(Def* trait) {
        if (trait->is_library || containment_[trait->id] == Progress::Done) return;
        if (containment_[trait->id] == Progress::Started) return report_cycle(program_, trait);
        const DependencyGuard guard(program_, trait->span);
        containment_[trait->id] = Progress::Started;
        const Ty self = generics_of(program_, trait).identity[0];
        for (const Predicate& bound : predicates_of(program_, trait)) {
            if (bound.subject->is(TyKind::Trait) && bound.subject->args[0] == self)
                reject_if_own_supertrait(bound.subject->def);
        }
        containment_[trait->id] = Progress::Done;
    }

    Program& program_;
    WordMap<Progress> containment_;
    WordMap<bool> held_params_;  ///< By type and index: the generic parameters that it holds, not only points to.
};

}  // namespace

void check_signature(Program& program, Def* function) { ItemChecker(program).check(function); }

void check_items(Program& program) {
    ItemChecker checker(program);
    for (;;) {
        // Imports go first, so that a broken one is reported itself rather than at each use.
        while (program.checked_defs < program.defs.size()) {
            const size_t first = program.checked_defs, last = program.checked_defs = program.defs.size();
            for (const bool modules : {true, false}) {
                for (size_t i = first; i < last; ++i) {
                    Def& def = program.defs[i];
                    if (def.is(DefKind::Module) == modules && !waits_to_be_reached(program, def)) checker.check(&def);
                }
            }
        }
        if (!program.checks_every_body || program.checked_bodies == program.checked_defs) return;
        while (program.checked_bodies < program.checked_defs)
            checker.check_body(&program.defs[program.checked_bodies++]);
    }
}

}  // namespace umber::sema
