#include <algorithm>

#include "backends/interpreter/decoder.h"
#include "ir/support/diagnostics.h"

namespace umber::interpreter {

using ir::InstId;
using ir::Op;
using ir::TypeKind;
using ir::Value;

void Decoder::decode_operation(InstId id) {
    const ir::Inst& inst = body_[id];
    const List<Value> operands = body_.operands(inst);
    const auto plain = [&](Action action) { add_operation(action, id, operands); };
    switch (inst.op) {
        case Op::Discard: return plain(Action::Discard);
        case Op::Demote: return plain(Action::Demote);
        case Op::Unreachable: return plain(Action::Unreachable);
        case Op::Assert: return plain(Action::Assert);
        case Op::Print: return plain(Action::Print);
        case Op::CheckIndex: return plain(Action::CheckIndex);
        case Op::Barrier:
        case Op::WorkgroupBarrier: return plain(Action::Barrier);
        case Op::Ddx:
        case Op::Ddy:
        case Op::Fwidth:
        case Op::DdxFine:
        case Op::DdyFine:
        case Op::FwidthFine:
        case Op::DdxCoarse:
        case Op::DdyCoarse:
        case Op::FwidthCoarse: return plain(Action::Derivative);
        case Op::InterpolateAtCentroid:
        case Op::InterpolateAtSample:
        case Op::InterpolateAtOffset: return interpolate(id);
        case Op::IsHelper: return plain(Action::IsHelper);
        case Op::Variable:
            // A ray query has no cells, but needs an address of its own.
            places_[id].pointer = {
                .kind = Pointer::Kind::Private,
                .offset = static_cast<uint64_t>(allocate(std::max(layout_.cells(target_of(id)), 1U)))};
            return;
        case Op::FieldPointer: {
            Pointer& pointer = places_[id].pointer = pointer_of(operands[0]);
            pointer.offset += layout_.offset(target_of(operands[0]), inst.immediate, pointer.layout) / pointer.unit();
            return;
        }
        case Op::ElementPointer: return element(id);
        case Op::AtAddress: return at_address(id);
        case Op::Fence: add({.action = Action::Fence, .order = ir::MemoryOrder::of(inst.immediate)}); return;
        case Op::ArrayLength: return array_length(id);
        case Op::Load: return load(id);
        case Op::Store: return store(id);
        case Op::Construct:
        case Op::Extract:
        case Op::Insert:
        case Op::Shuffle: return aggregate(id);
        default: break;
    }
    if (ir::is_declared(inst.op)) {
        throw device::Error(device::Error::Kind::Unsupported,
                            format("the interpreter cannot run `{}`, which `#[spirv]` declares without a fallback body",
                                   module_.names.text(module_.declarations[inst.declaration()].name)));
    }
    if (ir::info(inst.op).shape == ir::OpShape::Cooperative) return cooperative_matrix(id);
    if (ir::is_arithmetic(inst.op)) return arithmetic(id);
    if (ir::info(inst.op).shape == ir::OpShape::Ray) return ray_query(id);
    if (ir::info(inst.op).shape == ir::OpShape::Subgroup) return plain(Action::Collective);
    if (ir::is_image_op(inst.op)) return image(id);
    if (!has(inst.op, ir::kAtomic))
        throw InternalError(format("the interpreter ran into `{}`", ir::info(inst.op).text));

    places_[id].cell = allocate(1);
    if (pointer_of(operands[0]).kind != Pointer::Kind::Memory) return;
    add_access({.action = Action::Atomic,
                .op = inst.op,
                .shape = ir::shape_of(module_.types, target_of(operands[0])),
                .out = places_[id].cell,
                .b = operands.size() > 1 ? cell_of(operands[1]) : statics_.number(0),
                .c = operands.size() > 2 ? cell_of(operands[2]) : statics_.number(0),
                .order = ir::MemoryOrder::of(inst.immediate)},
               operands[0]);
}

void Decoder::ray_query(InstId id) {
    const List<Value> operands = body_.operands(id);
    if (body_[id].op == Op::SkippingFlags) {
        places_[id].cell = cell_of(operands[0]);
    } else if (body_[id].op == Op::QueryBegin) {
        SmallVector<Value> numbers{operands[0]};
        numbers.append(operands.subspan(2));
        const Pointer scene = pointer_of(operands[1]);
        Step& step = add_operation(Action::RayQuery, id, numbers);
        step.target = scene.memory;
        step.c = scene.descriptor.value_or(statics_.number(0));
        step.length = scene.kind == Pointer::Kind::Memory ? 1 : 0;
    } else {
        add_operation(Action::RayQuery, id, operands);
    }
}

void Decoder::interpolate(InstId id) {
    const List<Value> operands = body_.operands(id);
    const Pointer pointer = pointer_of(operands[0]);
    if (pointer.kind != Pointer::Kind::Input) return load(id);
    places_[id].cell = allocate(size_of(id));
    add({.action = Action::Interpolate,
         .op = body_[id].op,
         .out = places_[id].cell,
         .a = pointer.variable_offset.value_or(statics_.number(0)),
         .b = operands.size() > 1 ? cell_of(operands[1]) : statics_.number(0),
         .size = size_of(id),
         .target = body_.root_of(operands[0]).global().index,
         .offset = pointer.offset});
}

void Decoder::arithmetic(InstId id) {
    const Op op = body_[id].op;
    const List<Value> operands = body_.operands(id);
    const ir::NumberShape first = ir::shape_of(module_.types, type_of(operands[0]));
    const ir::NumberShape result = ir::shape_of(module_.types, body_[id].type);
    if (op == Op::Bitcast && first.width == result.width) {
        places_[id].cell = cell_of(operands[0]);
        return;
    }
    const Kernel kernel = find_kernel(op, result, first);
    add_operation(kernel != nullptr ? Action::Kernel : Action::Compute, id, operands).kernel = kernel;
    if (op != Op::Select && op != Op::Bitcast) add_finite_check(id);
}

void Decoder::aggregate(InstId id) {
    const ir::Inst& inst = body_[id];
    const List<Value> operands = body_.operands(inst);
    const auto member_cell = [&](Cell whole) {
        const uint64_t offset = layout_.offset(type_of(operands[0]), inst.immediate, ir::Layout::None);
        return whole + static_cast<Cell>(offset / kCellBytes);
    };
    if (inst.op == Op::Extract) {
        places_[id].cell = member_cell(cell_of(operands[0]));
        return;
    }
    const Cell out = places_[id].cell = allocate(size_of(id));
    std::vector<Move> moves;
    if (inst.op == Op::Construct) {
        moves = gather(out, operands);
    } else if (inst.op == Op::Insert) {
        moves = {{out, cell_of(operands[0]), size_of(id)},
                 {member_cell(out), cell_of(operands[1]), size_of(operands[1])}};
    } else {
        const auto width = static_cast<Cell>(size_of(operands[0]));
        for (uint32_t component = 0; component < size_of(id); ++component) {
            const auto source = static_cast<Cell>(ir::shuffle_lane(inst.immediate, component));
            moves.push_back({out + static_cast<Cell>(component),
                             source < width ? cell_of(operands[0]) + source : cell_of(operands[1]) + source - width,
                             1});
        }
    }
    add_moves(Action::Copy, moves);
}

Decoder::Pointer Decoder::pointer_of(Value value) {
    if (value.inst()) return places_[value.inst()].pointer;
    if (!value.global()) return {};
    const ir::Global& global = module_.globals[value.global()];
    if (global.space != ir::AddressSpace::Input && global.space != ir::AddressSpace::Output) {
        return {Pointer::Kind::Memory, statics_.memory(value.global()), global.layout};
    }
    return {.kind = global.space == ir::AddressSpace::Input ? Pointer::Kind::Input : Pointer::Kind::Private,
            .offset = static_cast<uint64_t>(int64_t{statics_.port(value.global())})};
}

void Decoder::element(InstId id) {
    const List<Value> operands = body_.operands(id);
    const ir::GlobalId global = operands[0].global();
    if (global && module_.globals[global].descriptors != ir::DescriptorCount::One) return choose_descriptor(id);
    const ir::TypeId sequence = target_of(operands[0]);
    Pointer& pointer = places_[id].pointer = pointer_of(operands[0]);
    if (pointer.kind == Pointer::Kind::Nowhere) return;
    const uint64_t stride = layout_.stride(sequence, pointer.layout) / pointer.unit();
    // A slice has its own `check_index`, and the access checks the buffer's end.
    const uint64_t length = module_.types[sequence].is_unsized                            ? UINT64_MAX
                            : module_.types[sequence].kind == TypeKind::CooperativeMatrix ? form_of(sequence).share
                                                                                          : layout_.length(sequence);
    const ir::ConstantId index = operands[1].constant();
    if (index && layout_.bits(index) < length) {
        pointer.offset += layout_.bits(index) * stride;
        return;
    }
    pointer.variable_offset = add({.action = Action::Element,
                                   .out = allocate(1),
                                   .a = pointer.variable_offset.value_or(statics_.number(0)),
                                   .b = cell_of(operands[1]),
                                   .offset = stride,
                                   .length = length})
                                  .out;
}

void Decoder::choose_descriptor(InstId id) {
    const List<Value> operands = body_.operands(id);
    Pointer& pointer = places_[id].pointer = pointer_of(operands[0]);
    pointer.descriptor = add({.action = Action::Element,
                              .out = allocate(1),
                              .a = statics_.number(0),
                              .b = cell_of(operands[1]),
                              .offset = 1,
                              .length = program_.memories[pointer.memory].descriptor_count})
                             .out;
}

void Decoder::at_address(InstId id) {
    const List<Value> operands = body_.operands(id);
    Pointer& pointer = places_[id].pointer = pointer_of(operands[0]);
    pointer.device_address = add({.action = Action::Locate, .out = allocate(1), .a = cell_of(operands[1])}).out;
    pointer.variable_offset = pointer.device_address;
}

void Decoder::array_length(InstId id) {
    const Value array = body_.operands(id)[0];
    const Pointer pointer = pointer_of(array);
    if (pointer.kind != Pointer::Kind::Memory) {
        places_[id].cell = statics_.number(0);
        return;
    }
    const uint64_t stride = layout_.stride(target_of(array), pointer.layout);
    if (!pointer.descriptor) {
        places_[id].cell = statics_.number(program_.memories[pointer.memory].slice_length(pointer.offset, stride));
        return;
    }
    places_[id].cell = add({.action = Action::Length,
                            .out = allocate(1),
                            .target = pointer.memory,
                            .descriptor = pointer.descriptor,
                            .offset = pointer.offset,
                            .length = stride})
                           .out;
}

/// `tile[i].xy` loads a whole vector. Its other components are neither a race nor uninitialized.
void Decoder::note_used_components() {
    for (const ir::Inst& inst : body_.insts) {
        const List<Value> operands = body_.operands(inst);
        for (size_t index = 0; index < operands.size(); ++index) {
            const InstId source = operands[index].inst();
            if (!source || module_.types[body_[source].type].kind != TypeKind::Vector) continue;
            uint32_t used = inst.op == Op::Extract ? 1U << inst.immediate : inst.op == Op::Shuffle ? 0 : UINT32_MAX;
            for (uint32_t lane = 0; inst.op == Op::Shuffle && lane < module_.types.lanes(inst.type); ++lane) {
                used |= 1U << ir::shuffle_lane(inst.immediate, lane) >> (index == 0 ? 0 : size_of(operands[0]));
            }
            places_[source].used_components |= used;
        }
    }
}

Step& Decoder::add_access(Step step, Value address) {
    const Pointer pointer = pointer_of(address);
    step.a = pointer.variable_offset.value_or(statics_.number(0));
    step.offset = pointer.offset;
    step.size = layout_.cells(target_of(address));
    if (pointer.kind != Pointer::Kind::Memory) return add(step);
    if (pointer.device_address) {
        const ir::TypeId elements = program_.memories[pointer.memory].global->type;
        add({.action = Action::CheckAddress,
             .a = *pointer.device_address,
             .length = layout_.alignment(elements, pointer.layout)});
    }
    step.target = pointer.memory;
    step.descriptor = pointer.descriptor;
    step.first = statics_.scalars(target_of(address), pointer.layout);
    step.count = step.size;
    for (const Scalar& scalar : List<Scalar>(program_.scalars).subspan(step.first, step.count)) {
        step.length = std::max(step.length, scalar.offset + scalar.bytes);
    }
    return add(step);
}

void Decoder::load(InstId id) {
    const Value address = body_.operands(id)[0];
    const Pointer pointer = pointer_of(address);
    if (pointer.kind == Pointer::Kind::Input && !pointer.variable_offset) {
        places_[id].cell = static_cast<Cell>(pointer.offset);
        return;
    }
    const Cell out = places_[id].cell = allocate(size_of(id));
    if (pointer.kind == Pointer::Kind::Nowhere) return;
    if (pointer.kind == Pointer::Kind::Memory) {
        Step& step = add_access({.action = Action::Load, .out = out}, address);
        if (module_.types[body_[id].type].kind == TypeKind::Vector) step.ignored = ~places_[id].used_components;
    } else if (pointer.variable_offset) {
        add_access({.action = Action::LoadPrivate, .out = out}, address);
    } else {
        const Move move{out, static_cast<Cell>(pointer.offset), size_of(id)};
        add_moves(Action::Copy, {&move, 1});
    }
}

void Decoder::store(InstId id) {
    const List<Value> operands = body_.operands(id);
    const Pointer pointer = pointer_of(operands[0]);
    if (pointer.kind == Pointer::Kind::Nowhere) return;
    if (pointer.kind == Pointer::Kind::Memory) {
        add_access({.action = Action::Store, .b = cell_of(operands[1])}, operands[0]);
    } else if (pointer.variable_offset) {
        add_access({.action = Action::StorePrivate, .b = cell_of(operands[1])}, operands[0]);
    } else {
        add_moves(Action::CopyActive, gather(static_cast<Cell>(pointer.offset), operands.subspan(1)));
    }
}

void Decoder::image(InstId id) {
    const List<Value> operands = body_.operands(id);
    const ir::ImageOperands at = ir::image_operands(module_, body_, body_[id]);
    const Pointer image = pointer_of(operands[0]);
    const Pointer sampler = pointer_of(operands[at.sampler]);
    if (image.kind == Pointer::Kind::Nowhere || sampler.kind == Pointer::Kind::Nowhere) {
        places_[id].cell = allocate(size_of(id));
        return;
    }
    add_operation(Action::Image, id, operands).target = size32(program_.image_uses);
    program_.image_uses.push_back({.image = {image.memory, image.descriptor},
                                   .sampler = {sampler.memory, sampler.descriptor},
                                   .at = at,
                                   .atomic = body_[id].op == Op::ImageAtomic ? ir::atomic_of(body_[id]) : Op::Nop,
                                   .is_sparse = ir::is_sparse(module_.types, body_[id])});
}

}  // namespace umber::interpreter
