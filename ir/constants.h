// Constants, interned by their bits, so that 0.0 and -0.0 differ and a NaN equals itself.
#pragma once

#include "ir/op.h"
#include "ir/types.h"

namespace umber::ir {

enum class ConstantKind : uint8_t {
    Scalar,
    Composite,  ///< One part per member. Parts may be undefined, but are never specialization constants.
    Zero,       ///< An array or cooperative matrix of zeros, which needs no parts however large it is.
    Undefined,  ///< Any value of the type. An undefined pointer leads nowhere and is never followed.
    Spec,       ///< A scalar that the pipeline may replace. Nothing folds it.
    SpecOp,     ///< Integer arithmetic on specialization constants, as an array length or workgroup size needs.
};

struct Constant {
    ConstantKind kind = ConstantKind::Undefined;
    Op op = Op::Nop;  ///< Of a `SpecOp`.
    TypeId type;
    /// A scalar's bits, zero-extended from its width. For `Spec` and `SpecOp`, the value when nothing is specialized.
    uint64_t bits = 0;
    uint32_t spec_id = 0;
    Symbol name;             ///< Of a `Spec`.
    List<ConstantId> parts;  ///< Members or operands.

    bool is_specialized() const { return kind == ConstantKind::Spec || kind == ConstantKind::SpecOp; }
};

/// References to constants stay valid as the table grows.
class ConstantTable {
public:
    ConstantTable() = default;
    /// Starts with the constants of `base`, which must outlive it.
    explicit ConstantTable(const ConstantTable* base) : constants_(base->constants_), index_(base->index_) {}

    const Constant& operator[](ConstantId id) const { return *constants_[id]; }
    uint32_t size() const { return constants_.size(); }
    /// Copies `constant.parts`. The makers in `Module` put constants in canonical form first; prefer them.
    ConstantId intern(const Constant& constant);
    /// The same for a `Scalar`, which most are.
    ConstantId scalar(TypeId type, uint64_t bits);

private:
    ConstantId add(uint64_t hash, const Constant& constant);

    IdVector<ConstantId, const Constant*> constants_;
    HashIndex index_;
    Arena arena_;
};

}  // namespace umber::ir
