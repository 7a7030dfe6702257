// The intrinsics on textures and images. The type of the receiver and of the result say which options an op has.
#include "ir/images.h"

#include "frontend/lower/function.h"
#include "frontend/sema/attributes.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {
namespace {

using ir::Op;

/// Every device allows these offsets.
constexpr int64_t kLeastOffset = -8, kGreatestOffset = 7;
constexpr uint32_t kChannelCount = 4;
/// Of the type arguments of a `Lookup`.
constexpr size_t kOffsetArgument = 1;

/// The op that `#[intrinsic(image_atomic, OP)]` names.
uint32_t named_atomic(const sema::Program& program, const Def& function) {
    const ast::Attribute& attribute = *sema::find_attribute(function.attributes, sym::kIntrinsic);
    return static_cast<uint32_t>(ir::op_named(program.text(sema::as_word(*attribute.arguments[1]))).value_or(Op::Nop));
}

/// `Some(texel)` if the pair says that it is resident.
ir::Value as_option(ir::Builder& builder, ir::TypeId option, ir::Value pair) {
    const ir::Value tag = builder.emit(Op::Convert, ir::TypeTable::kU32, {builder.extract(pair, 1)});
    const ir::TypeId some = builder.module().types.member(option, 1);
    return builder.emit(Op::Construct, option, {tag, builder.emit(Op::Construct, some, {builder.extract(pair, 0)})});
}

ir::TypeId paired_with_residency(ir::Module& module, ir::TypeId texel) {
    const ir::Field fields[] = {{module.names.intern("0"), texel}, {module.names.intern("1"), ir::TypeTable::kBool}};
    return module.types.structure({}, fields);
}

}  // namespace

/// None if `marker` is no `TexelOffset`, or one of zeros.
ir::Value FunctionLowerer::texel_offset(Ty marker, const ir::ImageShape& shape) {
    if (!marker->is(TyKind::Adt)) return {};
    SmallVector<ir::ConstantId> lanes;
    for (const Ty lane : marker->args.first(ir::axis_count(shape))) {
        if (!lane->is(TyKind::Value) || lane->value < kLeastOffset || lane->value > kGreatestOffset) {
            fail(sema::kInvalidType,
                 format("a texel offset must be a constant from {} to {}", kLeastOffset, kGreatestOffset));
        }
        lanes.push_back(module_.scalar(ir::TypeTable::kI32, static_cast<uint64_t>(lane->value)));
    }
    const ir::TypeId type = module_.types.vector(ir::TypeTable::kI32, size32(lanes));
    const ir::ConstantId offset = lanes.size() == 1 ? lanes[0] : module_.composite(type, lanes);
    return offset == module_.zero(type) ? ir::Value() : offset;
}

ir::Value FunctionLowerer::image_operation(Op op, Ty function, Ty result, List<ir::Value> arguments) {
    const Ty receiver = instantiator_.concrete(params_of(program_, function->def)[0], function->args, site());
    // A `Lookup` or an `AtomicTexel` holds the image, and perhaps the least level or the coordinate.
    const bool is_bare = is_resource(*receiver->def);
    const bool holds_more = module_.types.member_count(ir_type(receiver)) > 1;
    const ir::Value image = is_bare ? arguments[0] : builder_.extract(arguments[0], 0);
    const ir::Value held = holds_more ? builder_.extract(arguments[0], 1) : ir::Value();
    const ir::Type& handle = module_.types[module_.types[builder_.type_of(image)].element];
    const ir::TypeId type = ir_type(result) ? ir_type(result) : ir::TypeTable::kVoid;

    ir::Values operands{image};
    if (op == Op::ImageAtomic) operands.push_back(held);
    if (ir::takes_sampler(op) && handle.kind == ir::TypeKind::SampledImage) operands.push_back(image);
    operands.append(arguments.subspan(1));
    if (op == Op::ImageAtomic) return builder_.emit(op, type, operands, named_atomic(program_, *function->def));
    if (op == Op::LevelOfDetail) {
        const ir::Value levels = builder_.emit(op, module_.types.vector(ir::TypeTable::kF32, 2), operands);
        return builder_.emit(Op::Construct, type, {builder_.extract(levels, 0), builder_.extract(levels, 1)});
    }

    ir::Value offset;
    if (!is_bare) {
        const ir::ImageShape& shape = ir::image_behind(module_.types, builder_.type_of(image)).image;
        offset = texel_offset(receiver->args[kOffsetArgument], shape);
    }
    if (ir::is_gather(op) && module_.types.scalar_of(builder_.type_of(operands.back())) == ir::TypeTable::kI32) {
        offset = offset ? builder_.binary(Op::Add, operands.back(), offset) : operands.back();
        operands.pop_back();
    }
    if (op == Op::Gather) {
        const Ty channel = function->args.back();
        if (!channel->is(TyKind::Value) || channel->value >= kChannelCount) {
            fail(sema::kInvalidType, "the channel to gather must be a constant from 0 to 3");
        }
        operands.push_back(module_.u32(channel->bits()));
    }
    if (held && ir::is_gather(op)) fail(sema::kInvalidType, "a gather always reads level 0, so it has no `min_level`");
    const bool has_level = op == Op::SampleLevel || op == Op::SampleCompareLevel;
    if (held && has_level) operands.back() = builder_.binary(Op::Max, operands.back(), held);
    if (offset) operands.push_back(offset);
    if (held && !has_level) operands.push_back(held);

    if (!is_lang(result, Lang::Option)) return builder_.emit(op, type, operands);
    if (ir::image_behind(module_.types, builder_.type_of(image)).image.dimension == ir::ImageDimension::D1)
        fail(sema::kInvalidType, "Vulkan has no sparse textures of one dimension");
    return as_option(builder_, type,
                     builder_.emit(op, paired_with_residency(module_, ir_type(result->args[0])), operands));
}

}  // namespace umber::lower
