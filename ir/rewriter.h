// Copies a body through a `Builder`, which folds as it goes. Every transforming pass is this loop with some
// instructions treated differently:
//
//     Builder builder(module);
//     Rewriter rewriter(builder, function.body);
//     for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
//         if (is_interesting(id)) rewriter.replace(id, ...); else rewriter.copy(id);
//     }
//     function.body = builder.finish();
//
// Several rewriters may share a builder, which is how a callee is inlined.
#pragma once

#include "ir/builder.h"

namespace umber::ir {

class Rewriter {
public:
    Rewriter(Builder& builder, const Body& source);

    /// Walks the source and gives the builder each instruction's span and flags. The walk passes over `Nop`, `Carried`
    /// and `Result`, and, while the builder is unreachable, over the rest of the region. It ends with none.
    InstId first();
    InstId next(InstId current);

    /// Copies any instruction with its operands mapped. A `Loop` maps its carried values and an `End` its results.
    void copy(InstId id);
    /// The new value inherits the name of the `let`.
    void replace(InstId id, Value value) {
        values_[id] = value;
        if (source_[id].let_name) builder_.suggest_name(value, source_[id].let_name);
    }
    /// What an operand of the source has become.
    Value map(Value value) const { return value.inst() ? values_[value.inst()] : value; }
    Values map_operands(InstId id) const;

    /// For passes that open a construct themselves, or add values to a `Break`.
    Label label(InstId opener) const { return labels_[opener]; }
    void set_label(InstId opener, Label label) { labels_[opener] = label; }

private:
    InstId seek(uint32_t from);
    void replace_all(IdRange<InstId> ids, List<Value> values);

    Builder& builder_;
    const Body& source_;
    IdVector<InstId, Value> values_;
    IdVector<InstId, Label> labels_;
};

}  // namespace umber::ir
