// Holds the results of a run to what its case expects. Each check throws `harness::Failure`.
#pragma once

#include "tests/conformance/case.h"

namespace umber::conformance {

/// Of a buffer, image or target.
const Bytes& contents(const RunResult& result, const std::string& name);

void check_results(const RunResult& result, const Run& run, double least_tolerance = 0);
/// The faults and printed lines of a debug build.
void check_reports(const RunResult& result, const Run& run);

}  // namespace umber::conformance
