// What an engine pays: for its first shader, and for many variants.
#pragma once

#include <string>

namespace umber::bench {

inline constexpr const char* kVariantsStem = "tools/bench/variants/material";

// Each gives a Markdown table. `programs` is the folder of the built programs, with its slash.
std::string first_shader_table(const std::string& programs, unsigned rounds);
/// `glslc` builds `peer_runs` of the variants, spread evenly, and its time is scaled up to all.
std::string variants_table(const std::string& programs, unsigned rounds, unsigned peer_runs);

}  // namespace umber::bench
