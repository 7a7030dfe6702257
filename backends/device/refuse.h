// Saying what is wrong with a job. The error is thrown inside a library, and becomes a status at its edge.
#pragma once

#include "backends/device/device.h"
#include "ir/support/format.h"

namespace umber {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    throw device::Error(device::Error::Kind::BadJob, format_arguments(pattern, fmt::make_format_args(arguments...)));
}

/// "`a`, `b`, `c`", or "none".
inline std::string list_names(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) text += format("{}`{}`", text.empty() ? "" : ", ", name);
    return text.empty() ? "none" : text;
}

template <class Items>
std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

}  // namespace umber
