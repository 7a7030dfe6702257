#pragma once

#include "tools/lib/runner.h"

namespace umber::conformance {

/// Adds the tests which show that the harness fails a wrong case. `runner` must outlive them.
void add_self_tests(Runner& runner);

}  // namespace umber::conformance
