// One sweep from the end meets every use before its definition, but for what a `continue` passes. That is needed only
// if the carried value is, which the sweep learns at the top of the loop.
#include "backends/spirv/function_plan.h"

#include <array>

#include "backends/spirv/queries.h"

namespace umber::spirv {
namespace {

using ir::InstId;
using ir::Op;

enum class Role : uint8_t {
    Plain,    ///< Written in place if something uses it.
    Part,     ///< Written by whatever uses it.
    Fixed,    ///< Shapes control flow or has an effect: it is always needed, and no load moves across it.
    Special,  ///< `visit` has a case for it.
};

constexpr bool is_fixed(Op op) {
    return op == Op::End || (ir::info(op).flags & (ir::kEffect | ir::kOpener | ir::kArm | ir::kTerminator)) != 0;
}

constexpr auto kRoles = [] {
    std::array<Role, std::size(ir::kOpTable)> roles{};
    for (size_t op = 0; op < roles.size(); ++op) roles[op] = is_fixed(static_cast<Op>(op)) ? Role::Fixed : Role::Plain;
    for (const Op op : {Op::Param, Op::Variable, Op::FieldPointer, Op::ElementPointer, Op::Result})
        roles[static_cast<size_t>(op)] = Role::Part;
    for (const Op op : {Op::Loop, Op::Carried, Op::End, Op::Break, Op::Continue, Op::Store, Op::Extract})
        roles[static_cast<size_t>(op)] = Role::Special;
    return roles;
}();

Role role_of(Op op) { return kRoles[static_cast<size_t>(op)]; }

bool can_be_step(Op op) {
    return op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Divide || op == Op::ShiftLeft ||
           op == Op::ShiftRight;
}

}  // namespace

void FunctionPlan::analyze(const ir::Body& body) {
    body_ = &body;
    nodes_.resize(0);
    nodes_.resize(body.insts.size());
    loops_and_copies_.clear();
    for (uint32_t index = body.insts.size(); index-- > 0;) {
        const InstId id(index);
        const ir::Inst& inst = body[id];
        const Role role = role_of(inst.op);
        if (role == Role::Special) {
            visit(id);
        } else if (role == Role::Fixed || nodes_[id].uses != 0) {
            nodes_[id].placement = role == Role::Part ? Placement::WithUser : Placement::InPlace;
            for (const ir::Value operand : body.operands(inst)) use(operand);
        }
    }
    // These go by the final counts of uses.
    for (const InstId id : loops_and_copies_) {
        if (body[id].op == Op::Store) {
            fuse_copy(id);
        } else {
            for (uint32_t slot = 0; slot < body[id].operand_count; ++slot) sink_step(id, slot);
        }
    }
}

InstId FunctionPlan::next_in_place(InstId id) const {
    do ++id.index;
    while (placement(id) != Placement::InPlace);
    return id;
}

void FunctionPlan::visit(InstId id) {
    const ir::Body& body = *body_;
    const ir::Inst& inst = body[id];
    const List<ir::Value> operands = body.operands(inst);
    if (inst.op == Op::Carried || (inst.op == Op::Extract && nodes_[id].uses == 0)) return;
    place(id);
    switch (inst.op) {
        case Op::Extract:
            use(operands[0]);
            if (operands[0].inst()) ++nodes_[operands[0].inst()].uses_by_extracts;
            break;
        case Op::Store:
            for (const ir::Value operand : operands) use(operand);
            if (const InstId source = operands[1].inst();
                source && (body[source].op == Op::Load || body[source].op == Op::Construct))
                loops_and_copies_.push_back(id);
            break;
        case Op::End:
            for (const InstId result : body.results(inst.construct())) nodes_[result].link = inst.construct();
            break;
        case Op::Break: {
            const InstId end = body[inst.construct()].end();
            nodes_[id].link = std::exchange(nodes_[end].link, id);
            for (uint32_t slot = 0; slot < inst.operand_count; ++slot) {
                if (is_needed(InstId(end.index + 1 + slot))) use(operands[slot]);
            }
            break;
        }
        case Op::Continue: nodes_[id].link = std::exchange(nodes_[inst.construct()].link, id); break;
        default: visit_loop(id);
    }
}

void FunctionPlan::place(InstId id) {
    const Op op = (*body_)[id].op;
    Node& node = nodes_[id];
    const bool is_part =
        op == Op::Extract ? node.uses == node.uses_by_extracts : op == Op::Carried || role_of(op) == Role::Part;
    node.placement = is_part ? Placement::WithUser : Placement::InPlace;
}

/// Follows the carried values that are needed back into the loop, which the sweep has passed.
void FunctionPlan::visit_loop(InstId loop) {
    const ir::Body& body = *body_;
    loops_and_copies_.push_back(loop);
    for (const InstId carried : body.carried(loop)) {
        nodes_[carried].link = loop;
        if (nodes_[carried].uses == 0) continue;
        place(carried);
        pending_.push_back(carried);
    }
    while (!pending_.empty()) {
        const InstId id = pending_.back(), construct = nodes_[id].link;
        pending_.pop_back();
        const ir::Inst& inst = body[id];
        if (inst.op == Op::Result) {
            use_from_exits(first_break(construct), id.index - body[construct].end().index - 1, loop);
        } else if (inst.op == Op::Carried) {
            const uint32_t slot = id.index - construct.index - 1;
            use_late(body.operands(construct)[slot], loop);
            use_from_exits(first_continue(construct), slot, loop);
        } else {
            if (const InstId aggregate = inst.op == Op::Extract ? body.operands(inst)[0].inst() : InstId())
                ++nodes_[aggregate].uses_by_extracts;
            for (const ir::Value operand : body.operands(inst)) use_late(operand, loop);
        }
    }
}

/// The sweep is at `position`, and will not come back to what lies after that.
void FunctionPlan::use_late(ir::Value value, InstId position) {
    use(value);
    const InstId id = value.inst();
    if (!id || id < position) return;
    if (!is_needed(id)) pending_.push_back(id);
    place(id);
}

void FunctionPlan::use_from_exits(InstId first_exit, uint32_t slot, InstId position) {
    for (InstId exit = first_exit; exit; exit = next_exit(exit)) use_late(body_->operands(exit)[slot], position);
}

void FunctionPlan::fuse_copy(InstId store) {
    const ir::Body& body = *body_;
    const InstId source = body.operands(store)[1].inst();
    if (body[source].op == Op::Construct) {
        const ir::GlobalId global = body.root_of(body.operands(store)[0]).global();
        if (global && module_.globals[global].layout != ir::Layout::None) fuse_construct(source);
        return;
    }
    if (nodes_[source].uses != 1 || is_leaf(module_.types[body[source].type])) return;
    InstId before(store.index - 1);
    while (before != source && !is_fixed(body[before].op)) --before.index;
    if (before == source) nodes_[source].placement = Placement::WithUser;
}

/// A buffer takes an aggregate member by member, so there is no need to put it together first.
void FunctionPlan::fuse_construct(ir::Value stored) {
    constexpr uint32_t kMostElements = 8;  // A longer array is stored by a loop.
    const InstId id = stored.inst();
    if (!id || (*body_)[id].op != Op::Construct || nodes_[id].uses != 1) return;
    const ir::Type& type = module_.types[(*body_)[id].type];
    if (is_leaf(type) || type.count > kMostElements) return;
    nodes_[id].placement = Placement::WithUser;
    for (const ir::Value member : body_->operands(id)) fuse_construct(member);
}

void FunctionPlan::sink_step(InstId loop, uint32_t slot) {
    const ir::Body& body = *body_;
    if (!first_continue(loop) || !is_needed(InstId(loop.index + 1 + slot))) return;
    const InstId step = body.operands(first_continue(loop))[slot].inst();
    if (!step || step < loop || !can_be_step(body[step].op)) return;

    uint32_t continues = 0;
    for (InstId exit = first_continue(loop); exit; exit = next_exit(exit), ++continues) {
        if (body.operands(exit)[slot] != ir::Value(step)) return;
    }
    if (nodes_[step].uses != continues) return;
    // Only what is carried, or comes from before the loop, is sure to be there in the continue block.
    const uint32_t last_carried = loop.index + body[loop].operand_count;
    for (const ir::Value operand : body.operands(step)) {
        if (operand.inst() && operand.inst().index > last_carried) return;
    }
    nodes_[step].placement = Placement::InContinueBlock;
}

}  // namespace umber::spirv
