#include "passes/check/check_mesh_allocation.h"

#include "passes/analysis/call_graph.h"
#include "passes/codes.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Each state is an allocation that may have run on the way to some point, or none: the op, or a call that leads to it.
class AllocationFinder {
public:
    AllocationFinder(const Module& module, const std::vector<bool>& allocates, Diagnostics& diagnostics)
        : module_(module), allocates_(allocates), diagnostics_(diagnostics) {}

    /// Whether the function may have allocated when it returns.
    bool run(FunctionId function) {
        const Body& body = module_.functions[function].body;
        IdVector<InstId, InstId> at_start(body.insts.size()), at_end(body.insts.size());
        InstId current;
        bool returns_allocated = false;
        for (const InstId id : body.insts.ids()) {
            const Inst& inst = body[id];
            if (inst.op == Op::SetMeshOutputs || (inst.op == Op::Call && allocates_[inst.callee().index])) {
                if (current) report(body, id).label(body.spans[current], "it may have been allocated here");
                current = id;
            }
            if (has(inst.op, kOpener)) at_start[id] = current;
            if (has(inst.op, kArm)) current = at_start[inst.construct()];
            if (inst.op == Op::End) current = at_end[inst.construct()];
            if (inst.op == Op::Break && current) at_end[inst.construct()] = current;
            if (inst.op == Op::Continue && current && current > inst.construct())
                report(body, current).label("the loop around this may run it again");
            if (inst.op == Op::Return && current) returns_allocated = true;
        }
        return returns_allocated;
    }

private:
    Diagnostic& report(const Body& body, InstId id) {
        return diagnostics_.report(kMeshAllocatedTwice, body.spans[id], "the mesh may be allocated more than once")
            .help("call `allocate` once, and pass on the writer that it gives");
    }

    const Module& module_;
    const std::vector<bool>& allocates_;
    Diagnostics& diagnostics_;
};

}  // namespace

bool check_mesh_allocation(const Module& module, Diagnostics& diagnostics) {
    std::vector<FunctionId> roots;
    for (const EntryPoint& entry : module.entry_points) {
        if (entry.stage == Stage::Mesh) roots.push_back(entry.function);
    }
    if (roots.empty()) return true;
    const uint32_t earlier_errors = diagnostics.error_count();
    std::vector<bool> allocates(module.functions.size());
    for (const FunctionId function : callees_first(module, roots))
        allocates[function.index] = AllocationFinder(module, allocates, diagnostics).run(function);
    return diagnostics.error_count() == earlier_errors;
}

}  // namespace umber::passes
