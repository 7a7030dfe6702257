#include "passes/legalize/target/return_after_discard.h"

#include <algorithm>
#include <array>

#include "ir/rewriter.h"
#include "passes/analysis/call_graph.h"

namespace umber::passes {

using namespace ir;

namespace {

class DiscardRewriter {
public:
    explicit DiscardRewriter(Module& module) : module_(module), may_discard_(module.functions.size()) {}

    /// Its callees must have had their turn.
    bool run(FunctionId id) {
        Function& function = module_.functions[id];
        const auto discards = [&](const Inst& inst) { return inst.op == Op::Discard || calls_discard(inst); };
        if (std::ranges::none_of(function.body.insts, discards)) return false;
        may_discard_[id.index] = true;

        const TypeId given = function.result;
        const auto starts_here = [&](const EntryPoint& entry) { return entry.function == id; };
        if (std::ranges::none_of(module_.entry_points, starts_here)) function.result = with_flag(given);
        function.body = rewrite(function, given);
        return true;
    }

private:
    bool calls_discard(const Inst& inst) const { return inst.op == Op::Call && may_discard_[inst.callee().index]; }

    TypeId with_flag(TypeId result) {
        if (result == TypeTable::kVoid) return TypeTable::kBool;
        const std::array fields{Field{.name = module_.names.intern("is_discarded"), .type = TypeTable::kBool},
                                Field{.name = module_.names.intern("value"), .type = result}};
        return module_.types.structure(module_.names.intern("OrDiscarded"), fields);
    }

    /// `given` is what the function gave before.
    Body rewrite(const Function& function, TypeId given) {
        Builder builder(module_);
        const auto leave = [&](bool is_discarded, Value value) {
            const Value flag = module_.boolean(is_discarded);
            if (function.result == TypeTable::kVoid) return builder.return_value({});
            if (given == TypeTable::kVoid) return builder.return_value(flag);
            builder.return_value(
                builder.emit(Op::Construct, function.result, {flag, value ? value : module_.zero(given)}));
        };

        Rewriter rewriter(builder, function.body);
        for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
            const Inst& inst = function.body[id];
            if (inst.op == Op::Discard) {
                builder.emit(Op::Demote, TypeTable::kVoid, List<Value>());
                leave(true, {});
            } else if (inst.op == Op::Return) {
                leave(false, given == TypeTable::kVoid ? Value() : rewriter.map_operands(id)[0]);
            } else if (calls_discard(inst)) {
                const bool has_value = inst.type != TypeTable::kVoid;
                const Value result = builder.call(inst.callee(), rewriter.map_operands(id));
                builder.begin_if(has_value ? builder.extract(result, 0) : result);
                leave(true, {});
                builder.end();
                if (has_value) rewriter.replace(id, builder.extract(result, 1));
            } else {
                rewriter.copy(id);
            }
        }
        return builder.finish();
    }

    Module& module_;
    std::vector<bool> may_discard_;
};

}  // namespace

bool return_after_discard(Module& module, const TargetSupport& support) {
    if (support.operations == OperationRules::Vulkan) return false;
    DiscardRewriter rewriter(module);
    bool has_changed = false;
    for (const FunctionId id : callees_first(module)) has_changed |= rewriter.run(id);
    return has_changed;
}

}  // namespace umber::passes
