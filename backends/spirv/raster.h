// What vertices tell the rasterizer, and what fragments ask of it.
#pragma once

#include "backends/spirv/sections.h"
#include "ir/module.h"

namespace umber::spirv {

/// Called once for each variable.
void decorate_for_rasterizer(const ir::Global& global, Word variable, Sections& sections);
/// Called once for each `#[per_vertex]` input of a fragment shader.
void decorate_per_vertex_input(Word variable, Sections& sections);
/// Requires what `stage` needs to use the global, if it is a builtin.
void require_builtin(const ir::Global& global, ir::Stage stage, Sections& sections);

void declare_fragment_modes(const ir::Module& module, const ir::EntryPoint& entry, Word id, Sections& sections);

/// Whether any of the entry points reaches a `demote`.
bool may_demote(const ir::Module& module, List<ir::EntryPoint> entries);

}  // namespace umber::spirv
