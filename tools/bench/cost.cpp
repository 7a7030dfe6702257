#include "tools/bench/cost.h"

#include <fstream>
#include <stdexcept>

#include "tools/bench/timing.h"

namespace umber::bench {
namespace {

Cost measure_cost(const std::string& programs, Command command) {
    const ScratchFolder folder;
    const std::string report = folder / "report";
    command.insert(command.begin(), programs + "umber_peak_memory");
    time_command(command, report);
    double time = 0;
    double kibibytes = 0;
    if (!(std::ifstream(report) >> time >> kibibytes)) throw std::runtime_error("cannot measure " + command[1]);
    return {time, kibibytes * 1024 / 1e6};
}

}  // namespace

std::vector<Cost> measure_costs(const std::string& programs, const std::vector<Command>& commands, unsigned rounds) {
    std::vector<std::vector<double>> times(commands.size()), peaks(commands.size());
    for (unsigned round = 0; round < rounds; ++round) {
        for (size_t i = 0; i < commands.size(); ++i) {
            const Cost cost = measure_cost(programs, commands[i]);
            times[i].push_back(cost.seconds);
            peaks[i].push_back(cost.megabytes);
        }
    }
    std::vector<Cost> costs(commands.size());
    for (size_t i = 0; i < commands.size(); ++i) costs[i] = {median(times[i]), median(peaks[i])};
    return costs;
}

}  // namespace umber::bench
