// Guards compile time and code size with counts that owe nothing to the clock. Prints each beside its budget, and fails
// if one is over. docs/testing.md says how to move a budget.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <set>
#include <stdexcept>

#include "ir/support/format.h"
#include "tools/bench/cost.h"
#include "tools/bench/measure.h"
#include "tools/bench/shapes.h"
#include "tools/bench/timing.h"

namespace umber::bench {
namespace {

// Millions of the processor's instructions, about a tenth above what Debian 12's g++ gives on x86-64.
constexpr double kStartUpBudget = 1.6;
constexpr double kSmallTwinsBudget = 88;
constexpr double kSmallTwinsUnoptimizedBudget = 58;
constexpr double kLargeTwinsBudget = 176;
// These are the targets of docs/performance.md.
constexpr double kGrowthBudget = 13;
constexpr double kSizeBudget = 1;
constexpr double kRemovableBudget = 3;

constexpr ptrdiff_t kLinesOfLargeTwin = 500;
/// Valgrind is slow, so the shapes are this much smaller than the benchmark's.
constexpr unsigned kShapeShrink = 5;

class Ledger {
public:
    void enter(std::string_view name, double count, double budget) {
        const bool is_within = count <= budget;
        is_balanced_ = is_balanced_ && is_within;
        std::puts(format("| {} | {:.2f} | {}{} |", name, count, budget, is_within ? "" : ": **exceeded**").c_str());
    }
    bool is_balanced() const { return is_balanced_; }

private:
    bool is_balanced_ = true;
};

/// The millions of instructions that a whole `umber build` executes.
double count_build(const Command& arguments) {
    const ScratchFolder folder;
    const std::string report = folder / "report";
    Command command{"valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=" + report,
                    "--log-file=" + folder / "log"};
    command.insert(command.end(), {programs_folder() + "umber", "build", "-j", "1", "--out-dir", folder / "out"});
    command.insert(command.end(), arguments.begin(), arguments.end());
    time_command(command);
    constexpr std::string_view kLabel = "\nsummary:";
    const std::string text = read_file(report);
    const size_t summary = text.rfind(kLabel);
    if (summary == text.npos) throw std::runtime_error("valgrind gave no count");
    return std::stod(text.substr(summary + kLabel.size())) / 1e6;
}

double count_build_of(const std::string& source) {
    const ScratchFolder folder;
    std::ofstream(folder / "kernel.umb") << source;
    return count_build({folder / "kernel.umb"});
}

double count_twins(const std::vector<Twin>& twins, bool are_large, const char* level) {
    std::set<std::string> words{level};
    for (const Twin& twin : twins) {
        if ((std::ranges::count(twin.umber_text, '\n') > kLinesOfLargeTwin) == are_large) words.insert(twin.umber_path);
    }
    return count_build({words.begin(), words.end()});
}

void enter_work(Ledger& ledger, const std::vector<Twin>& twins) {
    ledger.enter("Millions executed for a tiny kernel", count_build_of(long_function(1)), kStartUpBudget);
    ledger.enter("For the small twins, `-O`", count_twins(twins, false, "-O"), kSmallTwinsBudget);
    ledger.enter("For the small twins, `-O0`", count_twins(twins, false, "-O0"), kSmallTwinsUnoptimizedBudget);
    ledger.enter("For the large twins, `-O`", count_twins(twins, true, "-O"), kLargeTwinsBudget);
}

void enter_growth(Ledger& ledger) {
    for (const Shape& shape : shapes()) {
        const unsigned size = shape.size / kShapeShrink;
        const double start_up = count_build_of(shape.generate(1));
        const double growth =
            (count_build_of(shape.generate(10 * size)) - start_up) / (count_build_of(shape.generate(size)) - start_up);
        ledger.enter(format("Times the work for ten times the input: {}", shape.name), growth, kGrowthBudget);
    }
}

double mean_ratio(const std::vector<Twin>& twins, Pair (*count)(const Twin&)) {
    double logarithms = 0;
    for (const Twin& twin : twins) {
        const Pair pair = count(twin);
        logarithms += std::log(pair.umber / pair.peer);
    }
    return std::exp(logarithms / static_cast<double>(twins.size()));
}

void enter_sizes(Ledger& ledger, const std::vector<Twin>& twins) {
    ledger.enter("SPIR-V instructions, against the peer's", mean_ratio(twins, count_instructions), kSizeBudget);
    ledger.enter("Of those, `spirv-opt -O` removes (%)", 100 * (1 - 1 / mean_ratio(twins, count_removable)),
                 kRemovableBudget);
}

bool are_counts_within_budgets() {
    const std::vector<Twin> twins = find_twins("tests/reference", "");
    std::puts("| Count | Now | Budget |\n|---|--:|--:|");
    Ledger ledger;
    enter_work(ledger, twins);
    enter_growth(ledger);
    enter_sizes(ledger, twins);
    return ledger.is_balanced();
}

}  // namespace
}  // namespace umber::bench

int main() {
    try {
        return umber::bench::are_counts_within_budgets() ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
