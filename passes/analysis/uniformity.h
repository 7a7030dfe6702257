// Which values are the same for all the invocations that compute them together, and which instructions all reach.
// docs/uniformity.md has the rules.
//
// Each function is looked at twice, however often it is called. Callees first, its graph gives a summary of how its
// outputs follow from its inputs, so a call's results go by that call's own arguments. Callers first, an input then
// counts as divergent if it is so in any call.
#pragma once

#include "passes/analysis/dependences.h"

namespace umber::passes {

/// A link in the chain that leads from something divergent back to its source.
struct DivergenceStep {
    ir::FunctionId function;
    ir::InstId inst;
    /// `Input` stands at the call that passed it, and `CallOutput` at a call into which the chain descends.
    DependenceNode::Kind kind;
};

class Uniformity {
public:
    /// Analyses what `roots`, which take no arguments, reach in a resolved module.
    Uniformity(const ir::Module& module, List<ir::FunctionId> roots, Scope scope);

    /// For a pointer, this is about where it leads.
    bool is_uniform(ir::FunctionId function, ir::Value value) const;
    /// Whether those who enter the function together either all reach the instruction or all miss it.
    bool is_reached_together(ir::FunctionId function, ir::InstId inst) const;
    /// Why they do not. The last step is the source.
    std::vector<DivergenceStep> trace_control(ir::FunctionId function, ir::InstId inst) const;

private:
    struct Argument {
        ir::FunctionId caller;
        ir::InstId call;
        NodeId node;
    };

    struct Divergence {
        /// For each divergent node, the one that made it so; itself where that began, and none if it is uniform.
        IdVector<NodeId, NodeId> causes;
        std::vector<Argument> arguments;  ///< For each divergent input, a call that makes it so.
    };

    bool is_divergent(ir::FunctionId function, NodeId node) const {
        return node && divergences_[function].causes[node];
    }
    void summarize(ir::FunctionId function);
    void pass_arguments(ir::FunctionId caller);

    const ir::Module& module_;
    Leaves leaves_;
    IdVector<ir::FunctionId, Dependences> graphs_;
    IdVector<ir::FunctionId, Divergence> divergences_;
};

}  // namespace umber::passes
