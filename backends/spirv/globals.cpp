#include "backends/spirv/globals.h"

#include "backends/spirv/primitives.h"
#include "backends/spirv/raster.h"

namespace umber::spirv {
namespace {

using ir::AddressSpace;

constexpr spv::BuiltIn kBuiltins[] = {
    spv::BuiltInMax,
#define UMBER_BUILTIN(Name, attribute, input_of, output_of, scalar, lanes, length, builtin) spv::BuiltIn##builtin,
#include "ir/builtins.def"
};

/// Whether a variable carries a value from one stage to the next, through the rasterizer.
bool is_interpolated(const ir::Global& global, ir::Stage stage) {
    return (global.space == AddressSpace::Output && ir::stages::kFeedsRasterizer.contains(stage)) ||
           (global.space == AddressSpace::Input && stage == ir::Stage::Fragment);
}

}  // namespace

Word builtin_of(const ir::Global& global) { return kBuiltins[static_cast<size_t>(global.builtin)]; }

Globals::Globals(const ir::Module& module, Sections& sections, Declarations& declarations)
    : module_(module), sections_(sections), declarations_(declarations), states_(module.globals.size()) {}

spv::StorageClass Globals::storage_class(AddressSpace space) const {
    switch (space) {
        case AddressSpace::Storage:
            // SPIR-V 1.0 has no class for storage buffers: they are uniforms whose struct is a `BufferBlock`.
            return sections_.environment() == TargetEnvironment::Vulkan1_0 ? spv::StorageClassUniform
                                                                           : spv::StorageClassStorageBuffer;
        case AddressSpace::Uniform: return spv::StorageClassUniform;
        case AddressSpace::Push: return spv::StorageClassPushConstant;
        case AddressSpace::Handle: return spv::StorageClassUniformConstant;
        case AddressSpace::Workgroup: return spv::StorageClassWorkgroup;
        case AddressSpace::TaskPayload: return spv::StorageClassTaskPayloadWorkgroupEXT;
        case AddressSpace::RayPayload: return spv::StorageClassIncomingRayPayloadKHR;
        case AddressSpace::CallableData: return spv::StorageClassIncomingCallableDataKHR;
        case AddressSpace::HitAttributes: return spv::StorageClassHitAttributeKHR;
        case AddressSpace::ShaderRecord: return spv::StorageClassShaderRecordBufferKHR;
        case AddressSpace::Input: return spv::StorageClassInput;
        case AddressSpace::Output: return spv::StorageClassOutput;
        case AddressSpace::Constant: return spv::StorageClassPrivate;
        case AddressSpace::Device: return spv::StorageClassPhysicalStorageBuffer;
    }
    throw InternalError("a global in an unknown address space");
}

Word Globals::variable(ir::GlobalId global_id) {
    Word& id = states_[global_id].id;
    if (id != 0) return id;
    const ir::Global& global = module_.globals[global_id];
    // NVIDIA's driver loses the payload if a module's task and mesh shaders each have a variable for it.
    if (global.space == AddressSpace::TaskPayload) {
        for (const ir::GlobalId other : declared_) {
            if (module_.globals[other].space != global.space || module_.globals[other].type != global.type) continue;
            states_[global_id] = states_[other];
            return id;
        }
    }
    declared_.push_back(global_id);
    kGlobals.enforce(declared_.size());

    const spv::StorageClass storage = storage_class(global.space);
    states_[global_id].contents = contents_type(global);
    const Word pointer = declarations_.pointer_type(storage, variable_type(global, states_[global_id].contents));
    WordList operands{storage};
    if (global.initializer && module_.constants[global.initializer].kind != ir::ConstantKind::Undefined) {
        operands.push_back(declarations_.constant(global.initializer));
    }
    id = sections_.declare(spv::OpVariable, pointer, operands);
    sections_.name(id, module_.names.text(global.name));
    decorate_binding(id, global);
    decorate_rate(global, id, sections_);
    decorate_for_rasterizer(global, id, sections_);
    if (global.layout == ir::Layout::Scalar) sections_.require(Feature::ScalarLayout);
    require_narrow_storage(global);
    return id;
}

Word Globals::device_pointer_type(ir::GlobalId global_id) {
    Word& block = states_[global_id].id;
    if (block == 0) {
        const ir::Global& global = module_.globals[global_id];
        declared_.push_back(global_id);
        block = contents_type(global);
        sections_.require(Feature::DeviceAddress);
        if (global.layout == ir::Layout::Scalar) sections_.require(Feature::ScalarLayout);
        require_narrow_storage(global);
        // The cast that makes the pointer counts as arithmetic on every narrow type in the block.
        if (declarations_.narrow_scalars(global.type) != 0) declarations_.type(module_.types[global.type].element);
    }
    return declarations_.pointer_type(spv::StorageClassPhysicalStorageBuffer, block);
}

Word Globals::subgroup_input(ir::Op op, bool is_for_vertex) {
    constexpr spv::BuiltIn kInputs[] = {spv::BuiltInSubgroupSize, spv::BuiltInSubgroupLocalInvocationId,
                                        spv::BuiltInSubgroupId, spv::BuiltInNumSubgroups};
    const uint32_t index = static_cast<uint32_t>(op) - static_cast<uint32_t>(ir::Op::SubgroupSize);
    return builtin_input(kInputs[index], ir::TypeTable::kU32, ir::info(op).text, is_for_vertex);
}

Word Globals::builtin_input(Word builtin, ir::TypeId type, std::string_view name, bool is_for_vertex) {
    Word& id = builtin_inputs_[pair_key(builtin, type.index << 1 | (is_for_vertex ? 1 : 0))];
    if (id != 0) return id;
    const Word pointer = declarations_.pointer_type(spv::StorageClassInput, declarations_.type(type));
    id = sections_.declare(spv::OpVariable, pointer, {spv::StorageClassInput});
    sections_.name(id, name);
    sections_.decorate(id, spv::DecorationBuiltIn, {builtin});
    lacks_flat_[id] = module_.types[module_.types.scalar_of(without_arrays(module_.types, type))].is_integer();
    return id;
}

void Globals::note_builtin_input_in_fragment(Word variable) {
    if (std::exchange(lacks_flat_[variable], false)) sections_.decorate(variable, spv::DecorationFlat);
}

/// An array of descriptors has no stride, even if they are blocks.
Word Globals::variable_type(const ir::Global& global, Word contents) {
    if (global.descriptors == ir::DescriptorCount::One) return contents;
    if (global.descriptors == ir::DescriptorCount::Fixed) {
        return sections_.declare(spv::OpTypeArray, 0, {contents, declarations_.u32(module_.types[global.type].count)});
    }
    sections_.require(Feature::UnboundedArrays);
    return sections_.declare(spv::OpTypeRuntimeArray, 0, {contents});
}

Word Globals::ray_variable(spv::StorageClass storage, ir::TypeId type) {
    Word& id = ray_variables_[pair_key(storage, type.index)];
    if (id != 0) return id;
    id = sections_.declare(spv::OpVariable, declarations_.pointer_type(storage, declarations_.type(type)), {storage});
    sections_.name(id, storage == spv::StorageClassHitAttributeKHR ? "reported" : "sent");
    return id;
}

Word Globals::contents_type(const ir::Global& global) {
    const ir::TypeId type = module_.contents_of(global);
    if (global.layout != ir::Layout::None) {
        const bool is_buffer_block =
            global.space == AddressSpace::Storage && storage_class(global.space) == spv::StorageClassUniform;
        const spv::Decoration kind = is_buffer_block ? spv::DecorationBufferBlock : spv::DecorationBlock;
        return declarations_.block_type(type, global.layout, kind);
    }
    const bool is_stage_data = global.space == AddressSpace::Input || global.space == AddressSpace::Output;
    return is_stage_data ? declarations_.stored_type(type, ir::Layout::None) : declarations_.type(type);
}

void Globals::require_narrow_storage(const ir::Global& global) {
    const uint8_t narrow = declarations_.narrow_scalars(global.type);
    const auto require = [&](Feature for_8_bits, Feature for_16_bits) {
        if ((narrow & kHas8Bits) != 0) sections_.require(for_8_bits);
        if ((narrow & kHas16Bits) != 0) sections_.require(for_16_bits);
    };
    switch (global.space) {
        case AddressSpace::Device:
        case AddressSpace::Storage: {
            // The 8-bit feature for storage buffers came after `BufferBlock`, and does not cover it.
            const bool is_buffer_block = storage_class(global.space) == spv::StorageClassUniform;
            return require(is_buffer_block ? Feature::Uniform8 : Feature::Storage8, Feature::Storage16);
        }
        case AddressSpace::Uniform: return require(Feature::Uniform8, Feature::Uniform16);
        case AddressSpace::Push: return require(Feature::Push8, Feature::Push16);
        case AddressSpace::Input:
        case AddressSpace::Output:
            if ((narrow & kHas16Bits) != 0) sections_.require(Feature::InputOutput16);
            return;
        default: return;
    }
}

void Globals::decorate_binding(Word id, const ir::Global& global) {
    switch (global.space) {
        case AddressSpace::Storage:
        case AddressSpace::Uniform:
        case AddressSpace::Handle:
            if (module_.types[module_.contents_of(global)].image.dimension == ir::ImageDimension::Attachment) {
                sections_.decorate(id, spv::DecorationInputAttachmentIndex, {global.attachment});
            }
            sections_.decorate(id, spv::DecorationDescriptorSet, {global.set});
            return sections_.decorate(id, spv::DecorationBinding, {global.binding});
        case AddressSpace::Input:
        case AddressSpace::Output:
            if (global.builtin == ir::Builtin::None) {
                return sections_.decorate(id, spv::DecorationLocation, {global.location});
            }
            return sections_.decorate(id, spv::DecorationBuiltIn, {builtin_of(global)});
        default: return;
    }
}

void Globals::decorate_interpolation(Word id, const ir::Global& global) {
    const Numeric type = Numeric::of(module_.types, without_arrays(module_.types, global.type));
    const bool cannot_be_interpolated = !type.is_bool() && (!type.is_float() || type.bits == 64);
    if (global.builtin != ir::Builtin::None) {
        if (cannot_be_interpolated && global.space == AddressSpace::Input) sections_.decorate(id, spv::DecorationFlat);
    } else if (cannot_be_interpolated || global.interpolation == ir::Interpolation::Flat) {
        sections_.decorate(id, spv::DecorationFlat);
    } else if (global.interpolation == ir::Interpolation::NoPerspective) {
        sections_.decorate(id, spv::DecorationNoPerspective);
    }
    if (global.sampling == ir::Sampling::Centroid) sections_.decorate(id, spv::DecorationCentroid);
    if (global.sampling == ir::Sampling::Sample) {
        sections_.decorate(id, spv::DecorationSample);
        sections_.require(Feature::SampleShading);
    }
}

bool Globals::is_storage_image(const ir::Global& global) const {
    const ir::Type& type = module_.types[without_arrays(module_.types, global.type)];
    return type.kind == ir::TypeKind::Image && type.image.is_storage;
}

bool Globals::is_writable_resource(ir::GlobalId id) const {
    const ir::Global& global = module_.globals[id];
    if (global.space == AddressSpace::Device) return written_device_memory_.contains(&global);
    return global.space == AddressSpace::Storage ? !global.is_read_only : states_[id].is_written;
}

void Globals::note_use(ir::GlobalId id, ir::Stage stage, bool reaches_barrier) {
    const ir::Global& global = module_.globals[id];
    State& state = states_[id];
    if (is_interpolated(global, stage) && !std::exchange(state.has_interpolation, true)) {
        // Nothing interpolates the corners' own values, and `Flat` would hide all but the first.
        if (stage == ir::Stage::Fragment && global.is_arrayed) {
            decorate_per_vertex_input(state.id, sections_);
        } else {
            decorate_interpolation(state.id, global);
        }
    }
    if (global.builtin == ir::Builtin::RayMask) sections_.require(Feature::RayMask);
    if (global.builtin == ir::Builtin::RayTMax && stage == ir::Stage::Intersection) note_volatile(state.id);
    // What is only read through one type of pointer may be written through another.
    const bool has_other_views = global.space == AddressSpace::Device || (global.is_aliased && !global.is_read_only);
    state.is_coherent |= reaches_barrier && (has_other_views || is_writable_resource(id));
    require_builtin(global, stage, sections_);
    if (!is_writable_resource(id)) return;
    if ((ir::stages::kVertex | ir::stages::kReadsVertices).contains(stage)) sections_.require(Feature::VertexStores);
    if (stage == ir::Stage::Fragment) sections_.require(Feature::FragmentStores);
}

void Globals::decorate_access() {
    // Vulkan's memory model says this at each load instead.
    if (!sections_.is_required(Feature::MemoryModel)) {
        for (const Word variable : volatile_inputs_) sections_.decorate(variable, spv::DecorationVolatile);
    }
    for (const ir::GlobalId id : declared_) {
        const ir::Global& global = module_.globals[id];
        const State& state = states_[id];
        const bool is_image = is_storage_image(global);
        // Vulkan's memory model says this at each access instead.
        const bool is_coherent =
            (state.is_coherent || global.is_coherent) && !sections_.is_required(Feature::MemoryModel);
        if (is_coherent && global.space == AddressSpace::Device)
            sections_.decorate_member(state.id, 0, spv::DecorationCoherent);
        if (!is_image && global.space != AddressSpace::Storage) continue;
        if (!is_writable_resource(id)) sections_.decorate(state.id, spv::DecorationNonWritable);
        if (is_image && !state.is_read) sections_.decorate(state.id, spv::DecorationNonReadable);
        if (is_coherent) sections_.decorate(state.id, spv::DecorationCoherent);
        const bool may_be_pointed_to =
            !is_image && !global.is_read_only && sections_.is_required(Feature::DeviceAddress);
        if (global.is_aliased || may_be_pointed_to) sections_.decorate(state.id, spv::DecorationAliased);
    }
}

}  // namespace umber::spirv
