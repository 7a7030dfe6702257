#include "passes/analysis/loop_invariants.h"

#include <algorithm>

#include "passes/analysis/speculation_cost.h"

namespace umber::passes {

using namespace ir;

namespace {

/// Whether it is, or leads to, a load of a field of the push constants or of a uniform buffer.
bool reads_setting(const Module& module, const Body& body, InstId id) {
    const bool is_load = body[id].op == Op::Load && module.types[body[id].type].is_scalar_or_vector();
    if (!is_load && body[id].op != Op::FieldPointer) return false;
    Value pointer = body.operands(id)[0];
    while (pointer.inst() && body[pointer.inst()].op == Op::FieldPointer) pointer = body.operands(pointer.inst())[0];
    if (!pointer.global()) return false;
    const AddressSpace space = module.globals[pointer.global()].space;
    return space == AddressSpace::Push || space == AddressSpace::Uniform;
}

}  // namespace

InstId loop_around(const Body& body, const ControlFlow& flow, InstId id) {
    do id = flow.parent(id);
    while (id && body[id].op != Op::Loop);
    return id;
}

bool is_cheap_invariant(const Module& module, const Body& body, InstId loop, Value value, SmallVector<InstId>& work) {
    constexpr size_t kMostWork = 48;
    const InstId id = value.inst();
    if (!id || id < loop || std::ranges::count(work, id) != 0) return true;
    const bool may_run_unasked = speculation_cost(module, body[id]) != kTooCostly || reads_setting(module, body, id);
    if (!may_run_unasked || work.size() == kMostWork) return false;
    work.push_back(id);
    return std::ranges::all_of(body.operands(id),
                               [&](Value operand) { return is_cheap_invariant(module, body, loop, operand, work); });
}

}  // namespace umber::passes
