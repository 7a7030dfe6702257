#include "passes/analysis/reconvergence.h"

namespace umber::passes {

using namespace ir;
using Kind = DependenceNode::Kind;

NodeId Reconvergence::both(NodeId first, NodeId second) {
    if (!first || !second) return first ? first : second;
    const NodeId node = graph_.add(Kind::Plain, {});
    graph_.connect(first, node);
    graph_.connect(second, node);
    return node;
}

/// Makes `sink` when it is first needed.
void Reconvergence::feed(NodeId from, NodeId& sink) {
    if (!from) return;
    if (!sink) sink = graph_.add(Kind::Plain, {});
    graph_.connect(from, sink);
}

void Reconvergence::part(NodeId cause) {
    Frame& frame = frames_.back();
    frame.parted = both(frame.parted, cause);
    control_ = both(frame.outside, frame.parted);
}

void Reconvergence::open(InstId opener, NodeId condition, std::vector<NodeId> carried) {
    Frame& frame = frames_.emplace_back(Frame{.opener = opener, .outside = control_, .carried = std::move(carried)});
    if (condition || is_loop(frame)) {
        frame.condition = graph_.add(condition ? Kind::Condition : Kind::Plain, opener);
        graph_.connect(condition, frame.condition);
    }
    next_arm();
}

void Reconvergence::next_arm() {
    frames_.back().parted = {};
    part(frames_.back().condition);
}

/// `takers` tells who takes an exit, of those that entered the construct within `frame`. Gives the same for `frame`.
NodeId Reconvergence::leave(Frame& frame, InstId exit, NodeId takers) {
    if (!takers && !frame.parted) return {};
    const NodeId node = graph_.add(Kind::Exit, exit);
    graph_.connect(takers, node);
    graph_.connect(frame.parted, node);
    // The later rounds run without them.
    if (is_loop(frame)) graph_.connect(node, frame.condition);
    return node;
}

void Reconvergence::take_exit(InstId exit, List<NodeId> values) {
    const Inst& inst = body_[exit];
    const InstId target = inst.op == Op::Return ? InstId() : inst.construct();
    NodeId takers;
    InstId loop_left;
    auto frame = frames_.rbegin();
    for (; frame->opener != target; ++frame) {
        takers = leave(*frame, exit, takers);
        feed(takers, frame->escaped);
        if (is_loop(*frame)) loop_left = frame->opener;
    }
    const bool ends_loop = inst.op == Op::Break && is_loop(*frame);
    Meeting& meeting = inst.op == Op::Continue ? frame->continues : frame->breaks;
    if (!meeting.choice) meeting.choice = graph_.add(Kind::Plain, {});
    graph_.connect(ends_loop ? leave(*frame, exit, takers) : both(takers, frame->parted), meeting.choice);
    merge(meeting, target, values, ends_loop ? target : loop_left);
}

void Reconvergence::merge(Meeting& meeting, InstId opener, List<NodeId> values, InstId loop_left) {
    meeting.merges.resize(values.size());
    for (size_t index = 0; index < values.size(); ++index) {
        const NodeId value = values[index];
        if (!value) continue;
        Merge& merge = meeting.merges[index];
        // One value is many, if the invocations carry it out of different rounds of a loop.
        const InstId made_at = graph_.nodes[value].inst;
        const bool is_of_a_round = loop_left && made_at && made_at >= loop_left;
        if (!merge.is_mixed && (is_of_a_round || (merge.node && merge.node != value))) {
            const NodeId mixed = graph_.add(Kind::Plain, opener);
            graph_.connect(merge.node, mixed);
            graph_.connect(meeting.choice, mixed);
            merge = {mixed, true};
        }
        if (merge.is_mixed) {
            graph_.connect(value, merge.node);
        } else {
            merge.node = value;
        }
    }
}

NodeId Reconvergence::discard(InstId at, NodeId condition) {
    NodeId takers = condition;
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
        takers = leave(*frame, at, takers);
        feed(takers, frame->escaped);
    }
    if (condition) part(condition);
    return takers;
}

std::vector<NodeId> Reconvergence::close() {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    for (size_t index = 0; index < frame.continues.merges.size(); ++index) {
        graph_.connect(frame.continues.merges[index].node, frame.carried[index]);
    }
    control_ = frame.outside;
    if (frame.escaped && !frames_.empty()) part(frame.escaped);

    std::vector<NodeId> results;
    results.reserve(frame.breaks.merges.size());
    for (const Merge& merge : frame.breaks.merges) results.push_back(merge.node);
    return results;
}

}  // namespace umber::passes
