// The builder's constructs. What a construct is worth is decided when it ends, in time proportional to its breaks.
#include <algorithm>

#include "ir/builder_state.h"
#include "ir/support/diagnostics.h"

namespace umber::ir {
namespace {

/// Replacing a loop's carried values walks its operands, which nested loops would make quadratic without a bound.
constexpr uint32_t kMostOperandsToRewrite = 512;

InstId after(InstId id, uint32_t distance = 1) { return InstId(id.index + distance); }

}  // namespace

Label Builder::open(Op op, List<Value> operands) {
    Frame frame{.op = op, .arm_count = op == Op::Switch ? 0U : 1U};
    if (is_reachable_) {
        if (op == Op::If || op == Op::Switch) {
            frame.known_selector = module_.is_undefined(operands[0]) ? 0 : module_.known_bits(operands[0]);
        }
        frame.opener = frame.known_selector ? append(Op::Block, TypeTable::kVoid, {}, 0)
                                            : append(op, TypeTable::kVoid, operands, 0);
        frame.last_arm = frame.opener;
    }
    state_->frames.push_back(frame);
    return Label(size32(state_->frames) - 1);
}

Label Builder::begin_block() { return open(Op::Block, {}); }

Label Builder::begin_if(Value condition) {
    const Label label = open(Op::If, {&condition, 1});
    Frame& frame = state_->frames.back();
    if (frame.known_selector) is_reachable_ = frame.has_taken_arm = *frame.known_selector != 0;
    return label;
}

void Builder::begin_else() { open_arm(Op::Else, {}); }

Label Builder::begin_switch(Value selector) { return open(Op::Switch, {&selector, 1}); }

void Builder::begin_case(List<Value> values) { open_arm(Op::Case, values); }

Label Builder::begin_loop(List<Value> initial, Values& carried) {
    const Values own(initial);
    const Label label = open(Op::Loop, own);
    for (const Value value : own) {
        const TypeId type = type_of(value);
        carried.push_back(is_reachable_ ? append(Op::Carried, type, {}, Symbol::kNone) : undefined(type));
    }
    return label;
}

void Builder::close_arm(const Frame& frame) {
    if (frame.arm_count != 0) break_to(Label(size32(state_->frames) - 1));
}

void Builder::open_arm(Op op, List<Value> values) {
    Frame& frame = state_->frames.back();
    assert(frame.op == (op == Op::Else ? Op::If : Op::Switch) && !frame.has_last_arm);
    frame.has_last_arm = values.empty();
    if (!frame.opener) return;
    const Values own(values);
    close_arm(frame);
    ++frame.arm_count;

    if (frame.known_selector) {
        const auto is_selected = [&](Value value) { return module_.known_bits(value) == frame.known_selector; };
        is_reachable_ = !frame.has_taken_arm && (own.empty() || std::any_of(own.begin(), own.end(), is_selected));
        frame.has_taken_arm |= is_reachable_;
        return;
    }
    is_reachable_ = true;
    if (frame.has_last_arm && frame.arm_count == 1) {
        body_.insts[frame.opener].op = Op::Block;
        body_.insts[frame.opener].operand_count = 0;
        return;
    }
    state_->values.forget_from(frame.opener);
    const InstId arm = append(op, TypeTable::kVoid, own, frame.opener.index);
    body_.insts[frame.last_arm].next_arm = arm;
    frame.last_arm = arm;
}

void Builder::break_to(Label construct, List<Value> results) {
    if (!is_reachable_) return;
    Frame& frame = state_->frames[construct.index];
    if (frame.last_break && body_[frame.last_break].operand_count != results.size()) {
        throw InternalError("the breaks from one construct pass different numbers of values");
    }
    const InstId id = append(Op::Break, TypeTable::kVoid, results, frame.opener.index);
    body_.insts[id].next_arm = std::exchange(frame.last_break, id);
    ++frame.break_count;
    is_reachable_ = false;
}

void Builder::continue_to(Label loop, List<Value> carried) {
    if (!is_reachable_) return;
    Frame& frame = state_->frames[loop.index];
    append(Op::Continue, TypeTable::kVoid, carried, frame.opener.index);
    frame.is_continued = true;
    is_reachable_ = false;
}

Values Builder::end() {
    Frame& open_frame = state_->frames.back();
    if (!open_frame.has_last_arm && open_frame.op == Op::If) begin_else();
    if (!open_frame.has_last_arm && open_frame.op == Op::Switch) begin_case({});
    close_arm(open_frame);
    // It stays where it is, since nothing below opens a construct.
    const Frame& frame = open_frame;
    state_->frames.pop_back();
    if (!frame.opener) return {};

    if (frame.op == Op::Loop && !frame.is_continued) turn_loop_into_block(frame);
    const bool only_breaks_at_end = frame.break_count == 1 && after(frame.last_break).index == body_.insts.size();
    if (body_[frame.opener].op == Op::Block && (frame.break_count == 0 || only_breaks_at_end)) return dissolve(frame);

    state_->values.forget_from(frame.opener);
    Values results = common_results(frame);
    if (!replace_by_selects(frame, results)) seal(frame, results);
    return results;
}

void Builder::turn_loop_into_block(const Frame& frame) {
    Inst& loop = body_.insts[frame.opener];
    if (loop.operand_count != 0) {
        const std::span<Value> operands = std::span(body_.operand_pool).subspan(loop.first_operand);
        if (operands.size() > kMostOperandsToRewrite) return;
        for (Value& operand : operands.subspan(loop.operand_count)) {
            const uint32_t carried = operand.inst().index - after(frame.opener).index;
            if (operand.inst() && carried < loop.operand_count) operand = operands[carried];
        }
        for (const InstId id : IdRange<InstId>(frame.opener.index, body_.insts.size())) body_.insts[id].mark_changed();
        for (const InstId id : body_.carried(frame.opener)) {
            body_.insts[id] = {.first_operand = body_[id].first_operand};
        }
    }
    loop = {.op = Op::Block, .flags = kSimplified, .first_operand = loop.first_operand};
}

/// Joins a block's region to the one around it. Its values stay in scope.
Values Builder::dissolve(const Frame& frame) {
    body_.insts[frame.opener].op = Op::Nop;
    if (frame.break_count == 0) return {};
    const Values results(body_.operands(frame.last_break));
    InstId first_dropped = frame.last_break;
    while (first_dropped > frame.opener && body_[InstId(first_dropped.index - 1)].op == Op::Nop) --first_dropped.index;
    truncate(first_dropped);
    is_reachable_ = true;
    return results;
}

/// For each result, the value from outside that all breaks agree on, or none.
Values Builder::common_results(const Frame& frame) {
    if (!frame.last_break) return {};
    Values common(body_.operands(frame.last_break));
    if (common.empty()) return common;
    for (InstId id = body_[frame.last_break].next_arm; id; id = body_[id].next_arm) {
        const List<Value> passed = body_.operands(id);
        for (size_t index = 0; index < passed.size(); ++index) {
            if (passed[index] == common[index] || module_.is_undefined(passed[index])) continue;
            common[index] = module_.is_undefined(common[index]) ? passed[index] : Value();
        }
    }
    for (Value& value : common) {
        if (value.inst() && value.inst() > frame.opener) value = Value();
    }
    return common;
}

/// Removes an `if` or `switch` whose arms hold nothing but their break, if selects can give the missing `results`.
bool Builder::replace_by_selects(const Frame& frame, Values& results) {
    const Op op = body_[frame.opener].op;
    if (op != Op::If && op != Op::Switch) return false;
    const uint32_t bare_size = 2 * frame.arm_count + (op == Op::Switch ? 1 : 0);
    if (frame.break_count != frame.arm_count || body_.insts.size() - frame.opener.index != bare_size) return false;

    const Values if_false(body_.operands(frame.last_break));
    const Values if_true(body_.operands(body_[frame.last_break].next_arm));
    for (size_t index = 0; index < results.size(); ++index) {
        if (results[index]) continue;
        if (op == Op::Switch || !module_.types[type_of(if_true[index])].is_scalar_or_vector()) return false;
    }
    const Value condition = body_.operands(frame.opener)[0];
    truncate(frame.opener);
    is_reachable_ = true;
    for (size_t index = 0; index < results.size(); ++index) {
        if (!results[index]) results[index] = select(condition, if_true[index], if_false[index]);
    }
    return true;
}

/// Ends a construct that stays. Only the missing `results` become `Result`s, and the breaks pass only those.
void Builder::seal(const Frame& frame, Values& results) {
    for (InstId id = frame.last_break; id; id = std::exchange(body_.insts[id].next_arm, InstId())) {
        Inst& exit = body_.insts[id];
        Value* passed = body_.operand_pool.data() + exit.first_operand;
        exit.operand_count = 0;
        for (size_t index = 0; index < results.size(); ++index) {
            if (!results[index]) passed[exit.operand_count++] = passed[index];
        }
    }
    const InstId end = append(Op::End, TypeTable::kVoid, {}, frame.opener.index);
    Inst& opener = body_.insts[frame.opener];
    opener.immediate = end.index;
    if (opener.op == Op::If || opener.op == Op::Switch) body_.insts[frame.last_arm].next_arm = end;

    size_t kept = 0;
    for (Value& result : results) {
        if (!result) result = append(Op::Result, type_of(body_.operands(frame.last_break)[kept++]), {}, Symbol::kNone);
    }
    is_reachable_ = true;
    if (!frame.last_break) unreachable();
}

void Builder::truncate(InstId first_dropped) {
    body_.operand_pool.truncate(body_[first_dropped].first_operand);
    body_.insts.truncate(first_dropped);
    body_.spans.truncate(first_dropped);
}

}  // namespace umber::ir
