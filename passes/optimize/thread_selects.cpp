#include "passes/optimize/thread_selects.h"

#include <algorithm>
#include <utility>

#include "passes/analysis/value_after.h"
#include "passes/optimize/region_copier.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Each select adds a value to every break.
constexpr size_t kMaxBreaks = 16;

/// For a construct, the selects that it takes over.
using Selects = WordMap<SmallVector<InstId, 4>>;

/// The construct that can take over `select`, or none.
InstId source_of(const Module& module, const Body& body, const ControlFlow& flow, InstId select) {
    const List<Value> operands = body.operands(select);
    const InstId result = deciding_result(module, body, operands[0]);
    if (!result) return {};
    const Destination end = flow.destination(result);
    const InstId source = body[end].construct();
    const auto is_at_hand = [&](Value value) {
        const InstId id = value.inst();
        return !id || id < source || (body[id].op == Op::Result && flow.destination(id) == end);
    };
    bool has_fork = false;  // A second would duplicate the select.
    const auto decides = [&](InstId exit) {
        return value_after(module, body, flow, exit, operands[0]) ||
               (fork_after(module, body, flow, exit, operands[0]) && !std::exchange(has_fork, true));
    };
    const List<InstId> breaks = flow.breaks(source);
    const bool fits = breaks.size() <= kMaxBreaks && std::ranges::all_of(operands.subspan(1), is_at_hand);
    return fits && std::ranges::all_of(breaks, decides) ? source : InstId();
}

class SelectThreader final : public RegionCopier {
public:
    SelectThreader(Module& module, const Body& body, const ControlFlow& flow, const Selects& selects)
        : RegionCopier(module, body, {Op::Select}), flow_(flow), selects_(selects) {}

private:
    InstId copy_construct(InstId opener) override {
        const auto* selects = selects_.find(opener.index);
        if (!selects) return RegionCopier::copy_construct(opener);
        copy(opener);
        const Values results = copy_arms(opener);
        const InstId* select = selects->begin();
        for (const Value chosen : receive(opener, results)) chosen_[(select++)->index] = chosen;
        return first_after(body_, opener);
    }

    void copy_operation(InstId id) override {
        const Value* chosen = body_[id].op == Op::Select ? chosen_.find(id.index) : nullptr;
        if (!chosen) return copy(id);
        rewriter_.replace(id, *chosen);
    }

    void copy_terminator(InstId exit) override {
        const InstId source = body_[exit].construct();
        const auto* selects = body_[exit].op == Op::Break ? selects_.find(source.index) : nullptr;
        if (!selects) return copy(exit);
        Values values = rewriter_.map_operands(exit);
        receive(source, values);
        for (const InstId select : *selects) values.push_back(choose_at(exit, select));
        stand_at(exit);
        builder_.break_to(rewriter_.label(source), values);
    }

    Value choose_at(InstId exit, InstId select) {
        const List<Value> operands = body_.operands(select);
        const auto side = [&](bool is_true) { return rewriter_.map(operands[is_true ? 1 : 2]); };
        const std::optional<Fork> fork = fork_after(builder_.module(), body_, flow_, exit, operands[0]);
        if (!fork) return side(value_after(builder_.module(), body_, flow_, exit, operands[0]) == 1U);
        stand_at(select);
        return builder_.select(rewriter_.map(fork->condition), side(fork->if_true == 1), side(fork->if_false == 1));
    }

    const ControlFlow& flow_;
    const Selects& selects_;
    WordMap<Value> chosen_;
};

}  // namespace

bool thread_selects(Module& module, Function& function, const ControlFlow& flow) {
    const Body& body = function.body;
    if (flow.constructs().empty()) return false;
    Selects selects;
    for (const InstId id : body.insts.ids()) {
        const InstId source = body[id].op == Op::Select ? source_of(module, body, flow, id) : InstId();
        if (source) selects[source.index].push_back(id);
    }
    if (selects.size() == 0) return false;
    function.body = SelectThreader(module, body, flow, selects).run();
    return true;
}

}  // namespace umber::passes
