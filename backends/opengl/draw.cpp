#include "backends/opengl/draw.h"

#include "backends/device/draw_plan.h"
#include "backends/opengl/vertices.h"
#include "ir/support/format.h"

namespace umber::opengl {
namespace {

using device::DrawJob;

constexpr GLenum kBlendFactors[] = {GL_ZERO,       GL_ONE,
                                    GL_SRC_COLOR,  GL_ONE_MINUS_SRC_COLOR,
                                    GL_DST_COLOR,  GL_ONE_MINUS_DST_COLOR,
                                    GL_SRC_ALPHA,  GL_ONE_MINUS_SRC_ALPHA,
                                    GL_DST_ALPHA,  GL_ONE_MINUS_DST_ALPHA,
                                    GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR,
                                    GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA};
constexpr GLenum kBlendOperations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
constexpr uint32_t kMaxClipDistances = 8;

void check_support(const Context& gl, const DrawJob& job) {
    const auto refuse_if = [](bool is_lacking, const std::string& what) {
        if (!is_lacking) return;
        throw device::Error(device::Error::Kind::Unsupported, "the OpenGL test device does not draw " + what);
    };
    const DrawState& state = job.state;
    for (const device::Shader& shader : job.stages) {
        const ir::Stage stage = shader.entry->stage;
        refuse_if(stage != ir::Stage::Vertex && stage != ir::Stage::Fragment, "with " + ir::describe(stage));
    }
    refuse_if(job.stage(ir::Stage::Fragment) == nullptr, "depth alone");
    refuse_if(device::Primitives{state.topology, 0}.corners() == 0, "patches, or primitives with adjacency");
    refuse_if(gl.is_es() && job.stages.back().entry->signature.reads(ir::Builtin::PointCoord),
              "points from the top down");
    refuse_if(state.views != 0, "views");
    refuse_if(state.is_wireframe, "wireframes");
    refuse_if(state.shading_rate != DrawState().shading_rate, "at a shading rate");
    refuse_if(job.ranges.size() > 1 || job.ranges.front().first_instance != 0, "several ranges, or from an instance");
    const bool has_base = job.ranges.front().first != 0 || job.ranges.front().base_vertex != 0;
    refuse_if(has_base && job.stages.front().entry->signature.reads(ir::Builtin::BaseVertex), "from a base vertex");
    refuse_if(state.samples > 1 && state.layers > 1, "layers with several samples");
}

void set_enabled(const Context& gl, GLenum capability, bool is_on) { (is_on ? gl.Enable : gl.Disable)(capability); }

/// The context outlives the job, so all of its state is set each time.
void set_state(const Context& gl, const DrawJob& job) {
    const DrawState& state = job.state;
    set_enabled(gl, GL_DEPTH_TEST, state.depth_test.has_value());
    gl.DepthFunc(GL_NEVER + static_cast<GLenum>(state.depth_test.value_or(Comparison::Always)));
    gl.DepthMask(state.writes_depth ? GL_TRUE : GL_FALSE);
    set_enabled(gl, GL_CULL_FACE, state.culling != Culling::None);
    gl.CullFace(state.culling == Culling::Front ? GL_FRONT : GL_BACK);

    GLuint index = 0;
    for (const auto& [x, y, width, height] : state.viewports_or_whole()) {
        if (index == 0) {
            gl.Viewport(static_cast<GLint>(x), static_cast<GLint>(y), static_cast<GLsizei>(width),
                        static_cast<GLsizei>(height));
        } else if (!gl.is_es()) {
            gl.ViewportIndexedf(index, static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
                                static_cast<float>(height));
        }
        ++index;
    }
    if (gl.is_es()) return;
    const ir::StageSignature& vertex = job.stages.front().entry->signature;
    const ir::StagePort* distances = ir::find_port(vertex.outputs, ir::Builtin::ClipDistance);
    for (uint32_t i = 0; i < kMaxClipDistances; ++i) {
        set_enabled(gl, GL_CLIP_DISTANCE0 + i, distances != nullptr && i < distances->locations);
    }
    set_enabled(gl, GL_PROGRAM_POINT_SIZE, true);
}

void set_blending(const Context& gl, const device::ColorTarget& target) {
    const auto factor = [](BlendFactor which) { return kBlendFactors[static_cast<size_t>(which)]; };
    const auto operation = [](BlendOperation which) { return kBlendOperations[static_cast<size_t>(which)]; };
    const auto& [color, alpha] = target.blend;
    const GLuint location = target.slot.location;
    const uint32_t lanes = target.slot.lanes;
    (target.blend.is_enabled() ? gl.Enablei : gl.Disablei)(GL_BLEND, location);
    gl.BlendFuncSeparatei(location, factor(color.source), factor(color.destination), factor(alpha.source),
                          factor(alpha.destination));
    gl.BlendEquationSeparatei(location, operation(color.operation), operation(alpha.operation));
    gl.ColorMaski(location, GL_TRUE, lanes > 1, lanes > 2, lanes > 3);
}

/// The textures that a job draws to. With several samples it draws to others, which are then resolved into these.
class Framebuffer {
public:
    Framebuffer(Batch& batch, const DrawJob& job)
        : batch_(batch),
          gl_(batch.gl),
          state_(job.state),
          colors_(device::color_targets(job, [](uint64_t, const std::string&) {})),
          depth_(device::depth_target(job)) {
        batch.add_framebuffer();
        gl_.FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, width());
        gl_.FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, height());
        gl_.FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_SAMPLES,
                                  state_.samples > 1 ? static_cast<GLint>(state_.samples) : 0);
        std::vector<GLenum> attachments;
        for (const device::ColorTarget& target : colors_) {
            attachments.resize(std::max<size_t>(attachments.size(), target.slot.location + 1), GL_NONE);
            attachments[target.slot.location] = attachment_of(target);
            textures_.push_back(attach(attachment_of(target), target.image, target.clear_color));
        }
        gl_.DrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
        if (depth_) depth_texture_ = attach(GL_DEPTH_ATTACHMENT, *depth_, {state_.clear_depth});
        if (state_.samples > 1) clear_samples();
        for (const device::ColorTarget& target : colors_) set_blending(gl_, target);
    }

    /// Comes before the batch finishes, which binds other framebuffers.
    void finish_drawing() {
        if (state_.samples > 1) return resolve();
        if (!depth_) return;
        depth_->texels.resize(byte_size(*depth_));
        for (uint32_t layer = 0; layer < state_.layers; ++layer) {
            if (state_.layers > 1) {
                batch_.add_framebuffer();
                gl_.FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_texture_.name, 0,
                                            static_cast<GLint>(layer));
            }
            gl_.ReadPixels(0, 0, width(), height(), GL_DEPTH_COMPONENT, GL_FLOAT,
                           &depth_->texels[depth_->texels.size() / state_.layers * layer]);
        }
    }

    Frame read() {
        Frame frame;
        for (size_t i = 0; i < colors_.size(); ++i) {
            batch_.read_texture(textures_[i], frame.targets.emplace_back(std::move(colors_[i].image)));
        }
        if (state_.samples == 1) frame.depth = std::move(depth_);
        gl_.check("read the targets");
        return frame;
    }

private:
    GLsizei width() const { return static_cast<GLsizei>(state_.width); }
    GLsizei height() const { return static_cast<GLsizei>(state_.height); }
    static GLenum attachment_of(const device::ColorTarget& target) {
        return GL_COLOR_ATTACHMENT0 + target.slot.location;
    }

    Texture attach(GLenum attachment, const Image& image, const std::array<float, 4>& clear_value) {
        const bool is_depth = attachment == GL_DEPTH_ATTACHMENT;
        const Texture texture = batch_.add_texture(device::filled(image, clear_value),
                                                   {.is_array = image.layers > 1, .is_depth = is_depth});
        if (state_.samples == 1) {
            gl_.FramebufferTexture(GL_FRAMEBUFFER, attachment, texture.name, 0);
        } else {
            gl_.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER,
                                        batch_.add_renderbuffer(image, is_depth, state_.samples));
        }
        return texture;
    }

    void clear_samples() const {
        for (const device::ColorTarget& target : colors_) {
            const auto location = static_cast<GLint>(target.slot.location);
            gl_.ColorMaski(target.slot.location, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
            // Integers are cleared to zero, which has the same bits.
            gl_.ClearBufferfv(GL_COLOR, location, target.clear_color.data());
        }
        gl_.DepthMask(GL_TRUE);
        if (depth_) gl_.ClearBufferfv(GL_DEPTH, 0, &state_.clear_depth);
    }

    void resolve() {
        GLint drawn = 0;
        gl_.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
        for (size_t i = 0; i < colors_.size(); ++i) {
            batch_.add_framebuffer();
            gl_.FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, textures_[i].name, 0);
            gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(drawn));
            gl_.ReadBuffer(attachment_of(colors_[i]));
            gl_.BlitFramebuffer(0, 0, width(), height(), 0, 0, width(), height(), GL_COLOR_BUFFER_BIT, GL_NEAREST);
        }
    }

    Batch& batch_;
    const Context& gl_;
    const DrawState& state_;
    std::vector<device::ColorTarget> colors_;
    std::optional<Image> depth_;
    std::vector<Texture> textures_;  ///< For each of the colours.
    Texture depth_texture_;
};

}  // namespace

Frame draw(const Context& gl, const DrawJob& job, device::Resources& resources) {
    device::check_draw(job);
    check_support(gl, job);
    std::vector<device::Shader> stages = job.stages;
    const std::string supplied = stages.front().text.empty() ? full_screen_stage(stages.back()) : "";
    if (!supplied.empty()) stages.front().text = supplied;

    Batch batch(gl);
    Framebuffer framebuffer(batch, job);
    set_state(gl, job);
    batch.use(stages, resources);
    draw_vertices(batch, job);
    framebuffer.finish_drawing();
    batch.finish();
    return framebuffer.read();
}

}  // namespace umber::opengl
