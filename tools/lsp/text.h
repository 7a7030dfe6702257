// A file's text, between the compiler's byte offsets and the protocol's lines and UTF-16 units.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace umber::lsp {

/// Both count from 0.
struct Position {
    uint32_t line = 0;
    uint32_t character = 0;
};

/// A place past the end of its line, or of the text, counts as that end.
class Text {
public:
    /// If `utf8` starts with a byte-order mark, positions count it, as the editor that sent it does. Offsets do not.
    explicit Text(std::string utf8);

    const std::string& content() const { return content_; }
    Text replaced(Position begin, Position end, std::string_view text) const;

    uint32_t offset_of(Position position) const;
    /// From a diagnostic's line and column, which count characters from 1.
    uint32_t offset_of_column(uint32_t line, uint32_t column) const;
    Position position_of(uint32_t offset) const;

    uint32_t line_count() const { return static_cast<uint32_t>(line_starts_.size()); }
    uint32_t line_start(uint32_t line) const { return line_starts_[line]; }
    /// Before the line break.
    uint32_t line_end(uint32_t line) const;

private:
    uint32_t advance(uint32_t line, uint32_t count, bool counts_surrogates) const;

    std::string content_;
    std::vector<uint32_t> line_starts_{0};
    bool has_mark_;
    bool is_ascii_ = true;
};

}  // namespace umber::lsp
