#pragma once

#include "backends/device/device.h"
#include "backends/interpreter/options.h"
#include "backends/interpreter/report.h"

namespace umber::interpreter {

/// Runs the workgroups one after another, x fastest. An invocation that faults stops, and its workgroup does at the
/// next barrier; passing the step limit ends the job.
void dispatch(const device::Shader& shader, std::array<uint32_t, 3> groups, device::Resources& resources,
              const Options& options, Report& report);

}  // namespace umber::interpreter
