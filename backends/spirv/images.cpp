#include "ir/images.h"

#include "backends/spirv/function_writer.h"

namespace umber::spirv {

using ir::ImageOperands;
using ir::Op;

/// Loads an image or a sampler, once for all the uses that the load dominates.
FunctionWriter::Handle FunctionWriter::handle(ir::Value pointer) {
    const Place place = place_of(pointer);
    Reusable& known = pointer.inst() ? access_chains_[pointer.inst()] : reusable_globals_[pointer.global()];
    if (!can_reuse(known)) known = reusable(mark_if(place.is_non_uniform, load(place)));
    return {known.id, place.is_non_uniform};
}

/// The type of the image, or of the image with its sampler, that `inst` takes first.
ir::TypeId FunctionWriter::handle_type(const ir::Inst& inst) const {
    return module_.types[operand_type(inst, 0)].element;
}

Word FunctionWriter::image(const ir::Inst& inst) {
    const Handle loaded = handle(body_->operands(inst)[0]);
    const ir::Type& type = module_.types[handle_type(inst)];
    if (type.kind == ir::TypeKind::Image) return loaded.id;
    return mark_if(loaded.is_non_uniform, instruction(spv::OpImage, declarations_.type(type.element), {loaded.id}));
}

/// Never reused: SPIR-V wants an `OpSampledImage` in the block that consumes it.
Word FunctionWriter::sampled_image(const ir::Inst& inst) {
    const List<ir::Value> operands = body_->operands(inst);
    const Handle texture = handle(operands[0]);
    if (module_.types[handle_type(inst)].kind == ir::TypeKind::SampledImage) return texture.id;
    const Word type = declarations_.sampled_image_type(declarations_.type(handle_type(inst)));
    const Handle sampler = handle(operands[1]);
    return mark_if(texture.is_non_uniform || sampler.is_non_uniform,
                   instruction(spv::OpSampledImage, type, {texture.id, sampler.id}));
}

Word FunctionWriter::image_operation(const ir::Inst& inst) {
    const ImageOperands at = ir::image_operands(module_, *body_, inst);
    const ir::GlobalId global = body_->root_of(body_->operands(inst)[0]).global();
    if (ir::reads_texels(inst)) globals_.note_image_read(global);
    if (ir::writes_texels(inst)) globals_.note_image_write(global);
    if (ir::is_image_query(inst.op)) return query_image(inst, at);
    if (ir::takes_sampler(inst.op)) return sample(inst, at);
    return inst.op == Op::ImageAtomic ? image_atomic(inst, at) : access_texel(inst, at);
}

/// The mask of SPIR-V's image operands, and those in the order of their bits. Nothing if there are none.
WordList FunctionWriter::image_options(const ir::Inst& inst, const ImageOperands& at) {
    WordList options{0};
    const auto add = [&](uint32_t position, Word bit) {
        if (position == 0) return;
        options[0] |= bit;
        options.push_back(operand(inst, position));
    };
    const bool is_offset_dynamic = at.offset != 0 && !ir::is_literal(module_, body_->operands(inst)[at.offset]);
    add(at.bias, spv::ImageOperandsBiasMask);
    add(at.level, spv::ImageOperandsLodMask);
    add(at.ddx, spv::ImageOperandsGradMask);
    if (at.ddx != 0) add(at.ddx + 1U, spv::ImageOperandsGradMask);
    add(at.offset, is_offset_dynamic ? spv::ImageOperandsOffsetMask : spv::ImageOperandsConstOffsetMask);
    add(at.sample, spv::ImageOperandsSampleMask);
    // GLSL takes only a signed sample, and SPIRV-Cross converts it only for textures.
    if (at.sample != 0 && sections_.is_for_text && inst.op != Op::TextureLoad) {
        options.back() = instruction(spv::OpBitcast, declarations_.type(ir::TypeTable::kI32), {options.back()});
    }
    add(at.min_level, spv::ImageOperandsMinLodMask);
    // Without this feature a device need not allow a gather any offset, even a constant one.
    if (at.offset != 0 && ir::is_gather(inst.op)) sections_.require(Feature::GatherOffsets);
    if (at.min_level != 0) sections_.require(Feature::MinLevel);
    if (options[0] == 0) options.clear();
    return options;
}

Word FunctionWriter::read_texel(const ir::Inst& inst, spv::Op plain, spv::Op sparse, Operands operands) {
    if (!ir::is_sparse(module_.types, inst)) return typed(plain, inst, operands);
    sections_.require(Feature::SparseResidency);
    const Word code_type = declarations_.type(ir::TypeTable::kI32);
    const Word texel_type = declarations_.type(ir::texel_type(module_.types, inst));
    const Word both = instruction(sparse, sections_.intern(spv::OpTypeStruct, 0, {code_type, texel_type}), operands);
    const Word code = instruction(spv::OpCompositeExtract, code_type, {both, 0});
    const Word texel = instruction(spv::OpCompositeExtract, texel_type, {both, 1});
    const Word is_resident =
        instruction(spv::OpImageSparseTexelsResident, declarations_.type(ir::TypeTable::kBool), {code});
    return typed(spv::OpCompositeConstruct, inst, {texel, is_resident});
}

Word FunctionWriter::sample(const ir::Inst& inst, const ImageOperands& at) {
    WordList operands{sampled_image(inst), operand(inst, at.coordinate)};
    if (at.depth != 0) operands.push_back(operand(inst, at.depth));
    if (at.channel != 0) operands.push_back(operand(inst, at.channel));
    operands.append(image_options(inst, at));
    const auto read = [&](spv::Op plain, spv::Op sparse) { return read_texel(inst, plain, sparse, operands); };
    if (inst.op == Op::Gather) return read(spv::OpImageGather, spv::OpImageSparseGather);
    if (inst.op == Op::GatherCompare) return read(spv::OpImageDrefGather, spv::OpImageSparseDrefGather);
    if (at.level != 0 || at.ddx != 0) {
        return at.depth != 0 ? read(spv::OpImageSampleDrefExplicitLod, spv::OpImageSparseSampleDrefExplicitLod)
                             : read(spv::OpImageSampleExplicitLod, spv::OpImageSparseSampleExplicitLod);
    }
    return at.depth != 0 ? read(spv::OpImageSampleDrefImplicitLod, spv::OpImageSparseSampleDrefImplicitLod)
                         : read(spv::OpImageSampleImplicitLod, spv::OpImageSparseSampleImplicitLod);
}

Word FunctionWriter::access_texel(const ir::Inst& inst, const ImageOperands& at) {
    constexpr Numeric kPixel{ir::TypeKind::Signed, 32, 2};
    const Word loaded = image(inst);
    // An input attachment's coordinate counts from the fragment's own pixel.
    WordList operands{loaded, at.coordinate != 0 ? operand(inst, at.coordinate) : declarations_.constant(kPixel, 0)};
    if (at.value != 0) operands.push_back(operand(inst, at.value));
    WordList options = image_options(inst, at);
    const ir::Global& global = module_.globals[body_->root_of(body_->operands(inst)[0]).global()];
    if (!global.is_immutable()) add_texel_operands(options, global, inst.op == Op::ImageStore);
    operands.append(options);
    if (inst.op == Op::TextureLoad) return read_texel(inst, spv::OpImageFetch, spv::OpImageSparseFetch, operands);

    const ir::ImageShape& shape = module_.types[handle_type(inst)].image;
    if (shape.is_storage && shape.format == ir::ImageFormat::Unknown) {
        sections_.require(inst.op == Op::ImageStore ? Feature::WriteWithoutFormat : Feature::ReadWithoutFormat);
    }
    if (inst.op != Op::ImageStore) return read_texel(inst, spv::OpImageRead, spv::OpImageSparseRead, operands);
    code_.write(spv::OpImageWrite, operands);
    return 0;
}

Word FunctionWriter::image_atomic(const ir::Inst& inst, const ImageOperands& at) {
    const Op atomic = ir::atomic_of(inst);
    const Numeric type = numeric(module_.types[handle_type(inst)].element);
    if (type.is_float())
        sections_.require(atomic == Op::AtomicAdd ? Feature::ImageFloatAtomicAdd : Feature::ImageFloatAtomics);

    const Place place = place_of(body_->operands(inst)[0]);
    const Word pointer_type = declarations_.pointer_type(spv::StorageClassImage, declarations_.type(type));
    const Word zero = declarations_.u32(0);
    const WordList where{address(place), operand(inst, at.coordinate),
                         at.sample != 0 ? operand(inst, at.sample) : zero};
    const Word texel = mark_if(place.is_non_uniform, instruction(spv::OpImageTexelPointer, pointer_type, where));
    const Word semantics = relaxed_semantics(atomic);
    WordList operands{texel, memory_scope(ir::MemoryScope::Device), semantics};
    if (atomic == Op::AtomicCompareExchange) operands.push_back(semantics);
    // SPIR-V takes the new value before the expected one.
    for (uint32_t index = at.count; at.value != 0 && index-- > at.value;) operands.push_back(operand(inst, index));

    if (atomic != Op::AtomicStore) return typed(opcode(atomic, type).core(), inst, operands);
    code_.write(spv::OpAtomicStore, operands);
    return 0;
}

Word FunctionWriter::query_image(const ir::Inst& inst, const ImageOperands& at) {
    sections_.require(Feature::ImageQuery);
    if (inst.op == Op::LevelOfDetail) {
        return typed(spv::OpImageQueryLod, inst, {sampled_image(inst), operand(inst, at.coordinate)});
    }
    const Word loaded = image(inst);
    if (inst.op == Op::TextureLevels) return typed(spv::OpImageQueryLevels, inst, {loaded});
    if (inst.op == Op::ImageSamples) return typed(spv::OpImageQuerySamples, inst, {loaded});
    if (at.level == 0) return typed(spv::OpImageQuerySize, inst, {loaded});
    return typed(spv::OpImageQuerySizeLod, inst, {loaded, operand(inst, at.level)});
}

}  // namespace umber::spirv
