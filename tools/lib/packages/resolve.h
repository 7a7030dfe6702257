#pragma once

#include "frontend/frontend.h"

namespace umber::packages {

inline constexpr uint32_t kMaxPackages = 1024;
inline constexpr uint64_t kMaxManifestBytes = uint64_t{256} << 10;

struct FileLog {
    std::vector<std::string>& read;
    std::vector<std::string>& missing;
};

/// The program that `path` starts, then every package that it reaches through the nearest `umber.toml` at or above its
/// folder. After errors the result is of no use.
std::vector<frontend::Package> resolve(const std::string& path, SourceMap& sources, Diagnostics& diagnostics,
                                       FileLog files);

}  // namespace umber::packages
