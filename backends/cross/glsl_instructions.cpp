// The instructions whose GLSL, as SPIRV-Cross writes it, is refused or miscompiled somewhere.
#include <GLSL.std.450.h>

#include <algorithm>

#include "backends/cross/glsl_translator.h"

namespace umber::cross {
namespace {

using spirv_cross::SPIRType;

bool is_shift(const spirv_cross::Instruction& instruction) {
    return instruction.op >= spv::OpShiftRightLogical && instruction.op <= spv::OpShiftLeftLogical;
}

SPIRType unsigned_type(uint32_t width, uint32_t lanes) {
    SPIRType type;
    type.basetype = spirv_cross::to_unsigned_basetype(width);
    type.width = width;
    type.vecsize = lanes;
    return type;
}

}  // namespace

const char* GlslTranslator::helper(const char* name, const SPIRType& type) {
    helpers_.require(name, type_to_glsl(type));
    return name;
}

void GlslTranslator::emit_instruction(const spirv_cross::Instruction& instruction) {
    const uint32_t* words = stream(instruction);
    if (job_.entry.stage == ir::Stage::TessControl) spell_own_vertex(instruction);
    if (instruction.op == spv::OpBitCount && options.es) {
        return emit_unary_func_op(words[0], words[1], words[2], helper("count_ones", get<SPIRType>(words[0])));
    }
    if (is_shift(instruction) && get<SPIRType>(words[0]).width == 64) return emit_wide_shift(instruction);
    // `barrier()` should order shared memory by itself, but Mesa moves loads across it.
    if (instruction.op == spv::OpControlBarrier && !options.vulkan_semantics &&
        (evaluate_constant_u32(words[2]) & spv::MemorySemanticsUniformMemoryMask) == 0) {
        statement("memoryBarrierShared();");
    }
    if (instruction.op >= spv::OpGroupNonUniformAllEqual && instruction.op <= spv::OpGroupNonUniformQuadSwap) {
        const bool is_vote = instruction.op == spv::OpGroupNonUniformAllEqual;
        require_subgroup_type(is_vote ? expression_type(words[3]) : get<SPIRType>(words[0]));
    }
    // SPIRV-Cross does not ask for this extension.
    const bool is_atomic = instruction.op >= spv::OpAtomicLoad && instruction.op <= spv::OpAtomicXor;
    if (is_atomic && expression_type(words[instruction.op == spv::OpAtomicStore ? 0 : 2]).width == 64) {
        require_extension_internal("GL_EXT_shader_atomic_int64");
    }
    if (instruction.op == spv::OpBitReverse) helper("bitfieldReverse", get<SPIRType>(words[0]));
    const bool is_product = instruction.op == spv::OpUMulExtended || instruction.op == spv::OpSMulExtended;
    if (is_product && (!options.vulkan_semantics || expression_type(words[2]).width == 64)) {
        wide_product_ = words;
        return;
    }
    if (instruction.op == spv::OpCompositeExtract && wide_product_ != nullptr && words[2] == wide_product_[1]) {
        return emit_high_half(words[0], words[1]);
    }
    CompilerGLSL::emit_instruction(instruction);
}

/// GLSL lets a control shader index what it writes only by the very name `gl_InvocationID`, never by a copy.
void GlslTranslator::spell_own_vertex(const spirv_cross::Instruction& instruction) {
    uint32_t* words = ir.spirv.data() + instruction.offset;
    if (instruction.op == spv::OpLoad && get_decoration(words[2], spv::DecorationBuiltIn) == spv::BuiltInInvocationId)
        invocation_ids_.insert(words[1]);
    if (instruction.op != spv::OpAccessChain || !invocation_ids_.contains(words[3])) return;
    if (get<SPIRType>(words[0]).storage != spv::StorageClassOutput) return;
    if (own_vertex_ == 0) {
        own_vertex_ = ir.increase_bound_by(1);
        own_vertex_type_ = expression_type_id(words[3]);
        invocation_ids_.insert(own_vertex_);
    }
    // Each pass over the function forgets all expressions.
    set<spirv_cross::SPIRExpression>(own_vertex_, "gl_InvocationID", own_vertex_type_, true);
    suppressed_usage_tracking.insert(own_vertex_);
    words[3] = own_vertex_;
}

/// SPIRV-Cross does not ask for these extensions.
void GlslTranslator::require_subgroup_type(const SPIRType& type) {
    const bool is_half = type.basetype == SPIRType::Half;
    if (!is_half && (!spirv_cross::type_is_integral(type) || type.width == 32)) return;
    require_extension_internal(
        format("GL_EXT_shader_subgroup_extended_types_{}{}", is_half ? "float" : "int", type.width));
}

/// Our SPIR-V takes only the high half of an extended product, and at once.
void GlslTranslator::emit_high_half(uint32_t type_id, uint32_t id) {
    const SPIRType& type = get<SPIRType>(type_id);
    const char* name = spirv_cross::to_signed_basetype(type.width) == type.basetype ? "signed_mul_high" : "mul_high";
    forced_temporaries.insert(id);
    emit_binary_func_op(type_id, id, wide_product_[2], wide_product_[3],
                        helper(name, unsigned_type(type.width, type.vecsize)));
}

/// Mesa takes only counts of 32 bits.
void GlslTranslator::emit_wide_shift(const spirv_cross::Instruction& instruction) {
    const uint32_t* words = stream(instruction);
    const uint32_t lanes = get<SPIRType>(words[0]).vecsize;
    const auto* known = maybe_get<spirv_cross::SPIRConstant>(words[3]);
    const std::string count = known != nullptr && !known->specialization && lanes == 1
                                  ? std::to_string(known->scalar())
                                  : format("{}({})", type_to_glsl(unsigned_type(32, lanes)), to_expression(words[3]));
    const std::string text = format("{} {} {}", to_enclosed_expression(words[2]),
                                    instruction.op == spv::OpShiftLeftLogical ? "<<" : ">>", count);
    emit_op(words[0], words[1], text, should_forward(words[2]) && should_forward(words[3]));
    inherit_expression_dependencies(words[1], words[2]);
    inherit_expression_dependencies(words[1], words[3]);
}

/// Between lanes of different widths SPIRV-Cross knows only some casts, and silently leaves out the others.
bool GlslTranslator::emit_complex_bitcast(uint32_t type_id, uint32_t id, uint32_t operand) {
    const SPIRType& to = get<SPIRType>(type_id);
    const SPIRType& from = expression_type(operand);
    if (to.width == from.width) return false;
    if (options.vulkan_semantics) require_extension_internal("GL_EXT_shader_explicit_arithmetic_types");
    const SPIRType from_bits = unsigned_type(from.width, 1), to_bits = unsigned_type(to.width, 1);
    const std::string bits = type_to_glsl(to_bits);
    const auto lane = [&](uint32_t index) {
        return from.vecsize == 1 ? to_enclosed_expression(operand) : to_extract_component_expression(operand, index);
    };
    const auto lane_bits = [&](uint32_t index) {
        SPIRType scalar = from;
        scalar.vecsize = 1;
        return format("{}({})", bitcast_glsl_op(from_bits, scalar), lane(index));
    };
    SPIRType scalar = to;
    scalar.vecsize = 1;

    // OpenGL's doubles need not come with 64-bit integers.
    const bool has_words = std::min(to.width, from.width) == 32;
    std::string lanes;
    for (uint32_t index = 0; index < to.vecsize; ++index) {
        const uint32_t first = index * to.width / from.width, shift = index * to.width % from.width;
        std::string text;
        if (has_words && from.basetype == SPIRType::Double) {
            text = format("unpackDouble2x32({}).{}", lane(first), shift == 0 ? 'x' : 'y');
        } else if (to.width < from.width) {
            text = format("{}({} >> {})", bits, lane_bits(first), shift);
        } else if (!has_words || to.basetype != SPIRType::Double) {
            for (uint32_t part = 0; part < to.width / from.width; ++part) {
                text += format("{}({}({}) << {})", part == 0 ? "" : " | ", bits, lane_bits(first + part),
                               part * from.width);
            }
        }
        lanes += index == 0 ? "" : ", ";
        lanes += text.empty() ? format("packDouble2x32(uvec2({}, {}))", lane_bits(first), lane_bits(first + 1))
                              : format("{}({})", bitcast_glsl_op(scalar, to_bits), text);
    }
    emit_op(type_id, id, format("{}({})", type_to_glsl(to), lanes), should_forward(operand));
    inherit_expression_dependencies(id, operand);
    return true;
}

void GlslTranslator::emit_glsl_op(uint32_t type_id, uint32_t id, uint32_t op, const uint32_t* args, uint32_t count) {
    const SPIRType& type = get<SPIRType>(type_id);
    switch (op) {
        case GLSLstd450NMin: return emit_binary_func_op(type_id, id, args[0], args[1], helper("min_num", type));
        case GLSLstd450NMax: return emit_binary_func_op(type_id, id, args[0], args[1], helper("max_num", type));
        case GLSLstd450NClamp:
            return emit_trinary_func_op(type_id, id, args[0], args[1], args[2], helper("clamp_num", type));
        case GLSLstd450InterpolateAtSample:
            emit_op(type_id, id,
                    format("interpolateAtSample({}, int({}))", to_expression(args[0]), to_expression(args[1])), false);
            return;
        case GLSLstd450RoundEven:
            if (options.vulkan_semantics || type.width != 64) break;
            return emit_unary_func_op(type_id, id, args[0], helper("round_even", type));
        case GLSLstd450Ceil:
            if (options.vulkan_semantics || type.width != 64) break;
            // Mesa's `ceil` of a double loses the sign of a zero.
            emit_op(type_id, id, format("-floor(-{})", to_enclosed_expression(args[0])), should_forward(args[0]));
            return inherit_expression_dependencies(id, args[0]);
        case GLSLstd450FindILsb:
        case GLSLstd450FindUMsb:
            if (!options.es) break;
            return emit_unary_func_op(type_id, id, args[0],
                                      helper(op == GLSLstd450FindILsb ? "lowest_bit" : "highest_bit", type));
        case GLSLstd450PackUnorm4x8: helper("packUnorm4x8", type); break;
        case GLSLstd450PackSnorm4x8: helper("packSnorm4x8", type); break;
        case GLSLstd450UnpackUnorm4x8: helper("unpackUnorm4x8", type); break;
        case GLSLstd450UnpackSnorm4x8: helper("unpackSnorm4x8", type); break;
        case GLSLstd450PackHalf2x16:
        case GLSLstd450UnpackHalf2x16:
        case GLSLstd450PackSnorm2x16:
        case GLSLstd450UnpackSnorm2x16:
            if (!options.es && options.version < 420) require_extension_internal("GL_ARB_shading_language_packing");
            break;
        default: break;
    }
    // In ES these give `mediump`, which would spread to an expression around them.
    if (options.es && op >= GLSLstd450UnpackSnorm2x16 && op <= GLSLstd450UnpackUnorm4x8) {
        forced_temporaries.insert(id);
    }
    CompilerGLSL::emit_glsl_op(type_id, id, op, args, count);
}

}  // namespace umber::cross
