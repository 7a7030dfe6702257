#pragma once

#include <functional>

#include "ir/debug_places.h"
#include "ir/module.h"

namespace umber::passes {

enum class Inline : uint8_t {
    ByCost,
    /// Also what has few callers and a moderate size, since only a caller can prove the checks on its arguments.
    ForProofs,
    Everything,
    /// By cost, but not the user's functions unless they ask for it, nor the library's larger functions on numbers.
    Plumbing,
};

/// Inlines the calls that are worth it: to a function that is called once, is small, or asks for it. Pointer and
/// constant arguments make a larger one worth it. A budget bounds the growth, so that a hint cannot make a call tree
/// explode, and a call stays if its body would nest too deeply.
///
/// `simplify` is called once for each function that is left to be called, and for each small one before it is
/// inlined, so that its cost is what it really costs. Functions that are no longer called stay in the module.
void inline_calls(ir::Module& module, Inline which, const std::function<void(ir::FunctionId)>& simplify,
                  ir::DebugPlaces* places = nullptr);

}  // namespace umber::passes
