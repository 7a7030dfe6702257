// Parses snippets and prints their trees as compact text, with macros expanded in place.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/syntax/macros.h"

namespace umber::syntax {

class Session {
public:
    Session();

    /// The tree of a file; empty if it does not load.
    std::string file(std::string bytes);
    /// The statements of a function with this body.
    std::string body(const std::string& text);

    /// Each diagnostic as `line:code`, with spaces between.
    std::string codes() const;
    /// All diagnostics in the long form.
    std::string report() const;

    SourceMap sources;
    Interner symbols;
    Arena arena;
    Diagnostics diagnostics;
    Context context{sources, symbols, arena, diagnostics};
    MacroExpander expander{context};

    bool expects_deep_trees = false;
    const ast::File* tree = nullptr;
    std::map<Symbol, const ast::MacroRulesItem*> macros;
    uint32_t depth = 0;        ///< Of the deepest node printed, where the file's items are at 1.
    uint32_t error_nodes = 0;  ///< Each is printed as `?`.
    std::vector<Span> spans;   ///< Of each node printed, parents first.
};

}  // namespace umber::syntax
