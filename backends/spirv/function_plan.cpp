#include "backends/spirv/function_plan.h"

#include "backends/spirv/queries.h"

namespace umber::spirv {
namespace {

using ir::InstId;
using ir::Op;

/// Whether an op shapes control flow or has an effect: such an op is always needed, and no load moves across it.
bool is_fixed(Op op) {
    return op == Op::End || (ir::info(op).flags & (ir::kEffect | ir::kOpener | ir::kArm | ir::kTerminator)) != 0;
}

bool can_be_step(Op op) {
    return op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Divide || op == Op::ShiftLeft ||
           op == Op::ShiftRight;
}

}  // namespace

void FunctionPlan::analyze(const ir::Body& body) {
    body_ = &body;
    nodes_.resize(0);
    nodes_.resize(body.insts.size());
    link_constructs();
    find_needed();
    place();
}

InstId FunctionPlan::next_in_place(InstId id) const {
    do ++id.index;
    while (placement(id) != Placement::InPlace);
    return id;
}

void FunctionPlan::link_constructs() {
    const ir::Body& body = *body_;
    for (uint32_t index = body.insts.size(); index-- > 0;) {
        const InstId id(index);
        const ir::Inst& inst = body[id];
        if (inst.op == Op::Break || inst.op == Op::Continue) {
            const InstId head = inst.op == Op::Break ? body[inst.construct()].end() : inst.construct();
            nodes_[id].link = std::exchange(nodes_[head].link, id);
        } else if (inst.op == Op::End) {
            for (const InstId result : body.results(inst.construct())) nodes_[result].link = inst.construct();
        } else if (inst.op == Op::Loop) {
            for (const InstId carried : body.carried(id)) nodes_[carried].link = id;
        }
    }
}

void FunctionPlan::need(InstId id) {
    if (is_needed(id)) return;
    nodes_[id].placement = Placement::InPlace;
    pending_.push_back(id);
}

void FunctionPlan::use(ir::Value value) {
    const InstId id = value.inst();
    if (!id) return;
    ++nodes_[id].uses;
    need(id);
}

void FunctionPlan::use_from_exits(InstId first_exit, uint32_t slot) {
    for (InstId exit = first_exit; exit; exit = next_exit(exit)) use(body_->operands(exit)[slot]);
}

void FunctionPlan::find_needed() {
    const ir::Body& body = *body_;
    for (const InstId id : body.insts.ids()) {
        if (is_fixed(body[id].op)) need(id);
    }
    while (!pending_.empty()) {
        const InstId id = pending_.back();
        pending_.pop_back();
        const ir::Inst& inst = body[id];
        const InstId construct = nodes_[id].link;
        switch (inst.op) {
            // What these pass on is needed only if the phi that takes it is.
            case Op::Loop:
            case Op::Break:
            case Op::Continue: break;
            case Op::Result: use_from_exits(first_break(construct), id.index - body[construct].end().index - 1); break;
            case Op::Carried: {
                const uint32_t slot = id.index - construct.index - 1;
                use(body.operands(construct)[slot]);
                use_from_exits(first_continue(construct), slot);
                break;
            }
            case Op::Extract:
                if (const InstId aggregate = body.operands(inst)[0].inst()) ++nodes_[aggregate].uses_by_extracts;
                [[fallthrough]];
            default:
                for (const ir::Value operand : body.operands(inst)) use(operand);
        }
    }
}

void FunctionPlan::place() {
    const ir::Body& body = *body_;
    InstId last_obstacle(0);
    for (const InstId id : body.insts.ids()) {
        if (!is_needed(id)) continue;
        Node& node = nodes_[id];
        const Op op = body[id].op;
        switch (op) {
            case Op::Param:
            case Op::Variable:
            case Op::FieldPointer:
            case Op::ElementPointer:
            case Op::Carried:
            case Op::Result: node.placement = Placement::WithUser; break;
            case Op::Extract:
                if (node.uses == node.uses_by_extracts) node.placement = Placement::WithUser;
                break;
            case Op::Store: fuse_copy(id, last_obstacle); break;
            case Op::Loop:
                for (uint32_t slot = 0; slot < body[id].operand_count; ++slot) sink_step(id, slot);
                break;
            default: break;
        }
        if (is_fixed(op)) last_obstacle = id;
    }
}

void FunctionPlan::fuse_copy(InstId store, InstId last_obstacle) {
    const InstId load = body_->operands(store)[1].inst();
    if (!load || load < last_obstacle || nodes_[load].uses != 1) return;
    const ir::Inst& inst = (*body_)[load];
    if (inst.op == Op::Load && !is_leaf(module_.types[inst.type])) nodes_[load].placement = Placement::WithUser;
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
