// With structured control flow SSA needs no dominance frontiers: a construct yields, and a loop carries, the parts
// that are stored to inside it and may be read later. The work is proportional to the values that this adds.
#include "passes/optimize/promote_variables.h"

#include <algorithm>

#include "ir/rewriter.h"
#include "passes/optimize/pieces.h"
#include "passes/optimize/variable_parts.h"

namespace umber::passes {

using namespace ir;

namespace {

/// The parts in registers that each construct has to yield or carry.
class Merges {
public:
    Merges(const Body& body, const VariableParts& parts) : body_(body), parts_(parts), needed_until_(parts.size()) {
        SmallVector<InstId> open;
        SmallVector<InstId> open_loops;
        IdVector<PartId, uint32_t> last_store(parts.size());
        for (const InstId id : body.insts.ids()) {
            const Inst& inst = body[id];
            if (inst.op > Op::Store) continue;
            if (has(inst.op, kOpener)) {
                open.push_back(id);
                if (inst.op == Op::Loop) open_loops.push_back(id);
            } else if (inst.op == Op::End) {
                if (body[open.back()].op == Op::Loop) open_loops.pop_back();
                open.pop_back();
            } else if (inst.op == Op::Load) {
                for_each_register(inst, [&](PartId part) { note_load(part, id, open_loops); });
            } else if (inst.op == Op::Store) {
                for_each_register(
                    inst, [&](PartId part) { note_store(part, std::exchange(last_store[part], id.index), open); });
            }
        }
        std::erase_if(yielded_, [&](Merge merge) {
            if (body[merge.construct].op == Op::Loop && needed_until_[merge.part] > merge.construct.index) {
                carried_.push_back(merge);
            }
            return needed_until_[merge.part] <= body[merge.construct].end().index;
        });
        std::sort(yielded_.begin(), yielded_.end());
        std::sort(carried_.begin(), carried_.end());
    }

    struct Merge {
        InstId construct;
        PartId part;

        auto operator<=>(const Merge&) const = default;
    };

    List<Merge> yielded(InstId construct) const { return find(yielded_, construct); }
    List<Merge> carried(InstId loop) const { return find(carried_, loop); }

private:
    static List<Merge> find(const std::vector<Merge>& merges, InstId construct) {
        const auto first = std::lower_bound(merges.begin(), merges.end(), Merge{construct, PartId(0)});
        return {first, std::find_if(first, merges.end(), [&](Merge merge) { return merge.construct != construct; })};
    }

    template <class Visit>
    void for_each_register(const Inst& access, const Visit& visit) const {
        const PartId part = parts_.place(body_.operands(access)[0]).part;
        if (!part) return;
        parts_.for_each_leaf(part, [&](PartId leaf) {
            if (parts_[leaf].home == Part::Home::Register) visit(leaf);
        });
    }

    /// A load also sees what later instructions stored, in an earlier round of a loop that the variable outlives.
    void note_load(PartId part, InstId load, List<InstId> open_loops) {
        const auto loop = std::upper_bound(open_loops.begin(), open_loops.end(), parts_[part].variable);
        needed_until_[part] = loop == open_loops.end() ? load.index : body_[*loop].end().index;
    }

    /// Constructs that opened before the previous store know of the part already.
    void note_store(PartId part, uint32_t previous_store, List<InstId> open) {
        const uint32_t floor = std::max(previous_store, parts_[part].variable.index);
        for (auto construct = open.rbegin(); construct != open.rend() && construct->index > floor; ++construct) {
            yielded_.push_back({*construct, part});
        }
    }

    const Body& body_;
    const VariableParts& parts_;
    IdVector<PartId, uint32_t> needed_until_;
    std::vector<Merge> yielded_;
    std::vector<Merge> carried_;
};

class Promoter {
public:
    Promoter(Module& module, const Body& body, const VariableParts& parts, Promote which)
        : module_(module),
          splits_merges_(which == Promote::All),
          body_(body),
          parts_(parts),
          merges_(body, parts),
          builder_(module),
          rewriter_(builder_, body),
          current_(parts.size()) {}

    Body run() {
        constexpr OpSet kStops =
            kStructureOps | OpSet{Op::Variable, Op::FieldPointer, Op::ElementPointer, Op::Load, Op::Store};
        for (InstId id = rewriter_.first(kStops); id; id = rewriter_.next(id, kStops)) rewrite(id);
        return builder_.finish();
    }

private:
    void rewrite(InstId id) {
        const Inst& inst = body_[id];
        switch (inst.op) {
            case Op::Variable: return declare(id);
            case Op::FieldPointer:
            case Op::ElementPointer: return address(id);
            case Op::Load:
            case Op::Store: return access(id);
            case Op::Loop: return begin_loop(id);
            case Op::End: return end(inst.construct());
            case Op::Break:
                return builder_.break_to(rewriter_.label(inst.construct()),
                                         operands_and(id, merges_.yielded(inst.construct())));
            case Op::Continue:
                return builder_.continue_to(rewriter_.label(inst.construct()),
                                            operands_and(id, merges_.carried(inst.construct())));
            default:
                if (has(inst.op, kOpener)) marks_.push_back(undo_.size());
                if (has(inst.op, kArm)) roll_back();
                rewriter_.copy(id);
        }
    }

    void declare(InstId variable) {
        const PartId root = parts_.place(variable).part;
        if (!root) return rewriter_.copy(variable);
        parts_.for_each_leaf(root, [&](PartId leaf) {
            const Part& part = parts_[leaf];
            current_[leaf] = part.is_in_memory() ? builder_.variable(part.type, body_[variable].name())
                                                 : module_.undefined(part.type);
        });
        rewriter_.replace(variable, current_[root]);
    }

    void address(InstId id) {
        const PartId base = parts_.place(body_.operands(id)[0]).part;
        if (!base || parts_[base].is_in_memory()) return rewriter_.copy(id);
        rewriter_.replace(id, current_[parts_.place(id).part]);  // Only looked at if that part is in memory.
    }

    void access(InstId id) {
        const List<Value> operands = body_.operands(id);
        const auto [part, is_lane] = parts_.place(operands[0]);
        if (!part || parts_[part].is_in_memory()) return rewriter_.copy(id);
        const Value lane = is_lane ? rewriter_.map(body_.operands(operands[0].inst())[1]) : Value();
        if (body_[id].op == Op::Load) {
            rewriter_.replace(id, is_lane ? read_lane(part, lane) : read(part));
        } else {
            const Value value = rewriter_.map(operands[1]);
            write(part, is_lane ? with_lane(part, lane, value) : value);
        }
    }

    Value read(PartId id) {
        const Part& part = parts_[id];
        if (part.home == Part::Home::Register) return current_[id];
        if (part.home == Part::Home::Memory) return builder_.load(current_[id]);
        Values members;
        for (const PartId member : part.members()) members.push_back(read(member));
        return builder_.emit(Op::Construct, part.type, members);
    }

    void write(PartId id, Value value) {
        const Part& part = parts_[id];
        if (part.home == Part::Home::Register) return assign(id, value);
        if (part.home == Part::Home::Memory) return builder_.store(current_[id], value);
        uint32_t index = 0;
        for (const PartId member : part.members()) write(member, builder_.extract(value, index++));
    }

    std::optional<uint32_t> known_lane(PartId vector, Value lane) const {
        const std::optional<uint64_t> bits = module_.known_bits(lane);
        if (!bits || *bits >= module_.types.lanes(parts_[vector].type)) return std::nullopt;
        return static_cast<uint32_t>(*bits);
    }

    Value read_lane(PartId vector, Value lane) {
        if (const auto known = known_lane(vector, lane)) return builder_.extract(current_[vector], *known);
        return builder_.emit(Op::ExtractLane, module_.types[parts_[vector].type].element, {current_[vector], lane});
    }

    Value with_lane(PartId vector, Value lane, Value value) {
        if (const auto known = known_lane(vector, lane)) return builder_.insert(current_[vector], *known, value);
        const TypeId type = parts_[vector].type;
        SmallVector<ConstantId> numbers;
        while (numbers.size() < module_.types.lanes(type)) numbers.push_back(module_.u32(size32(numbers)));
        const TypeId index_type = module_.types.vector(TypeTable::kU32, size32(numbers));
        const Value lanes = builder_.splat(index_type, lane);
        const Value mask = builder_.binary(Op::Equal, lanes, module_.composite(index_type, numbers));
        return builder_.select(mask, builder_.splat(type, value), current_[vector]);
    }

    Values operands_and(InstId id, List<Merges::Merge> merges) {
        Values values = rewriter_.map_operands(id);
        for (const Merges::Merge merge : merges) values.push_back(current_[merge.part]);
        if (splits_merges_ && !values.empty()) values = pieces_of(builder_, values);
        return values;
    }

    /// Hands out a construct's new values: first to those that it had, then to the parts.
    void receive(const Values& values, IdRange<InstId> own, List<Merges::Merge> merges) {
        const Value* pieces = values.begin();
        const auto take = [&](TypeId type, Symbol name) {
            const Value value = splits_merges_ ? join_pieces(builder_, type, pieces) : *pieces++;
            builder_.suggest_name(value, name);
            return value;
        };
        for (const InstId id : own) rewriter_.replace(id, take(body_[id].type, body_[id].name()));
        for (const Merges::Merge merge : merges) {
            const Part& part = parts_[merge.part];
            assign(merge.part, take(part.type, part.parent ? Symbol() : body_[part.variable].name()));
        }
    }

    void begin_loop(InstId loop) {
        marks_.push_back(undo_.size());
        Values carried;
        rewriter_.set_label(loop, builder_.begin_loop(operands_and(loop, merges_.carried(loop)), carried));
        receive(carried, body_.carried(loop), merges_.carried(loop));
    }

    void end(InstId construct) {
        roll_back();
        marks_.pop_back();
        const Values results = builder_.end();
        if (builder_.is_reachable()) receive(results, body_.results(construct), merges_.yielded(construct));
    }

    void assign(PartId part, Value value) {
        if (!marks_.empty()) undo_.push_back({part, current_[part]});
        current_[part] = value;
    }

    /// Back to the values with which the innermost construct began.
    void roll_back() {
        for (; undo_.size() > marks_.back(); undo_.pop_back()) current_[undo_.back().part] = undo_.back().value;
    }

    Module& module_;
    bool splits_merges_;
    const Body& body_;
    const VariableParts& parts_;
    Merges merges_;
    Builder builder_;
    Rewriter rewriter_;
    IdVector<PartId, Value> current_;  ///< A register's value, or the address of a part in memory.
    struct Undo {
        PartId part;
        Value value;
    };
    SmallVector<Undo, 32> undo_;
    SmallVector<size_t> marks_;  ///< The length of `undo_` at the start of each open construct.
};

}  // namespace

bool promote_variables(Module& module, Function& function, Promote which) {
    const auto is_candidate = [&](const Inst& inst) {
        return inst.op == Op::Variable &&
               (which == Promote::All || module.types[module.types[inst.type].element].has_pointer);
    };
    if (std::none_of(function.body.insts.begin(), function.body.insts.end(), is_candidate)) return false;
    const VariableParts parts(module, function.body, which);
    if (!parts.has_work()) return false;
    function.body = Promoter(module, function.body, parts, which).run();
    return true;
}

}  // namespace umber::passes
