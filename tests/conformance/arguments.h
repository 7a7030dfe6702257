// What a run gives to the resources of its program.
#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

std::vector<const reflect::EntryPoint*> entry_points(const CompileResult& program);

/// Gives a buffer of zeros to each that is expected but not filled.
Arguments complete_arguments(const CompileResult& program, const Run& run);

}  // namespace umber::conformance
