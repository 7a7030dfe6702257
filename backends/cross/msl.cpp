// The Metal Shading Language.
#include <algorithm>
#include <spirv_msl.hpp>

#include "backends/cross/languages.h"
#include "backends/cross/msl_slots.h"
#include "backends/cross/reserved_words.h"
#include "backends/cross/translator.h"
#include "ir/raster.h"

namespace umber::cross {
namespace {

using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;
using Kind = reflect::Slot::Kind;
using Purpose = reflect::ImplicitResource::Purpose;

/// Metal's default lets it reassociate, and assume away NaN and infinity.
constexpr std::array kSafeMath{"// Compile without fast math: -fno-fast-math, or MTLMathModeSafe.",
                               "#if __METAL_VERSION__ >= 320", "#pragma METAL fp math_mode(safe)", "#endif"};

class MslTranslator : public Translator<spirv_cross::CompilerMSL> {
public:
    MslTranslator(const Job& job, SlotPlan plan) : Translator(job, is_msl_word), plan_(std::move(plan)) {
        msl_options.set_msl_version(job.version / 10, job.version % 10);
        msl_options.platform = job.options.msl_ios ? Options::iOS : Options::macOS;
        msl_options.ios_use_simdgroup_functions = msl_options.ios_support_base_vertex_instance = true;
        // Metal's own have no levels.
        msl_options.texture_1D_as_2D = true;
        msl_options.texture_buffer_native = true;
        // Some of Apple's GPUs let a demoted invocation write.
        msl_options.check_discarded_frag_stores = job.version >= 23;
        // Such an input counts even if it is unused, and SPIRV-Cross leaves those out.
        msl_options.force_sample_rate_shading = std::ranges::any_of(
            job.entry.interface, [&](ir::GlobalId id) { return ir::asks_for_each_sample(job.module.globals[id]); });
        msl_options.argument_buffers = msl_options.pad_argument_buffer_resources = job.options.msl_argument_buffers;
        msl_options.argument_buffers_tier = Options::ArgumentBuffersTier::Tier2;
        for (const char* line : kSafeMath) add_header_line(line);
    }

    std::string run() {
        get_entry_point().name = entry_name(is_msl_word);
        declare_tables_as_const();
        report_attributes();
        place_resources();
        std::string text = compile();
        report_symbols();
        return text;
    }

private:
    void place_resources() {
        for (reflect::Resource& resource : job_.description.resources) {
            if (const uint32_t variable = variable_of(*this, resource)) placed_.emplace_back(&resource, variable);
        }
        if (!msl_options.argument_buffers) {
            msl_options.buffer_size_buffer_index = plan_.slot_of(Purpose::BufferSizes).index;
        } else {
            lay_out_argument_buffers();
        }
        // After the padding, so that these replace theirs.
        for (const auto& [resource, variable] : placed_) {
            const std::vector<reflect::Slot> slots = plan_.slots_of(*resource);
            if (resource->kind == reflect::ResourceKind::PushConstants) {
                bind(spirv_cross::kPushConstDescSet, spirv_cross::kPushConstBinding, slots[0].index, slots[0].index);
            } else {
                set_decoration(variable, spv::DecorationDescriptorSet, slots[0].space);
                set_decoration(variable, spv::DecorationBinding, variable);
                bind(slots[0].space, variable, slots[0].index, slots.back().index, resource->count);
            }
            const uint32_t type = get<SPIRType>(get<SPIRVariable>(variable).basetype).self;
            if (resource->is_buffer() && get_name(type).empty())
                set_name(type, with_suffix(get_name(variable), "block"));
        }
    }

    void bind(uint32_t set, uint32_t binding, uint32_t index, uint32_t sampler, uint32_t count = 1) {
        resource_bindings[{get_execution_model(), set, binding}] = {
            {get_execution_model(), SPIRType::Unknown, set, binding, count, index, index, sampler}, false};
    }

    /// Each id that the entry point does not use is declared as padding of the right kind.
    void lay_out_argument_buffers() {
        uint32_t binding = ir.increase_bound_by(0);  // The variables' ids are their bindings.
        const auto pad = [&](SPIRType::BaseType kind, uint32_t set, uint32_t id) {
            add_msl_resource_binding({get_execution_model(), kind, set, binding++, 1, id, id, id});
        };
        std::map<uint32_t, uint32_t> padded;
        for (const SlotPlan::Entry& entry : plan_.entries()) {
            const reflect::Slot& slot = entry.slot;
            if (slot.kind != Kind::ArgumentId || !plan_.is_within_limit(slot)) continue;
            const uint32_t end = slot.index + slot_count(job_, entry.global);
            for (uint32_t& id = padded[slot.space]; id < end; ++id) pad(SPIRType::UInt, slot.space, id);
            if (entry.global == nullptr) {
                bind(slot.space, spirv_cross::kBufferSizeBufferBinding, slot.index, 0);
            } else if (entry.global->space == ir::AddressSpace::Handle) {
                const bool is_sampler =
                    entry.is_second ||
                    job_.module.types[job_.module.contents_of(*entry.global)].kind == ir::TypeKind::Sampler;
                for (uint32_t id = slot.index; id < end; ++id)
                    pad(is_sampler ? SPIRType::Sampler : SPIRType::Image, slot.space, id);
            }
        }
        for (const SlotPlan::Entry& entry : plan_.entries()) {
            if (entry.global != nullptr || entry.purpose != Purpose::ArgumentBuffer) continue;
            bind(entry.set, spirv_cross::kArgumentBufferBinding, entry.slot.index, 0);
        }
    }

    /// SPIRV-Cross will move them into structs, and leave out the unused inputs.
    void report_attributes() {
        const auto used = get_active_interface_variables();
        report_varyings([&](const SPIRVariable& variable, uint32_t location) {
            const bool is_input = variable.storage == spv::StorageClassInput;
            if (is_input && !used.contains(variable.self)) return std::string();
            if (job_.entry.stage == ir::Stage::Vertex && is_input) return format("attribute({})", location);
            if (has_decoration(variable.self, spv::DecorationIndex)) return format("color({}), index(1)", location);
            if (job_.entry.stage == ir::Stage::Fragment && !is_input) return format("color({})", location);
            return format("user(locn{})", location);
        });
    }

    void report_symbols() {
        job_.description.symbol = get_entry_point().name;
        std::set<uint32_t> sets_with_sizes;
        for (const auto& [resource, variable] : placed_) {
            plan_.report(*resource, {get_name(variable), get_name(variable) + sampler_name_suffix});
            if (buffer_requires_array_length(variable)) sets_with_sizes.insert(resource->slots[0].space);
        }
        for (uint32_t set = 0; set < spirv_cross::kMaxArgumentBuffers; ++set) {
            const uint32_t buffer = msl_options.argument_buffers ? argument_buffer_ids[set] : 0;
            if (buffer != 0) plan_.report(Purpose::ArgumentBuffer, get_name(buffer), set);
        }
        for (const uint32_t set : sets_with_sizes) plan_.report(Purpose::BufferSizes, "spvBufferSizeConstants", set);
        check_slots(job_);
    }

    void emit_instruction(const spirv_cross::Instruction& instruction) override {
        // Before MSL 2.3 this only stands for a discard, which a return follows.
        if (instruction.op == spv::OpDemoteToHelperInvocation) return CompilerGLSL::emit_instruction(instruction);
        if (instruction.op == spv::OpImageRead) {
            // Without a fence, an invocation need not see its own writes.
            const uint32_t image = stream(instruction)[2];
            if (!has_decoration(maybe_get_backing_variable(image)->self, spv::DecorationNonWritable)) {
                if (!std::exchange(has_fence_, true)) force_recompile();
                statement("spvImageFence(", to_expression(image), ");");
            }
        }
        CompilerMSL::emit_instruction(instruction);
        if (instruction.op != spv::OpFunctionCall) return;
        // It would take a result to lie in the memory that an argument was read from.
        if (auto* result = maybe_get<spirv_cross::SPIRExpression>(stream(instruction)[1])) result->loaded_from = 0;
    }

    // SPIRV-Cross declares a struct's bools as `short`, in case it is in threadgroup memory, but converts only some of
    // them. None is left there, so they stay as they are.
    void emit_struct_member(const SPIRType& type, uint32_t member, uint32_t index, const std::string& qualifier,
                            uint32_t base_offset) override {
        if (get<SPIRType>(member).basetype != SPIRType::Boolean) {
            return CompilerMSL::emit_struct_member(type, member, index, qualifier, base_offset);
        }
        statement(type_to_glsl(get<SPIRType>(member), 0), " ", to_member_name(type, index), ";");
    }

    void cast_to_variable_store(uint32_t target, std::string& value, const SPIRType& type) override {
        if (type.basetype != SPIRType::Boolean) CompilerMSL::cast_to_variable_store(target, value, type);
    }

    void cast_from_variable_load(uint32_t source, std::string& value, const SPIRType& type) override {
        if (type.basetype != SPIRType::Boolean) CompilerMSL::cast_from_variable_load(source, value, type);
    }

    void emit_header() override {
        CompilerMSL::emit_header();
        if (has_fence_)
            statement("template<typename Image>\nvoid spvImageFence(Image image)\n{\n    image.fence();\n}\n");
    }

    SlotPlan plan_;
    std::vector<std::pair<reflect::Resource*, uint32_t>> placed_;  ///< Each with its variable.
    bool has_fence_ = false;
};

}  // namespace

std::string write_msl(const Job& job) {
    const uint32_t errors_before = job.diagnostics.error_count();
    SlotPlan plan = plan_msl_slots(job);
    return job.diagnostics.error_count() == errors_before ? MslTranslator(job, std::move(plan)).run() : "";
}

}  // namespace umber::cross
