// Which region holds each instruction, and which exits lead where. It describes one body as it was: a pass that
// changes the body makes it stale.
#pragma once

#include <optional>

#include "ir/function.h"
#include "ir/op_set.h"
#include "ir/support/small_vector.h"

namespace umber::passes {

/// Where an exit sends control and values: a construct's `End` for a `break`, the `Loop` for a `continue`, and the
/// position past the body for a `return`. The instructions that receive the values follow it.
using Destination = ir::InstId;

/// The first instruction from `id` on that is no `Nop`, `Carried` or `Result`.
inline ir::InstId first_action(const ir::Body& body, ir::InstId id) {
    while (body[id].op == ir::Op::Nop || ir::is_merge_op(body[id].op)) ++id.index;
    return id;
}
/// The first action of the region that an opener or arm begins.
inline ir::InstId first_inside(const ir::Body& body, ir::InstId marker) {
    return first_action(body, ir::InstId(marker.index + 1));
}
/// The first action after a construct.
inline ir::InstId first_after(const ir::Body& body, ir::InstId opener) {
    return first_inside(body, body[opener].end());
}
/// None for anything but a `break`, `continue` or `return`.
inline Destination destination_of(const ir::Body& body, ir::InstId exit) {
    switch (body[exit].op) {
        case ir::Op::Break: return body[body[exit].construct()].end();
        case ir::Op::Continue: return body[exit].construct();
        case ir::Op::Return: return Destination(body.insts.size());
        default: return {};
    }
}

class ControlFlow {
public:
    /// The most disruptive construct that a `break` leaves. Invocations that run together after a loop, or after a
    /// switch's case, need not have run together at the `break`.
    enum class Crossing : uint8_t { Nothing, Switch, Loop };

    explicit ControlFlow(const ir::Body& body);

    /// Those that the body has.
    ir::OpSet ops() const { return ops_; }
    /// Whether nothing has been changed in place since the builder simplified it.
    bool is_simplified() const { return is_simplified_; }

    /// Every opener, in program order.
    List<ir::InstId> constructs() const { return constructs_; }

    /// The opener or arm that begins the region of `id`; none at the top level. Arms and `End`s have none either.
    ir::InstId region(ir::InstId id) const { return places_[id.index].owner; }
    /// The construct directly around `id`, or none.
    ir::InstId parent(ir::InstId id) const {
        const ir::InstId marker = region(id);
        return marker && ir::has(body_[marker].op, ir::kArm) ? body_[marker].construct() : marker;
    }
    /// The position just past the terminator of the region of `id`.
    ir::InstId region_end(ir::InstId id) const;

    /// In program order.
    List<ir::InstId> exits_to(Destination destination) const {
        const uint32_t list = places_[destination.index].exit_list;
        return {exits_.data() + first_exit_[list], exits_.data() + first_exit_[list + 1]};
    }
    List<ir::InstId> breaks(ir::InstId opener) const { return exits_to(body_[opener].end()); }
    /// The arm whose terminator is the construct's only `break`, or none. Its condition holds after the construct.
    ir::InstId only_arm_that_stays(ir::InstId opener) const {
        const List<ir::InstId> exits = breaks(opener);
        return exits.size() == 1 && parent(exits[0]) == opener ? region(exits[0]) : ir::InstId();
    }
    bool has_exit_to(ir::InstId opener, Destination destination) const;
    Crossing crossing(ir::InstId break_inst) const;

    /// The destination whose values a `Result` or `Carried` receives, and which of them it takes.
    Destination destination(ir::InstId merge) const { return region(merge); }
    uint32_t position(ir::InstId merge) const { return merge.index - destination(merge).index - 1; }

    /// Calls `visit` with each value that a `Result` or `Carried` may receive.
    template <class Visit>
    void for_each_incoming(ir::InstId merge, const Visit& visit) const {
        if (body_[merge].op == ir::Op::Carried) visit(body_.operands(destination(merge))[position(merge)]);
        for (const ir::InstId exit : exits_to(destination(merge))) visit(body_.operands(exit)[position(merge)]);
    }

    /// Whether a convergent op, or a call that may hold one, lies between the two positions.
    bool has_convergent_op(ir::InstId first, ir::InstId last) const;

private:
    struct Place {
        ir::InstId owner;        ///< Its region, or a merge's destination.
        uint32_t exit_list = 0;  ///< Of the exits that lead here. List 0 is empty.
    };
    struct Exit {
        ir::InstId id;
        uint32_t list = 0;
    };

    void index_exits(List<Exit> exits, uint32_t list_count);

    const ir::Body& body_;
    ir::OpSet ops_;
    bool is_simplified_ = true;
    PlainVector<Place> places_;  ///< For each instruction, and the position past them.
    SmallVector<ir::InstId, 32> constructs_;
    mutable std::optional<PlainVector<ir::InstId>> convergent_ops_;  ///< Listed when first asked for.
    SmallVector<uint32_t, 64> first_exit_;                           ///< For each list, where it starts in `exits_`.
    SmallVector<ir::InstId, 64> exits_;
};

}  // namespace umber::passes
