#pragma once

#include "frontend/lower/instantiator.h"

namespace umber::lower {

class SourceRecorder;

/// Adds the entry points that the request asks for to the module, with all that they call. The interfaces of the
/// others are declared too, because a file's graphics stages are numbered together. The recorder may be null.
void lower_entry_points(Instantiator& instantiator, SourceRecorder* recorder);

/// Evaluates the program's constants that are not generic, which is what makes a static check fail.
void evaluate_constants(Instantiator& instantiator);

/// Lowers the program's functions that are not generic and that nothing has reached, for their errors.
void lower_unreached_functions(Instantiator& instantiator);

}  // namespace umber::lower
