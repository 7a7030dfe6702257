// Runs a vertex or fragment shader, a few invocations at a time. The rasteriser sets their inputs and reads their
// outputs.
#pragma once

#include <memory>

#include "backends/device/device.h"
#include "backends/interpreter/interpolation.h"
#include "backends/interpreter/lane_mask.h"
#include "backends/interpreter/options.h"
#include "backends/interpreter/report.h"

namespace umber::interpreter {

class Stage {
public:
    /// Has `options.subgroup_size` lanes. In a fragment shader each four are a quad: top left, top right, bottom left,
    /// bottom right. Prepares the images that the shader declares. Everything given here must outlive the stage.
    Stage(const device::Shader& shader, device::Resources& resources, const Options& options, Report& report);
    ~Stage();

    const ir::Module& module() const;
    /// Its `interface` has the inputs and outputs.
    const ir::EntryPoint& entry() const;

    /// The bits of one scalar of an input or output, zero-extended. Scalars count through the whole value, column by
    /// column. Outputs are zero at the start of each run.
    uint64_t& scalar(ir::GlobalId global, uint32_t index, uint32_t lane);
    /// What reports call a lane: by its vertex index and instance, or by its pixel's x and y.
    void identify(uint32_t lane, uint32_t first, uint32_t second);
    /// A fragment shader needs this before it runs.
    void interpolate_with(Interpolator interpolator);

    /// Runs `lanes` to their end. Those among them in `helpers` only serve derivatives: they write no memory and report
    /// nothing. Gives the lanes whose outputs count: no helpers, and none that discarded, demoted or faulted.
    LaneMask run(LaneMask lanes, LaneMask helpers = 0);
    /// Whether the step limit was passed, after which the draw should end.
    bool is_exhausted() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace umber::interpreter
