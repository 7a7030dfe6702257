#include "backends/cross/literals.h"

#include <charconv>
#include <cmath>

#include "ir/support/ascii.h"

namespace umber::cross {
namespace {

bool is_in_word(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string shortest(std::string_view literal, double value) {
    float single = 0;
    const auto [end, error] = std::from_chars(literal.data(), literal.data() + literal.size(), single);
    if (error != std::errc() || !std::isnormal(single) || static_cast<double>(single) != value) {
        return std::string(literal);
    }
    const bool is_moderate = single >= 1e-4F && single < 1e15F;
    char digits[32];
    const char* last = std::to_chars(digits, digits + sizeof digits, single,
                                     is_moderate ? std::chars_format::fixed : std::chars_format::scientific)
                           .ptr;
    std::string text(static_cast<const char*>(digits), last);
    if (text.find_first_of(".e") == text.npos) text += ".0";

    // Some compilers read a literal as a double first, and so round twice.
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read);
    return static_cast<float>(read) == single ? text : std::string(literal);
}

}  // namespace

std::string shorten_floats(std::string_view text, std::string_view suffix) {
    std::string result;
    result.reserve(text.size());
    for (size_t at = 0; at < text.size();) {
        if (!is_digit(text[at]) || (at != 0 && is_in_word(text[at - 1]))) {
            result += text[at++];
            continue;
        }
        double value = 0;
        const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), value);
        const std::string_view number(text.data() + at, end);
        size_t after = at += number.size();
        while (after < text.size() && is_in_word(text[after])) ++after;
        const bool is_float =
            error == std::errc() && number.find_first_of(".e") != number.npos && text.substr(at, after - at) == suffix;
        result += is_float ? shortest(number, value) : std::string(number);
    }
    return result;
}

}  // namespace umber::cross
