// What a device reported, as the plain values and text that leave the library.
#pragma once

#include "backends/interpreter/report.h"
#include "tools/lib/runner.h"

namespace umber::runner {

/// Adds to `result`'s faults and printed lines, and sets its status if there is a fault. A place that is faulty in
/// several invocations, or by way of several calls, is reported once. `origin`, if any, has the sources: the stages of
/// a draw may come from different compilations.
void add_report(interpreter::Report report, const Output* origin, const CompileResult& program, RunResult& result);

}  // namespace umber::runner
