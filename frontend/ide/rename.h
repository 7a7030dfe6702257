// The edits that rename something within one program, and a way to tell whether they changed what it means.
#pragma once

#include <string>
#include <vector>

#include "frontend/ide/analysis.h"

namespace umber::ide {

struct Replacement {
    Span span;
    std::string text;
};

/// Why the name cannot be changed, or nothing.
std::string obstacle_to_renaming(Analysis& analysis, const Occurrence& occurrence);
/// Why something of that role cannot be called `name`, or nothing.
std::string obstacle_to_name(const std::string& name, Role role);

/// Changes one name, and writes out a field's short form. The span is empty where that needs only an insertion.
Replacement renamed(Analysis& analysis, const Occurrence& occurrence, const std::string& name);

/// Each word of the program's files that is spelt `name`, and whether it is known what that one means.
std::vector<std::pair<Span, bool>> words_spelt(Analysis& analysis, std::string_view name);
/// For a variable or a generic parameter, the item outside which nothing can name it. Otherwise none.
Span reach_of(const Analysis& analysis, const Occurrence& occurrence);

/// For each name in the program, the position of the first that means the same. A rename must leave this as it was, so
/// no rule of scope, shadowing or method lookup has to be known a second time.
std::vector<uint32_t> bindings_of(const Analysis& analysis);

}  // namespace umber::ide
