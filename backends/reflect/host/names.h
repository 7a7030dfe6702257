// Source text made safe for a host language. All of it comes out as printable ASCII.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace umber::reflect::host {

enum class Language : uint8_t { Cpp, Rust };

/// Letters, digits and underscores: `fold<Max, 4>` becomes `fold_Max_4`, and `0` becomes `_0`.
std::string as_word(std::string_view text);
/// As `as_word`, and never a keyword, a standard macro or a name that is the implementation's.
std::string as_identifier(std::string_view text, Language language);
/// For a `//` comment, which it can neither end nor continue.
std::string as_comment(std::string_view text);
/// With its quotes.
std::string as_string_literal(std::string_view text, Language language);

/// Hands out identifiers that differ from each other, and from those of the scope around it.
class Scope {
public:
    explicit Scope(Language language, const Scope* outer = nullptr) : language_(language), outer_(outer) {}

    void reserve(std::string_view name) { claims_.emplace(name, 1); }
    /// A name that is taken gets `_2`, `_3` and so on.
    std::string claim(std::string_view text);
    /// Claims each in place, and first those that can stay as they are.
    void claim_all(const std::vector<std::string*>& names);

private:
    bool has(const std::string& name) const {
        return claims_.contains(name) || (outer_ != nullptr && outer_->has(name));
    }

    Language language_;
    const Scope* outer_;
    std::map<std::string, uint32_t> claims_;  ///< The last number that each name was given.
};

}  // namespace umber::reflect::host
