// Text that is safe to print and whose width is known.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace umber {

/// Tabs become spaces. Control characters, direction overrides and invalid bytes become visible stand-ins.
std::string printable(std::string_view text);

/// How many columns `printable(text)` takes.
uint32_t display_width(std::string_view text);

enum class TextStyle : uint8_t { Plain, Strong, Error, Warning, Frame, Addition };

/// Builds output in which colour is optional.
class StyledText {
public:
    explicit StyledText(bool use_color) : use_color_(use_color) {}

    /// `text` is made printable.
    StyledText& add(std::string_view text, TextStyle style = TextStyle::Plain);
    StyledText& repeat(char character, size_t count, TextStyle style = TextStyle::Plain);
    /// Drops trailing spaces.
    void end_line();
    std::string take() { return std::move(text_); }

private:
    std::string text_;
    bool use_color_;
};

}  // namespace umber
