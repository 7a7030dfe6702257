#include "frontend/lower/registers.h"

namespace umber::lower {

RegisterId Registers::add(ir::Value value, Symbol name, bool is_fixed) {
    if (names_every_value_ && name) builder_.suggest_name(value, name);
    registers_.push_back({value, name, size32(open_), 0, is_fixed});
    return RegisterId(size32(registers_) - 1);
}

void Registers::assign(RegisterId id, ir::Value value) {
    Register& assigned = registers_[id.index];
    if (assigned.value == value || !builder_.is_reachable()) return;
    if (assigned.is_fixed || assigned.depth != open_.size()) throw CannotFlatten();
    if (names_every_value_ && assigned.name) builder_.suggest_name(value, assigned.name);
    assigned.value = value;
    ++assigned.assignments;
}

void Registers::open(List<RegisterId> changes, ir::Op op) {
    OpenConstruct construct{next_id(), size32(merges_), 0, op == ir::Op::If, op != ir::Op::Switch};
    for (const RegisterId id : builder_.is_reachable() ? changes : List<RegisterId>()) {
        if (id >= construct.first_own) continue;
        Register& changed = registers_[id.index];
        if (changed.is_fixed || changed.depth != open_.size()) continue;
        ++changed.depth;
        ++construct.merge_count;
        merges_.push_back({id, changed.value, changed.assignments});
    }
    open_.push_back(construct);
}

ir::Label Registers::begin_block(List<RegisterId> changes) {
    open(changes, ir::Op::Block);
    return builder_.begin_block();
}

ir::Label Registers::begin_if(ir::Value condition, List<RegisterId> changes) {
    open(changes, ir::Op::If);
    return builder_.begin_if(condition);
}

void Registers::begin_else() {
    close_arm();
    open_.back().lacks_else = false;
    builder_.begin_else();
}

ir::Label Registers::begin_switch(ir::Value selector, List<RegisterId> changes) {
    open(changes, ir::Op::Switch);
    return builder_.begin_switch(selector);
}

void Registers::begin_case(List<ir::Value> values) {
    close_arm();
    open_.back().has_arm = true;
    builder_.begin_case(values);
}

ir::Label Registers::begin_loop(List<ir::Value> initial, ir::Values& carried, List<RegisterId> changes) {
    open(changes, ir::Op::Loop);
    const ir::Label label = builder_.begin_loop(with_merges(initial, open_.back()), carried);
    size_t next = initial.size();
    for (const Merge& merge : merges_of(open_.back())) receive(merge, carried[next++]);
    carried.resize(initial.size());
    return label;
}

/// Leaves the innermost construct, and goes back to what the registers held when it began.
void Registers::close_arm() {
    const OpenConstruct& construct = open_.back();
    drop_from(construct.first_own);
    if (construct.merge_count == 0 || !construct.has_arm) return;
    break_to(ir::Label(size32(open_) - 1));
    for (const Merge& merge : merges_of(construct)) registers_[merge.id.index].value = merge.value;
}

ir::Values Registers::end() {
    if (open_.back().lacks_else && open_.back().merge_count != 0) begin_else();
    close_arm();
    const OpenConstruct construct = open_.back();
    open_.pop_back();
    ir::Values results = builder_.end();
    if (construct.merge_count == 0) return results;

    const bool is_reachable = builder_.is_reachable();
    const size_t own_count = is_reachable ? results.size() - construct.merge_count : 0;
    size_t next = own_count;
    for (const Merge& merge : merges_of(construct)) {
        Register& merged = registers_[merge.id.index];
        --merged.depth;
        if (is_reachable && merged.assignments != merge.assignments) receive(merge, results[next]);
        ++next;
    }
    merges_.resize(construct.first_merge);
    results.resize(own_count);
    return results;
}

void Registers::receive(const Merge& merge, ir::Value value) {
    Register& merged = registers_[merge.id.index];
    merged.value = value;
    if (merged.name) builder_.suggest_name(value, merged.name);
}

void Registers::break_to(ir::Label construct, List<ir::Value> results) {
    if (!builder_.is_reachable()) return;
    const OpenConstruct& left = open_[construct.index];
    if (left.merge_count == 0) return builder_.break_to(construct, results);
    builder_.break_to(construct, with_merges(results, left));
}

void Registers::continue_to(ir::Label loop, List<ir::Value> carried) {
    if (builder_.is_reachable()) builder_.continue_to(loop, with_merges(carried, open_[loop.index]));
}

ir::Values Registers::with_merges(List<ir::Value> values, const OpenConstruct& construct) const {
    ir::Values all(values);
    for (const Merge& merge : merges_of(construct)) all.push_back((*this)[merge.id]);
    return all;
}

}  // namespace umber::lower
