// Which region holds each instruction, and which exits lead where. It describes one body as it was: a pass that
// changes the body makes it stale.
#pragma once

#include "ir/function.h"

namespace umber::passes {

/// Where an exit sends control and values: a construct's `End` for a `break`, the `Loop` for a `continue`, and the
/// position past the body for a `return`. The instructions that receive the values follow it.
using Destination = ir::InstId;

/// The first instruction from `id` on that is no `Nop`, `Carried` or `Result`.
ir::InstId first_action(const ir::Body& body, ir::InstId id);
/// The first action after a construct.
ir::InstId first_after(const ir::Body& body, ir::InstId opener);
/// The first action of the region that an opener or arm begins.
ir::InstId first_inside(const ir::Body& body, ir::InstId marker);
/// None for anything but a `break`, `continue` or `return`.
Destination destination_of(const ir::Body& body, ir::InstId exit);

class ControlFlow {
public:
    /// The most disruptive construct that a `break` leaves. Invocations that run together after a loop, or after a
    /// switch's case, need not have run together at the `break`.
    enum class Crossing : uint8_t { Nothing, Switch, Loop };

    explicit ControlFlow(const ir::Body& body);

    /// Every opener, in program order.
    List<ir::InstId> constructs() const { return constructs_; }

    /// The opener or arm that begins the region of `id`; none at the top level. Arms and `End`s have none either.
    ir::InstId region(ir::InstId id) const { return owners_[id]; }
    /// The construct directly around `id`, or none.
    ir::InstId parent(ir::InstId id) const;
    /// The position just past the terminator of the region of `id`.
    ir::InstId region_end(ir::InstId id) const;

    /// In program order.
    List<ir::InstId> exits_to(Destination destination) const {
        return {exits_.data() + first_exit_[destination.index], exits_.data() + first_exit_[destination.index + 1]};
    }
    List<ir::InstId> breaks(ir::InstId opener) const { return exits_to(body_[opener].end()); }
    bool has_exit_to(ir::InstId opener, Destination destination) const;
    Crossing crossing(ir::InstId break_inst) const;

    /// The destination whose values a `Result` or `Carried` receives, and which of them it takes.
    Destination destination(ir::InstId merge) const { return owners_[merge]; }
    uint32_t position(ir::InstId merge) const { return merge.index - owners_[merge].index - 1; }

    /// Calls `visit` with each value that a `Result` or `Carried` may receive.
    template <class Visit>
    void for_each_incoming(ir::InstId merge, const Visit& visit) const {
        if (body_[merge].op == ir::Op::Carried) visit(body_.operands(destination(merge))[position(merge)]);
        for (const ir::InstId exit : exits_to(destination(merge))) visit(body_.operands(exit)[position(merge)]);
    }

    /// Whether a convergent op, or a call that may hold one, lies between the two positions.
    bool has_convergent_op(ir::InstId first, ir::InstId last) const;

private:
    void index_exits(const std::vector<ir::InstId>& exits);

    const ir::Body& body_;
    IdVector<ir::InstId, ir::InstId> owners_;
    std::vector<ir::InstId> constructs_;
    std::vector<ir::InstId> convergent_ops_;
    std::vector<uint32_t> first_exit_;  ///< For each destination, where its exits start in `exits_`.
    std::vector<ir::InstId> exits_;
};

}  // namespace umber::passes
