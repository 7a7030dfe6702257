// Atomics, fences and barriers, and the operands by which other accesses take part in them.
//
// A module has one of two memory models. In GLSL's, the resources that a barrier orders are decorated `Coherent`. In
// Vulkan's, every access to memory that others can write is non-private, and whatever releases or acquires also makes
// all such memory available or visible.
#include <algorithm>
#include <bit>

#include "backends/spirv/function_writer.h"

namespace umber::spirv {
namespace {

using ir::AddressSpace;
using ir::MemoryOrder;
using ir::MemoryScope;
using ir::Op;

constexpr Word kResourceMemory =
    Word{spv::MemorySemanticsUniformMemoryMask} | Word{spv::MemorySemanticsImageMemoryMask};
constexpr Word kAllMemory = kResourceMemory | Word{spv::MemorySemanticsWorkgroupMemoryMask};

/// Goes by the order of the rows in features.def.
Feature float_atomic_feature(Op op, uint32_t bits, bool is_in_workgroup) {
    const Feature first = is_in_workgroup ? Feature::WorkgroupFloat16Atomics : Feature::BufferFloat16Atomics;
    const int kind = op == Op::AtomicAdd || op == Op::AtomicSub   ? 1
                     : op == Op::AtomicMin || op == Op::AtomicMax ? 2
                                                                  : 0;
    return static_cast<Feature>(static_cast<int>(first) + 3 * std::countr_zero(bits / 16) + kind);
}

}  // namespace

Word FunctionWriter::memory_scope(MemoryScope scope) {
    if (scope == MemoryScope::Subgroup) {
        sections_.require(Feature::SubgroupBasic);
        return declarations_.u32(spv::ScopeSubgroup);
    }
    if (scope == MemoryScope::Workgroup) return declarations_.u32(spv::ScopeWorkgroup);
    // In Vulkan's model `Device` spans queue families, and is a feature of its own.
    return declarations_.u32(has_memory_model() ? spv::ScopeQueueFamily : spv::ScopeDevice);
}

Word FunctionWriter::memory_semantics(MemoryOrder order, Word memory) {
    if (order.is_relaxed()) return declarations_.u32(0);
    Word bits = !order.releases   ? spv::MemorySemanticsAcquireMask
                : !order.acquires ? spv::MemorySemanticsReleaseMask
                                  : spv::MemorySemanticsAcquireReleaseMask;
    if (has_memory_model() && order.releases) bits |= spv::MemorySemanticsMakeAvailableMask;
    if (has_memory_model() && order.acquires) bits |= spv::MemorySemanticsMakeVisibleMask;
    return declarations_.u32(bits | memory);
}

WordList FunctionWriter::access_operands(const Place& place, bool is_store) {
    if (place.global == nullptr) return {};
    const AddressSpace space = place.global->space;
    if (space != AddressSpace::Device && !has_memory_model()) return {};
    WordList operands{0};
    if (space == AddressSpace::Device) {
        operands[0] |= spv::MemoryAccessAlignedMask;
        operands.push_back(declarations_.alignment(place.type, place.layout));
    }
    const bool is_shared =
        space == AddressSpace::Device || space == AddressSpace::Workgroup ||
        (space == AddressSpace::Storage && (!place.global->is_read_only || place.global->is_coherent));
    if (is_shared && has_memory_model()) {
        operands[0] |= spv::MemoryAccessNonPrivatePointerMask;
        if (place.global->is_coherent) {
            operands[0] |=
                is_store ? spv::MemoryAccessMakePointerAvailableMask : spv::MemoryAccessMakePointerVisibleMask;
            operands.push_back(memory_scope(MemoryScope::Device));
        }
    }
    if (place.global->builtin == ir::Builtin::RayTMax && has_memory_model())
        operands[0] |= spv::MemoryAccessVolatileMask;
    if (is_store && space == AddressSpace::Device) globals_.note_device_write(*place.global);
    if (operands[0] == 0) operands.clear();
    return operands;
}

void FunctionWriter::add_texel_operands(WordList& options, const ir::Global& image, bool is_store) {
    if (!has_memory_model()) return;
    if (options.empty()) options.push_back(0);
    options[0] |= spv::ImageOperandsNonPrivateTexelMask;
    if (!image.is_coherent) return;
    options[0] |= is_store ? spv::ImageOperandsMakeTexelAvailableMask : spv::ImageOperandsMakeTexelVisibleMask;
    options.push_back(memory_scope(MemoryScope::Device));
}

Word FunctionWriter::relaxed_semantics(Op atomic) {
    return memory_semantics({hand_over_.acquires_on_reads && atomic != Op::AtomicStore}, kResourceMemory);
}

Word FunctionWriter::atomic(const ir::Inst& inst) {
    const ir::Value pointer = body_->operands(inst)[0];
    const Place place = place_of(pointer);
    const Numeric type = numeric(place.type);
    const bool is_in_workgroup = place.global->is_shared_by_workgroup();
    if (type.is_float()) {
        sections_.require(float_atomic_feature(inst.op, type.bits, is_in_workgroup));
    } else if (type.bits == 64) {
        sections_.require(is_in_workgroup ? Feature::WorkgroupAtomics64 : Feature::BufferAtomics64);
    }
    if (place.global->space == AddressSpace::Device) globals_.note_device_write(*place.global);

    MemoryOrder order = MemoryOrder::of(inst.immediate);
    if (!order.is_relaxed()) sections_.require(Feature::MemoryModel);
    const Word memory = order.is_relaxed() ? kResourceMemory : kAllMemory;
    order.acquires |= hand_over_.acquires_on_reads && !is_in_workgroup && inst.op != Op::AtomicStore;
    if (is_in_workgroup) order.scope = std::max(order.scope, MemoryScope::Workgroup);
    const Word semantics = memory_semantics(order, memory), scope = memory_scope(order.scope);
    WordList operands{address(place, pointer), scope, semantics};
    if (inst.op == Op::AtomicCompareExchange) operands.push_back(memory_semantics({order.acquires}, memory));
    // SPIR-V takes the new value before the expected one.
    for (uint32_t index = inst.operand_count - 1; index > 0; --index) operands.push_back(operand(inst, index));

    if (type.is_float() && inst.op == Op::AtomicSub) {
        operands.back() = typed(spv::OpFNegate, inst, {operands.back()});
        return typed(spv::OpAtomicFAddEXT, inst, operands);
    }
    const spv::Op op = opcode(inst.op, type).core();
    if (inst.op != Op::AtomicStore) return typed(op, inst, operands);
    code_.write(op, operands);
    return 0;
}

void FunctionWriter::fence(MemoryOrder order) {
    sections_.require(Feature::MemoryModel);
    const Word scope = memory_scope(order.scope);
    code_.write(spv::OpMemoryBarrier, {scope, memory_semantics(order, kAllMemory)});
}

void FunctionWriter::barrier(Op op) {
    const bool orders_resources = op != Op::WorkgroupBarrier;
    uses_.has_barrier |= orders_resources;
    const MemoryScope who = op == Op::SubgroupBarrier ? MemoryScope::Subgroup : MemoryScope::Workgroup;
    // Without Vulkan's model, nothing hands over what a subgroup's barrier has gathered.
    const bool is_wide = hand_over_.widens_barriers && (op == Op::Barrier || (orders_resources && has_memory_model()));
    const Word waiting = memory_scope(who), scope = memory_scope(is_wide ? MemoryScope::Device : who);
    const Word memory = orders_resources ? kAllMemory : Word{spv::MemorySemanticsWorkgroupMemoryMask};
    code_.write(spv::OpControlBarrier, {waiting, scope, memory_semantics({true, true}, memory)});
}

}  // namespace umber::spirv
