#include "backends/cross/image_features.h"

#include "backends/device/formats.h"
#include "ir/images.h"

namespace umber::cross {
namespace {

Features those_needed(std::initializer_list<std::pair<Feature, bool>> candidates) {
    Features needed;
    for (const auto& [feature, is_needed] : candidates) {
        if (is_needed) needed.push_back(feature);
    }
    return needed;
}

bool is_basic_format(ir::ImageFormat format) {
    using enum ir::ImageFormat;
    return format == Unknown || is_one_word(format) ||
           (format_info(format).channels == 4 && !is_packed(format) && format != Rgba16 && format != Rgba16Snorm);
}

}  // namespace

bool is_one_word(ir::ImageFormat format) { return format_info(format).channels == 1 && format_info(format).bytes == 4; }

Features features_of(const ir::ImageShape& shape) {
    using enum Feature;
    return those_needed({
        {StorageImages, shape.is_storage},
        {ExtendedFormats, !is_basic_format(shape.format)},
        {AnyFormat, shape.is_storage && shape.format == ir::ImageFormat::Unknown},
        {Textures1d, shape.dimension == ir::ImageDimension::D1},
        {CubeArrays, is_cube(shape) && shape.is_array},
        {CubeImages, is_cube(shape) && shape.is_storage},
        {TexelBuffers, shape.dimension == ir::ImageDimension::Buffer},
        {InputAttachments, shape.dimension == ir::ImageDimension::Attachment},
        {shape.is_storage ? MultisampledImages : MultisampledTextures, shape.is_multisampled},
    });
}

Features image_features_of(const ir::Module& module, const ir::Body& body, const ir::Inst& inst) {
    using enum Feature;
    const List<ir::Value> operands = body.operands(inst);
    const ir::ImageOperands at = ir::image_operands(module, body, inst);
    const ir::Type& image = ir::image_behind(module.types, module.type_of(body, operands[0]));
    const ir::ImageShape& shape = image.image;
    const bool is_float = image.element == ir::TypeTable::kF32, gathers = ir::is_gather(inst.op);
    const bool is_cube_array = is_cube(shape) && shape.is_array;
    const bool compares = at.depth != 0 && !gathers, compares_at_level = compares && at.level != 0;
    const bool is_raised = compares_at_level && module.known_bits(operands[at.level]) != 0;
    const bool is_implicit = ir::has(inst.op, ir::kDerivative);
    return those_needed({
        {ComparisonLevels, (compares_at_level && is_cube_array) || (is_raised && (is_cube(shape) || shape.is_array))},
        {RaisedComparisons, is_raised},
        {SteeredComparisons, compares && (at.bias != 0 || at.ddx != 0)},
        {ArrayComparisons, compares && shape.is_array &&
                               (at.bias != 0 || (is_implicit && at.offset != 0) || (at.ddx != 0 && is_cube_array))},
        {IntegerSampling, ir::takes_sampler(inst.op) && !is_float},
        {Gathers, gathers},
        {GatheredComparisons, inst.op == ir::Op::GatherCompare},
        {AnyFormatLoads, inst.op == ir::Op::ImageLoad && shape.format == ir::ImageFormat::Unknown},
        {DynamicGathers, at.offset != 0 && !ir::is_literal(module, operands[at.offset])},
        {LevelQueries, inst.op == ir::Op::LevelOfDetail},
        {TextureLevels, inst.op == ir::Op::TextureLevels},
        {SampleCounts, inst.op == ir::Op::ImageSamples},
        {is_float ? FloatImageAtomics : ImageAtomics, inst.op == ir::Op::ImageAtomic},
        {SparseTextures, ir::is_sparse(module.types, inst) || at.min_level != 0},
    });
}

}  // namespace umber::cross
