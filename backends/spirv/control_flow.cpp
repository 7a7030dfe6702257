// Structured regions as SPIR-V's blocks. Each construct becomes its namesake, and a `block` a switch with one
// arm. No block is made just to hold a branch, and loops take the shape that SPIRV-Cross prints as `for`:
//
//     header:    phis; the straight-line code before the first test; OpLoopMerge; that test's branch
//     ...        the rest of the body
//     continue:  phis, where the continues disagree; the induction steps; back to the header
//     merge:     phis, where the breaks disagree
//
// Even a straight body stays out of the continue block: Debian's lavapipe then gave wrong values after the loop.
#include "backends/spirv/function_writer.h"

namespace umber::spirv {

using ir::InstId;
using ir::Op;

void FunctionWriter::write_structure(const ir::Inst& inst) {
    switch (inst.op) {
        case Op::Block: return begin_block(inst);
        case Op::If: return begin_if(inst);
        case Op::Switch: return begin_switch(inst);
        case Op::Else:
        case Op::Case: return begin_arm(at_);
        case Op::Loop: return begin_loop(inst);
        case Op::End: return end_construct();
        case Op::Break:
        case Op::Continue: return write_exit(inst);
        case Op::Return:
            return inst.operand_count == 0 ? terminate(spv::OpReturn)
                                           : terminate(spv::OpReturnValue, {operand(inst, 0)});
        case Op::Discard: return terminate(spv::OpKill);
        default:
            // An inline construct that nothing breaks from leaves no block to end.
            if (block_ != 0) terminate(spv::OpUnreachable);
    }
}

void FunctionWriter::start_block(Word label) {
    code_.write(spv::OpLabel, {label});
    block_ = label;
}

void FunctionWriter::write_loop_merge() {
    if (!loop_merge_) return;
    const auto [merge, continue_block, control] = *loop_merge_;
    code_.write(spv::OpLoopMerge, {merge, continue_block, control});
    loop_merge_.reset();
}

void FunctionWriter::branch(Word label) {
    write_loop_merge();
    code_.write(spv::OpBranch, {label});
    block_ = 0;
}

void FunctionWriter::branch_if(Word condition, Word if_true, Word if_false) {
    write_loop_merge();
    code_.write(spv::OpBranchConditional, {condition, if_true, if_false});
    block_ = 0;
}

/// A loop's header can neither head another construct nor end in anything but a branch.
void FunctionWriter::leave_loop_header() {
    if (!loop_merge_) return;
    const Word body = sections_.new_id();
    branch(body);
    start_block(body);
}

void FunctionWriter::terminate(spv::Op op, Operands operands) {
    leave_loop_header();
    code_.write(op, operands);
    block_ = 0;
}

/// Makes the current block the header of a selection, and gives the merge block.
Word FunctionWriter::open_selection() {
    leave_loop_header();
    kNesting.enforce(nesting_ + 1);
    const Word merge = sections_.new_id();
    code_.write(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
    return merge;
}

void FunctionWriter::open_frame(bool is_inline) {
    if (!is_inline) kNesting.enforce(++nesting_);
    frames_.push_back({at_, is_inline, is_inline ? frames_.back().region_end : (*body_)[at_].end()});
}

/// The `break` or `continue` that follows `after` with nothing to write in between, if there is one.
InstId FunctionWriter::lone_exit(InstId after) const {
    const InstId next = plan_.next_in_place(after);
    const Op op = (*body_)[next].op;
    return op == Op::Break || op == Op::Continue ? next : InstId();
}

/// Records that the current block's branch performs `exit`, and gives the label to branch to.
Word FunctionWriter::take_exit(InstId exit) {
    const ir::Inst& inst = (*body_)[exit];
    const InstId target = inst.construct();
    if ((*body_)[target].op == Op::If && target != at_ && target != frames_.back().opener) {
        throw InternalError("a break from an outer `if` was left for the SPIR-V emitter");
    }
    ids_[exit] = block_;
    return ids_[inst.op == Op::Continue ? target : (*body_)[target].end()];
}

void FunctionWriter::write_exit(const ir::Inst& inst) {
    if (ids_[at_] != 0) return;
    const Frame& innermost = frames_.back();
    if (inst.construct() == innermost.opener && innermost.is_inline) return;
    branch(take_exit(at_));
}

void FunctionWriter::begin_block(const ir::Inst& inst) {
    const InstId first_break = plan_.first_break(at_);
    if (!first_break || first_break.index + 1 == inst.end().index) return open_frame(true);

    ids_[inst.end()] = open_selection();
    const Word region = sections_.new_id();
    // With only a default, SPIRV-Cross would print `do { } while (false)`, which captures any `continue` inside.
    code_.write(spv::OpSwitch, {declarations_.u32(0), region, 0, region});
    open_frame(false);
    start_block(region);
}

void FunctionWriter::begin_if(const ir::Inst& inst) {
    const Word condition = operand(inst, 0);
    InstId then_exit = lone_exit(at_), else_exit = lone_exit(inst.next_arm);
    const auto leaves_more = [&](InstId exit) { return exit && (*body_)[exit].construct() != at_; };
    if (sections_.is_for_text) {
        // Only a loop's test is a guard. Any other exit gets a block, as in what glslang writes.
        if (is_loop_test(else_exit)) return begin_guard(condition, else_exit, {}, false);
        if (is_loop_test(then_exit)) return begin_guard(condition, then_exit, {}, true);
        if (leaves_more(then_exit)) then_exit = {};
        if (leaves_more(else_exit)) else_exit = {};
    }
    if (leaves_more(then_exit)) return begin_guard(condition, then_exit, else_exit, true);
    if (leaves_more(else_exit)) return begin_guard(condition, else_exit, then_exit, false);

    ids_[inst.end()] = open_selection();
    // A phi tells its predecessors apart by their blocks, so only one arm can do without.
    const auto label_of = [&](InstId arm, InstId exit) {
        return exit ? take_exit(exit) : ids_[arm] = sections_.new_id();
    };
    const Word if_true = label_of(at_, else_exit ? InstId() : then_exit);
    const Word if_false = label_of(inst.next_arm, else_exit);
    branch_if(condition, if_true, if_false);
    open_frame(false);
    begin_arm(at_);
}

/// Whether `exit`, an arm of the current `if`, ends a loop on a condition that can be written as one expression.
bool FunctionWriter::is_loop_test(InstId exit) const {
    const ir::Body& body = *body_;
    const InstId loop = frames_.back().opener;
    if (!exit || !loop_merge_ || body[exit].op != Op::Break || body[exit].construct() != loop) return false;
    for (InstId id = plan_.next_in_place(loop); id != at_; id = plan_.next_in_place(id)) {
        const bool is_statement = ir::has(body[id].op, ir::kEffect) && body[id].op != Op::Call;
        if (is_statement || body[id].let_name) return false;
    }
    return true;
}

/// An `if` with an arm that only leaves an outer construct. The other arm follows the branch, unnested.
void FunctionWriter::begin_guard(Word condition, InstId exit, InstId other_exit, bool exits_if_true) {
    const ir::Body& body = *body_;
    const auto branch_to = [&](Word leaving, Word staying) {
        branch_if(condition, exits_if_true ? leaving : staying, exits_if_true ? staying : leaving);
    };
    if (other_exit && body[other_exit].construct() == at_) other_exit = lone_exit(body[at_].end());
    open_frame(true);

    const bool breaks_or_continues =
        other_exit && body[other_exit].construct() == body[exit].construct() && body[other_exit].op != body[exit].op;
    if (breaks_or_continues) return branch_to(take_exit(exit), take_exit(other_exit));

    // A merge block keeps SPIRV-Cross from nesting the rest of the region in an `else`. But it loses a `continue` that
    // a selection's header branches to directly, and a loop's header has its own merge instruction.
    const bool has_merge = !loop_merge_ && body[exit].op == Op::Break;
    const Word rest = has_merge ? open_selection() : sections_.new_id();
    branch_to(take_exit(exit), rest);
    start_block(rest);
}

void FunctionWriter::begin_switch(const ir::Inst& inst) {
    const ir::Body& body = *body_;
    const Numeric type = numeric(operand_type(inst, 0));
    declarations_.require_arithmetic(type);
    WordList operands{operand(inst, 0), 0};
    ids_[inst.end()] = open_selection();

    bool has_phis = false;
    for (const InstId result : body.results(at_)) has_phis |= plan_.is_needed(result);
    bool can_skip_block = true;
    uint64_t case_count = 0;
    for (InstId arm = inst.next_arm; arm != inst.end(); arm = body[arm].next_arm) {
        const InstId exit = lone_exit(arm);
        const bool is_empty = can_skip_block && exit && body[exit].construct() == at_;
        if (is_empty && has_phis) can_skip_block = false;
        const Word label = is_empty ? take_exit(exit) : ids_[arm] = sections_.new_id();
        if (body[arm].operand_count == 0) operands[1] = label;
        for (const ir::Value literal : body.operands(arm)) {
            append_literal(operands, type, module_.constants[literal.constant()].bits);
            operands.push_back(label);
        }
        case_count += body[arm].operand_count;
    }
    kSwitchCases.enforce(case_count);
    code_.write(spv::OpSwitch, operands);
    block_ = 0;
    open_frame(false);
}

void FunctionWriter::begin_arm(InstId arm) {
    if (ids_[arm] == 0) return;
    frames_.back().region_end = (*body_)[arm].next_arm;
    start_block(ids_[arm]);
}

void FunctionWriter::begin_loop(const ir::Inst& inst) {
    const Word before = block_, header = sections_.new_id();
    const Word continue_block = ids_[at_] = sections_.new_id();
    ids_[inst.end()] = sections_.new_id();
    branch(header);
    start_block(header);
    open_frame(false);
    frames_.back().header = header;
    frames_.back().first_phi = code_.size();

    for (const InstId carried : body_->carried(at_)) {
        if (!plan_.is_needed(carried)) continue;
        ids_[carried] = operand(inst, carried.index - at_.index - 1);
        if (!plan_.first_continue(at_)) continue;
        constexpr Word kNotYetKnown = 0;
        ids_[carried] = typed(spv::OpPhi, (*body_)[carried], {ids_[carried], before, kNotYetKnown, continue_block});
        name(ids_[carried], (*body_)[carried].name());
    }
    const Word control = (inst.flags & ir::kUnroll) != 0 ? spv::LoopControlUnrollMask : spv::LoopControlMaskNone;
    loop_merge_ = {ids_[inst.end()], continue_block, control};
}

/// What a list of exits passes in one slot: a phi, unless they all pass the same.
Word FunctionWriter::merge_values(InstId first_exit, uint32_t slot, InstId phi) {
    const Word first = operand((*body_)[first_exit], slot);
    WordList incoming{first, ids_[first_exit]};
    bool all_agree = true;
    for (InstId exit = plan_.next_exit(first_exit); exit; exit = plan_.next_exit(exit)) {
        incoming.push_back(operand((*body_)[exit], slot));
        all_agree &= incoming.back() == first;
        incoming.push_back(ids_[exit]);
    }
    if (all_agree) return first;
    const Word id = typed(spv::OpPhi, (*body_)[phi], incoming);
    name(id, (*body_)[phi].name());
    return id;
}

void FunctionWriter::write_continue_block(const Frame& loop) {
    start_block(ids_[loop.opener]);
    const InstId first = plan_.first_continue(loop.opener);
    if (!first) return branch(loop.header);

    constexpr size_t kPhiWords = 7, kBackEdgeValue = 5;
    size_t back_edge = loop.first_phi + kBackEdgeValue;
    // The steps wait, because a block's phis come first.
    struct Step {
        InstId inst;
        size_t back_edge;
    };
    SmallVector<Step> steps;
    for (const InstId carried : body_->carried(loop.opener)) {
        if (!plan_.is_needed(carried)) continue;
        const uint32_t slot = carried.index - loop.opener.index - 1;
        const InstId next = body_->operands(first)[slot].inst();
        if (next && plan_.placement(next) == Placement::InContinueBlock) {
            steps.push_back({next, back_edge});
        } else {
            const Word merged = merge_values(first, slot, carried);
            code_[back_edge] = merged;
        }
        back_edge += kPhiWords;
    }
    for (const Step& step : steps) {
        const Word next = arithmetic((*body_)[step.inst]);
        code_[step.back_edge] = next;
    }
    branch(loop.header);
}

void FunctionWriter::end_construct() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    if (frame.header != 0) write_continue_block(frame);
    if (!frame.is_inline) {
        --nesting_;
        start_block(ids_[at_]);
    }
    for (const InstId result : body_->results(frame.opener)) {
        if (!plan_.is_needed(result)) continue;
        ids_[result] = merge_values(plan_.first_break(frame.opener), result.index - at_.index - 1, result);
    }
}

Word FunctionWriter::choose_by_branch(ir::TypeId type, Word condition, Word if_true, Word if_false) {
    // SPIRV-Cross is safer with a variable than with a phi.
    const Place chosen = sections_.is_for_text ? temporary(type) : Place();
    if (chosen.root != 0) store(chosen, if_false);
    const Word type_id = declarations_.type(type);
    const Word merge = open_selection();
    const Word before = block_, arm = sections_.new_id();
    branch_if(condition, arm, merge);
    start_block(arm);
    if (chosen.root != 0) store(chosen, if_true);
    branch(merge);
    start_block(merge);
    return chosen.root != 0 ? load(chosen) : instruction(spv::OpPhi, type_id, {if_true, arm, if_false, before});
}

FunctionWriter::CountedLoop FunctionWriter::begin_counted_loop(Word count) {
    kNesting.enforce(++nesting_);
    const auto id = [&] { return sections_.new_id(); };
    const CountedLoop loop{id(), id(), id(), id(), id()};
    const Word before = block_, body = id();
    branch(loop.header);
    start_block(loop.header);
    code_.write(spv::OpPhi, {declarations_.type(kU32), loop.index, declarations_.u32(0), before, loop.next, loop.step});
    const Word goes_on = instruction(spv::OpULessThan, declarations_.type(kU32.bools()), {loop.index, count});
    loop_merge_ = {loop.merge, loop.step, spv::LoopControlMaskNone};
    branch_if(goes_on, body, loop.merge);
    start_block(body);
    return loop;
}

void FunctionWriter::end_counted_loop(const CountedLoop& loop) {
    branch(loop.step);
    start_block(loop.step);
    code_.write(spv::OpIAdd, {declarations_.type(kU32), loop.next, loop.index, declarations_.u32(1)});
    branch(loop.header);
    start_block(loop.merge);
    --nesting_;
}

}  // namespace umber::spirv
