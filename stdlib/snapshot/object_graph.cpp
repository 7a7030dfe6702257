#include "stdlib/snapshot/object_graph.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "ir/support/diagnostics.h"

namespace umber::snapshot {
namespace {

constexpr size_t kWordBytes = sizeof(uint64_t);
static_assert(kWordBytes == sizeof(void*));

uint64_t word_at(const Recording& recording, size_t offset) {
    uint64_t word = 0;
    std::memcpy(&word, &recording.bytes[offset], sizeof(word));
    return word;
}

uint64_t common_bytes(uint64_t first, uint64_t second) {
    for (uint64_t byte = 0xff; byte != 0; byte <<= 8) {
        if (((first ^ second) & byte) != 0) first &= ~byte;
    }
    return first;
}

class ObjectFinder {
public:
    ObjectFinder(const Recording& first, const Recording& second)
        : first_(first),
          second_(second),
          blocks_(first.blocks),
          is_reached_(blocks_.size()),
          object_of_block_(blocks_.size()) {}

    ObjectGraph run() {
        const size_t root = block_at(first_.root).value();
        reach_from(root);
        std::vector<size_t> kept{root};
        for (size_t i = 0; i < blocks_.size(); ++i) {
            if (!is_reached_[i] || i == root) continue;
            object_of_block_[i] = static_cast<uint32_t>(kept.size());
            kept.push_back(i);
        }

        ObjectGraph graph;
        for (const size_t block : kept) {
            Object& object = graph.emplace_back();
            for (size_t at = blocks_[block].offset; at < blocks_[block].end(); at += kWordBytes) {
                object.push_back(classify(at));
            }
        }
        return graph;
    }

private:
    Word classify(size_t offset) const {
        const std::optional<size_t> target = target_of(offset);
        if (!target) return {common_bytes(word_at(first_, offset), word_at(second_, offset))};
        const std::optional<size_t> block = block_at(*target);
        // One into freed memory is left over in some padding.
        return block ? Word{*target - blocks_[*block].offset, object_of_block_[*block]} : Word{0};
    }

    /// The offset that the word at `offset` points to, if it is a pointer.
    std::optional<size_t> target_of(size_t offset) const {
        const uint64_t target = word_at(first_, offset) - first_.address();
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
            for (size_t at = block.offset; at < block.end(); at += kWordBytes) {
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
    std::vector<uint32_t> object_of_block_;
};

}  // namespace

ObjectGraph find_objects(const Recording& first, const Recording& second) {
    if (first.blocks != second.blocks || first.root != second.root) {
        throw InternalError("two checks of the standard library allocated differently\n");
    }
    return ObjectFinder(first, second).run();
}

}  // namespace umber::snapshot
