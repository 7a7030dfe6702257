// `umber build --variants`.
#pragma once

#include "tools/cli/batch.h"
#include "tools/cli/depfile.h"

namespace umber::cli {

/// Builds the manifest that `batch` names into `header`, or else into `folder`. Throws `Failure`.
void build_variants(Session& session, const Batch& batch, Depfiles& depfiles, const std::string& header,
                    const std::string& folder);

}  // namespace umber::cli
