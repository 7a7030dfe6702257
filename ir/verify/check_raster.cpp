// The rules for what an entry point tells the rasterizer.
#include <utility>

#include "ir/verify/checker.h"

namespace umber::ir {

void check_raster_modes(Checker& checker, const EntryPoint& entry) {
    const bool is_fragment = entry.stage == Stage::Fragment;
    checker.span = entry.span;
    checker.require(is_fragment || !entry.has_early_tests, "only a fragment shader has `early_tests`");
    bool has_second_source = false;
    for (const GlobalId id : entry.interface) {
        const Global& global = checker.module.globals[id];
        const bool is_output = global.space == AddressSpace::Output;
        checker.span = global.span;
        checker.require(!global.is_invariant || (is_output && !is_fragment), "only a vertex's output is `invariant`");
        checker.require(global.depth_bound == DepthBound::None || global.builtin == Builtin::FragDepth,
                        "only `frag_depth` has a bound");
        if (!global.is_second_source) continue;
        const bool is_colour = is_fragment && is_output && global.builtin == Builtin::None && global.location == 0 &&
                               checker.module.types[global.type].is_scalar_or_vector();
        checker.require(is_colour && !std::exchange(has_second_source, true),
                        "a fragment shader has one `second_source` at most, which is a colour at location 0");
    }
}

}  // namespace umber::ir
