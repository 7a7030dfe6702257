#include <gtest/gtest.h>

#include "ir/support/render_diagnostics.h"

namespace umber {
namespace {

constexpr DiagnosticCode kError{"E0308"};
constexpr DiagnosticCode kWarning{"W0001"};

Span find(const SourceFile* file, std::string_view text) {
    const auto begin = file->first_offset + static_cast<uint32_t>(file->text.find(text));
    return {begin, begin + size32(text)};
}

class Render : public testing::Test {
protected:
    std::string human(const Diagnostic& diagnostic) const { return "\n" + render_human(sources, diagnostic); }

    /// `span` as it appears in a new expansion of the macro whose body is `body`.
    Span expand(Span span, Span body, Span call) {
        const uint32_t shift = sources[sources.add_expansion("m", call, body)].first_offset - body.begin;
        return {span.begin + shift, span.end + shift};
    }

    SourceMap sources;
    Diagnostics diagnostics;
};

TEST_F(Render, LabelsNotesAndSuggestions) {
    const SourceFile* file = sources.add_file("lit.umb", std::string(11, '\n') + "    let n: vec3 = model * p;\r\n");
    const Diagnostic& diagnostic = diagnostics.report(kError, find(file, "model * p"), "expected `{}`", "vec3")
                                       .label("a `vec4`")
                                       .label(find(file, "vec3"), "declared here")
                                       .label(find(file, "let"), "first")
                                       .note("one\ntwo")
                                       .help("cut it")
                                       .suggest("or widen", find(file, "vec3"), "vec4");
    EXPECT_EQ(human(diagnostic), R"(
error[E0308]: expected `vec3`
  --> lit.umb:12:19
   |
12 |     let n: vec3 = model * p;
   |     ---    ----   ^^^^^^^^^ a `vec4`
   |     |      |
   |     |      declared here
   |     first
   = note: one
           two
   = help: cut it
   = help: or widen
   |
12 |     let n: vec4 = model * p;
   |            ~~~~
)");
    EXPECT_EQ(render_short(sources, diagnostic),
              "lit.umb:12:19: error[E0308]: expected `vec3`; help: or widen: `vec4`\n");
    EXPECT_TRUE(render_human(sources, diagnostic, true).starts_with("\x1b[1;31merror[E0308]\x1b[0m"));
}

TEST_F(Render, SpansOverSeveralLines) {
    const SourceFile* file = sources.add_file("a.umb", "x = if a {\n  1\n  2\n  3\n  4\n  5\n};");
    const Span span = sources.join(find(file, "if"), find(file, "}"));
    EXPECT_EQ(human(diagnostics.report(kWarning, span, "long").label("all this")), R"(
warning[W0001]: long
 --> a.umb:1:5
  |
1 |   x = if a {
  |  _____^
2 | |   1
... |
6 | |   5
7 | | };
  | |_^ all this
)");
}

TEST_F(Render, TabsWideAndControlCharacters) {
    const SourceFile* file = sources.add_file("a.umb", "\t長さ\x1b e\u0301\u202e x");
    EXPECT_EQ(human(diagnostics.report(kError, find(file, "x"), "bell\a\n")),
              "\nerror[E0308]: bell␇␊\n --> a.umb:1:10\n  |\n1 |     長さ␛ e\u0301\ufffd x\n  |              ^\n");
}

TEST_F(Render, LongLinesAreTrimmed) {
    const SourceFile* file = sources.add_file("a.umb", std::string(9000, 'a') + "X" + std::string(9000, 'b'));
    EXPECT_EQ(human(diagnostics.report(kError, find(file, "X"), "here")),
              "\nerror[E0308]: here\n --> a.umb:1:9001\n  |\n1 | ..." + std::string(50, 'a') + "X" +
                  std::string(109, 'b') + "...\n  | " + std::string(53, ' ') + "^\n");
}

TEST_F(Render, ExpansionsShowTheirCalls) {
    const SourceFile* file = sources.add_file("a.umb", "{ bad }\nm!()");
    const Span span = expand(find(file, "bad"), find(file, "{ bad }"), find(file, "m!()"));
    EXPECT_EQ(human(diagnostics.report(kError, span, "no")), R"(
error[E0308]: no
 --> a.umb:1:3
  |
1 | { bad }
  |   ^^^
2 | m!()
  | ---- in this expansion of `m!`
)");
    EXPECT_EQ(sources.join(span, find(file, "()")), find(file, "m!()"));
}

TEST_F(Render, ThePlaceMovesOutOfTheLibrary) {
    const SourceFile* library = sources.add_library_file("std/a.umb", "inner outer");
    const SourceFile* file = sources.add_file("a.umb", "m!() call()");
    const Span inner = find(library, "inner");
    EXPECT_EQ(reported_place(sources, diagnostics.report(kError, expand(inner, inner, find(file, "m!()")), "a")),
              find(file, "m!()"));
    EXPECT_EQ(reported_place(sources, diagnostics.report(kError, inner, "b")), inner);
    EXPECT_EQ(human(diagnostics.report(kError, inner, "c")
                        .via(find(library, "outer"), "via outer")
                        .via(find(file, "call"), "called here")),
              R"(
error[E0308]: c
 --> a.umb:1:6
  |
1 | m!() call()
  |      ^^^^ called here
  = note: arises in the standard library
 --> std/a.umb:1:1
  = note: via outer
 --> std/a.umb:1:7
)");
    const Diagnostic& nowhere = diagnostics.report(kError, {}, "d");
    EXPECT_EQ(render_short(sources, nowhere), "error[E0308]: d\n");
    EXPECT_EQ(human(nowhere), "\nerror[E0308]: d\n");
}

TEST_F(Render, EachMistakeOnceInSourceOrder) {
    const SourceFile* library = sources.add_library_file("std/a.umb", "inner");
    const SourceFile* file = sources.add_file("a.umb", "a b c");
    diagnostics.report(kError, {}, "nowhere");
    for (const char* caller : {"c", "a", "c"})
        diagnostics.report(kError, library->span(), "deep").via(find(file, caller), "");
    for (int i = 0; i < 2; ++i)
        diagnostics.report(kError, expand(find(file, "b"), file->span(), find(file, "a")), "body");
    std::string lines;
    for (const Diagnostic& diagnostic : arrange_diagnostics(sources, diagnostics))
        lines += render_short(sources, diagnostic);
    EXPECT_EQ(lines,
              "a.umb:1:1: error[E0308]: deep\na.umb:1:3: error[E0308]: body\na.umb:1:5: error[E0308]: deep\n"
              "error[E0308]: nowhere\n");
}

TEST_F(Render, WarningsDoNotCrowdOutErrors) {
    for (uint32_t i = 1; i <= 2 * Diagnostics::kMaxKept; ++i) diagnostics.report(kWarning, {i, i}, "w");
    diagnostics.report(kError, {}, "e");
    diagnostics.report(kError, {}, "e");
    EXPECT_EQ(diagnostics.all().size(), Diagnostics::kMaxKept + 1);
    EXPECT_EQ(diagnostics.error_count(), 2U);
}

}  // namespace
}  // namespace umber
