#include "passes/analysis/control_flow.h"

#include <algorithm>
#include <numeric>

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kReturnList = 1;

bool any_between(List<InstId> sorted, InstId first, InstId last) {
    const auto found = std::lower_bound(sorted.begin(), sorted.end(), first);
    return found != sorted.end() && *found < last;
}

}  // namespace

ControlFlow::ControlFlow(const Body& body) : body_(body) {
    Place* const places = places_.extend(body.insts.size() + 1);
    SmallVector<Exit, 64> exits;
    InstId region;
    Destination latest_destination;
    uint32_t list_count = kReturnList + 1;
    uint16_t common_flags = kSimplified;
    OpSet ops;
    InstId id(0);
    for (const Inst& inst : body.insts) {
        Place place{region};
        ops.add(inst.op);
        if (inst.op >= Op::Call) {
            common_flags &= inst.flags;
            places[id.index++] = place;
            continue;
        }
        if (inst.op != Op::Nop) common_flags &= inst.flags;
        if (inst.op == Op::Break || inst.op == Op::Continue) {
            exits.push_back({id, places[inst.construct().index].exit_list + (inst.op == Op::Break ? 1 : 0)});
        } else if (inst.op == Op::End) {
            const Place opener = places[inst.construct().index];
            place = {InstId(), opener.exit_list + 1};
            region = opener.owner;
            latest_destination = id;
        } else if (is_merge_op(inst.op)) {
            place.owner = latest_destination;
        } else if (has(inst.op, kArm)) {
            place.owner = {};
            region = id;
        } else if (has(inst.op, kOpener)) {
            // One list for its `continue`s, and the next for its `break`s.
            place.exit_list = std::exchange(list_count, list_count + 2);
            constructs_.push_back(id);
            region = latest_destination = id;
        } else if (inst.op == Op::Return) {
            exits.push_back({id, kReturnList});
        }
        places[id.index++] = place;
    }
    places[id.index] = {InstId(), kReturnList};
    ops_ = ops;
    is_simplified_ = common_flags != 0;
    index_exits(exits, list_count);
}

/// A counting sort.
void ControlFlow::index_exits(List<Exit> exits, uint32_t list_count) {
    first_exit_.resize(size_t{list_count} + 1);
    for (const Exit exit : exits) ++first_exit_[exit.list];
    std::partial_sum(first_exit_.begin(), first_exit_.end(), first_exit_.begin());
    exits_.resize(exits.size());
    for (auto exit = exits.rbegin(); exit != exits.rend(); ++exit) exits_[--first_exit_[exit->list]] = exit->id;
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
    if (!convergent_ops_) {
        convergent_ops_.emplace();
        for (const InstId id : body_.insts.ids()) {
            if (body_[id].op == Op::Call || has(body_[id].op, kConvergent)) convergent_ops_->push_back(id);
        }
    }
    return any_between(*convergent_ops_, first, last);
}

}  // namespace umber::passes
