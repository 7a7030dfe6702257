// Which functions a build of one entry point checks. It goes by what bodies name, not by what lowering keeps of them,
// so that no error depends on a constant's value or on a generic argument.
#include "frontend/sema/check_body.h"
#include "frontend/sema/check_items.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

bool is_entry_point(const Def& def) { return def.is(DefKind::Function) && stage_attribute(def) != nullptr; }

class Reach {
public:
    explicit Reach(Program& program) : program_(program), entry_(program.symbols.find(program.request.entry)) {
        const auto is_named = [&](Def& def) {
            return def.name == entry_ && is_entry_point(def) && generics_of(program, &def).identity.empty();
        };
        for (size_t i = 0; entry_ && !is_entry_named_ && i < program.defs.size(); ++i)
            is_entry_named_ = is_named(program.defs[i]) && program.defs[i].is_within(program.root());
    }

    void run() {
        // A body may declare further items, or read a package.
        for (size_t next = 0; next < program_.defs.size(); check_items(program_)) {
            for (; next < program_.defs.size(); ++next) {
                if (is_root(program_.defs[next])) add(&program_.defs[next]);
            }
            for (; followed_ < reached_.size(); ++followed_) follow(reached_[followed_]);
        }
    }

private:
    bool is_root(Def& def) {
        if (def.is(DefKind::Const)) return def.body.value != nullptr;
        if (!def.is(DefKind::Function)) return false;
        // Only lowering knows which entry point an export, a path or an instance stands for.
        if (is_entry_point(def)) return def.name == entry_ || !is_entry_named_;
        // Operators, loops and the code of other packages call these without the program naming them.
        const Ty trait = def.is_member_of(DefKind::Impl) ? trait_of(program_, def.parent) : nullptr;
        return trait != nullptr && trait->is(TyKind::Trait) && !trait->def->is_within(program_.root());
    }

    void add(Def* def) {
        if (def->is_within(program_.root()) && !std::exchange(is_reached_[def->id], true)) reached_.push_back(def);
    }

    void follow(Def* def) {
        if (waits_to_be_reached(program_, *def)) check_signature(program_, def);
        if (const Body* body = body_of(program_, def)) {
            for (const Body::Reference& reference : body->references) add(reference.def);
        }
        if (!def->is(DefKind::Function) || !def->is_member_of(DefKind::Trait)) return;
        for (Def* impl : impls_of(program_, def->parent, generics_of(program_, def->parent).identity[0])) {
            Def* own = find_member(program_, impl, def->name, Namespace::Value);
            if (own != nullptr && own->is(DefKind::Function)) add(own);
        }
    }

    Program& program_;
    Symbol entry_;
    bool is_entry_named_ = false;
    WordMap<bool> is_reached_;  ///< By id.
    std::vector<Def*> reached_;
    size_t followed_ = 0;
};

}  // namespace

bool waits_to_be_reached(const Program& program, const Def& def) {
    return !program.checks_every_body && def.is(DefKind::Function) && !function_syntax(&def).may_declare &&
           stage_attribute(def) == nullptr && def.is_within(program.root());
}

void check_reached_functions(Program& program) { Reach(program).run(); }

}  // namespace umber::sema
