#include "backends/cross/read_kernels.h"

#include <algorithm>
#include <map>
#include <spirv_cross.hpp>
#include <tuple>

#include "ir/support/format.h"
#include "ir/support/saturating.h"
#include "ir/text.h"

namespace umber::cross {
namespace {

using ir::TypeKind;
using reflect::ResourceKind;
using spirv_cross::SPIRType;

constexpr spv::Capability kCapabilities[] = {
#define UMBER_FEATURE(Name, capability, ...) spv::Capability##capability,
#include "backends/spirv/features.def"
};

/// Umber never asks for these, but a device that has them has them turned on.
constexpr spv::Capability kOtherCapabilities[] = {
    spv::CapabilityShader, spv::CapabilityMatrix, spv::CapabilityDerivativeControl,
    spv::CapabilityStorageImageReadWithoutFormat, spv::CapabilityStorageImageWriteWithoutFormat};

constexpr spv::ImageFormat kImageFormats[] = {
    spv::ImageFormatUnknown,
#define UMBER_IMAGE_FORMAT(Name, ...) spv::ImageFormat##Name,
#include "ir/image_formats.def"
};

[[noreturn]] void refuse(std::string_view what) {
    throw std::runtime_error(format("it uses {}, which `umber run` cannot provide", what));
}

class KernelReader : spirv_cross::Compiler {
public:
    explicit KernelReader(const std::vector<uint32_t>& words) : Compiler(words) {}

    Kernels read() {
        Kernels kernels{.features = features()};
        for (const spirv_cross::EntryPoint& entry : get_entry_points_and_stages()) {
            if (entry.execution_model != spv::ExecutionModelGLCompute) continue;
            set_entry_point(entry.name, entry.execution_model);
            entry_ = {.name = entry.name, .symbol = entry.name, .is_described = true};
            type_indices_.clear();
            add_resources();
            add_constants();
            add_workgroup();
            kernels.entry_points.push_back(std::move(entry_));
        }
        return kernels;
    }

private:
    /// How the matrices in a struct's member lie.
    struct MatrixLayout {
        uint32_t stride = 0;
        bool is_row_major = false;
    };

    std::vector<spirv::Feature> features() const {
        std::vector<spirv::Feature> found;
        for (const spv::Capability capability : get_declared_capabilities()) {
            if (std::ranges::count(kOtherCapabilities, capability) != 0) continue;
            const auto* row = std::ranges::find(kCapabilities, capability);
            if (row == std::end(kCapabilities))
                refuse(format("SPIR-V's capability {}", static_cast<uint32_t>(capability)));
            const auto feature = static_cast<spirv::Feature>(row - kCapabilities);
            // One capability serves every width.
            found.push_back(feature == spirv::Feature::Precise16 ? spirv::Feature::Precise32 : feature);
        }
        return found;
    }

    void add_resources() {
        // In a module with one entry point, what is unused is still that one's parameter.
        const spirv_cross::ShaderResources all = ir.entry_points.size() == 1
                                                     ? get_shader_resources()
                                                     : get_shader_resources(get_active_interface_variables());
        if (!all.acceleration_structures.empty() || !all.subpass_inputs.empty()) refuse("a kind of resource");
        if (!all.separate_samplers.empty() || !all.sampled_images.empty()) {
            build_function_control_flow_graphs_and_analyze();
            analyze_image_and_sampler_usage();
        }
        for (const auto& [resources, kind] : {std::pair(&all.storage_buffers, ResourceKind::StorageBuffer),
                                              {&all.uniform_buffers, ResourceKind::UniformBuffer},
                                              {&all.push_constant_buffers, ResourceKind::PushConstants},
                                              {&all.separate_images, ResourceKind::Texture},
                                              {&all.sampled_images, ResourceKind::CombinedTexture},
                                              {&all.storage_images, ResourceKind::StorageImage},
                                              {&all.separate_samplers, ResourceKind::Sampler}}) {
            for (const spirv_cross::Resource& resource : *resources) add_resource(resource, kind);
        }
    }

    void add_resource(const spirv_cross::Resource& found, ResourceKind kind) {
        reflect::Resource resource{.name = get_name(found.id),
                                   .kind = kind,
                                   .set = get_decoration(found.id, spv::DecorationDescriptorSet),
                                   .binding = get_decoration(found.id, spv::DecorationBinding),
                                   .is_comparison = comparison_ids.contains(found.id)};
        const SPIRType& type = get_type(found.base_type_id);
        if (!get_type(found.type_id).array.empty()) refuse(format("the array of descriptors `{}`", found.name));
        if (resource.is_buffer()) {
            describe_buffer(found, resource);
        } else if (kind != ResourceKind::Sampler) {
            describe_image(type.image, resource);
        }
        const auto is_namesake = [&](const reflect::Resource& other) { return other.name == resource.name; };
        if (resource.name.empty() || std::ranges::any_of(entry_.resources, is_namesake)) {
            resource.name = kind == ResourceKind::PushConstants
                                ? "push"
                                : format("set{}_binding{}", resource.set, resource.binding);
        }
        if (kind == ResourceKind::CombinedTexture) resource.sampled_textures = {size32(entry_.resources)};
        entry_.resources.push_back(std::move(resource));
    }

    void describe_buffer(const spirv_cross::Resource& found, reflect::Resource& resource) {
        resource.is_read_only = resource.kind != ResourceKind::StorageBuffer ||
                                get_buffer_block_flags(found.id).get(spv::DecorationNonWritable);
        resource.type = type_index(found.base_type_id, {});
        const std::vector<reflect::Type::Member>& members = entry_.types[resource.type].members;
        // Umber wraps what is no struct in a member `data`, and a GLSL block without a name shows only its members.
        const bool is_wrapper =
            members.size() == 1 && members[0].offset == 0 && (resource.name.empty() || members[0].name == "data");
        if (resource.name.empty())
            resource.name = is_wrapper ? get_member_name(found.base_type_id, 0) : get_name(found.base_type_id);
        if (is_wrapper) resource.type = members[0].type;
    }

    void describe_image(const SPIRType::ImageType& image, reflect::Resource& resource) {
        const auto* known = std::ranges::find(kImageFormats, image.format);
        if (image.ms || image.dim > spv::DimCube || known == std::end(kImageFormats) ||
            get_type(image.type).width != 32) {
            refuse("the kind of image that `" + resource.name + "` is");
        }
        resource.is_read_only = resource.kind != ResourceKind::StorageImage;
        resource.image = {static_cast<ir::ImageDimension>(image.dim), image.arrayed,
                          image.depth || resource.is_comparison, !resource.is_read_only,
                          static_cast<ir::ImageFormat>(known - kImageFormats)};
        resource.type = type_index(image.type, {});
    }

    uint32_t add(reflect::Type type) {
        entry_.types.push_back(std::move(type));
        return size32(entry_.types) - 1;
    }

    uint32_t type_index(uint32_t id, MatrixLayout matrices) {
        const std::tuple key(id, matrices.stride, matrices.is_row_major);
        if (const auto known = type_indices_.find(key); known != type_indices_.end()) return known->second;
        const SPIRType& type = get_type(id);
        if (type.pointer) refuse("a pointer in a buffer");
        const uint32_t index = !type.array.empty()                 ? add_array(id, matrices)
                               : type.basetype == SPIRType::Struct ? add_struct(type)
                                                                   : add_numbers(type, matrices);
        return type_indices_[key] = index;
    }

    uint32_t length_of(const SPIRType& array) const {
        return array.array_size_literal.back() ? array.array.back() : evaluate_constant_u32(array.array.back());
    }

    uint32_t add_array(uint32_t id, MatrixLayout matrices) {
        const SPIRType& array = get_type(id);
        const uint32_t element = type_index(array.parent_type, matrices), count = length_of(array);
        const uint64_t stride = get_decoration(id, spv::DecorationArrayStride);
        if (stride == 0 || stride < entry_.types[element].size) refuse("an array whose elements overlap");
        const std::string& name = entry_.types[element].name;
        return add({count == 0 ? TypeKind::UnsizedArray : TypeKind::Array,
                    count == 0 ? format("[{}]", name) : format("[{}; {}]", name, count),
                    saturating_product(stride, count), stride, count, element});
    }

    uint32_t add_struct(const SPIRType& type) {
        if (type.member_types.empty()) refuse("an empty struct");
        reflect::Type result{TypeKind::Struct, get_name(type.self).empty() ? "(..)" : get_name(type.self)};
        for (uint32_t index = 0; index < type.member_types.size(); ++index) {
            const MatrixLayout matrices{has_member_decoration(type.self, index, spv::DecorationMatrixStride)
                                            ? type_struct_member_matrix_stride(type, index)
                                            : 0,
                                        has_member_decoration(type.self, index, spv::DecorationRowMajor)};
            const std::string& name = get_member_name(type.self, index);
            result.members.push_back({name.empty() ? std::to_string(index) : name,
                                      type_index(type.member_types[index], matrices),
                                      get_member_decoration(type.self, index, spv::DecorationOffset)});
            const reflect::Type::Member& member = result.members.back();
            result.size = std::max(result.size, member.offset + entry_.types[member.type].size);
        }
        return add(std::move(result));
    }

    ir::TypeId scalar_of(const SPIRType& type) {
        switch (type.basetype) {
            case SPIRType::Boolean: return ir::TypeTable::kBool;
            case SPIRType::Half:
            case SPIRType::Float:
            case SPIRType::Double: return spellings_.types.floating(type.width);
            default:
                return spellings_.types.integer(type.width,
                                                type.basetype == spirv_cross::to_signed_basetype(type.width));
        }
    }

    /// A scalar, a vector or a matrix. One that lies row by row is an array of its rows.
    uint32_t add_numbers(const SPIRType& type, MatrixLayout matrices) {
        ir::TypeId id = scalar_of(type);
        uint64_t size = id == ir::TypeTable::kBool ? 4 : type.width / 8;
        uint32_t index = add({spellings_.types[id].kind, ir::print(spellings_, id), size});
        const bool is_rows = type.columns > 1 && matrices.is_row_major;
        if (const uint32_t lanes = is_rows ? type.columns : type.vecsize; lanes > 1) {
            id = spellings_.types.vector(id, lanes);
            index = add({TypeKind::Vector, ir::print(spellings_, id), size * lanes, size, lanes, index});
            size *= lanes;
        }
        if (type.columns == 1) return index;
        if (matrices.stride < size) refuse("a matrix whose columns overlap");
        const uint32_t count = is_rows ? type.vecsize : type.columns;
        id = is_rows ? spellings_.types.array(id, count) : spellings_.types.matrix(id, count);
        return add({spellings_.types[id].kind, ir::print(spellings_, id), saturating_product(matrices.stride, count),
                    matrices.stride, count, index});
    }

    void add_constants() {
        for (const auto& [id, spec_id] : get_specialization_constants()) {
            const spirv_cross::SPIRConstant& constant = get_constant(id);
            const bool is_wide = get_type(constant.constant_type).width == 64;
            entry_.spec_constants.push_back({get_name(id).empty() ? format("constant{}", spec_id) : get_name(id),
                                             spec_id, type_index(constant.constant_type, {}),
                                             is_wide ? constant.scalar_u64() : constant.scalar()});
        }
    }

    /// What is computed from specialization constants counts with its default.
    reflect::Formula formula(uint32_t id, uint32_t literal) const {
        reflect::Formula::Step step{.bits = id != 0 ? evaluate_constant_u32(id) : literal};
        if (id != 0 && has_decoration(id, spv::DecorationSpecId)) {
            step.kind = reflect::Formula::Step::Kind::SpecConstant;
            step.spec_id = get_decoration(id, spv::DecorationSpecId);
        }
        return {{step}};
    }

    void add_workgroup() {
        const auto& size = get_entry_point().workgroup_size;
        std::array<uint32_t, 3> ids{size.id_x, size.id_y, size.id_z}, literals{size.x, size.y, size.z};
        for (uint32_t axis = 0; axis < 3; ++axis) {
            if (size.constant != 0) {
                ids[axis] = get_constant(size.constant).specialization_constant_id(0, axis);
                literals[axis] = get_constant(size.constant).scalar(0, axis);
            }
            entry_.workgroup_size_formulas[axis] = formula(ids[axis], literals[axis]);
            entry_.workgroup_size[axis] = static_cast<uint32_t>(entry_.workgroup_size_formulas[axis].steps[0].bits);
        }
        if (ir.entry_points.size() != 1) return;
        ir.for_each_typed_id<spirv_cross::SPIRVariable>([&](uint32_t, const spirv_cross::SPIRVariable& variable) {
            if (variable.storage != spv::StorageClassWorkgroup) return;
            entry_.workgroup_memory.push_back({packed_size(get_variable_data_type_id(variable))});
        });
    }

    uint64_t packed_size(uint32_t id) {
        if (const auto known = packed_sizes_.find(id); known != packed_sizes_.end()) return known->second;
        const SPIRType& type = get_type(id);
        if (!type.array.empty())
            return packed_sizes_[id] = saturating_product(packed_size(type.parent_type), length_of(type));
        uint64_t size = uint64_t{type.width} / 8 * type.vecsize * type.columns;
        for (const uint32_t member : type.member_types) size = std::min(size + packed_size(member), kSaturatedSize);
        return packed_sizes_[id] = size;
    }

    reflect::EntryPoint entry_;
    ir::Module spellings_;  ///< Of the numeric types.
    std::map<std::tuple<uint32_t, uint32_t, bool>, uint32_t> type_indices_;
    std::map<uint32_t, uint64_t> packed_sizes_;
};

}  // namespace

Kernels read_kernels(const std::vector<uint32_t>& words) { return KernelReader(words).read(); }

}  // namespace umber::cross
