#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Which functions do more than compute their result: write memory that outlives them, synchronise, or never return.
class Effects {
public:
    /// Until it is analysed, a function is taken to have effects.
    explicit Effects(const ir::Module& module) : module_(module), is_effect_free_(module.functions.size()) {}

    /// Goes by what is known of its callees, so analyse those first.
    void analyze(ir::FunctionId function);
    bool has_effects(ir::FunctionId function) const { return !is_effect_free_[function.index]; }

private:
    const ir::Module& module_;
    std::vector<bool> is_effect_free_;
};

/// Whether an instruction's value depends on its operands alone: it is pure, or loads from memory that never changes.
bool is_repeatable(const ir::Module& module, const ir::Body& body, ir::InstId id);

}  // namespace umber::passes
