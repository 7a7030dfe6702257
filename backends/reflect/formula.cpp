#include "backends/reflect/formula.h"

#include <utility>

#include "backends/reflect/reflect.h"
#include "ir/support/small_vector.h"

namespace umber::reflect {
namespace {

using ir::TypeKind;

uint32_t add_step(const ir::Module& module, ir::ConstantId id, Formula& formula, WordMap<uint32_t>& known) {
    if (const uint32_t* index = known.find(id.index)) return *index;
    const ir::Constant& constant = module.constants[id];
    const ir::Type& type = module.types[constant.type];
    Formula::Step step{
        .op = constant.op, .scalar = type.kind, .width = type.bits, .spec_id = constant.spec_id, .bits = constant.bits};
    if (constant.kind == ir::ConstantKind::Spec) step.kind = Formula::Step::Kind::SpecConstant;
    if (constant.kind == ir::ConstantKind::SpecOp) {
        step.kind = Formula::Step::Kind::Operation;
        for (const ir::ConstantId part : constant.parts)
            step.operands.push_back(add_step(module, part, formula, known));
    }
    formula.steps.push_back(std::move(step));
    return known[id.index] = size32(formula.steps) - 1;
}

ir::TypeId type_of(const Formula::Step& step, ir::TypeTable& types) {
    if (step.scalar == TypeKind::Bool) return ir::TypeTable::kBool;
    if (step.scalar == TypeKind::Float) return types.floating(step.width);
    return types.integer(step.width, step.scalar == TypeKind::Signed);
}

}  // namespace

Formula formula_of(const ir::Module& module, ir::ConstantId id) {
    Formula formula;
    WordMap<uint32_t> known;
    add_step(module, id, formula, known);
    return formula;
}

std::optional<uint64_t> evaluate(const Formula& formula, List<Specialization> specializations) {
    // With every operand known, the IR's own folder does the arithmetic.
    ir::Module scratch;
    std::vector<ir::ConstantId> values;
    for (const Formula::Step& step : formula.steps) {
        const ir::TypeId type = type_of(step, scratch.types);
        if (step.kind == Formula::Step::Kind::Operation) {
            SmallVector<ir::ConstantId> operands;
            for (const uint32_t operand : step.operands) operands.push_back(values[operand]);
            values.push_back(scratch.spec_op(step.op, type, operands));
            if (!values.back()) return std::nullopt;
            continue;
        }
        uint64_t bits = step.bits;
        for (const Specialization& given : specializations) {
            if (step.kind == Formula::Step::Kind::SpecConstant && given.id == step.spec_id) bits = given.bits;
        }
        values.push_back(scratch.scalar(type, bits));
    }
    return scratch.known_bits(values.back());
}

}  // namespace umber::reflect
