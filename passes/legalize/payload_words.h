// Loads and stores of any value at any byte offset in the words of a flattened enum.
#pragma once

#include "ir/builder.h"
#include "ir/layout.h"

namespace umber::passes {

/// Somewhere in the payloads of an enum in a buffer.
struct WordPlace {
    ir::Value words;   ///< Points to an array of `u32`, or in std140 of `uvec4`.
    ir::Value offset;  ///< In bytes.
    ir::Layout layout = ir::Layout::None;
};

class PayloadWords {
public:
    PayloadWords(ir::Builder& builder, ir::Layouts& layouts)
        : module_(builder.module()), builder_(builder), layouts_(layouts) {}

    /// The place of a member of the aggregate at `place`. A field's `index` is constant.
    WordPlace member(WordPlace place, ir::TypeId aggregate, ir::Value index);

    ir::Value load(WordPlace place, ir::TypeId type);
    /// Leaves the neighbouring bytes alone, even if other invocations write them meanwhile.
    void store(WordPlace place, ir::Value value);
    /// Stores the active payload of an enum, given the place at which its payloads start.
    void store_payload(WordPlace place, ir::Value value);

private:
    struct Pieces;

    ir::Value load_scalar(WordPlace place, ir::TypeId type);
    void store_words(WordPlace place, ir::Value value, uint64_t owned_bytes);
    void store_members(WordPlace place, ir::Value value);
    void gather(Pieces& pieces, ir::Value value, uint64_t offset);
    void store_bits(WordPlace place, ir::Value bits, uint32_t mask);
    ir::Value to_word(ir::Value scalar);
    ir::Value word_pointer(WordPlace place);
    ir::Value bit_shift(WordPlace place);
    WordPlace advance(WordPlace place, uint64_t bytes);
    ir::Value with(ir::Op op, ir::Value left, uint32_t right);

    ir::Module& module_;
    ir::Builder& builder_;
    ir::Layouts& layouts_;
};

}  // namespace umber::passes
