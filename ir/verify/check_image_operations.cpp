// The typing rules of the ops on images.
#include "ir/verify/operation_rules.h"

namespace umber::ir {
namespace {

/// The lanes of a direction or a position, without the layer.
uint32_t spatial_lanes(const ImageShape& shape) {
    if (shape.dimension == ImageDimension::D1) return 1;
    return shape.dimension == ImageDimension::D2 ? 2 : 3;
}

uint32_t layer_lanes(const ImageShape& shape) { return shape.is_array ? 1 : 0; }
bool is_cube(const ImageShape& shape) { return shape.dimension == ImageDimension::Cube; }

class ImageChecker : OperationRules {
public:
    ImageChecker(const Checker& checker, const Body& body, const Inst& inst) : OperationRules(checker, body, inst) {}

    void run() const {
        switch (inst_.op) {
            case Op::Sample: return check_sample(3);
            case Op::SampleBias:
            case Op::SampleLevel:
            case Op::SampleCompare: return check_sample(4);
            case Op::SampleGradient:
            case Op::SampleCompareLevel: return check_sample(5);
            case Op::TextureLoad: {
                const Type& image = texture(3);
                require_operand(0, !is_cube(image.image), "an image that is not a cube");
                check_texel_coordinate(image.image);
                require_operand(2, TypeTable::kU32);
                return require_result_lanes(image.element, 4);
            }
            case Op::TextureSize: check_size(texture(2).image); return require_operand(1, TypeTable::kU32);
            case Op::TextureLevels: texture(1); return require_result(TypeTable::kU32);
            case Op::ImageLoad: {
                const Type& image = storage_image(2);
                check_texel_coordinate(image.image);
                return require_result_lanes(image.element, 4);
            }
            case Op::ImageStore: {
                const Type& image = storage_image(3);
                check_texel_coordinate(image.image);
                require_operand_lanes(2, image.element, 4);
                require_result(TypeTable::kVoid);
                return require_writable();
            }
            case Op::ImageSize: return check_size(storage_image(1).image);
            default: checker_.fail("`{}` has no typing rule", name());
        }
    }

private:
    const Type& texture(size_t operand_count) const {
        require_count(operand_count);
        const Type& handle = types_[target(0)];
        const Type& image = handle.kind == TypeKind::SampledImage ? types_[handle.element] : handle;
        require_operand(0, image.kind == TypeKind::Image && !image.image.is_storage, "a pointer to a sampled image");
        return image;
    }

    const Type& storage_image(size_t operand_count) const {
        require_count(operand_count);
        const Type& image = types_[target(0)];
        require_operand(0, image.kind == TypeKind::Image && image.image.is_storage, "a pointer to a storage image");
        return image;
    }

    void check_sample(size_t operand_count) const {
        const Type& image = texture(operand_count);
        const bool compares = inst_.op == Op::SampleCompare || inst_.op == Op::SampleCompareLevel;
        require_operand(0, !compares || image.image.is_depth, "a pointer to a depth image");
        if (types_[target(0)].kind == TypeKind::SampledImage) {
            require_operand(1, operand(0));
        } else {
            const Type& sampler = types_[target(1)];
            require_operand(1, sampler.kind == TypeKind::Sampler && sampler.is_comparison == compares,
                            compares ? "`*comparison_sampler`" : "`*sampler`");
        }
        require_operand_lanes(2, TypeTable::kF32, spatial_lanes(image.image) + layer_lanes(image.image));
        for (size_t index = 3; index < operand_count; ++index) {
            require_operand_lanes(index, TypeTable::kF32,
                                  inst_.op == Op::SampleGradient ? spatial_lanes(image.image) : 1);
        }
        require_result_lanes(image.element, compares ? 1 : 4);
    }

    /// A cube's third lane counts the faces of all its layers.
    void check_texel_coordinate(const ImageShape& shape) const {
        const TypeId scalar = types_.scalar_of(operand(1)) == TypeTable::kI32 ? TypeTable::kI32 : TypeTable::kU32;
        require_operand_lanes(1, scalar, is_cube(shape) ? 3 : spatial_lanes(shape) + layer_lanes(shape));
    }

    void check_size(const ImageShape& shape) const {
        require_result_lanes(TypeTable::kU32, (is_cube(shape) ? 2 : spatial_lanes(shape)) + layer_lanes(shape));
    }
};

}  // namespace

void check_image_operation(const Checker& checker, const Body& body, const Inst& inst) {
    ImageChecker(checker, body, inst).run();
}

}  // namespace umber::ir
