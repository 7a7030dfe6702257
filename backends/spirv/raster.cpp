#include "backends/spirv/raster.h"

#include "backends/spirv/function_writer.h"
#include "ir/raster.h"

namespace umber::spirv {
namespace {

/// Geometry and mesh shaders have always had both. Vulkan 1.2 took in the extension for the stages before them.
void require_layer_or_viewport(ir::Builtin builtin, ir::Stage stage, Sections& sections) {
    const bool is_layer = builtin == ir::Builtin::Layer;
    const bool is_core = sections.environment() >= TargetEnvironment::Vulkan1_2;
    if (stage == ir::Stage::Mesh) return;
    if (!is_layer) sections.require(Feature::MultiViewport);
    if (stage == ir::Stage::Geometry) return;
    if (stage == ir::Stage::Fragment) {
        if (is_layer) sections.require(is_core ? Feature::LayerOutput : Feature::Geometry);
    } else if (is_core) {
        sections.require(is_layer ? Feature::LayerOutput : Feature::ViewportOutput);
    } else {
        sections.require(Feature::LayerOrViewportOutput);
    }
}

}  // namespace

void decorate_for_rasterizer(const ir::Global& global, Word variable, Sections& sections) {
    if (global.is_invariant) sections.decorate(variable, spv::DecorationInvariant);
    if (!global.is_second_source) return;
    sections.decorate(variable, spv::DecorationIndex, {1});
    sections.require(Feature::DualSourceBlending);
}

void decorate_per_vertex_input(Word variable, Sections& sections) {
    sections.decorate(variable, spv::DecorationPerVertexKHR);
    sections.require(Feature::Barycentrics);
}

void require_builtin(const ir::Global& global, ir::Stage stage, Sections& sections) {
    using ir::Builtin;
    switch (global.builtin) {
        case Builtin::BaseVertex:
        case Builtin::BaseInstance:
        case Builtin::DrawIndex: return sections.require(Feature::DrawParameters);
        case Builtin::ViewIndex: return sections.require(Feature::Multiview);
        case Builtin::ClipDistance: return sections.require(Feature::ClipDistance);
        case Builtin::CullDistance: return sections.require(Feature::CullDistance);
        case Builtin::Layer:
        case Builtin::ViewportIndex: return require_layer_or_viewport(global.builtin, stage, sections);
        case Builtin::SampleIndex:
        case Builtin::SamplePosition: return sections.require(Feature::SampleShading);
        case Builtin::Barycentrics:
        case Builtin::LinearBarycentrics: return sections.require(Feature::Barycentrics);
        case Builtin::ShadingRate: return sections.require(Feature::ShadingRate);
        case Builtin::PrimitiveShadingRate:
            if (stage == ir::Stage::Mesh) sections.require_device_feature("primitiveFragmentShadingRateMeshShader");
            return sections.require(Feature::PrimitiveShadingRate);
        case Builtin::PointSize:
            if (ir::stages::kTessellation.contains(stage)) sections.require(Feature::TessellationPointSize);
            if (stage == ir::Stage::Geometry) sections.require(Feature::GeometryPointSize);
            return;
        case Builtin::PrimitiveId:
            if (stage == ir::Stage::Fragment) sections.require(Feature::Geometry);
            return;
        default: return;
    }
}

void declare_fragment_modes(const ir::Module& module, const ir::EntryPoint& entry, Word id, Sections& sections) {
    const auto write = [&](spv::ExecutionMode mode) {
        sections.execution_modes.write(spv::OpExecutionMode, {id, mode});
    };
    write(spv::ExecutionModeOriginUpperLeft);
    if (entry.has_early_tests) write(spv::ExecutionModeEarlyFragmentTests);
    for (const ir::GlobalId global : entry.interface) {
        if (module.globals[global].builtin != ir::Builtin::FragDepth) continue;
        write(spv::ExecutionModeDepthReplacing);
        switch (module.globals[global].depth_bound) {
            case ir::DepthBound::Greater: write(spv::ExecutionModeDepthGreater); break;
            case ir::DepthBound::Less: write(spv::ExecutionModeDepthLess); break;
            case ir::DepthBound::Unchanged: write(spv::ExecutionModeDepthUnchanged); break;
            case ir::DepthBound::None: break;
        }
    }
}

bool may_demote(const ir::Module& module, List<ir::EntryPoint> entries) {
    std::vector<ir::FunctionId> pending;
    for (const ir::EntryPoint& entry : entries) {
        if (entry.stage == ir::Stage::Fragment) pending.push_back(entry.function);
    }
    WordMap<bool> is_reached;
    while (!pending.empty()) {
        const ir::Body& body = module.functions[pending.back()].body;
        pending.pop_back();
        for (const ir::Inst& inst : body.insts) {
            if (inst.op == ir::Op::Demote) return true;
            if (inst.op == ir::Op::Call && !std::exchange(is_reached[inst.callee().index], true))
                pending.push_back(inst.callee());
        }
    }
    return false;
}

Word FunctionWriter::interpolate(const ir::Inst& inst) {
    const ir::Value pointer = body_->operands(inst)[0];
    const ir::GlobalId input = body_->root_of(pointer).global();
    if (!input || !ir::is_interpolant(module_.globals[input])) return load(place_of(pointer));
    sections_.require(Feature::InterpolationFunction);
    WordList operands{address(place_of(pointer), pointer)};
    if (inst.op != ir::Op::InterpolateAtCentroid) operands.push_back(operand(inst, 1));
    const uint16_t number = inst.op == ir::Op::InterpolateAtCentroid ? GLSLstd450InterpolateAtCentroid
                            : inst.op == ir::Op::InterpolateAtSample ? GLSLstd450InterpolateAtSample
                                                                     : GLSLstd450InterpolateAtOffset;
    return instruction(Opcode{Opcode::Set::Glsl, number}, declarations_.type(inst.type), operands);
}

/// The builtin needs no extension, but only says what the invocation started as.
Word FunctionWriter::is_helper(const ir::Inst& inst) {
    if (sections_.may_demote) return typed(spv::OpIsHelperInvocationEXT, inst, {});
    const Word variable =
        globals_.builtin_input(spv::BuiltInHelperInvocation, ir::TypeTable::kBool, "is_helper", false);
    add_once(uses_.subgroup_inputs, variable);
    return typed(spv::OpLoad, inst, {variable});
}

}  // namespace umber::spirv
