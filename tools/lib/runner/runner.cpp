#include "tools/lib/runner.h"

#include <algorithm>

#include "backends/interpreter/interpreter.h"
#include "backends/vulkan/launcher.h"
#include "tools/lib/runner/draw.h"
#include "tools/lib/runner/faults.h"
#include "tools/lib/runner/full_screen.h"
#include "tools/lib/runner/mistakes.h"
#include "tools/lib/runner/parameters.h"
#include "tools/lib/runner/report_buffer.h"
#include "tools/lib/runner/shader_table.h"

namespace umber {
namespace {

Status status_of(device::Error::Kind kind) {
    using Kind = device::Error::Kind;
    switch (kind) {
        case Kind::NoDevice: return Status::NoDevice;
        case Kind::Unsupported: return Status::Unsupported;
        case Kind::BadJob:
        case Kind::MissingArgument: return Status::BadRequest;
        case Kind::OutOfMemory: return Status::OutOfMemory;
        case Kind::DeviceLost: return Status::ProgramError;
        case Kind::Driver: break;
    }
    return Status::InternalError;
}

/// Turns whatever `work` throws into the result's status.
template <class Work>
void capture_failure(RunResult& result, Work work) noexcept {
    try {
        try {
            work();
        } catch (const device::Error& error) {
            result = {status_of(error.kind()), error.what(), error.kind() == device::Error::Kind::MissingArgument};
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            result = {Status::InternalError, error.what()};
        }
    } catch (...) {
        result = {Status::OutOfMemory, "out of memory"};  // Short enough to need none.
    }
}

device::Shader shader_of(const Output& output, const reflect::EntryPoint& entry) {
    return {output.words,        output.environment,   output.features, &entry,
            output.module.get(), output.sources.get(), output.text};
}

device::Shader shader_of(const Selection& selection, DeviceKind kind) {
    if (selection.entry == nullptr) refuse("{}", selection.error);
    if (kind == DeviceKind::Cpu && !selection.output->module) {
        refuse("`{}` was not compiled for the interpreter", selection.entry->name);
    }
    if (kind == DeviceKind::Vulkan && (selection.output->words.empty() || !selection.entry->is_described)) {
        refuse("`{}` was not compiled to SPIR-V with reflection", selection.entry->name);
    }
    return shader_of(*selection.output, *selection.entry);
}

void add_reports(device::Device& device, DeviceKind kind, const CompileResult& program, List<Selection> stages,
                 RunResult& result) {
    if (kind == DeviceKind::Vulkan) return runner::read_report_buffer(program, stages, result);
    for (const Selection& stage : stages) {
        if (stage.entry == nullptr) continue;
        runner::add_report(static_cast<interpreter::Interpreter&>(device).take_report(stage.entry->stage), stage.output,
                           program, result);
    }
}

void run_dispatch(device::Device& device, DeviceKind kind, const CompileResult& program, const Dispatch& job,
                  RunResult& result) {
    const Selection compute = select_entry(program, ir::Stage::Compute, job.entry);
    const device::Shader shader = shader_of(compute, kind);
    runner::Parameters parameters({shader.entry}, job.arguments);
    device.dispatch(shader, job.groups, parameters.resources());
    parameters.collect(result);
    add_reports(device, kind, program, std::array{compute}, result);
}

void run_trace(device::Device& device, DeviceKind kind, const CompileResult& program, const Trace& trace,
               RunResult& result) {
    const runner::ShaderTable table =
        runner::resolve_table(program, trace, [&](const Selection& entry) { return shader_of(entry, kind); });
    std::vector<const reflect::EntryPoint*> entries;
    entries.reserve(table.entries.size());
    for (const Selection& selection : table.entries) entries.push_back(selection.entry);
    runner::Parameters parameters(entries, trace.arguments);
    device::check_trace(table.job, parameters.resources());
    device.trace(table.job, parameters.resources());
    parameters.collect(result);
    // A report names its stage, not its entry point, so one of each stage stands for all.
    std::vector<Selection> stages;
    for (const Selection& selection : table.entries) {
        const auto is_same_stage = [&](const Selection& other) { return other.entry->stage == selection.entry->stage; };
        if (std::ranges::none_of(stages, is_same_stage)) stages.push_back(selection);
    }
    add_reports(device, kind, program, stages, result);
}

void run_draw(device::Device& device, DeviceKind kind, const CompileResult& program, const Draw& draw,
              RunResult& result) {
    const std::vector<Selection> stages = select_stages(program, draw);
    std::vector<device::Shader> shaders;
    shaders.reserve(stages.size());
    for (const Selection& stage : stages) shaders.push_back(shader_of(stage, kind));
    if (!runner::check_stages(program, stages, result)) return;
    device::DrawJob job = runner::draw_job(draw, std::move(shaders));

    Output supplied;
    if (stages.front().entry->stage == ir::Stage::Fragment) {
        supplied = runner::full_screen_stage(*stages.front().entry,
                                             kind == DeviceKind::Cpu ? Target::Interpreter : Target::Spirv);
        job.stages.insert(job.stages.begin(), shader_of(supplied, supplied.entry_points.front()));
        job.state.topology = Topology::Triangles;
        job.ranges = {{.count = 3, .instances = draw.instances}};
    }

    std::vector<const reflect::EntryPoint*> entries;
    entries.reserve(job.stages.size());
    for (const device::Shader& shader : job.stages) entries.push_back(shader.entry);
    runner::Parameters parameters(std::move(entries), draw.arguments, draw.use_defaults ? &draw.state : nullptr);
    Frame frame = device.draw(job, parameters.resources());
    parameters.collect(result);
    result.targets = std::move(frame.targets);
    result.depth = std::move(frame.depth);
    add_reports(device, kind, program, stages, result);
}

}  // namespace

struct Runner::State {
    DeviceKind kind = DeviceKind::Vulkan;
    std::unique_ptr<device::Device> device;
};

Runner::Runner(const RunnerOptions& options) noexcept {
    capture_failure(opening_, [&] {
        auto state = std::make_unique<State>();
        state->kind = options.device;
        if (options.device == DeviceKind::Cpu) {
            state->device = std::make_unique<interpreter::Interpreter>(options.cpu);
        } else {
            state->device = std::make_unique<vulkan::Launcher>(options.validate);
        }
        device_name_ = state->device->device_name();
        state_ = std::move(state);
    });
}

Runner::Runner(std::unique_ptr<device::Device> device) noexcept {
    capture_failure(opening_, [&] {
        device_name_ = device->device_name();
        state_ = std::make_unique<State>(State{.device = std::move(device)});
    });
}

Runner::~Runner() = default;

template <class Work>
RunResult Runner::run(Work work) noexcept {
    RunResult result;
    if (!state_) {
        capture_failure(result, [&] { result = opening_; });
        return result;
    }
    capture_failure(result, [&] { work(*state_->device, result); });
    capture_failure(result, [&] { result.validation_messages = state_->device->take_messages(); });
    return result;
}

RunResult Runner::dispatch(const CompileResult& program, const Dispatch& job) noexcept {
    return run(
        [&](device::Device& device, RunResult& result) { run_dispatch(device, state_->kind, program, job, result); });
}

RunResult Runner::trace(const CompileResult& program, const Trace& job) noexcept {
    return run(
        [&](device::Device& device, RunResult& result) { run_trace(device, state_->kind, program, job, result); });
}

RunResult Runner::draw(const CompileResult& program, const Draw& job) noexcept {
    return run(
        [&](device::Device& device, RunResult& result) { run_draw(device, state_->kind, program, job, result); });
}

}  // namespace umber
