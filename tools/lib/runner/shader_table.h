#pragma once

#include <functional>

#include "backends/device/trace_job.h"
#include "tools/lib/runner.h"

namespace umber::runner {

struct ShaderTable {
    device::TraceJob job;
    std::vector<Selection> entries;  ///< Each once.
};

/// Finds the entry points that a trace's records name, and fills in the records' data and the tables that are empty.
ShaderTable resolve_table(const CompileResult& program, const Trace& trace,
                          const std::function<device::Shader(const Selection&)>& shader_of);

}  // namespace umber::runner
