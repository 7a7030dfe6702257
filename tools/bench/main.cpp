// Times Umber beside glslang and spirv-opt on the twin shaders, and the interpreter on them too, and prints Markdown
// tables.
#include <getopt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>

#include "ir/support/format.h"
#include "tools/bench/editing.h"
#include "tools/bench/embedding.h"
#include "tools/bench/interpreter_speed.h"
#include "tools/bench/measure.h"
#include "tools/bench/resources.h"
#include "tools/bench/scaling.h"
#include "tools/bench/specialization.h"
#include "tools/bench/timing.h"

namespace umber::bench {
namespace {

constexpr const char* kUsage = R"(usage: umber_bench [FLAGS]
  --twins FOLDER   where the twins are (default: tests/reference)
  --filter TEXT    only the twins whose GLSL file's name contains TEXT
  --only TABLE     warm, process, first, variants, specialize, scaling, long, memory, cores, editing, size or interpreter
  --level LEVEL    only -O or only -O0
  --rounds N       samples for each median (default: 21 warm, fewer for the slow tables)
  --peer-runs N    how many of the 1,000 variants glslc builds (default: 40)
  --shrink N       divide the sizes of the generated programs by N
  --loop           only compile with Umber, N times over (default: 1000), for profiling
)";

constexpr double kMillisecond = 1e-3;

struct Settings {
    std::string folder = "tests/reference";
    std::string filter;
    std::string only;
    std::vector<bool> levels{true, false};  ///< Whether to optimise.
    std::optional<unsigned> rounds;
    unsigned peer_runs = 40;
    unsigned shrink = 1;
    bool loop = false;

    bool wants(std::string_view table) const { return only.empty() || only == table; }
};

std::optional<Settings> parse_flags(int argc, char** argv) {
    constexpr std::array<option, 9> kOptions{{{"twins", required_argument, nullptr, 't'},
                                              {"filter", required_argument, nullptr, 'f'},
                                              {"only", required_argument, nullptr, 'o'},
                                              {"level", required_argument, nullptr, 'O'},
                                              {"rounds", required_argument, nullptr, 'r'},
                                              {"peer-runs", required_argument, nullptr, 'p'},
                                              {"shrink", required_argument, nullptr, 's'},
                                              {"loop", no_argument, nullptr, 'l'}}};
    Settings settings;
    for (int flag = 0; (flag = getopt_long(argc, argv, "", kOptions.data(), nullptr)) != -1;) {
        const std::string value = optarg != nullptr ? optarg : "";
        switch (flag) {
            case 't': settings.folder = value; break;
            case 'f': settings.filter = value; break;
            case 'o': settings.only = value; break;
            case 'r': settings.rounds = static_cast<unsigned>(std::max(0, std::atoi(value.c_str()))); break;
            case 'p': settings.peer_runs = static_cast<unsigned>(std::max(1, std::atoi(value.c_str()))); break;
            case 's': settings.shrink = static_cast<unsigned>(std::max(1, std::atoi(value.c_str()))); break;
            case 'l': settings.loop = true; break;
            case 'O':
                if (value != "-O" && value != "-O0") return std::nullopt;
                settings.levels = {value == "-O"};
                break;
            default: return std::nullopt;
        }
    }
    constexpr std::array kTables{"warm", "process", "first", "variants", "specialize", "scaling",
                                 "long", "memory",  "cores", "editing",  "size",       "interpreter"};
    const bool wants_a_table = std::ranges::any_of(kTables, [&](const char* table) { return settings.wants(table); });
    if (optind != argc || settings.rounds == 0U || !wants_a_table) return std::nullopt;
    return settings;
}

void print(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
}

/// How a table shows a pair of figures and compares them.
struct Columns {
    double unit;
    int decimals;
    const char* comparison;
    double (*compare)(const Pair&);
};

constexpr Columns kTimes{kMillisecond, 2, "Times faster", [](const Pair& pair) { return pair.peer / pair.umber; }};
constexpr Columns kCounts{1, 0, "Times as many", [](const Pair& pair) { return pair.umber / pair.peer; }};
constexpr Columns kMegabytes{1, 1, "Times as much", kCounts.compare};
constexpr Columns kRemoved{1, 0, "Removed (%)", [](const Pair& pair) { return 100 * (1 - pair.peer / pair.umber); }};

struct Table {
    std::string title;
    std::string peer;
    Columns columns = kTimes;
};

void print_table(const Table& table, const std::vector<Twin>& twins, const std::function<Pair(const Twin&)>& measure) {
    const Columns& columns = table.columns;
    auto print_row = [&](const std::string& name, const Pair& pair) {
        print(format("| {0} | {1:.{4}f} | {2:.{4}f} | {3:.2f} |", name, pair.umber / columns.unit,
                     pair.peer / columns.unit, columns.compare(pair), columns.decimals));
    };
    print(format("### {}\n\n| Shader | Umber | {} | {} |\n|---|--:|--:|--:|", table.title, table.peer,
                 columns.comparison));

    const auto count = static_cast<double>(twins.size());
    Pair mean{1, 1};
    Pair worst;
    std::string worst_name;
    for (const Twin& twin : twins) {
        const Pair pair = measure(twin);
        print_row(twin.name, pair);
        mean = {mean.umber * std::pow(pair.umber, 1 / count), mean.peer * std::pow(pair.peer, 1 / count)};
        if (worst_name.empty() || pair.umber / pair.peer > worst.umber / worst.peer) {
            worst = pair;
            worst_name = twin.name;
        }
    }
    print_row("**Geometric mean**", mean);
    print_row(format("**Worst:** {}", worst_name), worst);
    print("");
}

void print_times(const Settings& settings, const std::vector<Twin>& twins, bool optimize) {
    const std::string level = optimize ? "-O" : "-O0";
    if (settings.wants("warm")) {
        print_table({format("Warm, in process, `{}` (ms)", level), optimize ? "glslang + spirv-opt -O" : "glslang"},
                    twins, [&](const Twin& twin) { return time_warm(twin, optimize, settings.rounds.value_or(21)); });
    }
    if (settings.wants("process")) {
        const std::string umber = programs_folder() + "umber";
        print_table({format("Whole process, `{}` (ms)", level), "glslc " + level}, twins, [&](const Twin& twin) {
            return time_processes(twin, optimize, settings.rounds.value_or(5), umber);
        });
        const Pair small = time_small_process(optimize, settings.rounds.value_or(101), umber);
        print(format("A small shader takes {:.2f} ms and an empty process {:.2f} ms: {:.2f} times as long.\n",
                     small.umber / kMillisecond, small.peer / kMillisecond, small.umber / small.peer));
    }
}

void print_interpreter_speeds(const std::vector<Kernel>& kernels, unsigned rounds) {
    constexpr std::array kSubgroupSizes{4U, 32U, 64U};
    // A shorter job's time is mostly that of setting it up.
    constexpr uint64_t kLeastInstructions = 100'000;
    print("### The interpreter with all checks on (millions of invocation-instructions a second)\n");
    print("| Kernel | Instructions | Subgroups of 4 | Of 32 | Of 64 | Time at 64 (ms) |\n|---|--:|--:|--:|--:|--:|");
    std::array<double, kSubgroupSizes.size()> worst{INFINITY, INFINITY, INFINITY};
    for (const Kernel& kernel : kernels) {
        std::string cells;
        Interpretation run;
        for (size_t column = 0; column < worst.size(); ++column) {
            run = time_interpreter(kernel, kSubgroupSizes[column], rounds);
            if (run.instructions == 0) break;
            const double speed = static_cast<double>(run.instructions) / run.seconds / 1e6;
            if (run.instructions >= kLeastInstructions) worst[column] = std::min(worst[column], speed);
            cells += format(" {:.0f} |", speed);
        }
        if (run.instructions == 0) {
            print(format("| {} | Faults on random inputs | | | | |", kernel.name));
            continue;
        }
        print(format("| {} | {} |{} {:.2f} |", kernel.name, run.instructions, cells, run.seconds / kMillisecond));
    }
    print(format("| **Worst** | {} or more | {:.0f} | {:.0f} | {:.0f} | |\n", kLeastInstructions, worst[0], worst[1],
                 worst[2]));
}

void run(const Settings& settings) {
    const std::vector<Twin> twins = find_twins(settings.folder, settings.filter);
    if (twins.empty()) throw std::runtime_error("no twin matches");
    if (settings.loop) return loop_umber(twins, settings.levels.front(), settings.rounds.value_or(1000));
    for (const bool optimize : settings.levels) print_times(settings, twins, optimize);
    if (const std::vector<Twin> variants = specializations_of(twins);
        settings.wants("specialize") && !variants.empty()) {
        print_table({"Specialising from IR (ms)", "Compiling it warm"}, variants,
                    [&](const Twin& twin) { return time_specializing(twin, settings.rounds.value_or(21)); });
    }
    // These have shaders of their own, so a filter leaves them out.
    if (settings.wants("first") && settings.filter.empty())
        print(first_shader_table(programs_folder(), settings.rounds.value_or(101)));
    if (settings.wants("variants") && settings.filter.empty())
        print(variants_table(programs_folder(), settings.rounds.value_or(3), settings.peer_runs));
    if (settings.wants("scaling") && settings.filter.empty())
        print(scaling_table(programs_folder(), settings.rounds.value_or(3), settings.shrink));
    if (settings.wants("long") && settings.filter.empty())
        print(long_function_table(programs_folder(), settings.rounds.value_or(3), settings.shrink));
    if (settings.wants("editing") && settings.filter.empty())
        print(editing_table(settings.rounds.value_or(21), settings.shrink));
    if (settings.wants("memory")) {
        print_table(
            {"Peak resident memory of `umber build -O` (MB)", "Umber on a tiny kernel", kMegabytes}, twins,
            [&](const Twin& twin) { return measure_memory(twin, settings.rounds.value_or(3), programs_folder()); });
    }
    if (settings.wants("cores"))
        print(cores_table(twins, settings.filter.empty(), settings.rounds.value_or(3), programs_folder()));
    if (settings.wants("size")) {
        print_table({"Instructions in function bodies, fully inlined", "glslang + spirv-opt -O", kCounts}, twins,
                    count_instructions);
        print_table({"What `spirv-opt -O` still removes from those instructions", "After spirv-opt -O", kRemoved},
                    twins, count_removable);
    }
    const std::vector<Kernel> kernels = kernels_among(twins, settings.filter);
    if (settings.wants("interpreter") && !kernels.empty())
        print_interpreter_speeds(kernels, settings.rounds.value_or(5));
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
        umber::bench::run(*settings);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
