// Runs SPIR-V on a Vulkan device, one job at a time, and waits for it. Every limit is checked before Vulkan is called.
// The loader is opened on demand, so a program that links this starts without one.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>

#include "backends/reflect/reflect.h"
#include "backends/spirv/features.h"
#include "backends/vulkan/data.h"

namespace umber::vulkan {

/// What every function here throws.
class Error : public std::runtime_error {
public:
    enum class Kind : uint8_t { NoDevice, Unsupported, BadJob, MissingArgument, OutOfMemory, DeviceLost, Driver };

    Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    Kind kind() const { return kind_; }

private:
    Kind kind_;
};

struct Shader {
    List<uint32_t> words;
    spirv::TargetEnvironment environment = spirv::TargetEnvironment::Vulkan1_1;
    List<spirv::Feature> features;
    const reflect::EntryPoint* entry = nullptr;
};

/// One descriptor, or the push constants. A writable one holds its new contents after the job.
struct Binding {
    reflect::Resource resource;  ///< Its `sampled_textures` index `Resources::bindings`.
    std::vector<ir::Stage> stages;
    Bytes bytes;
    /// In a format that the resource can take. That is `R32f` for a depth texture.
    Image image;
    Sampler sampler;
};

struct Resources {
    std::vector<Binding> bindings;
    std::vector<reflect::Specialization> specializations;
};

struct DrawJob {
    Shader vertex;
    Shader fragment;
    uint32_t width = 1;
    uint32_t height = 1;
    uint32_t vertex_count = 0;
    uint32_t instances = 1;
    std::vector<List<uint8_t>> attributes;  ///< For each of the vertex shader's inputs.
    List<uint32_t> indices;
    bool depth_test = false;
    ir::ImageFormat float_format = ir::ImageFormat::Rgba8;
    std::array<float, 4> clear_color{};
};

struct Frame {
    std::vector<Image> targets;
    std::optional<Image> depth;
};

class Device;

class Launcher {
public:
    explicit Launcher(bool validate);
    ~Launcher();

    const std::string& device_name() const;
    /// What the validation layer has said since the last call.
    std::vector<std::string> take_messages();

    void dispatch(const Shader& shader, std::array<uint32_t, 3> groups, Resources& resources);
    Frame draw(const DrawJob& job, Resources& resources);

private:
    std::unique_ptr<Device> device_;
};

}  // namespace umber::vulkan
