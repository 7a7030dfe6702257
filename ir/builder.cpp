#include "ir/builder.h"

#include <algorithm>

#include "ir/builder_state.h"
#include "ir/fold/simplify.h"

namespace umber::ir {
namespace {

/// A simplification makes its instructions through the builder, which simplifies them in turn.
constexpr uint32_t kMaxSimplificationDepth = 8;

/// Most bodies fit, which saves growing three arrays step by step.
[[gnu::noinline]] void make_first_room(Body& body) {
    constexpr uint32_t kExpectedInstructions = 32;
    body.insts.reserve(kExpectedInstructions);
    body.spans.reserve(kExpectedInstructions);
    body.operand_pool.reserve(2 * kExpectedInstructions);
}

}  // namespace

Builder::Builder(Module& module) : module_(module), state_(std::make_unique_for_overwrite<State>()) {}

Builder::~Builder() = default;

Body Builder::finish() {
    assert(state_->frames.empty());
    return_value({});
    state_->values.clear();
    is_reachable_ = true;
    return std::exchange(body_, Body());
}

void Builder::expect_copy_of(const Body& source) {
    const auto with_margin = [](uint32_t count) { return count + count / 8 + 4; };
    body_.insts.make_room(with_margin(source.insts.size()));
    body_.spans.make_room(with_margin(source.insts.size()));
    body_.operand_pool.make_room(with_margin(source.operand_pool.size()));
    state_->values.reserve(body_.insts.size() + source.insts.size());
}

void Builder::suggest_name(Value value, Symbol name) {
    if (!value.inst()) return;
    Inst& inst = body_.insts[value.inst()];
    if ((inst.op == Op::Carried || inst.op == Op::Result) && !inst.name()) inst.immediate = name.index;
    if (inst.op >= Op::Call && inst.op != Op::Variable && !inst.let_name) inst.let_name = name;
}

[[gnu::flatten]] Value Builder::emit(Op op, TypeId type, List<Value> operands, uint32_t immediate) {
    if (!is_reachable_) return undefined(type);
    if (body_.operand_pool.data() == nullptr) make_first_room(body_);
    const auto append_as_it_is = [&](List<Value> final_operands, uint32_t final_immediate, uint16_t flags) {
        const uint32_t first_operand = body_.operand_pool.size();
        body_.operand_pool.append(final_operands);
        const InstId id = append_or_reuse({.op = op,
                                           .flags = static_cast<uint16_t>(flags | (flags_ & allowed_flags(op))),
                                           .type = type,
                                           .first_operand = first_operand,
                                           .operand_count = size32(final_operands),
                                           .immediate = final_immediate});
        if (has(op, kTerminator)) is_reachable_ = false;
        return type == TypeTable::kVoid ? Value() : Value(id);
    };
    if (!may_simplify(op, operands)) return append_as_it_is(operands, immediate, kSimplified);

    // A copy, because the caller's list may lie in the pool that is about to grow.
    Operation operation{op, type, Values(operands), immediate};
    const bool is_too_deep = state_->simplification_depth == kMaxSimplificationDepth;
    if (!is_too_deep) {
        ++state_->simplification_depth;
        const std::optional<Value> simpler = simplify(*this, operation);
        --state_->simplification_depth;
        if (simpler) return *simpler;
    }
    return append_as_it_is(operation.operands, operation.immediate, is_too_deep ? 0 : kSimplified);
}

// Unreachable code may pass none for any value. Its type is void, and these three carry void through to the result.

Value Builder::undefined(TypeId type) { return !type || type == TypeTable::kVoid ? Value() : module_.undefined(type); }

TypeId Builder::member_type(TypeId aggregate, uint32_t member) const {
    return aggregate == TypeTable::kVoid ? aggregate : module_.types.member(aggregate, member);
}

TypeId Builder::target_of(Value pointer) const { return member_type(type_of(pointer), 0); }

Value Builder::param(TypeId type, Symbol name) {
    if (body_.operand_pool.data() == nullptr) make_first_room(body_);
    return append(Op::Param, type, {}, name.index);
}

Value Builder::variable(TypeId contents, Symbol name) {
    return emit(Op::Variable, module_.types.pointer(contents), {}, name.index);
}

Value Builder::load(Value pointer) { return emit(Op::Load, target_of(pointer), {pointer}); }

void Builder::store(Value pointer, Value value) { emit(Op::Store, TypeTable::kVoid, {pointer, value}); }

Value Builder::field_pointer(Value pointer, uint32_t field) {
    if (!pointer) return {};
    return emit(Op::FieldPointer, module_.types.pointer(member_type(target_of(pointer), field)), {pointer}, field);
}

Value Builder::element_pointer(Value pointer, Value index) {
    if (!pointer) return {};
    return emit(Op::ElementPointer, module_.types.pointer(member_type(target_of(pointer), 0)), {pointer, index});
}

Value Builder::extract(Value aggregate, uint32_t member) {
    return emit(Op::Extract, member_type(type_of(aggregate), member), {aggregate}, member);
}

Value Builder::insert(Value aggregate, uint32_t member, Value value) {
    return emit(Op::Insert, type_of(aggregate), {aggregate, value}, member);
}

Value Builder::splat(TypeId type, Value scalar) {
    if (!is_reachable_) return undefined(type);
    if (type_of(scalar) == type) return scalar;
    const Type& shape = module_.types[type];
    const Value member = shape.kind == TypeKind::Matrix ? splat(shape.element, scalar) : scalar;
    return emit(Op::Construct, type, Values(shape.count, member));
}

Value Builder::unary(Op op, Value operand) {
    if (!operand) return {};
    TypeTable& types = module_.types;
    TypeId type = type_of(operand);
    if (info(op).shape == OpShape::Predicate) type = types.vector(TypeTable::kBool, types.lanes(type));
    if (info(op).shape == OpShape::Reduction) type = types.scalar_of(type);
    return emit(op, type, {operand});
}

Value Builder::binary(Op op, Value left, Value right) {
    TypeTable& types = module_.types;
    TypeId type = type_of(left ? left : right);
    if (info(op).shape == OpShape::Comparison) type = types.vector(TypeTable::kBool, types.lanes(type));
    if (info(op).shape == OpShape::PairReduction) type = types.scalar_of(type);
    return emit(op, type, {left, right});
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
    return emit(Op::Select, type_of(if_true ? if_true : if_false), {condition, if_true, if_false});
}

Value Builder::call(FunctionId callee, List<Value> arguments) {
    return emit(Op::Call, module_.functions[callee].result, arguments, callee.index);
}

void Builder::return_value(Value value) { emit(Op::Return, TypeTable::kVoid, List<Value>(&value, value ? 1 : 0)); }

void Builder::unreachable() { emit(Op::Unreachable, TypeTable::kVoid, {}); }

}  // namespace umber::ir
