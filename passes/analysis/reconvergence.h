// The control half of a dependence graph: who is still together at each point of a body, and what becomes of values
// where they meet again. Invocations part at a condition, and meet again at the destination of the exits that they
// take.
#pragma once

#include "passes/analysis/dependences.h"

namespace umber::passes {

class Reconvergence {
public:
    Reconvergence(const ir::Body& body, Dependences& graph) : body_(body), graph_(graph), frames_(1) {}

    /// Who reaches the current instruction.
    NodeId control() const { return control_; }

    /// `carried` are the nodes for what a loop carries.
    void open(ir::InstId opener, NodeId condition, std::vector<NodeId> carried);
    void next_arm();
    /// Takes a `break`, `continue` or `return`, which passes `values` on.
    void take_exit(ir::InstId exit, List<NodeId> values);
    /// Some invocations may end here, as `condition` says if there is one. Gives who does.
    NodeId discard(ir::InstId at, NodeId condition);
    /// Ends the innermost construct, or else the body. Gives its results, or nothing if no exit leads there.
    std::vector<NodeId> close();

private:
    /// A value where exits meet. If all pass the same one, it does not matter who took which.
    struct Merge {
        NodeId node;
        bool is_mixed = false;
    };

    struct Meeting {
        NodeId choice;  ///< Who takes which of the exits, and when.
        std::vector<Merge> merges;
    };

    struct Frame {
        ir::InstId opener;  ///< None for the body.
        NodeId outside;     ///< Who reaches the construct.
        NodeId condition;   ///< Who takes which arm; for a loop, who is still in it.
        NodeId parted;      ///< What has parted the invocations since the construct began.
        NodeId escaped;     ///< Who leaves it for somewhere further out.
        Meeting breaks;
        Meeting continues;
        std::vector<NodeId> carried;
    };

    bool is_loop(const Frame& frame) const { return frame.opener && body_[frame.opener].op == ir::Op::Loop; }
    NodeId both(NodeId first, NodeId second);
    void feed(NodeId from, NodeId& sink);
    void part(NodeId cause);
    NodeId leave(Frame& frame, ir::InstId exit, NodeId takers);
    void merge(Meeting& meeting, ir::InstId opener, List<NodeId> values, ir::InstId loop_left);

    const ir::Body& body_;
    Dependences& graph_;
    std::vector<Frame> frames_;
    NodeId control_;
};

}  // namespace umber::passes
