// Single rules. The files in `cases/` hold the look as a whole.
#include "tests/fmt/support.h"
#include "tools/fmt/read/reader.h"

namespace umber::fmt {
namespace {

using namespace std::string_literals;

std::string in_function(const std::string& body) { return "fn f() {\n    " + body + "\n}\n"; }

std::string repeated(std::string_view text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) result += text;
    return result;
}

Essence essence_of_body(const std::string& body) {
    Parsed parsed(in_function(body));
    EXPECT_FALSE(parsed.diagnostics.has_errors()) << body;
    LayoutTree tree;
    Survey survey;
    Reader(parsed.context, *parsed.file, true, tree, survey).read(*parsed.tree);
    return essence_of(survey, parsed.sources);
}

TEST(Format, ChangesOnlyTokensThatMeanNothing) {
    const std::pair<std::string, std::string> cases[] = {
        {"g(a,b,);;", "g(a, b);"},
        {"let (a,):(u32,)=(1,);", "let (a,): (u32,) = (1,);"},
        {"g(|x|{x+1});", "g(|x| x + 1);"},
        {"g(|x|{m!(x)});", "g(|x| { m!(x) });"},
        {"return 1", "return 1;"},
        {"if let |A|B=x{}", "if let A | B = x {}"},
        {"use b::{z,self,a}; use a::{c};", "use a::c;\n    use b::{self, a, z};"},
        {"mod b{} mod a{}", "mod b {}\n    mod a {}"},
        {"match x{0=>{1}_=>{g();},}", "match x {\n        0 => 1,\n        _ => {\n            g();\n        }\n    }"},
        {"- - x; 1. .abs(); 1 .f;", "- -x;\n    1. .abs();\n    1 .f;"},
        {"let a:V<V<u32> >= & &x;", "let a: V<V<u32>> = &&x;"},
        {"m!(& &x);", "m!(& &x);"},
    };
    for (const auto& [given, wanted] : cases) EXPECT_EQ(formatted(in_function(given)), in_function(wanted));
}

TEST(Format, TheGuardTellsProgramsApart) {
    const std::pair<std::string, std::string> same[] = {
        {"g(a, b)", "g(a,\n b,)"}, {"|| a", "|| { a }"}, {"use a; use b;", "use {b, a};"}, {"// a\n", "//  a \n"}};
    const std::pair<std::string, std::string> different[] = {
        {"a + b", "a - b"},
        {"1.0", "1.00"},
        {"(a,)", "(a)"},
        {"let x: (T,);", "let x: (T);"},
        {"a;", "a"},
        {"m!(a,)", "m!(a)"},
        {"m!(& &a)", "m!(&&a)"},
        {"m!(|| { a })", "m!(|| a)"},
        {"|| { m!() }", "|| m!()"},
        {"a && b", "a & &b"},
        {"|| { a + b } * c", "|| a + b * c"},
        {"use a::b;", "use a::c;"},
        {"use a::b;", "pub use a::b;"},
        {"use a::b; {}", "{ use a::b; }"},
        {"a /* b */", "a"},
    };
    for (const auto& [a, b] : same) EXPECT_TRUE(essence_of_body(a) == essence_of_body(b)) << a;
    for (const auto& [a, b] : different) EXPECT_FALSE(essence_of_body(a) == essence_of_body(b)) << a;
}

TEST(Format, KeepsHowTheFileWasSaved) {
    EXPECT_EQ(formatted(""), "");
    EXPECT_EQ(formatted("\n\n// a  \n\n\n"), "// a\n");
    EXPECT_EQ(formatted("fn f(){/* a\r\n * b */\r\n\tg()\n}"),
              "fn f() {\r\n    /* a\r\n     * b */\r\n    g()\r\n}\r\n");
    EXPECT_EQ(formatted("\xef\xbb\xbfmod  a;"), "\xef\xbb\xbfmod a;\n");
    EXPECT_EQ(formatted("\xff\xfe/\0/\0\x3d\xd8\x00\xde"s), "\xff\xfe/\0/\0\x3d\xd8\x00\xde\n\0"s);
    EXPECT_EQ(formatted("\xfe\xff\0/\0/\0\xe9\0 \0\r\0\n"s), "\xfe\xff\0/\0/\0\xe9\0\r\0\n"s);
    EXPECT_EQ(formatted("// caf\xe9\rmod a;"), "// café\nmod a;\n");
}

TEST(Format, LeavesStringsAndSkippedCodeAlone) {
    EXPECT_EQ(formatted("fn f(){m!{\"a  \n b\"}}"), in_function("m! {\"a  \n b\"}"));
    EXPECT_EQ(formatted("fn f(){println!( \"a  \n b\" )}"), in_function("println!(\n        \"a  \n b\"\n    )"));
    const std::string skipped = "#![rustfmt::skip]\nfn  f( ){}";
    EXPECT_EQ(formatted(skipped), skipped);
}

TEST(Format, GivesNothingForSyntaxErrors) {
    EXPECT_FALSE(format_source("fn f( {"));
    EXPECT_FALSE(format_source("fn f() { let x = ; }"));
    EXPECT_FALSE(format_source("fn f() {}\0"s));
    EXPECT_TRUE(format_source("fn f() -> Unknown { 1 + true }"));
}

TEST(Format, FollowsTheStyle) {
    const std::string code = in_function("let p = Point { first: 1, second: 2 };");
    const std::string broken = in_function("let p = Point {\n        first: 1,\n        second: 2,\n    };");
    EXPECT_EQ(formatted(code), broken);
    EXPECT_EQ(formatted(code, {100, Style::Heuristics::Max}), code);
    EXPECT_EQ(formatted(code, {30, Style::Heuristics::Max}), broken);
}

TEST(Format, LaysOutWhatCannotFit) {
    const std::string name(150, 'a');
    EXPECT_EQ(formatted(in_function("g( " + name + "+1 ) ;")), in_function("g(" + name + " + 1);"));
}

/// Each would take longer than the universe has, if every shape of every level were tried.
TEST(Format, SurvivesTheDeepestInput) {
    struct Nest {
        std::string_view open, close;
        int depth;
    };
    constexpr Nest kNests[] = {
        {"call(first, ", ")", 250},
        {"a.map(|x| ", ").sum()", 120},
        {"[", "]", 250},
        {"m!(", ")", 250},
        {"S { field: ", " }", 250},
        {"match x { _ => ", " }", 250},
        {"if a { ", " } else { b }", 250},
        {"{ let y = ", "; y }", 250},
        {"-", "", 1900},
        {"|x| ", "", 900},
        {"a = ", "", 900},
        {"", " + a - b", 950},
        {"", ".f()[0]", 950},
        {"", " as u32", 1900},
    };
    for (const auto& [open, close, depth] : kNests) {
        SCOPED_TRACE(std::string(open) + std::string(close));
        formatted(in_function(repeated(open, depth) + "x" + repeated(close, depth)));
    }
    formatted("type T = " + repeated("A<", 900) + "u32" + repeated(">", 900) + ";");
    formatted(repeated("mod a {", 250) + repeated("}", 250));
    EXPECT_FALSE(format_source(in_function(repeated("(", 100'000))));
    EXPECT_FALSE(format_source(in_function(repeated("!", 100'000) + "x")));
}

}  // namespace
}  // namespace umber::fmt
