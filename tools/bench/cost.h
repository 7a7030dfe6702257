// The time and peak memory of whole commands.
#pragma once

#include <string>
#include <vector>

namespace umber::bench {

using Command = std::vector<std::string>;

struct Cost {
    double seconds = 0;
    double megabytes = 0;  ///< Peak resident memory, in millions of bytes.
};

/// The medians of `rounds` for each command. They take turns, and must print nothing to their standard output.
/// `programs` is the folder that holds `umber_peak_memory`.
std::vector<Cost> measure_costs(const std::string& programs, const std::vector<Command>& commands, unsigned rounds);

}  // namespace umber::bench
