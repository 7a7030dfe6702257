#include <bit>
#include <cmath>

#include "backends/interpreter/codes.h"
#include "backends/interpreter/subgroup.h"
#include "ir/scalar_bits.h"

namespace umber::interpreter {

using ir::Op;

namespace {

float as_float(uint64_t cell) { return std::bit_cast<float>(static_cast<uint32_t>(cell)); }

}  // namespace

/// Where a neighbour is switched off the result is undefined, and the quad's other row or column stands in.
Subgroup::Change Subgroup::change_at(Cell cell, uint32_t lane) {
    const uint64_t* values = lanes(cell);
    const auto along = [&](uint32_t axis) {
        for (const uint32_t first : {lane & ~axis, (lane ^ 3) & ~axis}) {
            if (has_lane(active_, first) && has_lane(active_, first | axis)) {
                return as_float(values[first | axis]) - as_float(values[first]);
            }
        }
        return 0.0F;
    };
    return {along(1), along(2)};
}

void Subgroup::give(const Step& step, uint32_t lane, const uint32_t* scalars) {
    for (size_t index = 0; index < step.size; ++index) lanes(step.out)[index * width_ + lane] = scalars[index];
}

void Subgroup::give_texel(const Step& step, const ImageUse& use, uint32_t lane, const TexelBits& texel,
                          bool is_resident) {
    std::array<uint32_t, 5> scalars{texel[0], texel[1], texel[2], texel[3]};
    if (use.is_sparse) scalars[step.size - 1] = is_resident ? 1 : 0;
    give(step, lane, scalars.data());
}

void Subgroup::image(const Step& step) {
    const ImageUse& use = program_.image_uses[step.target];
    if (step.op == Op::ImageAtomic) {
        ++atomic_steps_;
        machine_.has_group_used_atomics = true;
    }
    for (const uint32_t lane : LanesOf{active_}) {
        if (ir::takes_sampler(step.op)) {
            sample(step, use, lane);
        } else if (ir::is_image_query(step.op)) {
            query_image(step, use, lane);
        } else {
            access_texel(step, use, lane);
        }
    }
}

uint32_t Subgroup::memory_of(const Descriptor& descriptor, uint32_t lane) {
    return descriptor.memory + (descriptor.index ? static_cast<uint32_t>(lanes(*descriptor.index)[lane]) : 0);
}

float Subgroup::number(const Step& step, uint32_t position, uint32_t lane, float absent) {
    return position != 0 ? as_float(lanes(operand(step, position).cell)[lane]) : absent;
}

Coordinate Subgroup::coordinate(const Operand& operand, uint32_t lane) {
    Coordinate result{};
    for (uint8_t index = 0; index < operand.shape.rows; ++index) {
        result[index] = as_float(lanes(operand.cell + index)[lane]);
    }
    return result;
}

TexelCoordinate Subgroup::texel_coordinate(const Operand& operand, uint32_t lane) {
    TexelCoordinate result{};
    for (uint8_t axis = 0; axis < operand.shape.rows; ++axis) {
        const auto bits = static_cast<uint32_t>(lanes(operand.cell + axis)[lane]);
        result[axis] = operand.shape.kind == ir::TypeKind::Signed ? ir::sign_extend(bits, 32) : int64_t{bits};
    }
    return result;
}

float Subgroup::level_asked_for(const Step& step, const ImageUse& use, const Memory& memory, uint32_t lane) {
    const ir::ImageOperands& at = use.at;
    if (at.level != 0 || ir::is_gather(step.op)) return number(step, at.level, lane);
    const Operand& place = operand(step, at.coordinate);
    Coordinate ddx{};
    Coordinate ddy{};
    uint32_t measured = lane;
    if (at.ddx != 0) {
        ddx = coordinate(operand(step, at.ddx), lane);
        ddy = coordinate(operand(step, at.ddx + 1U), lane);
    } else {
        // As on GPUs, a quad has one set of derivatives.
        for (measured = lane & ~3U; !has_lane(active_, measured);) ++measured;
        for (uint8_t index = 0; index < place.shape.rows; ++index) {
            const Change change = change_at(place.cell + index, measured);
            ddx[index] = change.x;
            ddy[index] = change.y;
        }
    }
    const float level = level_of_detail(memory.binding->image, memory.image, coordinate(place, measured), ddx, ddy) +
                        number(step, at.bias, lane);
    return at.min_level != 0 ? std::fmax(level, number(step, at.min_level, lane)) : level;
}

void Subgroup::sample(const Step& step, const ImageUse& use, uint32_t lane) {
    const Memory& memory = program_.memories[memory_of(use.image, lane)];
    Lookup lookup{.image = memory.binding->image,
                  .shape = memory.image,
                  .sampler = program_.memories[memory_of(use.sampler, lane)].binding->sampler,
                  .at = coordinate(operand(step, use.at.coordinate), lane),
                  .level = level_asked_for(step, use, memory, lane)};
    if (step.op == Op::LevelOfDetail) {
        const std::array levels{std::bit_cast<uint32_t>(level_read(lookup)), std::bit_cast<uint32_t>(lookup.level)};
        return give(step, lane, levels.data());
    }
    if (use.at.offset != 0) lookup.offset = texel_coordinate(operand(step, use.at.offset), lane);
    if (use.at.depth != 0) lookup.reference = number(step, use.at.depth, lane);
    const uint64_t channel = use.at.channel != 0 ? lanes(operand(step, use.at.channel).cell)[lane] : 0;
    const bool is_resident = level_read(lookup) >= static_cast<float>(lookup.image.first_resident_level);
    give_texel(step, use, lane, ir::is_gather(step.op) ? gather(lookup, channel) : interpreter::sample(lookup),
               is_resident);
}

void Subgroup::query_image(const Step& step, const ImageUse& use, uint32_t lane) {
    const Memory& memory = program_.memories[memory_of(use.image, lane)];
    const Image& image = memory.binding->image;
    if (step.op == Op::TextureLevels) return give(step, lane, &image.levels);
    if (step.op == Op::ImageSamples) return give(step, lane, &image.samples);
    auto level = static_cast<uint32_t>(use.at.level != 0 ? lanes(operand(step, use.at.level).cell)[lane] : 0);
    if (level >= image.levels) {
        fault(codes::kFaultIndex, lane, [&] { return describe_bad_texel(image, memory.image, {.level = level}); });
        level = 0;
    }
    give(step, lane, image_size(image, memory.image, level).data());
}

void Subgroup::access_texel(const Step& step, const ImageUse& use, uint32_t lane) {
    const uint32_t target = memory_of(use.image, lane);
    const Memory& memory = program_.memories[target];
    Image& image = memory.binding->image;
    const auto word = [&](uint32_t position, Cell component = 0) {
        return position != 0 ? static_cast<uint32_t>(lanes(operand(step, position).cell + component)[lane]) : 0;
    };
    TexelPlace place{.level = word(use.at.level), .sample = word(use.at.sample)};
    place.at = step.op == Op::AttachmentLoad
                   ? TexelCoordinate{machine_.identities[lane][0], machine_.identities[lane][1]}
                   : texel_coordinate(operand(step, use.at.coordinate), lane);
    const std::optional<uint64_t> index = texel_index(image, memory.image, place);
    if (!index) {
        fault(codes::kFaultIndex, lane, [&] { return describe_bad_texel(image, memory.image, place); });
        return give_texel(step, use, lane, {}, false);
    }
    if (step.op == Op::ImageAtomic) return update_texel(step, use, lane, *index);

    const bool is_watched = memory.can_race && has_lane(live_, lane);
    const Access access = begin_access(memory, false).by(first_invocation_ + lane);
    if (step.op != Op::ImageStore) {
        give_texel(step, use, lane, load_texel(image, *index), place.level >= image.first_resident_level);
        if (is_watched) machine_.races.read(target, *index, access);
    } else if (has_lane(live_, lane)) {
        const uint8_t texel = use.at.value;
        store_texel(image, *index, {word(texel, 0), word(texel, 1), word(texel, 2), word(texel, 3)});
        if (is_watched) machine_.races.write(target, *index, access);
    }
}

void Subgroup::update_texel(const Step& step, const ImageUse& use, uint32_t lane, uint64_t texel) {
    constexpr uint64_t kBytes = 4;
    const uint32_t target = memory_of(use.image, lane);
    const Memory& memory = program_.memories[target];
    uint8_t* bytes = &memory.binding->image.texels[texel * kBytes];
    const auto old = static_cast<uint32_t>(load_bits(bytes, kBytes));
    give(step, lane, &old);
    if (!has_lane(live_, lane)) return;

    const Operand& first = operand(step, use.at.value);
    const Operand& last = operand(step, use.at.count - 1U);
    const std::optional<uint64_t> value =
        atomic_update(use.atomic, first.shape, old, lanes(first.cell)[lane], lanes(last.cell)[lane]);
    if (value) store_bits(bytes, kBytes, *value);
    const bool reads = use.atomic != Op::AtomicStore;
    const Ordering::Atomic atomic{texel * program_.memories.size() + target, first_invocation_ + lane};
    if (reads) machine_.ordering.read(atomic);
    const Access access = begin_access(memory, true).by(atomic.invocation);
    if (memory.can_race) machine_.races.atomic(target, texel, access, reads, value.has_value());
    if (value) machine_.ordering.write(atomic, !reads);
}

}  // namespace umber::interpreter
