// `#[test]` functions and the attributes that go with them.
#pragma once

#include "frontend/sema/program.h"

namespace umber::sema {

/// Whether `cfg(test)` holds in a scope: only in the program's own code, and only when its tests are compiled.
bool has_tests_enabled(Program& program, const Def* scope);

/// Reports a `#[test]` function that cannot be run as one, and test attributes on any other.
void check_test(Program& program, Def* function);

/// Nothing unless the function is a test that can be run.
std::optional<frontend::Test> as_test(Program& program, Def* function);

}  // namespace umber::sema
