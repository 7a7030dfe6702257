#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "tools/fuzz/differential/outcome.h"

namespace umber::fuzz {

struct Settings {
    uint64_t first = 0;
    uint64_t count = 100;
    std::set<Route> routes;
    bool use_layers = true;
    std::string save_path;
    std::string compare_path;
    std::string findings_folder = "build-findings";
    bool shrinks = false;
    bool only_prints = false;
};

/// Prints the usage if the flags make no sense.
std::optional<Settings> parse_flags(int argc, char** argv);

}  // namespace umber::fuzz
