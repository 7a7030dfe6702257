#include "stdlib/snapshot/compact.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "ir/support/diagnostics.h"

namespace umber::snapshot {
namespace {

using Word = uint64_t;
static_assert(sizeof(Word) == sizeof(void*));

Word word_at(const Recording& recording, size_t offset) {
    Word word = 0;
    std::memcpy(&word, &recording.bytes[offset], sizeof(word));
    return word;
}

Word common_bytes(Word first, Word second) {
    for (Word byte = 0xff; byte != 0; byte <<= 8) {
        if (((first ^ second) & byte) != 0) first &= ~byte;
    }
    return first;
}

class Compactor {
public:
    Compactor(const Recording& first, const Recording& second)
        : first_(first), second_(second), blocks_(first.blocks), is_reached_(blocks_.size()) {}

    Image run() {
        const size_t root = block_at(first_.root).value();
        reach_from(root);
        std::vector<size_t> new_offsets(blocks_.size());
        size_t size = 0;
        for (size_t i = 0; i < blocks_.size(); ++i) {
            new_offsets[i] = size;
            if (is_reached_[i]) size += (blocks_[i].size + sizeof(Word) - 1) / sizeof(Word) * sizeof(Word);
        }

        Image image{.root = new_offsets[root] / sizeof(Word)};
        for (size_t i = 0; i < blocks_.size(); ++i) {
            for (size_t at = blocks_[i].offset; is_reached_[i] && at < blocks_[i].end(); at += sizeof(Word)) {
                const std::optional<size_t> target = target_of(at);
                // One into freed memory is left over in some padding.
                const std::optional<size_t> block = target ? block_at(*target) : std::nullopt;
                image.is_pointer.push_back(block.has_value());
                image.words.push_back(block    ? new_offsets[*block] + (*target - blocks_[*block].offset)
                                      : target ? 0
                                               : common_bytes(word_at(first_, at), word_at(second_, at)));
            }
        }
        return image;
    }

private:
    /// The offset that the word at `offset` points to, if it is a pointer.
    std::optional<size_t> target_of(size_t offset) const {
        const Word target = word_at(first_, offset) - first_.address();
        const bool is_pointer = target <= first_.bytes.size() && target == word_at(second_, offset) - second_.address();
        return is_pointer ? std::optional(target) : std::nullopt;
    }

    /// A block's end counts as its own: the next starts only after a header.
    std::optional<size_t> block_at(size_t offset) const {
        const auto after = std::ranges::upper_bound(blocks_, offset, {}, &Block::offset);
        if (after == blocks_.begin() || offset > std::prev(after)->end()) return std::nullopt;
        return static_cast<size_t>(after - blocks_.begin()) - 1;
    }

    void reach_from(size_t root) {
        is_reached_[root] = true;
        for (std::vector<size_t> waiting{root}; !waiting.empty();) {
            const Block block = blocks_[waiting.back()];
            waiting.pop_back();
            for (size_t at = block.offset; at < block.end(); at += sizeof(Word)) {
                const std::optional<size_t> target = target_of(at);
                const std::optional<size_t> next = target ? block_at(*target) : std::nullopt;
                if (!next || is_reached_[*next]) continue;
                is_reached_[*next] = true;
                waiting.push_back(*next);
            }
        }
    }

    const Recording& first_;
    const Recording& second_;
    const std::vector<Block>& blocks_;
    std::vector<bool> is_reached_;
};

}  // namespace

Image compact(const Recording& first, const Recording& second) {
    if (first.blocks != second.blocks || first.root != second.root) {
        throw InternalError("two checks of the standard library allocated differently\n");
    }
    return Compactor(first, second).run();
}

}  // namespace umber::snapshot
