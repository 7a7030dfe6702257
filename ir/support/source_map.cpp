#include "ir/support/source_map.h"

#include <algorithm>
#include <mutex>

#include "ir/support/utf8.h"

namespace umber {
namespace {

uint32_t count_characters(std::string_view text) {
    return static_cast<uint32_t>(std::ranges::count_if(text, [](char byte) { return !is_utf8_continuation(byte); }));
}

/// Finds lines and columns without scanning, however long the lines are.
class LineIndex {
public:
    void build(std::string_view text) {
        text_ = text;
        line_starts_.push_back(0);
        for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
            line_starts_.push_back(static_cast<uint32_t>(at + 1));
        }
        uint32_t characters = 0;
        for (size_t at = 0; at <= text.size(); at += kStride) {
            characters_before_stride_.push_back(characters);
            characters += count_characters(text.substr(at, kStride));
        }
    }

    uint32_t line_of(uint32_t position) const {
        return static_cast<uint32_t>(std::ranges::upper_bound(line_starts_, position) - line_starts_.begin());
    }
    uint32_t column_of(uint32_t position, uint32_t line) const {
        return characters_before(position) - characters_before(line_starts_[line - 1]) + 1;
    }
    std::string_view line_text(uint32_t line) const {
        const uint32_t end = line < line_starts_.size() ? line_starts_[line] - 1 : size32(text_);
        std::string_view text = text_.substr(line_starts_[line - 1], end - line_starts_[line - 1]);
        if (text.ends_with('\r')) text.remove_suffix(1);
        return text;
    }

private:
    static constexpr uint32_t kStride = 128;

    uint32_t characters_before(uint32_t position) const {
        const uint32_t rest = position % kStride;
        return characters_before_stride_[position / kStride] + count_characters(text_.substr(position - rest, rest));
    }

    std::string_view text_;
    std::vector<uint32_t> line_starts_;
    std::vector<uint32_t> characters_before_stride_;
};

}  // namespace

/// The index is built on first use, as most compilations never ask for a line. The library is read-only by then, so its
/// files have theirs from the start.
struct SourceMap::IndexedFile : SourceFile {
    static const LineIndex& lines_of(const SourceFile& file) {
        const auto& indexed = static_cast<const IndexedFile&>(file);
        if (!file.is_library) std::call_once(indexed.built, [&] { indexed.lines.build(file.text); });
        return indexed.lines;
    }

    std::string storage;
    mutable std::once_flag built;
    mutable LineIndex lines;
};

SourceMap::SourceMap(const SourceMap* base)
    : next_file_offset_(base->next_file_offset_),
      next_expansion_offset_(base->next_expansion_offset_),
      base_(base),
      inherited_expansions_(size32(base->expansions_)) {}

const SourceFile* SourceMap::add_file(std::string path, std::string text) {
    return add(std::move(path), std::move(text), false);
}

const SourceFile* SourceMap::add_library_file(std::string path, std::string text) {
    return add(std::move(path), std::move(text), true);
}

const SourceFile* SourceMap::add(std::string path, std::string text, bool is_library) {
    if (next_file_offset_ + text.size() >= kFirstExpansionOffset) return nullptr;
    auto file = std::make_shared<IndexedFile>();
    file->path = std::move(path);
    file->storage = std::move(text);
    file->text = file->storage;
    file->first_offset = next_file_offset_;
    file->is_library = is_library;
    if (is_library) file->lines.build(file->text);
    // The gap of one lets a span point just past the end of a file.
    next_file_offset_ = file->span().end + 1;
    return files_.emplace_back(std::move(file)).get();
}

ExpansionId SourceMap::add_expansion(std::string macro_name, Span call_site, Span body) {
    const uint64_t end = uint64_t{next_expansion_offset_} + (body.end - body.begin);
    if (end >= UINT32_MAX) return {};
    expansions_.push_back({std::move(macro_name), call_site, body, next_expansion_offset_});
    next_expansion_offset_ = static_cast<uint32_t>(end + 1);
    return ExpansionId(inherited_expansions_ + size32(expansions_) - 1);
}

ExpansionId SourceMap::find_expansion(uint32_t offset) const {
    // The parser asks about the newest all the time.
    const auto after = expansions_.empty() || offset >= expansions_.back().first_offset
                           ? expansions_.end()
                           : std::ranges::upper_bound(expansions_, offset, {}, &Expansion::first_offset);
    if (after == expansions_.begin()) return base_ != nullptr ? base_->find_expansion(offset) : ExpansionId();
    return ExpansionId(inherited_expansions_ + static_cast<uint32_t>(after - expansions_.begin() - 1));
}

Span SourceMap::in_macro_body(Span span) const {
    const ExpansionId id = expansion_of(span);
    if (!id) return span;
    const Expansion& expansion = (*this)[id];
    const uint32_t shift = expansion.first_offset - expansion.body.begin;
    return {span.begin - shift, span.end - shift};
}

Span SourceMap::spelling(Span span) const {
    while (expansion_of(span)) span = in_macro_body(span);
    return span;
}

Span SourceMap::join(Span first, Span last) const {
    if (!first || !last) return first ? first : last;
    // A call site is older than its expansion, so lifting the newer span brings the two together.
    while (expansion_of(first) != expansion_of(last)) {
        Span& newer = first.begin > last.begin ? first : last;
        newer = (*this)[expansion_of(newer)].call_site;
        if (!newer) return first ? first : last;
    }
    if (!expansion_of(first) && file_of(first) != file_of(last)) return first;
    return {std::min(first.begin, last.begin), std::max(first.end, last.end)};
}

const SourceFile* SourceMap::file_of(Span span) const {
    const uint32_t offset = spelling(span).begin;
    if (base_ != nullptr && offset < base_->next_file_offset_) return base_->file_of({offset, offset});
    const auto after =
        std::ranges::upper_bound(files_, offset, {}, [](const auto& file) { return file->first_offset; });
    if (after == files_.begin()) return nullptr;
    const SourceFile* file = std::prev(after)->get();
    return offset <= file->span().end ? file : nullptr;
}

std::string_view SourceMap::text(Span span) const {
    span = spelling(span);
    const SourceFile* file = file_of(span);
    if (file == nullptr || span.end < span.begin) return {};
    return file->text.substr(span.begin - file->first_offset, span.end - span.begin);
}

Location SourceMap::locate(Span span) const {
    span = spelling(span);
    const SourceFile* file = file_of(span);
    if (file == nullptr) return {};
    const LineIndex& lines = IndexedFile::lines_of(*file);
    const uint32_t position = span.begin - file->first_offset;
    const uint32_t line = lines.line_of(position);
    return {file, line, lines.column_of(position, line)};
}

bool SourceMap::is_in_library(Span span) const {
    const SourceFile* file = file_of(span);
    return file != nullptr && file->is_library;
}

std::string_view SourceMap::line_text(const SourceFile& file, uint32_t line) {
    return IndexedFile::lines_of(file).line_text(line);
}

}  // namespace umber
