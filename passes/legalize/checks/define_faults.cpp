#include "passes/legalize/checks/define_faults.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "ir/rewriter.h"
#include "passes/legalize/checks/conditions.h"

namespace umber::passes {

using namespace ir;

namespace {

bool is_step(Op op) { return op == Op::FieldPointer || op == Op::ElementPointer; }

class FaultDefiner {
public:
    FaultDefiner(Module& module, const Function& function)
        : module_(module),
          body_(function.body),
          result_(function.result),
          builder_(module),
          rewriter_(builder_, body_),
          yes_(module.boolean(true)) {}

    Body run() {
        for (InstId id = rewriter_.first(); id; id = rewriter_.next(id)) rewrite(id);
        return builder_.finish();
    }

private:
    /// The `field` and `element` instructions of a pointer, outermost first.
    struct Chain {
        Value root;
        SmallVector<InstId> steps;
        bool indexes_buffer_tail = false;
        /// In an array of descriptors, the root is the one that is meant if this holds, and else the first.
        Value has_descriptor;
    };

    void rewrite(InstId id) {
        const Inst& inst = body_[id];
        // Each access makes its own pointer, where that is known to be good.
        if (is_step(inst.op) || has(inst.op, kCheck)) return;
        if (is_declared(inst.op)) return access_declared(id);
        if (is_image_op(inst.op)) return access_image(id);
        if (inst.op == Op::TraceRay || inst.op == Op::QueryBegin) return send_ray(id);
        const InstId first = inst.operand_count != 0 ? body_.operands(inst)[0].inst() : InstId();
        if (first && is_step(body_[first].op)) return access_memory(id);
        if (is_integer_division(module_, inst)) return divide(id);
        if (inst.op == Op::ExtractLane) return extract_lane(id);
        if (inst.op == Op::Unreachable) return builder_.return_value(zero(result_));
        rewriter_.copy(id);
    }

    Value zero(TypeId type) { return type == TypeTable::kVoid ? Value() : module_.zero(type); }
    Value or_zero(Value is_good, Value value) { return builder_.select(is_good, value, zero(builder_.type_of(value))); }
    Value both(Value first, Value second) { return builder_.binary(Op::And, first, second); }

    Value emit(InstId id, const Values& operands) {
        return builder_.emit(body_[id].op, body_[id].type, operands, body_[id].immediate);
    }

    /// Runs `access` if `is_good`, and otherwise gives zero.
    template <class Access>
    void branch(InstId id, Value is_good, const Access& access) {
        const Value nothing = zero(body_[id].type);
        const size_t count = nothing ? 1 : 0;
        const Label choice = builder_.begin_if(is_good);
        const Value result = builder_.is_reachable() ? access() : Value();
        builder_.break_to(choice, {&result, count});
        builder_.begin_else();
        builder_.break_to(choice, {&nothing, count});
        const Values results = builder_.end();
        if (nothing) rewriter_.replace(id, results[0]);
    }

    Chain chain_of(Value pointer) {
        Chain chain{.has_descriptor = yes_};
        for (; pointer.inst() && is_step(body_[pointer.inst()].op); pointer = body_.operands(pointer.inst())[0]) {
            const GlobalId array = body_.operands(pointer.inst())[0].global();
            if (array && module_.globals[array].descriptors != DescriptorCount::One) {
                const Index index = index_of(pointer.inst());
                chain.has_descriptor =
                    both(index.is_in_slice, builder_.binary(Op::Less, index.position, length_behind(builder_, array)));
                chain.root = builder_.element_pointer(array, or_zero(chain.has_descriptor, index.position));
                break;
            }
            chain.steps.push_back(pointer.inst());
            const TypeId outer = module_.types[module_.type_of(body_, body_.operands(pointer.inst())[0])].element;
            chain.indexes_buffer_tail |= module_.types[outer].kind == TypeKind::UnsizedArray;
        }
        std::reverse(chain.steps.begin(), chain.steps.end());
        if (!chain.root) chain.root = rewriter_.map(pointer);
        return chain;
    }

    /// The front end turns an index that is bad for a slice into the largest `u32`, which is bad for every array.
    /// This takes such an index apart again.
    struct Index {
        Value is_in_slice;
        Value position;
    };

    Index index_of(InstId step) const {
        const Value index = rewriter_.map(body_.operands(step)[1]);
        if (!index.inst() || builder_.body()[index.inst()].op != Op::Select) return {yes_, index};
        const List<Value> choice = builder_.body().operands(index.inst());
        return module_.known_bits(choice[2]) == UINT32_MAX ? Index{choice[0], choice[1]} : Index{yes_, index};
    }

    /// Whether all the chain's indices are in range. Only lengths are needed, so any element stands for the others.
    Value is_in_range(const Chain& chain) {
        Value is_good = chain.has_descriptor;
        if (const std::optional<AddressBounds> bounds = address_bounds(builder_, chain.root)) {
            is_good = both(bounds->is_not_null, bounds->is_aligned);
        }
        Value before_elements = chain.root;
        for (const InstId step : chain.steps) {
            if (body_[step].op == Op::FieldPointer) {
                if (before_elements) before_elements = builder_.field_pointer(before_elements, body_[step].immediate);
                continue;
            }
            const Value outer = before_elements ? std::exchange(before_elements, Value())
                                                : module_.undefined(module_.type_of(body_, body_.operands(step)[0]));
            const Index index = index_of(step);
            const Value fits = builder_.binary(Op::Less, index.position, length_behind(builder_, outer));
            is_good = both(is_good, both(index.is_in_slice, fits));
        }
        return is_good;
    }

    /// Unless `is_good`, every index is 0.
    Value pointer_at(const Chain& chain, Value is_good) {
        Value pointer = chain.root;
        for (const InstId step : chain.steps) {
            if (body_[step].op == Op::FieldPointer) {
                pointer = builder_.field_pointer(pointer, body_[step].immediate);
                continue;
            }
            const Value position = index_of(step).position;
            const Type& outer = module_.types[module_.types[builder_.type_of(pointer)].element];
            const bool is_certain =
                !outer.spec_length && module_.known_bits(position).value_or(UINT64_MAX) < outer.count;
            pointer = builder_.element_pointer(pointer, is_certain ? position : or_zero(is_good, position));
        }
        return pointer;
    }

    Value access_at(InstId id, const Chain& chain, Value is_good) {
        Values operands = rewriter_.map_operands(id);
        operands[0] = pointer_at(chain, is_good);
        return emit(id, operands);
    }

    /// Any of a declared instruction's operands may be a pointer. One that is none has an empty chain.
    void access_declared(InstId id) {
        Value is_good = yes_;
        for (const Value operand : body_.operands(id)) is_good = both(is_good, is_in_range(chain_of(operand)));
        branch(id, is_good, [&] {
            Values operands;
            for (const Value operand : body_.operands(id)) operands.push_back(pointer_at(chain_of(operand), yes_));
            return emit(id, operands);
        });
    }

    void access_memory(InstId id) {
        const Chain chain = chain_of(body_.operands(id)[0]);
        const Value is_good = is_in_range(chain);
        // A read needs no branch where there is a first element to read instead, which an empty buffer lacks.
        const bool can_select = body_[id].op == Op::Load && module_.types[body_[id].type].is_scalar_or_vector();
        if (can_select && !chain.indexes_buffer_tail) {
            return rewriter_.replace(id, or_zero(is_good, access_at(id, chain, is_good)));
        }
        branch(id, is_good, [&] { return access_at(id, chain, yes_); });
    }

    /// A ray that is invalid, or whose scene is out of range, becomes one with a mask of 0, which hits nothing.
    void send_ray(InstId id) {
        const size_t scene = body_[id].op == Op::QueryBegin ? 1 : 0;
        const size_t mask = scene + 2, origin = scene + 3, t_min = scene + 4, direction = scene + 5, t_max = scene + 6;
        Values operands = rewriter_.map_operands(id);
        const Chain chain = chain_of(body_.operands(id)[scene]);
        operands[scene] = chain.root;

        const auto is_at_most = [&](Value a, Value b) { return builder_.binary(Op::LessEqual, a, b); };
        Value is_good =
            both(is_at_most(zero(TypeTable::kF32), operands[t_min]), is_at_most(operands[t_min], operands[t_max]));
        const Value largest = module_.floating(TypeTable::kF32, std::numeric_limits<float>::max());
        for (const size_t vector : {origin, direction}) {
            const Value size = builder_.emit(Op::Abs, builder_.type_of(operands[vector]), {operands[vector]});
            for (uint32_t axis = 0; axis < 3; ++axis)
                is_good = both(is_good, is_at_most(builder_.extract(size, axis), largest));
        }
        is_good = both(is_good, chain.has_descriptor);
        for (size_t at = mask; at <= t_max; ++at) operands[at] = or_zero(is_good, operands[at]);
        rewriter_.replace(id, emit(id, operands));
    }

    void extract_lane(InstId id) {
        Values operands = rewriter_.map_operands(id);
        const uint32_t lanes = module_.types.lanes(builder_.type_of(operands[0]));
        const Value is_good = builder_.binary(Op::Less, operands[1], module_.u32(lanes));
        operands[1] = or_zero(is_good, operands[1]);
        rewriter_.replace(id, or_zero(is_good, emit(id, operands)));
    }

    /// Dividing by 1 gives all that the language asks for: `x / 0` and `MIN / -1` are `x`, and the remainders 0.
    void divide(InstId id) {
        Values operands = rewriter_.map_operands(id);
        const TypeId type = body_[id].type, scalar = module_.types.scalar_of(type);
        const Value one = module_.splat(type, module_.scalar(scalar, 1));
        if (module_.types[scalar].kind == TypeKind::Unsigned) {
            operands[1] = builder_.binary(Op::Max, operands[1], one);
        } else {
            const Value is_zero = is_zero_divisor(builder_, operands[1]);
            const Value overflows = overflows_division(builder_, operands[0], operands[1]);
            operands[1] = builder_.select(builder_.binary(Op::Or, is_zero, overflows), one, operands[1]);
        }
        rewriter_.replace(id, emit(id, operands));
    }

    /// A read goes to something that exists and is then replaced by zero, so that no branch parts a quad.
    void access_image(InstId id) {
        const Inst& inst = body_[id];
        const ImageOperands at = image_operands(module_, body_, inst);
        Values operands;
        Value is_good = yes_;
        for (const Value operand : body_.operands(inst)) {
            const Chain chain = chain_of(operand);
            operands.push_back(chain.root);
            is_good = both(is_good, chain.has_descriptor);
        }
        if (is_texel_access(inst.op)) {
            const TexelBounds bounds = texel_bounds(builder_, at, operands);
            is_good = both(is_good, both(bounds.has_part, bounds.is_inside));
            if (has(inst.op, kEffect)) return branch(id, is_good, [&] { return emit(id, operands); });
            operands[at.coordinate] = or_zero(is_good, operands[at.coordinate]);
            if (bounds.part != 0) operands[bounds.part] = or_zero(bounds.has_part, operands[bounds.part]);
        }
        rewriter_.replace(id, or_zero(is_good, emit(id, operands)));
    }

    Module& module_;
    const Body& body_;
    TypeId result_;
    Builder builder_;
    Rewriter rewriter_;
    Value yes_;
};

}  // namespace

void define_faults(Module& module, Function& function) { function.body = FaultDefiner(module, function).run(); }

}  // namespace umber::passes
