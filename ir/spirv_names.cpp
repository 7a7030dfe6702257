#include "ir/spirv_names.h"

#include <charconv>

#include "ir/support/format.h"

namespace umber::ir {
namespace {

/// Plain text rather than tables, so that a compiler that never asks pays nothing to load them.
constexpr std::string_view kNameLists[] = {
#include "ir/spirv_names.inc"
    , ""};

/// The entry whose comma is at `start`.
SpirvName name_at(std::string_view list, size_t start) {
    const size_t equals = list.find('=', start);
    SpirvName entry{list.substr(start + 1, equals - start - 1)};
    std::from_chars(list.data() + equals + 1, list.data() + list.size(), entry.number);
    return entry;
}

}  // namespace

std::vector<SpirvName> all_names(SpirvNames names) {
    const std::string_view list = kNameLists[static_cast<size_t>(names)];
    std::vector<SpirvName> all;
    for (size_t at = list.find(','); at != list.npos; at = list.find(',', at + 1)) all.push_back(name_at(list, at));
    return all;
}

std::optional<uint32_t> number_named(SpirvNames names, std::string_view name) {
    const std::string_view list = kNameLists[static_cast<size_t>(names)];
    const size_t at = list.find(format(",{}=", name));
    if (at == list.npos || name_at(list, at).name != name) return std::nullopt;
    return name_at(list, at).number;
}

std::string_view name_of(SpirvNames names, uint32_t number) {
    for (const SpirvName& entry : all_names(names)) {
        if (entry.number == number) return entry.name;
    }
    return {};
}

std::string name_or_number(SpirvNames names, uint32_t number) {
    const std::string_view name = name_of(names, number);
    return name.empty() ? std::to_string(number) : std::string(name);
}

SpirvNames instructions_of(std::string_view set) {
    return set.empty()             ? SpirvNames::Instructions
           : set == "GLSL.std.450" ? SpirvNames::GlslInstructions
                                   : SpirvNames::None;
}

}  // namespace umber::ir
