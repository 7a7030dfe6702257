// Doc comments as Markdown. They are read back from the source text, which the standard library keeps too, so the
// compiler spends nothing on them.
#pragma once

#include <string>
#include <vector>

#include "frontend/sema/program.h"

namespace umber::ide {

/// From `///`, `/** */` and `#[doc = "..."]`, and for a module `//!` too. Empty if there are none.
std::string documentation_of(const sema::Program& program, const sema::Def& def);
std::string documentation_of(const sema::Program& program, const sema::FieldDef& field);

/// Every file in the map, the standard library's first.
std::vector<const SourceFile*> files_of(const SourceMap& sources);
/// Null for an inline module, and for a package that has not been read.
const SourceFile* file_of_module(const sema::Program& program, const sema::Def& module);

}  // namespace umber::ide
