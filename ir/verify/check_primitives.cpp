// The rules for the stages that take or make whole primitives: tessellation, geometry, task and mesh.
#include "ir/verify/checker.h"

namespace umber::ir {
namespace {

/// `modes`, with only what `stage` has.
PrimitiveModes restricted(const PrimitiveModes& modes, Stage stage) {
    switch (stage) {
        case Stage::TessControl:
            return {.input_vertices = modes.input_vertices,
                    .output_vertices = modes.output_vertices,
                    .domain = modes.domain};
        case Stage::TessEval:
            return {.input_vertices = modes.input_vertices,
                    .output = modes.output == Primitive::Points ? Primitive::Points : Primitive::None,
                    .domain = modes.domain,
                    .spacing = modes.spacing,
                    .winding = modes.winding};
        case Stage::Geometry:
            return {.input_vertices = kPrimitiveVertices[static_cast<size_t>(modes.input)],
                    .output_vertices = modes.output_vertices,
                    .invocations = modes.invocations,
                    .input = modes.input,
                    .output = modes.output};
        case Stage::Mesh:
            return {.output_vertices = modes.output_vertices,
                    .output_primitives = modes.output_primitives,
                    .output = modes.output};
        default: return {};
    }
}

void check_modes(const Checker& checker, const PrimitiveModes& modes, Stage stage) {
    checker.require(modes == restricted(modes, stage), "this stage cannot have these modes");
    const auto require_count = [&](StageSet stages, uint32_t count, std::string_view name) {
        if (stages.contains(stage) && (count == 0 || count > kMostVertices))
            checker.fail("this stage needs `{}` from 1 to {}", name, kMostVertices);
    };
    require_count(stages::kReadsVertices, modes.input_vertices, "input_vertices");
    require_count(stages::kTessControl | stages::kGeometry | stages::kMesh, modes.output_vertices, "output_vertices");
    require_count(stages::kMesh, modes.output_primitives, "output_primitives");
    require_count(stages::kGeometry, modes.invocations, "invocations");
    checker.require(!stages::kTessellation.contains(stage) || modes.domain != Domain::None,
                    "this stage needs a domain");
    checker.require((stage != Stage::Geometry && stage != Stage::Mesh) ||
                        (modes.output != Primitive::None && modes.output <= Primitive::Triangles),
                    "this stage needs an `output` of points, lines or triangles");
}

bool is_indices(Builtin builtin) { return builtin >= Builtin::PointIndices && builtin <= Builtin::TriangleIndices; }

/// How many vertices or primitives an input or output is for; 0 if it is not arrayed.
uint32_t count_of(const Global& global, const EntryPoint& entry) {
    const PrimitiveModes& modes = entry.primitives;
    if (global.rate == Rate::Patch) return 0;
    if (global.space == AddressSpace::Input)
        return global.builtin == Builtin::None || is_per_vertex(global.builtin) ? modes.input_vertices : 0;
    if (global.rate == Rate::Primitive) return modes.output_primitives;
    return entry.stage == Stage::Geometry ? 0 : modes.output_vertices;
}

void check_rate(const Checker& checker, const Global& global, const EntryPoint& entry) {
    const bool is_input = global.space == AddressSpace::Input;
    const Stage stage = entry.stage;
    checker.require(global.rate != Rate::Patch || stage == (is_input ? Stage::TessEval : Stage::TessControl),
                    "only what passes between the tessellation stages is `per_patch`");
    checker.require(global.rate != Rate::Primitive || stage == (is_input ? Stage::Fragment : Stage::Mesh),
                    "only what passes from a mesh shader to a fragment shader is `per_primitive`");
    if (global.builtin != Builtin::None) {
        const bool is_levels = global.builtin == Builtin::OuterLevels || global.builtin == Builtin::InnerLevels;
        const bool is_of_primitive = stage == Stage::Mesh && !is_input && !is_per_vertex(global.builtin);
        checker.require(global.rate == (is_levels         ? Rate::Patch
                                        : is_of_primitive ? Rate::Primitive
                                                          : Rate::Vertex),
                        "this builtin has another rate");
        checker.require(
            !is_indices(global.builtin) ||
                info(global.builtin).lanes == kPrimitiveVertices[static_cast<size_t>(entry.primitives.output)],
            "these are the indices of another kind of primitive");
    }
    const uint32_t length = global.is_arrayed ? checker.module.types.member_count(global.type) : 0;
    const uint32_t expected = count_of(global, entry);
    // A fragment shader may read an input's value at each corner.
    if (stage == Stage::Fragment && is_input && global.builtin == Builtin::None && length <= 3) return;
    if (length == expected) return;
    if (expected == 0) checker.fail("this cannot be `arrayed`");
    checker.fail("this must be `arrayed`, with {} elements", expected);
}

}  // namespace

void check_primitives(Checker& checker, const EntryPoint& entry) {
    checker.span = entry.span;
    check_modes(checker, entry.primitives, entry.stage);
    bool has_payload = false;
    for (const GlobalId id : entry.interface) {
        const Global& global = checker.module.globals[id];
        checker.span = global.span;
        if (global.space == AddressSpace::Input || global.space == AddressSpace::Output)
            check_rate(checker, global, entry);
        if (global.space != AddressSpace::TaskPayload) continue;
        checker.require(!std::exchange(has_payload, true), "an entry point has one task payload at most");
        checker.require(entry.stage == (global.is_read_only ? Stage::Mesh : Stage::Task),
                        "a task payload belongs to a task shader, or to a mesh shader if it is `read_only`");
    }
}

}  // namespace umber::ir
