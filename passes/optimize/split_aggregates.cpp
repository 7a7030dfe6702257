#include "passes/optimize/split_aggregates.h"

#include <algorithm>

#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kMaxPieces = 64;

bool has_fields(const Type& type) { return type.kind == TypeKind::Struct || type.kind == TypeKind::Enum; }

/// Takes from `budget` the pieces that a type falls into. Returns whether there were enough.
bool fits(const TypeTable& types, TypeId type, uint32_t& budget) {
    if (!has_fields(types[type])) return budget-- != 0;
    return std::ranges::all_of(types[type].fields, [&](const Field& field) { return fits(types, field.type, budget); });
}

bool should_split(const TypeTable& types, TypeId type) {
    uint32_t budget = kMaxPieces;
    return has_fields(types[type]) && fits(types, type, budget);
}

class Splitter {
public:
    Splitter(Module& module, const Body& body)
        : types_(module.types), body_(body), builder_(module), rewriter_(builder_, body) {}

    Body run() {
        constexpr OpSet kStops{Op::Loop, Op::End, Op::Break, Op::Continue, Op::Select};
        for (InstId id = rewriter_.first(kStops); id; id = rewriter_.next(id, kStops)) rewrite(id);
        return builder_.finish();
    }

private:
    void rewrite(InstId id) {
        const InstId construct = body_[id].construct();
        switch (body_[id].op) {
            case Op::Loop: {
                Values carried;
                rewriter_.set_label(id, builder_.begin_loop(split_operands(id), carried));
                return receive(body_.carried(id), carried);
            }
            case Op::End: return receive(body_.results(construct), builder_.end());
            case Op::Break: return builder_.break_to(rewriter_.label(construct), split_operands(id));
            case Op::Continue: return builder_.continue_to(rewriter_.label(construct), split_operands(id));
            case Op::Select: return should_split(types_, body_[id].type) ? split_select(id) : rewriter_.copy(id);
            default: return rewriter_.copy(id);
        }
    }

    void split(Value value, Values& pieces) {
        const Type& type = types_[builder_.type_of(value)];
        if (!has_fields(type)) return pieces.push_back(value);
        for (uint32_t field = 0; field < type.fields.size(); ++field) split(builder_.extract(value, field), pieces);
    }

    Value join(TypeId type, const Value*& pieces) {
        if (!has_fields(types_[type])) return *pieces++;
        Values members;
        for (const Field& field : types_[type].fields) members.push_back(join(field.type, pieces));
        return builder_.emit(Op::Construct, type, members);
    }

    Values split_operands(InstId id) {
        Values pieces;
        for (const Value value : rewriter_.map_operands(id)) {
            if (should_split(types_, builder_.type_of(value))) {
                split(value, pieces);
            } else {
                pieces.push_back(value);
            }
        }
        return pieces;
    }

    void receive(IdRange<InstId> merges, const Values& values) {
        if (!builder_.is_reachable()) return;
        const Value* pieces = values.begin();
        for (const InstId merge : merges) {
            const TypeId type = body_[merge].type;
            const Value value = should_split(types_, type) ? join(type, pieces) : *pieces++;
            builder_.suggest_name(value, body_[merge].name());
            rewriter_.replace(merge, value);
        }
    }

    void split_select(InstId id) {
        const Values operands = rewriter_.map_operands(id);
        Values chosen;
        Values if_false;
        split(operands[1], chosen);
        split(operands[2], if_false);
        for (size_t index = 0; index < chosen.size(); ++index) {
            chosen[index] = builder_.select(operands[0], chosen[index], if_false[index]);
        }
        const Value* pieces = chosen.begin();
        rewriter_.replace(id, join(body_[id].type, pieces));
    }

    const TypeTable& types_;
    const Body& body_;
    Builder builder_;
    Rewriter rewriter_;
};

}  // namespace

bool split_aggregates(Module& module, Function& function) {
    const auto merges_aggregate = [&](const Inst& inst) {
        const bool merges = inst.op == Op::Result || inst.op == Op::Carried || inst.op == Op::Select;
        return merges && should_split(module.types, inst.type);
    };
    if (std::ranges::none_of(function.body.insts, merges_aggregate)) return false;
    function.body = Splitter(module, function.body).run();
    return true;
}

}  // namespace umber::passes
