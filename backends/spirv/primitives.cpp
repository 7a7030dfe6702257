#include "backends/spirv/primitives.h"

#include "backends/spirv/function_writer.h"

namespace umber::spirv {
namespace {

// Each is indexed by its enum.
constexpr spv::ExecutionMode kDomainModes[] = {spv::ExecutionModeMax, spv::ExecutionModeTriangles,
                                               spv::ExecutionModeQuads, spv::ExecutionModeIsolines};
constexpr spv::ExecutionMode kSpacingModes[] = {spv::ExecutionModeSpacingEqual, spv::ExecutionModeSpacingFractionalEven,
                                                spv::ExecutionModeSpacingFractionalOdd};
constexpr spv::ExecutionMode kWindingModes[] = {spv::ExecutionModeVertexOrderCcw, spv::ExecutionModeVertexOrderCw};
constexpr spv::ExecutionMode kInputModes[] = {
    spv::ExecutionModeMax,       spv::ExecutionModeInputPoints,         spv::ExecutionModeInputLines,
    spv::ExecutionModeTriangles, spv::ExecutionModeInputLinesAdjacency, spv::ExecutionModeInputTrianglesAdjacency};
constexpr spv::ExecutionMode kStripModes[] = {spv::ExecutionModeMax, spv::ExecutionModeOutputPoints,
                                              spv::ExecutionModeOutputLineStrip, spv::ExecutionModeOutputTriangleStrip};
constexpr spv::ExecutionMode kMeshModes[] = {spv::ExecutionModeMax, spv::ExecutionModeOutputPoints,
                                             spv::ExecutionModeOutputLinesEXT, spv::ExecutionModeOutputTrianglesEXT};

}  // namespace

void declare_primitives(const ir::EntryPoint& entry, Word id, Sections& sections) {
    const ir::PrimitiveModes& modes = entry.primitives;
    const auto write = [&](spv::ExecutionMode mode, Operands operands = {}) {
        sections.execution_modes.write(spv::OpExecutionMode, {id, mode}, operands);
    };
    switch (entry.stage) {
        case ir::Stage::TessControl: sections.require(Feature::Tessellation); break;
        case ir::Stage::TessEval:
            sections.require(Feature::Tessellation);
            write(kDomainModes[static_cast<size_t>(modes.domain)]);
            write(kSpacingModes[static_cast<size_t>(modes.spacing)]);
            write(kWindingModes[static_cast<size_t>(modes.winding)]);
            if (modes.output == ir::Primitive::Points) write(spv::ExecutionModePointMode);
            break;
        case ir::Stage::Geometry:
            sections.require(Feature::Geometry);
            write(kInputModes[static_cast<size_t>(modes.input)]);
            write(spv::ExecutionModeInvocations, {modes.invocations});
            write(kStripModes[static_cast<size_t>(modes.output)]);
            break;
        case ir::Stage::Task: sections.require(Feature::TaskShader); break;
        case ir::Stage::Mesh:
            sections.require(Feature::MeshShader);
            write(kMeshModes[static_cast<size_t>(modes.output)]);
            write(spv::ExecutionModeOutputPrimitivesEXT, {modes.output_primitives});
            break;
        default: break;
    }
    if (modes.output_vertices != 0) write(spv::ExecutionModeOutputVertices, {modes.output_vertices});
}

void decorate_rate(const ir::Global& global, Word variable, Sections& sections) {
    if (global.rate == ir::Rate::Patch) sections.decorate(variable, spv::DecorationPatch);
    const bool is_indices =
        global.builtin >= ir::Builtin::PointIndices && global.builtin <= ir::Builtin::TriangleIndices;
    if (global.rate != ir::Rate::Primitive || is_indices) return;
    sections.decorate(variable, spv::DecorationPerPrimitiveEXT);
    sections.require(Feature::MeshShader);
}

void FunctionWriter::write_primitive_operation(const ir::Inst& inst) {
    const List<ir::Value> operands = body_->operands(inst);
    if (inst.op == ir::Op::EmitVertex) return code_.write(spv::OpEmitVertex);
    if (inst.op == ir::Op::EndPrimitive) return code_.write(spv::OpEndPrimitive);
    if (inst.op == ir::Op::SetMeshOutputs) return code_.write(spv::OpSetMeshOutputsEXT, values(operands));
    WordList words = values(operands.first(3));
    if (operands.size() > 3) words.push_back(root_place(operands[3]).root);
    // SPIR-V ends the block here, so the `return` that follows is in one that nothing reaches.
    terminate(spv::OpEmitMeshTasksEXT, words);
    start_block(sections_.new_id());
}

}  // namespace umber::spirv
