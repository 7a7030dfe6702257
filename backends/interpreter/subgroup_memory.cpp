#include "backends/interpreter/codes.h"
#include "backends/interpreter/subgroup.h"

namespace umber::interpreter {

using ir::Op;

namespace {

/// The usual sizes stand alone, so that they need no call.
[[gnu::always_inline]] inline uint64_t load_scalar(const uint8_t* at, uint32_t bytes) {
    return bytes == 4 ? load_bits(at, 4) : bytes == 8 ? load_bits(at, 8) : load_bits(at, bytes);
}

[[gnu::always_inline]] inline void store_scalar(uint8_t* at, uint32_t bytes, uint64_t bits) {
    if (bytes == 4) return store_bits(at, 4, bits);
    if (bytes == 8) return store_bits(at, 8, bits);
    store_bits(at, bytes, bits);
}

/// Whether a value's scalar starts a payload that the tag before it does not select. `cell` holds the scalar.
[[gnu::always_inline]] inline bool starts_idle_payload(const Scalar& scalar, const uint64_t* cell, size_t width) {
    return scalar.payload_size != 0 && *(cell - scalar.tag_distance * width) != scalar.tag;
}

/// Calls `visit` with each address at which the race detector keeps a history of the scalar.
template <class Visit>
[[gnu::always_inline]] inline void for_each_grain(const Program& program, const Memory& memory, uint64_t address,
                                                  uint32_t bytes, const Visit& visit) {
    const Memory& owner = program.memories[memory.owner];
    if (!owner.is_overlaid) return visit(address);
    for (uint64_t at = address; at < address + bytes; at += uint64_t{1} << owner.grain_bits) visit(at);
}

Op combination_of(Op atomic) {
    switch (atomic) {
        case Op::AtomicAdd: return Op::Add;
        case Op::AtomicSub: return Op::Subtract;
        case Op::AtomicMin: return Op::Min;
        case Op::AtomicMax: return Op::Max;
        case Op::AtomicAnd: return Op::And;
        case Op::AtomicOr: return Op::Or;
        case Op::AtomicXor: return Op::Xor;
        default: throw InternalError(format("`{}` combines nothing", ir::info(atomic).text));
    }
}

}  // namespace

std::optional<uint64_t> atomic_update(Op op, ir::NumberShape shape, uint64_t old, uint64_t first, uint64_t second) {
    if (op == Op::AtomicLoad) return std::nullopt;
    if (op == Op::AtomicStore || op == Op::AtomicSwap) return first;
    if (op == Op::AtomicCompareExchange) return old == first ? std::optional(second) : std::nullopt;
    uint64_t result = 0;
    const ir::Numbers operands[] = {{shape, &old}, {shape, &first}};
    if (shape.kind == ir::TypeKind::Float) {
        ir::compute(combination_of(op), shape, operands, &result);
    } else {
        ir::compute_integer(combination_of(op), shape, old, first, first, result);
    }
    return result;
}

void Subgroup::element(const Step& step) {
    uint64_t* out = lanes(step.out);
    const uint64_t* bases = lanes(step.a);
    const uint64_t* indices = lanes(step.b);
    const uint64_t length = step.length;
    const uint64_t stride = step.offset;
    for (const uint32_t lane : LanesOf{active_}) {
        out[lane] = bases[lane] + indices[lane] * stride;
        if (indices[lane] < length) continue;
        index_fault(lane, indices[lane], length);
        out[lane] = bases[lane];
    }
}

/// Runs an access to an array of buffers once for each buffer, in the lanes that chose it.
void Subgroup::perform_for_each_descriptor(const Step& step) {
    const uint64_t* indices = lanes(*step.descriptor);
    Step single = step;
    single.descriptor.reset();
    LaneMask waiting = active_, still_active = 0;
    while (waiting != 0) {
        const uint64_t chosen = indices[first_lane(waiting)];
        active_ = 0;
        for (const uint32_t lane : LanesOf{waiting}) active_ |= indices[lane] == chosen ? lane_bit(lane) : 0;
        waiting &= ~active_;
        single.target = step.target + static_cast<uint32_t>(chosen);
        perform(single);
        still_active |= active_;
    }
    active_ = still_active;
}

void Subgroup::slice_length(const Step& step) {
    fill(step.out, program_.memories[step.target].slice_length(step.offset, step.length), active_);
}

void Subgroup::access_private(const Step& step) {
    const uint64_t* addresses = lanes(step.a);
    const bool is_load = step.action == Action::LoadPrivate;
    uint64_t* value = lanes(is_load ? step.out : step.b);
    const size_t width = width_;
    const size_t end = step.size * width;
    for (const uint32_t lane : LanesOf{active_}) {
        uint64_t* variable = lanes(static_cast<Cell>(addresses[lane] + step.offset));
        uint64_t* to = is_load ? value : variable;
        const uint64_t* from = is_load ? variable : value;
        for (size_t at = lane; at < end; at += width) to[at] = from[at];
    }
}

void Subgroup::locate(const Step& step) {
    const uint64_t *low = lanes(step.a), *high = lanes(step.a + 1);
    for (const uint32_t lane : LanesOf{active_}) lanes(step.out)[lane] = high[lane] << 32 | low[lane];
}

void Subgroup::check_address(const Step& step) {
    for (const uint32_t lane : LanesOf{active_}) {
        const uint64_t address = lanes(step.a)[lane];
        if (address != 0 && address % step.length == 0) continue;
        fault(codes::kFaultPointer, lane, [&] {
            return address == 0 ? "the pointer is null" : format("the pointer is not aligned to {} bytes", step.length);
        });
    }
}

SmallVector<Subgroup::Reach, 1> Subgroup::reaches(const Step& step) {
    if (program_.memories[step.target].global->space != ir::AddressSpace::Device) {
        return {reach_within(step, {step.target, active_, step.offset})};
    }
    const uint64_t* addresses = lanes(step.a);
    SmallVector<Reach, 1> found;
    for (LaneMask rest = active_; rest != 0;) {
        const uint64_t number = addresses[first_lane(rest)] >> kBufferAddressBits;
        LaneMask together = 0;
        for (const uint32_t lane : LanesOf{rest}) {
            if (addresses[lane] >> kBufferAddressBits == number) together |= lane_bit(lane);
        }
        rest &= ~together;
        if (const auto memory =
                number - 1 < program_.pointed_to.size() ? program_.pointed_to[number - 1] : std::nullopt) {
            const uint64_t start = number << kBufferAddressBits | kBufferStart;
            found.push_back(reach_within(step, {*memory, together, step.offset - start}));
            continue;
        }
        for (const uint32_t lane : LanesOf{together}) {
            fault(codes::kFaultPointer, lane,
                  [&] { return format("the address {:#x} lies in no buffer", addresses[lane] + step.offset); });
        }
    }
    return found;
}

Subgroup::Reach Subgroup::reach_within(const Step& step, Reach reach) {
    const Memory& memory = program_.memories[reach.memory];
    const uint64_t* addresses = lanes(step.a);
    const uint64_t end = step.length > memory.size ? 0 : memory.size - step.length + 1;
    for (const uint32_t lane : LanesOf{reach.lanes}) {
        const uint64_t address = addresses[lane] + reach.offset;
        if (address < end) continue;
        reach.lanes &= ~lane_bit(lane);
        fault(codes::kFaultIndex, lane, [&] {
            const std::string place = reach.memory == step.target
                                          ? machine_.reporter.describe(reach.memory, address)
                                          : machine_.reporter.describe_byte(reach.memory, address);
            return format("{} is out of range for a buffer of {} bytes", place, memory.size);
        });
    }
    return reach;
}

bool Subgroup::may_write(const Step& step, const Reach& reach) {
    const ir::Global* buffer = program_.memories[reach.memory].global;
    if (reach.memory == step.target || buffer == nullptr || step.op == Op::AtomicLoad) return true;
    if (!buffer->is_read_only && (!buffer->has_only_atomic_writes || step.action == Action::Atomic)) return true;
    for (const uint32_t lane : LanesOf{reach.lanes}) {
        fault(codes::kFaultPointer, lane, [&] {
            return format("this writes to `{}`, which the entry point takes as read-only",
                          program_.module.names.text(buffer->name));
        });
    }
    return false;
}

Access Subgroup::begin_access(const Memory& memory, bool is_atomic) {
    if (!memory.can_race) return {};
    if (!memory.is_workgroup && !is_atomic) machine_.ordering.note_buffer_access();
    return {machine_.ordering.now(), site(), is_atomic};
}

void Subgroup::load(const Step& step) {
    const Scalar* scalars = &program_.scalars[step.first];
    const uint64_t* addresses = lanes(step.a);
    const size_t width = width_;
    LaneMask outside = active_;
    for (const Reach& reach : reaches(step)) {
        const Memory& memory = program_.memories[reach.memory];
        const Access access = begin_access(memory, false);
        outside &= ~reach.lanes;
        for (const uint32_t lane : LanesOf{reach.lanes}) {
            uint64_t* out = lanes(step.out) + lane;
            const uint64_t address = addresses[lane] + reach.offset;
            const bool is_watched = memory.can_race && has_lane(live_, lane);
            uint32_t resume = 0;  // The scalars before this are zeros.
            for (uint32_t index = 0; index < step.count; ++index, out += width) {
                const Scalar& scalar = scalars[index];
                if (index >= resume && starts_idle_payload(scalar, out, width)) resume = index + scalar.payload_size;
                if (index < resume) {
                    *out = 0;
                    continue;
                }
                const uint64_t bits = load_scalar(memory.bytes + address + scalar.offset, scalar.bytes);
                *out = scalar.is_bool && bits != 0 ? 1 : bits;
                if (!is_watched || (step.ignored >> index % 32 & 1) != 0) continue;
                for_each_grain(program_, memory, address + scalar.offset, scalar.bytes, [&](uint64_t at) {
                    machine_.races.read(reach.memory, at, access.by(first_invocation_ + lane));
                });
            }
        }
    }
    for (const uint32_t lane : LanesOf{outside}) {
        for (uint32_t index = 0; index < step.count; ++index) lanes(step.out)[index * width + lane] = 0;
    }
}

void Subgroup::store(const Step& step) {
    const Scalar* scalars = &program_.scalars[step.first];
    const uint64_t* addresses = lanes(step.a);
    for (const Reach& reach : reaches(step)) {
        if (!may_write(step, reach)) continue;
        const Memory& memory = program_.memories[reach.memory];
        const Access access = begin_access(memory, false);
        for (const uint32_t lane : LanesOf{reach.lanes & live_}) {
            for (uint32_t index = 0; index < step.count; ++index) {
                const Scalar& scalar = scalars[index];
                const uint64_t* value = lanes(step.b) + size_t{index} * width_ + lane;
                if (starts_idle_payload(scalar, value, width_)) {
                    index += scalar.payload_size - 1;
                    continue;
                }
                const uint64_t address = addresses[lane] + reach.offset + scalar.offset;
                store_scalar(memory.bytes + address, scalar.bytes, *value);
                if (!memory.can_race) continue;
                for_each_grain(program_, memory, address, scalar.bytes, [&](uint64_t at) {
                    machine_.races.write(reach.memory, at, access.by(first_invocation_ + lane));
                });
            }
        }
    }
}

void Subgroup::atomic(const Step& step) {
    ++atomic_steps_;
    machine_.has_group_used_atomics = true;
    for (const uint32_t lane : LanesOf{active_}) lanes(step.out)[lane] = 0;
    for (const Reach& reach : reaches(step)) {
        if (may_write(step, reach)) atomic_in(step, reach);
    }
}

void Subgroup::atomic_in(const Step& step, const Reach& reach) {
    const Memory& memory = program_.memories[reach.memory];
    const uint32_t bytes = program_.scalars[step.first].bytes;
    const bool reads = step.op != Op::AtomicStore;
    for (const uint32_t lane : LanesOf{reach.lanes}) {
        const uint64_t address = lanes(step.a)[lane] + reach.offset;
        const uint64_t old = lanes(step.out)[lane] = load_scalar(memory.bytes + address, bytes);
        if (!has_lane(live_, lane)) continue;
        const std::optional<uint64_t> value =
            atomic_update(step.op, step.shape, old, lanes(step.b)[lane], lanes(step.c)[lane]);
        if (value) store_scalar(memory.bytes + address, bytes, *value);

        // The atomic's own access comes after what it acquires, and before what it releases.
        const Ordering::Atomic use{address * program_.memories.size() + memory.owner, first_invocation_ + lane,
                                   step.order, memory.is_workgroup};
        if (reads) machine_.ordering.read(use);
        if (memory.can_race) {
            const Access access = begin_access(memory, true).by(use.invocation);
            for_each_grain(program_, memory, address, bytes, [&](uint64_t at) {
                machine_.races.atomic(reach.memory, at, access, reads, value.has_value());
            });
        }
        if (value) machine_.ordering.write(use, !reads);
    }
}

void Subgroup::fence(const Step& step) {
    for (const uint32_t lane : LanesOf{active_ & live_}) machine_.ordering.fence(first_invocation_ + lane, step.order);
}

}  // namespace umber::interpreter
