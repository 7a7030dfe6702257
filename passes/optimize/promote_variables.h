#pragma once

#include "ir/module.h"

namespace umber::passes {

enum class Promote : uint8_t {
    All,
    PointerHolders,  ///< Only variables whose type is or holds a pointer.
};

/// Turns local variables into SSA values, splitting them along the fields and constant indices that the code uses.
/// A part stays in memory, as a variable of its own, if it is indexed dynamically or if its address is used for
/// anything but a load or a store. With `All`, what control flow passes on is split as by `split_aggregates`, which
/// saves a rebuild. The module need not be resolved. Returns whether anything changed; promoting one variable can free
/// another whose address it held.
bool promote_variables(ir::Module& module, ir::Function& function, Promote which);

}  // namespace umber::passes
