#include <algorithm>
#include <bit>

#include "backends/spirv/declarations.h"

namespace umber::spirv {
namespace {

using ir::Layout;
using ir::TypeId;
using ir::TypeKind;

constexpr spv::ImageFormat kImageFormats[] = {
    spv::ImageFormatUnknown,
#define UMBER_IMAGE_FORMAT(Name, ...) spv::ImageFormat##Name,
#include "ir/image_formats.def"
};

constexpr bool is_extended_despite_channels(ir::ImageFormat format) {
    using enum ir::ImageFormat;
    return format == Rgba16 || format == Rgba16Snorm || format == Rgb10A2 || format == Rgb10a2ui;
}

/// The formats that `Shader` alone allows have four channels, or one of 32 bits.
constexpr bool kIsExtendedFormat[] = {
    false,
#define UMBER_IMAGE_FORMAT(Name, text, texel, channels, bytes) \
    !((channels) == 4 || ((channels) == 1 && (bytes) == 4)) || is_extended_despite_channels(ir::ImageFormat::Name),
#include "ir/image_formats.def"
};

constexpr spv::Dim kDimensions[] = {spv::Dim1D,   spv::Dim2D,     spv::Dim3D,
                                    spv::DimCube, spv::DimBuffer, spv::DimSubpassData};

/// A small number for each of the 4 kinds, 4 widths and 4 lane counts.
size_t slot_of(Numeric type) {
    const size_t kind = static_cast<size_t>(type.kind) - static_cast<size_t>(TypeKind::Bool);
    const auto width = static_cast<size_t>(type.is_bool() ? 0 : std::countr_zero(type.bits / 8));
    return kind * 16 + width * 4 + type.lanes - 1;
}

uint64_t layout_key(TypeId type, Layout layout) { return pair_key(type.index, static_cast<uint32_t>(layout)); }

Word byte_count(uint64_t bytes) {
    kBufferBytes.enforce(bytes);
    return static_cast<Word>(bytes);
}

}  // namespace

Declarations::Declarations(const ir::Module& module, Sections& sections)
    : module_(module),
      sections_(sections),
      layouts_(module.types),
      types_(module.types.size()),
      constants_(module.constants.size()) {}

Word Declarations::type(Numeric type) {
    require_arithmetic(type);
    return stored_type(type);
}

Word Declarations::stored_type(Numeric type) {
    Word& id = numeric_types_[slot_of(type)];
    if (id != 0) return id;
    if (type.bits == 64) sections_.require(type.is_float() ? Feature::Float64 : Feature::Int64);
    if (type.lanes > 1) {
        id = sections_.declare(spv::OpTypeVector, 0, {stored_type(type.scalar()), type.lanes});
    } else if (type.is_bool()) {
        id = sections_.declare(spv::OpTypeBool, 0);
    } else if (type.is_float()) {
        id = sections_.declare(spv::OpTypeFloat, 0, {type.bits});
    } else {
        id = sections_.declare(spv::OpTypeInt, 0, {type.bits, type.is_signed()});
    }
    return id;
}

Word Declarations::declare_value_type(TypeId type) {
    if (is_leaf(module_.types[type])) require_arithmetic(numeric(type));
    return types_[type].id = declare_type(type, Layout::None);
}

Word Declarations::stored_type(TypeId type, Layout layout) {
    if (is_leaf(module_.types[type])) {
        const bool is_like_value = types_[type].id != 0 && !numeric(type).is_bool();
        return is_like_value ? types_[type].id : declare_type(type, layout);
    }
    if (layout == Layout::None) return this->type(type);
    if (const Word* known = laid_out_types_.find(layout_key(type, layout))) return *known;
    const Word id = declare_type(type, layout);
    return laid_out_types_[layout_key(type, layout)] = id;
}

Word Declarations::declare_type(TypeId id, Layout layout) {
    const ir::Type& type = module_.types[id];
    switch (type.kind) {
        case TypeKind::Void: return sections_.intern(spv::OpTypeVoid, 0);
        case TypeKind::Bool:
        case TypeKind::Signed:
        case TypeKind::Unsigned:
        case TypeKind::Float:
        case TypeKind::Vector: {
            const Numeric own = numeric(id);
            return stored_type(own.is_bool() && layout != Layout::None ? own.unsigned_integers(32) : own);
        }
        case TypeKind::Matrix:
            return sections_.intern(spv::OpTypeMatrix, 0, {stored_type(Numeric::of(module_.types, id)), type.count});
        case TypeKind::Array:
        case TypeKind::UnsizedArray: return declare_array(id, layout);
        case TypeKind::Struct:
        case TypeKind::Enum: {
            SmallVector<Member> members;
            append_members(members, id, layout, 0);
            const std::string_view name = module_.names.text(type.name);
            const uint32_t rank = sections_.is_for_text && layout != Layout::None ? namesake_rank(id) : 0;
            if (rank == 0) return declare_struct(name, members, layout);
            return declare_struct(format("{}_{}", name.empty() ? "Tuple" : name, rank), members, layout);
        }
        // Only a parameter asks for the type of a pointer, and it always leads into a local variable.
        case TypeKind::Pointer: return pointer_type(spv::StorageClassFunction, this->type(type.element));
        case TypeKind::CooperativeMatrix:
            return cooperative_matrix_type(Numeric::of(module_.types, type.element), type.cooperative);
        case TypeKind::Declared: return declare_declared(type);
        case TypeKind::Image: return declare_image(type);
        case TypeKind::Sampler: return sections_.intern(spv::OpTypeSampler, 0);
        case TypeKind::AccelerationStructure: return sections_.intern(spv::OpTypeAccelerationStructureKHR, 0);
        case TypeKind::RayQuery:
            sections_.require(Feature::RayQuery);
            return sections_.intern(spv::OpTypeRayQueryKHR, 0);
        case TypeKind::SampledImage: return sampled_image_type(this->type(type.element));
    }
    throw InternalError("a type of unknown kind");
}

Word Declarations::declare_array(TypeId id, Layout layout) {
    const ir::Type& array = module_.types[id];
    const Word element = layout == Layout::None ? type(array.element) : stored_type(array.element, layout);
    const Word result = array.kind == TypeKind::Array
                            ? sections_.declare(spv::OpTypeArray, 0, {element, array_length(array)})
                            : sections_.declare(spv::OpTypeRuntimeArray, 0, {element});
    if (layout != Layout::None) {
        sections_.decorate(result, spv::DecorationArrayStride, {byte_count(layouts_.of(id, layout).stride)});
    }
    return result;
}

void Declarations::append_members(SmallVector<Member>& members, TypeId structure, Layout layout, uint64_t base) {
    const List<ir::Field> fields = module_.types[structure].fields;
    const List<uint64_t> offsets = layout == Layout::None ? List<uint64_t>() : layouts_.of(structure, layout).offsets;
    for (size_t index = 0; index < fields.size(); ++index) {
        members.push_back({fields[index], offsets.empty() ? 0 : base + offsets[index]});
    }
}

/// Counts the earlier structs of the same name in the buffers of all entry points. OpenGL links two stages only if they
/// call the structs of a block alike, whichever others each has.
uint32_t Declarations::namesake_rank(TypeId type) {
    if (namesake_ranks_.size() == 0) {
        WordMap<uint32_t> counts;
        std::vector<TypeId> waiting;
        for (const ir::Global& global : module_.globals) {
            if (global.layout != Layout::None) waiting.push_back(global.type);
        }
        for (size_t at = 0; at < waiting.size(); ++at) {
            const ir::Type& part = module_.types[waiting[at]];
            if (namesake_ranks_.find(waiting[at].index) != nullptr) continue;
            namesake_ranks_[waiting[at].index] = is_struct(part) ? counts[part.name.index]++ : 0;
            if (part.element) waiting.push_back(part.element);
            for (const ir::Field& field : part.fields) waiting.push_back(field.type);
        }
    }
    return namesake_ranks_[type.index];
}

Word Declarations::declare_struct(std::string_view name, List<Member> members, Layout layout) {
    kStructMembers.enforce(members.size());
    WordList member_types;
    for (const Member& member : members) {
        const TypeId field = member.field.type;
        member_types.push_back(layout == Layout::None ? type(field) : stored_type(field, layout));
    }
    const Word id = sections_.declare(spv::OpTypeStruct, 0, member_types);
    sections_.name(id, name);
    for (uint32_t index = 0; index < members.size(); ++index) {
        const Member& member = members[index];
        sections_.name_member(id, index, module_.names.text(member.field.name));
        if (layout == Layout::None) continue;
        sections_.decorate_member(id, index, spv::DecorationOffset, {byte_count(member.offset)});
        const TypeId innermost = without_arrays(module_.types, member.field.type);
        if (module_.types[innermost].kind != TypeKind::Matrix) continue;
        sections_.decorate_member(id, index, spv::DecorationColMajor);
        const Word stride = byte_count(layouts_.of(innermost, layout).stride);
        sections_.decorate_member(id, index, spv::DecorationMatrixStride, {stride});
    }
    return id;
}

Word Declarations::block_type(TypeId contents, Layout layout, spv::Decoration kind) {
    // Never shared: NVIDIA takes a buffer for read-only if another of the same type is, and then misses its own stores.
    const ir::Type& type = module_.types[contents];
    SmallVector<Member> members;
    if (is_struct(type)) {
        append_members(members, contents, layout, 0);
        while (is_open_struct(module_.types[members.back().field.type])) {
            const Member tail = members.back();
            members.pop_back();
            append_members(members, tail.field.type, layout, tail.offset);
        }
    } else {
        members.push_back({.field = {.type = contents}});
    }
    const Word id = declare_struct(module_.names.text(type.name), members, layout);
    if (!is_struct(type)) sections_.name_member(id, 0, "data");
    sections_.decorate(id, kind);
    return id;
}

Word Declarations::declare_image(const ir::Type& image) {
    const ir::ImageShape shape = image.image;
    if (shape.dimension == ir::ImageDimension::D1) {
        sections_.require(shape.is_storage ? Feature::Image1d : Feature::Texture1d);
    }
    if (shape.dimension == ir::ImageDimension::Cube && shape.is_array) {
        sections_.require(shape.is_storage ? Feature::ImageCubeArray : Feature::TextureCubeArray);
    }
    if (shape.dimension == ir::ImageDimension::Buffer) {
        sections_.require(shape.is_storage ? Feature::StorageTexelBuffer : Feature::UniformTexelBuffer);
    }
    const bool is_attachment = shape.dimension == ir::ImageDimension::Attachment;
    if (is_attachment) sections_.require(Feature::InputAttachment);
    if (shape.is_storage && shape.is_multisampled) {
        sections_.require(Feature::MultisampledImage);
        if (shape.is_array) sections_.require(Feature::MultisampledImageArray);
    }
    const auto format = static_cast<size_t>(shape.format);
    if (kIsExtendedFormat[format]) sections_.require(Feature::ExtendedFormats);

    constexpr Word kForSampling = 1, kWithoutSampler = 2;
    return sections_.intern(
        spv::OpTypeImage, 0,
        {type(image.element), kDimensions[static_cast<size_t>(shape.dimension)], shape.is_depth, shape.is_array,
         shape.is_multisampled, shape.is_storage || is_attachment ? kWithoutSampler : kForSampling,
         kImageFormats[format]});
}

Word Declarations::pointer_type(spv::StorageClass storage, Word target) {
    return sections_.intern(spv::OpTypePointer, 0, {storage, target});
}

Word Declarations::pair_type(Word half) { return sections_.intern(spv::OpTypeStruct, 0, {half, half}); }

Word Declarations::sampled_image_type(Word image) { return sections_.intern(spv::OpTypeSampledImage, 0, {image}); }

bool Declarations::has_narrow_types() const {
    Word any = 0;
    for (const TypeKind kind : {TypeKind::Signed, TypeKind::Unsigned, TypeKind::Float})
        any |= numeric_types_[slot_of({kind, 8})] | numeric_types_[slot_of({kind, 16})];
    return any != 0;
}

uint8_t Declarations::narrow_scalars(TypeId type) {
    if (!has_narrow_types()) return 0;
    type = without_arrays(module_.types, type);
    if (is_leaf(module_.types[type])) {
        const uint32_t bits = numeric(type).bits;
        return bits == 8 ? kHas8Bits : bits == 16 ? kHas16Bits : 0;
    }
    if (const uint8_t* known = narrow_scalars_.find(type.index)) return *known;
    uint8_t found = 0;
    for (const ir::Field& field : module_.types[type].fields) found |= narrow_scalars(field.type);
    return narrow_scalars_[type.index] = found;
}

void Declarations::require_remaining_narrow_types() {
    const auto any_of = [&](std::initializer_list<Feature> features) {
        return std::ranges::any_of(features, [&](Feature feature) { return sections_.is_required(feature); });
    };
    const bool stores_8 = any_of({Feature::Storage8, Feature::Uniform8, Feature::Push8});
    const bool stores_16 = any_of({Feature::Storage16, Feature::Uniform16, Feature::Push16, Feature::InputOutput16});
    for (const TypeKind kind : {TypeKind::Signed, TypeKind::Unsigned, TypeKind::Float}) {
        if (!stores_8 && numeric_types_[slot_of({kind, 8})] != 0) require_arithmetic({kind, 8});
        if (!stores_16 && numeric_types_[slot_of({kind, 16})] != 0) require_arithmetic({kind, 16});
    }
}

}  // namespace umber::spirv
