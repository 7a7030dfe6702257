// Diagnostics, which refer to a source map, as the plain values and text that leave the library.
#pragma once

#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"
#include "tools/lib/compiler.h"

namespace umber {

Place place_of(Span span, const SourceMap& sources);

/// Appends to `result.messages` and `result.rendered`.
void add_message(Diagnostic diagnostic, const SourceMap& sources, const CompileOptions& options, CompileResult& result);

/// Finds the site's place.
ReportSite locate(ReportSite site, const SourceMap& sources);

/// One object on one line, with its line break. `rendered` is the form for people.
std::string render_json(const Message& message, const std::string& rendered);

}  // namespace umber
