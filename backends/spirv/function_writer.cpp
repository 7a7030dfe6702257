#include "backends/spirv/function_writer.h"

#include <algorithm>

#include "backends/spirv/debug_info.h"

namespace umber::spirv {
namespace {

using ir::InstId;
using ir::Op;

bool has_ray_tracing_stage(const ir::Module& module) {
    return std::ranges::any_of(
        module.entry_points, [](const ir::EntryPoint& entry) { return ir::stages::kRayTracing.contains(entry.stage); });
}

Word function_control(const ir::Module& module, ir::Inlining inlining) {
    switch (inlining) {
        case ir::Inlining::Always: return spv::FunctionControlInlineMask;
        case ir::Inlining::Never:
            // In a ray-tracing stage, NVIDIA's driver goes wrong if such a function uses a buffer.
            return has_ray_tracing_stage(module) ? spv::FunctionControlMaskNone : spv::FunctionControlDontInlineMask;
        default: return spv::FunctionControlMaskNone;
    }
}

}  // namespace

FunctionWriter::FunctionWriter(const ir::Module& module, Sections& sections, Declarations& declarations,
                               Globals& globals, DebugInfo* debug, const UsedOps& ops)
    : module_(module),
      sections_(sections),
      declarations_(declarations),
      globals_(globals),
      debug_(debug),
      callee_ids_(module.functions.size()),
      reusable_globals_(module.globals.size()),
      global_listed_by_(module.globals.size()),
      callee_listed_by_(module.functions.size()),
      hand_overs_(find_hand_overs(module, ops)),
      plan_(module) {
    uint32_t largest = 0, total = 0;
    for (const ir::Function& function : module.functions) {
        largest = std::max(largest, function.body.insts.size());
        total += function.body.insts.size();
    }
    // Sized once for all the functions. Most instructions take four words or five.
    constexpr size_t kUsualWords = 5, kUsualDepth = 16;
    ids_.resize(largest);
    access_chains_.resize(largest);
    plan_.reserve(largest);
    frames_.reserve(kUsualDepth);
    code_.reserve(kUsualWords * largest);
    sections.functions.reserve(kUsualWords * total);
}

Word FunctionWriter::callee_id(ir::FunctionId function) {
    Word& id = callee_ids_[function];
    if (id == 0) id = sections_.new_id();
    return id;
}

void FunctionWriter::dedicate_to(const ir::EntryPoint& entry) {
    interface_ = entry.interface;
    std::ranges::fill(callee_ids_, 0);
}

Span FunctionWriter::span() const {
    if (function_ == nullptr) return {};
    return at_ && body_->spans[at_] ? body_->spans[at_] : function_->span;
}

const FunctionUses& FunctionWriter::write(ir::FunctionId function, Word id, std::string_view name,
                                          std::optional<ir::Stage> stage) {
    ir_function_ = function;
    function_ = &module_.functions[function];
    body_ = &function_->body;
    function_id_ = id;
    stage_ = stage;
    hand_over_ = hand_overs_[function.index];
    const uint32_t size = body_->insts.size();
    plan_.analyze(*body_);
    uses_.clear();
    at_ = {};
    std::fill_n(ids_.begin(), size, 0);
    frames_.assign(1, {.region_end = InstId(size)});
    variables_.clear();
    variable_count_ = 0;
    code_.clear();

    sections_.name(id, name);
    write_signature(*function_, id);
    block_ = sections_.new_id();
    sections_.functions.write(spv::OpLabel, {block_});
    if (debug_ != nullptr || sections_.is_for_text) {
        write_annotated_body();
    } else {
        for (const InstId inst : body_->insts.ids()) {
            if (plan_.placement(inst) == Placement::InPlace) write_in_place(inst);
        }
    }
    sections_.functions.append(variables_);
    sections_.functions.append(code_);
    sections_.functions.write(spv::OpFunctionEnd);
    first_position_ += size;
    at_ = {};
    return uses_;
}

void FunctionWriter::write_in_place(InstId id) {
    at_ = id;
    if (const Word result = write_instruction((*body_)[id])) ids_[id] = result;
}

/// With debug information, or with the names of `let`s.
void FunctionWriter::write_annotated_body() {
    for (const InstId inst : body_->insts.ids()) {
        if (plan_.placement(inst) == Placement::InPlace) {
            if (debug_ != nullptr) note_place(inst);
            const size_t code_before = code_.size();
            write_in_place(inst);
            if (sections_.is_for_text && code_.size() != code_before) name(ids_[inst], (*body_)[inst].let_name);
        }
        if (debug_ != nullptr) note_value(inst);
    }
    if (debug_ != nullptr) debug_->weave(code_, *function_, function_id_);
}

void FunctionWriter::write_signature(const ir::Function& function, Word id) {
    kParameters.enforce(function.params.size());
    WordList types{declarations_.type(function.result)};
    for (const ir::TypeId param : function.params) types.push_back(declarations_.type(param));
    const Word signature = sections_.intern(spv::OpTypeFunction, 0, types);
    sections_.functions.write(spv::OpFunction, {types[0], id, function_control(module_, function.inlining), signature});
    for (const InstId param : IdRange<InstId>(0, size32(function.params))) {
        ids_[param] = sections_.new_id();
        sections_.functions.write(spv::OpFunctionParameter, {types[param.index + 1], ids_[param]});
        name(ids_[param], (*body_)[param].name());
    }
}

/// Gives the id of the instruction's value, if it has one.
Word FunctionWriter::write_instruction(const ir::Inst& inst) {
    if (inst.op >= Op::Add && inst.op <= Op::Inverse) return arithmetic(inst);
    switch (inst.op) {
        case Op::Block:
        case Op::If:
        case Op::Else:
        case Op::Switch:
        case Op::Case:
        case Op::Loop:
        case Op::End:
        case Op::Break:
        case Op::Continue:
        case Op::Return:
        case Op::Discard:
        case Op::Unreachable: write_structure(inst); return 0;
        case Op::Call: return call(inst);
        case Op::DdxFine:
        case Op::DdyFine:
        case Op::FwidthFine:
        case Op::DdxCoarse:
        case Op::DdyCoarse:
        case Op::FwidthCoarse: sections_.require(Feature::DerivativeControl); return arithmetic(inst);
        case Op::InterpolateAtCentroid:
        case Op::InterpolateAtSample:
        case Op::InterpolateAtOffset: return interpolate(inst);
        case Op::IsHelper: return is_helper(inst);
        case Op::Demote:
            sections_.require(Feature::Demote);
            code_.write(spv::OpDemoteToHelperInvocation);
            return 0;

        case Op::EmitVertex:
        case Op::EndPrimitive:
        case Op::SetMeshOutputs:
        case Op::EmitMeshTasks: write_primitive_operation(inst); return 0;

        case Op::Load: return write_load(inst);
        case Op::Store: write_store(inst); return 0;
        case Op::ArrayLength: return array_length(inst);
        case Op::AtAddress: return at_address(inst);
        case Op::Fence: fence(ir::MemoryOrder::of(inst.immediate)); return 0;
        case Op::Barrier:
        case Op::WorkgroupBarrier: barrier(inst.op); return 0;

        case Op::Spirv:
        case Op::SpirvConvergent:
        case Op::SpirvReads:
        case Op::SpirvPure: return declared(inst);
        case Op::TargetsSpirv: return declarations_.constant(kU32.bools(), 1);

        case Op::Construct: return construct(inst);
        case Op::Extract: return extract(inst);
        case Op::Insert:
            return typed(spv::OpCompositeInsert, inst, {operand(inst, 1), operand(inst, 0), inst.immediate});
        case Op::ExtractLane: return translate(Opcode::of(spv::OpVectorExtractDynamic), inst);
        case Op::Shuffle: return shuffle(inst);
        case Op::Select: return select(inst);

        case Op::Bitcast:
            // An address is a `uvec2` here.
            return numeric(inst.type) == numeric(operand_type(inst, 0)) ? operand(inst, 0) : arithmetic(inst);
        case Op::Convert:
        case Op::ToIntUnchecked: return convert(inst);

        case Op::Assert:
        case Op::Print:
        case Op::CheckIndex:
        case Op::Aliased:
        case Op::Descriptors:
        case Op::Unsize: throw InternalError(format("`{}` was left for the SPIR-V emitter", ir::info(inst.op).text));
        default:
            if (ir::is_image_op(inst.op)) return image_operation(inst);
            if (ir::info(inst.op).shape == ir::OpShape::Ray) return ray_operation(inst);
            if (ir::info(inst.op).shape == ir::OpShape::Cooperative) return cooperative_matrix(inst);
            if (ir::info(inst.op).shape == ir::OpShape::Subgroup) return subgroup(inst);
            return ir::has(inst.op, ir::kAtomic) ? atomic(inst) : arithmetic(inst);
    }
}

/// The way out of an arm has the place of its whole construct, to which a debugger should not step back.
void FunctionWriter::note_place(InstId id) {
    const ir::Inst& inst = (*body_)[id];
    const bool ends_arm = ir::has(inst.op, ir::kArm) || inst.op == Op::End ||
                          (inst.op == Op::Break && inst.construct() == frames_.back().opener);
    if (!ends_arm || (*body_)[inst.construct()].op == Op::Loop) debug_->note_place(code_.size(), body_->spans[id]);
}

void FunctionWriter::note_value(InstId id) {
    const ir::Inst& inst = (*body_)[id];
    if (block_ == 0) return;
    const bool is_variable = inst.op == Op::Variable && plan_.is_needed(id);
    debug_->note_value(code_.size(), inst, body_->spans[id], is_variable ? local_variable(id) : ids_[id]);
}

Word FunctionWriter::call(const ir::Inst& inst) {
    if (std::exchange(callee_listed_by_[inst.callee()], function_id_) != function_id_) {
        uses_.callees.push_back(inst.callee());
    }
    WordList operands{callee_id(inst.callee())};
    for (const ir::Value argument : body_->operands(inst)) {
        const bool is_pointer = module_.types[module_.type_of(*body_, argument)].kind == ir::TypeKind::Pointer;
        operands.push_back(is_pointer ? root_place(argument).root : value(argument));
    }
    return typed(spv::OpFunctionCall, inst, operands);
}

WordList FunctionWriter::values(List<ir::Value> operands) {
    WordList words;
    for (const ir::Value operand : operands) words.push_back(value(operand));
    return words;
}

Word FunctionWriter::instruction(spv::Op op, Word type, Operands operands) {
    const Word id = sections_.new_id();
    code_.write(op, {type, id}, operands);
    return id;
}

Word FunctionWriter::typed(spv::Op op, const ir::Inst& inst, Operands operands) {
    return instruction(op, declarations_.type(inst.type), operands);
}

Word FunctionWriter::translate(Opcode opcode, const ir::Inst& inst) {
    const bool is_core = opcode.set == Opcode::Set::Core;
    const size_t first = is_core ? 2 : 4;
    // Types and constants go to another section, so `words` stays good.
    Word* const words = code_.begin_instruction(is_core ? opcode.core() : spv::OpExtInst, first + inst.operand_count);
    words[0] = declarations_.type(inst.type);
    Word* next = words + first;
    for (const ir::Value operand : body_->operands(inst)) *next++ = value(operand);
    words[1] = sections_.new_id();
    if (!is_core) {
        words[2] = sections_.glsl();
        words[3] = opcode.number;
    }
    return words[1];
}

Word FunctionWriter::instruction(Opcode opcode, Word type, Operands operands) {
    if (opcode.set == Opcode::Set::Core) return instruction(opcode.core(), type, operands);
    const Word id = sections_.new_id();
    code_.write(spv::OpExtInst, {type, id, sections_.glsl(), opcode.number}, operands);
    return id;
}

}  // namespace umber::spirv
