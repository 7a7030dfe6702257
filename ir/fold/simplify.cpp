// Chooses the rules for an op, and holds those for memory and checks.
#include "ir/fold/compute.h"
#include "ir/fold/fold.h"
#include "ir/fold/simplifier.h"

namespace umber::ir {
namespace {

/// Whether the operation goes through an undefined pointer, which leads nowhere.
bool follows_undefined_pointer(const Module& module, const Operation& operation) {
    const auto is_undefined_pointer = [&](Value value) {
        return module.is_undefined(value) &&
               module.types[module.constants[value.constant()].type].kind == TypeKind::Pointer;
    };
    const Values& operands = operation.operands;
    if (has(operation.op, kGpuState)) return std::any_of(operands.begin(), operands.end(), is_undefined_pointer);
    return operation.op >= Op::Aliased && operation.op <= Op::Store && is_undefined_pointer(operands[0]);
}

/// What `pointer` leads to, if that is a known place in a constant global.
ConstantId read_constant_global(Module& module, const Body& body, Value pointer) {
    const GlobalId global = body.root_of(pointer).global();
    if (!global || !module.globals[global].initializer) return {};
    SmallVector<uint64_t> path;
    for (; pointer.inst(); pointer = body.operands(pointer.inst())[0]) {
        const Inst& step = body[pointer.inst()];
        if (step.op == Op::FieldPointer) path.push_back(step.immediate);
        if (step.op == Op::ElementPointer)
            path.push_back(module.known_bits(body.operands(step)[1]).value_or(UINT64_MAX));
    }
    ConstantId value = module.globals[global].initializer;
    for (; !path.empty(); path.pop_back()) {
        if (path.back() >= module.types.member_count(module.constants[value].type)) return {};
        value = module.member(value, static_cast<uint32_t>(path.back()));
    }
    return value;
}

bool is_passing_check(const Module& module, const Operation& check) {
    if (check.op == Op::Print) return false;
    const std::optional<uint64_t> first = module.known_bits(check.operands[0]);
    if (!first) return false;
    return check.op == Op::Assert ? *first != 0 : *first < module.known_bits(check.operands[1]).value_or(0);
}

Value simplify_numbers(Builder& builder, Operation& operation) {
    Module& module = builder.module();
    const Op op = operation.op;
    if (operation.operands[0].constant()) {
        if (const ConstantId folded = fold(module, op, operation.type, operation.operands)) return folded;
    }
    return simplify_arithmetic(builder, operation);
}

[[gnu::noinline]] std::optional<Value> simplify_memory_or_check(Builder& builder, const Operation& operation) {
    Module& module = builder.module();
    if (follows_undefined_pointer(module, operation)) {
        return operation.type == TypeTable::kVoid ? Value() : module.undefined(operation.type);
    }
    // Some declared types cannot be stored, and a variable starts undefined anyway.
    if (operation.op == Op::Store && module.is_undefined(operation.operands[1]) &&
        module.types[builder.type_of(operation.operands[1])].kind == TypeKind::Declared) {
        return Value();
    }
    if (has(operation.op, kCheck) && is_passing_check(module, operation)) return Value();
    if (operation.op != Op::Load) return std::nullopt;
    const ConstantId value = read_constant_global(module, builder.body(), operation.operands[0]);
    return value ? std::optional<Value>(value) : std::nullopt;
}

}  // namespace

std::optional<Value> simplify(Builder& builder, Operation& operation) {
    if (operation.operands.empty()) return std::nullopt;
    const bool is_aggregate = operation.op >= Op::Construct && operation.op <= Op::Shuffle;
    if (!is_aggregate && !is_arithmetic(operation.op)) return simplify_memory_or_check(builder, operation);
    const Value replacement =
        is_aggregate ? simplify_aggregate(builder, operation) : simplify_numbers(builder, operation);
    return replacement ? std::optional(replacement) : std::nullopt;
}

}  // namespace umber::ir
