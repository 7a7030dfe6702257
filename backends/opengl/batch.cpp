#include "backends/opengl/batch.h"

#include <algorithm>
#include <set>

#include "ir/scalar_bits.h"
#include "ir/support/format.h"

namespace umber::opengl {
namespace {

using device::Error;
using Kind = reflect::Slot::Kind;

std::string literal(const reflect::Type& type, uint64_t bits) {
    const bool is_wide = type.size == 8;
    if (type.kind == ir::TypeKind::Bool) return bits != 0 ? "true" : "false";
    if (type.kind == ir::TypeKind::Unsigned) return format("{}u{}", bits, is_wide ? "l" : "");
    const auto width = static_cast<uint32_t>(8 * type.size);
    if (type.kind == ir::TypeKind::Signed) return format("({}{})", ir::sign_extend(bits, width), is_wide ? "l" : "");
    return format("({:.17e}{})", ir::float_value(bits, width), is_wide ? "lf" : "");
}

/// A specialization constant is a macro, which is defined after the `#version` line.
std::string specialized(const device::Shader& shader, List<reflect::Specialization> specializations) {
    std::string text(shader.text);
    for (const reflect::SpecConstant& constant : shader.entry->spec_constants) {
        const auto given = std::ranges::find(specializations, constant.id, &reflect::Specialization::id);
        if (given == specializations.end()) continue;
        text.insert(text.find('\n') + 1, format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n", constant.id,
                                                literal(shader.entry->types[constant.type], given->bits)));
    }
    return text;
}

}  // namespace

Batch::Batch(const Context& context) : gl(context) { gl.make_current(); }

Batch::~Batch() {
    gl.UseProgram(0);
    gl.DeleteProgram(program_);
    for (const auto& [name, destroy] : objects_) destroy(1, &name);
    gl.GetError();
}

GLuint Batch::create(decltype(&::glGenBuffers) generate, decltype(&::glDeleteBuffers) destroy) {
    GLuint& name = objects_.emplace_back(0, destroy).first;
    generate(1, &name);
    return name;
}

GLuint Batch::add_buffer(GLenum target, List<uint8_t> bytes) {
    const GLuint buffer = create(gl.GenBuffers, gl.DeleteBuffers);
    Bytes padded(bytes.begin(), bytes.end());
    padded.resize(bytes.size() / 16 * 16 + 16);
    gl.BindBuffer(target, buffer);
    gl.BufferData(target, static_cast<GLsizeiptr>(padded.size()), padded.data(), GL_DYNAMIC_READ);
    return buffer;
}

void Batch::add_framebuffer() { gl.BindFramebuffer(GL_FRAMEBUFFER, create(gl.GenFramebuffers, gl.DeleteFramebuffers)); }
void Batch::add_vertex_array() { gl.BindVertexArray(create(gl.GenVertexArrays, gl.DeleteVertexArrays)); }

void Batch::compile(const device::Shader& shader, List<reflect::Specialization> specializations) {
    constexpr GLenum kStages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER};
    const std::string text = specialized(shader, specializations);
    const char* source = text.c_str();
    const GLuint object = gl.CreateShader(kStages[static_cast<size_t>(shader.entry->stage)]);
    gl.AttachShader(program_, object);
    gl.DeleteShader(object);  // It lasts as long as the program.
    gl.ShaderSource(object, 1, &source, nullptr);
    gl.CompileShader(object);
    GLint is_compiled = 0;
    gl.GetShaderiv(object, GL_COMPILE_STATUS, &is_compiled);
    if (is_compiled != 0) return;
    std::array<char, 1024> log{};
    gl.GetShaderInfoLog(object, log.size(), nullptr, log.data());
    throw Error(Error::Kind::Driver, format("OpenGL does not compile `{}`: {}", shader.entry->name, log.data()));
}

void Batch::use(List<device::Shader> stages, device::Resources& resources) {
    program_ = gl.CreateProgram();
    for (const device::Shader& shader : stages) compile(shader, resources.specializations);
    gl.LinkProgram(program_);
    GLint is_linked = 0;
    gl.GetProgramiv(program_, GL_LINK_STATUS, &is_linked);
    if (is_linked == 0) {
        std::array<char, 1024> log{};
        gl.GetProgramInfoLog(program_, log.size(), nullptr, log.data());
        throw Error(Error::Kind::Driver, format("OpenGL does not link the program: {}", log.data()));
    }
    gl.UseProgram(program_);

    std::set<std::pair<Kind, uint32_t>> bound;
    for (const device::Shader& shader : stages) {
        const bool by_name = shader.text.starts_with("#version 300") || shader.text.starts_with("#version 410");
        for (const reflect::Resource& resource : shader.entry->resources) {
            const auto binding = std::ranges::find_if(resources.bindings, [&](const device::Binding& known) {
                return known.resource.name == resource.name &&
                       std::ranges::count(known.stages, shader.entry->stage) != 0;
            });
            for (const reflect::Slot& slot : resource.slots) {
                if (bound.emplace(slot.kind, slot.index).second) bind(slot, *binding, resources, by_name);
            }
        }
    }
    gl.check("bind the resources");
}

void Batch::bind(const reflect::Slot& slot, device::Binding& binding, const device::Resources& resources,
                 bool by_name) {
    const auto size = static_cast<GLsizeiptr>(binding.bytes.size());
    if (slot.kind == Kind::UniformBlock) {
        const GLuint buffer = add_buffer(GL_UNIFORM_BUFFER, binding.bytes);
        gl.BindBufferRange(GL_UNIFORM_BUFFER, slot.index, buffer, 0, size / 16 * 16 + 16);
        const GLuint block = gl.GetUniformBlockIndex(program_, slot.symbol.c_str());
        if (by_name && block != GL_INVALID_INDEX) gl.UniformBlockBinding(program_, block, slot.index);
    } else if (slot.kind == Kind::StorageBlock) {
        const GLuint buffer = add_buffer(GL_SHADER_STORAGE_BUFFER, binding.bytes);
        gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, slot.index, buffer, 0, std::max<GLsizeiptr>(size, 1));
        if (size == 0) return;
        readbacks_.emplace_back([this, buffer, &binding] { read_buffer(buffer, binding.bytes); });
    } else if (slot.kind == Kind::ImageUnit) {
        bind_image(slot.index, binding);
    } else {
        const auto sampler = std::ranges::find_if(
            resources.bindings, [&](const device::Binding& known) { return known.resource.name == slot.sampler; });
        const bool is_combined = binding.resource.kind == reflect::ResourceKind::CombinedTexture;
        gl.ActiveTexture(GL_TEXTURE0 + slot.index);
        add_texture(binding.image, binding.resource.image);
        bind_sampler(slot.index, binding, is_combined ? &binding : slot.sampler.empty() ? nullptr : &*sampler);
        if (by_name) gl.Uniform1i(gl.GetUniformLocation(program_, slot.symbol.c_str()), static_cast<GLint>(slot.index));
    }
    // Textures that are made from here on must not displace one that is in use.
    constexpr GLenum kSpareUnit = 47;
    gl.ActiveTexture(GL_TEXTURE0 + kSpareUnit);
}

void Batch::read_buffer(GLuint buffer, Bytes& bytes) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    const void* contents =
        gl.MapBufferRange(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), GL_MAP_READ_BIT);
    gl.check("read a buffer");
    std::memcpy(bytes.data(), contents, bytes.size());
    gl.UnmapBuffer(GL_COPY_READ_BUFFER);
}

void Batch::finish() {
    gl.check("run the shader");
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    for (const std::function<void()>& readback : readbacks_) readback();
    gl.check("read the results");
}

}  // namespace umber::opengl
