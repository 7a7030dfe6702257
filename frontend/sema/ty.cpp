#include "frontend/sema/ty.h"

#include <algorithm>
#include <functional>

#include "frontend/sema/def.h"
#include "frontend/sema/limits.h"
#include "ir/support/format.h"

namespace umber::sema {
namespace {

uint8_t own_flags(TyKind kind) {
    switch (kind) {
        case TyKind::Error: return kHasError;
        case TyKind::Param: return kHasParam;
        case TyKind::Variable: return kHasVariable;
        case TyKind::Projection:
        case TyKind::Const: return kHasAlias;
        case TyKind::Opaque: return kHasOpaque;
        default: return 0;
    }
}

}  // namespace

Ty TyTable::make(TyKind kind, Def* def, int64_t value, List<Ty> args) {
    switch (kind) {
        case TyKind::Vector:
            if (args[1]->is(TyKind::Value) && args[1]->value == 1) return args[0];
            break;
        case TyKind::Sum: return normal_sum(args);
        case TyKind::Product: return normal_product(value, args);
        case TyKind::Arithmetic: return fold_arithmetic(static_cast<ast::BinaryOp>(value), args);
        default: break;
    }
    return intern(kind, def, value, args);
}

[[gnu::always_inline]] inline Ty TyTable::find(uint64_t hash, const TyNode& wanted) const {
    const uint32_t known = index_.find(hash, [&](uint32_t at) {
        const TyNode& node = *nodes_[at];
        if (node.kind != wanted.kind || node.def != wanted.def || node.value != wanted.value) return false;
        // With a predicate this stays a loop, which for so few is cheaper than the call to `memcmp`.
        return std::equal(node.args.begin(), node.args.end(), wanted.args.begin(), wanted.args.end(), std::equal_to());
    });
    return known != HashIndex::kAbsent ? nodes_[known] : nullptr;
}

Ty TyTable::intern(TyKind kind, Def* def, int64_t value, List<Ty> args) {
    uint64_t hash = hash_mix(pair_key(static_cast<uint32_t>(kind), def != nullptr ? def->id : 0), 0);
    hash = hash_mix(hash, static_cast<uint64_t>(value));
    uint32_t newest_arg = 0;
    for (const Ty arg : args) {
        hash = hash_mix(hash, arg->id);
        newest_arg = std::max(newest_arg, arg->id);
    }
    TyNode node{kind, own_flags(kind), 1, 1, first_id_ + size32(nodes_), def, value, args};
    // A base's variables were all resolved, so nothing there can tell its own from ours.
    for (const TyTable* layer = this; kind != TyKind::Variable && newest_arg < layer->first_id_; layer = layer->base_) {
        const bool is_library = layer->base_->base_ == nullptr;
        if (is_library && def != nullptr && !def->is_library) break;
        if (const Ty known = layer->base_->find(hash, node)) return known;
    }
    if (const Ty known = find(hash, node)) return known;

    node.args = arena_.copy(args);
    for (const Ty arg : args) {
        node.flags |= arg->flags;
        node.depth = std::max(node.depth, static_cast<uint16_t>(arg->depth + 1));
        node.nodes += arg->nodes;
        if (node.nodes > kMaxTypeNodes) throw LimitExceeded{format("a type has more than {} parts", kMaxTypeNodes)};
    }
    if (node.depth > kMaxTypeDepth) throw LimitExceeded{format("a type is nested more than {} deep", kMaxTypeDepth)};
    index_.insert(hash, size32(nodes_));
    nodes_.push_back(arena_.make(node));
    return nodes_.back();
}

Ty TyTable::substitute(Ty type, List<Ty> args) {
    if (!type->has(kHasParam)) return type;
    if (type->is(TyKind::Param)) {
        const auto index = static_cast<size_t>(type->value);
        return index < args.size() ? args[index] : type;
    }
    return map(type, [&](Ty arg) { return substitute(arg, args); });
}

}  // namespace umber::sema
