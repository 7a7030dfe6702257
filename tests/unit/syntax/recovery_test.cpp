// Bad input: each mistake is reported once, and as much of the tree as possible survives.
#include <random>

#include "frontend/syntax/limits.h"
#include "tests/unit/syntax/cases.h"

namespace umber::syntax {
namespace {

using namespace std::string_literals;

TEST(Recovery, Statements) {
    check_bodies({
        {"let a = 1\n let b = 2\n f(a)\n b", "(let a 1) (let b 2) (call f a); b", "1:E1002 2:E1002 3:E1002"},
        {"let a = ; let b: = 2; c", "(let a ?) (let b:? 2) c", "1:E1001 1:E1001"},
        {"let a = 1 2 3;\n b", "(let a ?) b", "1:E1001"},
        {"let a =\n let b = c.\n let d = 1 +\n let e = 2;", "(let a ?) (let b ?) (let d (+ 1 ?)) (let e 2)",
         "1:E1001 2:E1001 3:E1001"},
        {"let a = b::;", "(let a ?) ?", "1:E1001"},
        {"f(a b, c +, d)", "(call f a b (+ c ?) d)", "1:E1002 1:E1001"},
        {"f(a,, b); g(, c)", "(call f a ? b); (call g ? c)", "1:E1001 1:E1001"},
        {"(a b)", "?", "1:E1001"},
        {"S { a = 1, b: 2; c: 3\n d }", "S{a:1 b:2 c:3 d:d}", "1:E1001 1:E1002 1:E1002"},
        {"if a b { c }\n d", "(if ? {c}) d", "1:E1001"},
        {"for i 0..3 { i }", "(for i ? {i})", "1:E1001"},
        {"match a {\n 1 => b\n 2 -> c,\n 3 4 => {}\n _ => d }", "(match a (1 => b) (2 => c) (? => ?) (_ => d))",
         "2:E1002 3:E1001 4:E1001"},
        {"let type = 1; type + g(type)", "(let type 1) (+ type (call g type))", "1:E1001", "r#type"},
        {"a < b < c < d", "?", "1:E1011"},
        {"g<u32>(a) + b.c<T>() + vec<f32, 3>::ZERO", "(+ (+ (call g<u32> a) (.c<T>() b)) vec<f32, const 3>::ZERO)",
         "1:E1011 1:E1011 1:E1011"},
        {"if a == S { b: 1 } { c }", "(if (== a S{b:1}) {c})", "1:E1011"},
        {"if a { 1 } else { 2 } + 3", "(+ (if a {1} else {2}) 3)", "1:E1011"},
        {"if let a = b || c {}", "(if ? {})", "1:E1012"},
        {"a = (let b = c)", "(= a (paren ?))", "1:E1012"},
        {"a ` b;\n c", "?; c", "1:E1005"},
        {"g(\"a);\n h(\"b\");\n c", "(call g ?); (call h \"b\"); c", "1:E1004"},
    });
}

TEST(Recovery, Items) {
    check_files({
        {"fn f(a: u8, b) -> u8 { + + }\nfn g() {}", "(fn f(a:u8 b:?) -> u8 {?}) (fn g() {})",
         "1:E1001 1:E1009 1:E1009 1:E1001"},
        {"fn f() u8 { 1 }\nfn g(): u8 { 1 }", "(fn f() -> ? {1}) (fn g() -> u8 {1})", "1:E1001 2:E1001"},
        {"fn f\nfn\nfn g()\nstruct\nfn h() {}", "?f (fn g() {?}) (fn h() {})", "1:E1001 2:E1001 3:E1001 4:E1001"},
        {"struct S { a: u8\n b: , c d e }", "(struct S {a:u8 b:? c:? ?})", "1:E1002 2:E1001 2:E1001"},
        {"const A = 1;\nconst B: u8;\nconst C: u8 = 2\nfn f() {}",
         "(const A:? 1) (const B:u8 ?) (const C:u8 2) (fn f() {})", "1:E1001 2:E1001 3:E1002"},
        {"1 + 2;\nx.y();\nfn f() {};", "(fn f() {})", "1:E1001 3:E1001"},
        {"let a = 1;\nshared b: u8;\nimpl S { struct T; }", "?a ?b (impl S)", "1:E1012 2:E1012 3:E1012"},
        {"fn f<T(a: T) {}\nuse a::;\nuse b::{c d};", "(fn f<T>(a:T) {}) (use) (use b::c=c b::d=d)",
         "1:E1001 2:E1001 3:E1002"},
        {"fn f() {\n    /* a\n}", "(fn f() {?})", "2:E1004"},
    });
}

TEST(Recovery, UnbalancedDelimiters) {
    check_files({
        {"fn f() {\n    if a {\n        b;\n    c;\n}\nfn g() {}", "(fn f() {(if a {b; ?}) c;}) (fn g() {})",
         "2:E1003"},
        {"fn f() {\n    a;\n\nfn g() {\n    b;\n\nfn h() {}", "(fn f() {a; ?}) (fn g() {b; ?}) (fn h() {})",
         "1:E1003 4:E1003"},
        {"fn f() {\n    if a {\n        b\n    else {\n    }\n}", "(fn f() {(if a {b} else {})})", "2:E1003"},
        {"fn f() {\n    if a\n        b;\n    }\n    c\n}", "(fn f() {(if a {b;}) c})", "2:E1003"},
        {"fn f() {\n    if a {\n    }\n    }\n    b\n}\n}\nfn g() {}", "(fn f() {(if a {}) ? b}) (fn g() {})",
         "4:E1003 7:E1003"},
        {"fn f() {\n    let a = g(h(1, 2);\n    let b = (3));\n    c\n}", "(fn f() {(let a ?) (let b ?) c})",
         "2:E1003 3:E1003"},
        {"fn f(a: u8 -> u8 {\n    if (a > 1 {\n        [a)\n    }\n}", "(fn f(a:u8) -> u8 {(if ? {?})})",
         "1:E1003 2:E1003 3:E1003"},
        {"fn f() {\n    g(|x| {\n        x\n    );\n    a\n}", "(fn f() {(call g (|x| {x})); a})", "2:E1003"},
        {"fn f() {\n    g(1};\n    a\n}", "(fn f() {?; a})", "2:E1003"},
        {"#[compute(64]\nfn f() {}", "#[compute ?](fn f() {})", "1:E1003"},
        {"mod m {\n    fn f() {\n        g(h(", "(mod m {(fn f() {?})})", "2:E1003"},
        {"fn f() {\nlet a = 1;\nfn g() {\nb\n}", "(fn f() {(let a 1) ?}) (fn g() {b})", "1:E1003"},
    });
}

TEST(Recovery, WhatUmberLeavesOut) {
    check_files({
        {"static A: u8 = 1; static mut B: u8 = 1;", "(const A:u8 1) ?B", "1:E1008 1:E1008", "`static`"},
        {"fn f(a: &dyn A + B, b: *const u8, c: fn(u8) -> u8) {}", "(fn f(a:&? b:? c:?) {})", "1:E1008 1:E1008 1:E1008",
         "impl Fn"},
        {"unsafe fn f() { unsafe { 1 } }", "(fn f() {{1}})", "1:E1008 1:E1008"},
        {"async fn f() { a.await; async move { 1 } }", "(fn f() {?; ?})", "1:E1008 1:E1008 1:E1008"},
        {"extern \"C\" fn f() {}\nextern crate a;\nunion U { a: u8 }", "(fn f() {}) ?U", "1:E1008 2:E1008 3:E1008"},
    });
    check_bodies({
        {"['a', '\\n', b\"a\", 1u128]", "[? ? ? ?]", "1:E1008 1:E1008 1:E1008 1:E1008"},
        {"[18446744073709551616, 0b12, 0x, 1px, 1.0u8, 1e999, \"\\q\", b'é']", "[? ? ? ? ? ? ? ?]",
         "1:E1007" + repeated(" 1:E1007", 7)},
    });
}

TEST(Recovery, OtherLanguages) {
    check_bodies({
        {"float x = 1.0;", "(let mut x:f32 1.0)", "1:E1009", "let x: f32 = 1.0;"},
        {"float3 a, b[2] = c;", "(let mut a:vec3 ?) (let mut b:[vec3; 2] c)", "1:E1009"},
        {"var a = 1; Light b = c;", "(let mut a 1) (let mut b:Light c)", "1:E1009 1:E1009"},
        {"const int N = 2;", "(const N:i32 2)", "1:E1009", "const N: i32 = 2;"},
        {"[1.0f, 2.f, 3f, .5, .5f, 1.e2, 1u, 1.0h]", "[1.0 2.0 3.0 0.5 0.5 100.0 1u32 1.0f16]",
         "1:E1009" + repeated(" 1:E1009", 7), "`0.5`"},
        {"i++; ++a.b; c--; d[i++]", "(+= i 1); (+= (.b a) 1); (-= c 1); (index d ?)",
         "1:E1009" + repeated(" 1:E1009", 3), "a.b += 1"},
        {"--i;", "(- (- i));", "1:W1001"},
        {"x = a > 0 ? -b : c + 1", "(= x (if (> a 0) {(- b)} else {(+ c 1)}))", "1:E1009",
         "if a > 0 { -b } else { c + 1 }"},
        {"for (int i = 0; i < n; ++i) { a }", "(for i (0..n) {a})", "1:E1009", "for i in 0..n { a }"},
        {"for (int i = n; i > 0; i -= 2) { a }", "(for i ? {a})", "1:E1009", "step_by"},
        {"if (a) b = 1; else return;", "(if (paren a) {(= b 1);} else {(return);})", "1:E1009 1:E1009"},
        {"(float)a * 2", "(* (as a f32) 2)", "1:E1009", "a as f32 * 2"},
        {"switch (a) { case 1: case 2: b; break; default: c; }",
         "(match (paren a) ((or 1 2) => {b;}) (_ => {c;}) (? => ?));", "1:E1009"},
        {"do { a } while (b); c", "?; c", "1:E1009"},
        {"~a == b and c or d", "(|| (&& (== (! a) b) c) d)", "1:E1009 1:E1009 1:E1009"},
    });
    check_files({
        {"vec3 f(vec3 a, out float b) { return a; }", "(fn f(mut a:vec3 mut b:f32) -> vec3 {(return a);})", "1:E1009",
         "fn f(a: vec3, b: &mut f32) -> vec3"},
        {"void main() {}", "(fn main() {})", "1:E1009", "#[fragment]"},
        {"fn f(int a) {}", "(fn f(mut a:i32) {})", "1:E1009", "a: i32"},
        {"struct S { float x; };", "(struct S {x:f32})", "1:E1009", "x: f32,"},
        {"layout(binding = 0) uniform U { mat4 m; } u;\nin vec3 n;\nfn f() {}", "?u ?n (fn f() {})", "1:E1009 2:E1009"},
        {"#version 450\n#include <a.h>\n#define A(x) \\\n (x\n#ifdef B\nfn f() {}\n#endif", "?A (fn f() {})",
         "1:E1010 2:E1010 3:E1010 5:E1010"},
    });
}

const std::string kSample = R"(// Café
use a::{b, c::*};
struct S<T: A = u8> { #[a(1)] pub x: [T; 2], y: (u8, &mut [f32]) }
enum E { A(u8) = 1, B { c: u8 } }
macro_rules! m {
    ($($k:ident = $v:expr),* $(; $t:ty)?) => { $(let $k = $v;)* };
}
impl<T> A for S<T> where T: Fn(u8) -> u8 {
    fn f(&self, n: u32) -> Option<vec<f32, 3>> {
        m!(p = 1.5e3, q = "é\n"; u8);
        'a: for i in 0..=n {
            if let E::B { c: 1..=2 | 4, .. } = e && !g::<T>(|x| x.0 >> 1)? {
                break 'a; /* stop */
            }
        }
        match (n as f32, [b'a'; 2]) {
            (_, [x, ..]) if x < 2 => S { x, ..y },
            _ => return None,
        }
    }
}
)";

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

std::string as_utf16(std::u16string_view text, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit & 0xff);
        bytes += static_cast<char>(is_big_endian ? unit & 0xff : unit >> 8);
    }
    return bytes;
}

TEST(Encodings, SavedFormsGiveTheSameTree) {
    const std::string tree = Session().file(kSample);
    ASSERT_NE(tree.find("(let q \"é\n\")"), std::string::npos);
    check_files({
        {"\xef\xbb\xbf" + kSample, tree},
        {replace_all(kSample, "\n", "\r\n"), tree},
        {replace_all(kSample, "\n", "\r"), tree},
        {replace_all(kSample, "    ", "\t"), tree},
        {kSample.substr(0, kSample.size() - 1), tree},
        {replace_all(replace_all(kSample, "Café", "Caf\xe9"), "stop", "\xa9\xff"), tree},
        {as_utf16(u"\ufeffconst é: u8 = \"😀\";", false), "(const é:u8 \"😀\")"},
        {as_utf16(u"\ufeffconst é: u8 = \"😀\";", true), "(const é:u8 \"😀\")"},
        {"", ""},
        {"\xef\xbb\xbf", ""},
    });
}

TEST(Encodings, WhatIsNotTextGetsOneError) {
    check_files({
        {"// \xe9\nfn caf\xe9() { \xe9 }", "", "2:E1014", "0xE9"},
        {"const A: u8 = \"// \xe9\";", "", "1:E1014"},
        {"fn f() {}\n\0\0\0"s, "", "2:E1014", "NUL"},
        {as_utf16(u"fn f() {}", false), "", "0:E1014", "UTF-16"},
        {as_utf16(u"fn f() {}", true), "", "0:E1014", "UTF-16"},
        {"\xff\xfe\0\0f\0\0\0"s, "", "0:E1014", "UTF-32"},
    });
}

TEST(Encodings, PastedCharactersAreNamed) {
    check_bodies({
        {"a\u00a0+\u00a0b", "(+ a b)", "1:E1006", "no-break space"},
        {"le\u200bt a\u200bb = \u200b1;", "(let ab 1)", "1:E1006", "zero-width space"},
        {"a \u2212= \u22121", "(-= a (- 1))", "1:E1006", "Unicode minus"},
        {"a \u00d7 b \u2264 c", "(<= (* a b) c)", "1:E1006 1:E1006", "multiplication sign"},
        {"g(\u201ca b\u201d)", "(call g ?)", "1:E1006", "curly quote"},
        {"g(\"a b\u201d)", "(call g ?)", "1:E1006", "curly quote"},
        {"\u2019a: loop {}", "(loop 'a {})", "1:E1006", "curly quote"},
        {"g\uff08a)", "(call g a)", "1:E1006", "full-width"},
        {"a\u00b2 + \U0001f600", "?; ?", "1:E1005 1:E1005", "U+00B2"},
    });
}

TEST(Limits, RealCodeFits) {
    for (const std::string& text :
         {"1" + repeated(" + 1", 1900), "a" + repeated(".b()", 1900),
          repeated("(", kMaxNesting - 1) + repeated(")", kMaxNesting - 1),
          repeated("x = 1 + if a { ", kMaxNesting - 1) + repeated("}", kMaxNesting - 1),
          "if a {}" + repeated(" else if a {}", 5000), "[" + repeated("1 + 1, ", 5000) + "]"}) {
        Session session;
        session.expects_deep_trees = true;
        session.body(text);
        EXPECT_EQ(session.codes(), "") << text.substr(0, 40);
    }
}

TEST(Limits, DeepTreesAreRefusedOnce) {
    constexpr size_t kMany = 5000;
    const std::string tall = repeated(" + 1", 1500);
    for (const std::string& text : {
             "1" + repeated(" + 1", 100000),
             "a" + repeated(".b()", kMany),
             "a" + repeated("[0]?", kMany),
             "a" + repeated(" as u8", kMany),
             repeated("a = ", kMany) + "1",
             repeated("-!*&", kMany) + "1",
             repeated("|| ", kMany) + "1",
             repeated("return ", kMany),
             repeated(".. ", kMany),
             repeated("if ", kMany) + "a" + repeated(" {}", kMany),
             repeated("match ", kMany) + "a" + repeated(" {}", kMany),
             "let " + repeated("&a @ ", kMany) + "b;",
             "let a: " + repeated("&", kMany) + "u8;",
             "let a: " + repeated("A<", kMany) + "u8" + repeated(">", kMany) + ";",
             "let a: " + repeated("impl Fn() -> ", kMany) + "u8;",
             repeated("<", kMany) + "T" + repeated(">::A", kMany),
             "((1" + tall + ")" + tall + ")",
             repeated("(", kMaxNesting) + repeated(")", kMaxNesting),
             repeated("{", kMany) + repeated("}", kMany),
             repeated("[", kMany),
             repeated("mod a {", kMany) + repeated("}", kMany),
             "use " + repeated("a::", kMany) + "b;",
             "macro_rules! m { ($e:expr) => { $e" + tall + " } } m!(1" + tall + ")",
             "macro_rules! m { () => { 1" + tall + " } } m!()" + tall,
             "macro_rules! m { ($a:tt $b:tt) => { $a $b($a $b) } } m!(m !)"s,
         }) {
        Session session;
        session.expects_deep_trees = true;
        session.file("fn f() { " + text + " }");
        EXPECT_EQ(session.codes(), "1:E1013") << text.substr(0, 60);
        EXPECT_LE(session.depth, kMaxTreeDepth) << text.substr(0, 60);
    }
}

TEST(Limits, RunawayMacrosAreRefusedOnce) {
    const std::string count = "macro_rules! m { () => {}; ($h:tt $($t:tt)*) => { m!($($t)*) } } ";
    for (const std::string& text : {
             count + "m!(" + repeated("a ", kMaxExpansionDepth) + ")",
             "macro_rules! m { () => { m!(); m!(); } } m!()"s,
             "macro_rules! m { ($e:expr) => { m!([$e, $e, $e, $e]) } } m!(1)"s,
         }) {
        Session session;
        session.expects_deep_trees = true;
        session.body(text);
        EXPECT_EQ(session.codes(), "1:E1019") << text.substr(0, 60);
    }
    check_bodies({{count + "m!(" + repeated("a ", kMaxExpansionDepth - 1) + ")", ""}});
}

TEST(Limits, HugeFilesAreRefused) {
    Session bytes, tokens;
    bytes.file(std::string(kMaxFileBytes + 1, ' '));
    EXPECT_EQ(bytes.codes(), "0:E1015");
    tokens.file(std::string(kMaxFileTokens + 1, ','));
    EXPECT_EQ(tokens.codes(), "1:E1015");
}

/// What must hold whatever the text is.
void check_invariants(const std::string& text) {
    Session session;
    session.file(text);
    EXPECT_TRUE(session.error_nodes == 0 || session.diagnostics.has_errors()) << text;
    EXPECT_EQ(session.report().empty(), session.diagnostics.all().empty());
    for (const Span span : session.spans) ASSERT_TRUE(span && span.begin <= span.end) << text;
    if (session.tree == nullptr) return;
    std::vector<TokenKind> awaited;
    for (const Token& token : tokenize(session.context, *session.sources.file_of({1, 1}))) {
        if (is_open(token.kind)) awaited.push_back(closer_of(token.kind));
        if (!is_close(token.kind)) continue;
        ASSERT_TRUE(!awaited.empty() && awaited.back() == token.kind) << text;
        awaited.pop_back();
    }
    EXPECT_TRUE(awaited.empty()) << text;
}

TEST(Robustness, EveryPrefix) {
    for (size_t length = 0; length <= kSample.size(); ++length) check_invariants(kSample.substr(0, length));
}

TEST(Robustness, SeededMutations) {
    const std::vector<std::string> pieces{"(",        ")",
                                          "[",        "]",
                                          "{",        "}",
                                          "<",        ">>",
                                          ";",        ",",
                                          "\n",       "\"",
                                          "'",        "$",
                                          "#",        "!",
                                          "?",        ":",
                                          "::",       ".",
                                          "..",       "|",
                                          "=",        "++",
                                          "\\",       "/*",
                                          "r#",       "b'",
                                          " fn ",     " let ",
                                          " if ",     " for ",
                                          " const ",  " float a ",
                                          " void g",  " switch ",
                                          " static ", "\n#define A ",
                                          "\u201c",   "\u2212",
                                          "\u200b",   "\xe9",
                                          "1.f"};
    std::mt19937 random(1);
    for (int round = 0; round < 1500; ++round) {
        std::string text = kSample;
        for (auto edits = 1 + random() % 6; edits > 0; --edits) {
            const size_t at = random() % text.size();
            const size_t removed = random() % 2 == 0 ? 0 : random() % 12;
            text.replace(at, removed, random() % 4 == 0 ? "" : pieces[random() % pieces.size()]);
        }
        check_invariants(text);
    }
}

TEST(Robustness, AnyOneDelimiterLeftOutIsOneError) {
    for (size_t at = 0; at < kSample.size(); ++at) {
        if (std::string_view(")]}").find(kSample[at]) == std::string_view::npos) continue;
        const std::string text = std::string(kSample).erase(at, 1);
        Session session;
        session.file(text);
        EXPECT_EQ(session.diagnostics.error_count(), 1U) << session.report();
    }
}

}  // namespace
}  // namespace umber::syntax
