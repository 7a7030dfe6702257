// Indexing an array of descriptors. Whether an index is dynamically uniform is decided here, on the code as it is
// written, because optimisation can both merge uniform indices into a divergent one and find a divergent one constant.
#include "backends/spirv/function_writer.h"
#include "passes/analysis/uniformity.h"

namespace umber::spirv {
namespace {

struct IndexingFeatures {
    Feature dynamic;
    Feature non_uniform;
};

/// None for acceleration structures, which any index may choose among.
std::optional<IndexingFeatures> indexing_features(const ir::Module& module, const ir::Global& array) {
    using enum Feature;
    const ir::Type& contents = module.types[module.contents_of(array)];
    if (contents.kind == ir::TypeKind::AccelerationStructure) return std::nullopt;
    if (array.space == ir::AddressSpace::Uniform) return {{UniformBufferIndexing, UniformBufferNonUniform}};
    if (array.space == ir::AddressSpace::Storage) return {{StorageBufferIndexing, StorageBufferNonUniform}};
    const ir::ImageShape& shape = contents.image;
    if (shape.dimension == ir::ImageDimension::Attachment)
        return {{InputAttachmentIndexing, InputAttachmentNonUniform}};
    if (shape.dimension == ir::ImageDimension::Buffer) {
        if (shape.is_storage) return {{StorageTexelBufferIndexing, StorageTexelBufferNonUniform}};
        return {{UniformTexelBufferIndexing, UniformTexelBufferNonUniform}};
    }
    if (shape.is_storage) return {{StorageImageIndexing, StorageImageNonUniform}};
    return {{SampledImageIndexing, SampledImageNonUniform}};
}

}  // namespace

void FunctionWriter::enter_descriptor(Place& place, ir::GlobalId array, ir::Value index) {
    enter_element(place, value(index));
    if (place.layout != ir::Layout::None && !is_struct(module_.types[place.type])) {
        place.indices.push_back(declarations_.u32(0));
    }
    if (index.constant()) return;
    if (!uniformity_) {
        std::vector<ir::FunctionId> roots;
        roots.reserve(module_.entry_points.size());
        for (const ir::EntryPoint& entry : module_.entry_points) roots.push_back(entry.function);
        // What a workgroup agrees on is also the same throughout a draw, since a draw has no group's id.
        uniformity_ = std::make_shared<passes::Uniformity>(module_, roots, passes::Scope::Workgroup);
    }
    place.is_non_uniform = !uniformity_->is_uniform(ir_function_, index);
    if (const auto features = indexing_features(module_, module_.globals[array])) {
        sections_.require(features->dynamic);
        if (place.is_non_uniform) sections_.require(features->non_uniform);
    }
}

/// The block of the buffer that `pointer` leads into.
Word FunctionWriter::block_address(ir::Value pointer) {
    const ir::GlobalId buffer = body_->root_of(pointer).global();
    const Place place = place_of(pointer);
    if (module_.globals[buffer].descriptors == ir::DescriptorCount::One) return place.root;
    const Word type = declarations_.pointer_type(place.storage, globals_.descriptor_type(buffer));
    return mark_if(place.is_non_uniform, instruction(spv::OpAccessChain, type, {place.root, place.indices[0]}));
}

Word FunctionWriter::mark_if(bool is_non_uniform, Word id) {
    if (!is_non_uniform) return id;
    sections_.require(Feature::NonUniform);
    sections_.decorate(id, spv::DecorationNonUniform);
    return id;
}

}  // namespace umber::spirv
