#include "backends/reflect/host/names.h"

#include "backends/reflect/host/reserved_words.h"
#include "ir/support/format.h"
#include "ir/support/utf8.h"

namespace umber::reflect::host {
namespace {

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_upper(char32_t c) { return c >= 'A' && c <= 'Z'; }
bool is_word_character(char32_t c) { return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '_'; }
/// A backslash would escape or continue a line, and two question marks start a trigraph.
bool is_harmless(char32_t c) { return c >= ' ' && c <= '~' && c != '\\' && c != '?' && c != '"'; }

std::u32string characters_of(std::string_view text) {
    std::u32string characters;
    while (!text.empty()) {
        const DecodedCharacter character = decode_utf8(text);
        characters += character.value;
        text.remove_prefix(character.length);
    }
    return characters;
}

}  // namespace

std::string as_word(std::string_view text) {
    std::string word;
    bool is_after_gap = false;
    for (const char32_t c : characters_of(text)) {
        const bool is_ascii = c < 0x80;
        if (is_ascii && !is_word_character(c)) {
            is_after_gap = true;
            continue;
        }
        if ((is_after_gap || !is_ascii) && !word.empty() && !word.ends_with('_')) word += '_';
        word += is_ascii ? std::string(1, static_cast<char>(c)) : format("u{:04x}", static_cast<uint32_t>(c));
        is_after_gap = !is_ascii;
    }
    if (word.empty() || word == "_") return "unnamed";
    return is_digit(static_cast<char32_t>(word[0])) ? "_" + word : word;
}

std::string as_identifier(std::string_view text, Language language) {
    std::string word = as_word(text);
    const bool is_for_compilers = word[0] == '_' && (word[1] == '_' || is_upper(static_cast<char32_t>(word[1])));
    if (language == Language::Cpp && is_for_compilers) return "x" + word;
    const std::string_view reserved = language == Language::Cpp ? kCppWords : kRustWords;
    if (reserved.find(format(" {} ", word)) != std::string_view::npos) word += '_';
    return word;
}

std::string as_comment(std::string_view text) {
    std::string comment;
    for (const char32_t c : characters_of(text)) {
        comment += is_harmless(c) && c != '*' ? std::string(1, static_cast<char>(c))
                                              : format("<U+{:04X}>", static_cast<uint32_t>(c));
    }
    return comment;
}

std::string as_string_literal(std::string_view text, Language language) {
    std::u32string units;
    for (const char byte : text) units += static_cast<unsigned char>(byte);
    if (language == Language::Rust) units = characters_of(text);
    std::string literal = "\"";
    for (const uint32_t c : units) {
        literal += is_harmless(c)              ? std::string(1, static_cast<char>(c))
                   : language == Language::Cpp ? format("\\{:03o}", c)
                                               : format("\\u{{{:x}}}", c);
    }
    return literal + '"';
}

std::string Scope::claim(std::string_view text) {
    const std::string wanted = as_identifier(text, language_);
    std::string name = wanted;
    while (has(name)) {
        const uint32_t number = ++claims_.emplace(wanted, 1).first->second;
        name = as_identifier(format("{} {}", wanted, number), language_);
    }
    reserve(name);
    return name;
}

void Scope::claim_all(const std::vector<std::string*>& names) {
    std::vector<std::string*> changed;
    for (std::string* name : names) {
        if (as_identifier(*name, language_) == *name && !has(*name)) {
            reserve(*name);
        } else {
            changed.push_back(name);
        }
    }
    for (std::string* name : changed) *name = claim(*name);
}

}  // namespace umber::reflect::host
