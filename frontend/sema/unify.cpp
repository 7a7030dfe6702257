#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"

namespace umber::sema {
namespace {

bool is_unevaluated(Ty type) { return type->kind >= TyKind::Const; }

/// Whether its outermost shape stays, whatever is substituted or inferred.
bool has_fixed_head(Ty type) {
    return (type->kind > TyKind::Error && type->kind < TyKind::Opaque) || type->is(TyKind::Trait);
}

bool has_same_head(Ty a, Ty b) {
    return a->kind == b->kind && a->def == b->def && a->value == b->value && a->args.size() == b->args.size();
}

}  // namespace

Ty Solver::fresh(VariableKind kind) {
    variables_.push_back({nullptr, kind});
    return types_.variable(variables_.size() - 1);
}

Tys Solver::fresh_args(Def* def, List<Ty> given) {
    Tys args(given);
    while (args.size() < generics_of(program_, def).identity.size()) args.push_back(fresh());
    return args;
}

Ty Solver::resolve_variables(Ty type) {
    type = shallow(type);
    if (!type->has(kHasVariable) || type->is(TyKind::Variable)) return type;
    return types_.map(type, [&](Ty arg) { return resolve(arg); });
}

bool Solver::unify_distinct(Ty a, Ty b) {
    const Snapshot before = snapshot();
    if (unify_parts(resolve(a), resolve(b))) return true;
    rollback(before);
    return false;
}

void Solver::infer_one_lane(Ty wanted, Ty given) {
    wanted = shallow(wanted);
    if (wanted->is(TyKind::Vector) && is_unknown(wanted->args[1]) && scalar_class(given) != ScalarClass::None)
        unify(wanted->args[1], types_.value(1));
}

Tys Solver::open_args(Def* def) { return {generics_of(program_, def).identity.size(), nullptr}; }

bool Solver::match(Ty declared, Tys& args, Ty type, Span span) {
    if (declared->is(TyKind::Param) && declared->bits() < args.size()) {
        Ty& arg = args[declared->bits()];
        if (arg == nullptr) arg = type;
        return unify(arg, type);
    }
    // Only resolving shows that a vector has turned out to be a scalar.
    type = shallow(type);
    if (type->is(TyKind::Vector)) type = resolve(type);
    if (has_fixed_head(declared) && has_fixed_head(type)) {
        if (!has_same_head(declared, type)) return false;
        for (size_t i = 0; i < type->args.size(); ++i) {
            if (!match(declared->args[i], args, type->args[i], span)) return false;
        }
        return true;
    }
    any_part(declared, [&](Ty part) {
        if (part->is(TyKind::Param) && part->bits() < args.size() && args[part->bits()] == nullptr)
            args[part->bits()] = fresh();
        return false;
    });
    return unify(instantiate(declared, args, span), type);
}

void Solver::close_args(Tys& args) {
    for (Ty& arg : args) {
        if (arg == nullptr) arg = fresh();
    }
}

bool Solver::unify_parts(Ty a, Ty b) {
    a = shallow(a);
    b = shallow(b);
    if (a == b) return true;
    if (a->is(TyKind::Variable) && b->is(TyKind::Variable)) {
        // The vaguer or the younger gives way, which keeps chains of variables short.
        const bool keeps_a = kind_of(a) == kind_of(b) ? a->value < b->value : kind_of(b) == VariableKind::Any;
        return keeps_a ? bind(b, a) : bind(a, b);
    }
    if (a->is(TyKind::Variable)) return bind(a, b);
    if (b->is(TyKind::Variable)) return bind(b, a);
    if (a->is(TyKind::Error) || b->is(TyKind::Error)) {
        poison(a);
        poison(b);
        return true;
    }
    // `?N + 1` may yet turn out to be 5.
    if ((is_unevaluated(a) && a->has(kHasVariable)) || (is_unevaluated(b) && b->has(kHasVariable))) {
        pending_.push_back({{a, b}, span_ ? span_ : program_.current_span});
        return true;
    }
    if (!has_same_head(a, b)) return false;
    for (size_t i = 0; i < a->args.size(); ++i) {
        if (!unify_parts(a->args[i], b->args[i])) return false;
    }
    return true;
}

bool Solver::bind(Ty variable, Ty type) {
    const VariableKind kind = kind_of(variable);
    if (kind != VariableKind::Any && !type->is(TyKind::Error) &&
        scalar_class(type) != (kind == VariableKind::Integer ? ScalarClass::Integer : ScalarClass::Float)) {
        return false;
    }
    type = resolve(type);
    if (type->has(kHasVariable) && any_part(type, [&](Ty part) { return part == variable; })) return false;
    variables_[static_cast<size_t>(variable->value)].value = type;
    bound_.push_back(static_cast<uint32_t>(variable->value));
    oldest_bound_ = std::min(oldest_bound_, bound_.back());
    return true;
}

void Solver::poison(Ty type) {
    type = shallow(type);
    if (is_unknown(type)) bind(type, types_.error);
    if (!type->has(kHasVariable)) return;
    for (const Ty arg : type->args) poison(arg);
}

void Solver::rollback(Snapshot snapshot) {
    for (; bound_.size() > snapshot.bound; bound_.pop_back()) variables_[bound_.back()].value = nullptr;
    for (; cached_.size() > snapshot.cached; cached_.pop_back()) selections_[cached_.back()] = {};
    pending_.resize(snapshot.pending);
}

}  // namespace umber::sema
