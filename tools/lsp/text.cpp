#include "tools/lsp/text.h"

#include <algorithm>

#include "ir/support/id.h"
#include "ir/support/utf8.h"

namespace umber::lsp {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// What the character that a byte starts takes in UTF-16.
uint32_t units_started_by(char byte) {
    return is_utf8_continuation(byte) ? 0 : static_cast<uint8_t>(byte) >= 0xf0 ? 2 : 1;
}

}  // namespace

Text::Text(std::string utf8) : content_(std::move(utf8)), has_mark_(content_.starts_with(kByteOrderMark)) {
    if (has_mark_) content_.erase(0, kByteOrderMark.size());
    for (uint32_t at = 0; at < content_.size(); ++at) {
        const char byte = content_[at];
        is_ascii_ &= static_cast<uint8_t>(byte) < 0x80;
        if (byte == '\n' || (byte == '\r' && content_[at + 1] != '\n')) line_starts_.push_back(at + 1);
    }
}

Text Text::replaced(Position begin, Position end, std::string_view text) const {
    const uint32_t first = offset_of(begin), last = std::max(first, offset_of(end));
    const bool keeps_mark = has_mark_ && (begin.line != 0 || begin.character != 0 || (end.line | end.character) == 0);
    std::string whole(keeps_mark ? kByteOrderMark : "");
    return Text(std::move(whole.append(content_, 0, first).append(text).append(content_, last)));
}

uint32_t Text::line_end(uint32_t line) const {
    if (line + 1 >= line_count()) return size32(content_);
    const uint32_t last = line_starts_[line + 1] - 1;
    return last > line_starts_[line] && content_[last] == '\n' && content_[last - 1] == '\r' ? last - 1 : last;
}

uint32_t Text::advance(uint32_t line, uint32_t count, bool counts_surrogates) const {
    if (line >= line_count()) return size32(content_);
    uint32_t at = line_starts_[line];
    for (const uint32_t end = line_end(line); at < end; ++at) {
        const uint32_t units = std::min(units_started_by(content_[at]), counts_surrogates ? 2U : 1U);
        if (units > count) break;
        count -= units;
    }
    return at;
}

uint32_t Text::offset_of(Position position) const {
    const bool follows_mark = has_mark_ && position.line == 0 && position.character > 0;
    return advance(position.line, position.character - (follows_mark ? 1 : 0), true);
}

uint32_t Text::offset_of_column(uint32_t line, uint32_t column) const { return advance(line - 1, column - 1, false); }

Position Text::position_of(uint32_t offset) const {
    const auto line = static_cast<uint32_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1);
    offset = std::min(offset, line_end(line));
    uint32_t character = has_mark_ && line == 0 ? 1 : 0;
    if (is_ascii_) return {line, character + offset - line_starts_[line]};
    for (uint32_t at = line_starts_[line]; at < offset; ++at) character += units_started_by(content_[at]);
    return {line, character};
}

}  // namespace umber::lsp
