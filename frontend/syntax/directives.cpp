#include "frontend/syntax/directives.h"

#include <algorithm>
#include <cstring>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/scan.h"

namespace umber::syntax {
namespace {

struct DirectiveAdvice {
    std::string_view name;
    std::string_view advice;  ///< Empty for the later parts of a conditional.
};

constexpr std::string_view kUseCfg =
    "declare `#[option] const NAME: bool = false;`, then test it with `if` or `#[cfg(NAME)]`";
constexpr std::string_view kRemoveLine = "remove this line: the compiler works out what the shader needs";
constexpr DirectiveAdvice kDirectives[] = {
    {"include", "load a file with `mod name;`, and bring its items into scope with `use name::*;`"},
    {"define", "write `const NAME: f32 = ...;` for a value, or a `fn` or `macro_rules!` for code"},
    {"undef", "remove this line: a name lasts to the end of its block or module"},
    {"error", "write a static check: `const _: () = assert!(...);`"},
    {"version", kRemoveLine},
    {"extension", kRemoveLine},
    {"pragma", kRemoveLine},
    {"line", kRemoveLine},
    {"if", kUseCfg},
    {"ifdef", kUseCfg},
    {"ifndef", kUseCfg},
    {"elif", {}},
    {"else", {}},
    {"endif", {}},
};

std::string_view word_at(const char* at) {
    at += std::strspn(at, " \t");
    const char* last = at;
    while (is_word_byte(*last)) ++last;
    return {at, last};
}

}  // namespace

std::optional<Directive> scan_directive(const char* at, const char* end) {
    const std::string_view name = word_at(at + 1);
    const DirectiveAdvice* found = std::ranges::find(kDirectives, name, &DirectiveAdvice::name);
    if (found == std::end(kDirectives)) return std::nullopt;
    const char* last = skip_line(at, end);
    while (last < end && last[last[-1] == '\r' ? -2 : -1] == '\\') last = skip_line(last + 1, end);
    return Directive{.name = name,
                     .advice = found->advice.empty() ? kUseCfg : found->advice,
                     .defined = name == "define" ? word_at(name.data() + name.size()) : "",
                     .end = last,
                     .opens_conditional = found->advice == kUseCfg,
                     .continues_conditional = found->advice.empty()};
}

}  // namespace umber::syntax
