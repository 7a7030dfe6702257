#pragma once

#include "ir/module.h"
#include "passes/specialize/known_block.h"

namespace umber::passes {

/// Makes each load from the blocks give the known bytes, whatever the block holds there when the shader runs. Under an
/// index that is chosen at run time, they come from a constant table or through `select`s. Only visits the functions
/// that the entry points still reach, and gives those that it changed.
std::vector<ir::FunctionId> fold_known_blocks(ir::Module& module, List<KnownBlock> blocks);

}  // namespace umber::passes
