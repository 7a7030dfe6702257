// What an editor draws over a whole file: colours, and the types that the source leaves out.
#pragma once

#include <string>
#include <vector>

#include "frontend/ide/analysis.h"
#include "frontend/ide/lexemes.h"

namespace umber::ide {

struct Highlight {
    TextRange range;
    Role role = Role::Keyword;
    bool is_declaration = false;
    bool is_library = false;
    bool is_mutable = false;
};

/// In order, without overlaps. A comment or a string may span lines.
std::vector<Highlight> highlights_of(Analysis& analysis, const SourceFile& file);

struct TypeHint {
    uint32_t offset = 0;  ///< Just after a variable's name.
    std::string type;
};

/// In order.
std::vector<TypeHint> type_hints_of(Analysis& analysis, const SourceFile& file);

}  // namespace umber::ide
