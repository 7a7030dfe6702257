// Most changes to single bytes end in the parser. Changes to whole words and lines often reach the later stages.
#include <algorithm>
#include <cctype>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "tools/fuzz/generator/random.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace umber::fuzz {
namespace {

using Parts = std::vector<std::string_view>;

/// Words that can often stand in for one another.
const std::vector<Parts> kFamilies{
    {"0", "1", "2", "3", "4", "5", "31", "32", "64", "255", "65536", "2147483648", "4294967295"},
    {"0u32", "1u32", "4u32", "4294967295u32", "1i32", "1u8", "1u64", "1.0f32", "1.0f16", "true", "false"},
    {"bool", "u8",    "i16",      "u32",      "i32",         "u64",         "f16",  "f32",
     "f64",  "vec2",  "vec3",     "vec4",     "uvec3",       "bvec2",       "mat2", "mat4x3",
     "()",   "[u32]", "[f32; 0]", "[u32; 2]", "(u32, bool)", "Option<u32>", "&u32", "*u32"},
    {"storage", "uniform", "push", "handle", "workgroup", "input", "output", "constant"},
    {"std140", "std430", "scalar", "read_only", "flat", "noperspective", "centroid", "sample"},
    {"vertex", "fragment", "compute"},
    {"break", "continue", "return", "discard", "unreachable"},
    {"if", "while", "loop", "match", "switch", "block"},
    {"add", "div", "rem", "shl", "and", "min", "eq", "lt", "convert", "bitcast", "select", "construct"}};

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '%' || c == '@'; }

Parts words_of(std::string_view text) {
    Parts words;
    for (size_t start = 0, end = 0; start < text.size(); start = ++end) {
        while (end < text.size() && is_in_word(text[end])) ++end;
        if (end > start) words.push_back(text.substr(start, end - start));
    }
    return words;
}

Parts lines_of(std::string_view text) {
    Parts lines;
    for (size_t start = 0; start < text.size(); start += lines.back().size()) {
        lines.push_back(text.substr(start, std::min(text.find('\n', start), text.size() - 1) + 1 - start));
    }
    return lines;
}

std::string_view similar_word(std::string_view word, const Parts& words, Random& random) {
    for (const Parts& family : kFamilies) {
        const bool is_member = std::find(family.begin(), family.end(), word) != family.end();
        if (is_member && random.percent(75)) return random.pick(family);
    }
    // The same first character keeps a value a value, and a global a global.
    for (int attempt = random.percent(70) ? 20 : 0; attempt > 0; --attempt) {
        if (const std::string_view other = random.pick(words); other != word && other[0] == word[0]) return other;
    }
    return random.pick(words);
}

std::string mutate(std::string_view text, Random& random) {
    const auto replace = [&](std::string_view part, std::string_view replacement) {
        return std::string(text).replace(static_cast<size_t>(part.data() - text.data()), part.size(), replacement);
    };
    if (const Parts words = words_of(text); !words.empty() && random.percent(75)) {
        const std::string_view word = random.pick(words);
        const std::string_view replacement = similar_word(word, words, random);
        if (random.percent(80)) return replace(word, replacement);
        // Everywhere, since the uses of a type must agree.
        std::string changed(text);
        for (auto other = words.rbegin(); other != words.rend(); ++other) {
            if (*other != word) continue;
            changed.replace(static_cast<size_t>(other->data() - text.data()), word.size(), replacement);
        }
        return changed;
    }
    const Parts lines = lines_of(text);
    const std::string_view line = random.pick(lines);
    return random.percent(50) ? replace(line, "") : replace(line.substr(0, 0), random.pick(lines));
}

}  // namespace
}  // namespace umber::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
    umber::fuzz::Random random(seed);
    if (size == 0 || random.percent(25)) return LLVMFuzzerMutate(data, size, max_size);
    const std::string text = umber::fuzz::mutate({reinterpret_cast<const char*>(data), size}, random);
    if (text.empty() || text.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
    std::memcpy(data, text.data(), text.size());
    return text.size();
}
