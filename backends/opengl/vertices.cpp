#include "backends/opengl/vertices.h"

#include <algorithm>

#include "backends/device/draw_plan.h"
#include "ir/support/format.h"

namespace umber::opengl {
namespace {

using device::DrawJob;
using device::Slot;

void add_attributes(Batch& batch, const DrawJob& job) {
    const Context& gl = batch.gl;
    const reflect::EntryPoint& entry = *job.stages[0].entry;
    batch.add_vertex_array();
    for (const Slot& slot : device::slots_of(entry, entry.inputs, [](uint64_t, const std::string&) {})) {
        batch.add_buffer(GL_ARRAY_BUFFER, job.attributes[slot.varying].subspan(
                                              std::min<size_t>(slot.offset, job.attributes[slot.varying].size())));
        const auto stride = static_cast<GLsizei>(entry.types[entry.inputs[slot.varying].type].size);
        const auto lanes = static_cast<GLint>(slot.lanes);
        const GLenum type = scalar_type(slot.channel, slot.channel_bytes);
        gl.EnableVertexAttribArray(slot.location);
        if (slot.channel_bytes == 8) {
            gl.VertexAttribLPointer(slot.location, lanes, GL_DOUBLE, stride, nullptr);
        } else if (slot.channel == Channel::Float) {
            gl.VertexAttribPointer(slot.location, lanes, type, GL_FALSE, stride, nullptr);
        } else {
            gl.VertexAttribIPointer(slot.location, lanes, type, stride, nullptr);
        }
    }
}

/// Strips and fans become lists. A flat value comes from a primitive's last vertex, and in Vulkan from its first.
std::vector<uint32_t> listed_indices(const DrawJob& job, const device::Primitives& primitives) {
    const DrawRange& range = job.ranges.front();
    std::vector<uint32_t> indices;
    for (uint32_t primitive = 0; primitive < primitives.count(); ++primitive) {
        for (uint32_t corner = 1; corner <= primitives.corners(); ++corner) {
            const uint32_t position = range.first + primitives.vertex(primitive, corner % primitives.corners());
            indices.push_back(job.indices.empty() ? position : job.indices[position] + range.base_vertex);
        }
    }
    return indices;
}

}  // namespace

/// The fragment shader's declarations are turned around, since OpenGL ES wants the stages' qualifiers to match.
std::string full_screen_stage(const device::Shader& fragment) {
    const std::string_view text = fragment.text;
    std::string declarations(text.substr(0, text.find("\n\n") + 1)), body;
    for (const reflect::Varying& input : fragment.entry->inputs) {
        if (input.symbol.empty()) continue;
        const auto is_declaration = [&](size_t at) {
            const size_t start = text.rfind('\n', at);
            const std::string_view line = text.substr(start, at - start);
            const char next = text[at + 1 + input.symbol.size()];
            return (next == ';' || next == '[') && (line.starts_with("\nin ") || line.find(" in ") != line.npos);
        };
        size_t name = text.find(" " + input.symbol);
        while (!is_declaration(name)) name = text.find(" " + input.symbol, name + 1);
        const size_t start = text.rfind('\n', name) + 1, keyword = text.rfind("in ", name);
        const std::string_view type = text.substr(text.rfind(' ', name - 1) + 1, name - text.rfind(' ', name - 1) - 1);
        declarations += format("{}out{}\n", text.substr(start, keyword - start),
                               text.substr(keyword + 2, text.find('\n', name) - keyword - 2));
        const bool is_float =
            type == "float" || type == "double" || type.starts_with("vec") || type.starts_with("dvec");
        if (text[name + 1 + input.symbol.size()] == '[') {
            body += format("for (int i = 0; i < {0}.length(); i++) {0}[i] = {1}(0);\n", input.symbol, type);
        } else {
            body += format("{} = {}({});\n", input.symbol, type, is_float ? "corner_" : "0");
        }
    }
    return format(R"({}void main() {{
vec4 corner_ = vec4(gl_VertexID == 2 ? 2.0 : 0.0, gl_VertexID == 1 ? 2.0 : 0.0, 0.0, 1.0);
gl_Position = vec4(2.0 * corner_.xy - 1.0, -1.0, 1.0);
{}}})",
                  declarations, body);
}

void draw_vertices(Batch& batch, const DrawJob& job) {
    add_attributes(batch, job);
    const DrawRange& range = job.ranges.front();
    const device::Primitives primitives{job.state.topology, range.count};
    const std::vector<uint32_t> indices = listed_indices(job, primitives);
    batch.add_buffer(GL_ELEMENT_ARRAY_BUFFER,
                     {reinterpret_cast<const uint8_t*>(indices.data()), indices.size() * sizeof(uint32_t)});
    constexpr GLenum kModes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    batch.gl.DrawElementsInstanced(kModes[primitives.corners() - 1], static_cast<GLsizei>(indices.size()),
                                   GL_UNSIGNED_INT, nullptr, static_cast<GLsizei>(range.instances));
}

}  // namespace umber::opengl
