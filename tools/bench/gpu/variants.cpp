#include "tools/bench/gpu/variants.h"

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <umber/umber.hpp>

#include "ir/support/format.h"
#include "tools/bench/peer.h"
#include "tools/bench/timing.h"

namespace umber::bench {
namespace {

/// `separator` is what the language puts between a constant's name and its value.
std::string read_with_constants(const std::string& path, const Workload& workload, std::string_view separator) {
    std::string source = read_file(path);
    for (const auto& [name, value] : workload.constants) {
        const std::string head = format(" {}{}", name, separator);
        const size_t found = source.find(head);
        if (found == source.npos) throw std::runtime_error(format("{} has no constant `{}`", path, name));
        const size_t digits = found + head.size();
        source.replace(digits, source.find_first_of(",;", digits) - digits, std::to_string(value));
    }
    return source;
}

std::vector<std::pair<std::string, std::string>> fields_in(const std::string& source) {
    constexpr std::string_view kSet = "//@ set ", kContinued = "//@  ", kEquals = " = ";
    std::vector<std::pair<std::string, std::string>> fields;
    std::istringstream lines(source);
    bool is_in_field = false;
    for (std::string line; std::getline(lines, line);) {
        if (is_in_field && line.starts_with(kContinued)) {
            fields.back().second += line.substr(kContinued.size());
            continue;
        }
        is_in_field = line.starts_with(kSet);
        if (!is_in_field) continue;
        const size_t equals = line.find(kEquals);
        fields.emplace_back(line.substr(kSet.size(), equals - kSet.size()), line.substr(equals + kEquals.size()));
    }
    return fields;
}

}  // namespace

Variants build_variants(const GpuKernel& kernel, const Workload& workload) {
    const std::string glsl_path = format("{}/{}.comp", kernel.folder, kernel.name);
    const std::string umber_path = format("{}/{}.umb", kernel.folder, kernel.name);
    const std::string source = read_with_constants(umber_path, workload, ": u32 = ");
    Variants variants{.fields = fields_in(source)};

    const peer::Words words =
        peer::optimize(peer::compile_glsl(glsl_path, read_with_constants(glsl_path, workload, " = ")));
    variants.all.push_back({"glsl", {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)}});

    const v1::Compiler compiler;
    for (const auto& [label, checks] : {std::pair("off", UMBER_CHECKS_OFF), std::pair("safe", UMBER_CHECKS_SAFE)}) {
        v1::Options options;
        options.flag(UMBER_FLAG_OPTIMIZE).flag(UMBER_FLAG_REFLECT).checks(checks);
        const v1::Result result = compiler.compile_text(umber_path, source, options);
        if (!result) throw std::runtime_error(std::string(result.log()));
        variants.all.push_back({label, std::string(result.bytes())});
        variants.reflection = result.reflection();
    }
    return variants;
}

void write_variants(const Variants& variants, const GpuKernel& kernel, const std::string& folder) {
    std::filesystem::create_directories(folder);
    for (const Variant& variant : variants.all) {
        const std::string path = format("{}/{}.{}.spv", folder, kernel.name, variant.label);
        if (!(std::ofstream(path, std::ios::binary) << variant.spirv)) throw std::runtime_error("cannot write " + path);
    }
}

void read_other_variants(Variants& variants, const GpuKernel& kernel, const std::string& folder) {
    const std::string prefix = format("{}.", kernel.name);
    const std::filesystem::directory_iterator files(folder);
    for (const std::filesystem::path& path : std::set<std::filesystem::path>(begin(files), end(files))) {
        const std::string stem = path.stem();
        if (path.extension() == ".spv" && stem.starts_with(prefix))
            variants.all.push_back({stem.substr(prefix.size()), read_file(path)});
    }
}

}  // namespace umber::bench
