#include "passes/legalize/payload_words.h"

#include "passes/legalize/members.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kWordBytes = 4;
constexpr TypeId kU32 = TypeTable::kU32;

/// The bits that a scalar of at most 32 takes, from the lowest up. A bool takes a word.
uint32_t mask_of(const Type& scalar) { return scalar.bits == 0 ? UINT32_MAX : UINT32_MAX >> (32 - scalar.bits); }

}  // namespace

/// A value that starts on a word, taken apart for storing.
struct PayloadWords::Pieces {
    struct Word {
        Value bits;
        uint32_t mask = 0;  ///< Of the bits that belong to the value.
    };

    Layout layout;
    WordMap<Word> words;  ///< By their offset in bytes.
    /// Enums and long arrays, which need control flow, with their offsets.
    std::vector<std::pair<uint64_t, Value>> others;
};

WordPlace PayloadWords::member(WordPlace place, TypeId aggregate, Value index) {
    const TypeLayout layout = layouts_.of(aggregate, place.layout);
    if (!layout.offsets.empty()) return advance(place, layout.offsets[module_.constants[index.constant()].bits]);
    const Value distance = with(Op::Multiply, index, static_cast<uint32_t>(layout.stride));
    place.offset = builder_.binary(Op::Add, distance, place.offset);
    return place;
}

Value PayloadWords::load(WordPlace place, TypeId type) {
    if (module_.types[type].is_scalar()) return load_scalar(place, type);
    return assemble(builder_, type,
                    [&](Value index) { return load(member(place, type, index), member_type(module_, type, index)); });
}

Value PayloadWords::load_scalar(WordPlace place, TypeId type) {
    const Type& scalar = module_.types[type];
    Value word = builder_.load(word_pointer(place));
    if (type == kU32) return word;
    if (scalar.kind == TypeKind::Bool) return with(Op::NotEqual, word, 0);
    if (scalar.bits == 64) {
        const Value high = builder_.load(word_pointer(advance(place, kWordBytes)));
        word = builder_.emit(Op::Construct, module_.types.vector(kU32, 2), {word, high});
    }
    if (scalar.bits >= 32) return builder_.emit(Op::Bitcast, type, {word});
    word = builder_.binary(Op::ShiftRight, word, bit_shift(place));
    if (scalar.is_integer()) return builder_.emit(Op::Convert, type, {word});
    return builder_.extract(builder_.emit(Op::Bitcast, module_.types.vector(type, 2), {word}), 0);
}

void PayloadWords::store(WordPlace place, Value value) {
    if (module_.is_undefined(value)) return;
    const TypeId type = builder_.type_of(value);
    const TypeLayout layout = layouts_.of(type, place.layout);
    if (layout.alignment >= kWordBytes || module_.known_bits(place.offset).value_or(1) % kWordBytes == 0) {
        store_words(place, value, layout.size);
    } else if (module_.types[type].is_scalar()) {
        store_bits(place, to_word(value), mask_of(module_.types[type]));
    } else {
        store_members(place, value);
    }
}

void PayloadWords::store_payload(WordPlace place, Value value) {
    // An enum ends on a word, so a payload may clear the rest of its last one.
    for_active_payload(builder_, value, [&](Value payload) { store_words(place, payload, UINT64_MAX); });
}

/// `place` starts a word. Padding among the first `owned_bytes` may be cleared.
void PayloadWords::store_words(WordPlace place, Value value, uint64_t owned_bytes) {
    Pieces pieces{.layout = place.layout};
    gather(pieces, value, 0);
    for (const auto& [offset, word] : pieces.words) {
        if (offset + kWordBytes <= owned_bytes) {
            builder_.store(word_pointer(advance(place, offset)), word.bits);
        } else {
            store_bits(advance(place, offset), word.bits, word.mask);
        }
    }
    // These come last, since they may share a word with the above.
    for (const auto& [offset, other] : pieces.others) {
        const WordPlace start = advance(place, offset);
        const TypeId type = builder_.type_of(other);
        if (module_.types[type].kind == TypeKind::Enum) {
            builder_.store(word_pointer(start), builder_.extract(other, 0));
            store_payload(advance(start, layouts_.of(type, place.layout).alignment), other);
        } else {
            store_members(start, other);
        }
    }
}

void PayloadWords::store_members(WordPlace place, Value value) {
    const TypeId type = builder_.type_of(value);
    for_each_member(builder_, value, [&](Value index, Value part) { store(member(place, type, index), part); });
}

void PayloadWords::gather(Pieces& pieces, Value value, uint64_t offset) {
    if (module_.is_undefined(value)) return;  // It would spoil whatever shares its word.
    const TypeId type = builder_.type_of(value);
    const Type& shape = module_.types[type];
    if (shape.kind == TypeKind::Enum || is_long_array(shape)) {
        pieces.others.emplace_back(offset, value);
    } else if (!shape.is_scalar()) {
        const TypeLayout layout = layouts_.of(type, pieces.layout);
        for (uint32_t index = 0; index < module_.types.member_count(type); ++index) {
            const uint64_t distance = layout.offsets.empty() ? index * layout.stride : layout.offsets[index];
            gather(pieces, builder_.extract(value, index), offset + distance);
        }
    } else if (shape.bits == 64) {
        gather(pieces, builder_.emit(Op::Bitcast, module_.types.vector(kU32, 2), {value}), offset);
    } else {
        const auto shift = static_cast<uint32_t>(offset % kWordBytes * 8);
        const Value bits = with(Op::ShiftLeft, to_word(value), shift);
        Pieces::Word& word = pieces.words[offset - offset % kWordBytes];
        word.bits = word.bits ? builder_.binary(Op::Or, word.bits, bits) : bits;
        word.mask |= mask_of(shape) << shift;
    }
}

/// Replaces part of a word. Another invocation may be doing the same to another part, hence the atomics.
void PayloadWords::store_bits(WordPlace place, Value bits, uint32_t mask) {
    const Value pointer = word_pointer(place);
    const Value shift = bit_shift(place);
    const Value kept = builder_.unary(Op::Not, builder_.binary(Op::ShiftLeft, module_.u32(mask), shift));
    builder_.emit(Op::AtomicAnd, kU32, {pointer, kept});
    builder_.emit(Op::AtomicOr, kU32, {pointer, builder_.binary(Op::ShiftLeft, bits, shift)});
}

/// The bits of a scalar of at most 32, extended with zeros.
Value PayloadWords::to_word(Value scalar) {
    const TypeId type = builder_.type_of(scalar);
    const Type& shape = module_.types[type];
    if (type == kU32) return scalar;
    if (shape.kind == TypeKind::Bool) return builder_.select(scalar, module_.u32(1), module_.u32(0));
    if (shape.bits == 32) return builder_.emit(Op::Bitcast, kU32, {scalar});
    if (shape.kind == TypeKind::Float) {
        const Value pair = builder_.emit(Op::Construct, module_.types.vector(type, 2), {scalar, module_.zero(type)});
        return builder_.emit(Op::Bitcast, kU32, {pair});
    }
    const Value extended = builder_.emit(Op::Convert, kU32, {scalar});
    return shape.kind == TypeKind::Signed ? with(Op::And, extended, mask_of(shape)) : extended;
}

Value PayloadWords::word_pointer(WordPlace place) {
    const Value word = with(Op::ShiftRight, place.offset, 2);
    if (place.layout != Layout::Std140) return builder_.element_pointer(place.words, word);
    const Value four_words = builder_.element_pointer(place.words, with(Op::ShiftRight, word, 2));
    return builder_.element_pointer(four_words, with(Op::And, word, 3));
}

Value PayloadWords::bit_shift(WordPlace place) {
    return with(Op::Multiply, with(Op::And, place.offset, kWordBytes - 1), 8);
}

WordPlace PayloadWords::advance(WordPlace place, uint64_t bytes) {
    place.offset = with(Op::Add, place.offset, static_cast<uint32_t>(bytes));
    return place;
}

Value PayloadWords::with(Op op, Value left, uint32_t right) { return builder_.binary(op, left, module_.u32(right)); }

}  // namespace umber::passes
