#include "tools/bench/interpreter_speed.h"

#include <algorithm>
#include <ctime>
#include <random>
#include <sstream>
#include <stdexcept>

#include "ir/scalar_bits.h"
#include "tools/lib/runner.h"

namespace umber::bench {
namespace {

constexpr uint32_t kImageSide = 64;
/// Fills a buffer, or an image of `vec4`s.
constexpr size_t kInputFloats = size_t{4} * kImageSide * kImageSide;

constexpr const char* kOneInvocation = R"(
#[compute(1)]
fn insertion_sort(input: &[f32], output: &mut [f32]) {
    let mut keys = [0.0; 256];
    for i in 0..keys.len() {
        let mut at = i;
        while at > 0 && keys[at - 1] > input[i] {
            keys[at] = keys[at - 1];
            at -= 1;
        }
        keys[at] = input[i];
    }
    for (i, key) in keys.iter().enumerate() {
        output[i] = *key;
    }
})";

Bytes random_floats(std::mt19937& random) {
    Bytes bytes(kInputFloats * sizeof(float));
    for (size_t at = 0; at < bytes.size(); at += sizeof(float)) {
        const double fraction = static_cast<double>(random()) / std::mt19937::max();
        store_bits(&bytes[at], sizeof(float), ir::float_bits(2 * fraction - 1, 32));
    }
    return bytes;
}

Dispatch job_for(const Kernel& kernel, const reflect::EntryPoint& entry) {
    Dispatch job;
    constexpr std::string_view kFlag = "//@ run --groups ";
    if (const size_t flag = kernel.text.find(kFlag); flag != std::string::npos) {
        std::istringstream numbers(kernel.text.substr(flag + kFlag.size()));
        for (uint32_t& count : job.groups) {
            if (!(numbers >> count) || numbers.get() != ',') break;
        }
    }
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run gets the same inputs.
    for (const reflect::Resource& resource : entry.resources) {
        if (resource.is_buffer()) job.arguments.buffers[resource.name] = random_floats(random);
        if (!resource.is_image()) continue;
        job.arguments.images[resource.name] = {.format = ir::ImageFormat::Rgba32f,
                                               .width = kImageSide,
                                               .height = kImageSide,
                                               .texels = random_floats(random)};
    }
    return job;
}

}  // namespace

std::vector<Kernel> kernels_among(const std::vector<Twin>& twins, const std::string& filter) {
    std::vector<Kernel> kernels;
    for (const Twin& twin : twins) {
        if (twin.glsl_path.ends_with(".comp")) kernels.push_back({twin.name, twin.umber_text});
    }
    const Kernel alone{"insertion sort in one invocation", kOneInvocation};
    if (alone.name.find(filter) != std::string::npos) kernels.push_back(alone);
    return kernels;
}

Interpretation time_interpreter(const Kernel& kernel, uint32_t subgroup_size, unsigned rounds) {
    const CompileResult program = Compiler().compile({kernel.name, kernel.text}, {.target = Target::Interpreter});
    if (!program.ok()) throw std::runtime_error(program.rendered);
    const Dispatch job = job_for(kernel, program.outputs.at(0).entry_points.at(0));
    Runner runner({.device = DeviceKind::Cpu, .cpu = {.subgroup_size = subgroup_size}});

    uint64_t instructions = 0;
    std::vector<double> times;
    for (unsigned round = 0; round < rounds; ++round) {
        const std::clock_t start = std::clock();
        const RunResult result = runner.dispatch(program, job);
        times.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        if (!result.faults.empty()) return {};
        if (!result.ok()) throw std::runtime_error(kernel.name + ": " + result.error);
        instructions = result.steps;
    }
    std::sort(times.begin(), times.end());
    return {instructions, times[times.size() / 2]};
}

}  // namespace umber::bench
