// The table of features by target, and the search for the ones that an entry point uses.
#pragma once

#include <array>

#include "backends/cross/options.h"
#include "ir/module.h"

namespace umber::cross {

enum class Feature : uint8_t {
#define UMBER_TEXT_FEATURE(Name, ...) Name,
#include "backends/cross/features.def"
};

inline constexpr uint32_t kAll = 0;
inline constexpr uint32_t kNo = UINT32_MAX;

struct FeatureInfo {
    std::string_view text;
    std::array<uint32_t, 5> first_version;  ///< By `Language`.
};

inline constexpr FeatureInfo kFeatureTable[] = {
#define UMBER_TEXT_FEATURE(Name, text, ...) {text, {__VA_ARGS__}},
#include "backends/cross/features.def"
};

struct LanguageInfo {
    std::string_view target;  ///< As `--target` names it.
    std::string_view version_flag;
    uint32_t default_version;
};

inline constexpr LanguageInfo kLanguageTable[] = {{"glsl", "--glsl-version", 450},
                                                  {"glsl-es", "--glsl-version", 300},
                                                  {"glsl-vulkan", "--glsl-version", 450},
                                                  {"hlsl", "--shader-model", 60},
                                                  {"msl", "--msl-version", 21}};

constexpr const LanguageInfo& info(Language language) { return kLanguageTable[static_cast<size_t>(language)]; }

struct FeatureUse {
    Feature feature;
    Span span;
    Span call;  ///< If `span` is in the standard library, the user's call that leads there.
};

/// The first use of each feature.
std::vector<FeatureUse> find_features(const ir::Module& module, const ir::EntryPoint& entry);

}  // namespace umber::cross
