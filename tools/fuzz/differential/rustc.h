#pragma once

#include <span>
#include <vector>

#include "tools/fuzz/differential/outcome.h"
#include "tools/fuzz/generator/program.h"

namespace umber::fuzz {

bool has_rustc();

/// One outcome for each program. They share a crate, since starting `rustc` and linking cost more than a program does.
std::vector<Outcome> run_with_rustc(std::span<const Program> programs);

}  // namespace umber::fuzz
