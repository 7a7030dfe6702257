#include "passes/legalize/buffer_words.h"

#include "ir/support/diagnostics.h"
#include "passes/legalize/members.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kWordBytes = 4;
constexpr TypeId kU32 = TypeTable::kU32;

/// The bits that a scalar of at most 32 takes, from the lowest up. A bool takes a word.
uint32_t mask_of(const Type& scalar) { return scalar.bits == 0 ? UINT32_MAX : UINT32_MAX >> (32 - scalar.bits); }

/// GLSL and HLSL pack two words into a `u64`, but not into an `i64`.
TypeId without_sign(TypeTable& types, TypeId wide) {
    return types[wide].is_integer() ? types.integer(64, false) : wide;
}

}  // namespace

Value to_word(Builder& builder, Value scalar) {
    Module& module = builder.module();
    const TypeId type = builder.type_of(scalar);
    const Type& shape = module.types[type];
    if (shape.kind == TypeKind::Bool) return builder.select(scalar, module.u32(1), module.u32(0));
    if (shape.bits == 32) return builder.emit(Op::Bitcast, kU32, {scalar});
    if (shape.kind == TypeKind::Float) {
        const Value pair = builder.emit(Op::Construct, module.types.vector(type, 2), {scalar, module.zero(type)});
        return builder.emit(Op::Bitcast, kU32, {pair});
    }
    const Value extended = builder.emit(Op::Convert, kU32, {scalar});
    return shape.kind == TypeKind::Signed ? builder.binary(Op::And, extended, module.u32(mask_of(shape))) : extended;
}

Value to_word_pair(Builder& builder, Value scalar) {
    TypeTable& types = builder.module().types;
    const Value bits = builder.emit(Op::Convert, without_sign(types, builder.type_of(scalar)), {scalar});
    return builder.emit(Op::Bitcast, types.vector(kU32, 2), {bits});
}

Value from_word(Builder& builder, Value word, TypeId type) {
    Module& module = builder.module();
    const Type& shape = module.types[type];
    if (shape.kind == TypeKind::Bool) return builder.binary(Op::NotEqual, word, module.u32(0));
    if (shape.bits == 32) return builder.emit(Op::Bitcast, type, {word});
    if (shape.is_integer()) return builder.emit(Op::Convert, type, {word});
    return builder.extract(builder.emit(Op::Bitcast, module.types.vector(type, 2), {word}), 0);
}

/// A value that starts on a word, taken apart for storing.
struct BufferWords::Pieces {
    struct Word {
        Value bits;
        uint32_t mask = 0;  ///< Of the bits that belong to the value.
    };

    Layout layout;
    WordMap<Word> words;  ///< By their offset in bytes.
    /// Enums and long arrays, which need control flow, with their offsets.
    std::vector<std::pair<uint64_t, Value>> others;
};

WordPlace BufferWords::member(WordPlace place, TypeId aggregate, Value index) {
    const TypeLayout layout = layouts_.of(aggregate, place.layout);
    if (!layout.offsets.empty()) return advance(place, layout.offsets[module_.constants[index.constant()].bits]);
    const auto stride = static_cast<uint32_t>(layout.stride);
    if (const uint32_t bytes = element_bytes(place); stride % bytes == 0) {
        place.element = builder_.binary(Op::Add, place.element, with(Op::Multiply, index, stride / bytes));
    } else {
        place.offset = builder_.binary(Op::Add, with(Op::Multiply, index, stride), place.offset);
    }
    return place;
}

Value BufferWords::load(WordPlace place, TypeId type) {
    if (const Value lanes = load_from_one_element(place, type)) return lanes;
    if (module_.types[type].is_scalar()) return load_scalar(place, type);
    return assemble(builder_, type,
                    [&](Value index) { return load(member(place, type, index), member_type(module_, type, index)); });
}

/// Takes a 32-bit scalar or vector out of a vector of words, whose load its neighbours then share. None if it is not
/// that simple, or if another invocation might be writing those neighbours.
Value BufferWords::load_from_one_element(WordPlace place, TypeId type) {
    TypeTable& types = module_.types;
    const uint32_t bytes = element_bytes(place), lanes = types.lanes(type);
    const std::optional<uint64_t> offset = module_.known_bits(place.offset);
    if (bytes == kWordBytes || !offset || *offset % bytes + uint64_t{lanes} * kWordBytes > bytes) return {};
    if (!types[type].is_scalar_or_vector() || types[type].is_address || types[types.scalar_of(type)].bits != 32)
        return {};
    const GlobalId buffer = builder_.body().root_of(place.words).global();
    if (!buffer || !module_.globals[buffer].is_immutable()) return {};

    const Value words = builder_.load(element_at(place));
    const Value all = builder_.emit(Op::Bitcast, types.vector(types.scalar_of(type), bytes / kWordBytes), {words});
    const auto first = static_cast<uint32_t>(*offset % bytes / kWordBytes);
    if (lanes == 1) return builder_.extract(all, first);
    uint32_t chosen = 0;
    for (uint32_t lane = 0; lane < lanes; ++lane) chosen |= shuffle_bits(lane, first + lane);
    return builder_.emit(Op::Shuffle, type, {all, all}, chosen);
}

Value BufferWords::load_scalar(WordPlace place, TypeId type) {
    const uint32_t bits = module_.types[type].bits;
    Value word = builder_.load(word_pointer(place));
    if (bits == 64) {
        const Value high = builder_.load(word_pointer(advance(place, kWordBytes)));
        const Value pair = builder_.emit(Op::Construct, module_.types.vector(kU32, 2), {word, high});
        return builder_.emit(Op::Convert, type,
                             {builder_.emit(Op::Bitcast, without_sign(module_.types, type), {pair})});
    }
    if (bits == 8 || bits == 16) word = builder_.binary(Op::ShiftRight, word, bit_shift(place));
    return from_word(builder_, word, type);
}

void BufferWords::store(WordPlace place, Value value) {
    if (module_.is_undefined(value)) return;
    const TypeId type = builder_.type_of(value);
    const TypeLayout layout = layouts_.of(type, place.layout);
    if (layout.alignment >= kWordBytes || module_.known_bits(place.offset).value_or(1) % kWordBytes == 0) {
        store_words(place, value, layout.size);
    } else if (module_.types[type].is_scalar()) {
        store_bits(place, to_word(builder_, value), mask_of(module_.types[type]));
    } else {
        store_members(place, value);
    }
}

void BufferWords::store_payload(WordPlace place, Value value) {
    // An enum ends on a word, so a payload may clear the rest of its last one.
    for_active_payload(builder_, value, [&](Value payload) { store_words(place, payload, UINT64_MAX); });
}

/// `place` starts a word. Padding among the first `owned_bytes` may be cleared.
void BufferWords::store_words(WordPlace place, Value value, uint64_t owned_bytes) {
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

void BufferWords::store_members(WordPlace place, Value value) {
    const TypeId type = builder_.type_of(value);
    for_each_member(builder_, value, [&](Value index, Value part) { store(member(place, type, index), part); });
}

void BufferWords::gather(Pieces& pieces, Value value, uint64_t offset) {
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
        gather(pieces, to_word_pair(builder_, value), offset);
    } else {
        const auto shift = static_cast<uint32_t>(offset % kWordBytes * 8);
        const Value bits = with(Op::ShiftLeft, to_word(builder_, value), shift);
        Pieces::Word& word = pieces.words[offset - offset % kWordBytes];
        word.bits = word.bits ? builder_.binary(Op::Or, word.bits, bits) : bits;
        word.mask |= mask_of(shape) << shift;
    }
}

/// Replaces part of a word. Another invocation may be doing the same to another part, hence the atomics.
void BufferWords::store_bits(WordPlace place, Value bits, uint32_t mask) {
    const Value pointer = word_pointer(place);
    const Value shift = bit_shift(place);
    const Value kept = builder_.unary(Op::Not, builder_.binary(Op::ShiftLeft, module_.u32(mask), shift));
    builder_.emit(Op::AtomicAnd, kU32, {pointer, kept});
    builder_.emit(Op::AtomicOr, kU32, {pointer, builder_.binary(Op::ShiftLeft, bits, shift)});
}

Value BufferWords::atomic(WordPlace place, Op op, TypeId type, List<Value> values) {
    if (module_.types[type].bits != 32) throw InternalError("a 64-bit atomic cannot be split into words");
    Values operands{word_pointer(place)};
    if (type != kU32 && (op == Op::AtomicMin || op == Op::AtomicMax)) {
        return signed_extreme(operands[0], op == Op::AtomicMin ? Op::Min : Op::Max, values[0]);
    }
    for (const Value value : values) operands.push_back(to_word(builder_, value));
    if (op == Op::AtomicStore) return builder_.emit(op, TypeTable::kVoid, operands);
    return from_word(builder_, builder_.emit(op, kU32, operands), type);
}

/// An atomic compares as the type of its memory does, so a signed `Min` or `Max` of a word takes a loop.
Value BufferWords::signed_extreme(Value pointer, Op op, Value value) {
    Values expected;
    const Label loop = builder_.begin_loop(Values{builder_.emit(Op::AtomicLoad, kU32, {pointer})}, expected);
    const Value old = from_word(builder_, expected[0], TypeTable::kI32);
    const Value wanted = to_word(builder_, builder_.binary(op, old, value));
    const Value found = builder_.emit(Op::AtomicCompareExchange, kU32, {pointer, expected[0], wanted});
    builder_.begin_if(builder_.binary(Op::Equal, found, expected[0]));
    builder_.break_to(loop, Values{old});
    builder_.end();
    builder_.continue_to(loop, Values{found});
    return builder_.end()[0];
}

Value BufferWords::length(WordPlace place, TypeId array) {
    const auto stride = static_cast<uint32_t>(layouts_.of(array, place.layout).stride);
    const auto start = static_cast<uint32_t>(module_.constants[place.offset.constant()].bits);
    // Counted in words where possible, since the bytes of the largest buffer would overflow.
    const uint32_t unit = (stride | start) % kWordBytes == 0 ? kWordBytes : 1;
    const Value size = with(Op::Multiply, builder_.emit(Op::ArrayLength, kU32, {place.words}), kWordBytes / unit);
    const Value room = start == 0 ? size : with(Op::Subtract, with(Op::Max, size, start / unit), start / unit);
    return with(Op::Divide, room, stride / unit);
}

uint32_t BufferWords::element_bytes(WordPlace place) const {
    const TypeTable& types = module_.types;
    const TypeId array = types[builder_.type_of(place.words)].element;
    return kWordBytes * types.lanes(types[array].element);
}

Value BufferWords::element_at(WordPlace place) {
    const Value index = builder_.binary(Op::Add, place.element, with(Op::Divide, place.offset, element_bytes(place)));
    return builder_.element_pointer(place.words, index);
}

Value BufferWords::word_pointer(WordPlace place) {
    const uint32_t bytes = element_bytes(place);
    const Value element = element_at(place);
    if (bytes == kWordBytes) return element;
    return builder_.element_pointer(element,
                                    with(Op::And, with(Op::Divide, place.offset, kWordBytes), bytes / kWordBytes - 1));
}

Value BufferWords::bit_shift(WordPlace place) {
    return with(Op::Multiply, with(Op::And, place.offset, kWordBytes - 1), 8);
}

WordPlace BufferWords::advance(WordPlace place, uint64_t bytes) {
    place.offset = with(Op::Add, place.offset, static_cast<uint32_t>(bytes));
    return place;
}

Value BufferWords::with(Op op, Value left, uint32_t right) { return builder_.binary(op, left, module_.u32(right)); }

}  // namespace umber::passes
