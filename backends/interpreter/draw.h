// The graphics pipeline around two interpreted stages.
#pragma once

#include "backends/device/device.h"
#include "backends/interpreter/options.h"
#include "backends/interpreter/report.h"

namespace umber::interpreter {

/// Shades each vertex once for each instance, and every fragment, even a hidden one: the depth test comes last. What
/// faults draws nothing, and passing the step limit ends the draw.
Frame draw(const device::DrawJob& job, device::Resources& resources, const Options& options, Report& vertex_report,
           Report& fragment_report);

}  // namespace umber::interpreter
