// A run of encoded instructions.
#pragma once

#include <initializer_list>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

#include "backends/spirv/limits.h"
#include "ir/support/arena.h"
#include "ir/support/small_vector.h"

namespace umber::spirv {

/// An id, a literal or an enumerant. No id is 0, so 0 stands for "none".
using Word = uint32_t;
using WordList = SmallVector<Word, 16>;

/// Operands that are either spelled out in braces or held elsewhere. Only ever a parameter.
struct Operands : List<Word> {
    Operands() = default;
    // NOLINTBEGIN(google-explicit-constructor): each of these is a list of operands.
    Operands(std::initializer_list<Word> words) : List<Word>(words.begin(), words.size()) {}
    template <size_t N>
    Operands(const SmallVector<Word, N>& words) : List<Word>(words.data(), words.size()) {}
    // NOLINTEND(google-explicit-constructor)
};

/// Appends a literal string: its bytes and a NUL, packed into words from the low end.
inline void append_text(WordList& words, std::string_view text) {
    const size_t first = words.size();
    words.resize(first + text.size() / 4 + 1);
    for (size_t at = 0; at < text.size(); ++at) {
        words[first + at / 4] |= Word{static_cast<uint8_t>(text[at])} << (8 * (at % 4));
    }
}

class Words {
public:
    void write(spv::Op op, Operands head = {}, Operands tail = {}) {
        const size_t count = 1 + head.size() + tail.size();
        kInstructionWords.enforce(count);
        words_.push_back(static_cast<Word>(count) << spv::WordCountShift | op);
        for (const Word word : head) words_.push_back(word);
        for (const Word word : tail) words_.push_back(word);
    }

    void write_text(spv::Op op, Operands head, std::string_view text) {
        WordList tail;
        append_text(tail, text);
        write(op, head, tail);
    }

    void append(List<Word> words) { words_.insert(words_.end(), words.begin(), words.end()); }
    void append(const Words& other) { append(other.all()); }
    void reserve(size_t count) { words_.reserve(count); }
    void clear() { words_.clear(); }
    size_t size() const { return words_.size(); }
    Word& operator[](size_t at) { return words_[at]; }
    List<Word> all() const { return words_; }

private:
    std::vector<Word> words_;
};

}  // namespace umber::spirv
