// Asks the checker of a body, stopped at some point, what could be written there. So completion offers exactly what
// would compile.
#pragma once

#include "frontend/sema/body/checker.h"

namespace umber::sema {

class BodyProbe {
public:
    explicit BodyProbe(BodyChecker& checker) : checker_(checker) {}

    Solver& solver() const { return checker_.solver_; }
    /// Innermost last.
    List<Local*> visible_locals() const { return checker_.visible_; }
    /// Null if the type cannot be dereferenced.
    Ty deref(Ty type) const { return checker_.deref_type(type, {}); }

    /// What `value.name()` would call, or null.
    Def* method(Ty receiver, Symbol name) const {
        return solver().probe([&] {
            const BodyChecker::Method found = checker_.find_method(receiver, {name, {}});
            Ty subject = receiver;
            for (uint32_t step = 0; step < found.derefs; ++step) subject = deref(subject);
            return overload(found.member.def, subject);
        });
    }

    /// What `Type::name` would mean, or null.
    Def* associated(Ty type, Symbol name) const {
        return solver().probe([&] { return overload(checker_.find_associated(type, {name, {}}).def, type); });
    }

private:
    Def* overload(Def* def, Ty subject) const {
        if (def == nullptr || !def->is_math) return def;
        const Ty lanes = subject->is(TyKind::Vector) ? subject->args[1] : checker_.types_.value(1);
        const Ty chosen = checker_.choose_overload(def, subject, lanes);
        return chosen != nullptr ? chosen->def : nullptr;
    }

    BodyChecker& checker_;
};

}  // namespace umber::sema
