#include "tools/bench/gpu/trial.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "ir/support/format.h"
#include "tools/bench/timing.h"

namespace umber::bench {
namespace {

/// A buffer or an image.
class KernelResource {
public:
    KernelResource(const launch::Device& device, size_t words, ImageSize size) {
        if (size.width != 0) {
            image_ = device.image({.format = "rgba32f", .width = size.width, .height = size.height});
        } else {
            buffer_ = device.buffer(uint64_t{words} * sizeof(uint32_t));
        }
    }

    void bind(launch::Arguments& arguments, const std::string& name) const {
        image_ ? arguments.set(name, image_) : arguments.set(name, buffer_);
    }
    void write(const Data& data) const { image_ ? image_.write(data) : buffer_.write(data); }
    Data read() const { return image_ ? image_.read<uint32_t>() : buffer_.read<uint32_t>(); }

private:
    launch::Buffer buffer_;
    launch::Image image_;
};

/// A NaN differs even from itself, so that inputs which lead to nonsense are noticed.
size_t count_differences(const Data& expected, const Data& actual, float tolerance) {
    size_t count = 0;
    for (size_t at = 0; at < expected.size(); ++at) {
        const auto wanted = std::bit_cast<float>(expected[at]), given = std::bit_cast<float>(actual[at]);
        const bool agrees = tolerance == 0 ? expected[at] == actual[at]
                                           : std::abs(given - wanted) <= tolerance * std::max(std::abs(wanted), 1.0F);
        if (!agrees) ++count;
    }
    return count;
}

class Trial {
public:
    Trial(const launch::Device& device, const Workload& workload, const Variants& variants)
        : device_(device), workload_(workload), variants_(variants) {
        for (const Variant& variant : variants.all)
            kernels_.push_back(device.kernel(variant.spirv, variants.reflection));
        arguments_ = kernels_[kChecksOff].arguments();
        for (const auto* fields : {&variants.fields, &workload.fields}) {
            for (const auto& [path, text] : *fields) arguments_.set({path, text});
        }
        for (const KernelInput& input : workload.inputs) {
            const KernelResource resource(device, input.data.size(), input.image);
            resource.write(input.data);
            resource.bind(arguments_, input.name);
        }
        for (const KernelOutput& output : workload.outputs)
            outputs_.emplace_back(device, output.words, output.image).bind(arguments_, output.name);
        throw_if_failed();
    }

    void compare_results() const {
        const std::vector<Data> expected = results_of(kGlsl);
        for (size_t index = 0; index < expected.size(); ++index) {
            if (std::ranges::all_of(expected[index], [](uint32_t word) { return word == 0; }))
                throw std::runtime_error(format("the GLSL leaves `{}` empty", workload_.outputs[index].name));
        }
        for (size_t variant = kChecksOff; variant < kernels_.size(); ++variant) {
            const std::vector<Data> actual = results_of(variant);
            for (size_t index = 0; index < expected.size(); ++index) {
                const KernelOutput& output = workload_.outputs[index];
                const size_t count = count_differences(expected[index], actual[index], output.tolerance);
                if (static_cast<double>(count) <= workload_.outliers * static_cast<double>(output.words)) continue;
                throw std::runtime_error(format("`{}` and the GLSL differ in {} of the {} words of `{}`",
                                                variants_.all[variant].label, count, output.words, output.name));
            }
        }
    }

    std::vector<double> time(const TrialSettings& settings) const {
        const size_t count = kernels_.size();
        std::vector<std::vector<double>> samples(count);
        const auto run_round = [&](size_t round) {
            // The first dispatch of a list starts on an idle device, so it does not count.
            launch::Commands commands = device_.commands();
            dispatch(commands, (round + count - 1) % count).timestamp();
            for (size_t turn = 0; turn < count; ++turn) dispatch(commands, (round + turn) % count).timestamp();
            commands.run();
            for (uint32_t turn = 0; turn < count; ++turn)
                samples[(round + turn) % count].push_back(commands.elapsed(turn, turn + 1).value_or(0));
            throw_if_failed();
        };
        double spent = 0;
        while (spent < settings.seconds) spent += seconds([&] { run_round(0); });
        samples.assign(count, {});
        spent = 0;
        for (size_t round = 0; round < settings.rounds && (round < count || spent < settings.seconds); ++round)
            spent += seconds([&] { run_round(round); });

        std::vector<double> medians(count);
        std::ranges::transform(samples, medians.begin(), median);
        return medians;
    }

private:
    void throw_if_failed() const {
        if (!device_) throw std::runtime_error(device_.error());
    }

    launch::Commands& dispatch(launch::Commands& commands, size_t variant) const {
        return commands.dispatch(kernels_[variant], arguments_, workload_.groups[0], workload_.groups[1]);
    }

    std::vector<Data> results_of(size_t variant) const {
        for (size_t index = 0; index < outputs_.size(); ++index)
            outputs_[index].write(Data(workload_.outputs[index].words));
        launch::Commands commands = device_.commands();
        dispatch(commands, variant).run();
        std::vector<Data> results(outputs_.size());
        std::ranges::transform(outputs_, results.begin(), &KernelResource::read);
        throw_if_failed();
        return results;
    }

    const launch::Device& device_;
    const Workload& workload_;
    const Variants& variants_;
    std::vector<launch::Kernel> kernels_;
    launch::Arguments arguments_;
    std::vector<KernelResource> outputs_;
};

}  // namespace

std::vector<double> run_trial(const launch::Device& device, const Workload& workload, const Variants& variants,
                              const TrialSettings& settings) {
    const Trial trial(device, workload, variants);
    trial.compare_results();
    return trial.time(settings);
}

}  // namespace umber::bench
