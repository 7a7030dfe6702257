// The IR as a custom pass sees it. A body is an array that passes rebuild, which is too easy to get wrong from outside.
// So the editor keeps the instructions in lists, under ids that no edit changes, and writes the bodies back at the end.
#pragma once

#include <map>
#include <string>

#include "ir/debug_places.h"
#include "ir/verify.h"
#include "tools/lib/compiler.h"

namespace umber {

/// An instruction, a constant or a global.
using NodeId = Id<struct NodeTag>;

/// Every argument is checked. A wrong one throws `ir::Violation`, and changes nothing.
class IrEditor {
public:
    /// `places` is null unless they have annotated the module.
    IrEditor(ir::Module& module, const SourceMap& sources, const ir::DebugPlaces* places);

    const ir::Module& module() const { return module_; }
    const ir::Function& function(ir::FunctionId id) const;
    const ir::Type& type(ir::TypeId id) const;

    /// The walk passes over what was inserted or removed, and ends with none.
    NodeId first(ir::FunctionId function) const;
    NodeId next(NodeId instruction) const;
    NodeId global(ir::GlobalId id);

    /// As in the text form, or `constant` or `global`.
    std::string_view op_name(NodeId id) const;
    ir::TypeId type_of(NodeId id) const { return node(id).inst.type; }
    List<NodeId> operands(NodeId id) const { return node(id).operands; }
    NodeId operand(NodeId id, size_t index) const;
    /// Zero for an op whose immediate is no plain number.
    uint32_t immediate(NodeId id) const;
    /// The opener that an arm or an end belongs to, or that an exit names. None for anything else.
    NodeId construct(NodeId id) const;
    std::string_view name(NodeId id) const;
    std::optional<uint64_t> constant_bits(NodeId id) const;
    Span span(NodeId id) const { return source_span(node(id).span); }
    Place place(NodeId id) const;
    bool is_in_library(NodeId id) const { return sources_.is_in_library(span(id)); }

    ir::TypeId parse_type(std::string_view text);
    /// A scalar, or a vector with the same in every lane.
    NodeId constant(ir::TypeId type, uint64_t bits);
    NodeId add_buffer(std::string_view name, ir::TypeId type, uint32_t set, uint32_t binding);

    struct Operation {
        std::string_view op;
        ir::TypeId type;  ///< None to have it worked out.
        List<NodeId> operands;
        uint32_t immediate = 0;
    };
    NodeId insert_before(NodeId instruction, const Operation& operation);
    /// After the parameters, carried values or results that follow it, too.
    NodeId insert_after(NodeId instruction, const Operation& operation);
    void set_operand(NodeId instruction, size_t index, NodeId value);
    /// In the instructions that were not inserted, so that `replacement` may be computed from `value`.
    void replace_uses(NodeId value, NodeId replacement);
    void remove(NodeId instruction);

    /// Only the first failure is kept.
    void fail(ir::Violation violation, Status status = Status::BadRequest);
    const std::optional<ir::Violation>& failure() const { return failure_; }
    Status status() const { return status_; }

    /// Writes the edits into the module, and verifies it. Returns whether there were any. After a failure, the module
    /// is of no use.
    bool commit();

private:
    struct Node {
        ir::Inst inst;
        ir::Value fixed;  ///< Of a constant or a global.
        ir::FunctionId function;
        Span span;
        std::vector<NodeId> operands;
        NodeId previous;
        NodeId next;
        bool is_inserted = false;
        bool is_removed = false;
    };

    [[noreturn]] void refuse(NodeId at, std::string message) const;
    Span source_span(Span span) const { return places_ != nullptr ? places_->source_span(span) : span; }
    const Node& node(NodeId id) const;
    const Node& instruction(NodeId id) const;
    NodeId node_of(ir::FunctionId function, ir::InstId id) const {
        return NodeId(heads_[function].index + 1 + id.index);
    }
    NodeId node_of(ir::Value fixed);
    void read_function(ir::FunctionId id);

    // In ir_editor_edits.cpp.
    void check_operand(NodeId user, NodeId value) const;
    ir::TypeId result_type(NodeId at, ir::Op op, const Operation& operation);
    NodeId insert(NodeId previous, NodeId at, const Operation& operation);
    void use(NodeId user, size_t index, NodeId value);
    ir::Body write_function(ir::FunctionId id) const;

    ir::Module& module_;
    const SourceMap& sources_;
    const ir::DebugPlaces* places_;
    IdVector<NodeId, Node> nodes_;
    IdVector<ir::FunctionId, NodeId> heads_;  ///< An empty node before each function's first instruction.
    WordMap<NodeId> fixed_nodes_;
    /// By value, the instructions that were not inserted and have used it at some time.
    std::map<NodeId, std::vector<NodeId>> users_;
    std::vector<bool> is_edited_;
    bool has_added_buffer_ = false;
    std::optional<ir::Violation> failure_;
    Status status_ = Status::Success;
};

}  // namespace umber
