#pragma once

#include <string>

#include "ir/support/format.h"

namespace umber {

/// "`a`, `b`, `c`", for a message. Empty if there are none.
template <class Words>
std::string list_words(const Words& words) {
    std::string text;
    for (const auto& word : words) text += format("{}`{}`", text.empty() ? "" : ", ", word);
    return text;
}

}  // namespace umber
