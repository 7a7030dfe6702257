// Ray queries, and the instructions by which ray-tracing shaders run each other.
#include "backends/spirv/function_writer.h"

namespace umber::spirv {

using ir::Op;

Word FunctionWriter::ray_operation(const ir::Inst& inst) {
    const List<ir::Value> operands = body_->operands(inst);
    switch (inst.op) {
        case Op::TraceRay: {
            // SPIR-V has the three numbers for the table between the mask and the origin.
            WordList words{handle(operands[0]).id};
            for (const uint32_t index : {1U, 2U, 7U, 8U, 9U, 3U, 4U, 5U, 6U}) words.push_back(operand(inst, index));
            words.push_back(send(spv::StorageClassRayPayloadKHR, operands.back()));
            code_.write(spv::OpTraceRayKHR, words);
            return typed(spv::OpLoad, inst, {words.back()});
        }
        case Op::CallShader: {
            const Word index = operand(inst, 0);
            const Word data = send(spv::StorageClassCallableDataKHR, operands.back());
            code_.write(spv::OpExecuteCallableKHR, {index, data});
            return typed(spv::OpLoad, inst, {data});
        }
        case Op::ReportHit:
            if (operands.size() == 3) send(spv::StorageClassHitAttributeKHR, operands.back());
            return typed(spv::OpReportIntersectionKHR, inst, values(operands.first(2)));
        case Op::JudgeHit:
            end_if(operands[0], 1, spv::OpIgnoreIntersectionKHR);
            end_if(operands[0], 2, spv::OpTerminateRayKHR);
            return 0;
        case Op::SkippingFlags: sections_.require(Feature::PrimitiveCulling); return operand(inst, 0);
        default: return ray_query(inst);
    }
}

/// Puts `data` where the shader that is about to run finds it, and gives that variable.
Word FunctionWriter::send(spv::StorageClass storage, ir::Value data) {
    const Word variable = globals_.ray_variable(storage, module_.type_of(*body_, data));
    add_once(uses_.ray_variables, variable);
    code_.write(spv::OpStore, {variable, value(data)});
    return variable;
}

void FunctionWriter::end_if(ir::Value verdict, uint32_t wanted, spv::Op terminator) {
    if (module_.known_bits(verdict).value_or(wanted) != wanted) return;
    const Word type = declarations_.type(kU32.bools());
    const Word is_wanted = instruction(spv::OpIEqual, type, {value(verdict), declarations_.u32(wanted)});
    const Word merge = open_selection();
    const Word arm = sections_.new_id();
    branch_if(is_wanted, arm, merge);
    start_block(arm);
    terminate(terminator);
    start_block(merge);
}

Word FunctionWriter::ray_query(const ir::Inst& inst) {
    const List<ir::Value> operands = body_->operands(inst);
    WordList words{root_place(operands[0]).root};
    if (inst.op == Op::QueryBegin) {
        words.push_back(handle(operands[1]).id);
        words.append(values(operands.subspan(2)));
    } else if (inst.op >= Op::QueryKind) {
        words.push_back(declarations_.u32(module_.known_bits(operands[1]) == 1 ? 1 : 0));
    } else {
        words.append(values(operands.subspan(1)));
    }
    const spv::Op op = opcode(inst.op, kU32).core();
    if (inst.type != ir::TypeTable::kVoid) return typed(op, inst, words);
    code_.write(op, words);
    return 0;
}

}  // namespace umber::spirv
