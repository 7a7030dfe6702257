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

void Subgroup::derive(const Step& step) {
    for (Cell component = 0; component < step.shape.rows; ++component) {
        for (const uint32_t lane : LanesOf{active_}) {
            const auto [x, y] = change_at(step.a + component, lane);
            const float result = step.op == Op::Ddx ? x : step.op == Op::Ddy ? y : std::fabs(x) + std::fabs(y);
            lanes(step.out + component)[lane] = ir::float_bits(result, 32);
        }
    }
}

void Subgroup::give(const Step& step, uint32_t lane, const uint32_t* scalars) {
    for (size_t index = 0; index < step.size; ++index) lanes(step.out)[index * width_ + lane] = scalars[index];
}

void Subgroup::image(const Step& step) {
    if (step.op <= Op::SampleCompareLevel) return sample(step);
    if (step.op == Op::TextureLoad || step.op == Op::ImageLoad || step.op == Op::ImageStore) return access_texels(step);
    const Memory& memory = program_.memories[step.target];
    const Image& image = memory.binding->image;
    for (const uint32_t lane : LanesOf{active_}) {
        auto level = static_cast<uint32_t>(step.op == Op::TextureSize ? lanes(step.a)[lane] : 0);
        if (level >= image.levels) {
            fault(codes::kFaultIndex, lane, [&] { return describe_bad_texel(image, memory.image, {}, level); });
            level = 0;
        }
        give(step, lane, step.op == Op::TextureLevels ? &image.levels : image_size(image, memory.image, level).data());
    }
}

Coordinate Subgroup::coordinate(const Operand& operand, uint32_t lane) {
    Coordinate result{};
    for (uint8_t index = 0; index < operand.shape.rows; ++index) {
        result[index] = as_float(lanes(operand.cell + index)[lane]);
    }
    return result;
}

void Subgroup::sample(const Step& step) {
    const Memory& memory = program_.memories[step.target];
    const Image& image = memory.binding->image;
    const Sampler& sampler = program_.memories[step.length].binding->sampler;
    const bool is_implicit = has(step.op, ir::kFragmentOnly);
    uint32_t measured_quad = UINT32_MAX;
    float quad_level = 0;
    for (const uint32_t lane : LanesOf{active_}) {
        const Coordinate at = coordinate(operand(step, 0), lane);
        // As on GPUs, a quad has one level.
        if (is_implicit && lane / 4 != measured_quad) {
            Coordinate ddx{};
            Coordinate ddy{};
            for (uint8_t index = 0; index < step.a_shape.rows; ++index) {
                const Change change = change_at(step.a + index, lane);
                ddx[index] = change.x;
                ddy[index] = change.y;
            }
            measured_quad = lane / 4;
            quad_level = level_of_detail(image, memory.image, at, ddx, ddy);
        }
        const float second = as_float(lanes(step.b)[lane]);
        float level = quad_level;
        if (step.op == Op::SampleBias) level += second;
        if (step.op == Op::SampleLevel) level = second;
        if (step.op == Op::SampleCompareLevel) level = as_float(lanes(step.c)[lane]);
        if (step.op == Op::SampleGradient) {
            level = level_of_detail(image, memory.image, at, coordinate(operand(step, 1), lane),
                                    coordinate(operand(step, 2), lane));
        }
        if (step.op == Op::SampleCompare || step.op == Op::SampleCompareLevel) {
            lanes(step.out)[lane] = ir::float_bits(sample_compare(image, memory.image, sampler, at, level, second), 32);
        } else {
            give(step, lane, interpreter::sample(image, memory.image, sampler, at, level).data());
        }
    }
}

void Subgroup::access_texels(const Step& step) {
    const Memory& memory = program_.memories[step.target];
    Image& image = memory.binding->image;
    const Access access = begin_access(memory, false);
    for (const uint32_t lane : LanesOf{active_}) {
        TexelCoordinate at{};
        for (uint8_t axis = 0; axis < step.a_shape.rows; ++axis) {
            const auto bits = static_cast<uint32_t>(lanes(step.a + axis)[lane]);
            at[axis] = step.a_shape.kind == ir::TypeKind::Signed ? ir::sign_extend(bits, 32) : int64_t{bits};
        }
        const auto level = static_cast<uint32_t>(step.op == Op::TextureLoad ? lanes(step.b)[lane] : 0);
        const std::optional<uint64_t> index = texel_index(image, memory.image, at, level);
        if (!index) {
            fault(codes::kFaultIndex, lane, [&] { return describe_bad_texel(image, memory.image, at, level); });
            give(step, lane, TexelBits().data());
        } else if (step.op != Op::ImageStore) {
            give(step, lane, load_texel(image, *index).data());
            if (memory.can_race && has_lane(live_, lane)) {
                machine_.races.read(step.target, *index, access.by(first_invocation_ + lane));
            }
        } else if (has_lane(live_, lane)) {
            TexelBits texel{};
            for (uint8_t channel = 0; channel < 4; ++channel) {
                texel[channel] = static_cast<uint32_t>(lanes(step.b + channel)[lane]);
            }
            store_texel(image, *index, texel);
            if (memory.can_race) machine_.races.write(step.target, *index, access.by(first_invocation_ + lane));
        }
    }
}

}  // namespace umber::interpreter
