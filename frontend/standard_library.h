// The standard library, parsed and checked. The build makes it once and stores it in the program as read-only data
// (see `stdlib/snapshot/`), and each compilation extends it.
#pragma once

#include "frontend/frontend.h"
#include "frontend/sema/program.h"

namespace umber::frontend {

struct StandardLibrary {
    SourceMap sources;
    sema::Definitions definitions;
};

/// Reads `std/mod.umb` and its modules, and answers every question that a compilation could ask of them. Throws
/// `InternalError` with the mistakes in their source, if there are any.
std::unique_ptr<StandardLibrary> check_standard_library(const ReadFile& read_file);

}  // namespace umber::frontend
