// The runner's errors. They are thrown inside the library, and become a status at its edge.
#pragma once

#include "backends/device/device.h"
#include "ir/support/format.h"

namespace umber::runner {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    throw device::Error(device::Error::Kind::BadJob, format_arguments(pattern, fmt::make_format_args(arguments...)));
}

/// `what` is such as "the image `albedo`".
[[noreturn]] inline void refuse_missing(const std::string& what) {
    throw device::Error(device::Error::Kind::MissingArgument, what + " was not given");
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

}  // namespace umber::runner
