// Finds the impls and the members that may apply to a type, without trying those of every other type.
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

/// A list of impls or their members, less those of structs and enums other than `self`. The list may only grow.
Candidates narrow_by_type(Program& program, const LayeredMap<SmallVector<Def*, 2>>& lists, uint32_t key, Ty self) {
    constexpr size_t kFewestToSort = 8;
    Candidates narrowed;
    const SmallVector<Def*, 2>* all = lists.find(key);
    if (all == nullptr) return narrowed;
    if (all->size() < kFewestToSort || self->kind >= TyKind::Projection || self->is(TyKind::View)) {
        narrowed.append(*all);
        return narrowed;
    }
    const uint32_t list = key << 1 | (&lists == &program.impls ? 1U : 0U);
    const auto sorted = [&] {
        const uint32_t* count = program.sorted_candidates.find(list);
        return count != nullptr ? *count : 0;
    };
    // Resolving a type may move the list.
    for (; sorted() < all->size(); all = lists.find(key)) {
        Def* candidate = (*all)[program.sorted_candidates[list]++];
        Def* owner = candidate->is(DefKind::Impl) ? candidate : candidate->parent;
        const bool has_type = owner->is(DefKind::Impl) && owner->type.progress != Progress::Started;
        const Ty type = has_type ? type_of(program, owner) : program.types.error;
        program.candidates_by_type[pair_key(list, type->is(TyKind::Adt) ? type->def->id : 0)].push_back(candidate);
    }
    const auto add = [&](uint32_t type) {
        if (const auto* candidates = program.candidates_by_type.find(pair_key(list, type)))
            narrowed.append(*candidates);
    };
    add(0);
    if (self->is(TyKind::Adt)) add(self->def->id);
    return narrowed;
}

}  // namespace

Candidates impls_of(Program& program, Def* trait, Ty self) {
    while (program.indexed_impls < program.trait_impls.size()) {
        Def* impl = program.trait_impls[program.indexed_impls++];
        Def* named = resolve_path(program, impl, *impl->item->as<ast::ImplItem>().trait, Namespace::Type).def;
        program.impls[named->id].push_back(impl);
    }
    return narrow_by_type(program, program.impls, trait->id, self);
}

Candidates members_named(Program& program, Symbol name, Ty self) {
    return narrow_by_type(program, program.members, name.index, self);
}

void sort_candidates(Program& program) {
    for (size_t i = 0; i < program.defs.size(); ++i) {
        Def& def = program.defs[i];
        if (def.is(DefKind::Trait)) impls_of(program, &def, program.types.unit);
        if (def.name) members_named(program, def.name, program.types.unit);
    }
}

}  // namespace umber::sema
