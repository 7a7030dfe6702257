// What the tessellation, geometry, task and mesh stages declare of themselves.
#pragma once

#include "backends/spirv/sections.h"

namespace umber::spirv {

/// Writes the execution modes of `entry`, whose function is `id`, and requires its stage's feature.
void declare_primitives(const ir::EntryPoint& entry, Word id, Sections& sections);

/// Marks an input or output that is for a patch or a primitive, rather than a vertex.
void decorate_rate(const ir::Global& global, Word variable, Sections& sections);

}  // namespace umber::spirv
