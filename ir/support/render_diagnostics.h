// Diagnostics as people and scripts read them.
#pragma once

#include <string>
#include <vector>

#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"

namespace umber {

/// Where a diagnostic is reported, as a span of a file. That is where its primary span was written, unless that is
/// in the standard library: then it is the first of the user's spans among the call sites of the macros around it,
/// and then in its chain. Empty if the diagnostic has no place.
Span reported_place(const SourceMap& sources, const Diagnostic& diagnostic);

/// What to show: each mistake once (by code, message and reported place), in source order, file by file.
/// Diagnostics without a place come last.
std::vector<Diagnostic> arrange_diagnostics(const SourceMap& sources, const Diagnostics& diagnostics);

/// The long form, with excerpts of the source. It ends in one line break.
std::string render_human(const SourceMap& sources, const Diagnostic& diagnostic, bool use_color = false);

/// `path:line:column: error[E0308]: message` and a line break.
std::string render_short(const SourceMap& sources, const Diagnostic& diagnostic, bool use_color = false);

}  // namespace umber
