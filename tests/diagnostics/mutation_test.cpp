// Damages the repository's programs, token by token. Each must then be refused with an error, or give a valid module.
#include <gtest/gtest.h>

#include <cctype>
#include <cstdlib>
#include <fstream>
#include <random>

#include "tests/harness/case_files.h"

namespace umber::diagnostics_test {
namespace {

/// Each token holds the spaces before it.
using Tokens = std::vector<std::string>;

constexpr std::string_view kWords =
    "u32 i32 f32 bool u8 i64 f16 f64 vec2 vec3 uvec3 bvec2 mat3 mat4x3 () ! _ Self self T [f32] [u32;0] [vec3;2] "
    "&[f32] (u32,f32) Option<u32> Atomic<u32> Texture2d Sampler Uniform<f32> None Some(1) true discard() return "
    "break continue loop{} {} [] ||1 (0..2) panic!() crate super";
constexpr std::string_view kNumbers = "0 1 2 3 5 32 255 256 65536 2147483648 4294967295 -1 0.0 1.5 1e39 1u8 1i64";
constexpr std::string_view kOperators = "+ - * / % << >> & | ^ == != < >= && || = += .. ..= , ; . ::";
constexpr std::string_view kPrefixes = "& &mut * - ! mut ref pub const return move #[cfg(false)] #[flat] #[spec(0)]";

bool is_word_part(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// Rougher than the lexer, so that it can also cut an operator or a literal in two. Drops comments.
Tokens split_tokens(std::string_view text) {
    Tokens tokens;
    for (size_t start = 0; start < text.size();) {
        const size_t first = std::min(text.find_first_not_of(" \n", start), text.size() - 1);
        if (text.substr(first, 2) == "//") {
            start = text.find('\n', first);
            continue;
        }
        size_t end = first + 1;
        while (is_word_part(text[first]) && end < text.size() && is_word_part(text[end])) ++end;
        tokens.emplace_back(text.substr(start, end - start));
        start = end;
    }
    return tokens;
}

class Mutator {
public:
    explicit Mutator(uint32_t seed) : random_(seed) {}

    size_t below(size_t count) { return random_() % count; }

    std::string mutate(Tokens tokens) {
        for (size_t edits = below(4) == 0 ? 1 + below(4) : 1; edits > 0; --edits) edit(tokens);
        std::string text;
        for (const std::string& token : tokens) text += token;
        return text;
    }

private:
    std::string one_of(std::string_view words) {
        const std::vector<std::string> all = harness::split_words(words, " ");
        return " " + all[below(all.size())] + " ";
    }

    /// A token whose last letter is one of `letters`, if one turns up.
    std::string& pick(Tokens& tokens, std::string_view letters) {
        size_t at = below(tokens.size());
        for (int tries = 0; tries < 64 && letters.find(tokens[at].back()) == letters.npos; ++tries)
            at = below(tokens.size());
        return tokens[at];
    }

    /// Most edits keep the syntax, so that they reach the later stages.
    void edit(Tokens& tokens) {
        constexpr std::string_view kLower = "abcdefghijklmnopqrstuvwxyz2348", kUpper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        const size_t at = below(tokens.size()), near = std::min(at + 1 + below(3), tokens.size() - 1);
        std::string& word = pick(tokens, below(5) == 0 ? kUpper : kLower);
        switch (below(12)) {
            case 0: tokens[at] = " "; break;
            case 1: std::swap(tokens[at], tokens[near]); break;
            case 2: tokens[at] += " " + tokens[at]; break;
            case 3: tokens.resize(at + 1); break;
            case 4: word.insert(0, one_of(kPrefixes)); break;
            case 5: pick(tokens, "+-*/%<>&|^=") = one_of(kOperators); break;
            case 6:
            case 7: word = one_of(kWords); break;
            case 8: pick(tokens, "015679") = one_of(kNumbers); break;
            default: word = " " + pick(tokens, below(5) == 0 ? kUpper : kLower);
        }
    }

    std::mt19937 random_;
};

uint32_t setting(const char* name, uint32_t otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? static_cast<uint32_t>(std::stoul(value)) : otherwise;
}

TEST(Mutants, AreRefusedOrValid) {
    constexpr size_t kMostTokens = 1500;
    std::vector<std::pair<std::string, Tokens>> programs;
    for (const char* folder : {"/tests", "/docs"}) {
        for (const std::string& path : harness::find_files(UMBER_SOURCE_DIR + std::string(folder), ".umb")) {
            Tokens tokens = split_tokens(harness::read_file(path));
            const bool is_slow = tokens.size() > kMostTokens || path.find("/limits/") != path.npos;
            if (!tokens.empty() && !is_slow) programs.emplace_back(path, std::move(tokens));
        }
    }
    const uint32_t first = setting("UMBER_FIRST_MUTANT", 0), count = setting("UMBER_MUTANTS", 500);
    const char* kept_path = std::getenv("UMBER_KEEP_MUTANT");
    uint32_t accepted = 0;
    for (uint32_t seed = first; seed < first + count; ++seed) {
        Mutator mutator(seed);
        const auto& [path, tokens] = programs[mutator.below(programs.size())];
        const std::string text = mutator.mutate(tokens);
        if (kept_path != nullptr) std::ofstream(kept_path) << "// " << seed << " " << path << "\n" << text;
        CompileOptions options{.optimize = seed % 2 == 0, .verify = true, .validate = true, .check_only = true};
        const CompileResult checked = harness::compiler().compile({path, text}, options);
        EXPECT_NE(checked.status, Status::InternalError) << "mutant " << seed << ": " << checked.rendered << text;
        if (!checked.ok()) continue;

        options.check_only = false;
        const CompileResult built = harness::compiler().compile({path, text}, options);
        accepted += built.ok() ? 1U : 0U;
        // Whatever a build objects to in the source, a check must have reported.
        const bool is_about_source = std::any_of(built.messages.begin(), built.messages.end(), [](const Message& said) {
            return said.is_error && said.primary.place.line != 0;
        });
        EXPECT_TRUE(built.status != Status::InternalError && !is_about_source)
            << "mutant " << seed << ": " << built.rendered << text;
    }
    EXPECT_GE(accepted, count / 200) << "too few mutants reach the back end";
}

}  // namespace
}  // namespace umber::diagnostics_test
