// Bytes on disk to UTF-8 text. CRLF stays as it is, so that offsets agree with an editor's.
#include <algorithm>
#include <cstring>

#include "frontend/syntax/characters.h"
#include "frontend/syntax/codes.h"
#include "frontend/syntax/limits.h"
#include "frontend/syntax/parse.h"
#include "frontend/syntax/scan.h"
#include "ir/support/utf8.h"

namespace umber::syntax {
namespace {

using namespace std::string_view_literals;

constexpr size_t kNotFound = std::string_view::npos;
constexpr const char* kSaveAsUtf8 = "save the file as UTF-8";

/// A lone surrogate or an odd last byte becomes U+FFFD, which the lexer reports outside comments.
std::string from_utf16(std::string_view bytes, bool is_big_endian) {
    const auto unit = [&](size_t at) -> char32_t {
        if (at + 1 >= bytes.size()) return 0xfffd;
        const uint32_t first = static_cast<uint8_t>(bytes[at]), second = static_cast<uint8_t>(bytes[at + 1]);
        return is_big_endian ? first << 8 | second : second << 8 | first;
    };
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += 2) {
        char32_t character = unit(at);
        if ((character & 0xfc00) == 0xd800 && (unit(at + 2) & 0xfc00) == 0xdc00) {
            at += 2;
            character = 0x10000 + ((character & 0x3ff) << 10 | (unit(at) & 0x3ff));
        } else if ((character & 0xf800) == 0xd800) {
            character = 0xfffd;
        }
        append_utf8(text, character);
    }
    return text;
}

void replace_lone_carriage_returns(std::string& text) {
    for (size_t at = text.find('\r'); at != kNotFound; at = text.find('\r', at + 1)) {
        if (text[at + 1] != '\n') text[at] = '\n';
    }
}

bool is_utf8(std::string_view text) {
    // Most files are ASCII, which shows in eight bytes at once.
    constexpr uint64_t kHighBits = 0x8080'8080'8080'8080;
    for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
        std::memcpy(&word, text.data(), sizeof word);
        if ((word & kHighBits) != 0) break;
    }
    while (!text.empty()) {
        const DecodedCharacter character = is_ascii(text[0]) ? DecodedCharacter{0, 1, true} : decode_utf8(text);
        if (!character.is_valid) return false;
        text.remove_prefix(character.length);
    }
    return true;
}

struct StrayByte {
    size_t position = kNotFound;  ///< In the converted text.
    uint8_t value = 0;
};

/// Reads each byte that is not UTF-8 as Latin-1. Gives the first that is outside a comment.
StrayByte convert_latin1(std::string& text) {
    std::string converted;
    StrayByte stray;
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at < end;) {
        const bool is_comment = starts_comment(at);
        for (const char* last = skip_atom(at, end); at < last;) {
            const DecodedCharacter character = decode_utf8({at, end});
            const auto byte = static_cast<uint8_t>(*at);
            if (!character.is_valid && !is_comment && stray.position == kNotFound) stray = {converted.size(), byte};
            append_utf8(converted, character.is_valid ? character.value : byte);
            at += character.length;
        }
    }
    text = std::move(converted);
    return stray;
}

/// In UTF-16, every other byte of ASCII text is zero.
bool looks_like_utf16(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, 64);
    size_t zeros[2] = {};
    for (size_t at = 0; at < start.size(); ++at) zeros[at % 2] += start[at] == '\0' ? 1 : 0;
    return std::min(zeros[0], zeros[1]) == 0 && std::max(zeros[0], zeros[1]) > start.size() / 4;
}

Span span_at(const SourceFile& file, size_t position) {
    const uint32_t begin = file.first_offset + static_cast<uint32_t>(position);
    return {begin, begin + decode_utf8(file.text.substr(position)).length};
}

/// Removes a byte-order mark and obeys it. False after reporting an encoding that is not supported.
bool decode(Diagnostics& diagnostics, const std::string& path, std::string& bytes) {
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
        diagnostics.report(kBadEncoding, {}, "`{}` is encoded as UTF-32", path).help(kSaveAsUtf8);
        return false;
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        bytes = from_utf16(std::string_view(bytes).substr(2), bytes[0] == '\xfe');
    } else if (bytes.starts_with("\xef\xbb\xbf")) {
        bytes.erase(0, 3);
    } else if (looks_like_utf16(bytes)) {
        diagnostics.report(kBadEncoding, {}, "`{}` looks like UTF-16 without a byte-order mark", path)
            .help(kSaveAsUtf8);
        return false;
    }
    return true;
}

}  // namespace

const SourceFile* load_source(Context& context, std::string path, std::string bytes) {
    Diagnostics& diagnostics = context.diagnostics;
    if (bytes.size() > kMaxFileBytes) {
        diagnostics.report(kFileTooLarge, {}, "`{}` is larger than the limit of {} MiB", path, kMaxFileBytes >> 20)
            .help("split it into modules, or pass large data in a buffer");
        return nullptr;
    }
    if (!decode(diagnostics, path, bytes)) return nullptr;
    replace_lone_carriage_returns(bytes);
    const StrayByte stray = is_utf8(bytes) ? StrayByte() : convert_latin1(bytes);

    const SourceFile* file = context.sources.add_file(std::move(path), std::move(bytes));
    if (file == nullptr) {
        diagnostics.report(kFileTooLarge, {}, "the source files together are larger than the limit of 1 GiB");
    } else if (const size_t nul = file->text.find('\0'); nul != kNotFound) {
        diagnostics.report(kBadEncoding, span_at(*file, nul), "this file holds a NUL byte, so it is not source text");
    } else if (stray.position != kNotFound) {
        diagnostics
            .report(kBadEncoding, span_at(*file, stray.position), "the byte 0x{:02X} is not valid UTF-8", stray.value)
            .label("shown here as Latin-1")
            .help(kSaveAsUtf8);
    } else {
        return file;
    }
    return nullptr;
}

}  // namespace umber::syntax
