// Finds methods and associated items, in Rust's order: for each dereference of the receiver, by value, then by view,
// then by mutable view; and within each, a type's own items before those of traits.
#include "frontend/sema/body/checker.h"
#include "frontend/sema/collect.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/names.h"
#include "frontend/sema/numeric.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"

namespace umber::sema {
namespace {

/// Members that vectors and arrays have in GLSL or glam. Returns whether `name` is one.
bool advise_on_builtin(Diagnostic& error, Ty type, const std::string& type_name, std::string_view name, Span span) {
    if (type->is(TyKind::Vector) && name == "new") {
        error.help(format("a vector is made by its name: `{}(...)`", type_name));
    } else if (type->is(TyKind::Vector) && name.find_first_not_of("xyzwrgba") == std::string_view::npos) {
        error.help(format("a swizzle is written without parentheses: `.{}`", name));
    } else if (type->is(TyKind::Vector) && (name == "extend" || name == "truncate")) {
        error.help("a constructor adds components, as in `vec4(v, 1.0)`, and a swizzle drops them, as in `v.xyz`");
    } else if (type->is_number() && (name.starts_with("fetch_") || name == "compare_exchange")) {
        error.help(format("declare it as `Atomic<{}>`", type_name));
    } else if (type->is_sequence() && (name == "length" || name == "size")) {
        error.suggest("Umber spells it `len`", span, "len");
    } else {
        return false;
    }
    return true;
}

/// Rules out most inherent impls without making variables.
bool has_other_head(Ty declared, Ty type) {
    return declared->kind < TyKind::Projection && !type->is(TyKind::Variable) && !type->is(TyKind::View) &&
           (declared->kind != type->kind || declared->def != type->def);
}

/// Whether a member of `Scalar`, `Int` or `Float` stands for one that the number `type` has by itself in Rust.
bool is_inherent_in_rust(const Program& program, const Def& member, Ty type) {
    const Lang owner = member.parent->lang;
    if (!(type->is_integer() || type->is(TyKind::Float)) ||
        (owner != Lang::Scalar && owner != Lang::Int && owner != Lang::Float))
        return false;
    const std::string_view name = program.text(member.name);
    return name != "ZERO" && name != "ONE" && name != "IS_SIGNED" && name != "IS_FLOAT";
}

/// Whether Rust gives the number `type` a method like this math function.
bool is_method_in_rust(const Program& program, const Def& math, Ty type) {
    const auto is_marked = [&](std::string_view word) {
        const Symbol symbol = program.symbols.find(word);
        return symbol && has_word(math.attributes, sym::kMath, symbol);
    };
    if (type->is(TyKind::Param) || has_word(math.attributes, sym::kMath, sym::kShader)) return false;
    return !type->is_integer() || !is_marked(type->is(TyKind::Signed) ? "unsigned" : "signed");
}

/// Every type is `Clone` here, but `clone` must pass over these, so that it copies what `&mut self` leads to.
bool lacks_clone_in_rust(Ty type) { return type->is_mutable_view() || type->is(TyKind::Slice); }

}  // namespace

bool BodyChecker::is_trait_usable(Def* trait, Ty self) {
    for (const Predicate& assumed : solver_.assumptions_about(strip_view(solver_, self))) {
        if (assumed.subject->def == trait) return true;
    }
    return is_trait_in_scope(program_, scope_, trait);
}

template <class Fits>
BodyChecker::Member BodyChecker::pick_member(List<Def*> candidates, ast::Ident name, Ty type, bool of_traits,
                                             bool any_trait, Fits fits) {
    const auto infer_args = [&](Def* candidate, Tys& args) {
        args = solver_.open_args(candidate->parent);
        if (!fits(candidate, args)) return false;
        solver_.close_args(args);
        return true;
    };
    const auto applies = [&](Def* candidate) {
        Tys args;
        if (!infer_args(candidate, args)) return false;
        return of_traits ? solver_.may_hold({types_.apply(TyKind::Trait, candidate->parent, args)})
                         : solver_.assume_bounds(candidate->parent, args);
    };
    Member member;
    for (Def* candidate : candidates) {
        Def* owner = candidate->parent;
        if (owner->is(DefKind::Trait) != of_traits || (!of_traits && has_other_head(type_of(program_, owner), type)))
            continue;
        if (!solver_.probe([&] { return applies(candidate); })) continue;
        if (of_traits && !any_trait && !is_trait_usable(owner, type)) continue;
        if (is_inherent_in_rust(program_, *candidate, type)) {
            member.def = candidate;
            break;
        }
        // The program's own trait hides the library's.
        if (member.def == nullptr || (member.def->is_library && !candidate->is_library)) {
            member.def = candidate;
        } else if (of_traits && member.def->is_library == candidate->is_library && !type->has(kHasVariable) &&
                   !candidate->is(DefKind::Error)) {
            program_
                .error(kAmbiguousMember, name.span, "`{}` is ambiguous for `{}`", program_.text(name.name),
                       name_of(type))
                .label(member.def->span, "it could be this")
                .label(candidate->span, "or this")
                .help(format("name the trait: `{}::{}(..)`", program_.text(owner->name), program_.text(name.name)));
        }
    }
    if (member.def != nullptr) infer_args(member.def, member.args);
    return member;
}

/// The math function that `name` means on a number, vector or matrix, or null.
Def* BodyChecker::math_member(Ty type, Symbol name) {
    Def* const* first = program_.math_functions.find(name.index);
    if (first == nullptr || !is_numeric(solver_, type) || has_word((*first)->attributes, sym::kMath, sym::kNoMethod))
        return nullptr;
    if (program_.members.find(name.index) == nullptr) return *first;
    const Ty lanes = type->is(TyKind::Vector) ? type->args[1] : types_.value(1);
    const Ty overload = solver_.probe([&] { return choose_overload(*first, type, lanes); });
    // `a.max(b)` on bools, or a program's `abs` for a type that has none, is a trait's after all.
    if (overload == nullptr) return nullptr;
    for (Def* rival : Candidates(*program_.members.find(name.index))) {
        if (rival->is_library || !rival->is_member_of(DefKind::Trait)) continue;
        // The methods that Rust gives its own numbers come before any trait's. The rest give way to the program's.
        if (is_method_in_rust(program_, *overload->def, type)) break;
        const Ty trait = types_.apply(TyKind::Trait, rival->parent, solver_.fresh_args(rival->parent, Tys{type}));
        if (solver_.may_hold({trait}) && is_trait_usable(rival->parent, type)) return nullptr;
    }
    return *first;
}

BodyChecker::Member BodyChecker::find_method_at(Ty step, ast::Ident name, bool any_trait, Autoref& autoref) {
    autoref = Autoref::None;
    if (Def* math = math_member(step, name.name)) return {math};
    const Candidates candidates = members_named(program_, name.name, strip_view(solver_, step));
    if (candidates.empty()) return {};
    for (const Autoref attempt : {Autoref::None, Autoref::View, Autoref::MutableView}) {
        // A slice has no size, so nothing takes one by value.
        if (attempt == Autoref::None && step->is(TyKind::Slice)) continue;
        autoref = attempt;
        const Ty receiver = attempt == Autoref::None ? step : types_.view(step, attempt == Autoref::MutableView);
        const auto fits = [&](Def* candidate, Tys& args) {
            if (candidate->is(DefKind::Error)) return candidate->is_member_of(DefKind::Impl);
            if (!has_self(candidate) || params_of(program_, candidate).empty()) return false;
            return solver_.match(params_of(program_, candidate)[0], args, receiver, name.span) &&
                   !(candidate->parent->lang == Lang::Clone && lacks_clone_in_rust(solver_.shallow(args[0])));
        };
        for (const bool of_traits : {false, true}) {
            if (Member member = pick_member(candidates, name, step, of_traits, any_trait, fits); member.def != nullptr)
                return member;
        }
    }
    return {};
}

BodyChecker::Method BodyChecker::find_method(Ty receiver, ast::Ident name) {
    // A trait that is not imported is only a last resort, so that it never changes what a Rust program means.
    for (const bool any_trait : {false, true}) {
        Method method;
        for (Ty step = receiver; step != nullptr && method.derefs < kMaxAutoderefSteps; ++method.derefs) {
            if (solver_.is_unknown(step) || step->is(TyKind::Error)) return {{program_.error_def}};
            method.member = find_method_at(step, name, any_trait, method.autoref);
            if (method.member.def == nullptr && step->is(TyKind::Array)) {
                method.member = find_method_at(types_.slice(step->element()), name, any_trait, method.autoref);
                method.unsizes = method.member.def != nullptr;
            }
            if (method.member.def != nullptr) return method;
            step = deref_type(step, name.span);
        }
    }
    return {};
}

Expr* BodyChecker::check_method_call(const ast::MethodCallExpr& syntax, Ty expected) {
    const ast::Ident name = syntax.method.ident;
    Expr* receiver = check(*syntax.receiver);
    const auto arguments = enabled(syntax.arguments);
    const Ty type = known_type(receiver);
    known_type(strip_view(solver_, type), receiver->span);
    if (Expr* expectation = name.name ? check_expect(syntax, receiver) : nullptr) return expectation;
    const Method method = name.name ? find_method(type, name) : Method{{program_.error_def}};
    Def* def = method.member.def;
    program_.observe(name, def);
    if (def == nullptr) report_unknown_member(type, name, true);
    if (def == nullptr || def->is(DefKind::Error)) return abandon_call(syntax.span, arguments);

    for (uint32_t i = 0; i < method.derefs; ++i) receiver = deref(receiver);
    if (def->is_math && syntax.method.arguments.empty())
        return check_math_call(def, name.span, syntax.span, receiver, arguments);
    if (def->is_math) {
        // As in `x.to_int_unchecked::<i32>()`, the arguments are for the parameters that the receiver leaves open.
        Expr* call = check_math_call(def, name.span, syntax.span, receiver, arguments);
        List<ast::GenericArg> written = syntax.method.arguments;
        for (const Ty arg : call->reference != nullptr ? call->reference->args : List<Ty>()) {
            if (written.empty() || written[0].type == nullptr || !solver_.is_unknown(arg)) continue;
            solver_.unify(arg, resolve_type(*written[0].type));
            written = written.subspan(1);
        }
        if (!written.empty() && call->reference != nullptr) {
            program_.error(kGenericArgumentCount, name.span, "`{}` does not take these generic arguments",
                           program_.text(name.name));
        }
        return call;
    }
    if (method.autoref != Autoref::None) receiver = borrow(receiver, method.autoref == Autoref::MutableView);
    return finish_call(reference_to(def, method.member.args, syntax.method), name.span, syntax.span, receiver,
                       arguments, expected);
}

BodyChecker::Member BodyChecker::find_associated(Ty type, ast::Ident name) {
    const auto fits = [&](Def* candidate, Tys& args) {
        Def* owner = candidate->parent;
        const Ty self = owner->is(DefKind::Trait) ? generics_of(program_, owner).identity[0] : type_of(program_, owner);
        return solver_.match(self, args, type, name.span);
    };
    const Candidates candidates = members_named(program_, name.name, strip_view(solver_, type));
    Member member = pick_member(candidates, name, type, false, false, fits);
    if (member.def == nullptr) member.def = math_member(type, name.name);
    if (member.def == nullptr) member = pick_member(candidates, name, type, true, false, fits);
    if (member.def == nullptr) member = pick_member(candidates, name, type, true, true, fits);
    return member;
}

void BodyChecker::report_unknown_member(Ty type, ast::Ident name, bool is_method) {
    program_.observe({is_method ? Search::Kind::Dot : Search::Kind::Associated, name, scope_, nullptr, type});
    type = solver_.resolve(type);
    const Ty subject = is_constant_block(type) ? type->target() : strip_view(solver_, type);
    if (type->has(kHasError) || (subject->is(TyKind::Param) && solver_.has_broken_bounds())) return;
    const std::string_view text = program_.text(name.name);
    const bool is_enum = !is_method && type->is(TyKind::Adt) && type->def->is(DefKind::Enum);
    Diagnostic& error = program_.error(kUnknownMember, name.span, "`{}` has no {} `{}`", name_of(subject),
                                       is_method ? "method"
                                       : is_enum ? "variant, function or constant"
                                                 : "function or constant",
                                       text);
    if (!program_.is_worth_advising() || advise_on_builtin(error, subject, name_of(subject), text, name.span)) return;
    const bool is_struct = subject->is(TyKind::Adt) && subject->def->is(DefKind::Struct);
    if (is_method && is_struct && field_named(program_, subject->def, name.name) != nullptr) {
        error.help(format("`{0}` is a field; if it holds a closure, call it as `(value.{0})(..)`", text));
        return;
    }
    if (is_method && find_associated(subject, name).def != nullptr) {
        error.help(format("it takes no `self`, so call it as `{}::{}(..)`", name_of(subject), text));
        return;
    }
    if (Def* const* math = program_.math_functions.find(name.name.index);
        math != nullptr && is_numeric(solver_, subject) && has_word((*math)->attributes, sym::kMath, sym::kNoMethod)) {
        error.help(format("`{0}` has no method form: call it as `{0}(..)`", text));
        return;
    }
    const SmallVector<Def*, 2>* same_name = program_.members.find(name.name.index);
    for (const Def* candidate : same_name != nullptr ? *same_name : SmallVector<Def*, 2>()) {
        if (!candidate->is_member_of(DefKind::Trait) || (is_method && !has_self(candidate)) ||
            (candidate->is_library && !subject->is(TyKind::Param) && !subject->is_sequence()))
            continue;
        const std::string_view trait = program_.text(candidate->parent->name);
        error.help(subject->is(TyKind::Param) ? format("add the bound `{}: {}`", name_of(subject), trait)
                   : candidate->parent->lang == Lang::Iterator
                       ? "call `.iter()` first"
                       : format("the trait `{}` has it, but is not implemented for `{}`", trait, name_of(subject)));
        return;
    }
    NearestName nearest(text);
    for (const Def* variant : is_enum ? variants_of(program_, type->def) : SmallVector<Def*>())
        nearest.consider(program_.text(variant->name));
    std::vector<Def*> candidates;
    program_.members.for_each_value(
        [&](List<Def*> members) { candidates.insert(candidates.end(), members.begin(), members.end()); });
    for (Def* candidate : candidates) {
        Def* owner = candidate->parent;
        const bool applies =
            owner->is(DefKind::Trait)
                ? solver_.may_hold({types_.apply(TyKind::Trait, owner, solver_.fresh_args(owner, Tys{subject}))})
                : !has_other_head(type_of(program_, owner), subject) ||
                      (subject->is_sequence() && type_of(program_, owner)->is_sequence());
        if (applies && is_visible(candidate->visible_in, scope_)) nearest.consider(program_.text(candidate->name));
    }
    if (is_numeric(solver_, subject))
        program_.math_functions.for_each_value([&](const Def* math) { nearest.consider(program_.text(math->name)); });
    nearest.advise(error, name.span);
}

}  // namespace umber::sema
