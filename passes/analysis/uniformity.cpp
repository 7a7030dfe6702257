#include "passes/analysis/uniformity.h"

#include <algorithm>

#include "passes/analysis/call_graph.h"

namespace umber::passes {

using namespace ir;

namespace {

using Kind = DependenceNode::Kind;

/// Gives a cause to each node without one that `reached` leads to, and adds it to them. It goes breadth first, so the
/// causes tell the shortest story.
void spread(const Dependences& graph, std::vector<NodeId>& reached, IdVector<NodeId, NodeId>& causes) {
    for (const NodeId start : reached) causes[start] = start;
    for (size_t next = 0; next < reached.size(); ++next) {
        const NodeId from = reached[next];
        for (EdgeId edge = graph.nodes[from].first_edge; edge; edge = graph.edges[edge].next) {
            const NodeId to = graph.edges[edge].to;
            if (causes[to]) continue;
            causes[to] = from;
            reached.push_back(to);
        }
    }
}

}  // namespace

Uniformity::Uniformity(const Module& module, List<FunctionId> roots, Scope scope)
    : module_(module), leaves_(module.types), graphs_(module.functions.size()), divergences_(module.functions.size()) {
    const std::vector<FunctionId> order = callees_first(module, roots);
    for (const FunctionId function : order) {
        graphs_[function] = find_dependences(module, function, scope, leaves_, graphs_);
        summarize(function);
    }
    std::for_each(order.rbegin(), order.rend(), [&](FunctionId caller) { pass_arguments(caller); });
}

void Uniformity::summarize(FunctionId function) {
    Dependences& graph = graphs_[function];
    Divergence& divergence = divergences_[function];
    divergence.causes.resize(graph.nodes.size());
    divergence.arguments.resize(graph.inputs.size());
    std::vector<NodeId> reached = graph.sources;
    spread(graph, reached, divergence.causes);
    for (Dependences::Output& output : graph.outputs) output.has_source = is_divergent(function, output.node);

    // What diverges anyway is passed over, and each input's marks are taken back.
    for (uint32_t input = 0; input < graph.inputs.size() && !graph.outputs.empty(); ++input) {
        reached.assign(1, graph.inputs[input]);
        spread(graph, reached, divergence.causes);
        for (Dependences::Output& output : graph.outputs) {
            if (!output.has_source && is_divergent(function, output.node)) output.inputs.push_back(input);
        }
        for (const NodeId node : reached) divergence.causes[node] = {};
    }
}

void Uniformity::pass_arguments(FunctionId caller) {
    const Dependences& graph = graphs_[caller];
    std::vector<NodeId> reached;
    for (size_t input = 0; input < graph.inputs.size(); ++input) {
        if (divergences_[caller].arguments[input].call) reached.push_back(graph.inputs[input]);
    }
    spread(graph, reached, divergences_[caller].causes);

    for (const Dependences::Call& call : graph.calls) {
        const FunctionId callee = module_.functions[caller].body[call.inst].callee();
        for (size_t input = 0; input < call.inputs.size(); ++input) {
            Argument& argument = divergences_[callee].arguments[input];
            if (!argument.call && is_divergent(caller, call.inputs[input])) {
                argument = {caller, call.inst, call.inputs[input]};
            }
        }
    }
}

bool Uniformity::is_uniform(FunctionId function, Value value) const {
    const InstId id = value.inst();
    if (!id) return true;
    const Dependences& graph = graphs_[function];
    const uint32_t count = leaves_.count(module_.functions[function].body[id].type);
    return std::ranges::none_of(List<NodeId>(graph.leaf_pool).subspan(graph.first_leaf[id], count),
                                [&](NodeId leaf) { return is_divergent(function, leaf); });
}

bool Uniformity::is_reached_together(FunctionId function, InstId inst) const {
    return !is_divergent(function, graphs_[function].control[inst]);
}

std::vector<DivergenceStep> Uniformity::trace_control(FunctionId function, InstId inst) const {
    std::vector<DivergenceStep> steps;
    for (NodeId at = graphs_[function].control[inst];;) {
        const DependenceNode& node = graphs_[function].nodes[at];
        const NodeId cause = divergences_[function].causes[at];
        if (cause != at) {
            if (node.kind == Kind::Condition || node.kind == Kind::Exit)
                steps.push_back({function, node.inst, node.kind});
            at = cause;
        } else if (node.kind == Kind::Input) {
            const Argument& argument = divergences_[function].arguments[node.number];
            function = argument.caller;
            steps.push_back({function, argument.call, node.kind});
            at = argument.node;
        } else {
            steps.push_back({function, node.inst, node.kind});
            if (node.kind == Kind::Source) return steps;
            function = module_.functions[function].body[node.inst].callee();
            at = graphs_[function].outputs[node.number].node;
        }
    }
}

}  // namespace umber::passes
