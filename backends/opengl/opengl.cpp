#include "backends/opengl/opengl.h"

#include <algorithm>
#include <numeric>

#include "backends/device/draw_plan.h"
#include "backends/opengl/batch.h"
#include "ir/support/format.h"

namespace umber::opengl {
namespace {

using device::DrawJob;
using device::Slot;

std::vector<Slot> slots_of(const reflect::EntryPoint& entry, List<reflect::Varying> varyings) {
    return device::slots_of(entry, varyings, [](uint64_t, const std::string&) {});
}

/// The runner's full-screen stage comes as SPIR-V. This is the same in GLSL, with the fragment shader's declarations
/// turned around, since OpenGL ES wants the stages' qualifiers to match.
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

/// Gives the number of indices.
GLsizei add_vertices(Batch& batch, const DrawJob& job) {
    const Context& gl = batch.gl;
    const reflect::EntryPoint& entry = *job.stages[0].entry;
    batch.add_vertex_array();
    for (const Slot& slot : slots_of(entry, entry.inputs)) {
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

    std::vector<uint32_t> indices(job.indices.begin(), job.indices.end());
    if (indices.empty()) {
        indices.resize(job.ranges[0].count);
        std::iota(indices.begin(), indices.end(), 0);
    }
    // A flat value comes from a triangle's last vertex, and in Vulkan from its first.
    for (auto first = indices.begin(); indices.end() - first >= 3; first += 3) std::rotate(first, first + 1, first + 3);
    batch.add_buffer(GL_ELEMENT_ARRAY_BUFFER,
                     {reinterpret_cast<const uint8_t*>(indices.data()), indices.size() * sizeof(uint32_t)});
    return static_cast<GLsizei>(indices.size());
}

/// Makes the frame's images, and gives the textures of its targets.
std::vector<Texture> add_targets(Batch& batch, const DrawJob& job, Frame& frame) {
    const Context& gl = batch.gl;
    batch.add_framebuffer();
    gl.FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, static_cast<GLint>(job.state.width));
    gl.FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, static_cast<GLint>(job.state.height));
    const std::vector<Slot> slots = slots_of(*job.stages[1].entry, job.stages[1].entry->outputs);
    std::vector<Texture> textures;
    std::vector<GLenum> attachments;
    for (const Slot& slot : slots) {
        const ir::ImageFormat format = slot.channel == Channel::Float    ? job.state.float_format
                                       : slot.channel == Channel::Signed ? ir::ImageFormat::Rgba32i
                                                                         : ir::ImageFormat::Rgba32ui;
        textures.push_back(
            batch.add_texture(frame.targets.emplace_back(Image{format, job.state.width, job.state.height}), {}));
        attachments.resize(std::max<size_t>(attachments.size(), slot.location + 1), GL_NONE);
        attachments[slot.location] = GL_COLOR_ATTACHMENT0 + slot.location;
        gl.FramebufferTexture(GL_FRAMEBUFFER, attachments[slot.location], textures.back().name, 0);
    }
    gl.DrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
    for (const Slot& slot : slots) {
        gl.ColorMaski(slot.location, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        if (slot.channel == Channel::Float) {
            gl.ClearBufferfv(GL_COLOR, static_cast<GLint>(slot.location), job.state.clear_color.data());
        }
        gl.ColorMaski(slot.location, GL_TRUE, slot.lanes > 1, slot.lanes > 2, slot.lanes > 3);
    }
    (job.state.depth_test ? gl.Enable : gl.Disable)(GL_DEPTH_TEST);
    if (job.state.depth_test) {
        frame.depth = Image{ir::ImageFormat::R32f, job.state.width, job.state.height};
        gl.FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                              batch.add_texture(*frame.depth, {.is_depth = true}).name, 0);
        const float farthest = 1;
        gl.ClearBufferfv(GL_DEPTH, 0, &farthest);
    }
    return textures;
}

class Launcher : public device::Device {
public:
    explicit Launcher(Api api) : gl_(api), name_(reinterpret_cast<const char*>(gl_.GetString(GL_VERSION))) {}

    const std::string& device_name() const override { return name_; }

    void dispatch(const device::Shader& shader, std::array<uint32_t, 3> groups, device::Resources& resources) override {
        Batch batch(gl_);
        batch.use({&shader, 1}, resources);
        gl_.DispatchCompute(groups[0], groups[1], groups[2]);
        batch.finish();
    }

    Frame draw(const DrawJob& job, device::Resources& resources) override {
        device::check_draw(job);
        device::require_plain(job, "the OpenGL device");
        std::array stages{job.stages[0], job.stages[1]};
        const std::string supplied = job.stages[0].text.empty() ? full_screen_stage(job.stages[1]) : "";
        if (!supplied.empty()) stages[0].text = supplied;

        Batch batch(gl_);
        Frame frame;
        const std::vector<Texture> targets = add_targets(batch, job, frame);
        const GLsizei count = add_vertices(batch, job);
        batch.use(stages, resources);
        const auto width = static_cast<GLsizei>(job.state.width), height = static_cast<GLsizei>(job.state.height);
        gl_.Viewport(0, 0, width, height);
        gl_.DrawElementsInstanced(GL_TRIANGLES, count, GL_UNSIGNED_INT, nullptr,
                                  static_cast<GLsizei>(job.ranges[0].instances));
        if (frame.depth) {
            frame.depth->texels.resize(byte_size(*frame.depth));
            gl_.ReadPixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, frame.depth->texels.data());
        }
        batch.finish();
        for (size_t index = 0; index < targets.size(); ++index)
            batch.read_texture(targets[index], frame.targets[index]);
        gl_.check("read the targets");
        return frame;
    }

private:
    Context gl_;
    std::string name_;
};

}  // namespace

std::unique_ptr<device::Device> open_device(Api api) { return std::make_unique<Launcher>(api); }

}  // namespace umber::opengl
