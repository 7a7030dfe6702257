// Loads and stores of any value at any byte offset in an array of words: the payloads of a flattened enum, or a whole
// block that a target cannot declare.
#pragma once

#include "ir/builder.h"
#include "ir/layout.h"

namespace umber::passes {

/// The bits of a scalar of at most 32, extended with zeros.
ir::Value to_word(ir::Builder& builder, ir::Value scalar);
/// The bits of a scalar of 64, as a `uvec2` with the low word first.
ir::Value to_word_pair(ir::Builder& builder, ir::Value scalar);
/// The scalar that the lowest bits of `word` hold.
ir::Value from_word(ir::Builder& builder, ir::Value word, ir::TypeId type);

/// Whole elements are counted apart from bytes, so that the place within an element is mostly a constant.
struct WordPlace {
    ir::Value words;    ///< Points to an array of `u32`, or of vectors of them.
    ir::Value element;  ///< An index into it.
    ir::Value offset;   ///< In bytes, from that element.
    /// That of the data, whatever the layout of the words.
    ir::Layout layout = ir::Layout::None;

    static WordPlace start(ir::Module& module, ir::Value words, ir::Layout layout) {
        return {words, module.u32(0), module.u32(0), layout};
    }
};

class BufferWords {
public:
    BufferWords(ir::Builder& builder, ir::Layouts& layouts)
        : module_(builder.module()), builder_(builder), layouts_(layouts) {}

    /// The place of a member of the aggregate at `place`. A field's `index` is constant.
    WordPlace member(WordPlace place, ir::TypeId aggregate, ir::Value index);

    ir::Value load(WordPlace place, ir::TypeId type);
    /// Leaves the neighbouring bytes alone, even if other invocations write them meanwhile.
    void store(WordPlace place, ir::Value value);
    /// Stores the active payload of an enum, given the place at which its payloads start.
    void store_payload(WordPlace place, ir::Value value);
    /// Any atomic op on a `u32` or an `i32`. `values` are its operands after the pointer.
    ir::Value atomic(WordPlace place, ir::Op op, ir::TypeId type, List<ir::Value> values);
    /// How many elements of the unsized `array` at `place` the words have room for.
    ir::Value length(WordPlace place, ir::TypeId array);

private:
    struct Pieces;

    ir::Value load_from_one_element(WordPlace place, ir::TypeId type);
    ir::Value load_scalar(WordPlace place, ir::TypeId type);
    void store_words(WordPlace place, ir::Value value, uint64_t owned_bytes);
    void store_members(WordPlace place, ir::Value value);
    void gather(Pieces& pieces, ir::Value value, uint64_t offset);
    void store_bits(WordPlace place, ir::Value bits, uint32_t mask);
    ir::Value signed_extreme(ir::Value pointer, ir::Op op, ir::Value value);
    uint32_t element_bytes(WordPlace place) const;
    ir::Value element_at(WordPlace place);
    ir::Value word_pointer(WordPlace place);
    ir::Value bit_shift(WordPlace place);
    WordPlace advance(WordPlace place, uint64_t bytes);
    ir::Value with(ir::Op op, ir::Value left, uint32_t right);

    ir::Module& module_;
    ir::Builder& builder_;
    ir::Layouts& layouts_;
};

}  // namespace umber::passes
