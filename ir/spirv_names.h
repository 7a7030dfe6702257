// The names of SPIR-V's numbers, as far as the headers that Umber was built with know them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace umber::ir {

enum class SpirvNames : uint8_t { Instructions, Capabilities, Builtins, Modes, GlslInstructions, None };

struct SpirvName {
    std::string_view name;
    uint32_t number = 0;
};

std::vector<SpirvName> all_names(SpirvNames names);
std::optional<uint32_t> number_named(SpirvNames names, std::string_view name);
/// The first of its names, or nothing.
std::string_view name_of(SpirvNames names, uint32_t number);
std::string name_or_number(SpirvNames names, uint32_t number);

/// Those of an extended instruction set, or of SPIR-V itself if `set` is empty.
SpirvNames instructions_of(std::string_view set);

}  // namespace umber::ir
