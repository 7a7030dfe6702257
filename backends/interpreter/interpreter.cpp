#include "backends/interpreter/interpreter.h"

#include "backends/interpreter/dispatch.h"
#include "backends/interpreter/draw.h"

namespace umber::interpreter {

void Interpreter::dispatch(const device::Shader& shader, std::array<uint32_t, 3> groups, device::Resources& resources) {
    reports_.clear();
    interpreter::dispatch(shader, groups, resources, options_, reports_[ir::Stage::Compute]);
}

Frame Interpreter::draw(const device::DrawJob& job, device::Resources& resources) {
    reports_.clear();
    return interpreter::draw(job, resources, options_, reports_[ir::Stage::Vertex], reports_[ir::Stage::Fragment]);
}

}  // namespace umber::interpreter
