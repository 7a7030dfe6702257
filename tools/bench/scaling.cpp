#include "tools/bench/scaling.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "ir/support/format.h"
#include "tools/bench/cost.h"
#include "tools/bench/shapes.h"
#include "tools/bench/timing.h"

namespace umber::bench {
namespace {

/// Writes `text` to `path`, and gives the command that compiles it into `path.spv`.
Command prepare_build(Command compiler, const std::string& path, const std::string& text) {
    if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path);
    compiler.insert(compiler.end(), {path, "-o", path + ".spv"});
    return compiler;
}

/// A program that was optimised away would flatter its figures. Each of its parts should leave an instruction or more.
void expect_parts_kept(const std::string& path, unsigned parts, std::string_view name) {
    constexpr uintmax_t kInstructionBytes = 16;
    if (std::filesystem::file_size(path + ".spv") < parts * kInstructionBytes)
        throw std::runtime_error(format("{}: most of the program was optimised away", name));
}

/// The geometric mean and the worst of a column of ratios.
struct Growth {
    double product = 1;
    double count = 0;
    double worst = 0;

    double add(double start_up, double small, double large) {
        const double ratio = (large - start_up) / (small - start_up);
        product *= ratio;
        ++count;
        worst = std::max(worst, ratio);
        return ratio;
    }
    double mean() const { return std::pow(product, 1 / count); }
};

}  // namespace

std::string scaling_table(const std::string& programs, unsigned rounds, unsigned shrink) {
    const ScratchFolder folder;
    const Command umber{programs + "umber", "build", "-O"};
    std::string table =
        "### Ten times the input, `-O`\n\n"
        "| Shape | Size | ms | At ten times | Times the time | MB | At ten times | Times the memory |\n"
        "|---|--:|--:|--:|--:|--:|--:|--:|\n";
    Growth time;
    Growth memory;
    for (const Shape& shape : shapes()) {
        const unsigned size = std::max(2U, shape.size / shrink);
        const std::vector<Cost> costs =
            measure_costs(programs,
                          {prepare_build(umber, folder / "least.umb", shape.generate(1)),
                           prepare_build(umber, folder / "small.umb", shape.generate(size)),
                           prepare_build(umber, folder / "large.umb", shape.generate(10 * size))},
                          rounds);
        expect_parts_kept(folder / "large.umb", 10 * size, shape.name);
        const Cost &least = costs[0], &small = costs[1], &large = costs[2];
        table +=
            format("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", shape.name, size,
                   1000 * small.seconds, 1000 * large.seconds, time.add(least.seconds, small.seconds, large.seconds),
                   small.megabytes, large.megabytes, memory.add(least.megabytes, small.megabytes, large.megabytes));
    }
    return table + format("| **Geometric mean** | | | | {:.1f} | | | {:.1f} |\n", time.mean(), memory.mean()) +
           format("| **Worst** | | | | {:.1f} | | | {:.1f} |\n\n", time.worst, memory.worst) +
           "Times and memory are the whole process's. For the ratios, start-up (the same shape at size 1) is first "
           "subtracted from both.\n";
}

std::string long_function_table(const std::string& programs, unsigned rounds, unsigned shrink) {
    const ScratchFolder folder;
    const unsigned lines = std::max(1U, 100'000 / shrink);
    const std::vector<Cost> costs = measure_costs(
        programs,
        {prepare_build({programs + "umber", "build", "-O"}, folder / "long.umb", long_function(lines)),
         prepare_build({"glslc", "--target-env=vulkan1.1", "-O0"}, folder / "long.comp", long_function_in_glsl(lines))},
        rounds);
    expect_parts_kept(folder / "long.umb", lines, "The long function");
    const Cost &umber = costs[0], &peer = costs[1];
    return format("### A function of {} lines\n\n", lines) +
           "| | Umber, `-O` | glslang (`glslc -O0`) | Times less |\n|---|--:|--:|--:|\n" +
           format("| Seconds | {:.2f} | {:.2f} | {:.2f} |\n", umber.seconds, peer.seconds,
                  peer.seconds / umber.seconds) +
           format("| Peak memory (MB) | {:.0f} | {:.0f} | {:.2f} |\n", umber.megabytes, peer.megabytes,
                  peer.megabytes / umber.megabytes);
}

}  // namespace umber::bench
