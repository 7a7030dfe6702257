#include "passes/legalize/views/specialize.h"

#include <algorithm>

#include "passes/legalize/views/rewrite_instance.h"
#include "passes/optimize/remove_unused_functions.h"

namespace umber::passes::views {

using namespace ir;

namespace {

Signature make_signature(Context& context, const Instance& instance, FunctionId id) {
    Signature signature{.function = id};
    TypeTable& types = context.module.types;
    const auto add = [&](Parameter parameter, TypeId type) {
        signature.parameters.push_back(parameter);
        signature.types.push_back(type);
    };
    uint32_t borrowed = 0;
    const auto borrow_next = [&](uint32_t source) {
        add({Parameter::Kind::Borrowed, source, borrowed},
            types.pointer(context.stored.map(instance.variables[borrowed].type)));
        ++borrowed;
    };

    const std::vector<TypeId>& sources = context.module.functions[instance.function].params;
    uint32_t slot = 0;
    for (uint32_t source = 0; source < sources.size(); slot += context.program.slots.count(sources[source++])) {
        if (types[sources[source]].kind != TypeKind::Pointer) {
            add({Parameter::Kind::Data, source}, context.stored.map(sources[source]));
            continue;
        }
        const Target target = instance.key[slot];
        while (target.kind == Target::Kind::Variable && borrowed <= target.root) {
            borrow_next(borrowed == target.root ? source : InstId::kNone);
        }
        const uint32_t index_count = target.is_known() ? context.program.paths[target.path].index_count : 0;
        for (uint32_t index = 0; index < index_count; ++index) {
            add({Parameter::Kind::Index, source, index}, TypeTable::kU32);
        }
    }
    while (borrowed < instance.borrowed_count) borrow_next(InstId::kNone);
    signature.is_unchanged = std::ranges::equal(signature.types, sources);
    return signature;
}

bool is_resolved(const Context& context, const Instance& instance, const Body& body, InstId id) {
    const TypeTable& types = context.module.types;
    const Inst& inst = body[id];
    switch (inst.op) {
        case Op::Aliased: return false;
        case Op::ArrayLength: return !has_known_length(context.module, body, inst);
        case Op::Call:
            return !types[inst.type].has_pointer &&
                   context.signatures[instance.calls.find(id.index)->callee].is_unchanged;
        case Op::Variable:
        case Op::FieldPointer:
        case Op::ElementPointer: return !types[types[inst.type].element].has_pointer;
        case Op::AtAddress:
        case Op::Param: return true;
        default: return !types[inst.type].has_pointer;
    }
}

/// Whether an instance differs from its function only in what it calls, as most do.
bool can_keep_body(const Context& context, InstanceId id) {
    const Module& module = context.module;
    const Instance& instance = context.program.instances[id];
    const Function& function = module.functions[instance.function];
    if (context.program.is_plain[instance.function.index]) return true;
    if (!context.signatures[id].is_unchanged || module.types[function.result].has_pointer) return false;
    for (const InstId inst : function.body.insts.ids()) {
        if (!is_resolved(context, instance, function.body, inst)) return false;
    }
    return !has_constant_pointer(module, function.body);
}

Function make_function(Context& context, InstanceId id, bool is_last_instance) {
    const Instance& instance = context.program.instances[id];
    Function& source = context.module.functions[instance.function];
    const List<TypeId> params = context.signatures[id].types;
    Function function{.name = source.name,
                      .span = source.span,
                      .params = {params.begin(), params.end()},
                      .result = context.stored.map(source.result),
                      .inlining = source.inlining,
                      .is_library = source.is_library,
                      .is_closure = source.is_closure,
                      .lints = source.lints};
    if (source.body.insts.empty()) return function;
    if (!can_keep_body(context, id)) {
        function.body = rewrite_instance(context, id);
        return function;
    }
    function.body = is_last_instance ? std::move(source.body) : Body(source.body);
    for (const auto& [inst, call] : instance.calls) {
        function.body.insts[InstId(static_cast<uint32_t>(inst))].immediate =
            context.signatures[call.callee].function.index;
    }
    return function;
}

/// In the order of their functions. Others were only checked, or were a stage on the way to a fixed point.
std::vector<InstanceId> live_instances(const Program& program, List<InstanceId> roots) {
    std::vector<InstanceId> live;
    std::vector<bool> is_live(program.instances.size());
    const auto reach = [&](InstanceId id) {
        if (!is_live[id.index]) live.push_back(id);
        is_live[id.index] = true;
    };
    std::ranges::for_each(roots, reach);
    for (size_t at = 0; at < live.size(); ++at) {
        for (const auto& [inst, call] : program.instances[live[at]].calls) reach(call.callee);
    }
    std::ranges::sort(live, {},
                      [&](InstanceId id) { return pair_key(program.instances[id].function.index, id.index); });
    return live;
}

}  // namespace

bool has_known_length(const Module& module, const Body& body, const Inst& array_length) {
    const TypeTable& types = module.types;
    return types[types[module.type_of(body, body.operands(array_length)[0])].element].kind == TypeKind::Array;
}

bool has_constant_pointer(const Module& module, const Body& body) {
    const auto is_pointer = [&](Value operand) {
        return operand.constant() && module.types[module.constants[operand.constant()].type].has_pointer;
    };
    // The pool may also hold the operands of instructions that are gone.
    return std::ranges::any_of(body.operand_pool, is_pointer) && std::ranges::any_of(body.insts, [&](const Inst& inst) {
               return std::ranges::any_of(body.operands(inst), is_pointer);
           });
}

void specialize(Module& module, Program& program) {
    const std::vector<InstanceId> live =
        live_instances(program, List<InstanceId>(program.roots).first(module.entry_points.size()));
    uint32_t most_indices = 0;
    for (const InstanceId id : live) most_indices = std::max(most_indices, program.instances[id].most_stored_indices);

    Context context{module, program, {module, most_indices}, IdVector<InstanceId, Signature>(program.instances.size())};
    for (uint32_t at = 0; at < live.size(); ++at) {
        context.signatures[live[at]] = make_signature(context, program.instances[live[at]], FunctionId(at));
    }

    IdVector<FunctionId, Function> functions;
    functions.reserve(size32(live));
    for (size_t at = 0; at < live.size(); ++at) {
        const bool is_last =
            at + 1 == live.size() || program.instances[live[at + 1]].function != program.instances[live[at]].function;
        functions.push(make_function(context, live[at], is_last));
    }
    module.functions = std::move(functions);
    for (size_t at = 0; at < module.entry_points.size(); ++at) {
        module.entry_points[at].function = context.signatures[program.roots[at]].function;
    }
    if (context.has_lost_calls) remove_unused_functions(module);
}

}  // namespace umber::passes::views
