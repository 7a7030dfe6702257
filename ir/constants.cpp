#include "ir/constants.h"

#include <algorithm>

namespace umber::ir {
namespace {

uint64_t hash_of(const Constant& constant) {
    uint64_t hash = hash_mix(0, pair_key(static_cast<uint32_t>(constant.kind), constant.type.index));
    hash = hash_mix(hash + constant.spec_id + static_cast<uint64_t>(constant.op), constant.bits);
    for (const ConstantId part : constant.parts) hash = hash_mix(hash, part.index);
    return hash;
}

bool are_equal(const Constant& a, const Constant& b) {
    return a.bits == b.bits && a.type == b.type && a.kind == b.kind && a.op == b.op && a.spec_id == b.spec_id &&
           a.name == b.name && std::equal(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end());
}

}  // namespace

ConstantId ConstantTable::intern(const Constant& constant) {
    if (constant.kind == ConstantKind::Scalar) return scalar(constant.type, constant.bits);
    const uint64_t hash = hash_of(constant);
    const uint32_t known =
        index_.find(hash, [&](uint32_t at) { return are_equal(*constants_[ConstantId(at)], constant); });
    return known != HashIndex::kAbsent ? ConstantId(known) : add(hash, constant);
}

ConstantId ConstantTable::scalar(TypeId type, uint64_t bits) {
    const uint64_t hash = hash_mix(pair_key(type.index, 0), bits);
    const uint32_t known = index_.find(hash, [&](uint32_t at) {
        const Constant& other = *constants_[ConstantId(at)];
        return other.bits == bits && other.type == type && other.kind == ConstantKind::Scalar;
    });
    if (known != HashIndex::kAbsent) return ConstantId(known);
    return add(hash, {.kind = ConstantKind::Scalar, .type = type, .bits = bits});
}

ConstantId ConstantTable::add(uint64_t hash, const Constant& constant) {
    constexpr uint32_t kExpectedConstants = 64;
    if (constants_.empty()) {
        constants_.reserve(kExpectedConstants);
        index_.reserve(kExpectedConstants);
    }
    Constant* stored = arena_.make(constant);
    stored->parts = arena_.copy(constant.parts);
    index_.insert(hash, constants_.size());
    return constants_.push(stored);
}

}  // namespace umber::ir
