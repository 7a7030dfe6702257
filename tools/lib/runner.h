// Runs compiled entry points on Vulkan or the interpreter (target `umber_runner`). Resources are given by parameter
// name.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "backends/device/data.h"
#include "backends/device/draw_state.h"
#include "backends/device/formats.h"
#include "backends/device/scene.h"
#include "backends/interpreter/options.h"
#include "tools/lib/compiler.h"

namespace umber {

namespace device {
class Device;
}

/// Asks for the device address of `target_offset` in `target` to be written at `offset` in `buffer`.
struct BufferLink {
    std::string buffer;
    uint64_t offset = 0;
    std::string target;  ///< A storage buffer, or any other name among `Arguments::buffers`, which then has no binding.
    uint64_t target_offset = 0;
};

/// Keys are parameter names, or paths such as `material.albedo`. A name that the entry points lack is an error.
struct Arguments {
    /// Storage buffers, uniform buffers and push constants. One that is left out starts as zeros, and if it holds a
    /// slice, that is as long as `settings` need; a slice that has no length either way is an error.
    std::map<std::string, Bytes> buffers;
    /// Textures and storage images. Texels are converted where the parameter needs another format.
    std::map<std::string, Image> images;
    /// Samplers, and those of combined textures. One that is left out is a default `Sampler`.
    std::map<std::string, Sampler> samplers;
    /// `PATH=VALUE` each, as `--set` takes them, applied in order on top of `buffers`. A path leads into a buffer
    /// (`params.lights[2].color=1,0.5,0`), or names a specialization constant or a sampler (`s=nearest,clamp`).
    std::vector<std::string> settings;
    /// What each acceleration structure is built from.
    std::map<std::string, Scene> scenes;
    /// The `Ptr`s in `buffers`. A setting makes one too: `params.head=&nodes`.
    std::vector<BufferLink> links;
};

struct Dispatch {
    std::string entry;  ///< May be empty if the program has one compute entry point.
    std::array<uint32_t, 3> groups{1, 1, 1};
    Arguments arguments;
};

/// A record of a shader binding table.
struct ShaderRecord {
    /// The entry points: one for most records, and for a hit group any of a closest-hit, an any-hit and an
    /// intersection shader.
    std::vector<std::string> shaders;
    /// What their `#[shader_record]` holds: these bytes or zeros, and then `NAME.FIELD=VALUE` each.
    Bytes data;
    std::vector<std::string> settings;
};

/// A launch of a ray-tracing pipeline. A table that is left empty gets a record for each entry point of its stage, in
/// the program's order; for hit groups, one record, if no hit stage has several entry points.
struct Trace {
    ShaderRecord generation;
    std::vector<ShaderRecord> misses;
    std::vector<ShaderRecord> hit_groups;
    std::vector<ShaderRecord> callables;
    std::array<uint32_t, 3> size{1, 1, 1};
    /// How deeply traces may nest. Without it, the device's limit if a hit or miss shader traces, and otherwise 1.
    std::optional<uint32_t> recursion;
    Arguments arguments;
};

struct Mesh {
    uint32_t vertex_count = 0;
    /// Each vertex input by name, one value per vertex, in the input's own type and without padding.
    std::map<std::string, Bytes> attributes;
    /// Empty to draw the vertices in order.
    std::vector<uint32_t> indices;
};

struct Draw {
    /// Entry points of any stages; `select_stages` says how the rest are found. With no vertex or mesh shader, the
    /// fragment shader covers the screen, and its float inputs get the pixel's (u, v, 0, 1) from the top left.
    std::vector<std::string> entries;
    bool full_screen = false;  ///< Covers the screen whatever else the program has.
    bool depth_only = false;   ///< Runs no fragment shader.

    DrawState state;
    Mesh mesh;
    uint32_t instances = 1;
    std::vector<DrawRange> ranges;            ///< Without any, all of the mesh is drawn `instances` times.
    std::array<uint32_t, 3> groups{1, 1, 1};  ///< Of a task or mesh shader.
    Frame background;                         ///< What the targets start as. Those that it lacks are cleared.
    /// Gives fields with the usual names (`resolution`, `view_proj`, ...) a value, and missing textures a pattern.
    bool use_defaults = false;
    Arguments arguments;
};

/// What one `println!` wrote.
struct PrintedLine {
    std::string text;        ///< Without a line break at the end.
    std::string invocation;  ///< Such as "invocation (3, 0, 0)".
    Place place;
};

struct RunResult {
    Status status = Status::Success;
    std::string error;
    bool lacks_argument = false;  ///< Whether the error is that something was left out.

    /// Every buffer and storage image afterwards, by name.
    std::map<std::string, Bytes> buffers;
    std::map<std::string, Image> images;
    /// A draw's targets, in the order of the fragment shader's outputs.
    std::vector<Image> targets;
    /// A draw's depth buffer as `R32f`, if it had a depth test and one sample in each pixel.
    std::optional<Image> depth;
    /// The device address that each buffer had, if a `Ptr` was given that leads to it.
    std::map<std::string, uint64_t> addresses;
    /// The errors and warnings of the validation layers during this call.
    std::vector<std::string> validation_messages;

    /// What went wrong in the shader, each place once. With any, the status is `ProgramError`, `error` is the first
    /// one's text, and the buffers and images hold what had been written.
    std::vector<Message> faults;
    /// The faults as the command prints them.
    std::string rendered;
    std::vector<PrintedLine> printed;
    /// The instructions that the interpreter ran, counted once for each invocation.
    uint64_t steps = 0;

    bool ok() const { return status == Status::Success; }
};

enum class DeviceKind : uint8_t {
    Vulkan,  ///< A GPU if there is one, else a CPU driver such as lavapipe.
    Cpu,     ///< The checking interpreter.
};

struct RunnerOptions {
    /// Turns on the Khronos validation layer. Without it installed, opening the device fails.
    bool validate = false;
    DeviceKind device = DeviceKind::Vulkan;
    interpreter::Options cpu;
};

/// An open device. One thread may use it at a time.
class Runner {
public:
    explicit Runner(const RunnerOptions& options = {}) noexcept;
    /// Runs on a device of the caller's, which takes what Vulkan would or the output of a text target.
    explicit Runner(std::unique_ptr<device::Device> device) noexcept;
    ~Runner();

    /// Whether the device opened. If not, `error` says why and what to install, and so does every result.
    Status status() const { return opening_.status; }
    const std::string& error() const { return opening_.error; }
    const std::string& device_name() const { return device_name_; }

    /// `program` must have been compiled to SPIR-V with `CompileOptions::reflect`, or for the CPU to
    /// `Target::Interpreter`.
    RunResult dispatch(const CompileResult& program, const Dispatch& job) noexcept;
    RunResult trace(const CompileResult& program, const Trace& job) noexcept;
    RunResult draw(const CompileResult& program, const Draw& job) noexcept;

private:
    struct State;

    template <class Work>
    RunResult run(Work work) noexcept;

    std::unique_ptr<State> state_;
    RunResult opening_;
    std::string device_name_;
};

struct Selection {
    const Output* output = nullptr;
    const reflect::EntryPoint* entry = nullptr;  ///< Null if `error` says why there is none.
    uint32_t candidates = 0;                     ///< How many entry points the stage has.
    std::string error;
};

/// The entry point that a job would run: that of the stage called `name`, or if that is empty, the stage's only one.
Selection select_entry(const CompileResult& program, ir::Stage stage, std::string_view name);

/// The entry points that a draw would run, in their order, or else one selection with the error. A stage that is needed
/// and not named is the program's only one. If nothing before the fragment shader is named, all such stages are used.
std::vector<Selection> select_stages(const CompileResult& program, const Draw& draw);

/// A buffer's contents written by their type, as `--print` shows them. Given its `run`, pointers name their targets.
std::string format_buffer(const reflect::EntryPoint& entry, const reflect::Resource& buffer, const Bytes& bytes,
                          const RunResult* run = nullptr);

/// The same image with another format, converting by value: a `Rgba8` 255 is a `R32f` 1.0. Missing channels are
/// (0, 0, 0, 1). Between an integer format and an 8-bit normalised one, the stored number carries over instead.
Image convert(const Image& image, ir::ImageFormat format);

/// Completes the chain of an image that has one level, with a box filter.
Image with_mip_levels(Image image);

}  // namespace umber
