// GLSL for OpenGL, OpenGL ES and Vulkan.
#include <GLSL.std.450.h>

#include <array>
#include <map>
#include <set>

#include "backends/cross/glsl_helpers.h"
#include "backends/cross/glsl_slots.h"
#include "backends/cross/languages.h"
#include "backends/cross/translator.h"

namespace umber::cross {
namespace {

using reflect::ResourceKind;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

/// Stands for the helpers, which are only known once the functions that call them are written.
constexpr const char* kHelpersMark = "@helpers";

/// glslang takes no `uintBitsToFloat` in a constant, and that is how NaN and infinity are spelled. So the first table
/// that holds one becomes a variable, as do those after it, which may be made of it.
void relax_const_tables(std::string& text) {
    constexpr std::string_view kConst = "\nconst ";
    bool has_met_one = false;
    for (size_t at = text.find(kConst); at != text.npos; at = text.find(kConst, at + 1)) {
        const std::string_view line = std::string_view(text).substr(at, text.find('\n', at + 1) - at);
        if (line.find("] = ") == line.npos) continue;
        has_met_one |= line.find("BitsTo") != line.npos;
        if (has_met_one) text.erase(at + 1, kConst.size() - 1);
    }
}

class GlslTranslator : public Translator<spirv_cross::CompilerGLSL> {
public:
    explicit GlslTranslator(const Job& job)
        : Translator(job), helpers_(job.language == Language::GlslEs ? job.version : 0) {
        options.version = job.version;
        options.es = job.language == Language::GlslEs;
        options.vulkan_semantics = job.language == Language::GlslVulkan;
        options.enable_420pack_extension = false;
        options.emit_push_constant_as_uniform_buffer = is_opengl(job.language);
        options.enable_storage_image_qualifier_deduction = false;
        options.vertex.fixup_clipspace = job.options.gl_depth_range && is_opengl(job.language);
        options.fragment.default_float_precision = Options::Highp;
    }

    std::string run() {
        declare_tables_as_const();
        adjust_declarations();
        require_raster_extensions();
        place_resources();
        std::string text = compile();
        text.replace(text.find(kHelpersMark), std::string_view(kHelpersMark).size() + 1, helpers_.definitions());
        if (options.vulkan_semantics) relax_const_tables(text);
        report_symbols();
        check_slots(job_);
        return text;
    }

private:
    struct Placed {
        reflect::Resource* resource;
        uint32_t variable;
        reflect::Slot slot;
    };

    void adjust_declarations() {
        // Only a comparison makes a shadow sampler, since one can do nothing else.
        ir.for_each_typed_id<SPIRType>([](uint32_t, SPIRType& type) { type.image.depth = false; });
        ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, SPIRVariable& variable) {
            if (variable.storage == spv::StorageClassOutput) take_over_invariance(id);
            // SPIRV-Cross asks for this only in task and mesh shaders.
            if (has_decoration(id, spv::DecorationPerPrimitiveEXT)) require_extension("GL_EXT_mesh_shader");
            if (options.es && options.version == 300 && is_varying(variable)) {
                // This version has no locations between stages, and links by name.
                set_name(id, format("varying_{}", get_decoration(id, spv::DecorationLocation)));
            }
        });
    }

    /// SPIRV-Cross writes `invariant gl_Position`, which a stage with an array of vertices does not have.
    void take_over_invariance(uint32_t output) {
        const bool has_array = job_.entry.stage == ir::Stage::TessControl || job_.entry.stage == ir::Stage::Mesh;
        if (!has_array || !has_decoration(output, spv::DecorationBuiltIn)) return;
        if (get_decoration(output, spv::DecorationBuiltIn) != spv::BuiltInPosition) return;
        has_invariant_vertices_ = has_decoration(output, spv::DecorationInvariant);
        unset_decoration(output, spv::DecorationInvariant);
    }

    /// The block keeps all its members, since the next stage's must match it.
    void declare_invariant_vertices() {
        const bool is_mesh = job_.entry.stage == ir::Stage::Mesh;
        statement(format("out {} {{ invariant vec4 gl_Position; float gl_PointSize;{} }} {}[];\n",
                         is_mesh ? "gl_MeshPerVertexEXT" : "gl_PerVertex",
                         is_mesh ? "" : " float gl_ClipDistance[]; float gl_CullDistance[];",
                         is_mesh ? "gl_MeshVerticesEXT" : "gl_out"));
    }

    /// SPIRV-Cross does not ask for these.
    void require_raster_extensions() {
        const ir::StageSignature& signature = job_.description.signature;
        const bool is_before_geometry = signature.stage == ir::Stage::Vertex || signature.stage == ir::Stage::TessEval;
        if (is_before_geometry &&
            (signature.writes(ir::Builtin::Layer) || signature.writes(ir::Builtin::ViewportIndex)))
            require_extension("GL_ARB_shader_viewport_layer_array");
        if (job_.description.depth_bound != ir::DepthBound::None && !options.es && options.version < 420)
            require_extension("GL_ARB_conservative_depth");
    }

    bool is_varying(const SPIRVariable& variable) const {
        const bool is_vertex = job_.entry.stage == ir::Stage::Vertex;
        return variable.storage == (is_vertex ? spv::StorageClassOutput : spv::StorageClassInput) &&
               has_decoration(variable.self, spv::DecorationLocation);
    }

    void place_resources() {
        std::map<uint32_t, reflect::Resource*> resources;
        for (reflect::Resource& resource : job_.description.resources) {
            if (const uint32_t variable = variable_of(*this, resource)) resources[variable] = &resource;
        }
        const std::map<uint32_t, uint32_t> views = find_other_views(resources);
        for (const auto& [variable, resource] : resources) {
            const bool is_sampling = !resource->is_buffer() && !resource->image.is_storage;
            if (is_sampling && !options.vulkan_semantics) continue;
            const reflect::Slot slot = slot_of(job_, *resource);
            if (!options.vulkan_semantics && has_namesake(job_, *resource)) {
                set_name(variable, with_suffix(get_name(variable), std::to_string(slot.index)));
            }
            if (!options.vulkan_semantics || resource->kind != ResourceKind::PushConstants) {
                place({resource, variable, slot});
            }
        }
        for (const auto& [view, first] : views) {
            for (const spv::Decoration part : {spv::DecorationDescriptorSet, spv::DecorationBinding})
                set_decoration(view, part, get_decoration(first, part));
        }
        if (!options.vulkan_semantics) place_textures(resources);
    }

    /// For each variable that shares its binding with one of `resources`, that one. They move together.
    std::map<uint32_t, uint32_t> find_other_views(const std::map<uint32_t, reflect::Resource*>& resources) {
        std::map<uint32_t, uint32_t> views;
        ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, SPIRVariable&) {
            if (!has_decoration(id, spv::DecorationBinding) || resources.contains(id)) return;
            for (const auto& [first, resource] : resources) {
                if (resource->is_aliased && resource->set == get_decoration(id, spv::DecorationDescriptorSet) &&
                    resource->binding == get_decoration(id, spv::DecorationBinding))
                    views[id] = first;
            }
        });
        return views;
    }

    /// OpenGL has only combined textures, so each pair of a texture and a sampler becomes one.
    void place_textures(const std::map<uint32_t, reflect::Resource*>& resources) {
        const uint32_t no_sampler = build_dummy_sampler_for_combined_images();
        build_combined_image_samplers();
        std::vector<TextureUse> uses;
        for (const spirv_cross::CombinedImageSampler& pair : get_combined_image_samplers()) {
            uses.push_back({resources.at(pair.image_id),
                            pair.sampler_id == no_sampler ? nullptr : resources.at(pair.sampler_id), pair.combined_id});
        }
        std::map<const reflect::Resource*, std::string> names;
        for (const auto& [variable, resource] : resources) {
            names[resource] = get_name(variable);
            const bool needs_no_sampler =
                resource->kind == ResourceKind::CombinedTexture || resource->kind == ResourceKind::UniformTexelBuffer;
            if (needs_no_sampler) uses.push_back({resource, nullptr, variable});
        }
        assign_texture_units(job_, uses);
        for (const TextureUse& use : uses) {
            std::string name = names[use.texture];
            if (!use.is_first) name = with_suffix(name, use.sampler != nullptr ? names[use.sampler] : "texels");
            // The stages have units of their own, so their uniforms must not be taken for the same.
            set_name(use.variable, job_.entry.stage == ir::Stage::Vertex ? with_suffix(name, "vs") : name);
            place({use.texture,
                   use.variable,
                   {.kind = reflect::Slot::Kind::TextureUnit,
                    .index = use.unit,
                    .sampler = use.sampler != nullptr ? use.sampler->name : ""}});
        }
    }

    void place(Placed placed) {
        set_decoration(placed.variable, spv::DecorationDescriptorSet, placed.slot.space);
        set_decoration(placed.variable, spv::DecorationBinding, placed.slot.index);
        placed_.push_back(std::move(placed));
    }

    void report_symbols() {
        reflect::EntryPoint& entry = job_.description;
        for (auto& [resource, variable, slot] : placed_) {
            slot.symbol = resource->is_buffer() ? get_remapped_declared_block_name(variable) : get_name(variable);
            resource->slots.push_back(std::move(slot));
        }
        report_varyings([&](const SPIRVariable& variable, uint32_t) { return to_name(variable.self); });
        if (job_.language == Language::Glsl && active_input_builtins.get(spv::BuiltInInstanceIndex)) {
            entry.implicit_resources.push_back(
                {reflect::ImplicitResource::Purpose::BaseInstance,
                 {.kind = reflect::Slot::Kind::Uniform, .symbol = "SPIRV_Cross_BaseInstance"}});
        }
    }

    std::string builtin_to_glsl(spv::BuiltIn builtin, spv::StorageClass storage) override {
        if (builtin == spv::BuiltInRayGeometryIndexKHR) return "gl_GeometryIndexEXT";
        if (builtin == spv::BuiltInCullMaskKHR) {
            require_extension_internal("GL_EXT_ray_cull_mask");
            return "gl_CullMaskEXT";
        }
        return CompilerGLSL::builtin_to_glsl(builtin, storage);
    }

    void emit_header() override {
        CompilerGLSL::emit_header();
        has_marked_helpers_ = false;
        if (get_entry_point().workgroup_size.constant != 0) declare_workgroup_size();
        if (job_.entry.stage == ir::Stage::Mesh) declare_primitive_builtins();
        if (has_invariant_vertices_) declare_invariant_vertices();
    }

    /// Left as it is, this block makes glslang ask for shading rates, whether or not they are written.
    void declare_primitive_builtins() {
        constexpr std::pair<spv::BuiltIn, std::string_view> kMembers[] = {
            {spv::BuiltInPrimitiveId, "int gl_PrimitiveID"},
            {spv::BuiltInLayer, "int gl_Layer"},
            {spv::BuiltInViewportIndex, "int gl_ViewportIndex"},
            {spv::BuiltInCullPrimitiveEXT, "bool gl_CullPrimitiveEXT"}};
        std::string members;
        for (const auto& [builtin, member] : kMembers) {
            if (active_output_builtins.get(builtin)) members += format(" {};", member);
        }
        if (members.empty() || active_output_builtins.get(spv::BuiltInPrimitiveShadingRateKHR)) return;
        statement(format("perprimitiveEXT out gl_MeshPerPrimitiveEXT {{{} }} gl_MeshPrimitivesEXT[];\n", members));
    }

    /// SPIRV-Cross only gives the ids of the constants that specialize the size. It leaves them undeclared, and for
    /// Vulkan leaves out their defaults, which would make the size 1.
    void declare_workgroup_size() {
        const auto [x, y, z] = job_.description.workgroup_size;
        if (options.vulkan_semantics) {
            statement(format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;", x, y, z));
        }
        std::array<spirv_cross::SpecializationConstant, 3> axes;
        get_work_group_size_specialization_constants(axes[0], axes[1], axes[2]);
        std::set<uint32_t> declared;
        for (const auto& [id, number] : axes) {
            if (id == 0 || !declared.insert(id).second) continue;
            const std::string value = constant_expression(get<spirv_cross::SPIRConstant>(id));
            if (options.vulkan_semantics) {
                statement(format("layout(constant_id = {}) const uint {} = {};\n", number, to_name(id), value));
            } else {
                statement(format("#ifndef {0}\n#define {0} {1}\n#endif\nconst uint {2} = {0};\n",
                                 constant_value_macro_name(number), value, to_name(id)));
            }
        }
    }

    /// OpenGL matches blocks by name, so each is named after its resource and not after its type.
    void name_block(const SPIRVariable& variable) {
        set_name(get<SPIRType>(variable.basetype).self, with_suffix(get_name(variable.self), "block"));
    }

    void emit_buffer_block(const SPIRVariable& variable) override {
        name_block(variable);
        CompilerGLSL::emit_buffer_block(variable);
    }

    void emit_push_constant_block(const SPIRVariable& variable) override {
        name_block(variable);
        CompilerGLSL::emit_push_constant_block(variable);
    }

    void emit_function_prototype(spirv_cross::SPIRFunction& function, const spirv_cross::Bitset& flags) override {
        if (!std::exchange(has_marked_helpers_, true)) statement(kHelpersMark);
        CompilerGLSL::emit_function_prototype(function, flags);
    }

    const char* helper(const char* name, const SPIRType& type) {
        helpers_.require(name, type_to_glsl(type));
        return name;
    }

    void emit_instruction(const spirv_cross::Instruction& instruction) override {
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
    void spell_own_vertex(const spirv_cross::Instruction& instruction) {
        uint32_t* words = ir.spirv.data() + instruction.offset;
        if (instruction.op == spv::OpLoad &&
            get_decoration(words[2], spv::DecorationBuiltIn) == spv::BuiltInInvocationId)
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
    void require_subgroup_type(const SPIRType& type) {
        const bool is_half = type.basetype == SPIRType::Half;
        if (!is_half && (!spirv_cross::type_is_integral(type) || type.width == 32)) return;
        require_extension_internal(
            format("GL_EXT_shader_subgroup_extended_types_{}{}", is_half ? "float" : "int", type.width));
    }

    /// Our SPIR-V takes only the high half of an extended product, and at once.
    void emit_high_half(uint32_t type_id, uint32_t id) {
        const SPIRType& type = get<SPIRType>(type_id);
        const char* name =
            spirv_cross::to_signed_basetype(type.width) == type.basetype ? "signed_mul_high" : "mul_high";
        forced_temporaries.insert(id);
        emit_binary_func_op(type_id, id, wide_product_[2], wide_product_[3],
                            helper(name, unsigned_type(type.width, type.vecsize)));
    }

    static bool is_shift(const spirv_cross::Instruction& instruction) {
        return instruction.op >= spv::OpShiftRightLogical && instruction.op <= spv::OpShiftLeftLogical;
    }

    /// Mesa takes only counts of 32 bits.
    void emit_wide_shift(const spirv_cross::Instruction& instruction) {
        const uint32_t* words = stream(instruction);
        const uint32_t lanes = get<SPIRType>(words[0]).vecsize;
        const auto* known = maybe_get<spirv_cross::SPIRConstant>(words[3]);
        const std::string count =
            known != nullptr && !known->specialization && lanes == 1
                ? std::to_string(known->scalar())
                : format("{}({})", type_to_glsl(unsigned_type(32, lanes)), to_expression(words[3]));
        const std::string text = format("{} {} {}", to_enclosed_expression(words[2]),
                                        instruction.op == spv::OpShiftLeftLogical ? "<<" : ">>", count);
        emit_op(words[0], words[1], text, should_forward(words[2]) && should_forward(words[3]));
        inherit_expression_dependencies(words[1], words[2]);
        inherit_expression_dependencies(words[1], words[3]);
    }

    static SPIRType unsigned_type(uint32_t width, uint32_t lanes) {
        SPIRType type;
        type.basetype = spirv_cross::to_unsigned_basetype(width);
        type.width = width;
        type.vecsize = lanes;
        return type;
    }

    /// Between lanes of different widths SPIRV-Cross knows only some casts, and silently leaves out the others.
    bool emit_complex_bitcast(uint32_t type_id, uint32_t id, uint32_t operand) override {
        const SPIRType& to = get<SPIRType>(type_id);
        const SPIRType& from = expression_type(operand);
        if (to.width == from.width) return false;
        if (options.vulkan_semantics) require_extension_internal("GL_EXT_shader_explicit_arithmetic_types");
        const SPIRType from_bits = unsigned_type(from.width, 1), to_bits = unsigned_type(to.width, 1);
        const std::string bits = type_to_glsl(to_bits);
        const auto lane = [&](uint32_t index) {
            return from.vecsize == 1 ? to_enclosed_expression(operand)
                                     : to_extract_component_expression(operand, index);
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

    void emit_glsl_op(uint32_t type_id, uint32_t id, uint32_t op, const uint32_t* args, uint32_t count) override {
        const SPIRType& type = get<SPIRType>(type_id);
        switch (op) {
            case GLSLstd450NMin: return emit_binary_func_op(type_id, id, args[0], args[1], helper("min_num", type));
            case GLSLstd450NMax: return emit_binary_func_op(type_id, id, args[0], args[1], helper("max_num", type));
            case GLSLstd450NClamp:
                return emit_trinary_func_op(type_id, id, args[0], args[1], args[2], helper("clamp_num", type));
            case GLSLstd450InterpolateAtSample:
                emit_op(type_id, id,
                        format("interpolateAtSample({}, int({}))", to_expression(args[0]), to_expression(args[1])),
                        false);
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

    GlslHelpers helpers_;
    std::vector<Placed> placed_;
    const uint32_t* wide_product_ = nullptr;  ///< The words of the last one that was put off.
    bool has_invariant_vertices_ = false;
    bool has_marked_helpers_ = false;
    std::set<uint32_t> invocation_ids_;
    uint32_t own_vertex_ = 0;  ///< The expression `gl_InvocationID`.
    uint32_t own_vertex_type_ = 0;
};

}  // namespace

std::string write_glsl(const Job& job) { return GlslTranslator(job).run(); }

}  // namespace umber::cross
