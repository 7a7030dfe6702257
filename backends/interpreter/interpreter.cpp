#include "backends/interpreter/interpreter.h"

#include "backends/interpreter/dispatch.h"
#include "backends/interpreter/draw.h"

namespace umber::interpreter {

void Interpreter::dispatch(const device::Shader& shader, std::array<uint32_t, 3> groups, device::Resources& resources) {
    report_ = {};
    interpreter::dispatch(shader, groups, resources, options_, report_);
}

device::Frame Interpreter::draw(const device::DrawJob& job, device::Resources& resources) {
    report_ = {};
    return interpreter::draw(job, resources, options_, report_);
}

}  // namespace umber::interpreter
