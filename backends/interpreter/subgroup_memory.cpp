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
        const uint64_t chosen = indices[*LanesOf{waiting}.begin()];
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

LaneMask Subgroup::lanes_in_bounds(const Step& step) {
    const Memory& memory = program_.memories[step.target];
    const uint64_t* addresses = lanes(step.a);
    const uint64_t end = step.length > memory.size ? 0 : memory.size - step.length + 1;
    LaneMask inside = active_;
    for (const uint32_t lane : LanesOf{active_}) {
        const uint64_t address = addresses[lane] + step.offset;
        if (address < end) continue;
        inside &= ~lane_bit(lane);
        fault(codes::kFaultIndex, lane, [&] {
            return format("{} is out of range for a buffer of {} bytes",
                          machine_.reporter.describe(step.target, address), memory.size);
        });
    }
    return inside;
}

Access Subgroup::begin_access(const Memory& memory, bool is_atomic) {
    if (!memory.can_race) return {};
    if (!memory.is_workgroup && !is_atomic) machine_.ordering.note_buffer_access();
    return {machine_.ordering.now(), site(), is_atomic};
}

void Subgroup::load(const Step& step) {
    const Memory& memory = program_.memories[step.target];
    const Scalar* scalars = &program_.scalars[step.first];
    const uint64_t* addresses = lanes(step.a);
    const Access access = begin_access(memory, false);
    const LaneMask inside = lanes_in_bounds(step);
    const size_t width = width_;
    for (const uint32_t lane : LanesOf{active_}) {
        uint64_t* out = lanes(step.out) + lane;
        const uint64_t address = addresses[lane] + step.offset;
        const bool is_watched = memory.can_race && has_lane(live_, lane);
        // The scalars before this are zeros.
        uint32_t resume = has_lane(inside, lane) ? 0 : step.count;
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
            machine_.races.read(step.target, address + scalar.offset, access.by(first_invocation_ + lane));
        }
    }
}

void Subgroup::store(const Step& step) {
    const Memory& memory = program_.memories[step.target];
    const Scalar* scalars = &program_.scalars[step.first];
    const uint64_t* addresses = lanes(step.a);
    const Access access = begin_access(memory, false);
    const LaneMask inside = lanes_in_bounds(step);
    for (const uint32_t lane : LanesOf{inside & live_}) {
        for (uint32_t index = 0; index < step.count; ++index) {
            const Scalar& scalar = scalars[index];
            const uint64_t* value = lanes(step.b) + size_t{index} * width_ + lane;
            if (starts_idle_payload(scalar, value, width_)) {
                index += scalar.payload_size - 1;
                continue;
            }
            const uint64_t address = addresses[lane] + step.offset + scalar.offset;
            store_scalar(memory.bytes + address, scalar.bytes, *value);
            if (memory.can_race) machine_.races.write(step.target, address, access.by(first_invocation_ + lane));
        }
    }
}

void Subgroup::atomic(const Step& step) {
    const Memory& memory = program_.memories[step.target];
    const uint32_t bytes = program_.scalars[step.first].bytes;
    const Access access = begin_access(memory, true);
    const LaneMask inside = lanes_in_bounds(step);
    const bool reads = step.op != Op::AtomicStore;
    ++atomic_steps_;
    machine_.has_group_used_atomics = true;
    for (const uint32_t lane : LanesOf{active_}) {
        const uint64_t address = lanes(step.a)[lane] + step.offset;
        const uint64_t old = lanes(step.out)[lane] =
            has_lane(inside, lane) ? load_scalar(memory.bytes + address, bytes) : 0;
        if (!has_lane(inside & live_, lane)) continue;
        const std::optional<uint64_t> value =
            atomic_update(step.op, step.shape, old, lanes(step.b)[lane], lanes(step.c)[lane]);
        if (value) store_scalar(memory.bytes + address, bytes, *value);

        if (memory.can_race) {
            machine_.races.atomic(step.target, address, access.by(first_invocation_ + lane), reads, value.has_value());
        }
        if (memory.is_workgroup) continue;
        const uint64_t name = address * program_.memories.size() + step.target;
        if (reads) machine_.ordering.acquire(name);
        if (value) machine_.ordering.release(name);
    }
}

}  // namespace umber::interpreter
