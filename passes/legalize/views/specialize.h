#pragma once

#include "passes/legalize/views/targets.h"

namespace umber::passes::views {

/// Replaces the module's functions by one for each instance that an entry point reaches, in resolved form.
/// The entry points' instances come first in `program.roots`.
void specialize(ir::Module& module, Program& program);

/// Whether an `array_length` asks about an array that has a size.
bool has_known_length(const ir::Module& module, const ir::Body& body, const ir::Inst& array_length);
/// Whether any operand is a constant that is or holds a pointer.
bool has_constant_pointer(const ir::Module& module, const ir::Body& body);

}  // namespace umber::passes::views
