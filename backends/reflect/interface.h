// What a host must know to call an entry point, as plain values that outlive the module.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ir/signature.h"
#include "ir/source_interface.h"

namespace umber::reflect {

/// A type together with its layout. Types refer to each other by their index in a list, such as
/// `EntryPoint::types`, in which each comes after its parts.
struct Type {
    struct Member {
        std::string name;
        uint32_t type = 0;
        uint64_t offset = 0;
        uint32_t tag = 0;  ///< For an enum's payload, the tag that selects it. Member 0 is the tag itself.
    };

    ir::TypeKind kind = ir::TypeKind::Void;
    std::string name;      ///< As the language spells it.
    uint64_t size = 0;     ///< For a type that is or ends in an unsized array, the offset of that array.
    uint64_t stride = 0;   ///< Between lanes, columns or elements.
    uint32_t count = 0;    ///< Of lanes, columns or elements.
    uint32_t element = 0;  ///< The type of a lane, column or element.
    std::vector<Member> members;
    std::string full_name;  ///< With modules and generic arguments, such as `shapes::Pair<f32>`.
    uint32_t alignment = 1;
    ir::Layout layout = ir::Layout::None;  ///< None for a scalar, which is the same in all.
    /// All of an enum's. One without payloads is an `Unsigned` that has these.
    std::vector<ir::Variant> variants;
    /// What a `Ptr`, whose kind is `Pointer`, points to, if that is known. It alone may come later in the list.
    std::optional<uint32_t> pointee;

    bool is_enum() const { return kind == ir::TypeKind::Enum || !variants.empty(); }
    // Of an enum. Each is null if the tag selects none.
    const ir::Variant* variant(uint64_t tag) const;
    const Member* payload(uint64_t tag) const;
};

enum class ResourceKind : uint8_t {
    StorageBuffer,
    UniformBuffer,
    PushConstants,
    Texture,
    CombinedTexture,  ///< A texture with its sampler.
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    InputAttachment,
    Sampler,
    AccelerationStructure,
};

/// Where a text target has put something for the host to bind. Slots of different kinds are numbered apart.
struct Slot {
    enum class Kind : uint8_t {
        Binding,  ///< Vulkan's.
        // OpenGL's binding points and units.
        UniformBlock,
        StorageBlock,
        TextureUnit,
        ImageUnit,
        Uniform,  ///< A plain uniform, which has only its symbol.
        // Direct3D's registers.
        RegisterB,
        RegisterT,
        RegisterU,
        RegisterS,
        // Metal's argument tables, and an `[[id]]` in an argument buffer.
        Buffer,
        Texture,
        Sampler,
        ArgumentId,
    };

    Kind kind = Kind::Binding;
    uint32_t space = 0;  ///< A set, a register space, or the set of an argument buffer.
    uint32_t index = 0;
    std::string symbol;   ///< Its name in the text, or its block's.
    std::string sampler;  ///< For a texture unit, the name of the sampler to bind there too, if any.
};

/// What a text target needs from the host beyond the source's resources.
struct ImplicitResource {
    enum class Purpose : uint8_t { BufferSizes, NumGroups, BaseInstance, BaseVertexAndInstance, ArgumentBuffer };

    Purpose purpose = Purpose::BufferSizes;
    Slot slot;
};

struct Resource {
    std::string name;  ///< The path from the entry point's parameter, such as `material.albedo`.
    ResourceKind kind = ResourceKind::StorageBuffer;
    uint32_t set = 0;
    uint32_t binding = 0;
    bool is_read_only = true;
    bool is_aliased = false;  ///< Whether other resources of the entry point are views of the same binding.
    bool is_coherent = false;
    uint32_t type = 0;  ///< A buffer's contents, or the scalar of an image's texels.
    ir::ImageShape image;
    bool is_comparison = false;  ///< Of a sampler, or a combined texture that is sampled with a comparison.
    /// The textures that a sampler or a combined texture samples, as indices into `EntryPoint::resources`.
    std::vector<uint32_t> sampled_textures;
    /// On a text target; empty if the text does not declare it. OpenGL has one for each pair of a texture and a
    /// sampler, listed with the texture. A combined texture has two in HLSL and MSL: the texture's, then the sampler's.
    std::vector<Slot> slots;
    // What the compiled code does with it. Asking for a length or a size is a use, but no read.
    bool is_used = false;
    bool is_read = false;
    bool is_written = false;
    /// The rest of an array's description is that of each element.
    ir::DescriptorCount descriptors = ir::DescriptorCount::One;
    uint32_t count = 1;       ///< Of descriptors. It is 0 for an unbounded array.
    uint32_t length_id = 0;   ///< Of the specialization constant that tells the code an unbounded array's length.
    uint32_t attachment = 0;  ///< The index of an input attachment.

    bool is_buffer() const { return kind <= ResourceKind::PushConstants; }
    bool is_image() const { return !is_buffer() && kind < ResourceKind::Sampler; }
};

/// A stage input or output that is no builtin. Its type is laid out without padding.
struct Varying {
    std::string name;
    uint32_t location = 0;
    uint32_t type = 0;
    std::string symbol;  ///< On a text target, its name or semantic there; empty if the text does not declare it.
    ir::Interpolation interpolation = ir::Interpolation::Perspective;
    ir::Sampling sampling = ir::Sampling::Center;
    ir::Rate rate = ir::Rate::Vertex;  ///< Where there is one for each of several, `type` is that of one.
    bool is_used = false;
    bool is_second_source = false;
};

struct SpecConstant {
    std::string name;
    uint32_t id = 0;
    uint32_t type = 0;
    uint64_t default_bits = 0;
};

/// A number that specialization may decide: a list of steps, each of which uses only earlier ones. The last is the
/// result.
struct Formula {
    struct Step {
        enum class Kind : uint8_t { Literal, SpecConstant, Operation };

        Kind kind = Kind::Literal;
        ir::Op op = ir::Op::Nop;
        ir::TypeKind scalar = ir::TypeKind::Unsigned;
        uint8_t width = 32;
        uint32_t spec_id = 0;
        uint64_t bits = 0;  ///< The value when nothing is specialized.
        std::vector<uint32_t> operands;
    };

    std::vector<Step> steps;
};

/// A variable in workgroup memory takes `bytes` times the product of `lengths`.
struct WorkgroupMemory {
    uint64_t bytes = 0;
    std::vector<Formula> lengths;
};

/// A scalar of a cooperative matrix.
struct ScalarType {
    ir::TypeKind kind = ir::TypeKind::Float;
    uint32_t bits = 32;

    bool operator==(const ScalarType&) const = default;
};

struct CooperativeMatrix {
    ScalarType element;
    ir::MatrixShape shape;

    bool operator==(const CooperativeMatrix&) const = default;
};

struct MatrixProduct {
    CooperativeMatrix a, b, accumulator;
    bool saturates = false;

    bool operator==(const MatrixProduct&) const = default;
};

/// What a SPIR-V module asks of a device, besides its `spirv::Feature`s.
struct ModuleNeeds {
    std::vector<uint32_t> capabilities;
    std::vector<std::string> spirv_extensions;
    std::vector<CooperativeMatrix> matrices;
    std::vector<MatrixProduct> matrix_products;
    // Those of Vulkan that `#[spirv]` names.
    std::vector<std::string> declared_features;
    std::vector<std::string> declared_extensions;
};

/// What a ray-tracing shader exchanges with others. Only a shader record's type has a layout that a host can rely on.
struct RayInterface {
    struct Data {
        std::string name;
        uint32_t type = 0;
    };

    std::optional<Data> payload;
    std::optional<Data> callable_data;
    std::optional<Data> hit_attributes;
    std::optional<Data> shader_record;
    // The types that it hands on, each once.
    std::vector<uint32_t> traced;
    std::vector<uint32_t> called;
    std::vector<uint32_t> reported;
};

struct EntryPoint {
    std::string name;    ///< As in the source.
    std::string symbol;  ///< As in the compiled module: `name` or `main`.
    ir::Stage stage = ir::Stage::Compute;

    ModuleNeeds needs;  ///< Of the SPIR-V module that holds it.

    /// Whether the rest is filled in, which it is only when reflection is asked for.
    bool is_described = false;
    std::array<uint32_t, 3> workgroup_size{};  ///< When nothing is specialized.
    std::array<Formula, 3> workgroup_size_formulas;
    std::vector<WorkgroupMemory> workgroup_memory;
    ir::PrimitiveModes primitives;
    std::optional<uint32_t> task_payload;  ///< Its type, laid out as in a storage buffer.
    std::vector<Resource> resources;       ///< All that it declares, used or not, in declaration order.
    std::vector<ImplicitResource> implicit_resources;
    std::vector<Varying> inputs;
    std::vector<Varying> outputs;
    ir::StageSignature signature;  ///< For checking it against the stages before and after it.
    // Of a fragment shader.
    bool has_early_tests = false;
    bool runs_per_sample = false;
    ir::DepthBound depth_bound = ir::DepthBound::None;
    std::vector<ir::Builtin> builtins;  ///< Those that the compiled code uses.
    std::vector<SpecConstant> spec_constants;
    RayInterface rays;
    std::vector<Type> types;
};

/// A `const` of the source, with the value that it had in this compilation.
struct Constant {
    std::string name;  ///< Such as `shapes::MAX_SIDES`.
    bool is_option = false;
    uint32_t type = 0;
    /// The bits of each, in order. An enum has its tag and then every payload.
    std::vector<uint64_t> scalars;
};

struct Constants {
    std::vector<Constant> all;
    std::vector<Type> types;
};

}  // namespace umber::reflect
