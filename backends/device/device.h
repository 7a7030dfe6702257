// Jobs, and what runs them. Everything here means the same on every device.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "backends/device/data.h"
#include "backends/device/draw_state.h"
#include "backends/device/scene.h"
#include "backends/reflect/reflect.h"
#include "backends/spirv/features.h"

namespace umber {
class SourceMap;
}

namespace umber::device {

/// What a device throws when it cannot do a job.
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
    const ir::Module* module = nullptr;  ///< For a device that runs IR rather than `words`.
    const SourceMap* sources = nullptr;  ///< What the module's spans point into, if that is known.
    std::string_view text;               ///< For a device that runs a text target.
};

/// One descriptor, or the push constants. A writable one holds its new contents after the job.
struct Binding {
    reflect::Resource resource;  ///< Its `sampled_textures` index `Resources::bindings`.
    std::vector<ir::Stage> stages;
    Bytes bytes;
    /// In a format that the resource can take. That is `R32f` for a depth texture.
    Image image;
    Sampler sampler;
    /// In a descriptor array. Its elements are consecutive bindings, each with the array's `resource`.
    uint32_t element = 0;
    const Scene* scene = nullptr;  ///< What an acceleration structure is built from.
};

/// A buffer that has no binding, and that a shader reaches through a `Ptr`.
struct Allocation {
    std::string name;
    Bytes bytes;
};

/// Asks for the address of a place in one buffer to be written into another, before the job. Buffers are numbered
/// through `Resources::bindings` and then `Resources::allocations`. A target is a storage buffer or an allocation.
struct Link {
    uint32_t buffer = 0;
    uint64_t offset = 0;
    uint32_t target = 0;
    uint64_t target_offset = 0;
};

struct Resources {
    std::vector<Binding> bindings;
    std::vector<reflect::Specialization> specializations;
    std::vector<Allocation> allocations;
    std::vector<Link> links;
    /// The device fills this in: by its number, the address of each buffer that a link leads to, and zero for others.
    std::vector<uint64_t> addresses;
};

struct DrawJob {
    std::vector<Shader> stages;  ///< In the order of `ir::kDrawOrder`. There may be no fragment shader.
    DrawState state;
    // For a vertex shader.
    std::vector<List<uint8_t>> attributes;  ///< For each of its inputs.
    List<uint32_t> indices;
    std::vector<DrawRange> ranges;
    std::array<uint32_t, 3> groups{1, 1, 1};  ///< For a task or mesh shader.
    const Frame* background = nullptr;        ///< What the targets start as. Those that it lacks are cleared.

    /// Null if the job has none.
    const Shader* stage(ir::Stage wanted) const {
        for (const Shader& shader : stages) {
            if (shader.entry->stage == wanted) return &shader;
        }
        return nullptr;
    }
};

struct TraceJob;

/// Runs one job at a time, and waits for it.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual const std::string& device_name() const = 0;
    /// What a validation layer has said since the last call.
    virtual std::vector<std::string> take_messages() { return {}; }

    virtual void dispatch(const Shader& shader, std::array<uint32_t, 3> groups, Resources& resources) = 0;
    /// Runs a ray-tracing pipeline.
    virtual void trace(const TraceJob& /*job*/, Resources& /*resources*/) {
        throw Error(Error::Kind::Unsupported, device_name() + " cannot run ray-tracing shaders; use a Vulkan device");
    }
    virtual Frame draw(const DrawJob& job, Resources& resources) = 0;
};

}  // namespace umber::device
