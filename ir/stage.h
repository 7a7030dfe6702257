// Stages, sets of them, and what an entry point tells the fixed steps around it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace umber::ir {

enum class Stage : uint8_t {
#define UMBER_STAGE(Name, ...) Name,
#include "ir/stages.def"
};

struct StageInfo {
    std::string_view word;  ///< Its attribute, and its name in the IR and in reflection.
    std::string_view name;  ///< What messages call it, before "shader".
    std::string_view glsl_extension;
};

inline constexpr StageInfo kStageTable[] = {
#define UMBER_STAGE(Name, word, name, model, bit, extension) {word, name, extension},
#include "ir/stages.def"
};

inline constexpr Stage kStages[] = {
#define UMBER_STAGE(Name, ...) Stage::Name,
#include "ir/stages.def"
};

constexpr const StageInfo& info(Stage stage) { return kStageTable[static_cast<uint8_t>(stage)]; }

class StageSet {
public:
    constexpr StageSet() = default;
    constexpr StageSet(Stage stage) : bits_(1U << static_cast<uint8_t>(stage)) {}

    static constexpr StageSet from_bits(uint32_t bits) {
        StageSet set;
        set.bits_ = bits & ((1U << std::size(kStages)) - 1);
        return set;
    }

    constexpr uint32_t bits() const { return bits_; }
    constexpr bool empty() const { return bits_ == 0; }
    constexpr bool contains(Stage stage) const { return (bits_ & StageSet(stage).bits_) != 0; }
    constexpr bool operator==(const StageSet&) const = default;

private:
    uint32_t bits_ = 0;
};

constexpr StageSet operator|(StageSet a, StageSet b) { return StageSet::from_bits(a.bits() | b.bits()); }
constexpr StageSet operator&(StageSet a, StageSet b) { return StageSet::from_bits(a.bits() & b.bits()); }
constexpr StageSet operator~(StageSet set) { return StageSet::from_bits(~set.bits()); }

/// The sets that tables are written with: each stage alone, as `kVertex`, and these.
namespace stages {
#define UMBER_STAGE(Name, ...) inline constexpr StageSet k##Name = Stage::Name;
#include "ir/stages.def"
inline constexpr StageSet kNone;
inline constexpr StageSet kAll = ~kNone;
/// Those that run in workgroups, with `shared` memory and barriers.
inline constexpr StageSet kWorkgroup = kCompute | kTask | kMesh;
inline constexpr StageSet kTessellation = kTessControl | kTessEval;
/// Those that take several vertices of the stage before.
inline constexpr StageSet kReadsVertices = kTessellation | kGeometry;
/// Those that can be the last before the rasterizer.
inline constexpr StageSet kFeedsRasterizer = kVertex | kTessEval | kGeometry | kMesh;
inline constexpr StageSet kWritesVertices = kFeedsRasterizer | kTessControl;
inline constexpr StageSet kGraphics = kWritesVertices | kTask | kFragment;
inline constexpr StageSet kRayTracing = kRayGeneration | kClosestHit | kAnyHit | kMiss | kIntersection | kCallable;
/// Those that run for a primitive that a ray meets, and those that run for a ray at all.
inline constexpr StageSet kHitGroup = kClosestHit | kAnyHit | kIntersection;
inline constexpr StageSet kHasRay = kHitGroup | kMiss;
inline constexpr StageSet kTracesRays = kRayGeneration | kClosestHit | kMiss;
}  // namespace stages

/// The stages of a draw, in the order in which they run.
inline constexpr Stage kDrawOrder[] = {Stage::Task,     Stage::Mesh,     Stage::Vertex,  Stage::TessControl,
                                       Stage::TessEval, Stage::Geometry, Stage::Fragment};

constexpr bool has_workgroups(Stage stage) { return stages::kWorkgroup.contains(stage); }

/// For messages: "a fragment shader", "a compute, task or mesh shader", "an any-hit shader".
std::string describe(StageSet stages);

enum class Primitive : uint8_t { None, Points, Lines, Triangles, LinesAdjacency, TrianglesAdjacency };
enum class Domain : uint8_t { None, Triangles, Quads, Isolines };
enum class Spacing : uint8_t { Equal, FractionalEven, FractionalOdd };
enum class Winding : uint8_t { CounterClockwise, Clockwise };

/// The most that any count of `PrimitiveModes` can be. No device allows more.
inline constexpr uint32_t kMostVertices = 1024;

/// What a tessellation, geometry or mesh shader takes and makes. A field that is not for its stage has its default.
struct PrimitiveModes {
    uint32_t input_vertices = 0;     ///< Of a patch, or of a geometry shader's primitive.
    uint32_t output_vertices = 0;    ///< Of a patch, or the most that a geometry or mesh shader makes.
    uint32_t output_primitives = 0;  ///< The most that a mesh shader makes.
    uint32_t invocations = 0;        ///< How often a geometry shader runs for each primitive.
    Primitive input = Primitive::None;
    Primitive output = Primitive::None;  ///< A geometry shader's come in strips. `Points` also for `tess_eval`.
    Domain domain = Domain::None;
    Spacing spacing = Spacing::Equal;
    Winding winding = Winding::CounterClockwise;

    bool operator==(const PrimitiveModes&) const = default;
};

// Each is indexed by its enum, for attributes, the IR's text and reflection.
inline constexpr std::string_view kPrimitiveWords[] = {"",          "points",          "lines",
                                                       "triangles", "lines_adjacency", "triangles_adjacency"};
inline constexpr std::string_view kDomainWords[] = {"", "triangles", "quads", "isolines"};
inline constexpr std::string_view kSpacingWords[] = {"equal", "fractional_even", "fractional_odd"};
inline constexpr std::string_view kWindingWords[] = {"counter_clockwise", "clockwise"};

/// Indexed by `Primitive`.
inline constexpr uint32_t kPrimitiveVertices[] = {0, 1, 2, 3, 4, 6};

/// What an input or output has one value for.
enum class Rate : uint8_t { Vertex, Patch, Primitive };
inline constexpr std::string_view kRateWords[] = {"", "per_patch", "per_primitive"};

}  // namespace umber::ir
