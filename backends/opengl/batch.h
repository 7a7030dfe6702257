// The objects of one job, which end with it.
#pragma once

#include <functional>

#include "backends/device/formats.h"
#include "backends/opengl/context.h"

namespace umber::opengl {

struct Texture {
    GLuint name = 0;
    GLenum target = GL_TEXTURE_2D;
    GLuint source =
        0;  ///< The buffer of a texel buffer, or a texture with a layer for each sample of a multisampled one.
};

/// Such as `GL_FLOAT`.
GLenum scalar_type(Channel channel, uint32_t bytes);

class Batch {
public:
    explicit Batch(const Context& context);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    /// Compiles, links and selects the program, and binds what its stages report.
    void use(List<device::Shader> stages, device::Resources& resources);
    /// Waits, and reads back the buffers and storage images.
    void finish();

    /// Each leaves the new object bound.
    GLuint add_buffer(GLenum target, List<uint8_t> bytes);
    void add_framebuffer();
    void add_vertex_array();
    // In textures.cpp.
    Texture add_texture(const Image& image, const ir::ImageShape& shape);
    GLuint add_renderbuffer(const Image& image, bool is_depth, uint32_t samples);
    void read_texture(Texture texture, Image& image);

    const Context& gl;

private:
    GLuint create(decltype(&::glGenBuffers) generate, decltype(&::glDeleteBuffers) destroy);
    void compile(const device::Shader& shader, List<reflect::Specialization> specializations);
    void bind(const reflect::Slot& slot, device::Binding& binding, const device::Resources& resources, bool by_name);
    void read_buffer(GLuint buffer, Bytes& bytes);
    // In textures.cpp.
    Texture add_samples(Texture texture, const Image& image);
    void copy_samples(Texture texture, const Image& image, bool is_upload);
    void bind_sampler(GLuint unit, const device::Binding& texture, const device::Binding* sampler);
    void bind_image(GLuint unit, device::Binding& binding);

    GLuint program_ = 0;
    std::vector<std::pair<GLuint, decltype(&::glDeleteBuffers)>> objects_;
    std::vector<std::function<void()>> readbacks_;
};

}  // namespace umber::opengl
