#include "tools/fuzz/differential/settings.h"

#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <sstream>

#include "tools/fuzz/differential/rustc.h"

namespace umber::fuzz {
namespace {

constexpr const char* kUsage = R"(usage: umber_differential [FLAGS]
  --first SEED       the first program (default: 0)
  --count N          how many programs (default: 100)
  --routes A,B,...   of rustc, cpu, cpu-O, cpu-safe, cpu-baked, vulkan-O0, vulkan-O, vulkan-safe, glsl-O0, glsl-O and
                     glsl-es (default: all but those through GLSL, and rustc only if it is installed)
  --no-layers        run without the validation layers
  --save FILE        write each program's result
  --compare FILE     also compare with the results that --save wrote
  --findings FOLDER  where the source of each disagreement goes (default: build-findings)
  --shrink           cut each such program down first
  --print            only print the programs
)";

bool parse_number(const std::string& text, uint64_t& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && *end == '\0';
}

bool parse_routes(const std::string& text, std::set<Route>& routes) {
    std::istringstream names(text);
    for (std::string name; std::getline(names, name, ',');) {
        const auto* found = std::find(kRouteNames.begin(), kRouteNames.end(), name);
        if (found == kRouteNames.end() || name == name_of(Route::Saved)) return false;
        routes.insert(static_cast<Route>(found - kRouteNames.begin()));
    }
    return !routes.empty();
}

bool apply_flag(int flag, const std::string& value, Settings& settings) {
    switch (flag) {
        case 'f': return parse_number(value, settings.first);
        case 'n': return parse_number(value, settings.count) && settings.count > 0;
        case 'r': return parse_routes(value, settings.routes);
        case 'l': settings.use_layers = false; return true;
        case 's': settings.save_path = value; return true;
        case 'c': settings.compare_path = value; return true;
        case 'o': settings.findings_folder = value; return true;
        case 'k': settings.shrinks = true; return true;
        case 'p': settings.only_prints = true; return true;
        default: return false;
    }
}

}  // namespace

std::optional<Settings> parse_flags(int argc, char** argv) {
    constexpr std::array<option, 10> kOptions{{{"first", required_argument, nullptr, 'f'},
                                               {"count", required_argument, nullptr, 'n'},
                                               {"routes", required_argument, nullptr, 'r'},
                                               {"no-layers", no_argument, nullptr, 'l'},
                                               {"save", required_argument, nullptr, 's'},
                                               {"compare", required_argument, nullptr, 'c'},
                                               {"findings", required_argument, nullptr, 'o'},
                                               {"shrink", no_argument, nullptr, 'k'},
                                               {"print", no_argument, nullptr, 'p'}}};
    Settings settings;
    bool is_valid = true;
    for (int flag = 0; is_valid && (flag = getopt_long(argc, argv, "", kOptions.data(), nullptr)) != -1;) {
        is_valid = apply_flag(flag, optarg != nullptr ? optarg : "", settings);
    }
    if (!is_valid || optind != argc) {
        std::fputs(kUsage, stderr);
        return std::nullopt;
    }
    if (settings.routes.empty()) {
        settings.routes = {Route::Cpu,
                           Route::CpuOptimized,
                           Route::CpuSafe,
                           Route::CpuSpecialized,
                           Route::VulkanUnoptimized,
                           Route::VulkanOptimized,
                           Route::VulkanSafe};
        if (has_rustc()) settings.routes.insert(Route::Rustc);
    }
    return settings;
}

}  // namespace umber::fuzz
