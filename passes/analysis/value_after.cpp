#include "passes/analysis/value_after.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kMaxTests = 4;

bool is_test(const Module& module, const Body& body, InstId id) {
    const Inst& inst = body[id];
    if (inst.type != TypeTable::kBool) return false;
    if (inst.op != Op::Equal && inst.op != Op::NotEqual) return inst.op == Op::Not;
    const Value right = body.operands(inst)[1];
    return module.known_bits(right) && module.types[module.type_of(body, right)].kind != TypeKind::Float;
}

/// Applies the tests that lead from a result with these bits to `id`.
uint64_t apply_tests(const Module& module, const Body& body, InstId id, uint64_t result) {
    const Op op = body[id].op;
    if (op == Op::Result) return result;
    const uint64_t tested = apply_tests(module, body, body.operands(id)[0].inst(), result);
    if (op == Op::Not) return tested ^ 1;
    return (module.known_bits(body.operands(id)[1]) == tested) == (op == Op::Equal) ? 1 : 0;
}

}  // namespace

InstId deciding_result(const Module& module, const Body& body, Value value) {
    for (uint32_t count = 0; count < kMaxTests && value.inst() && is_test(module, body, value.inst()); ++count) {
        value = body.operands(value.inst())[0];
    }
    return value.inst() && body[value.inst()].op == Op::Result ? value.inst() : InstId();
}

std::optional<uint64_t> value_after(const Module& module, const Body& body, const ControlFlow& flow, InstId exit,
                                    Value value) {
    const InstId result = deciding_result(module, body, value);
    if (!result || flow.destination(result) != destination_of(body, exit)) return std::nullopt;
    const std::optional<uint64_t> passed = module.known_bits(body.operands(exit)[flow.position(result)]);
    return passed ? std::optional(apply_tests(module, body, value.inst(), *passed)) : std::nullopt;
}

std::optional<Fork> fork_after(const Module& module, const Body& body, const ControlFlow& flow, InstId exit,
                               Value value) {
    const InstId result = deciding_result(module, body, value);
    if (!result || flow.destination(result) != destination_of(body, exit)) return std::nullopt;
    const InstId passed = body.operands(exit)[flow.position(result)].inst();
    if (!passed || body[passed].op != Op::Select) return std::nullopt;
    const List<Value> choice = body.operands(passed);
    const std::optional<uint64_t> if_true = module.known_bits(choice[1]);
    const std::optional<uint64_t> if_false = module.known_bits(choice[2]);
    if (!if_true || !if_false) return std::nullopt;
    return Fork{choice[0], apply_tests(module, body, value.inst(), *if_true),
                apply_tests(module, body, value.inst(), *if_false)};
}

}  // namespace umber::passes
