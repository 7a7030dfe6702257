#pragma once

#include "ir/module.h"
#include "ir/support/diagnostics.h"

namespace umber::passes {

/// How many calls an error lists. It is enough to get from any place in the standard library to the user's code.
inline constexpr size_t kMaxChainLength = 64;

/// An error in the standard library is shown at the user's call, so each call of a faulty function deserves a visit of
/// its own. This many get one; without a limit the work would follow the call tree.
inline constexpr uint32_t kMaxRepeatedVisits = 256;

/// What messages call an instruction.
inline std::string_view operation_name(const ir::Module& module, const ir::Inst& inst) {
    return ir::is_declared(inst.op) ? module.names.text(module.declarations[inst.declaration()].name)
                                    : ir::info(inst.op).text;
}

/// Adds a call in `caller` to the chain of calls that led to an error.
inline void add_call(Diagnostic& diagnostic, const ir::Module& module, ir::FunctionId caller, ir::InstId call) {
    const ir::Body& body = module.functions[caller].body;
    const Symbol callee = module.functions[body[call].callee()].name;
    diagnostic.via(body.spans[call], format("in this call to `{}`", module.names.text(callee)));
}

}  // namespace umber::passes
