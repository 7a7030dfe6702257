// A graph of what can make the invocations that run a function disagree. A node is a leaf of a value, or the question
// of who arrives somewhere; if invocations disagree on a node, they may on every node that it has an edge to.
//
// Local variables are followed as SSA would follow them, and a call stands for its callee's summary. So a graph holds
// for every call of its function, and is about as large as the body.
#pragma once

#include <vector>

#include "passes/analysis/leaves.h"

namespace umber::passes {

/// Which invocations are compared. What is uniform in a subgroup is so in its quads.
enum class Scope : uint8_t { Subgroup, Workgroup };

/// None stands for a value that is undefined, and for no condition.
using NodeId = Id<struct DependenceNodeTag>;
using EdgeId = Id<struct DependenceEdgeTag>;

struct DependenceNode {
    enum class Kind : uint8_t {
        Plain,
        Source,      ///< It differs of itself, as an invocation's id or a load of shared memory does.
        Input,       ///< A leaf of a parameter, or of the variable that a parameter points to.
        CallOutput,  ///< One of the callee's `outputs`.
        Condition,   ///< Of an `if` or a `switch`.
        Exit,        ///< Who takes a `break`, `continue`, `return` or `discard`.
    };

    Kind kind = Kind::Plain;
    ir::InstId inst;      ///< None for a constant.
    uint32_t number = 0;  ///< Of an input or an output.
    EdgeId first_edge;
};

struct Dependences {
    struct Edge {
        NodeId to;
        EdgeId next;
    };
    struct Output {
        NodeId node;
        // The summary, which whoever builds the graph fills in.
        SmallVector<uint32_t, 4> inputs;
        bool has_source = false;
    };
    /// A leaf of the variable behind a pointer parameter.
    struct Write {
        uint32_t parameter;
        uint32_t leaf;
    };
    struct Call {
        ir::InstId inst;
        std::vector<NodeId> inputs;
    };

    IdVector<NodeId, DependenceNode> nodes;
    IdVector<EdgeId, Edge> edges;
    std::vector<NodeId> sources;  ///< These include the call outputs that have one.
    std::vector<NodeId> inputs;
    /// The result's leaves, then those of `writes`, then, if it may discard, who does.
    std::vector<Output> outputs;
    std::vector<Write> writes;
    bool may_discard = false;
    std::vector<Call> calls;

    /// For each instruction, who reaches it of those that entered the function.
    IdVector<ir::InstId, NodeId> control;
    /// For each value, where its leaves start in `leaf_pool`. A pointer has one, for its indices.
    IdVector<ir::InstId, uint32_t> first_leaf;
    std::vector<NodeId> leaf_pool;

    NodeId add(DependenceNode::Kind kind, ir::InstId inst, uint32_t number = 0) {
        return nodes.push({kind, inst, number});
    }
    void connect(NodeId from, NodeId to) {
        if (from) nodes[from].first_edge = edges.push({to, nodes[from].first_edge});
    }
};

/// Whether all who load the same place in `global` get the same value.
bool is_uniform_load(const ir::Global& global, const ir::Inst& load);

/// Takes a function of a resolved module. `graphs` must hold those of its callees, with their summaries.
Dependences find_dependences(const ir::Module& module, ir::FunctionId function, Scope scope, const Leaves& leaves,
                             const IdVector<ir::FunctionId, Dependences>& graphs);

}  // namespace umber::passes
