// What must hold however the source is spaced. `UMBER_RANDOM_PROGRAMS=N` makes the run longer.
#include <algorithm>
#include <cstdlib>
#include <random>

#include "tests/fmt/support.h"
#include "tests/harness/case_files.h"
#include "tools/fuzz/generator/program.h"

namespace umber::fmt {
namespace {

using Random = std::mt19937;

constexpr Style kStyles[] = {{}, {40}, {120, Style::Heuristics::Max}, {70, Style::Heuristics::Off}};

uint32_t rounds(uint32_t usual) {
    const char* wanted = std::getenv("UMBER_RANDOM_PROGRAMS");
    return wanted != nullptr ? static_cast<uint32_t>(std::strtoul(wanted, nullptr, 10)) : usual;
}

std::string layout_case(const std::string& name) {
    return harness::read_file(UMBER_SOURCE_DIR "/tests/fmt/cases/" + name + ".umb");
}

/// Replaces what lies before each token.
std::string with_gaps(const std::string& text, const std::function<std::string(std::string_view)>& change) {
    Parsed parsed(text);
    std::string result;
    uint32_t end = parsed.file->first_offset;
    for (const syntax::Token& token : syntax::tokenize(parsed.context, *parsed.file)) {
        result += change(parsed.file->text.substr(end - parsed.file->first_offset, token.span.begin - end));
        result += parsed.sources.text(token.span);
        end = token.span.end;
    }
    return result + text.substr(end - parsed.file->first_offset);
}

/// Comments and blank lines mean something to the layout, so they stay.
std::string respaced(const std::string& text, Random& random) {
    return with_gaps(text, [&](std::string_view gap) {
        constexpr std::string_view kGaps[] = {" ", "\n", "   ", "\t", " \n\t ", ""};
        if (gap.find('/') != gap.npos || std::ranges::count(gap, '\n') > 1) return std::string(gap);
        return std::string(kGaps[random() % (std::size(kGaps) - (gap.empty() ? 0 : 1))]);
    });
}

/// Puts numbered comments and blank lines into about one gap of `rarity`.
std::string commented(const std::string& text, Random& random, uint32_t rarity, uint32_t& count) {
    return with_gaps(text, [&](std::string_view gap) {
        constexpr std::string_view kForms[] = {" /* @ */ ",  " // @\n",          "\n// @\n", "\n\n/* @ */\n\n",
                                               "\n/* @ */ ", " /* @\n more */ ", "\n\n\n",   " /* @ */\n"};
        std::string result(gap);
        for (uint32_t odds = rarity; random() % odds == 0; odds = 4) {
            std::string form(kForms[random() % std::size(kForms)]);
            if (const size_t at = form.find('@'); at != form.npos) form.replace(at, 1, format("<{}>", count++));
            result += form;
        }
        return result;
    });
}

void expect_comments_kept(const std::string& text, uint32_t seed) {
    constexpr uint32_t kRarities[] = {100, 20, 4};
    SCOPED_TRACE(seed);
    Random random(seed);
    uint32_t count = 0;
    const std::string given = commented(text, random, kRarities[seed % std::size(kRarities)], count);
    const std::string result = formatted(given, kStyles[seed % std::size(kStyles)]);
    size_t at = 0;
    for (uint32_t number = 0; number < count; ++number) {
        at = result.find(format(" <{}>", number), at);
        ASSERT_NE(at, std::string::npos) << "comment " << number << " of\n" << given;
    }
}

/// Empty if it does not compile by itself.
std::vector<uint32_t> module_of(const std::string& path, const std::string& text) {
    CompileOptions options;
    options.optimize = false;
    const CompileResult result = harness::compiler().compile({path, text}, options);
    return result.ok() ? result.outputs.front().words : std::vector<uint32_t>();
}

TEST(FormatProperties, SpacingMakesNoDifference) {
    for (const char* name : {"items", "expressions", "umber_only"}) {
        const std::string wanted = layout_case(name);
        for (uint32_t seed = 0; seed < rounds(5); ++seed) {
            Random random(seed);
            ASSERT_EQ(formatted(respaced(wanted, random)), wanted) << name << ", seed " << seed;
        }
    }
}

TEST(FormatProperties, CommentsBetweenAnyTokensAreKept) {
    for (const char* name : {"items", "expressions", "umber_only", "comments", "macros"}) {
        for (uint32_t seed = 0; seed < rounds(24) && !HasFailure(); ++seed)
            expect_comments_kept(layout_case(name), seed);
    }
}

/// Most changes of a token or two are syntax errors. The rest are odd programs that nobody would think to write.
TEST(FormatProperties, WhateverParsesIsFormatted) {
    constexpr std::string_view kOddities[] = {
        "fn f() { if a { } else { } ; ; while a { } ; match a { } }",
        "fn f() { match a { | A | B if b => { c } , _ => { return } # [ cfg ( X ) ] 1 => if a { } } }",
        "fn f() { g ( | | { a } , move | ( a , ) : ( T , ) , & b | - a , | _ | { { a } } , | a | -> T { a } ) }",
        "fn f() { 'a : loop { break 'a 'b : { 1 } ; continue 'a } ; const { 1 } . g ( ) ? }",
        "fn f() { let S { ref mut a , 0 : [ b , .. ] , .. } = S { a , 0 : 1. , .. b } else { return ; } ; }",
        "fn f() { a = .. b ; a .. ; 1. ..= 2 ; ( .. ) ; & & mut * a as < T > :: U < b ; - - a . 0 . 1 }",
        "fn f() { if let - 1 ..= A :: B | .. 5 = a && ! b && let ( c ) = d { } for _ in 0 .. { } }",
        "fn f() { m ! [ a ; 2 ] ; m ! { a } n ! ( & & a , | | { b } , ) . c ; shared a : [ T ; 1 ] ; }",
        "fn f < 'a : 'a , T : ? Sized + ( U ) + , const N : u8 = 1 > ( & 'a mut self , ) -> ! where T : , ;",
        "impl < T > :: U < & & T , ( ) , A = [ T ] > for < T as U > :: V where for < 'a > T : Fn ( ) -> T { }",
        "pub ( crate ) struct S < T , > ( pub ( T ) , # [ a ] pub ( in a ) T , ) where T : U ; struct T { }",
        "enum E { # [ a ( b = 1 , ) ] A { } , B ( ) = 1 , C { a : m ! ( ) , } , } type T < U > : V = W < { 1 } > ;",
        "use :: a :: { self as b , c :: { * , } , { } , d :: { e } , } ; pub use { a as _ } ; export a :: < B > as c ;",
        "macro_rules ! m { ( $ a : tt ) => { $ a ; } ; [ ] => { { fn $ b ( ) { } } } } macro_rules ! n ( ) ; m ! { }",
        "# ! [ a ] mod a { # ! [ b = 1 ] const fn f ( ) { # ! [ c ] # [ d ] use a ; # [ e ] { } } } trait T : { }",
    };
    uint32_t parsed = 0;
    Random random(1);
    for (uint32_t round = 0; round < 30 * rounds(100) && !HasFailure(); ++round) {
        const auto pick = [&] { return harness::split(kOddities[random() % std::size(kOddities)], " "); };
        std::vector<std::string_view> words = pick();
        for (auto changes = 1 + random() % 2; changes > 0; --changes) {
            const auto at = words.begin() + static_cast<ptrdiff_t>(random() % words.size());
            const std::vector<std::string_view> others = pick();
            const std::string_view other = others[random() % others.size()];
            switch (random() % 3) {
                case 0: words.erase(at); break;
                case 1: words.insert(at, other); break;
                default: *at = other;
            }
        }
        std::string text;
        for (const std::string_view word : words) text += format("{} ", word);
        if (Parsed(text).diagnostics.has_errors()) continue;
        formatted(text, {++parsed % 2 == 0 ? 100 : 20});
        expect_comments_kept(text, round);
    }
    EXPECT_GT(parsed, 100U);
    for (const std::string_view text : kOddities) formatted(std::string(text));
}

TEST(FormatProperties, GeneratedProgramsKeepTheirModules) {
    for (uint32_t seed = 0; seed < rounds(4) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Style& style = kStyles[seed % std::size(kStyles)];
        const std::string source = fuzz::umber_source(fuzz::generate(seed));
        const std::vector<uint32_t> module = module_of("generated.umb", source);
        ASSERT_FALSE(module.empty());
        EXPECT_TRUE(module_of("generated.umb", formatted(respaced(source, random), style)) == module);
        expect_comments_kept(source, seed);
    }
}

TEST(FormatProperties, TheCasesOfRustKeepTheirModules) {
    uint32_t compared = 0;
    for (const std::string& path : harness::find_cases(UMBER_SOURCE_DIR "/tests/conformance/rust")) {
        const std::string source =
            harness::read_file(path) + "#[compute(1)] fn kernel(words: &mut [u32]) { words[0] = check(words[1]); }";
        const std::vector<uint32_t> module = module_of(path, source);
        if (module.empty()) continue;
        // A narrow page moves the most braces.
        EXPECT_TRUE(module_of(path, formatted(source, kStyles[compared++ % 2])) == module) << path;
    }
    EXPECT_GT(compared, 15U);
}

}  // namespace
}  // namespace umber::fmt
