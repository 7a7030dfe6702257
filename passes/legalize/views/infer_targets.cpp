// A slot only ever rises, from nowhere to one target to poisoned, so walking a body again until nothing rises ends.
// One walk is the rule: a second is needed only if something that was already read has risen since.
//
// A call is looked up by its function and the targets that it is given, with the caller's variables renumbered from
// zero. Each instance is analysed once, however many calls share it, and the walk of its caller waits on a stack.
#include "passes/legalize/views/infer_targets.h"

#include <algorithm>

#include "passes/check/call_chain.h"
#include "passes/legalize/views/view_errors.h"

namespace umber::passes::views {

using namespace ir;

namespace {

/// The analysis gives up after this many steps, each an instruction or a slot. It also bounds the output.
constexpr uint64_t kBaseSteps = uint64_t{1} << 21;
constexpr uint64_t kStepsPerInstruction = 32;
constexpr uint64_t kStepsPerInstance = 16;

constexpr Target kPoisoned{.kind = Target::Kind::Poisoned};
constexpr uint32_t kNotLent = UINT32_MAX;

struct OutOfSteps {};

bool has_array_of_pointers(const TypeTable& types, TypeId id) {
    const Type& type = types[id];
    if (!type.has_pointer || type.kind == TypeKind::Array) return type.has_pointer;
    return std::ranges::any_of(type.fields,
                               [&](const Field& field) { return has_array_of_pointers(types, field.type); });
}

class Inference {
public:
    Inference(const Module& module, Program& program, Diagnostics& diagnostics)
        : module_(module), program_(program), errors_(module, program, stack_, diagnostics) {
        program.first_slots.resize(module.functions.size());
        program.instances.reserve(module.functions.size());
        for (const Function& function : module.functions) {
            steps_left_ += kStepsPerInstruction * function.body.insts.size();
        }
    }

    bool run(List<FunctionId> roots) {
        try {
            for (const FunctionId root : roots) program_.roots.push_back(analyse_root(root));
            return true;
        } catch (const OutOfSteps&) {
            errors_.too_much_work(function().span);
            return false;
        }
    }

private:
    /// What only the analysis of an instance needs.
    struct Walk {
        struct Use {
            bool was_read = false;
            uint32_t lent_as = kNotLent;  ///< While a call is being described.
        };

        SmallVector<Use> variables;
        bool must_repeat = false;
    };

    Instance& instance() { return program_.instances[stack_.back().instance]; }
    const Function& function() { return module_.functions[instance().function]; }
    const Body& body() { return function().body; }

    void spend(uint64_t steps) {
        if (steps > steps_left_) throw OutOfSteps();
        steps_left_ -= steps;
    }

    // Instances.

    InstanceId analyse_root(FunctionId root) {
        const InstanceId id = begin({.function = root});
        while (!stack_.empty()) {
            const Body& code = body();
            const InstId end(code.insts.size());
            InstId& at = stack_.back().at;
            const bool is_plain = program_.is_plain[instance().function.index];
            for (; at != end && code[at].op != Op::Call; ++at.index) {
                if (!is_plain && may_move_pointers(code[at])) visit(at, code[at], code.operands(at));
            }
            if (at == end) {
                end_walk();
            } else {
                begin_call(at);
            }
        }
        return id;
    }

    /// A root has no key, and keeps arguments that lead nowhere.
    InstanceId begin(Instance fresh) {
        const InstanceId id = program_.instances.push(std::move(fresh));
        stack_.push_back({id, InstId(0)});
        walks_.push_back({.variables = SmallVector<Walk::Use>(instance().borrowed_count, {})});
        Instance& self = instance();
        const uint32_t slot_count = program_.is_plain[self.function.index] ? 0 : first_slots().back();
        const uint32_t result_count = program_.slots.count(function().result);
        spend(kStepsPerInstance + body().insts.size() + slot_count + result_count);
        self.values.resize(slot_count);
        self.result.resize(result_count);
        if (!self.key.empty() && !body().insts.empty()) {
            const uint32_t argument_count = first_slots()[function().params.size()];
            std::copy_n(self.key.begin(), argument_count, self.values.begin());
        }
        return id;
    }

    const std::vector<uint32_t>& first_slots() {
        std::vector<uint32_t>& first = program_.first_slots[instance().function];
        if (!first.empty()) return first;
        first.resize(body().insts.size() + 1);
        auto next = first.begin();
        uint32_t total = 0;
        for (const Inst& inst : body().insts) {
            *++next = total = std::min(total + program_.slots.count(inst.type), SlotTable::kSaturated);
        }
        return first;
    }

    void end_walk() {
        if (std::exchange(walks_.back().must_repeat, false)) {
            spend(body().insts.size());
            stack_.back().at = InstId(0);
            return;
        }
        instance().is_finished = true;
        stack_.pop_back();
        walks_.pop_back();
        if (!stack_.empty()) end_call(stack_.back().at);
    }

    // Calls.

    void begin_call(InstId id) {
        Call& call = instance().calls[id.index];
        Instance wanted = describe_callee(id, call);
        uint64_t hash = wanted.function.index;
        for (const Target target : wanted.key) hash = hash_mix(hash, pair_key(target.root, target.path.index));
        const auto is_wanted = [&](uint32_t index) {
            const Instance& other = program_.instances[InstanceId(index)];
            return other.function == wanted.function && other.key == wanted.key;
        };
        if (call.callee && is_wanted(call.callee.index)) return end_call(id);  // As in the last walk.
        const InstanceId known(known_.find(hash, is_wanted));
        if (known && !program_.instances[known].is_finished) throw InternalError("calls form a cycle");
        if (known && (!program_.instances[known].has_errors || repeats_left_ == 0)) {
            call.callee = known;
            return end_call(id);
        }
        call.callee = InstanceId(program_.instances.size());
        if (known) {
            --repeats_left_;
        } else {
            known_.insert(hash, call.callee.index);
        }
        begin(std::move(wanted));
    }

    /// The callee borrows the variables that its arguments lead into, and those that their contents lead into.
    Instance describe_callee(InstId id, Call& call) {
        Instance callee{.function = body()[id].callee()};
        SmallVector<Walk::Use>& uses = walks_.back().variables;
        call.lent.clear();
        const auto pass = [&](Target target) {
            if (target.kind == Target::Kind::Variable) {
                uint32_t& lent_as = uses[target.root].lent_as;
                if (lent_as == kNotLent) {
                    lent_as = size32(call.lent);
                    call.lent.push_back(target.root);
                }
                target.root = lent_as;
            }
            callee.key.push_back(target);
        };
        for (const Value argument : body().operands(id)) {
            if (!type_of(argument).has_pointer) continue;
            const bool is_pointer = type_of(argument).kind == TypeKind::Pointer;
            for (const Target target : is_pointer ? Targets{pointer(argument)} : data(argument)) pass(target);
        }
        for (; callee.borrowed_count < call.lent.size(); ++callee.borrowed_count) {
            const uint32_t lent = call.lent[callee.borrowed_count];
            const Variable variable = instance().variables[lent];
            callee.variables.push_back({.type = variable.type, .first_slot = size32(callee.contents)});
            for (const Target target : read(lent, 0, program_.slots.count(variable.type))) {
                pass(target);
                callee.contents.push_back(callee.key.back());
            }
        }
        for (const uint32_t lent : call.lent) uses[lent].lent_as = kNotLent;
        spend(callee.key.size());
        return callee;
    }

    /// Takes over what the callee returned, and what it stored into the variables that it borrowed.
    void end_call(InstId id) {
        const Call& call = *instance().calls.find(id.index);
        const Instance& callee = program_.instances[call.callee];
        const auto translate = [&](List<Target> slots) {
            Targets targets(slots);
            for (Target& target : targets) {
                if (target.kind == Target::Kind::Variable) target.root = call.lent[target.root];
            }
            return targets;
        };
        if (!callee.result.empty()) define(id, translate(callee.result));
        for (uint32_t index = 0; index < callee.borrowed_count; ++index) {
            const Variable& borrowed = callee.variables[index];
            const uint32_t count = program_.slots.count(borrowed.type);
            write(call.lent[index], 0, translate(List<Target>(callee.contents).subspan(borrowed.first_slot, count)),
                  id);
        }
        instance().has_errors |= callee.has_errors;
        ++stack_.back().at.index;
    }

    // Instructions.

    bool may_move_pointers(const Inst& inst) const {
        return inst.op <= Op::Store || module_.types[inst.type].has_pointer;
    }

    void visit(InstId id, const Inst& inst, List<Value> operands) {
        switch (inst.op) {
            case Op::Store: return store(id, operands[0], operands[1]);
            case Op::Aliased: return check_overlap(id, pointer(operands[0]));
            case Op::Loop: merge_into(InstId(id.index + 1), operands, id); return;
            case Op::Continue: return restart(inst.construct(), operands);
            case Op::Break:
                merge_into(InstId(body()[inst.construct()].end().index + 1), operands, inst.construct());
                return;
            case Op::Return: return operands.empty() ? void() : give_back(id, operands[0]);
            default:
                if (module_.types[inst.type].has_pointer) visit_pointer_holder(id, inst, operands);
        }
    }

    void visit_pointer_holder(InstId id, const Inst& inst, List<Value> operands) {
        switch (inst.op) {
            case Op::Variable: return declare(id, module_.types[inst.type].element);
            case Op::FieldPointer: return step(id, pointer(operands[0]), inst.immediate);
            case Op::ElementPointer: return step(id, pointer(operands[0]), Path::kElement);
            case Op::AtAddress: return step(id, pointer(operands[0]), Path::kAddress);
            case Op::Unsize: return define(id, Targets{pointer(operands[0])});
            case Op::Load: load(id, pointer(operands[0])); return pick_descriptor(id);
            case Op::Extract: extract(id, operands[0], inst.immediate); return pick_descriptor(id);
            case Op::Descriptors:
                slots(id)[0] = pointer(operands[0]);
                slots(id)[0].kind = Target::Kind::Descriptors;
                return;
            case Op::Insert: return insert(id, operands[0], operands[1], inst.immediate);
            case Op::Select:
                merge(slots(id), data(operands[1]), id);
                merge(slots(id), data(operands[2]), id);
                return;
            case Op::Construct:
                for (uint32_t member = 0; member < operands.size(); ++member) {
                    merge(slots(id).subspan(program_.slots.offset(inst.type, member)), data(operands[member]), id);
                }
                return;
            default: return;  // Parameters, carried values and results get their targets from elsewhere.
        }
    }

    void declare(InstId id, TypeId type) {
        if (slots(id)[0].is_known()) return;
        Instance& self = instance();
        spend(program_.slots.count(type));
        slots(id)[0] = {Target::Kind::Variable, size32(self.variables), program_.paths.whole(type)};
        self.variables.push_back({type, id, size32(self.contents)});
        self.contents.resize(self.contents.size() + program_.slots.count(type));
        walks_.back().variables.push_back({});
    }

    void step(InstId id, Target base, uint32_t step) {
        if (base.is_known()) base.path = program_.paths.extend(base.path, step);
        slots(id)[0] = base;
    }

    void load(InstId id, Target source) {
        if (source.kind == Target::Kind::Poisoned) std::ranges::fill(slots(id), kPoisoned);
        if (source.kind != Target::Kind::Variable) return;
        define(id, read(source.root, program_.paths[source.path].first_slot, size32(slots(id))));
    }

    /// Turns an element that `id` has taken from an array of descriptors into an ordinary pointer or slice.
    void pick_descriptor(InstId id) {
        Target& target = slots(id)[0];
        if (target.kind != Target::Kind::Descriptors || has_array_of_pointers(module_.types, body()[id].type)) return;
        instance().descriptor_picks[id.index] = GlobalId(target.root);
        target = {Target::Kind::Global, target.root, program_.paths.extend(target.path, Path::kElement)};
    }

    void store(InstId id, Value destination, Value value) {
        if (!type_of(value).has_pointer) return;
        const Target place = pointer(destination);
        if (place.kind != Target::Kind::Variable) return;
        write(place.root, program_.paths[place.path].first_slot, data(value), id);
    }

    void extract(InstId id, Value aggregate, uint32_t member) {
        if (!aggregate.inst()) return;
        const uint32_t offset = program_.slots.offset(body()[aggregate.inst()].type, member);
        define(id, slots(aggregate.inst()).subspan(offset, slots(id).size()));
    }

    void insert(InstId id, Value aggregate, Value value, uint32_t member) {
        const TypeId type = body()[id].type;
        if (module_.types[type].kind == TypeKind::Array) {
            merge(slots(id), data(aggregate), id);
            merge(slots(id), data(value), id);
        } else {
            define(id, data(aggregate));
            std::ranges::copy(data(value), slots(id).begin() + program_.slots.offset(type, member));
        }
    }

    /// Merges `values` into the instructions from `first` on, and returns whether any slot rose.
    bool merge_into(InstId first, List<Value> values, InstId blamed) {
        bool rose = false;
        for (const Value value : values) {
            if (type_of(value).has_pointer) rose |= merge(slots(first), data(value), blamed);
            ++first.index;
        }
        return rose;
    }

    void restart(InstId loop, List<Value> carried) {
        walks_.back().must_repeat |= merge_into(InstId(loop.index + 1), carried, loop);
    }

    void give_back(InstId id, Value value) {
        Targets targets = data(value);
        poison_own(targets, id, true);
        merge(instance().result, targets, id);
    }

    void check_overlap(InstId id, Target target) {
        if (target.kind == Target::Kind::Variable) fail().overlaps(body().spans[id], target);
    }

    // Slots.

    const Type& type_of(Value value) { return module_.types[module_.type_of(body(), value)]; }

    std::span<Target> slots(InstId id) {
        const std::vector<uint32_t>& first = program_.first_slots[instance().function];
        return std::span(instance().values).subspan(first[id.index], first[id.index + 1] - first[id.index]);
    }

    void define(InstId id, List<Target> targets) {
        spend(targets.size());
        std::ranges::copy(targets, slots(id).begin());
    }

    Target pointer(Value value) {
        if (value.global()) return program_.target(module_, value.global());
        return value.inst() ? slots(value.inst())[0] : Target();
    }

    /// The slots of a value that is handled as data, so that its indices will need room.
    Targets data(Value value) {
        if (value.global()) return {pointer(value)};
        const uint32_t count = program_.slots.count(module_.type_of(body(), value));
        spend(count);
        if (value.constant()) return Targets(count, Target());
        uint32_t& most = instance().most_stored_indices;
        for (const Target target : slots(value.inst())) {
            if (target.is_known()) most = std::max(most, program_.paths[target.path].index_count);
        }
        return Targets(slots(value.inst()));
    }

    List<Target> read(uint32_t variable, uint32_t offset, uint32_t count) {
        walks_.back().variables[variable].was_read = true;
        return List<Target>(instance().contents).subspan(instance().variables[variable].first_slot + offset, count);
    }

    void write(uint32_t variable, uint32_t offset, Targets targets, InstId id) {
        Instance& self = instance();
        if (variable < self.borrowed_count) poison_own(targets, id, false);
        const bool rose =
            merge(std::span(self.contents).subspan(self.variables[variable].first_slot + offset), targets, id);
        walks_.back().must_repeat |= rose && walks_.back().variables[variable].was_read;
    }

    /// For targets that are about to leave the instance.
    void poison_own(Targets& targets, InstId id, bool is_returned) {
        for (Target& target : targets) {
            if (!instance().is_own(target)) continue;
            fail().outlives_variable(body().spans[id], target, is_returned);
            target = kPoisoned;
        }
    }

    /// Returns whether any slot rose.
    bool merge(std::span<Target> slots, List<Target> incoming, InstId blamed) {
        bool rose = false;
        for (size_t index = 0; index < incoming.size(); ++index) {
            Target& slot = slots[index];
            const Target target = incoming[index];
            if (target == slot || target.kind == Target::Kind::Nowhere || slot == kPoisoned) continue;
            if (slot.is_known() && target.is_known()) fail().chosen_at_run_time(body().spans[blamed], slot, target);
            slot = slot.is_known() ? kPoisoned : target;
            rose = true;
        }
        return rose;
    }

    ViewErrors& fail() {
        instance().has_errors = true;
        return errors_;
    }

    const Module& module_;
    Program& program_;
    std::vector<Frame> stack_;
    std::vector<Walk> walks_;  ///< One for each frame.
    ViewErrors errors_;
    HashIndex known_;
    uint64_t steps_left_ = kBaseSteps;
    uint32_t repeats_left_ = kMaxRepeatedVisits;
};

}  // namespace

bool infer_targets(const Module& module, List<FunctionId> roots, Program& program, Diagnostics& diagnostics) {
    return Inference(module, program, diagnostics).run(roots);
}

}  // namespace umber::passes::views
