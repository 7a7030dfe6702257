// The typing rules of the ops on images and on arrays of descriptors.
#include "ir/images.h"
#include "ir/verify/operation_rules.h"

namespace umber::ir {
namespace {

class ImageChecker : OperationRules {
public:
    ImageChecker(const Checker& checker, const Body& body, const Inst& inst) : OperationRules(checker, body, inst) {}

    void run() const {
        if (inst_.op == Op::Descriptors) return check_descriptors();
        if (!is_image_op(inst_.op)) checker_.fail("`{}` has no typing rule", name());
        if (operands_.empty()) require_count(1);
        const Type& image = checked_image();
        const ImageOperands at = image_operands(checker_.module, body_, inst_);
        require_count(at.count);
        if (at.sample != 0) require_operand(at.sample, TypeTable::kU32);
        if (takes_sampler(inst_.op)) return check_sample(image, at);

        if (at.coordinate != 0) {
            const bool is_signed = types_.scalar_of(operand(at.coordinate)) == TypeTable::kI32;
            require_operand_lanes(at.coordinate, is_signed ? TypeTable::kI32 : TypeTable::kU32,
                                  texel_lanes(image.image));
        }
        if (at.level != 0) require_operand(at.level, TypeTable::kU32);
        switch (inst_.op) {
            case Op::TextureLoad:
                require_operand(0, !is_cube(image.image), "an image that is not a cube");
                [[fallthrough]];
            case Op::ImageLoad: return check_texel(image, 4);
            case Op::AttachmentLoad: return require_result_lanes(image.element, 4);
            case Op::ImageStore:
                require_operand_lanes(at.value, image.element, 4);
                require_result(TypeTable::kVoid);
                return require_writable();
            case Op::ImageAtomic: return check_atomic(image, at);
            case Op::TextureSize:
            case Op::ImageSize: return require_result_lanes(TypeTable::kU32, size_lanes(image.image));
            default: return require_result(TypeTable::kU32);
        }
    }

private:
    const Type& checked_image() const {
        target(0);
        const Type& image = image_behind(types_, operand(0));
        const ImageShape& shape = image.image;
        const auto require = [&](bool suits, std::string_view expected) {
            require_operand(0, image.kind == TypeKind::Image && suits, expected);
        };
        const bool is_attachment = shape.dimension == ImageDimension::Attachment;
        if (inst_.op == Op::AttachmentLoad) {
            require(is_attachment, "a pointer to an input attachment");
        } else if (inst_.op == Op::ImageSamples) {
            require(shape.is_multisampled && !is_attachment, "a pointer to a multisampled image");
        } else if (inst_.op >= Op::ImageLoad) {
            require(shape.is_storage, "a pointer to a storage image");
        } else {
            require(!shape.is_storage && !is_attachment, "a pointer to a sampled image");
            const bool needs_levels = takes_sampler(inst_.op) || inst_.op == Op::TextureLevels;
            require(!needs_levels || has_levels(shape), "a pointer to an image that has levels");
        }
        return image;
    }

    void check_sample(const Type& image, const ImageOperands& at) const {
        const ImageShape& shape = image.image;
        const bool compares = compares_depth(inst_.op), is_query = inst_.op == Op::LevelOfDetail;
        require_operand(0, !compares || shape.is_depth, "a pointer to a depth image");
        require_operand(0, !is_gather(inst_.op) || axis_count(shape) == 2, "a pointer to a 2D image or a cube");
        if (types_[target(0)].kind == TypeKind::SampledImage) {
            require_operand(at.sampler, operand(0));
        } else {
            const Type& sampler = types_[target(at.sampler)];
            require_operand(at.sampler, sampler.kind == TypeKind::Sampler && sampler.is_comparison == compares,
                            compares ? "`*comparison_sampler`" : "`*sampler`");
        }
        const uint32_t lanes = spatial_lanes(shape);
        require_operand_lanes(at.coordinate, TypeTable::kF32, lanes + (shape.is_array && !is_query ? 1 : 0));
        for (const uint8_t scalar : {at.depth, at.bias, at.level, at.min_level}) {
            if (scalar != 0) require_operand(scalar, TypeTable::kF32);
        }
        if (at.ddx != 0) {
            require_operand_lanes(at.ddx, TypeTable::kF32, lanes);
            require_operand_lanes(at.ddx + size_t{1}, TypeTable::kF32, lanes);
        }
        if (at.channel != 0) {
            const bool is_channel = checker_.module.known_bits(operands_[at.channel]).value_or(4) < 4;
            require_operand(at.channel, is_channel && operand(at.channel) == TypeTable::kU32, "a constant below 4");
        }
        if (at.offset != 0) check_offset(shape, at.offset);
        if (is_query) return require_result_lanes(TypeTable::kF32, 2);
        check_texel(image, compares && !is_gather(inst_.op) ? 1 : 4);
    }

    void check_offset(const ImageShape& shape, size_t index) const {
        checker_.require(!is_cube(shape), "a cube takes no offset");
        require_operand_lanes(index, TypeTable::kI32, spatial_lanes(shape));
        require_operand(index, is_gather(inst_.op) || is_literal(checker_.module, operands_[index]), "a constant");
    }

    void check_texel(const Type& image, uint32_t lanes) const {
        if (!is_sparse(types_, inst_)) return require_result_lanes(image.element, lanes);
        checker_.require(image.image.dimension != ImageDimension::Buffer, "a texel buffer is never sparse");
        const List<Field> pair = types_[inst_.type].fields;
        require_result(
            pair.size() == 2 && has_lanes(pair[0].type, image.element, lanes) && pair[1].type == TypeTable::kBool,
            "a texel, or a pair of one and a `bool`");
    }

    void check_atomic(const Type& image, const ImageOperands& at) const {
        using enum ImageFormat;
        const Op atomic = atomic_of(inst_);
        const ImageFormat format = image.image.format;
        checker_.require(is_memory_atomic(atomic), "`image_atomic` must name an atomic operation");
        require_operand(0, format == R32ui || format == R32i || format == R32f, "an image of one 32-bit channel");
        checker_.require(format != R32f || atomic <= Op::AtomicAdd,
                         "a float texel is only loaded, stored, swapped or added to");
        for (size_t index = at.value; index != 0 && index < at.count; ++index) require_operand(index, image.element);
        require_result(atomic == Op::AtomicStore ? TypeTable::kVoid : image.element);
        if (writes_texels(inst_)) require_writable();
    }

    void check_descriptors() const {
        require_count(1);
        const Module& module = checker_.module;
        const GlobalId id = operands_[0].global();
        require_operand(0, id && module.globals[id].descriptors != DescriptorCount::One, "an array of descriptors");
        const Type& array = types_[inst_.type];
        require_result(array.kind == TypeKind::Array, "an array");
        const Type& element = types_[array.element];
        const TypeId contents = module.contents_of(module.globals[id]);
        const bool is_slice = types_[contents].kind == TypeKind::UnsizedArray && element.kind == TypeKind::Struct &&
                              element.fields.size() == 3 && element.fields[1].type == TypeTable::kU32 &&
                              element.fields[2].type == TypeTable::kU32;
        const Type& pointer = is_slice ? types_[element.fields[0].type] : element;
        require_result(pointer.kind == TypeKind::Pointer && pointer.element == contents,
                       "an array of pointers to the descriptors, or of slices of them");
    }
};

}  // namespace

void check_image_operation(const Checker& checker, const Body& body, const Inst& inst) {
    ImageChecker(checker, body, inst).run();
}

}  // namespace umber::ir
