#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Makes one of the functions that share a name, a signature and a body, as instances of a generic function do when
/// they differ only in what has been erased. Callers that then agree are merged too. Takes a module that has been
/// checked, and returns whether it lost any function, in which case the others have new ids.
bool merge_instances(ir::Module& module);

}  // namespace umber::passes
