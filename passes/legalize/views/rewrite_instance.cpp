// Since its target is known, all that is left of a pointer at run time is its indices. The steps that lead straight to
// a load or store are kept. Any other access builds its own chain from the root, and the builder merges those that
// repeat.
#include "passes/legalize/views/rewrite_instance.h"

#include <algorithm>

#include "ir/rewriter.h"

namespace umber::passes::views {

using namespace ir;

namespace {

/// Those that may take or give one.
constexpr OpSet kOpsOnPointers = [] {
    OpSet ops;
    for (size_t index = 0; index < std::size(kOpTable); ++index) {
        const auto op = static_cast<Op>(index);
        const bool is_arithmetic = info(op).shape >= OpShape::Unary && info(op).shape <= OpShape::Unpack4;
        if (!is_arithmetic && op != Op::Shuffle && op != Op::ExtractLane && !has(op, kCheck)) ops.add(op);
    }
    return ops;
}();

class InstanceRewriter {
public:
    InstanceRewriter(Context& context, InstanceId id)
        : context_(context),
          module_(context.module),
          paths_(context.program.paths),
          instance_(context.program.instances[id]),
          signature_(context.signatures[id]),
          body_(module_.functions[instance_.function].body),
          builder_(module_),
          rewriter_(builder_, body_),
          is_kept_(body_.insts.size(), false),
          variables_(instance_.variables.size(), Value()),
          argument_indices_(module_.functions[instance_.function].params.size()) {}

    Body run() {
        declare_parameters();
        hoist_variables();
        find_kept_steps();
        for (InstId id = rewriter_.first(kOpsOnPointers); id; id = rewriter_.next(id, kOpsOnPointers)) rewrite(id);
        context_.has_lost_calls |= call_count_ != instance_.calls.size();
        return builder_.finish();
    }

private:
    void declare_parameters() {
        for (size_t at = 0; at < signature_.parameters.size(); ++at) {
            const Parameter parameter = signature_.parameters[at];
            const InstId source(parameter.source);
            if (source) builder_.set_span(body_.spans[source]);
            const bool is_named = source && parameter.kind != Parameter::Kind::Index;
            const Value value = builder_.param(signature_.types[at], is_named ? body_[source].name() : Symbol());
            switch (parameter.kind) {
                case Parameter::Kind::Data: rewriter_.replace(source, value); break;
                case Parameter::Kind::Index: argument_indices_[parameter.source].push_back(value); break;
                case Parameter::Kind::Borrowed: variables_[parameter.number] = value; break;
            }
        }
    }

    /// Declares at the top each variable that something leads into from outside its scope.
    void hoist_variables() {
        if (variables_.empty()) return;
        SmallVector<InstId> scope_ends(variables_.size(), InstId());  // None until the declaration has been passed.
        SmallVector<InstId> region_ends{InstId(body_.insts.size())};
        for (const InstId id : body_.insts.ids()) {
            const Inst& inst = body_[id];
            const auto reach = [&](uint32_t variable) {
                if (!scope_ends[variable] || scope_ends[variable] < id) declare(variable);
            };
            if (has(inst.op, kOpener)) region_ends.push_back(inst.op == Op::If ? inst.next_arm : inst.end());
            if (has(inst.op, kArm)) region_ends.back() = inst.next_arm;
            if (inst.op == Op::End) region_ends.pop_back();
            if (inst.op == Op::Call) std::ranges::for_each(instance_.calls.find(id.index)->lent, reach);
            if (!is_pointer(inst.type) || target_of(id).kind != Target::Kind::Variable) continue;
            if (inst.op == Op::Variable) scope_ends[target_of(id).root] = region_ends.back();
            reach(target_of(id).root);
        }
    }

    void find_kept_steps() {
        for (const Inst& inst : body_.insts) {
            if (inst.op != Op::Load && inst.op != Op::Store) continue;
            Value pointer = body_.operands(inst)[0];
            if (!target_of(pointer).is_known()) continue;
            for (; is_plain_step(pointer) && !is_kept_[pointer.inst()]; pointer = body_.operands(pointer.inst())[0])
                is_kept_[pointer.inst()] = true;
        }
    }

    bool is_plain_step(Value pointer) const {
        if (!pointer.inst()) return false;
        const Inst& inst = body_[pointer.inst()];
        return (inst.op == Op::FieldPointer || inst.op == Op::ElementPointer) &&
               !module_.types[module_.types[inst.type].element].has_pointer;
    }

    /// Whether the rewriter maps a pointer to its address.
    bool is_at_hand(Value pointer) const { return pointer.global() || (pointer.inst() && is_kept_[pointer.inst()]); }

    void declare_in_place(InstId variable) {
        declare(target_of(variable).root);
        if (module_.types[module_.types[body_[variable].type].element].has_pointer) return;
        rewriter_.replace(variable, variables_[target_of(variable).root]);
        is_kept_[variable] = true;
    }

    void keep_step(InstId id) {
        const List<Value> operands = body_.operands(id);
        if (is_at_hand(operands[0])) return rewriter_.copy(id);
        const Value base = address(operands[0]);
        rewriter_.replace(id, body_[id].op == Op::FieldPointer
                                  ? builder_.field_pointer(base, body_[id].immediate)
                                  : builder_.element_pointer(base, rewriter_.map(operands[1])));
    }

    void declare(uint32_t variable) {
        if (variables_[variable]) return;
        const Variable& source = instance_.variables[variable];
        builder_.set_span(body_.spans[source.declaration]);
        builder_.set_flags(builder_.flags() | body_[source.declaration].flags);
        variables_[variable] = builder_.variable(context_.stored.map(source.type), body_[source.declaration].name());
    }

    void rewrite(InstId id) {
        const Inst& inst = body_[id];
        const List<Value> operands = body_.operands(inst);
        switch (inst.op) {
            case Op::Variable: return declare_in_place(id);
            case Op::Load:
            case Op::Store:
                if (is_at_hand(operands[0])) return rewriter_.copy(id);
                break;
            case Op::FieldPointer:
            case Op::ElementPointer: return is_kept_[id] ? keep_step(id) : void();
            case Op::Param:
            case Op::AtAddress:
            case Op::Unsize:
            case Op::Aliased: return;
            case Op::Call: return call(id);
            case Op::ArrayLength: return array_length(id, target_of(operands[0]));
            case Op::Descriptors: return rewriter_.replace(id, module_.undefined(context_.stored.map(inst.type)));
            default: break;
        }
        if (const GlobalId* array = instance_.descriptor_picks.find(id.index)) return pick_descriptor(id, *array);
        const auto holds_pointer = [&](Value value) { return module_.types[type_of(value)].has_pointer; };
        if (std::ranges::none_of(operands, holds_pointer)) return rewriter_.copy(id);
        switch (inst.op) {
            case Op::Loop: return begin_loop(id);
            case Op::Break: return builder_.break_to(rewriter_.label(inst.construct()), data(operands));
            case Op::Continue: return builder_.continue_to(rewriter_.label(inst.construct()), data(operands));
            case Op::Return: return builder_.return_value(data(operands[0]));
            case Op::Construct:
            case Op::Extract:
            case Op::Insert:
            case Op::Select: return emit(id, data(operands));
            default: return access(id);
        }
    }

    void emit(InstId id, const Values& operands) {
        const Inst& inst = body_[id];
        rewriter_.replace(id, builder_.emit(inst.op, context_.stored.map(inst.type), operands, inst.immediate));
    }

    void begin_loop(InstId loop) {
        Values carried;
        rewriter_.set_label(loop, builder_.begin_loop(data(body_.operands(loop)), carried));
        const Value* value = carried.begin();
        for (const InstId id : body_.carried(loop)) {
            builder_.suggest_name(*value, body_[id].name());
            rewriter_.replace(id, *value++);
        }
    }

    /// An instruction that follows its pointers. Through one that leads nowhere, it reads zero and writes nothing.
    void access(InstId id) {
        const Inst& inst = body_[id];
        Values operands;
        for (const Value operand : body_.operands(inst)) {
            if (!is_pointer(type_of(operand)) || (inst.op == Op::Store && !operands.empty())) {
                operands.push_back(data(operand));
            } else if (target_of(operand).is_known()) {
                operands.push_back(address(operand));
            } else {
                if (inst.type != TypeTable::kVoid) {
                    rewriter_.replace(id, module_.zero(context_.stored.map(inst.type)));
                }
                return;
            }
        }
        if (inst.op == Op::AtomicLoad && is_finished_payload(target_of(body_.operands(inst)[0])))
            return rewriter_.replace(id, builder_.load(operands[0]));
        emit(id, operands);
    }

    /// Nothing writes a task payload once a mesh shader has it, so there its atomics are plain, uniform numbers.
    bool is_finished_payload(Target target) const {
        if (target.kind != Target::Kind::Global) return false;
        const Global& global = module_.globals[GlobalId(target.root)];
        return global.space == AddressSpace::TaskPayload && global.is_read_only;
    }

    void pick_descriptor(InstId id, GlobalId array) {
        const Inst& inst = body_[id];
        const Value index = inst.op == Op::Load ? indices(body_.operands(inst)[0]).back() : module_.u32(inst.immediate);
        const Value pointer = context_.stored.pack(builder_, {index});
        if (is_pointer(inst.type)) return rewriter_.replace(id, pointer);
        const Value length = builder_.emit(Op::ArrayLength, TypeTable::kU32, {builder_.element_pointer(array, index)});
        rewriter_.replace(
            id, builder_.emit(Op::Construct, context_.stored.map(inst.type), {pointer, module_.u32(0), length}));
    }

    void array_length(InstId id, Target target) {
        const Type& array = module_.types[target.is_known() ? paths_[target.path].type : TypeTable::kVoid];
        if (array.kind != TypeKind::Array) return access(id);
        rewriter_.replace(id, array.spec_length ? array.spec_length : module_.u32(array.count));
    }

    void call(InstId id) {
        ++call_count_;
        const Call& call = *instance_.calls.find(id.index);
        const Signature& callee = context_.signatures[call.callee];
        const List<Value> operands = body_.operands(id);
        Values arguments;
        for (const auto [kind, source, number] : callee.parameters) {
            switch (kind) {
                case Parameter::Kind::Data: arguments.push_back(data(operands[source])); break;
                case Parameter::Kind::Index: arguments.push_back(indices(operands[source])[number]); break;
                case Parameter::Kind::Borrowed: arguments.push_back(variables_[call.lent[number]]); break;
            }
        }
        rewriter_.replace(
            id, builder_.emit(Op::Call, context_.stored.map(body_[id].type), arguments, callee.function.index));
    }

    Value data(Value value) {
        if (value.constant()) return context_.stored.map(value.constant());
        if (value.inst() && !is_chain(value.inst())) return rewriter_.map(value);
        if (!target_of(value).is_known()) return module_.undefined(context_.stored.map(type_of(value)));
        return context_.stored.pack(builder_, indices(value));
    }

    Values data(List<Value> values) {
        Values mapped;
        for (const Value value : values) mapped.push_back(data(value));
        return mapped;
    }

    /// Whether this is a pointer that has no packed form of its own.
    bool is_chain(InstId id) const {
        const Op op = body_[id].op;
        return is_pointer_step(op) || op == Op::Variable || (op == Op::Param && is_pointer(body_[id].type));
    }

    Values indices(Value pointer) {
        Values inner;
        for (; pointer.inst() && is_pointer_step(body_[pointer.inst()].op);
             pointer = body_.operands(pointer.inst())[0]) {
            const Op op = body_[pointer.inst()].op;
            if (op != Op::ElementPointer && op != Op::AtAddress) continue;
            const Value operand = rewriter_.map(body_.operands(pointer.inst())[1]);
            if (op == Op::AtAddress) inner.push_back(builder_.extract(operand, 1));
            inner.push_back(op == Op::AtAddress ? builder_.extract(operand, 0) : operand);
        }
        std::reverse(inner.begin(), inner.end());

        const InstId base = pointer.inst();
        if (!base || body_[base].op == Op::Variable) return inner;
        Values all = body_[base].op == Op::Param ? argument_indices_[base.index]
                                                 : context_.stored.unpack(builder_, rewriter_.map(base),
                                                                          paths_[target_of(base).path].index_count);
        all.append(inner);
        return all;
    }

    Value address(Value pointer) {
        const Target target = target_of(pointer);
        const Values all = indices(pointer);
        const Value* index = all.begin();
        Value address = target.kind == Target::Kind::Global ? Value(GlobalId(target.root)) : variables_[target.root];
        for (const Path& path : paths_.steps(target.path)) {
            if (path.step == Path::kAddress) {
                const TypeId words = module_.types.vector(TypeTable::kU32, 2);
                const Value start = builder_.emit(Op::Construct, words, {index[0], index[1]});
                address = builder_.emit(Op::AtAddress, builder_.type_of(address), {address, start});
                index += 2;
                continue;
            }
            address = path.step == Path::kElement ? builder_.element_pointer(address, *index++)
                                                  : builder_.field_pointer(address, path.step);
        }
        return address;
    }

    Target target_of(Value pointer) const {
        if (pointer.global()) return context_.program.target(module_, pointer.global());
        return pointer.inst() ? context_.program.target(instance_, pointer.inst()) : Target();
    }

    TypeId type_of(Value value) const { return module_.type_of(body_, value); }
    bool is_pointer(TypeId type) const { return module_.types[type].kind == TypeKind::Pointer; }

    Context& context_;
    Module& module_;
    const PathTable& paths_;
    const Instance& instance_;
    const Signature& signature_;
    const Body& body_;
    Builder builder_;
    Rewriter rewriter_;
    IdVector<InstId, bool> is_kept_;  ///< The variables and steps that hold no pointer, and are copied as they are.
    Values variables_;                ///< Those of the instance, once declared.
    std::vector<Values> argument_indices_;  ///< For each pointer parameter of the source.
    size_t call_count_ = 0;
};

}  // namespace

Body rewrite_instance(Context& context, InstanceId id) { return InstanceRewriter(context, id).run(); }

}  // namespace umber::passes::views
