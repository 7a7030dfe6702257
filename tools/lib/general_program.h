// A program as the optimiser left it, with all that the later stages need. Each specialisation starts from a copy of
// its module, so threads can share it.
#pragma once

#include "backends/spirv/emit.h"
#include "ir/debug_places.h"
#include "passes/specialize/known_block.h"
#include "tools/lib/compiler.h"

namespace umber {

struct GeneralProgram {
    Source source;           ///< Without its text.
    CompileOptions options;  ///< Without the host's callbacks.
    SourceMap sources;
    std::shared_ptr<const ir::Module> module;
    /// Its specialisations are described by these too, so that one pipeline layout serves them all.
    std::vector<reflect::EntryPoint> entry_points;
    /// By entry point: the text options, with the slots that depend on what the code uses fixed as they came out.
    std::vector<cross::Options> text_options;

    // What the compilation had found by then.
    CompileResult result;
    spirv::EmitOptions emit_options;
    std::shared_ptr<ReportTable> report_table;
    std::optional<ir::DebugPlaces> debug_places;
    std::vector<uint32_t> text_versions;
};

/// Lays the values out in the blocks that they belong to, and reports those that fit none.
std::vector<passes::KnownBlock> known_blocks(const GeneralProgram& program, List<FieldValue> fields,
                                             Diagnostics& diagnostics);

}  // namespace umber
