#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Memory that no other area overlaps: a variable, a pointer parameter, a global, or all storage buffers together
/// with all that addresses reach.
using Area = uint32_t;
/// The area of no pointer.
inline constexpr Area kNoArea = UINT32_MAX;

Area area_of(const ir::Module& module, const ir::Body& body, ir::Value pointer);

/// Whether two paths from one root part at different fields or constant indices.
bool are_apart(const ir::Module& module, const ir::Body& body, ir::Value first, ir::Value second);

inline bool may_overlap(const ir::Module& module, const ir::Body& body, ir::Value first, ir::Value second) {
    return area_of(module, body, first) == area_of(module, body, second) && !are_apart(module, body, first, second);
}

/// Whether the pointer leads into `#[coherent]` memory, whose loads stay in their loops and whose stores all stay.
bool is_coherent(const ir::Module& module, const ir::Body& body, ir::Value pointer);

}  // namespace umber::passes
