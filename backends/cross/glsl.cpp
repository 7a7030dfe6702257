// GLSL for OpenGL, OpenGL ES and Vulkan: the order of the work, and what the text declares of its stage.
#include <array>
#include <utility>

#include "backends/cross/glsl_translator.h"
#include "backends/cross/languages.h"
#include "backends/cross/slots.h"

namespace umber::cross {
namespace {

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

}  // namespace

GlslTranslator::GlslTranslator(const Job& job)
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

std::string GlslTranslator::run() {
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

void GlslTranslator::adjust_declarations() {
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
void GlslTranslator::take_over_invariance(uint32_t output) {
    const bool has_array = job_.entry.stage == ir::Stage::TessControl || job_.entry.stage == ir::Stage::Mesh;
    if (!has_array || !has_decoration(output, spv::DecorationBuiltIn)) return;
    if (get_decoration(output, spv::DecorationBuiltIn) != spv::BuiltInPosition) return;
    has_invariant_vertices_ = has_decoration(output, spv::DecorationInvariant);
    unset_decoration(output, spv::DecorationInvariant);
}

/// The block keeps all its members, since the next stage's must match it.
void GlslTranslator::declare_invariant_vertices() {
    const bool is_mesh = job_.entry.stage == ir::Stage::Mesh;
    statement(format("out {} {{ invariant vec4 gl_Position; float gl_PointSize;{} }} {}[];\n",
                     is_mesh ? "gl_MeshPerVertexEXT" : "gl_PerVertex",
                     is_mesh ? "" : " float gl_ClipDistance[]; float gl_CullDistance[];",
                     is_mesh ? "gl_MeshVerticesEXT" : "gl_out"));
}

/// SPIRV-Cross does not ask for these.
void GlslTranslator::require_raster_extensions() {
    const ir::StageSignature& signature = job_.description.signature;
    const bool is_before_geometry = signature.stage == ir::Stage::Vertex || signature.stage == ir::Stage::TessEval;
    if (is_before_geometry && (signature.writes(ir::Builtin::Layer) || signature.writes(ir::Builtin::ViewportIndex)))
        require_extension("GL_ARB_shader_viewport_layer_array");
    if (job_.description.depth_bound != ir::DepthBound::None && !options.es && options.version < 420)
        require_extension("GL_ARB_conservative_depth");
}

bool GlslTranslator::is_varying(const SPIRVariable& variable) const {
    const bool is_vertex = job_.entry.stage == ir::Stage::Vertex;
    return variable.storage == (is_vertex ? spv::StorageClassOutput : spv::StorageClassInput) &&
           has_decoration(variable.self, spv::DecorationLocation);
}

std::string GlslTranslator::builtin_to_glsl(spv::BuiltIn builtin, spv::StorageClass storage) {
    if (builtin == spv::BuiltInRayGeometryIndexKHR) return "gl_GeometryIndexEXT";
    if (builtin == spv::BuiltInCullMaskKHR) {
        require_extension_internal("GL_EXT_ray_cull_mask");
        return "gl_CullMaskEXT";
    }
    return CompilerGLSL::builtin_to_glsl(builtin, storage);
}

void GlslTranslator::emit_header() {
    CompilerGLSL::emit_header();
    has_marked_helpers_ = false;
    if (get_entry_point().workgroup_size.constant != 0) declare_workgroup_size();
    if (job_.entry.stage == ir::Stage::Mesh) declare_primitive_builtins();
    if (has_invariant_vertices_) declare_invariant_vertices();
}

/// Left as it is, this block makes glslang ask for shading rates, whether or not they are written.
void GlslTranslator::declare_primitive_builtins() {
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
void GlslTranslator::declare_workgroup_size() {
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

void GlslTranslator::emit_function_prototype(spirv_cross::SPIRFunction& function, const spirv_cross::Bitset& flags) {
    if (!std::exchange(has_marked_helpers_, true)) statement(kHelpersMark);
    CompilerGLSL::emit_function_prototype(function, flags);
}

std::string write_glsl(const Job& job) { return GlslTranslator(job).run(); }

}  // namespace umber::cross
