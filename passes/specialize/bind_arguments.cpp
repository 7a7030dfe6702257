#include "passes/specialize/bind_arguments.h"

#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/control_flow.h"

namespace umber::passes {

using namespace ir;

namespace {

/// In instructions, on top of twice the module's size.
constexpr uint64_t kLeastCopyBudget = 2000;
/// These bound the search for an argument's constant members.
constexpr uint32_t kMostMembersBound = 64;
constexpr uint32_t kMostValuesSearched = 256;

/// For each parameter, whether a branch or another call's argument is computed from it.
std::vector<bool> find_steering_parameters(const Function& function) {
    const Body& body = function.body;
    const ControlFlow flow(body);
    std::vector<bool> steers(body.insts.size());
    std::vector<InstId> pending;
    const auto mark = [&](Value value) {
        if (!value.inst() || steers[value.inst().index]) return;
        steers[value.inst().index] = true;
        pending.push_back(value.inst());
    };
    for (const InstId id : body.insts.ids()) {
        if (body[id].op == Op::If || body[id].op == Op::Switch || body[id].op == Op::Call) mark(id);
    }
    while (!pending.empty()) {
        const InstId id = pending.back();
        pending.pop_back();
        if (is_merge_op(body[id].op)) flow.for_each_incoming(id, mark);
        for (const Value operand : body.operands(id)) mark(operand);
    }
    steers.resize(function.params.size());
    return steers;
}

/// What is constant in a value, with undefined parts for the rest.
ConstantId known_parts(Module& module, const Body& body, Value value, uint32_t& searches_left) {
    const TypeId type = module.type_of(body, value);
    if (value.constant() && !module.constants[value.constant()].is_specialized()) return value.constant();
    const uint32_t count = module.types.member_count(type);
    if (!value.inst() || count == 0 || count > kMostMembersBound || searches_left == 0) return module.undefined(type);
    --searches_left;

    const Inst& inst = body[value.inst()];
    const List<Value> operands = body.operands(inst);
    SmallVector<ConstantId> parts;
    if (inst.op == Op::Insert) {
        const ConstantId rest = known_parts(module, body, operands[0], searches_left);
        for (uint32_t index = 0; index < count; ++index) parts.push_back(module.member(rest, index));
        parts[inst.immediate] = known_parts(module, body, operands[1], searches_left);
    } else if (inst.op == Op::Construct && operands.size() == count) {
        for (const Value member : operands) parts.push_back(known_parts(module, body, member, searches_left));
    }
    return parts.empty() ? module.undefined(type) : module.composite(type, parts);
}

bool is_all_defined(const Module& module, ConstantId id) {
    return !module.is_undefined(id) && std::ranges::all_of(module.constants[id].parts, [&](ConstantId part) {
        return is_all_defined(module, part);
    });
}

Value with_known_parts(Builder& builder, Value value, ConstantId known) {
    const Module& module = builder.module();
    if (is_all_defined(module, known)) return known;
    const List<ConstantId> parts = module.constants[known].parts;
    for (uint32_t index = 0; index < parts.size(); ++index) {
        if (module.is_undefined(parts[index])) continue;
        value = builder.insert(value, index, with_known_parts(builder, builder.extract(value, index), parts[index]));
    }
    return value;
}

Body bind_parameters(Module& module, const Body& body, List<ConstantId> arguments) {
    Builder builder(module);
    Rewriter rewriter(builder, body);
    InstId id = rewriter.first();
    for (; id.index < arguments.size(); id = rewriter.next(id)) rewriter.copy(id);
    for (const InstId parameter : IdRange<InstId>(0, size32(arguments))) {
        const ConstantId known = arguments[parameter.index];
        if (known) rewriter.replace(parameter, with_known_parts(builder, rewriter.map(parameter), known));
    }
    for (; id; id = rewriter.next(id)) rewriter.copy(id);
    return builder.finish();
}

}  // namespace

ArgumentBinder::ArgumentBinder(Module& module) : module_(module), budget_(kLeastCopyBudget) {
    for (const Function& function : module.functions) budget_ += uint64_t{2} * function.body.insts.size();
}

std::vector<FunctionId> ArgumentBinder::bind_calls_in(List<FunctionId> callers) {
    const uint32_t first_copy = module_.functions.size();
    for (const FunctionId caller : callers) {
        // Each copy moves the functions.
        const auto body = [&]() -> Body& { return module_.functions[caller].body; };
        for (const InstId id : body().insts.ids()) {
            if (body()[id].op != Op::Call) continue;
            const Arguments arguments = known_arguments(body(), id);
            if (arguments.empty()) continue;
            const FunctionId copy = bound_copy(body()[id].callee(), arguments);
            body().insts[id].immediate = copy.index;
        }
    }
    std::vector<FunctionId> copies;
    for (const FunctionId id : IdRange<FunctionId>(first_copy, module_.functions.size())) copies.push_back(id);
    return copies;
}

/// Empty if none is worth binding.
ArgumentBinder::Arguments ArgumentBinder::known_arguments(const Body& body, InstId call) {
    const FunctionId callee = body[call].callee();
    Arguments arguments;
    for (uint32_t index = 0; index < body[call].operand_count; ++index) {
        uint32_t searches_left = kMostValuesSearched;
        const ConstantId known = known_parts(module_, body, body.operands(call)[index], searches_left);
        if (module_.is_undefined(known)) continue;
        std::vector<bool>& steers = steering_parameters_[callee];
        if (steers.empty()) steers = find_steering_parameters(module_.functions[callee]);
        if (!steers[index]) continue;
        arguments.resize(body[call].operand_count);
        arguments[index] = known;
    }
    return arguments;
}

/// The callee itself, once the budget is spent.
FunctionId ArgumentBinder::bound_copy(FunctionId callee, const Arguments& arguments) {
    if (const auto found = copies_.find({callee, arguments}); found != copies_.end()) return found->second;
    const uint32_t size = module_.functions[callee].body.insts.size();
    if (size > budget_) return callee;
    budget_ -= size;
    Function function = module_.functions[callee];
    function.body = bind_parameters(module_, function.body, arguments);
    const FunctionId copy = module_.functions.push(std::move(function));
    copies_[{callee, arguments}] = copies_[{copy, arguments}] = copy;
    return copy;
}

}  // namespace umber::passes
