#include "backends/spirv/function_writer.h"

namespace umber::spirv {

using ir::Op;

/// Loads an image or a sampler, once for all the uses that the load dominates.
Word FunctionWriter::handle(ir::Value pointer) {
    Reusable& known = pointer.inst() ? access_chains_[pointer.inst()] : reusable_globals_[pointer.global()];
    if (!can_reuse(known)) known = reusable(load(place_of(pointer)));
    return known.id;
}

/// The type of the image, or of the image with its sampler, that `inst` takes first.
ir::TypeId FunctionWriter::handle_type(const ir::Inst& inst) const {
    return module_.types[operand_type(inst, 0)].element;
}

Word FunctionWriter::image(const ir::Inst& inst) {
    const Word loaded = handle(body_->operands(inst)[0]);
    const ir::Type& type = module_.types[handle_type(inst)];
    if (type.kind == ir::TypeKind::Image) return loaded;
    return instruction(spv::OpImage, declarations_.type(type.element), {loaded});
}

/// Never reused: SPIR-V wants an `OpSampledImage` in the block that consumes it.
Word FunctionWriter::sampled_image(const ir::Inst& inst) {
    const List<ir::Value> operands = body_->operands(inst);
    const Word loaded = handle(operands[0]);
    if (module_.types[handle_type(inst)].kind == ir::TypeKind::SampledImage) return loaded;
    const Word type = declarations_.sampled_image_type(declarations_.type(handle_type(inst)));
    return instruction(spv::OpSampledImage, type, {loaded, handle(operands[1])});
}

Word FunctionWriter::sample(const ir::Inst& inst) {
    const Word image = sampled_image(inst), at = operand(inst, 2);
    if (inst.op == Op::Sample) return typed(spv::OpImageSampleImplicitLod, inst, {image, at});
    const Word extra = operand(inst, 3);
    switch (inst.op) {
        case Op::SampleBias:
            return typed(spv::OpImageSampleImplicitLod, inst, {image, at, spv::ImageOperandsBiasMask, extra});
        case Op::SampleLevel:
            return typed(spv::OpImageSampleExplicitLod, inst, {image, at, spv::ImageOperandsLodMask, extra});
        case Op::SampleGradient:
            return typed(spv::OpImageSampleExplicitLod, inst,
                         {image, at, spv::ImageOperandsGradMask, extra, operand(inst, 4)});
        case Op::SampleCompare: return typed(spv::OpImageSampleDrefImplicitLod, inst, {image, at, extra});
        default:
            return typed(spv::OpImageSampleDrefExplicitLod, inst,
                         {image, at, extra, spv::ImageOperandsLodMask, operand(inst, 4)});
    }
}

Word FunctionWriter::access_image(const ir::Inst& inst) {
    const Word loaded = image(inst);
    const ir::GlobalId global = body_->root_of(body_->operands(inst)[0]).global();
    switch (inst.op) {
        case Op::TextureLoad:
            return typed(spv::OpImageFetch, inst,
                         {loaded, operand(inst, 1), spv::ImageOperandsLodMask, operand(inst, 2)});
        case Op::ImageLoad:
            globals_.note_image_read(global);
            return typed(spv::OpImageRead, inst, {loaded, operand(inst, 1)});
        case Op::ImageStore:
            globals_.note_image_write(global);
            code_.write(spv::OpImageWrite, {loaded, operand(inst, 1), operand(inst, 2)});
            return 0;
        default: break;
    }
    sections_.require(Feature::ImageQuery);
    if (inst.op == Op::TextureSize) return typed(spv::OpImageQuerySizeLod, inst, {loaded, operand(inst, 1)});
    return typed(inst.op == Op::ImageSize ? spv::OpImageQuerySize : spv::OpImageQueryLevels, inst, {loaded});
}

}  // namespace umber::spirv
