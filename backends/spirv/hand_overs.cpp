#include "backends/spirv/hand_overs.h"

#include <algorithm>
#include <utility>

namespace umber::spirv {
namespace {

struct Summary {
    std::vector<ir::FunctionId> callees;
    bool has_barrier = false;
    bool reads_buffer_atomic = false;
};

Summary summarize(const ir::Module& module, const ir::Body& body) {
    const auto is_from_buffer_atomic = [&](ir::Value value) {
        if (!value.inst() || body[value.inst()].op < ir::Op::AtomicLoad ||
            body[value.inst()].op > ir::Op::AtomicCompareExchange) {
            return false;
        }
        const ir::GlobalId memory = body.root_of(body.operands(value.inst())[0]).global();
        return !memory || !module.globals[memory].is_shared_by_workgroup();
    };
    Summary summary;
    for (const ir::Inst& inst : body.insts) {
        if (inst.op == ir::Op::Call) summary.callees.push_back(inst.callee());
        summary.has_barrier |= inst.op == ir::Op::Barrier;
        summary.reads_buffer_atomic |= std::ranges::any_of(body.operands(inst), is_from_buffer_atomic);
    }
    return summary;
}

}  // namespace

std::vector<bool> find_hand_overs(const ir::Module& module) {
    std::vector<Summary> summaries;
    summaries.reserve(module.functions.size());
    for (const ir::Function& function : module.functions) summaries.push_back(summarize(module, function.body));

    std::vector<bool> hands_over(summaries.size());
    std::vector<const ir::EntryPoint*> reached_by(summaries.size());
    for (const ir::EntryPoint& entry : module.entry_points) {
        bool has_barrier = false, reads_buffer_atomic = false;
        std::vector<ir::FunctionId> reached{entry.function};
        for (size_t next = 0; next < reached.size(); ++next) {
            const Summary& summary = summaries[reached[next].index];
            has_barrier |= summary.has_barrier;
            reads_buffer_atomic |= summary.reads_buffer_atomic;
            for (const ir::FunctionId callee : summary.callees) {
                if (std::exchange(reached_by[callee.index], &entry) != &entry) reached.push_back(callee);
            }
        }
        if (!has_barrier || !reads_buffer_atomic) continue;
        for (const ir::FunctionId function : reached) hands_over[function.index] = true;
    }
    return hands_over;
}

}  // namespace umber::spirv
