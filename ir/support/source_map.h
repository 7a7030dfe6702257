// The texts of one compilation, laid end to end so that a span is two numbers.
//
// A macro expansion gets offsets too: a fresh range that mirrors the macro's body. A token's span thus says both
// where it was written and which expansion produced it, which is all that hygiene and backtraces need.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/id.h"
#include "ir/support/span.h"

namespace umber {

struct SourceFile {
    std::string path;         ///< As diagnostics show it.
    std::string_view text;    ///< UTF-8. A NUL follows the last byte.
    uint32_t first_offset;    ///< The offset of `text[0]`.
    bool is_library = false;  ///< Part of the standard library: diagnostics point at the user's code instead.

    Span span() const { return {first_offset, first_offset + size32(text)}; }
};

using ExpansionId = Id<struct ExpansionTag>;

struct Expansion {
    std::string macro_name;
    Span call_site;
    Span body;              ///< The macro body that this range mirrors. It may lie in an earlier expansion.
    uint32_t first_offset;  ///< The offset that mirrors `body.begin`.
};

struct Location {
    const SourceFile* file = nullptr;  ///< Null for an empty span.
    uint32_t line = 0;                 ///< From 1.
    uint32_t column = 0;               ///< From 1, in characters.
};

/// Copies are cheap and share their files.
class SourceMap {
public:
    /// Offsets from here up belong to expansions.
    static constexpr uint32_t kFirstExpansionOffset = uint32_t{1} << 30;

    SourceMap() = default;
    /// Extends `base`, the standard library's map, which must not change any more.
    explicit SourceMap(const SourceMap* base);

    /// Null when the map is full.
    const SourceFile* add_file(std::string path, std::string text);
    const SourceFile* add_library_file(std::string path, std::string text);
    /// None when the map is full.
    ExpansionId add_expansion(std::string macro_name, Span call_site, Span body);

    const Expansion& operator[](ExpansionId id) const {
        return id.index < inherited_expansions_ ? (*base_)[id] : expansions_[id.index - inherited_expansions_];
    }
    /// The expansion that produced the token at `span`; none for text that stands in a file.
    ExpansionId expansion_of(Span span) const {
        return span.begin < kFirstExpansionOffset ? ExpansionId() : find_expansion(span.begin);
    }
    /// The same tokens in the macro's body: one expansion further out.
    Span in_macro_body(Span span) const;
    /// Where the text was written, through every expansion.
    Span spelling(Span span) const;
    /// From the start of `first` to the end of `last`. Across expansions, the nearest range that covers both.
    Span join(Span first, Span last) const;

    /// These look at the span's spelling.
    const SourceFile* file_of(Span span) const;
    std::string_view text(Span span) const;
    Location locate(Span span) const;
    bool is_in_library(Span span) const;
    /// The text of a line, counted from 1, without its line break.
    static std::string_view line_text(const SourceFile& file, uint32_t line);

private:
    struct IndexedFile;

    const SourceFile* add(std::string path, std::string text, bool is_library);
    ExpansionId find_expansion(uint32_t offset) const;

    std::vector<std::shared_ptr<const SourceFile>> files_;
    std::vector<Expansion> expansions_;
    uint32_t next_file_offset_ = 1;
    uint32_t next_expansion_offset_ = kFirstExpansionOffset;
    const SourceMap* base_ = nullptr;
    uint32_t inherited_expansions_ = 0;
};

}  // namespace umber
