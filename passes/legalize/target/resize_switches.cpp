#include "passes/legalize/target/resize_switches.h"

#include <algorithm>

#include "ir/fold/fold.h"
#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

/// The width of a `switch`'s selector, and 32 for any other instruction.
uint32_t selector_bits(const Module& module, const Body& body, const Inst& inst) {
    return inst.op == Op::Switch ? module.types[module.type_of(body, body.operands(inst)[0])].bits : 32;
}

Value widened(Builder& builder, Value narrow) {
    Module& module = builder.module();
    const TypeId type = module.types.integer(32, module.types[builder.type_of(narrow)].kind == TypeKind::Signed);
    // Between two cases the builder is unreachable, and would fold nothing.
    if (module.known_bits(narrow)) return fold(module, Op::Convert, type, Values{narrow});
    return builder.emit(Op::Convert, type, {narrow});
}

/// Numbers the cases of a `switch` from 1, and gives the number that `selector` chooses, or 0 for the default.
Value chosen_case(Builder& builder, const Body& body, const Inst& opener, Value selector, WordMap<Value>& numbers) {
    Module& module = builder.module();
    Value chosen = module.u32(0);
    uint32_t count = 0;
    for (InstId arm = opener.next_arm; arm != opener.end(); arm = body[arm].next_arm) {
        const Value number = numbers[arm.index] = module.u32(++count);
        for (const Value value : body.operands(arm)) {
            chosen = builder.select(builder.binary(Op::Equal, selector, value), number, chosen);
        }
    }
    return chosen;
}

Body resize(Module& module, const Body& body) {
    Builder builder(module);
    Rewriter rewriter(builder, body);
    WordMap<Value> numbers;
    for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
        const Inst& inst = body[id];
        const uint32_t bits = selector_bits(module, body, inst.op == Op::Case ? body[inst.construct()] : inst);
        Values operands = rewriter.map_operands(id);
        if (bits == 32 || operands.empty()) {
            rewriter.copy(id);
        } else if (inst.op == Op::Switch) {
            const Value selector =
                bits < 32 ? widened(builder, operands[0]) : chosen_case(builder, body, inst, operands[0], numbers);
            rewriter.set_label(id, builder.begin_switch(selector));
        } else if (bits < 32) {
            for (Value& value : operands) value = widened(builder, value);
            builder.begin_case(operands);
        } else {
            builder.begin_case(Values{numbers[id.index]});
        }
    }
    return builder.finish();
}

}  // namespace

bool resize_switches(Module& module, const TargetSupport& support) {
    bool has_changed = false;
    for (Function& function : module.functions) {
        const auto needs_resizing = [&](const Inst& inst) {
            const uint32_t bits = selector_bits(module, function.body, inst);
            return bits != 32 && (!support.has_sized_switch || (bits == 64 && !support.has_64_bit_integers));
        };
        if (std::ranges::none_of(function.body.insts, needs_resizing)) continue;
        function.body = resize(module, function.body);
        has_changed = true;
    }
    return has_changed;
}

}  // namespace umber::passes
