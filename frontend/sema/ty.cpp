#include "frontend/sema/ty.h"

#include <algorithm>
#include <bit>

#include "frontend/sema/def.h"
#include "frontend/sema/limits.h"
#include "ir/support/format.h"

namespace umber::sema {
namespace {

uint8_t own_flags(TyKind kind) {
    switch (kind) {
        case TyKind::Error: return kHasError;
        case TyKind::Param: return kHasParam;
        case TyKind::Projection:
        case TyKind::Const: return kHasAlias;
        case TyKind::Opaque: return kHasOpaque;
        default: return 0;
    }
}

uint8_t tag_of(uint32_t hash) { return static_cast<uint8_t>(hash >> 24 | 1); }

bool has_same_parts(const TyNode& a, const TyNode& b) {
    if (a.kind != b.kind || a.def != b.def || a.value != b.value || a.args.size() != b.args.size()) return false;
    for (size_t i = 0; i < a.args.size(); ++i) {
        if (a.args[i] != b.args[i]) return false;
    }
    return true;
}

}  // namespace

[[gnu::always_inline]] inline Ty TyIndex::find(const TyNode& wanted) const {
    if (mask_ == 0) return nullptr;
    const uint8_t tag = tag_of(wanted.hash);
    for (size_t at = wanted.hash & mask_; tags_[at] != 0; at = (at + 1) & mask_) {
        if (tags_[at] == tag && has_same_parts(*types_[at], wanted)) return types_[at];
    }
    return nullptr;
}

void TyIndex::insert(Ty type) {
    constexpr size_t kFirstSlots = 1024;
    if (room_ == 0) rebuild(std::max(kFirstSlots, 4 * types_.size()), 0);
    place(type);
}

void TyIndex::drop(uint8_t flags) {
    const auto kept = std::ranges::count_if(types_, [&](Ty type) { return type != nullptr && !type->has(flags); });
    rebuild(std::bit_ceil(2 * static_cast<size_t>(kept) + 2), flags);
}

void TyIndex::rebuild(size_t slots, uint8_t dropped_flags) {
    const std::vector<Ty> old = std::exchange(types_, std::vector<Ty>(slots));
    tags_ = std::vector<uint8_t>(slots);
    mask_ = slots - 1;
    room_ = slots / 2;
    for (const Ty type : old) {
        if (type != nullptr && !type->has(dropped_flags)) place(type);
    }
}

void TyIndex::place(Ty type) {
    size_t at = type->hash & mask_;
    while (tags_[at] != 0) at = (at + 1) & mask_;
    types_[at] = type;
    --room_;
    tags_[at] = tag_of(type->hash);
}

const TyTable::Basics* TyTable::make_basics() {
    Tys scalars{make(TyKind::Bool)};
    for (const TyKind kind : {TyKind::Signed, TyKind::Unsigned, TyKind::Float}) {
        for (uint32_t bits = kind == TyKind::Float ? 16 : 8; bits <= 64; bits *= 2)
            scalars.push_back(number(kind, bits));
    }
    Basics* basics = arena_.make(Basics{make(TyKind::Error),
                                        make(TyKind::Never),
                                        scalars[0],
                                        tuple({}),
                                        number(TyKind::Signed, 32),
                                        number(TyKind::Unsigned, 32),
                                        number(TyKind::Float, 32),
                                        {},
                                        {}});
    for (uint32_t count = 0; count <= kMostLanes; ++count) basics->values[count] = make(TyKind::Value, nullptr, count);
    for (const Ty scalar : scalars) {
        for (uint32_t lanes = 2; lanes <= kMostLanes; ++lanes) {
            basics->vectors[scalar->id][lanes - 1] =
                intern(TyKind::Vector, nullptr, 0, std::array{scalar, basics->values[lanes]});
        }
    }
    return basics;
}

Ty TyTable::make(TyKind kind, Def* def, int64_t value, List<Ty> args) {
    switch (kind) {
        case TyKind::Vector: return vector(args[0], args[1]);
        case TyKind::Sum: return normal_sum(args);
        case TyKind::Product: return normal_product(value, args);
        case TyKind::Arithmetic: return fold_arithmetic(static_cast<ast::BinaryOp>(value), args);
        default: return intern(kind, def, value, args);
    }
}

void TyTable::forget_variables() {
    index_.drop(kHasVariable);
    variables_ = std::vector<Ty>();
}

/// Each table has variables of its own, so no type with one is ever looked for in a base.
Ty TyTable::add_variable() {
    constexpr size_t kExpectedVariables = 64;
    variables_.reserve(kExpectedVariables);
    const TyNode node{TyKind::Variable, kHasVariable, 1, 1, next_id_++, 0, nullptr, size32(variables_), {}};
    return variables_.emplace_back(arena_.make(node));
}

Ty TyTable::intern(TyKind kind, Def* def, int64_t value, List<Ty> args) {
    constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = (static_cast<uint64_t>(value) << 8 | static_cast<uint8_t>(kind)) * kMultiplier;
    if (def != nullptr) hash = (hash + def->id) * kMultiplier;
    uint32_t newest_arg = 0;
    for (const Ty arg : args) {
        hash = (std::rotl(hash, 32) + arg->id) * kMultiplier;
        newest_arg = std::max(newest_arg, arg->id);
    }
    TyNode node{kind, 0, 1, 1, 0, static_cast<uint32_t>(hash_mix(hash, hash >> 32)), def, value, args};
    if (const Ty known = index_.find(node)) return known;
    for (const TyTable* layer = this; newest_arg < layer->first_id_; layer = layer->base_) {
        const bool is_library = layer->base_->base_ == nullptr;
        if (is_library && def != nullptr && !def->is_library) break;
        if (const Ty known = layer->base_->index_.find(node)) return known;
    }

    node.flags = own_flags(kind);
    for (const Ty arg : args) {
        node.flags |= arg->flags;
        node.depth = std::max(node.depth, static_cast<uint16_t>(arg->depth + 1));
        node.nodes += arg->nodes;
        if (node.nodes > kMaxTypeNodes) throw LimitExceeded{format("a type has more than {} parts", kMaxTypeNodes)};
    }
    if (node.depth > kMaxTypeDepth) throw LimitExceeded{format("a type is nested more than {} deep", kMaxTypeDepth)};
    node.id = next_id_++;
    node.args = arena_.copy(args);
    const Ty added = arena_.make(node);
    index_.insert(added);
    return added;
}

Ty TyTable::substitute_parts(Ty type, List<Ty> args) {
    return map(type, [&](Ty arg) { return substitute(arg, args); });
}

}  // namespace umber::sema
