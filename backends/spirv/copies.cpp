// Moving values in and out of memory. A struct or array in a buffer has another SPIR-V type than the same one as a
// value, and its bools are integers, so it moves leaf by leaf. A long array does so in a loop, by way of a local
// variable, since a value cannot be indexed at run time.
#include "backends/spirv/function_writer.h"

namespace umber::spirv {
namespace {

/// Past about this many leaves, a loop is shorter than the straight code.
constexpr uint32_t kMostUnrolledLeaves = 8;

/// Exact up to `kMostUnrolledLeaves`; beyond that, just something larger.
uint32_t count_leaves(const ir::TypeTable& types, ir::TypeId id) {
    const ir::Type& type = types[id];
    if (is_leaf(type)) return 1;
    uint32_t leaves = 0;
    for (uint32_t index = 0; index < types.member_count(id) && leaves <= kMostUnrolledLeaves; ++index) {
        leaves += count_leaves(types, types.member(id, index));
    }
    return leaves;
}

}  // namespace

/// Whether one instruction can load or store all of `place`.
bool FunctionWriter::is_whole(const Place& place) const {
    return place.layout == ir::Layout::None || is_leaf(module_.types[place.type]);
}

bool FunctionWriter::needs_loop(ir::TypeId type) const {
    return module_.types[type].kind == ir::TypeKind::Array && count_leaves(module_.types, type) > kMostUnrolledLeaves;
}

Word FunctionWriter::load_whole(const Place& place, Word address) {
    const WordList options = access_operands(place, false);
    const Word stored = declarations_.stored_type(place.type, place.layout), loaded = sections_.new_id();
    code_.write(spv::OpLoad, {stored, loaded, address}, options);
    if (place.layout == ir::Layout::None) return loaded;
    const Numeric type = numeric(place.type);
    if (!type.is_bool()) return loaded;
    const Word zero = declarations_.constant(type.unsigned_integers(32), 0);
    return instruction(spv::OpINotEqual, declarations_.type(type), {loaded, zero});
}

void FunctionWriter::store_whole(const Place& place, Word address, Word value) {
    if (place.layout != ir::Layout::None && numeric(place.type).is_bool()) {
        value = bool_to_number(value, numeric(place.type).unsigned_integers(32));
    }
    code_.write(spv::OpStore, {address, value}, access_operands(place, true));
}

Word FunctionWriter::load(const Place& place) {
    if (is_whole(place)) return load_whole(place, address(place));
    if (needs_loop(place.type)) {
        const Place local = temporary(place.type);
        copy(local, place);
        return load(local);
    }
    WordList members;
    for (uint32_t index = 0; index < module_.types.member_count(place.type); ++index) {
        members.push_back(load(member(place, index)));
    }
    return instruction(spv::OpCompositeConstruct, declarations_.type(place.type), members);
}

void FunctionWriter::store(const Place& place, Word value) {
    if (is_whole(place)) return store_whole(place, address(place), value);
    if (needs_loop(place.type)) {
        const Place local = temporary(place.type);
        store(local, value);
        return copy(place, local);
    }
    for (uint32_t index = 0; index < module_.types.member_count(place.type); ++index) {
        const Place inner = member(place, index);
        store(inner, instruction(spv::OpCompositeExtract, declarations_.type(inner.type), {value, index}));
    }
}

/// The two places are either the same or apart, so the order of the leaves does not matter.
void FunctionWriter::copy(const Place& target, const Place& source) {
    // Vulkan's GLSL cannot assign an array whose length is specialized.
    const bool is_taken_apart = sections_.is_for_text && module_.types[target.type].is_specialized;
    if (is_whole(target) && is_whole(source) && !is_taken_apart) return store(target, load(source));
    if (needs_loop(target.type) || module_.types[target.type].spec_length) {
        const CountedLoop loop = begin_counted_loop(declarations_.array_length(module_.types[target.type]));
        Place target_element = target, source_element = source;
        enter_element(target_element, loop.index);
        enter_element(source_element, loop.index);
        copy(target_element, source_element);
        return end_counted_loop(loop);
    }
    for (uint32_t index = 0; index < module_.types.member_count(target.type); ++index) {
        const Place inner = member(target, index);
        copy(inner, member(source, index));
    }
}

}  // namespace umber::spirv
