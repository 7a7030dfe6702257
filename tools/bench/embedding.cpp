#include "tools/bench/embedding.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "ir/support/format.h"
#include "tools/bench/timing.h"

namespace umber::bench {
namespace {

std::vector<std::string> peer_command(const nlohmann::json& variant, const std::string& output) {
    std::vector<std::string> words{"glslc", "--target-env=vulkan1.1", "-O", format("{}.frag", kVariantsStem), "-o",
                                   output};
    for (const auto& item : variant["values"].items()) {
        const std::string value = item.value();
        words.push_back(format("-D{}={}", item.key(), value == "true" ? "1" : value == "false" ? "0" : value));
    }
    return words;
}

}  // namespace

std::string first_shader_table(const std::string& programs, unsigned rounds) {
    const ScratchFolder folder;
    const std::string report = folder / "report";
    std::vector<double> empty(rounds), whole(rounds), inside(rounds);
    long faults = 0;
    long faults_before = 0;
    for (unsigned i = 0; i < rounds; ++i) {
        empty[i] = time_command({"true"});
        whole[i] = time_command({programs + "umber_first_shader"}, report);
        std::ifstream(report) >> inside[i] >> faults >> faults_before;
    }
    const auto row = [&](std::string_view name, const std::vector<double>& times, const std::string& count) {
        return format("| {} | {:.2f} | {:.2f} | {} |\n", name, 1000 * median(times), median(times) / median(empty),
                      count);
    };
    return "### A first shader in a fresh process\n\n| | ms | Empty processes | Page faults |\n|---|--:|--:|--:|\n" +
           row("An empty process", empty, "") +
           row("Creating a compiler and compiling", inside, std::to_string(faults)) +
           row("The whole host, from start to end", whole, std::to_string(faults_before + faults));
}

std::string variants_table(const std::string& programs, unsigned rounds, unsigned peer_runs) {
    const ScratchFolder folder;
    const auto time_umber = [&](const std::vector<std::string>& flags) {
        std::vector<std::string> words{programs + "umber", "build", "--variants", format("{}.toml", kVariantsStem)};
        words.insert(words.end(), flags.begin(), flags.end());
        std::vector<double> samples(rounds);
        for (double& sample : samples) sample = time_command(words);
        return median(samples);
    };
    const double into_folder = time_umber({"--out-dir", folder / "all"});
    const nlohmann::json index = nlohmann::json::parse(std::ifstream(folder / "all/material.json"));
    const nlohmann::json& variants = index["variants"];

    const size_t runs = std::min<size_t>(peer_runs, variants.size());
    double peer = 0;
    // The stride has no factor in common with the length of any axis, so every option takes all its values.
    for (size_t i = 0; i < runs; ++i)
        peer += time_command(peer_command(variants[i * 617 % variants.size()], folder / "a.spv"));
    peer *= static_cast<double>(variants.size()) / static_cast<double>(runs);

    const auto row = [&](std::string_view name, double time) {
        return format("| {} | {:.2f} | {:.0f} |\n", name, time, peer / time);
    };
    return format("### {} variants, which are {} modules\n\n| | Seconds | Times faster |\n|---|--:|--:|\n",
                  variants.size(), index["modules"].size()) +
           row(format("`glslc -O` for each in turn, from {} runs", runs), peer) +
           row("Into a header, on one thread", time_umber({"-o", folder / "all.h", "-j", "1"})) +
           row("Into a header, on every processor", time_umber({"-o", folder / "all.h"})) +
           row("Into a folder, on every processor", into_folder);
}

}  // namespace umber::bench
