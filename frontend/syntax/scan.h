// Finds where things end in text, without making tokens. A NUL must come at or after `end`.
// Each function takes the first byte of its thing and gives the byte after it.
#pragma once

#include "frontend/syntax/token.h"

namespace umber::syntax {

/// Stops at the line break.
const char* skip_line(const char* at, const char* end);

// These give null if the thing has no end.
const char* skip_block_comment(const char* at, const char* end);
const char* skip_string(const char* at, const char* end);
/// From the `r`.
const char* skip_raw_string(const char* at, const char* end);
/// Null also for the apostrophe of a label.
const char* skip_char(const char* at, const char* end);
/// From an opening delimiter of any kind.
const char* skip_group(const char* at, const char* end);

struct SkippedBody {
    const char* end;  ///< Where the search stopped.
    bool is_whole;
};

/// From the `{` of a function. Gives up at a string, and at anything that might make `FunctionItem::may_declare` true.
SkippedBody skip_body(const char* at, const char* end);

bool starts_raw_string(const char* at);
inline bool starts_comment(const char* at) { return at[0] == '/' && (at[1] == '/' || at[1] == '*'); }

/// Skips the comment or the quoted literal that starts at `at`, or else one byte.
const char* skip_atom(const char* at, const char* end);

struct Scanned {
    TokenKind kind;
    uint32_t length;
};

/// With its suffix, valid or not. After a dot there is no fraction, so that `t.0.1` is two fields.
Scanned scan_number(const char* at, bool follows_dot);
/// The longest match; an `Error` if there is none.
Scanned scan_punctuation(const char* at);
/// The keyword that `word` spells, or `Ident`.
TokenKind classify_word(std::string_view word);

}  // namespace umber::syntax
