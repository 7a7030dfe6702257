// Pointers, and the instructions that take them. A pointer is written only when something follows it, as one access
// chain from its root.
#include "backends/spirv/function_writer.h"

namespace umber::spirv {

using ir::InstId;
using ir::Op;

namespace {

/// Whether places of one type in these globals can share some of their bytes, yet not all. Null is a local variable.
bool may_overlap(const ir::Global* first, const ir::Global* second) {
    if (first == nullptr || second == nullptr || first->is_immutable() || second->is_immutable()) return false;
    if (first->layout == ir::Layout::None || second->layout == ir::Layout::None) return false;
    return first->space == ir::AddressSpace::Device || second->space == ir::AddressSpace::Device ||
           (first->is_aliased && second->is_aliased);
}

}  // namespace

FunctionWriter::Place FunctionWriter::temporary(ir::TypeId type) {
    kLocals.enforce(++variable_count_);
    declarations_.type(type);  // Even to hold a narrow scalar here counts as arithmetic.
    const Word pointer = declarations_.pointer_type(spv::StorageClassFunction, type, ir::Layout::None);
    const Word id = sections_.new_id();
    variables_.write(spv::OpVariable, {pointer, id, spv::StorageClassFunction});
    return Place(id, type);
}

/// Or a parameter that points to one.
Word FunctionWriter::local_variable(InstId variable) {
    if (ids_[variable] == 0) {
        const ir::Inst& inst = (*body_)[variable];
        ids_[variable] = temporary(module_.types[inst.type].element).root;
        name(ids_[variable], inst.name());
    }
    return ids_[variable];
}

FunctionWriter::Place FunctionWriter::root_place(ir::Value root) {
    if (const InstId local = root.inst())
        return Place(local_variable(local), module_.types[(*body_)[local].type].element);

    const ir::GlobalId id = root.global();
    if (!id) throw InternalError("a pointer that leads nowhere was left for the SPIR-V emitter");
    if (std::exchange(global_listed_by_[id], function_id_) != function_id_) uses_.globals.push_back(id);
    const ir::Global& global = module_.globals[id];
    // Device memory has no variable: its root comes from `at_address`.
    const Word variable = global.space == ir::AddressSpace::Device ? 0 : globals_.variable(id);
    Place place(variable, global.type);
    place.storage = globals_.storage_class(global.space);
    place.layout = global.layout;
    place.global = &global;
    const bool is_wrapped = global.layout != ir::Layout::None && !is_struct(module_.types[global.type]) &&
                            global.descriptors == ir::DescriptorCount::One;
    if (is_wrapped) place.indices.push_back(declarations_.u32(0));
    return place;
}

FunctionWriter::Place FunctionWriter::place_of(ir::Value pointer) {
    SmallVector<InstId> steps;
    ir::Value root = pointer;
    for (; root.inst() && ir::is_pointer_step((*body_)[root.inst()].op); root = body_->operands(root.inst())[0])
        steps.push_back(root.inst());
    Place place = root_place(root);
    if (root.global() && module_.globals[root.global()].descriptors != ir::DescriptorCount::One) {
        if (steps.empty())
            throw InternalError("an access to a whole array of descriptors was left for the SPIR-V emitter");
        enter_descriptor(place, root.global(), body_->operands(steps.back())[1]);
        steps.pop_back();
    }
    for (; !steps.empty(); steps.pop_back()) {
        const ir::Inst& step = (*body_)[steps.back()];
        if (step.op == Op::AtAddress) {
            place.root = ids_[steps.back()];
        } else if (step.op == Op::FieldPointer) {
            enter_field(place, step.immediate);
        } else {
            enter_element(place, operand(step, 1));
        }
    }
    return place;
}

void FunctionWriter::enter_field(Place& place, uint32_t field) {
    place.type = module_.types[place.type].fields[field].type;
    const uint32_t member = std::exchange(place.first_member, 0) + field;
    if (is_open_struct(module_.types[place.type])) {
        place.first_member = member;
    } else {
        place.indices.push_back(declarations_.u32(member));
    }
}

void FunctionWriter::enter_element(Place& place, Word index) const {
    place.type = module_.types[place.type].element;
    place.indices.push_back(index);
}

FunctionWriter::Place FunctionWriter::member(const Place& place, uint32_t index) {
    Place inner = place;
    if (is_struct(module_.types[place.type])) {
        enter_field(inner, index);
    } else {
        enter_element(inner, declarations_.u32(index));
    }
    return inner;
}

Word FunctionWriter::address(const Place& place) {
    if (place.indices.empty()) return place.root;
    const Word pointer = declarations_.pointer_type(place.storage, place.type, place.layout);
    const Word id = sections_.new_id();
    code_.write(spv::OpAccessChain, {pointer, id, place.root}, place.indices);
    return mark_if(place.is_non_uniform, id);
}

/// The address of `place`, which is where `pointer` leads. It is written once for all the uses that it dominates.
Word FunctionWriter::address(const Place& place, ir::Value pointer) {
    Reusable& known = pointer.inst() ? access_chains_[pointer.inst()] : reusable_globals_[pointer.global()];
    if (!can_reuse(known)) known = reusable(address(place));
    return known.id;
}

Word FunctionWriter::write_load(const ir::Inst& inst) {
    const ir::Value pointer = body_->operands(inst)[0];
    const Place place = place_of(pointer);
    return is_whole(place) ? load_whole(place, address(place, pointer)) : load(place);
}

void FunctionWriter::write_store(const ir::Inst& inst) {
    const ir::Value pointer = body_->operands(inst)[0], stored = body_->operands(inst)[1];
    const Place place = place_of(pointer);
    if (const InstId source = stored.inst();
        source && (*body_)[source].op == Op::Load && plan_.placement(source) == Placement::WithUser) {
        const Place from = place_of(body_->operands(source)[0]);
        return may_overlap(place.global, from.global) ? store(place, load(from)) : copy(place, from);
    }
    if (!is_whole(place)) return store_members(place, stored);
    const Word word = value(stored);
    store_whole(place, address(place, pointer), word);
}

void FunctionWriter::store_members(const Place& place, ir::Value stored) {
    const InstId id = stored.inst();
    if (!id || (*body_)[id].op != Op::Construct || plan_.placement(id) != Placement::WithUser) {
        return store(place, value(stored));
    }
    uint32_t index = 0;
    for (const ir::Value part : body_->operands(id)) store_members(member(place, index++), part);
}

Word FunctionWriter::at_address(const ir::Inst& inst) {
    const Word pointer = globals_.device_pointer_type(body_->operands(inst)[0].global());
    return instruction(spv::OpBitcast, pointer, {operand(inst, 1)});
}

Word FunctionWriter::array_length(const ir::Inst& inst) {
    const ir::Value array = body_->operands(inst)[0];
    const ir::TypeId contents = module_.contents_of(module_.globals[body_->root_of(array).global()]);
    uint32_t last_member = 0;
    for (const ir::Type* type = &module_.types[contents]; is_struct(*type);
         type = &module_.types[type->fields.back().type]) {
        last_member += size32(type->fields) - 1;
    }
    return typed(spv::OpArrayLength, inst, {block_address(array), last_member});
}

}  // namespace umber::spirv
