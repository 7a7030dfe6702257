// SPIRV-Cross's GLSL writer, with what it gets wrong or leaves out put right. Its hooks are virtual functions, so this
// is one class, spread over a file for each part of the text.
#pragma once

#include <map>
#include <set>

#include "backends/cross/glsl_helpers.h"
#include "backends/cross/translator.h"

namespace umber::cross {

class GlslTranslator : public Translator<spirv_cross::CompilerGLSL> {
public:
    explicit GlslTranslator(const Job& job);

    std::string run();

private:
    struct Placed {
        reflect::Resource* resource;
        uint32_t variable;
        reflect::Slot slot;
    };

    // glsl.cpp
    void adjust_declarations();
    void take_over_invariance(uint32_t output);
    void declare_invariant_vertices();
    void require_raster_extensions();
    bool is_varying(const spirv_cross::SPIRVariable& variable) const;
    std::string builtin_to_glsl(spv::BuiltIn builtin, spv::StorageClass storage) override;
    void emit_header() override;
    void declare_primitive_builtins();
    void declare_workgroup_size();
    void emit_function_prototype(spirv_cross::SPIRFunction& function, const spirv_cross::Bitset& flags) override;

    // glsl_resources.cpp
    void place_resources();
    std::map<uint32_t, uint32_t> find_other_views(const std::map<uint32_t, reflect::Resource*>& resources);
    void place_textures(const std::map<uint32_t, reflect::Resource*>& resources);
    void place(Placed placed);
    void report_symbols();
    void name_block(const spirv_cross::SPIRVariable& variable);
    void emit_buffer_block(const spirv_cross::SPIRVariable& variable) override;
    void emit_push_constant_block(const spirv_cross::SPIRVariable& variable) override;

    // glsl_instructions.cpp
    const char* helper(const char* name, const spirv_cross::SPIRType& type);
    void emit_instruction(const spirv_cross::Instruction& instruction) override;
    void spell_own_vertex(const spirv_cross::Instruction& instruction);
    void require_subgroup_type(const spirv_cross::SPIRType& type);
    void emit_high_half(uint32_t type_id, uint32_t id);
    void emit_wide_shift(const spirv_cross::Instruction& instruction);
    bool emit_complex_bitcast(uint32_t type_id, uint32_t id, uint32_t operand) override;
    void emit_glsl_op(uint32_t type_id, uint32_t id, uint32_t op, const uint32_t* args, uint32_t count) override;

    GlslHelpers helpers_;
    std::vector<Placed> placed_;
    const uint32_t* wide_product_ = nullptr;  ///< The words of the last one that was put off.
    bool has_invariant_vertices_ = false;
    bool has_marked_helpers_ = false;
    std::set<uint32_t> invocation_ids_;
    uint32_t own_vertex_ = 0;  ///< The expression `gl_InvocationID`.
    uint32_t own_vertex_type_ = 0;
};

}  // namespace umber::cross
