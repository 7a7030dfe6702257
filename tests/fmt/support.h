#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "frontend/syntax/parse.h"
#include "frontend/syntax/symbols.h"
#include "tools/fmt/format.h"

namespace umber::fmt {

struct Parsed {
    explicit Parsed(const std::string& text) {
        sym::intern_known(symbols);
        file = syntax::load_source(context, "case.umb", text);
        tree = &syntax::parse_file(context, *file);
    }

    SourceMap sources;
    Interner symbols;
    Arena arena;
    Diagnostics diagnostics;
    syntax::Context context{sources, symbols, arena, diagnostics};
    const SourceFile* file = nullptr;
    const ast::File* tree = nullptr;
};

/// Expects success, and that a second run changes nothing.
inline std::string formatted(const std::string& text, const Style& style = {}) {
    const Formatted once = format_file("case.umb", text, style, {});
    EXPECT_TRUE(once.bytes) << once.errors.rendered << text.substr(0, 20'000);
    std::string result = once.bytes.value_or("");
    EXPECT_EQ(format_source(result, style).value_or("(errors)"), result);
    return result;
}

}  // namespace umber::fmt
