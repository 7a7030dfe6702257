// The host's side of a debug build's report buffer.
#pragma once

#include "tools/lib/runner.h"

namespace umber::runner {

/// What `Runner` binds, unless the arguments have a buffer named `ir::report::kBufferName`.
inline constexpr size_t kReportBufferBytes = size_t{4} << 20;

/// Adds to `result`'s faults and printed lines those of the stages that ran, if they are debug builds. The stages may
/// come from different compilations, each with its own table.
void read_report_buffer(const CompileResult& program, List<Selection> stages, RunResult& result);

}  // namespace umber::runner
