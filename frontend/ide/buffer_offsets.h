#pragma once

#include <string>
#include <vector>

#include "frontend/ide/analysis.h"

namespace umber::ide {

/// A line of Markdown for each place that a field has in the buffers of the program's entry points.
std::vector<std::string> describe_offsets(Analysis& analysis, sema::Def* variant, const sema::FieldDef& field);

}  // namespace umber::ide
