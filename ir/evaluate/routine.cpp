#include "ir/evaluate/routine.h"

#include <algorithm>

#include "ir/fold/fold.h"
#include "ir/support/format.h"

namespace umber::ir::evaluator {
namespace {

constexpr uint32_t kCellsPerStep = 8;

class Decoder {
public:
    Decoder(const Module& module, const Body& body, ConstantPool& pool)
        : module_(module), types_(module.types), body_(body), pool_(pool), routine_{.body = &body} {}

    Routine run() {
        routine_.steps.reserve(body_.insts.size());
        for (const Inst& inst : body_.insts) place(inst);
        for (const InstId id : body_.insts.ids()) decode(id);
        std::sort(routine_.cases.begin(), routine_.cases.end());
        return std::move(routine_);
    }

private:
    TypeId type_of(Value value) const { return module_.type_of(body_, value); }
    uint32_t size_of(TypeId type) const { return types_[type].scalar_count; }
    TypeId target_of(Value pointer) const { return types_[type_of(pointer)].element; }

    uint32_t allocate(uint32_t size) {
        if (uint64_t{routine_.frame_size} + size > kMaxCells) stop_for_memory();
        return std::exchange(routine_.frame_size, routine_.frame_size + size);
    }

    /// Values lie in program order, so a construct's results are one run of cells, as are a loop's carried values.
    void place(const Inst& inst) {
        const uint32_t size = size_of(inst.type);
        Step step{.op = inst.op,
                  .shape = shape_of(types_, inst.type),
                  .result = allocate(size),
                  .size = size,
                  .immediate = inst.immediate};
        if (inst.op == Op::Variable) {
            step.immediate = size_of(types_[inst.type].element);
            allocate(step.immediate);
        }
        routine_.steps.push_back(step);
    }

    Action action_of(const Inst& inst) const {
        if (inst.op == Op::TargetsSpirv) return Action::ByOp;
        if (has(inst.op, kGpuState) || has(inst.op, kFragmentOnly)) return Action::NeedsGpu;
        if (inst.op == Op::Nop || inst.op == Op::Block || inst.op == Op::Aliased || inst.op == Op::Print)
            return Action::Nothing;
        if (inst.op == Op::Param || inst.op == Op::Carried || inst.op == Op::Result) return Action::Nothing;
        if (inst.op == Op::Variable && types_[types_[inst.type].element].is_specialized)
            return Action::NeedsSpecialization;
        for (const Value operand : body_.operands(inst)) {
            if (operand.global() && !module_.globals[operand.global()].initializer) return Action::NeedsGpu;
            if (!operand.constant()) continue;
            const Constant& constant = module_.constants[operand.constant()];
            if (constant.is_specialized() || types_[constant.type].is_specialized) return Action::NeedsSpecialization;
        }
        if (!is_arithmetic(inst.op)) return Action::ByOp;

        const Type& first = types_[type_of(body_.operands(inst)[0])];
        if (inst.op == Op::Select) return first.is_scalar() ? Action::ByOp : Action::Arithmetic;
        const OpShape shape = info(inst.op).shape;
        const bool is_lane_wise = shape >= OpShape::Unary && shape <= OpShape::Predicate && !has(inst.op, kMixesLanes);
        if (!is_lane_wise || !first.is_scalar()) return Action::Arithmetic;
        return first.kind == TypeKind::Float ? Action::FloatScalar : Action::IntegerScalar;
    }

    void decode(InstId id) {
        const Inst& inst = body_[id];
        Step& step = routine_.steps[id.index];
        step.action = action_of(inst);
        if (step.action == Action::Nothing || step.action >= Action::NeedsGpu) return;

        step.first_operand = size32(routine_.operands);
        step.operand_count = inst.operand_count;
        uint64_t operand_cells = 0;
        for (const Value operand : body_.operands(inst)) {
            const TypeId type = type_of(operand);
            const uint32_t place =
                operand.inst() ? routine_.steps[operand.inst().index].result : pool_.place_of(operand);
            routine_.operands.push_back({place, size_of(type), shape_of(types_, type)});
            operand_cells += size_of(type);
        }
        if (operand_cells > 2 * kMaxCells) stop_for_memory();
        decode_immediate(id, inst, step);
        uint64_t copied = std::max<uint64_t>(step.size, inst.op == Op::Extract ? 0 : operand_cells);
        if (inst.op == Op::Variable) copied = step.immediate;
        step.cost += static_cast<uint32_t>(copied / kCellsPerStep);
    }

    void decode_immediate(InstId id, const Inst& inst, Step& step) {
        const List<Value> operands = body_.operands(inst);
        switch (inst.op) {
            case Op::If: step.immediate = inst.next_arm.index + 1; break;
            case Op::Switch: step.immediate = decode_cases(id); break;
            case Op::Loop: step.immediate = body_.carried(id).end().index; break;
            case Op::Break:
                step.result = routine_.steps[body_[inst.construct()].end().index].result;
                step.immediate = body_.results(inst.construct()).end().index;
                break;
            case Op::Continue:
                step.result = routine_.steps[inst.construct().index].result;
                step.immediate = body_.carried(inst.construct()).end().index;
                break;
            case Op::FieldPointer: step.immediate = offset_of(target_of(operands[0]), inst.immediate); break;
            case Op::Extract:
            case Op::Insert: step.immediate = offset_of(type_of(operands[0]), inst.immediate); break;
            case Op::ElementPointer:
            case Op::Unsize:
                step.immediate = size_of(types_[target_of(operands[0])].element);
                step.length = types_[target_of(operands[0])].count;
                break;
            default: break;
        }
    }

    /// Gives the default's first step.
    uint32_t decode_cases(InstId opener) {
        InstId arm = body_[opener].next_arm;
        for (; body_[arm].operand_count != 0; arm = body_[arm].next_arm) {
            for (const Value value : body_.operands(arm)) {
                routine_.cases.push_back({opener.index, module_.constants[value.constant()].bits, arm.index + 1});
            }
        }
        return arm.index + 1;
    }

    uint32_t offset_of(TypeId aggregate, uint32_t member) {
        const Type& type = types_[aggregate];
        if (type.fields.empty()) return member * size_of(type.element);
        std::vector<uint32_t>& offsets = field_offsets_[aggregate.index];
        if (offsets.empty()) offsets.push_back(0);
        while (offsets.size() <= member)
            offsets.push_back(offsets.back() + size_of(type.fields[offsets.size() - 1].type));
        return offsets[member];
    }

    const Module& module_;
    const TypeTable& types_;
    const Body& body_;
    ConstantPool& pool_;
    Routine routine_;
    WordMap<std::vector<uint32_t>> field_offsets_;
};

}  // namespace

void stop_for_memory() {
    throw Stop{Evaluation::Outcome::StepLimit, format("it needs memory for more than {} scalars", kMaxCells)};
}

uint32_t ConstantPool::place_of(Value value) {
    if (const uint32_t* known = places_.find(value.bits())) return *known;
    uint32_t cell = 0;
    if (const GlobalId global = value.global()) {
        const uint32_t contents = place_of(module_.globals[global].initializer);
        cell = allocate(1);
        cells_[cell] = contents;
    } else {
        cell = allocate(module_.types[module_.constants[value.constant()].type].scalar_count);
        write_bits(module_, value.constant(), cells_.data() + cell);
    }
    return places_[value.bits()] = cell | kInPool;
}

uint32_t ConstantPool::allocate(uint32_t size) {
    const uint32_t first = size32(cells_);
    if (uint64_t{first} + size > kMaxCells) stop_for_memory();
    cells_.resize(size_t{first} + size);
    return first;
}

Routine decode(const Module& module, const Body& body, ConstantPool& pool) { return Decoder(module, body, pool).run(); }

}  // namespace umber::ir::evaluator
