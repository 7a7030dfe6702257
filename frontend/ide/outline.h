// The items of one file, from its syntax alone: so it is quick, and shows what a `#[cfg]` drops too.
#pragma once

#include <string>
#include <vector>

#include "frontend/ide/lexemes.h"
#include "frontend/ide/role.h"

namespace umber::ide {

struct OutlineItem {
    std::string name;
    Role role = Role::Function;
    std::string detail;
    TextRange whole;
    TextRange name_range;  ///< Within `whole`.
    std::vector<OutlineItem> children;
    bool is_in_own_file = false;  ///< `mod name;`
};

/// `text` is UTF-8.
std::vector<OutlineItem> outline_of(const std::string& text);

/// Where a new `use` belongs for the code at `offset`: at its module's first `use`, or else above its first item.
uint32_t place_for_import(const std::string& text, uint32_t offset);

}  // namespace umber::ide
