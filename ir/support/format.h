// {fmt} behind its lightest header. Its implementation is compiled once, so no shared library is loaded at start-up.
#pragma once

#include <fmt/core.h>

#include <string>

namespace umber {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
std::string format(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return format_arguments(pattern, fmt::make_format_args(arguments...));
}

}  // namespace umber
