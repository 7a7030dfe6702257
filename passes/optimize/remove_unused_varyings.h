#pragma once

#include "ir/module.h"

namespace umber::passes {

/// For two entry points that are only ever used together, `producer` just before `consumer`. Takes the inputs that the
/// consumer never reads out of its interface, and out of the producer's the outputs that no input is then left for,
/// with their stores. Builtins stay, and so do an input that asks for each sample and an output that its own stage
/// reads. Every other varying keeps its location. Gives the functions that have lost a store, whose value may now be
/// dead.
std::vector<ir::FunctionId> remove_unused_varyings(ir::Module& module, ir::EntryPoint& producer,
                                                   ir::EntryPoint& consumer);

}  // namespace umber::passes
