#include "backends/interpreter/draw_targets.h"

#include "backends/interpreter/stage_ports.h"
#include "ir/support/format.h"

namespace umber::interpreter {
namespace {

bool passes_comparison(Comparison comparison, double left, double right) {
    // Each comparison's number has a bit for less, for equal and for greater.
    const uint32_t outcome = left < right ? 1 : left == right ? 2 : 4;
    return (static_cast<uint32_t>(comparison) & outcome) != 0;
}

struct BlendInputs {
    Texel source;
    Texel second_source;
    Texel destination;

    double factor(BlendFactor which, size_t channel) const {
        const std::array values{0.0,
                                source[channel],
                                destination[channel],
                                source[3],
                                destination[3],
                                second_source[channel],
                                second_source[3]};
        const auto index = static_cast<size_t>(which);
        return index % 2 == 0 ? values[index / 2] : 1 - values[index / 2];
    }

    double mix(const Blend::Equation& equation, size_t channel) const {
        const double from = source[channel] * factor(equation.source, channel);
        const double to = destination[channel] * factor(equation.destination, channel);
        switch (equation.operation) {
            case BlendOperation::Subtract: return from - to;
            case BlendOperation::ReverseSubtract: return to - from;
            case BlendOperation::Min: return std::min(source[channel], destination[channel]);
            case BlendOperation::Max: return std::max(source[channel], destination[channel]);
            case BlendOperation::Add: break;
        }
        return from + to;
    }
};

}  // namespace

DrawTargets::DrawTargets(const device::DrawJob& job) : state_(job.state) {
    constexpr uint32_t kMaxTargets = 8, kMaxLayers = 2048;
    constexpr uint64_t kMaxSamplesInAll = uint64_t{1} << 28;
    require_within(state_.target_layers(), kMaxLayers, "layers");
    require_within(first_sample(0, 0, state_.target_layers()), kMaxSamplesInAll, "samples in a target");
    colors_ = device::color_targets(job, [&](uint64_t locations, const std::string& name) {
        require_within(locations, kMaxTargets, format("locations up to `{}`", name));
    });
    for (device::ColorTarget& target : colors_)
        target.image = with_samples(std::move(target.image), target.clear_color);
    depth_ = device::depth_target(job);
    if (depth_) depth_ = with_samples(std::move(*depth_), {state_.clear_depth});
}

Image DrawTargets::with_samples(Image image, const std::array<float, 4>& clear_value) const {
    image.width *= state_.samples;
    return device::filled(std::move(image), clear_value);
}

bool DrawTargets::passes_depth_test(uint64_t sample, double depth) {
    if (!depth_ || !state_.depth_test) return true;
    const TexelCodec codec(depth_->format);
    const auto stored = static_cast<float>(std::clamp(depth, 0.0, 1.0));
    if (!passes_comparison(*state_.depth_test, stored, codec.read(depth_->texels, sample)[0])) return false;
    if (state_.writes_depth) codec.write(depth_->texels, sample, {stored});
    return true;
}

void DrawTargets::blend(size_t target, uint64_t sample, Texel source, Texel second_source) {
    auto& [slot, blending, image, clear_color] = colors_[target];
    const TexelCodec codec(image.format);
    const Channel channel = format_info(image.format).channel;
    if (channel == Channel::Unorm || channel == Channel::Snorm) {
        for (Texel* texel : {&source, &second_source}) {
            for (double& value : *texel) value = std::clamp(value, channel == Channel::Unorm ? 0.0 : -1.0, 1.0);
        }
    }
    const BlendInputs inputs{source, second_source, codec.read(image.texels, sample)};
    Texel result = inputs.destination;
    for (size_t c = 0; c < slot.lanes; ++c) {
        result[c] = blending.is_enabled() ? inputs.mix(c < 3 ? blending.color : blending.alpha, c) : source[c];
    }
    codec.write(image.texels, sample, result);
}

Image DrawTargets::resolve(const Image& samples) const {
    Image image{.format = samples.format, .width = state_.width, .height = samples.height, .layers = samples.layers};
    image.texels.resize(byte_size(image));
    const TexelCodec codec(image.format);
    const uint32_t count = format_info(image.format).is_integer() ? 1 : state_.samples;
    for (uint64_t pixel = 0; pixel < texel_count(image, 0); ++pixel) {
        Texel mean{};
        for (uint32_t sample = 0; sample < count; ++sample) {
            const Texel texel = codec.read(samples.texels, pixel * state_.samples + sample);
            for (size_t c = 0; c < 4; ++c) mean[c] += texel[c] / count;
        }
        codec.write(image.texels, pixel, mean);
    }
    return image;
}

Frame DrawTargets::take_frame() {
    Frame frame;
    for (device::ColorTarget& target : colors_) {
        frame.targets.push_back(state_.samples == 1 ? std::move(target.image) : resolve(target.image));
    }
    if (state_.samples == 1) frame.depth = std::move(depth_);
    return frame;
}

}  // namespace umber::interpreter
