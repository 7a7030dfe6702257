#pragma once

#include "ir/module.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

enum class Nest : uint8_t {
    AllExits,
    BlockExits,  ///< Only those for which a text language has no statement: not `return`, nor a loop's exits.
};

/// Turns early exits into plain `if`/`else`, so that blocks dissolve and few exits leave more than one construct:
///
///     block { if c { A; break block }; B }    becomes    if c { A } else { B }
///
/// The same goes for an early `continue` or `return`, and for an exit from within a loop to where the loop's own end
/// leads. No instruction is duplicated. Returns whether anything changed.
bool nest_guards(ir::Module& module, ir::Function& function, const ControlFlow& flow, Nest which = Nest::AllExits);

}  // namespace umber::passes
