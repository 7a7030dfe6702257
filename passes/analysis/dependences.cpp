// Each leaf of each local variable is a *slot*, which holds the node that was last stored there. An exit passes on its
// operands and then the slots that its construct writes. Two leaves share a node only if they are the same number.
#include "passes/analysis/dependences.h"

#include <algorithm>
#include <utility>

#include "passes/analysis/reconvergence.h"

namespace umber::passes {

using namespace ir;

namespace {

using Kind = DependenceNode::Kind;
using Nodes = SmallVector<NodeId, 8>;

/// Whether a subgroup op gives all the invocations of `scope` one result, whatever its first operand is.
bool is_agreed_on(Op op, Scope scope) {
    if (op == Op::SubgroupSize || op == Op::SubgroupCount) return true;
    if (scope == Scope::Workgroup) return false;
    if (const std::optional<SubgroupArithmetic> arithmetic = subgroup_arithmetic(op)) {
        return arithmetic->range == LaneRange::All;
    }
    return op == Op::SubgroupId || (op >= Op::SubgroupAny && op <= Op::SubgroupBallot) ||
           op == Op::SubgroupBroadcastFirst || op == Op::SubgroupBroadcast;
}

bool is_lane_wise(Op op) {
    const OpShape shape = info(op).shape;
    return (shape >= OpShape::Unary && shape <= OpShape::Predicate && !has(op, kMixesLanes)) ||
           shape == OpShape::Conversion || op == Op::Select || op == Op::Scale;
}

class GraphBuilder {
public:
    GraphBuilder(const Module& module, const Function& function, Scope scope, const Leaves& leaves,
                 const IdVector<FunctionId, Dependences>& graphs)
        : module_(module),
          function_(function),
          body_(function.body),
          scope_(scope),
          leaves_(leaves),
          graphs_(graphs),
          flow_(body_, graph_),
          spot_numbers_(body_.insts.size(), kNoSpot) {}

    Dependences run() {
        find_writes();
        graph_.control.resize(body_.insts.size());
        graph_.first_leaf.resize(body_.insts.size());
        for (const InstId id : body_.insts.ids()) {
            graph_.control[id] = flow_.control();
            visit(id);
        }
        std::vector<NodeId> outputs = flow_.close();
        outputs.resize(leaves_.count(function_.result) + graph_.writes.size());
        if (graph_.may_discard) outputs.push_back(discarded_);
        for (const NodeId node : outputs) graph_.outputs.push_back({node});
        return std::move(graph_);
    }

private:
    static constexpr uint32_t kNoSpot = UINT32_MAX;

    // Variables.

    /// Null unless `pointer` leads into a local variable.
    const LeafSpot* spot_of(Value pointer) const {
        const uint32_t number = pointer.inst() ? spot_numbers_[pointer.inst()] : kNoSpot;
        return number == kNoSpot ? nullptr : &spots_[number];
    }

    void locate(InstId id) {
        const Inst& inst = body_[id];
        const List<Value> operands = body_.operands(inst);
        if (operands.empty()) {
            const TypeId contents = module_.types[inst.type].element;
            spots_.push_back({contents, {size32(owners_)}});
            owners_.resize(owners_.size() + leaves_.count(contents), id);
        } else if (const LeafSpot* whole = spot_of(operands[0])) {
            const bool is_field = inst.op == Op::FieldPointer;
            spots_.push_back(leaves_.member(*whole, is_field ? inst.immediate : module_.known_bits(operands[1])));
        } else {
            return;
        }
        spot_numbers_[id] = size32(spots_) - 1;
    }

    uint32_t slot_of(InstId call, Dependences::Write write) const {
        return spot_of(body_.operands(call)[write.parameter])->starts[0] + write.leaf;
    }

    /// A declared instruction with effects may write any variable that it is given.
    SmallVector<const LeafSpot*> declared_writes(const Inst& inst) const {
        SmallVector<const LeafSpot*> spots;
        for (const Value operand : inst.op == Op::Spirv ? body_.operands(inst) : List<Value>()) {
            if (const LeafSpot* spot = spot_of(operand)) spots.push_back(spot);
        }
        return spots;
    }

    /// Gives each construct the slots from outside it that it writes, and the body those of its parameters.
    void find_writes() {
        std::vector<InstId> open;
        std::vector<InstId> last_writes;
        for (const InstId id : body_.insts.ids()) {
            const Inst& inst = body_[id];
            const auto note = [&](uint32_t slot) {
                last_writes.resize(owners_.size());
                const InstId owner = owners_[slot], earlier = std::exchange(last_writes[slot], id);
                // The constructs that opened before an earlier write know of the slot already.
                for (auto at = open.rbegin(); at != open.rend() && *at > (earlier ? earlier : owner); ++at) {
                    written_[at->index].push_back(slot);
                }
                if (earlier || body_[owner].op != Op::Param) return;
                written_[InstId::kNone].push_back(slot);
                graph_.writes.push_back({owner.index, slot - spot_of(owner)->starts[0]});
            };
            if (module_.types[inst.type].kind == TypeKind::Pointer) locate(id);
            if (has(inst.op, kOpener)) open.push_back(id);
            if (inst.op == Op::End) open.pop_back();
            if (const LeafSpot* spot = inst.op == Op::Store ? spot_of(body_.operands(inst)[0]) : nullptr) {
                leaves_.for_each(*spot, [&](uint32_t, uint32_t slot) { note(slot); });
            }
            for (const LeafSpot* spot : declared_writes(inst)) {
                leaves_.for_each(*spot, [&](uint32_t, uint32_t slot) { note(slot); });
            }
            if (inst.op != Op::Call) continue;
            for (const Dependences::Write write : graphs_[inst.callee()].writes) note(slot_of(id, write));
        }
        slots_.resize(owners_.size());
    }

    /// `opener` is none for the body.
    List<uint32_t> written_by(InstId opener) const {
        const std::vector<uint32_t>* slots = written_.find(opener.index);
        return slots != nullptr ? List<uint32_t>(*slots) : List<uint32_t>();
    }

    // Values.

    Nodes leaves_of(Value value) {
        if (value.global()) return {NodeId()};
        const uint32_t count = leaves_.count(module_.type_of(body_, value));
        if (value.inst()) return Nodes(List<NodeId>(graph_.leaf_pool).subspan(graph_.first_leaf[value.inst()], count));
        if (module_.is_undefined(value)) return Nodes(count, NodeId());
        NodeId& first = constants_[value.bits()];
        if (!first) {
            first = NodeId(graph_.nodes.size());
            graph_.nodes.resize(first.index + count);
        }
        Nodes nodes;
        for (const NodeId node : IdRange<NodeId>(first.index, first.index + count)) nodes.push_back(node);
        return nodes;
    }

    Nodes leaves_of(List<Value> values) {
        Nodes nodes;
        for (const Value value : values) nodes.append(leaves_of(value));
        return nodes;
    }

    void define(InstId id, List<NodeId> nodes) {
        graph_.first_leaf[id] = size32(graph_.leaf_pool);
        graph_.leaf_pool.insert(graph_.leaf_pool.end(), nodes.begin(), nodes.end());
    }

    NodeId derived(InstId id, List<NodeId> causes) {
        const NodeId node = graph_.add(Kind::Plain, id);
        for (const NodeId cause : causes) graph_.connect(cause, node);
        return node;
    }

    /// New leaves for the value of `id`, which all follow from `cause`.
    Nodes spread(InstId id, NodeId cause) {
        Nodes nodes(leaves_.count(body_[id].type), NodeId());
        for (NodeId& node : nodes) node = derived(id, {&cause, 1});
        return nodes;
    }

    NodeId new_source(InstId id) { return graph_.sources.emplace_back(graph_.add(Kind::Source, id)); }
    Nodes from_source(InstId id) { return spread(id, new_source(id)); }

    /// `index` is what chose the spot.
    Nodes read(InstId id, List<NodeId> whole, const LeafSpot& spot, NodeId index = {}) {
        if (spot.is_exact) return Nodes(whole.subspan(spot.starts[0], leaves_.count(spot.type)));
        const Nodes nodes = spread(id, index);
        leaves_.for_each(spot, [&](uint32_t leaf, uint32_t at) { graph_.connect(whole[at], nodes[leaf]); });
        return nodes;
    }

    void write(InstId id, std::span<NodeId> whole, const LeafSpot& spot, const Nodes& nodes, NodeId index = {}) {
        leaves_.for_each(spot, [&](uint32_t leaf, uint32_t at) {
            whole[at] = spot.is_exact ? nodes[leaf] : derived(id, Nodes{whole[at], nodes[leaf], index});
        });
    }

    LeafSpot member_of(Value aggregate, std::optional<uint64_t> index) const {
        return leaves_.member({module_.type_of(body_, aggregate), {0}}, index);
    }

    /// Fills in some or all members of the aggregate that `id` gives.
    Nodes with_members(InstId id, Nodes whole, uint32_t first, List<Value> members) {
        for (const Value member : members) {
            write(id, {whole.begin(), whole.size()}, member_of(id, first++), leaves_of(member));
        }
        return whole;
    }

    Nodes load(InstId id, Value pointer) {
        const NodeId index = leaves_of(pointer)[0];
        if (const LeafSpot* spot = spot_of(pointer)) return read(id, slots_, *spot, index);
        const bool is_uniform = is_uniform_load(module_.globals[body_.root_of(pointer).global()], body_[id]);
        return is_uniform ? spread(id, index) : from_source(id);
    }

    Nodes shuffle(const Inst& inst) {
        const Nodes both = leaves_of(body_.operands(inst));
        Nodes nodes;
        while (nodes.size() < leaves_.count(inst.type))
            nodes.push_back(both[shuffle_lane(inst.immediate, size32(nodes))]);
        return nodes;
    }

    /// An operand of one leaf counts for all.
    Nodes lane_by_lane(InstId id) {
        const Nodes nodes = spread(id, {});
        for (const Value operand : body_.operands(id)) {
            const Nodes causes = leaves_of(operand);
            for (size_t leaf = 0; leaf < nodes.size(); ++leaf)
                graph_.connect(causes[leaf % causes.size()], nodes[leaf]);
        }
        return nodes;
    }

    Nodes declared(InstId id) {
        const Inst& inst = body_[id];
        Nodes causes;
        for (const Value operand : body_.operands(inst)) {
            const ir::Type& type = module_.types[module_.type_of(body_, operand)];
            causes.append(leaves_of(operand));
            if (const LeafSpot* spot = spot_of(operand)) {
                leaves_.for_each(*spot, [&](uint32_t, uint32_t slot) { causes.push_back(slots_[slot]); });
            } else if (type.has_pointer && !module_.types[type.element].is_handle()) {
                const GlobalId root = body_.root_of(operand).global();
                if (!root || !is_uniform_load(module_.globals[root], inst)) causes.push_back(new_source(id));
            }
        }
        for (const LeafSpot* spot : declared_writes(inst)) {
            write(id, slots_, *spot, Nodes(leaves_.count(spot->type), new_source(id)));
        }
        return spread(id, module_.declarations[inst.declaration()].is_uniform ? derived(id, causes) : new_source(id));
    }

    Nodes value_of(InstId id) {
        const Inst& inst = body_[id];
        const List<Value> operands = body_.operands(inst);
        switch (inst.op) {
            case Op::Load: return load(id, operands[0]);
            case Op::Extract: return read(id, leaves_of(operands[0]), member_of(operands[0], inst.immediate));
            case Op::Insert: return with_members(id, leaves_of(operands[0]), inst.immediate, operands.subspan(1));
            case Op::Construct:
                if (module_.types[inst.type].kind == TypeKind::Vector) return leaves_of(operands);
                return with_members(id, Nodes(leaves_.count(inst.type), NodeId()), 0, operands);
            case Op::Shuffle: return shuffle(inst);
            default: break;
        }
        if (is_declared(inst.op)) return declared(id);
        // Each lane holds another part of a matrix.
        if (info(inst.op).shape == OpShape::Cooperative)
            return inst.op == Op::CoopLength ? spread(id, {}) : from_source(id);
        if (info(inst.op).shape == OpShape::Subgroup) {
            return is_agreed_on(inst.op, scope_) ? spread(id, {}) : from_source(id);
        }
        if (has(inst.op, kEffect) || has(inst.op, kReads)) return from_source(id);
        return is_lane_wise(inst.op) ? lane_by_lane(id) : spread(id, derived(id, leaves_of(operands)));
    }

    // Calls and control flow.

    void parameter(InstId id) {
        const LeafSpot* spot = spot_of(id);
        Nodes nodes(leaves_.count(spot != nullptr ? spot->type : body_[id].type), NodeId());
        for (NodeId& node : nodes) {
            node = graph_.add(Kind::Input, id, size32(graph_.inputs));
            graph_.inputs.push_back(node);
        }
        if (spot != nullptr) write(id, slots_, *spot, nodes);
        define(id, spot != nullptr ? Nodes{NodeId()} : nodes);
    }

    void call(InstId id) {
        const Dependences& callee = graphs_[body_[id].callee()];
        std::vector<NodeId>& inputs = graph_.calls.emplace_back(Dependences::Call{id}).inputs;
        for (const Value argument : body_.operands(id)) {
            const LeafSpot* spot = spot_of(argument);
            for (const NodeId node : spot != nullptr ? read(id, slots_, *spot) : leaves_of(argument))
                inputs.push_back(node);
        }
        Nodes outputs;
        for (const Dependences::Output& output : callee.outputs) {
            const NodeId node = graph_.add(Kind::CallOutput, id, size32(outputs));
            for (const uint32_t input : output.inputs) graph_.connect(inputs[input], node);
            if (output.has_source) graph_.sources.push_back(node);
            outputs.push_back(node);
        }
        size_t next = leaves_.count(body_[id].type);
        define(id, {outputs.begin(), next});
        for (const Dependences::Write write : callee.writes) slots_[slot_of(id, write)] = outputs[next++];
        if (!callee.may_discard) return;
        const NodeId discarders = graph_.add(Kind::Exit, id);
        graph_.connect(outputs[next], discarders);
        discard(id, discarders);
    }

    void discard(InstId id, NodeId condition) {
        if (!std::exchange(graph_.may_discard, true)) discarded_ = graph_.add(Kind::Plain, {});
        graph_.connect(flow_.discard(id, condition), discarded_);
    }

    /// The operands of a loop or an exit, and then the slots that `construct` writes.
    Nodes passed_by(InstId id, InstId construct) {
        Nodes nodes = leaves_of(body_.operands(id));
        for (const uint32_t slot : written_by(construct)) nodes.push_back(slots_[slot]);
        return nodes;
    }

    /// The other end of `passed_by`.
    void receive(IdRange<InstId> merges, InstId construct, List<NodeId> nodes) {
        for (const InstId merge : merges) {
            const uint32_t count = leaves_.count(body_[merge].type);
            define(merge, nodes.first(count));
            nodes = nodes.subspan(count);
        }
        const List<uint32_t> slots = written_by(construct);
        for (size_t index = 0; index < nodes.size(); ++index) slots_[slots[index]] = nodes[index];
    }

    void open(InstId id) {
        std::vector<NodeId> carried;
        NodeId condition;
        if (body_[id].op == Op::Loop) {
            for (const NodeId initial : passed_by(id, id)) carried.push_back(derived(id, {&initial, 1}));
            receive(body_.carried(id), id, carried);
        } else if (body_[id].op != Op::Block) {
            condition = leaves_of(body_.operands(id))[0];
        }
        Nodes& entered_with = entered_with_.emplace_back();
        for (const uint32_t slot : written_by(id)) entered_with.push_back(slots_[slot]);
        flow_.open(id, condition, std::move(carried));
    }

    void visit(InstId id) {
        const Inst& inst = body_[id];
        const List<Value> operands = body_.operands(inst);
        switch (inst.op) {
            case Op::Nop:
            case Op::Carried:
            case Op::Result:
            // A fault is no way out: those who meet one are not waited for.
            case Op::Unreachable: return;
            case Op::Param: return parameter(id);
            case Op::Block:
            case Op::If:
            case Op::Switch:
            case Op::Loop: return open(id);
            case Op::Else:
            case Op::Case: receive({0, 0}, inst.construct(), entered_with_.back()); return flow_.next_arm();
            case Op::End:
                entered_with_.pop_back();
                return receive(body_.results(inst.construct()), inst.construct(), flow_.close());
            case Op::Break:
            case Op::Continue: return flow_.take_exit(id, passed_by(id, inst.construct()));
            case Op::Return: return flow_.take_exit(id, passed_by(id, {}));
            case Op::Discard: return discard(id, {});
            case Op::Call: return call(id);
            case Op::Variable: return define(id, Nodes{NodeId()});
            case Op::Store:
                if (const LeafSpot* spot = spot_of(operands[0])) {
                    const NodeId index = leaves_of(operands[0])[0];
                    write(id, slots_, *spot, leaves_of(operands[1]), index);
                }
                return;
            default:
                if (inst.type != TypeTable::kVoid || is_declared(inst.op)) define(id, value_of(id));
        }
    }

    const Module& module_;
    const Function& function_;
    const Body& body_;
    Scope scope_;
    const Leaves& leaves_;
    const IdVector<FunctionId, Dependences>& graphs_;
    Dependences graph_;
    Reconvergence flow_;

    IdVector<InstId, uint32_t> spot_numbers_;
    std::vector<LeafSpot> spots_;  ///< Whose leaves are slots.
    std::vector<InstId> owners_;   ///< For each slot, its variable or parameter.
    std::vector<NodeId> slots_;
    WordMap<std::vector<uint32_t>> written_;  ///< By opener.
    std::vector<Nodes> entered_with_;         ///< For each open construct, what the slots that it writes held before.
    WordMap<NodeId> constants_;               ///< The first leaf of each.
    NodeId discarded_;
};

}  // namespace

bool is_uniform_load(const Global& global, const Inst& load) {
    if (global.space == AddressSpace::Input) {
        return global.builtin == Builtin::GroupId || global.builtin == Builtin::NumGroups ||
               global.builtin == Builtin::DrawIndex || global.builtin == Builtin::BaseVertex ||
               global.builtin == Builtin::BaseInstance;
    }
    if (global.is_shared_by_workgroup()) return (load.flags & kSettled) != 0;
    if (global.space == AddressSpace::HitAttributes || global.space == AddressSpace::ShaderRecord) return false;
    return global.is_immutable() || global.has_only_atomic_writes;
}

Dependences find_dependences(const Module& module, FunctionId function, Scope scope, const Leaves& leaves,
                             const IdVector<FunctionId, Dependences>& graphs) {
    return GraphBuilder(module, module.functions[function], scope, leaves, graphs).run();
}

}  // namespace umber::passes
