// Copies a body through a `Builder`, which folds as it goes. Every transforming pass is this loop with some
// instructions treated differently:
//
//     Builder builder(module);
//     Rewriter rewriter(builder, function.body);
//     for (InstId id = rewriter.first(kOps); id; id = rewriter.next(id, kOps)) {
//         if (is_interesting(id)) rewriter.replace(id, ...); else rewriter.copy(id);
//     }
//     function.body = builder.finish();
//
// Several rewriters may share a builder, which is how a callee is inlined. An instruction that was simplified when it
// was made is only simplified again near a change, so most of a body costs little more than moving it.
#pragma once

#include "ir/builder.h"
#include "ir/op_set.h"

namespace umber::ir {

class Rewriter {
public:
    Rewriter(Builder& builder, const Body& source);

    /// Walks the source and gives the builder each instruction's span and flags. The walk passes over `Nop`, `Carried`
    /// and `Result`, and, while the builder is unreachable, over the rest of the region. It ends with none.
    InstId first();
    InstId next(InstId current);
    /// The same walk, but it only stops at `stops`, and copies what lies between them. That is much the faster way.
    InstId first(OpSet stops) { return copy_until(InstId(0), stops); }
    InstId next(InstId current, OpSet stops) { return copy_until(InstId(current.index + 1), stops); }
    InstId copy_until(InstId from, OpSet stops);

    /// Copies any instruction with its operands mapped. A `Loop` maps its carried values and an `End` its results.
    void copy(InstId id);
    /// The new value inherits the name of the `let`.
    void replace(InstId id, Value value);
    /// What an operand of the source has become.
    Value map(Value value) const { return value.inst() ? images_[value.inst()].value : value; }
    Values map_operands(InstId id) const;

    /// For passes that open a construct themselves, or add values to a `Break`.
    Label label(InstId opener) const { return Label(images_[opener].value.bits()); }
    void set_label(InstId opener, Label label) { images_[opener].value = InstId(label.index); }

private:
    /// What an instruction of the source has become.
    struct Image {
        Value value;  ///< An opener has none, and keeps its label here.
        /// How many instructions lie between the value and the nearest that the copy has changed, up to the number
        /// that simplification looks through. All ones if there is no such instruction.
        uint32_t distance = UINT32_MAX;
    };

    InstId seek(uint32_t from);
    void copy_operation(InstId id, uint16_t flags);
    void copy_one_operation(InstId id);
    void simplify_operation(InstId id, uint16_t flags, List<Value> operands, uint32_t distance);
    void copy_structure(InstId id);
    void replace_all(IdRange<InstId> ids, List<Value> values);

    Builder& builder_;
    const Body& source_;
    IdVector<InstId, Image> images_;
};

}  // namespace umber::ir
