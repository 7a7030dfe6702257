// From a `Draw`, which goes by names, to the job of a device.
#pragma once

#include "backends/device/device.h"
#include "tools/lib/runner.h"

namespace umber::runner {

/// `stages` are in the order of the pipeline. The job points into `draw`.
device::DrawJob draw_job(const Draw& draw, std::vector<device::Shader> stages);

/// Whether each stage gives what the next takes. If not, `result` says where.
bool check_stages(const CompileResult& program, List<Selection> stages, RunResult& result);

}  // namespace umber::runner
