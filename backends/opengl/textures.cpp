// `Batch`'s textures, samplers and storage images.
#include <bit>

#include "backends/device/check_job.h"
#include "backends/opengl/batch.h"
#include "ir/support/format.h"

namespace umber::opengl {
namespace {

/// In the order of `image_formats.def`.
constexpr GLenum kInternalFormats[] = {GL_NONE,        GL_RGBA32F,      GL_RGBA16F,        GL_RG32F,     GL_RG16F,
                                       GL_R32F,        GL_R16F,         GL_R11F_G11F_B10F, GL_RGBA16,    GL_RGBA8,
                                       GL_RG8,         GL_R8,           GL_RGB10_A2,       GL_RG16,      GL_R16,
                                       GL_RGBA8_SNORM, GL_RGBA16_SNORM, GL_RG16_SNORM,     GL_RG8_SNORM, GL_R16_SNORM,
                                       GL_R8_SNORM,    GL_RGBA32UI,     GL_RGBA16UI,       GL_RGBA8UI,   GL_R32UI,
                                       GL_RG32UI,      GL_RG16UI,       GL_RG8UI,          GL_R16UI,     GL_R8UI,
                                       GL_RGB10_A2UI,  GL_RGBA32I,      GL_RGBA16I,        GL_RGBA8I,    GL_R32I,
                                       GL_RG32I,       GL_RG16I,        GL_RG8I,           GL_R16I,      GL_R8I};
static_assert(std::size(kInternalFormats) == std::size(kFormatTable));

struct Transfer {
    GLenum internal_format;
    GLenum format;
    GLenum type;
};

Transfer transfer_of(ir::ImageFormat format, bool is_depth) {
    if (is_depth) return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
    const FormatInfo& info = format_info(format);
    constexpr GLenum kChannels[2][3] = {{GL_RED, GL_RG, GL_RGBA}, {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
    const GLenum internal_format = kInternalFormats[static_cast<size_t>(format)];
    if (format == ir::ImageFormat::R11fG11fB10f) return {internal_format, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV};
    return {internal_format, kChannels[info.is_integer() ? 1 : 0][info.channels / 2],
            is_packed(format) ? GL_UNSIGNED_INT_2_10_10_10_REV : scalar_type(info.channel, info.channel_bytes())};
}

GLenum target_of(const ir::ImageShape& shape) {
    if (shape.dimension == ir::ImageDimension::Buffer) return GL_TEXTURE_BUFFER;
    if (shape.is_multisampled) return shape.is_array ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
    constexpr GLenum kTargets[4][2] = {{GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY},
                                       {GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY},
                                       {GL_TEXTURE_3D, GL_TEXTURE_3D},
                                       {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_ARRAY}};
    return kTargets[static_cast<size_t>(shape.dimension)][shape.is_array ? 1 : 0];
}

/// Layers count as the next dimension.
std::array<GLsizei, 3> extent_of(const Image& image, GLenum target, uint32_t level) {
    const bool has_rows_of_layers = target == GL_TEXTURE_1D_ARRAY;
    return {static_cast<GLsizei>(extent_at(image.width, level)),
            static_cast<GLsizei>(has_rows_of_layers ? image.layers : extent_at(image.height, level)),
            static_cast<GLsizei>(has_rows_of_layers ? 1 : extent_at(image.depth, level) * image.layers)};
}

}  // namespace

GLenum scalar_type(Channel channel, uint32_t bytes) {
    if (channel == Channel::Float) return bytes == 2 ? GL_HALF_FLOAT : bytes == 4 ? GL_FLOAT : GL_DOUBLE;
    const bool is_signed = channel == Channel::Signed || channel == Channel::Snorm;
    const GLenum signed_type = bytes == 1 ? GL_BYTE : bytes == 2 ? GL_SHORT : GL_INT;
    return is_signed ? signed_type : signed_type + 1;
}

Texture Batch::add_texture(const Image& image, const ir::ImageShape& shape) {
    device::check_image(image, shape, "an image");
    Texture texture{create(gl.GenTextures, gl.DeleteTextures), target_of(shape)};
    if (shape.is_multisampled) return add_samples(texture, image);
    const GLenum target = texture.target;
    const auto [internal_format, format, type] = transfer_of(image.format, shape.is_depth);
    const bool is_flat = target == GL_TEXTURE_2D || target == GL_TEXTURE_1D_ARRAY;
    gl.BindTexture(target, texture.name);

    const Bytes texels = image.texels.empty() ? Bytes(byte_size(image)) : image.texels;
    if (target == GL_TEXTURE_BUFFER) {
        texture.source = add_buffer(target, texels);
        gl.TexBufferRange(target, internal_format, texture.source, 0, static_cast<GLsizeiptr>(texels.size()));
        return texture;
    }
    const uint8_t* at = texels.data();
    const auto levels = static_cast<GLint>(image.levels);
    for (GLint level = 0; level < levels; ++level) {
        const auto [width, height, depth] = extent_of(image, target, static_cast<uint32_t>(level));
        const uint64_t bytes = texel_count(image, static_cast<uint32_t>(level)) * format_info(image.format).bytes;
        if (target == GL_TEXTURE_1D) {
            if (level == 0) gl.TexStorage1D(target, levels, internal_format, width);
            gl.TexSubImage1D(target, level, 0, width, format, type, at);
        } else if (is_flat || target == GL_TEXTURE_CUBE_MAP) {
            if (level == 0) gl.TexStorage2D(target, levels, internal_format, width, height);
            for (GLuint face = 0; face < (is_flat ? 1 : 6); ++face) {
                gl.TexSubImage2D(is_flat ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, 0, 0, width, height,
                                 format, type, at + face * bytes / 6);
            }
        } else {
            if (level == 0) gl.TexStorage3D(target, levels, internal_format, width, height, depth);
            gl.TexSubImage3D(target, level, 0, 0, 0, width, height, depth, format, type, at);
        }
        at += bytes;
    }
    gl.check("make a texture");
    return texture;
}

Texture Batch::add_samples(Texture texture, const Image& image) {
    const Image layered{image.format, image.width, image.height, 1, image.layers * image.samples, 1, image.texels};
    texture.source = add_texture(layered, {.is_array = true}).name;
    const GLenum internal_format = transfer_of(image.format, false).internal_format;
    const auto [width, height, layers] = extent_of(image, texture.target, 0);
    const auto samples = static_cast<GLsizei>(image.samples);
    gl.BindTexture(texture.target, texture.name);
    if (texture.target == GL_TEXTURE_2D_MULTISAMPLE) {
        gl.TexStorage2DMultisample(texture.target, samples, internal_format, width, height, GL_TRUE);
    } else {
        gl.TexStorage3DMultisample(texture.target, samples, internal_format, width, height, layers, GL_TRUE);
    }
    copy_samples(texture, image, true);
    return texture;
}

/// Only a shader can reach single samples. This one uses the last two of the eight image units that there always are.
void Batch::copy_samples(Texture texture, const Image& image, bool is_upload) {
    const FormatInfo& info = format_info(image.format);
    const bool is_array = texture.target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    const std::string_view plane = "planes, id",
                           sample = is_array ? "samples, at, id.z % count" : "samples, at.xy, id.z";
    const std::string text =
        format(R"(#version 450
layout(local_size_x = 1) in;
layout(binding = 6, {0}) uniform {1}image2DArray planes;
layout(binding = 7, {0}) uniform {1}image2DMS{2} samples;
void main() {{
    int count = {3};
    ivec3 id = ivec3(gl_GlobalInvocationID), at = ivec3(id.xy, id.z / count);
    imageStore({4}, imageLoad({5}));
}})",
               info.name,
               !info.is_integer()                ? ""
               : info.channel == Channel::Signed ? "i"
                                                 : "u",
               is_array ? "Array" : "", image.samples, is_upload ? sample : plane, is_upload ? plane : sample);
    const char* source = text.c_str();
    const GLuint kernel = gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    const GLenum internal_format = transfer_of(image.format, false).internal_format;
    gl.BindImageTexture(6, texture.source, 0, GL_TRUE, 0, GL_READ_WRITE, internal_format);
    gl.BindImageTexture(7, texture.name, 0, GL_TRUE, 0, GL_READ_WRITE, internal_format);
    gl.UseProgram(kernel);
    gl.DispatchCompute(image.width, image.height, image.layers * image.samples);
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    gl.UseProgram(program_);
    gl.DeleteProgram(kernel);
    gl.check("copy the samples of a texture");
}

GLuint Batch::add_renderbuffer(const Image& image, bool is_depth, uint32_t samples) {
    const GLuint renderbuffer = create(gl.GenRenderbuffers, gl.DeleteRenderbuffers);
    gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, static_cast<GLsizei>(samples),
                                      transfer_of(image.format, is_depth).internal_format,
                                      static_cast<GLsizei>(image.width), static_cast<GLsizei>(image.height));
    gl.check("make a target with several samples");
    return renderbuffer;
}

/// OpenGL ES only reads framebuffers, and few formats of those. So each slice is first copied, bit for bit, to
/// integers.
void Batch::read_texture(Texture texture, Image& image) {
    image.texels.resize(byte_size(image));
    if (texture.target == GL_TEXTURE_BUFFER) return read_buffer(texture.source, image.texels);
    if (image.samples > 1) {
        copy_samples(texture, image, false);
        texture = {texture.source, GL_TEXTURE_2D_ARRAY};
    }
    if (!gl.is_es()) {
        const Transfer transfer = transfer_of(image.format, false);
        return gl.GetTextureImage(texture.name, 0, transfer.format, transfer.type,
                                  static_cast<GLsizei>(image.texels.size()), image.texels.data());
    }
    constexpr GLenum kIntegers[] = {GL_R8UI, GL_R16UI, GL_R32UI, GL_RG32UI, GL_RGBA32UI};
    const uint32_t texel_bytes = format_info(image.format).bytes;
    const auto [width, height, depth] = extent_of(image, texture.target, 0);
    const GLuint slice = create(gl.GenTextures, gl.DeleteTextures);
    gl.BindTexture(GL_TEXTURE_2D, slice);
    gl.TexStorage2D(GL_TEXTURE_2D, 1, kIntegers[std::countr_zero(texel_bytes)], width, height);
    // A copy needs complete textures, which integers are only without filtering.
    for (const Texture copied : {Texture{slice}, texture}) {
        gl.BindTexture(copied.target, copied.name);
        gl.TexParameteri(copied.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl.TexParameteri(copied.target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    add_framebuffer();
    gl.FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, slice, 0);

    std::vector<std::array<uint32_t, 4>> words(size_t{image.width} * image.height);
    uint8_t* at = image.texels.data();
    for (GLint z = 0; z < depth; ++z) {
        gl.CopyImageSubData(texture.name, texture.target, 0, 0, 0, z, slice, GL_TEXTURE_2D, 0, 0, 0, 0, width, height,
                            1);
        gl.ReadPixels(0, 0, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, words.data());
        for (const std::array<uint32_t, 4>& texel : words) {
            std::memcpy(at, texel.data(), texel_bytes);
            at += texel_bytes;
        }
    }
}

void Batch::bind_sampler(GLuint unit, const device::Binding& texture, const device::Binding* sampler) {
    const Sampler state = sampler != nullptr ? sampler->sampler : Sampler{.filter = Filter::Nearest};
    const bool compares = sampler != nullptr && sampler->resource.is_comparison;
    const bool is_linear = state.filter == Filter::Linear && !format_info(texture.image.format).is_integer() &&
                           (compares || !texture.resource.image.is_depth);
    constexpr GLint kWraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};

    const GLuint object = create(gl.GenSamplers, gl.DeleteSamplers);
    gl.BindSampler(unit, object);
    gl.SamplerParameteri(object, GL_TEXTURE_MAG_FILTER, is_linear ? GL_LINEAR : GL_NEAREST);
    gl.SamplerParameteri(object, GL_TEXTURE_MIN_FILTER,
                         is_linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST);
    for (const GLenum axis : std::array<GLenum, 3>{GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        gl.SamplerParameteri(object, axis, kWraps[static_cast<size_t>(state.addressing)]);
    }
    gl.SamplerParameteri(object, GL_TEXTURE_COMPARE_MODE, compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    gl.SamplerParameteri(object, GL_TEXTURE_COMPARE_FUNC, GL_NEVER + static_cast<GLint>(state.comparison));
}

void Batch::bind_image(GLuint unit, device::Binding& binding) {
    const Texture texture = add_texture(binding.image, binding.resource.image);
    gl.BindImageTexture(unit, texture.name, 0, GL_TRUE, 0, GL_READ_WRITE,
                        transfer_of(binding.image.format, false).internal_format);
    readbacks_.emplace_back([this, texture, &binding] { read_texture(texture, binding.image); });
}

}  // namespace umber::opengl
