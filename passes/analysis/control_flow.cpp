#include "passes/analysis/control_flow.h"

#include <algorithm>
#include <numeric>

namespace umber::passes {

using namespace ir;

namespace {

/// Few bodies are denser in exits than this.
constexpr uint32_t kInstructionsPerExit = 4;

bool any_between(List<InstId> sorted, InstId first, InstId last) {
    const auto found = std::lower_bound(sorted.begin(), sorted.end(), first);
    return found != sorted.end() && *found < last;
}

}  // namespace

InstId first_action(const Body& body, InstId id) {
    while (body[id].op == Op::Nop || body[id].op == Op::Carried || body[id].op == Op::Result) ++id.index;
    return id;
}

InstId first_after(const Body& body, InstId opener) { return first_inside(body, body[opener].end()); }

InstId first_inside(const Body& body, InstId marker) { return first_action(body, InstId(marker.index + 1)); }

Destination destination_of(const Body& body, InstId exit) {
    switch (body[exit].op) {
        case Op::Break: return body[body[exit].construct()].end();
        case Op::Continue: return body[exit].construct();
        case Op::Return: return Destination(body.insts.size());
        default: return {};
    }
}

ControlFlow::ControlFlow(const Body& body) : body_(body), owners_(body.insts.size()) {
    std::vector<InstId> exits;
    exits.reserve(body.insts.size() / kInstructionsPerExit + 1);
    InstId region;
    Destination latest_destination;
    for (const InstId id : body.insts.ids()) {
        const Inst& inst = body[id];
        if (inst.op >= Op::Call) {
            owners_[id] = region;
            if (inst.op == Op::Call || has(inst.op, kConvergent)) convergent_ops_.push_back(id);
        } else if (inst.op == Op::End) {
            region = owners_[inst.construct()];
            latest_destination = id;
        } else if (inst.op == Op::Result || inst.op == Op::Carried) {
            owners_[id] = latest_destination;
        } else if (has(inst.op, kArm)) {
            region = id;
        } else if (has(inst.op, kOpener)) {
            owners_[id] = std::exchange(region, id);
            if (constructs_.empty()) constructs_.reserve(exits.capacity());
            constructs_.push_back(id);
            latest_destination = id;
        } else {
            owners_[id] = region;
            if (destination_of(body, id)) exits.push_back(id);
        }
    }
    index_exits(exits);
}

/// A counting sort by destination.
void ControlFlow::index_exits(const std::vector<InstId>& exits) {
    first_exit_.resize(size_t{body_.insts.size()} + 2);
    for (const InstId exit : exits) ++first_exit_[destination_of(body_, exit).index];
    std::partial_sum(first_exit_.begin(), first_exit_.end(), first_exit_.begin());
    exits_.resize(exits.size());
    for (auto exit = exits.rbegin(); exit != exits.rend(); ++exit) {
        exits_[--first_exit_[destination_of(body_, *exit).index]] = *exit;
    }
}

InstId ControlFlow::parent(InstId id) const {
    const InstId marker = region(id);
    return marker && has(body_[marker].op, kArm) ? body_[marker].construct() : marker;
}

InstId ControlFlow::region_end(InstId id) const {
    const InstId marker = region(id);
    if (!marker) return InstId(body_.insts.size());
    const Inst& inst = body_[marker];
    return inst.op == Op::Block || inst.op == Op::Loop ? inst.end() : inst.next_arm;
}

bool ControlFlow::has_exit_to(InstId opener, Destination destination) const {
    return any_between(exits_to(destination), opener, body_[opener].end());
}

ControlFlow::Crossing ControlFlow::crossing(InstId break_inst) const {
    Crossing crossing = Crossing::Nothing;
    for (InstId left = break_inst; left != body_[break_inst].construct();) {
        left = parent(left);
        if (body_[left].op == Op::Loop) return Crossing::Loop;
        if (body_[left].op == Op::Switch) crossing = Crossing::Switch;
    }
    return crossing;
}

bool ControlFlow::has_convergent_op(InstId first, InstId last) const {
    return any_between(convergent_ops_, first, last);
}

}  // namespace umber::passes
