// Sets that are short, and whose order shows in the module.
#pragma once

#include <algorithm>

namespace umber::spirv {

/// Returns whether `item` is new.
template <class Items, class T>
bool add_once(Items& items, const T& item) {
    if (std::ranges::find(items, item) != items.end()) return false;
    items.push_back(item);
    return true;
}

}  // namespace umber::spirv
