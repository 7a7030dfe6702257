#include "tools/fmt/format.h"

#include "frontend/syntax/parse.h"
#include "frontend/syntax/symbols.h"

namespace umber::fmt {

std::optional<std::string> format_source(std::string_view text) {
    SourceMap sources;
    Interner symbols;
    Arena arena;
    Diagnostics diagnostics;
    sym::intern_known(symbols);
    syntax::Context context{sources, symbols, arena, diagnostics};
    if (const SourceFile* file = syntax::load_source(context, "", std::string(text)))
        syntax::parse_file(context, *file);
    if (diagnostics.has_errors()) return std::nullopt;
    std::string result(text);
    if (!result.empty() && !result.ends_with('\n')) result += '\n';
    return result;
}

}  // namespace umber::fmt
