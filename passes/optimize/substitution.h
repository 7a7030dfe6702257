// Replaces values in place, for passes that only discover that one value equals another. That is cheaper than a
// rebuild, and one `refold` then serves several passes.
#pragma once

#include "ir/module.h"

namespace umber::passes {

class Substitution {
public:
    explicit Substitution(ir::Body& body) : body_(body) {}

    /// `value` must be visible wherever `id` is.
    void replace(ir::InstId id, ir::Value value);
    /// What `value` stands for, after every replacement so far.
    ir::Value operator()(ir::Value value) const {
        if (replacements_.empty()) return value;
        while (value.inst() && replacements_[value.inst()]) value = replacements_[value.inst()];
        return value;
    }
    /// Rewrites the operands, and returns whether any changed.
    bool apply();

private:
    ir::Body& body_;
    IdVector<ir::InstId, ir::Value> replacements_;
};

/// An instruction's operands, to be overwritten.
inline std::span<ir::Value> mutable_operands(ir::Body& body, ir::InstId id) {
    body.insts[id].mark_changed();
    return {body.operand_pool.data() + body[id].first_operand, body[id].operand_count};
}

/// Overwrites one operand, for a pass that looks at more of them than it changes.
inline void set_operand(ir::Body& body, ir::InstId id, size_t index, ir::Value value) {
    mutable_operands(body, id)[index] = value;
}

/// Turns an instruction whose value nothing uses into a `Nop`.
inline void erase_instruction(ir::Body& body, ir::InstId id) {
    body.insts[id] = {.first_operand = body[id].first_operand};
}

/// Copies the body through a `Builder`, which folds and merges what has become foldable or equal.
void refold(ir::Module& module, ir::Function& function);

}  // namespace umber::passes
