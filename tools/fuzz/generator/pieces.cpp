#include "tools/fuzz/generator/pieces.h"

#include <algorithm>
#include <vector>

#include "ir/support/format.h"

namespace umber::fuzz {
namespace {

// A piece is written as: kOpen text kOr simplest kClose.
constexpr char kOpen = '\x01';
constexpr char kOr = '\x02';
constexpr char kClose = '\x03';

struct Piece {
    size_t start = 0;
    size_t end = 0;
    std::string_view simplest;
};

Piece piece_at(std::string_view marked, size_t start) {
    size_t middle = start;
    for (int depth = 1; depth > 0;) {
        ++middle;
        depth += (marked[middle] == kOpen) - (marked[middle] == kOr);
    }
    const size_t close = marked.find(kClose, middle);
    return {start, close + 1, marked.substr(middle + 1, close - middle - 1)};
}

/// The simplest text, then the outermost inner pieces that could take the place of this one.
std::vector<std::string_view> replacements(std::string_view marked, const Piece& outer) {
    std::vector<std::string_view> found{outer.simplest};
    for (size_t at = marked.find(kOpen, outer.start + 1); at < outer.end; at = marked.find(kOpen, at + 1)) {
        const Piece inner = piece_at(marked, at);
        if (inner.simplest != outer.simplest) continue;
        found.push_back(marked.substr(at, inner.end - at));
        at = inner.end - 1;
    }
    return found;
}

std::string indent(std::string_view text) {
    std::string indented;
    size_t depth = 0;
    for (size_t start = 0; start < text.size();) {
        const size_t end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        indented += std::string(4 * (depth - line.starts_with('}')), ' ') + std::string(line) + '\n';
        depth += static_cast<size_t>(std::ranges::count(line, '{') - std::ranges::count(line, '}'));
        start = end + 1;
    }
    return indented;
}

}  // namespace

std::string piece(std::string_view text, std::string_view simplest) {
    return format("{}{}{}{}{}", kOpen, text, kOr, simplest, kClose);
}

std::string plain_text(std::string_view marked) {
    std::string text;
    for (size_t at = 0; at < marked.size(); ++at) {
        if (marked[at] == kOr) {
            at = marked.find(kClose, at);
        } else if (marked[at] != kOpen) {
            text += marked[at];
        }
    }
    return indent(text);
}

std::string shrink(std::string marked, const std::function<bool(const std::string& marked)>& still_fails) {
    const auto simplify = [&](size_t start) {
        const Piece outer = piece_at(marked, start);
        for (const std::string_view replacement : replacements(marked, outer)) {
            std::string candidate = marked.substr(0, start) + std::string(replacement) + marked.substr(outer.end);
            if (!still_fails(candidate)) continue;
            marked = std::move(candidate);
            return true;
        }
        return false;
    };
    // A declaration can go only after its uses, hence the rounds.
    for (size_t size_before = 0; size_before != marked.size();) {
        size_before = marked.size();
        for (size_t at = marked.find(kOpen); at != marked.npos; at = marked.find(kOpen, at)) {
            if (!simplify(at)) ++at;
        }
    }
    return marked;
}

}  // namespace umber::fuzz
