// Sharing a checked program between threads. Its definitions are worked out on demand, so it can be shared only once
// every question has been asked.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

/// Reads and checks all that could yet be asked for of the packages that the program has named.
void check_everything_named(Program& program);

/// After that, and without errors: from now on nothing writes to the program's definitions.
void freeze(Program& program);

}  // namespace umber::sema
