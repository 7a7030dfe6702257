// Collects the facts. Loops take two sweeps: the first assumes nothing of a carried value and sees what each `continue`
// does to it, and the second uses that. Neither guesses, so there is no fixed point to find.
#include "passes/analysis/ranges.h"

#include <utility>

#include "ir/support/small_vector.h"

namespace umber::passes {

using namespace ir;

namespace {

/// How far into a condition's `not`, `and` and `or` its facts are looked for.
constexpr uint32_t kConditionDepth = 7;
/// How many operations on vectors a lane is followed through.
constexpr uint32_t kLaneDepth = 4;
/// More than any device's workgroup, and small enough to multiply by a `u32`.
constexpr int64_t kHugeWorkgroup = int64_t{1} << 30;

}  // namespace

Ranges::Ranges(const Module& module, const Body& body, const ControlFlow& flow)
    : module_(module), body_(body), flow_(flow), known_(body.insts.size()), merges_(body.insts.size()) {}

void Ranges::walk(const std::function<void(InstId)>& visit) {
    if (std::ranges::any_of(body_.insts, [](const Inst& inst) { return inst.op == Op::Carried; })) {
        sweep([](InstId) {});
        forget_since({});
    }
    are_loops_known_ = true;
    sweep(visit);
}

bool Ranges::implies(Value premise, Value conclusion) {
    const Mark before = mark();
    assume(premise, true, kConditionDepth);
    const bool is_certain = decide(conclusion) == true;
    forget_since(before);
    return is_certain;
}

bool Ranges::implies_less(Value premise, Value left, Value right) {
    const Mark before = mark();
    assume(premise, true, kConditionDepth);
    const bool is_certain = prove(left, 1, right);
    forget_since(before);
    return is_certain;
}

void Ranges::sweep(const std::function<void(InstId)>& visit) {
    std::vector<Mark> open_constructs;
    for (const InstId id : body_.insts.ids()) {
        const Inst& inst = body_[id];
        visit(id);
        if (has_interval(module_.types[inst.type])) define(id);
        if (inst.op == Op::Break || inst.op == Op::Continue) {
            note_exit(id);
        } else if (has(inst.op, kOpener)) {
            open_constructs.push_back(mark());
            enter(id, id);
        } else if (has(inst.op, kArm)) {
            forget_since(open_constructs.back());
            enter(inst.construct(), id);
        } else if (inst.op == Op::End) {
            forget_since(open_constructs.back());
            open_constructs.pop_back();
            if (const InstId arm = flow_.only_arm_that_stays(inst.construct())) enter(inst.construct(), arm);
        }
    }
}

void Ranges::define(InstId id) {
    const Op op = body_[id].op;
    known_[id] = {whole_interval(module_.types[body_[id].type])};
    if (op == Op::Carried && !are_loops_known_) return;
    if (!is_merge_op(op)) {
        const Value aggregate = op == Op::Extract ? body_.operands(id)[0] : Value();
        const bool is_lane = aggregate && type_of(aggregate).kind == TypeKind::Vector;
        known_[id].interval = is_lane ? lane_interval(aggregate, body_[id].immediate, kLaneDepth) : interval(id, 2);
        return bound_builtin(id);
    }
    if (op == Op::Carried) note_incoming(id, initial_value(id));
    const Merge merge = merges_[id];
    if (merge.hull) known_[id].interval = *merge.hull;
    if (op == Op::Result) merges_[id] = {};
    if (op == Op::Carried && merge.never_rises) assume_order(id, 0, initial_value(id));
    if (op == Op::Carried && merge.never_falls) assume_order(initial_value(id), 0, id);
}

/// `local_index` and `local_id` are below the workgroup size of whichever entry point is running.
void Ranges::bound_builtin(InstId id) {
    const auto inner = [&](InstId user, Op op) {
        return user && body_[user].op == op ? body_.operands(user)[0] : Value();
    };
    std::optional<uint64_t> axis;
    Value pointer = inner(id, Op::Load);
    if (body_[id].op == Op::Extract) {
        axis = body_[id].immediate;
        pointer = inner(inner(id, Op::Extract).inst(), Op::Load);
    } else if (const Value vector = inner(pointer.inst(), Op::ElementPointer)) {
        axis = module_.known_bits(body_.operands(pointer.inst())[1]);
        pointer = vector;
    }
    const GlobalId global = pointer.global();
    if (!global || module_.globals[global].builtin != (axis ? Builtin::LocalId : Builtin::LocalIndex)) return;
    if (axis >= 3) return;

    // The size is a number, or one specialization constant that all agree on.
    int64_t largest = 0;
    SmallVector<ConstantId> specialized;
    for (const EntryPoint& entry : module_.entry_points) {
        if (std::ranges::count(entry.interface, global) == 0) continue;
        int64_t size = 1;
        uint32_t unknowns = 0;
        for (uint32_t at = 0; at < 3; ++at) {
            if (axis && at != *axis) continue;
            const std::optional<uint64_t> extent = module_.known_bits(entry.workgroup_size[at]);
            size = std::min(size * static_cast<int64_t>(extent.value_or(1)), kHugeWorkgroup);
            if (!extent) specialized.push_back(entry.workgroup_size[at]);
            unknowns += extent ? 0U : 1U;
        }
        if (size == kHugeWorkgroup || unknowns > 1 || (unknowns == 1 && size != 1)) return;
        if (unknowns == 0) largest = std::max(largest, size);
    }
    if (specialized.empty() && largest != 0) narrow(id, {0, largest - 1}, {});
    const auto is_first = [&](ConstantId size) { return size == specialized[0]; };
    if (!specialized.empty() && largest == 0 && std::ranges::all_of(specialized, is_first)) {
        assume_order(id, 1, specialized[0]);
    }
}

void Ranges::note_exit(InstId exit) {
    const bool is_continue = body_[exit].op == Op::Continue;
    if (is_continue && are_loops_known_) return;
    InstId merge = destination_of(body_, exit);
    for (const Value value : body_.operands(exit)) {
        ++merge.index;
        if (!has_interval(type_of(value))) continue;
        note_incoming(merge, value);
        if (!is_continue) continue;
        merges_[merge].never_rises = merges_[merge].never_rises && prove(value, 0, merge);
        merges_[merge].never_falls = merges_[merge].never_falls && prove(merge, 0, value);
    }
}

void Ranges::note_incoming(InstId merge, Value value) {
    std::optional<Interval>& hull = merges_[merge].hull;
    hull = hull ? hull->hull(interval(value)) : interval(value);
}

void Ranges::enter(InstId opener, InstId marker) {
    if (body_[opener].op == Op::If) assume(body_.operands(opener)[0], marker == opener, kConditionDepth);
}

void Ranges::assume(Value condition, bool is_true, uint32_t depth) {
    if (!condition.inst() || depth == 0) return;
    const Op op = body_[condition.inst()].op;
    const List<Value> operands = body_.operands(condition.inst());
    if (op == Op::Not) return assume(operands[0], !is_true, depth - 1);
    if (op == (is_true ? Op::And : Op::Or)) {
        for (const Value operand : operands) assume(operand, is_true, depth - 1);
        return;
    }
    if (info(op).shape != OpShape::Comparison || !has_interval(type_of(operands[0]))) return;
    if (op == Op::Equal || op == Op::NotEqual) {
        if (is_true != (op == Op::Equal)) return assume_different(operands[0], operands[1]);
        assume_order(operands[0], 0, operands[1]);
        return assume_order(operands[1], 0, operands[0]);
    }
    const bool is_ascending = (op == Op::Less || op == Op::LessEqual) == is_true;
    const bool is_strict = (op == Op::Less || op == Op::Greater) == is_true;
    assume_comparison(operands[is_ascending ? 0 : 1], is_strict ? 1 : 0, operands[is_ascending ? 1 : 0], depth - 1);
}

/// A slice whose range does not fit has a length of 0, by a `select`. So an index below the length shows that it fits.
void Ranges::assume_comparison(Value left, int64_t gap, Value right, uint32_t depth) {
    assume_order(left, gap, right);
    if (!right.inst() || depth == 0) return;
    const Op op = body_[right.inst()].op;
    const List<Value> operands = body_.operands(right.inst());
    if (op == Op::Min) {
        for (const Value operand : operands) assume_comparison(left, gap, operand, depth - 1);
    } else if (op == Op::Select && interval(left).low + gap > interval(operands[2]).high) {
        assume(operands[0], true, depth);
        assume_comparison(left, gap, operands[1], depth - 1);
    }
}

void Ranges::assume_order(Value left, int64_t gap, Value right) {
    const Interval lower = interval(left), upper = interval(right);
    narrow(left, lower.within({lower.low, upper.high - gap}),
           module_.known_bits(right) ? std::nullopt : std::optional(Fact{.bound = right, .gap = gap}));
    narrow(right, upper.within({lower.low + gap, upper.high}), {});
}

void Ranges::assume_different(Value left, Value right) {
    if (prove(left, 0, right)) return assume_order(left, 1, right);
    if (prove(right, 0, left)) return assume_order(right, 1, left);
    narrow(left, interval(left), Fact{.bound = right});
}

void Ranges::narrow(Value value, Interval interval, std::optional<Fact> fact) {
    const InstId id = value.inst();
    if (!id) return;
    changes_.emplace_back(id, known_[id]);
    known_[id].interval = known_[id].interval.within(interval);
    if (!fact) return;
    fact->earlier = std::exchange(known_[id].last_fact, size32(facts_));
    facts_.push_back(*fact);
}

void Ranges::forget_since(Mark mark) {
    for (; changes_.size() > mark.changes; changes_.pop_back()) known_[changes_.back().first] = changes_.back().second;
    facts_.resize(mark.facts);
}

}  // namespace umber::passes
