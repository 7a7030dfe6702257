#include "ir/images.h"

#include <algorithm>

namespace umber::ir {

bool reads_texels(const Inst& inst) {
    if (inst.op == Op::ImageAtomic) return atomic_of(inst) != Op::AtomicStore;
    return is_image_op(inst.op) && !is_image_query(inst.op) && inst.op != Op::ImageStore;
}

bool writes_texels(const Inst& inst) {
    return inst.op == Op::ImageStore || (inst.op == Op::ImageAtomic && atomic_of(inst) != Op::AtomicLoad);
}

const Type& image_behind(const TypeTable& types, TypeId pointer) {
    const Type& handle = types[types[pointer].element];
    return handle.kind == TypeKind::SampledImage ? types[handle.element] : handle;
}

ImageOperands image_operands(const Module& module, const Body& body, const Inst& inst) {
    const List<Value> operands = body.operands(inst);
    const ImageShape& shape = image_behind(module.types, module.type_of(body, operands[0])).image;
    const Op op = inst.op;
    ImageOperands at;
    const auto take = [&](bool is_present) { return is_present ? at.count++ : uint8_t{0}; };
    const auto is_next = [&](TypeId scalar) {
        return at.count < operands.size() && module.types.scalar_of(module.type_of(body, operands[at.count])) == scalar;
    };

    const bool has_level = op == Op::SampleLevel || op == Op::SampleCompareLevel;
    at.sampler = take(takes_sampler(op));
    at.coordinate = take(takes_sampler(op) || is_texel_access(op));
    at.sample = take(shape.is_multisampled && (is_texel_access(op) || op == Op::AttachmentLoad));
    at.depth = take(compares_depth(op));
    at.channel = take(op == Op::Gather);
    at.bias = take(op == Op::SampleBias || op == Op::SampleCompareBias);
    at.level = take(has_level || (has_levels(shape) && (op == Op::TextureLoad || op == Op::TextureSize)));
    at.ddx = take(op == Op::SampleGradient || op == Op::SampleCompareGradient);
    take(at.ddx != 0);
    at.value = take(writes_texels(inst));
    take(op == Op::ImageAtomic && atomic_of(inst) == Op::AtomicCompareExchange);
    if (!takes_sampler(op) || op == Op::LevelOfDetail) return at;
    at.offset = take(is_next(TypeTable::kI32));
    at.min_level = take(!has_level && !is_gather(op) && is_next(TypeTable::kF32));
    return at;
}

bool is_literal(const Module& module, Value offset) {
    if (!offset.constant()) return false;
    const Constant& constant = module.constants[offset.constant()];
    if (constant.kind != ConstantKind::Composite) return constant.kind == ConstantKind::Scalar;
    return std::ranges::all_of(constant.parts, [&](ConstantId lane) { return is_literal(module, lane); });
}

}  // namespace umber::ir
