#include "tools/bench/resources.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include "ir/support/format.h"
#include "tools/bench/cost.h"
#include "tools/bench/embedding.h"
#include "tools/bench/shapes.h"
#include "tools/bench/timing.h"

namespace umber::bench {

Pair measure_memory(const Twin& twin, unsigned rounds, const std::string& programs) {
    const ScratchFolder folder;
    Twin least;
    least.umber_path = folder / "least.umb";
    std::ofstream(least.umber_path) << long_function(1);
    const std::vector<Cost> costs = measure_costs(programs,
                                                  {build_command(programs + "umber", twin, true, folder / "out.spv"),
                                                   build_command(programs + "umber", least, true, folder / "out.spv")},
                                                  rounds);
    return {costs[0].megabytes, costs[1].megabytes};
}

std::string cores_table(const std::vector<Twin>& twins, bool with_variants, unsigned rounds,
                        const std::string& programs) {
    const ScratchFolder folder;
    std::string table =
        "### Two cores on a batch (ms)\n\n| Batch | `-j 1` | `-j 2` | Times faster |\n|---|--:|--:|--:|\n";
    double worst = INFINITY;
    const auto add_row = [&](const std::string& name, const Command& arguments) {
        const auto with_jobs = [&](const char* jobs) {
            Command command{programs + "umber", "build", "-j", jobs};
            command.insert(command.end(), arguments.begin(), arguments.end());
            return command;
        };
        const std::vector<Cost> costs = measure_costs(programs, {with_jobs("1"), with_jobs("2")}, rounds);
        const double ratio = costs[0].seconds / costs[1].seconds;
        worst = std::min(worst, ratio);
        table += format("| {} | {:.1f} | {:.1f} | {:.2f} |\n", name, 1000 * costs[0].seconds, 1000 * costs[1].seconds,
                        ratio);
    };

    std::set<std::string> files;
    for (const Twin& twin : twins) files.insert(twin.umber_path);
    Command batch{"--out-dir", folder / "twins"};
    batch.insert(batch.end(), files.begin(), files.end());
    add_row(format("The twins' {} files, into a folder", files.size()), batch);
    if (with_variants) {
        add_row("The variants, into a header",
                {"--variants", format("{}.toml", kVariantsStem), "-o", folder / "all.h"});
    }
    return table + format("| **Worst** | | | {:.2f} |\n", worst);
}

}  // namespace umber::bench
