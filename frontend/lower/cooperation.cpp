// The intrinsics through which invocations share values, where one call is more than one op.
#include <algorithm>
#include <bit>

#include "frontend/lower/function.h"
#include "ir/memory_order.h"
#include "ir/verify/checker.h"

namespace umber::lower {
namespace {

using ir::Op;

/// Each scalar or vector of a value that moves between lanes takes an instruction of its own.
constexpr uint32_t kMostScalarsMoved = 1024;
constexpr uint32_t kQuadSize = 4;

bool moves_value(Op op) { return op >= Op::SubgroupBroadcastFirst && op <= Op::SubgroupQuadSwap; }

ir::Value move_by_members(ir::Builder& builder, Op op, ir::Values operands) {
    const ir::TypeTable& types = builder.module().types;
    const ir::Value whole = operands[0];
    const ir::TypeId type = builder.type_of(whole);
    if (types[type].is_scalar_or_vector()) return builder.emit(op, type, operands);
    ir::Values members;
    for (uint32_t index = 0; index < types.member_count(type); ++index) {
        operands[0] = builder.extract(whole, index);
        members.push_back(move_by_members(builder, op, operands));
    }
    return builder.emit(Op::Construct, type, members);
}

/// The subgroup's number for the lane `in_quad` of this lane's quad.
ir::Value lane_in_own_quad(ir::Builder& builder, ir::Value in_quad) {
    ir::Module& module = builder.module();
    const ir::Value own = builder.emit(Op::SubgroupLane, ir::TypeTable::kU32, {});
    const ir::Value first = builder.binary(Op::And, own, module.u32(~(kQuadSize - 1)));
    return builder.binary(Op::Or, first, builder.binary(Op::And, in_quad, module.u32(kQuadSize - 1)));
}

}  // namespace

ir::Value FunctionLowerer::subgroup_operation(Op op, ir::TypeId type, List<ir::Value> arguments) {
    const std::optional<ir::SubgroupArithmetic> arithmetic = ir::subgroup_arithmetic(op);
    if (arithmetic && arithmetic->range == ir::LaneRange::Cluster &&
        !std::has_single_bit(module_.known_bits(arguments[1]).value_or(0))) {
        fail(sema::kBadSubgroupOperand, "the size of a cluster must be a constant power of two");
    }
    if (!moves_value(op)) return builder_.emit(op, type ? type : ir::TypeTable::kVoid, arguments);
    if (!type) return {};

    const ir::Type& moved = module_.types[type];
    if (moved.has_pointer) {
        fail(sema::kBadSubgroupOperand, "a view or a resource cannot move between lanes; move an index instead");
    }
    if (moved.is_opaque) fail(sema::kBadSubgroupOperand, "a type that has no layout cannot move between lanes");
    if (moved.is_specialized || moved.scalar_count > kMostScalarsMoved) {
        fail(
            sema::kBadSubgroupOperand,
            format("a value that moves between lanes must have a fixed size of at most {} scalars", kMostScalarsMoved));
    }
    if (op == Op::SubgroupQuadBroadcast && module_.known_bits(arguments[1]).value_or(kQuadSize) >= kQuadSize) {
        return move_by_members(builder_, Op::SubgroupShuffle, {arguments[0], lane_in_own_quad(builder_, arguments[1])});
    }
    return move_by_members(builder_, op, ir::Values(arguments));
}

ir::Value FunctionLowerer::ordered_operation(Op op, ir::TypeId type, List<ir::Value> arguments) {
    const size_t operands = op == Op::Fence ? 0 : op == Op::AtomicLoad ? 1 : op == Op::AtomicCompareExchange ? 3 : 2;
    const std::optional<uint64_t> order = arguments.size() > operands ? module_.known_bits(arguments.back()) : 0;
    if (!order || !ir::MemoryOrder::suits(op, *order)) {
        fail(sema::kInvalidType, "only the orders and scopes of `std::sync` exist");
    }
    return builder_.emit(op, type ? type : ir::TypeTable::kVoid, arguments.first(operands),
                         static_cast<uint32_t>(*order));
}

ir::Value FunctionLowerer::settled_load(ir::Value pointer) {
    const uint16_t flags = builder_.flags();
    builder_.set_flags(flags | ir::kSettled);
    const ir::Value value = pointer ? builder_.load(pointer) : ir::Value();
    builder_.set_flags(flags);
    return value;
}

/// The first barrier lets earlier writes land, and the second holds later ones back until everyone has read.
ir::Value FunctionLowerer::uniform_load(ir::Value pointer) {
    builder_.emit(Op::WorkgroupBarrier, ir::TypeTable::kVoid, {});
    const ir::Value value = settled_load(pointer);
    builder_.emit(Op::WorkgroupBarrier, ir::TypeTable::kVoid, {});
    return value;
}

ir::Value FunctionLowerer::local_index() {
    if (!instance_.context->workgroup_size[0]) {
        fail(sema::kBadInterface, format("`std::workgroup` can only be used in {}", describe(ir::stages::kWorkgroup)));
    }
    return builder_.load(instantiator_.local_index());
}

ir::GlobalId Instantiator::local_index() {
    if (!local_index_) {
        local_index_ = module_.add_global({.name = module_.names.intern("local_index"),
                                           .space = ir::AddressSpace::Input,
                                           .type = ir::TypeTable::kU32,
                                           .is_read_only = true,
                                           .builtin = ir::Builtin::LocalIndex});
    }
    return local_index_;
}

/// An entry point may have only one variable for a builtin, so its own gives way.
void Instantiator::add_local_index_to_interfaces() {
    if (!local_index_) return;
    const ir::References references(module_);
    for (ir::EntryPoint& entry : module_.entry_points) {
        if (std::ranges::count(references.interface_of(entry.function), local_index_) == 0) continue;
        const auto own = std::ranges::find(entry.interface, ir::Builtin::LocalIndex,
                                           [&](ir::GlobalId id) { return module_.globals[id].builtin; });
        if (own == entry.interface.end()) {
            entry.interface.push_back(local_index_);
        } else {
            std::ranges::replace(module_.functions[entry.function].body.operand_pool, ir::Value(*own),
                                 ir::Value(local_index_));
            // Errors can then point at a parameter.
            if (!module_.globals[local_index_].span) module_.globals[local_index_] = module_.globals[*own];
            *own = local_index_;
        }
    }
}

ir::ConstantId Instantiator::invocation_count(const Context& context) {
    ir::ConstantId count = module_.u32(1);
    for (const ir::ConstantId size : context.workgroup_size) {
        if (!size || size == module_.u32(1)) continue;
        const ir::ConstantId factors[] = {count, size};
        count = count == module_.u32(1) ? size : module_.spec_op(Op::Multiply, ir::TypeTable::kU32, factors);
    }
    return count;
}

}  // namespace umber::lower
