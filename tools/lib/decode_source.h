#pragma once

#include <string>
#include <utility>

#include "frontend/syntax/parse.h"

namespace umber {

/// Adds a manifest or IR text to `sources`, with the encodings and limits of a source file. Null after reporting why it
/// is no text.
inline const SourceFile* decode_source(std::string path, std::string bytes, SourceMap& sources,
                                       Diagnostics& diagnostics) {
    Interner symbols;
    Arena arena;
    syntax::Context context{sources, symbols, arena, diagnostics};
    return syntax::load_source(context, std::move(path), std::move(bytes));
}

}  // namespace umber
