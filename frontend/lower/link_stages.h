// Checks the entry points of one file against each other, where it is known which follows which.
#pragma once

#include "frontend/lower/instantiator.h"

namespace umber::lower {

struct DeclaredStage {
    const Def* function;
    Symbol name;
    ir::Stage stage;
    std::optional<ir::EntryPoint> point = {};  ///< Without a body. None after an error, and while it is generic.
};

/// A stage follows those that its `#[follows]` names. Without that, if the file has no two entry points of one stage of
/// a draw, it follows the nearest before it.
void link_stages(Instantiator& instantiator, List<DeclaredStage> stages);

}  // namespace umber::lower
