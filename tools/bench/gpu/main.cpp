// Times Umber's kernels beside their GLSL twins on a GPU, and prints a Markdown table.
#include <getopt.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "ir/support/format.h"
#include "tools/bench/gpu/trial.h"

namespace umber::bench {
namespace {

constexpr const char* kUsage = R"(usage: umber_gpu_bench [FLAGS], from the repository's root
  --filter TEXT    only the kernels whose name contains TEXT
  --scale N        from 1 to 64 (default); the data grows with its square
  --rounds N       samples for each median (default: 60)
  --seconds N      how long to warm up each kernel, and then to sample it at most (default: 0.5)
  --dump FOLDER    write the modules as KERNEL.LABEL.spv, and run nothing
  --also FOLDER    time the modules there too, such as those of an earlier build
)";

struct Settings {
    std::string filter;
    uint32_t scale = kFullScale;
    TrialSettings trial;
    std::string dump_folder;
    std::string other_folder;
};

std::optional<Settings> parse_flags(int argc, char** argv) {
    constexpr std::array<option, 7> kOptions{{{"filter", required_argument, nullptr, 'f'},
                                              {"scale", required_argument, nullptr, 's'},
                                              {"rounds", required_argument, nullptr, 'r'},
                                              {"seconds", required_argument, nullptr, 't'},
                                              {"dump", required_argument, nullptr, 'd'},
                                              {"also", required_argument, nullptr, 'a'}}};
    Settings settings;
    for (int flag = 0; (flag = getopt_long(argc, argv, "", kOptions.data(), nullptr)) != -1;) {
        const std::string value = optarg != nullptr ? optarg : "";
        const auto count = static_cast<uint32_t>(std::max(0, std::atoi(value.c_str())));
        switch (flag) {
            case 'f': settings.filter = value; break;
            case 's': settings.scale = count; break;
            case 'r': settings.trial.rounds = count; break;
            case 't': settings.trial.seconds = std::atof(value.c_str()); break;
            case 'd': settings.dump_folder = value; break;
            case 'a': settings.other_folder = value; break;
            default: return std::nullopt;
        }
    }
    if (optind != argc || settings.trial.rounds == 0 || settings.scale == 0 || settings.scale > kFullScale)
        return std::nullopt;
    return settings;
}

void print(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
}

/// One column of ratios.
class Ratios {
public:
    double add(std::string_view kernel, double ratio) {
        all_.emplace_back(ratio, kernel);
        return ratio;
    }
    double mean() const {
        double logarithms = 0;
        for (const auto& [ratio, kernel] : all_) logarithms += std::log(ratio);
        return std::exp(logarithms / static_cast<double>(all_.size()));
    }
    std::string worst() const {
        const auto [ratio, kernel] = std::ranges::max(all_);
        return format("{:.3f}, {}", ratio, kernel);
    }

private:
    std::vector<std::pair<double, std::string_view>> all_;
};

/// A kernel that fails does not keep the others from being measured, but then there is no mean.
bool print_table(const std::vector<GpuKernel>& kernels, const Settings& settings) {
    const launch::Device device;
    if (!device) throw std::runtime_error(device.error());
    const bool has_others = !settings.other_folder.empty();
    print(format("### Run time on {}\n", device.name()));
    print(format("| Kernel | Kind | GLSL (ms) | Umber against GLSL | `safe` against `off` |{}\n|---|---|--:|--:|--:|{}",
                 has_others ? " Others against GLSL |" : "", has_others ? "---|" : ""));
    Ratios umber, safe;
    bool is_complete = true;
    for (const GpuKernel& kernel : kernels) {
        try {
            const Workload workload = kernel.workload(settings.scale);
            Variants variants = build_variants(kernel, workload);
            if (has_others) read_other_variants(variants, kernel, settings.other_folder);
            const std::vector<double> times = run_trial(device, workload, variants, settings.trial);
            std::string others;
            for (size_t index = kFirstOther; index < times.size(); ++index)
                others += format(" {} {:.3f}", variants.all[index].label, times[index] / times[kGlsl]);
            print(format("| {} | {} | {:.3f} | {:.3f} | {:.3f} |{}", kernel.name, kernel.kind, times[kGlsl] * 1e3,
                         umber.add(kernel.name, times[kChecksOff] / times[kGlsl]),
                         safe.add(kernel.name, times[kChecksSafe] / times[kChecksOff]),
                         has_others ? others + " |" : ""));
        } catch (const std::runtime_error& error) {
            std::fputs(format("error: {}: {}\n", kernel.name, error.what()).c_str(), stderr);
            device.clear_error();
            is_complete = false;
        }
    }
    if (!is_complete) return false;
    print(format("| **Geometric mean** | | | {:.3f} | {:.3f} |", umber.mean(), safe.mean()));
    print(format("| **Worst** | | | {} | {} |", umber.worst(), safe.worst()));
    return true;
}

bool run(const Settings& settings) {
    std::vector<GpuKernel> kernels;
    for (const GpuKernel& kernel : gpu_kernels()) {
        if (kernel.name.find(settings.filter) != kernel.name.npos) kernels.push_back(kernel);
    }
    if (kernels.empty()) throw std::runtime_error("no kernel matches");
    if (settings.dump_folder.empty()) return print_table(kernels, settings);
    for (const GpuKernel& kernel : kernels)
        write_variants(build_variants(kernel, kernel.workload(settings.scale)), kernel, settings.dump_folder);
    return true;
}

}  // namespace
}  // namespace umber::bench

int main(int argc, char** argv) {
    const auto settings = umber::bench::parse_flags(argc, argv);
    if (!settings) {
        std::fputs(umber::bench::kUsage, stderr);
        return 2;
    }
    try {
        return umber::bench::run(*settings) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
