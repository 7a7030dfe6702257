#include "tools/lib/load_spirv.h"

#include <algorithm>
#include <cstring>

#include "backends/cross/read_kernels.h"
#include "tools/lib/large_stack.h"
#include "tools/lib/spirv_tools.h"

namespace umber {
namespace {

/// The oldest that the launcher has and that takes this version of SPIR-V.
Environment environment_for(uint32_t version) {
    if (version <= 0x10300) return Environment::Vulkan1_1;
    return version <= 0x10500 ? Environment::Vulkan1_2 : Environment::Vulkan1_3;
}

Output load(std::string_view bytes) {
    constexpr std::string_view kMagic = "\x03\x02\x23\x07";
    constexpr size_t kHeaderBytes = 20;
    if (!bytes.starts_with(kMagic)) throw std::runtime_error("it is not little-endian SPIR-V");
    if (bytes.size() < kHeaderBytes || bytes.size() % 4 != 0) throw std::runtime_error("it is cut short");
    spirv::Binary binary{.words = std::vector<uint32_t>(bytes.size() / 4)};
    std::memcpy(binary.words.data(), bytes.data(), bytes.size());
    binary.environment = environment_for(binary.words[1]);

    // Nothing in a module says that it needs these, so only validating again can tell.
    std::string violation = find_violation(binary);
    for (const spirv::Feature feature : {spirv::Feature::ScalarLayout, spirv::Feature::LocalSizeId}) {
        if (violation.empty()) break;
        binary.features.push_back(feature);
        violation = find_violation(binary);
    }
    if (!violation.empty()) throw std::runtime_error("it is invalid: " + violation.substr(0, violation.find('\n')));

    cross::Kernels kernels = cross::read_kernels(binary.words);
    kernels.features.insert(kernels.features.end(), binary.features.begin(), binary.features.end());
    return {.words = std::move(binary.words),
            .environment = binary.environment,
            .features = std::move(kernels.features),
            .entry_points = std::move(kernels.entry_points)};
}

}  // namespace

LoadedSpirv load_spirv(std::string_view bytes) noexcept {
    LoadedSpirv loaded;
    try {
        try {
            LargeStacks().run([&] { loaded.program.outputs.push_back(load(bytes)); });
        } catch (const std::runtime_error& error) {
            loaded = {CompileResult{.status = Status::BadRequest}, error.what()};
        } catch (const std::logic_error& error) {
            loaded = {CompileResult{.status = Status::BadRequest}, error.what()};
        }
    } catch (...) {
        loaded = {CompileResult{.status = Status::OutOfMemory}, "out of memory"};
    }
    return loaded;
}

}  // namespace umber
