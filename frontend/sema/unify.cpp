#include "frontend/sema/signatures.h"
#include "frontend/sema/solver.h"

namespace umber::sema {
namespace {

bool is_unevaluated(Ty type) { return type->kind >= TyKind::Const; }

}  // namespace

Ty Solver::fresh(VariableKind kind) {
    if (variables_.empty()) {
        constexpr size_t kExpectedVariables = 32;
        variables_.reserve(kExpectedVariables);
        bound_.reserve(kExpectedVariables);
    }
    const Ty variable = types_.make(TyKind::Variable, nullptr, static_cast<int64_t>(variables_.size()));
    variables_.push_back({nullptr, variable, kind});
    return variable;
}

Tys Solver::fresh_args(Def* def, List<Ty> given) {
    Tys args(given);
    while (args.size() < generics_of(program_, def).identity.size()) args.push_back(fresh());
    return args;
}

Ty Solver::shallow(Ty type) const {
    while (type->is(TyKind::Variable)) {
        const Ty value = variables_[static_cast<size_t>(type->value)].value;
        if (value == nullptr) break;
        type = value;
    }
    return type;
}

Ty Solver::resolve(Ty type) {
    if (!type->has(kHasVariable)) return type;
    type = shallow(type);
    return type->has(kHasVariable) ? types_.map(type, [&](Ty arg) { return resolve(arg); }) : type;
}

bool Solver::is_unknown(Ty type) const {
    type = shallow(type);
    return type->is(TyKind::Variable) && kind_of(type) == VariableKind::Any;
}

bool Solver::unify(Ty a, Ty b) {
    if (a == b) return true;
    const Snapshot before = snapshot();
    if (unify_parts(resolve(a), resolve(b))) return true;
    rollback(before);
    return false;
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
    if (a->kind != b->kind || a->def != b->def || a->value != b->value || a->args.size() != b->args.size())
        return false;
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
