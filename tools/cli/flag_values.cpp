#include "tools/cli/flag_values.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "ir/support/format.h"
#include "tools/lib/list_words.h"

namespace umber::cli {
namespace {

bool terminal_has_color(int descriptor) {
    const char* no_color = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return (no_color == nullptr || *no_color == '\0') && terminal != nullptr && std::string_view(terminal) != "dumb" &&
           ::isatty(descriptor) != 0;
}

}  // namespace

Failure bad_value(std::string_view flag, std::string_view value, std::string_view expected) {
    return bad_usage(format("`{}` does not take `{}`", flag, value), format("it takes {}", expected));
}

std::vector<uint32_t> parse_numbers(std::string_view text, char separator) {
    std::vector<uint32_t> numbers;
    for (const char* at = text.begin();;) {
        const auto [end, error] = std::from_chars(at, text.end(), numbers.emplace_back());
        if (error != std::errc() || (end != text.end() && *end != separator)) return {};
        if (end == text.end()) return numbers;
        at = end + 1;
    }
}

size_t choose(std::string_view flag, std::string_view value, std::initializer_list<std::string_view> choices) {
    const auto* found = std::find(choices.begin(), choices.end(), value);
    if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
    throw bad_value(flag, value, list_words(choices));
}

bool wants_color(std::string_view when, int descriptor) {
    choose("--color", when, {"auto", "always", "never"});
    return when == "always" || (when == "auto" && terminal_has_color(descriptor));
}

}  // namespace umber::cli
