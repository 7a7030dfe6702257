// A run of encoded instructions.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <spirv/unified1/spirv.hpp>
#include <string_view>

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

/// A literal string is its bytes and a NUL, packed into words from the low end.
constexpr size_t words_for(std::string_view text) { return text.size() / sizeof(Word) + 1; }

inline void pack_text(std::string_view text, Word* words) {
    static_assert(std::endian::native == std::endian::little);
    words[words_for(text) - 1] = 0;
    if (!text.empty()) std::memcpy(words, text.data(), text.size());
}

inline void append_text(WordList& words, std::string_view text) {
    const size_t first = words.size();
    words.resize(first + words_for(text));
    pack_text(text, &words[first]);
}

/// Unlike a vector, it makes room for a whole instruction at once, and does not clear that first.
class Words {
public:
    /// Starts an instruction, and gives the place where the caller must put its operands before any other call.
    Word* begin_instruction(spv::Op op, size_t operand_count) {
        kInstructionWords.enforce(1 + operand_count);
        Word* const words = extend(1 + operand_count);
        words[0] = static_cast<Word>(1 + operand_count) << spv::WordCountShift | op;
        return words + 1;
    }

    void write(spv::Op op) { begin_instruction(op, 0); }
    void write(spv::Op op, Operands operands) { put(operands, begin_instruction(op, operands.size())); }
    /// For operands in braces, whose count is known when this is compiled.
    template <size_t N>
    void write(spv::Op op, const Word (&head)[N], Operands tail = {}) {
        Word* const words = begin_instruction(op, N + tail.size());
        std::memcpy(words, head, sizeof(head));
        put(tail, words + N);
    }

    void write_text(spv::Op op, Operands head, std::string_view text) {
        Word* const words = begin_instruction(op, head.size() + words_for(text));
        put(head, words);
        pack_text(text, words + head.size());
    }

    void append(List<Word> words) { std::ranges::copy(words, extend(words.size())); }
    void append(const Words& other) { append(other.all()); }
    void reserve(size_t count) {
        if (count > capacity_) grow(count);
    }
    void clear() { size_ = 0; }
    size_t size() const { return size_; }
    Word& operator[](size_t at) { return words_[at]; }
    List<Word> all() const { return {words_.get(), size_}; }

private:
    /// There are too few for `memcpy` to pay.
    static void put(Operands operands, Word* words) {
        for (const Word word : operands) *words++ = word;
    }
    Word* extend(size_t count) {
        reserve(size_ + count);
        size_ += count;
        return words_.get() + (size_ - count);
    }
    void grow(size_t needed);

    std::unique_ptr<Word[]> words_;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

}  // namespace umber::spirv
