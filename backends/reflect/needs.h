#pragma once

#include "backends/reflect/interface.h"

namespace umber::reflect {

/// As much as the words of a module show.
ModuleNeeds read_needs(List<uint32_t> words);

std::string capability_name(uint32_t capability);
/// As the language spells it.
std::string spell(ScalarType type);

}  // namespace umber::reflect
