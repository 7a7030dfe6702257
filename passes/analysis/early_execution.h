// Whether an instruction may run earlier than it stands.
#pragma once

#include "ir/module.h"

namespace umber::passes {

/// Whether a value of this type may be computed early. An aggregate would hold too many registers meanwhile, and
/// NVIDIA's driver crashes on some loops that carry bools from before them.
bool can_be_held(const ir::Module& module, ir::TypeId type);

/// Whether an instruction can do no harm where it was not asked for: it is pure, and cannot fault or leave an array.
bool is_harmless(const ir::Module& module, const ir::Body& body, ir::InstId id);

/// Whether an invocation at `first` is sure to get to `last`, in the same region. False if they are far apart.
bool always_reaches(const ir::Body& body, ir::InstId first, ir::InstId last);

}  // namespace umber::passes
