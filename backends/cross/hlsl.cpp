// HLSL for Direct3D. Most of SPIRV-Cross's HLSL writer is private, so operations that it gets wrong are spelled out
// before it sees them, in `passes/legalize/target/`.
#include <algorithm>
#include <cmath>
#include <spirv_hlsl.hpp>

#include "backends/cross/hlsl_slots.h"
#include "backends/cross/languages.h"
#include "backends/cross/reserved_words.h"
#include "backends/cross/translator.h"

namespace umber::cross {
namespace {

using reflect::ResourceKind;
using spirv_cross::SPIRBlock;
using spirv_cross::SPIRConstant;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;
using Purpose = reflect::ImplicitResource::Purpose;

/// Without its suffix it could be read as a `float`.
std::string double_literal(const SPIRConstant& constant, uint32_t column, uint32_t row) {
    const double value = constant.scalar_f64(column, row);
    const uint64_t bits = constant.scalar_u64(column, row);
    if (!std::isnormal(value) && value != 0) return format("asdouble({}u, {}u)", bits & UINT32_MAX, bits >> 32);
    const std::string digits = format("{}", value);
    return digits + (digits.find_first_of(".e") == digits.npos ? ".0L" : "L");
}

/// Direct3D links stages by the order of their members as well as by semantics. With the position first in both, a
/// fragment shader may take any leading part of the varyings.
void put_position_first(std::string& text, ir::Stage stage) {
    const bool is_vertex = stage == ir::Stage::Vertex;
    const std::string_view opening = is_vertex ? "struct SPIRV_Cross_Output\n{\n" : "struct SPIRV_Cross_Input\n{\n";
    std::string member = is_vertex ? "float4 gl_Position : SV_Position;\n" : "float4 gl_FragCoord : SV_Position;\n";
    member.insert(0, text.find("precise " + member) != text.npos ? "    precise " : "    ");
    const size_t start = text.find(opening);
    if (start == text.npos) return;
    if (const size_t old = text.find(member, start); old != text.npos) text.erase(old, member.size());
    text.insert(start + opening.size(), member);
}

class HlslTranslator : public Translator<spirv_cross::CompilerHLSL> {
public:
    explicit HlslTranslator(const Job& job) : Translator(job, is_hlsl_word), plan_(plan_hlsl_slots(job)) {
        // HLSL's own `min`, `max` and `clamp` pass over a NaN.
        options.relax_nan_checks = true;
        Options hlsl;
        hlsl.shader_model = job.version;
        hlsl.support_nonzero_base_vertex_base_instance = !job.options.hlsl_zero_base;
        hlsl.flatten_matrix_vertex_input_semantics = true;
        hlsl.use_entry_point_name = true;
        set_hlsl_options(hlsl);
    }

    std::string run() {
        job_.description.symbol = get_entry_point().name = entry_name(is_hlsl_word);
        // Otherwise every sample of a depth texture would be written as a comparison.
        ir.for_each_typed_id<SPIRType>([](uint32_t, SPIRType& type) { type.image.depth = false; });
        declare_tables_as_const();
        keep_subgroup_barriers();
        derive_subgroup_inputs();
        place_resources();
        std::string text = compile();
        if (job_.entry.stage != ir::Stage::Compute) put_position_first(text, job_.entry.stage);
        report_symbols();
        return text;
    }

private:
    /// SPIRV-Cross drops them. A wave runs in step, but its memory accesses still need a fence.
    void keep_subgroup_barriers() {
        const auto constant = [&](uint32_t like, uint32_t value) {
            const uint32_t id = ir.increase_bound_by(1);
            set<SPIRConstant>(id, get<SPIRConstant>(like).constant_type, value, false);
            return id;
        };
        std::vector<spirv_cross::Instruction*> barriers;
        ir.for_each_typed_id<SPIRBlock>([&](uint32_t, SPIRBlock& block) {
            for (spirv_cross::Instruction& inst : block.ops) {
                if (inst.op == spv::OpControlBarrier && evaluate_constant_u32(stream(inst)[0]) == spv::ScopeSubgroup) {
                    barriers.push_back(&inst);
                }
            }
        });
        for (spirv_cross::Instruction* barrier : barriers) {
            barrier->op = spv::OpMemoryBarrier;
            ++barrier->offset;
            --barrier->length;
            uint32_t* operands = &ir.spirv[barrier->offset];
            operands[0] = constant(operands[0], spv::ScopeWorkgroup);
            if (job_.entry.stage == ir::Stage::Compute) continue;
            operands[1] = constant(operands[1], spv::MemorySemanticsUniformMemoryMask);
        }
    }

    std::string invocations_in_group() const {
        uint64_t fixed = 1;
        std::string specialized;
        for (const ir::ConstantId id : job_.entry.workgroup_size) {
            const ir::Constant& size = job_.module.constants[id];
            if (size.kind == ir::ConstantKind::Spec) {
                specialized += format(" * SPIRV_CROSS_CONSTANT_ID_{}", size.spec_id);
            } else {
                fixed *= size.bits;
            }
        }
        return format("{}u{}", fixed, specialized);
    }

    /// HLSL does not number a group's waves, so they are taken to be filled in the order of `SV_GroupIndex`.
    void derive_subgroup_inputs() {
        ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, SPIRVariable& variable) {
            const uint32_t builtin = get_decoration(id, spv::DecorationBuiltIn);
            const bool is_id = builtin == spv::BuiltInSubgroupId;
            if (!is_id && builtin != spv::BuiltInNumSubgroups) return;
            unset_decoration(id, spv::DecorationBuiltIn);
            variable.storage = spv::StorageClassPrivate;
            global_variables.push_back(id);
            set_name(id, is_id ? "spvSubgroupId" : "spvSubgroupCount");
            needs_local_index_ |= is_id;
            const std::string lanes =
                is_id ? "gl_LocalInvocationIndex" : format("({} + WaveGetLaneCount() - 1u)", invocations_in_group());
            get<spirv_cross::SPIRFunction>(ir.default_entry_point).fixup_hooks_in.push_back([this, id, lanes] {
                statement(to_name(id), " = ", lanes, " / WaveGetLaneCount();");
            });
        });
    }

    void place_resources() {
        for (reflect::Resource& resource : job_.description.resources) {
            if (const uint32_t variable = variable_of(*this, resource)) placed_.emplace_back(&resource, variable);
        }
        std::unordered_set<std::string> names = all_names();
        for (const auto& [resource, variable] : placed_) {
            const reflect::Slot slot = plan_.slots_of(*resource).front();
            set_decoration(variable, spv::DecorationDescriptorSet, slot.space);
            set_decoration(variable, spv::DecorationBinding, slot.index);
            if (slot.kind == reflect::Slot::Kind::RegisterB) name_constant_buffer(variable, names);
            if (resource->kind == ResourceKind::CombinedTexture && job_.version < 51)
                place_sampler(*resource, variable);
        }
        if (job_.entry.stage == ir::Stage::Vertex) {
            const reflect::Slot slot = plan_.slot_of(Purpose::BaseVertexAndInstance);
            set_hlsl_aux_buffer_binding(spirv_cross::HLSL_AUX_BINDING_BASE_VERTEX_INSTANCE, slot.index, slot.space);
        } else if ((num_groups_ = remap_num_workgroups_builtin()) != 0) {
            const reflect::Slot slot = plan_.slot_of(Purpose::NumGroups);
            set_decoration(num_groups_, spv::DecorationDescriptorSet, slot.space);
            set_decoration(num_groups_, spv::DecorationBinding, slot.index);
        }
    }

    /// Without spaces a combined texture's two registers differ, which takes a binding that nothing else has.
    void place_sampler(const reflect::Resource& resource, uint32_t variable) {
        const std::vector<reflect::Slot> slots = plan_.slots_of(resource);
        set_decoration(variable, spv::DecorationDescriptorSet, variable);
        spirv_cross::HLSLResourceBinding binding{get_execution_model(), variable, slots[0].index};
        binding.srv.register_binding = slots[0].index;
        binding.sampler.register_binding = slots[1].index;
        add_hlsl_resource_binding(binding);
    }

    /// Its fields become globals called `buffer_field`, which nothing may hide.
    void name_constant_buffer(uint32_t variable, std::unordered_set<std::string>& names) {
        const SPIRType& type = get<SPIRType>(get<SPIRVariable>(variable).basetype);
        set_name(type.self, "");
        const std::string wanted = get_name(variable);
        for (uint32_t attempt = 0;; ++attempt) {
            const std::string name = attempt == 0 ? wanted : with_suffix(wanted, std::to_string(attempt));
            std::vector<std::string> fields;
            for (uint32_t index = 0; index < type.member_types.size(); ++index) {
                fields.push_back(name + '_' + get_member_name(type.self, index));
                spirv_cross::ParsedIR::sanitize_underscores(fields.back());
            }
            const auto is_taken = [&](const std::string& field) {
                return names.contains(field) || is_hlsl_word(field);
            };
            if ((attempt != 0 && names.contains(name)) || std::ranges::any_of(fields, is_taken)) continue;
            names.insert(fields.begin(), fields.end());
            names.insert(name);
            return set_name(variable, name);
        }
    }

    void report_symbols() {
        for (const auto& [resource, variable] : placed_) {
            const bool is_block = resource->is_buffer() && resource->kind != ResourceKind::StorageBuffer;
            const std::string name = is_block ? get_remapped_declared_block_name(variable) : get_name(variable);
            plan_.report(*resource, {name, format("_{}_sampler", name)});
        }
        if (num_groups_ != 0) plan_.report(Purpose::NumGroups, get_remapped_declared_block_name(num_groups_));
        if (is_hlsl_aux_buffer_binding_used(spirv_cross::HLSL_AUX_BINDING_BASE_VERTEX_INSTANCE)) {
            plan_.report(Purpose::BaseVertexAndInstance, "SPIRV_Cross_VertexInfo");
        }
        check_slots(job_);
        report_varyings([&](const SPIRVariable& variable, uint32_t location) {
            const bool is_target =
                job_.entry.stage == ir::Stage::Fragment && variable.storage == spv::StorageClassOutput;
            return format("{}{}", is_target ? "SV_Target" : "TEXCOORD",
                          location + get_decoration(variable.self, spv::DecorationIndex));
        });
    }

    // NOLINTNEXTLINE(readability-const-return-type): SPIRV-Cross's signature.
    const std::string get_block_fallback_name(spirv_cross::VariableID variable) const override {
        return with_suffix(get_name(variable), "block");
    }

    /// A value that outlives its loop is declared before it, and then assigned. Only a declaration takes a list in
    /// braces, so such an aggregate is built under another name and copied.
    void copy_hoisted_aggregates(SPIRBlock& block, const std::unordered_set<uint32_t>& all_hoisted) {
        for (size_t index = 0; index < block.ops.size(); ++index) {
            const spirv_cross::Instruction& inst = block.ops[index];
            if (inst.op != spv::OpCompositeConstruct) continue;
            const uint32_t type = stream(inst)[0], hoisted = stream(inst)[1];
            const bool is_aggregate = get<SPIRType>(type).basetype == SPIRType::Struct || is_array(get<SPIRType>(type));
            if (!is_aggregate) continue;
            // Nor can the step of a `for` hold one.
            if (is_continue(block.self)) block.complex_continue = true;
            if (!all_hoisted.contains(hoisted)) continue;
            const uint32_t built = ir.spirv[inst.offset + 1] = ir.increase_bound_by(1);
            const spirv_cross::Instruction copy{spv::OpCopyObject, 4, static_cast<uint32_t>(ir.spirv.size()), 3};
            ir.spirv.insert(ir.spirv.end(), {type, hoisted, built});
            block.ops.insert(block.ops.begin() + index + 1, copy);
        }
    }

    /// This starts each of SPIRV-Cross's attempts, after its analyses.
    void emit_header() override {
        std::unordered_set<uint32_t> hoisted;
        const auto& blocks = ir.ids_for_type[spirv_cross::TypeBlock];
        for (const uint32_t block : blocks) {
            for (const auto& [type, id] : get<SPIRBlock>(block).declare_temporary) hoisted.insert(id);
            if (get<SPIRBlock>(block).merge != SPIRBlock::MergeLoop) continue;
            for (const auto& [type, id] : get<SPIRBlock>(block).potential_declare_temporary) hoisted.insert(id);
        }
        for (const uint32_t block : blocks) copy_hoisted_aggregates(get<SPIRBlock>(block), hoisted);
        if (needs_local_index_) active_input_builtins.set(spv::BuiltInLocalInvocationIndex);
        const bool has_matrix_varying = std::ranges::any_of(get_entry_point().interface_variables, [&](uint32_t id) {
            return get<SPIRType>(get<SPIRVariable>(id).basetype).columns > 1;
        });
        // The source's columns are HLSL's rows, and each must take one semantic.
        if (has_matrix_varying) statement("#pragma pack_matrix(row_major)\n");
    }

    std::string constant_expression_vector(const SPIRConstant& constant, uint32_t column) override {
        SPIRType type = get<SPIRType>(constant.constant_type);
        if (type.basetype != SPIRType::Double) return CompilerGLSL::constant_expression_vector(constant, column);
        std::string lanes;
        for (uint32_t row = 0; row < constant.vector_size(); ++row) {
            const uint32_t specialized = constant.specialization_constant_id(column, row);
            lanes += row == 0 ? "" : ", ";
            lanes += specialized != 0 ? to_expression(specialized) : double_literal(constant, column, row);
        }
        return constant.vector_size() == 1 ? lanes : format("double{}({})", constant.vector_size(), lanes);
    }

    /// Between a `double` and two words.
    bool emit_complex_bitcast(uint32_t type, uint32_t id, uint32_t operand) override {
        if (get<SPIRType>(type).basetype == SPIRType::Double) {
            const std::string low = to_extract_component_expression(operand, 0);
            const std::string high = to_extract_component_expression(operand, 1);
            emit_op(type, id, format("asdouble({}, {})", low, high), false);
            return true;
        }
        if (expression_type(operand).basetype != SPIRType::Double) return false;
        emit_uninitialized_temporary_expression(type, id);
        statement(format("asuint({0}, {1}.x, {1}.y);", to_expression(operand), to_name(id)));
        return true;
    }

    SlotPlan plan_;
    std::vector<std::pair<reflect::Resource*, uint32_t>> placed_;  ///< Each with its variable.
    uint32_t num_groups_ = 0;                                      ///< The variable, if it is used.
    bool needs_local_index_ = false;
};

}  // namespace

std::string write_hlsl(const Job& job) { return HlslTranslator(job).run(); }

}  // namespace umber::cross
