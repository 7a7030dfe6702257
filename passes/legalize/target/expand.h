// Replaces single instructions by what they mean in simpler ones.
#pragma once

#include "passes/legalize/target/expression.h"
#include "passes/legalize/target/helpers.h"

namespace umber::passes {

/// Gives the value that stands for `inst`, or none to keep it. It sees no structure and no call.
using Expansion =
    std::function<ir::Value(ir::Builder& builder, Helpers& helpers, const ir::Inst& inst, List<ir::Value> operands)>;

enum class Rounds : uint8_t { One, UntilDone };

/// Applies `expansion` throughout a module, and perhaps again to what that makes. Returns whether the module changed.
bool expand(ir::Module& module, Rounds rounds, const Expansion& expansion);

}  // namespace umber::passes
