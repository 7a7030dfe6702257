// `umber.toml`, which docs/packages.md describes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"

namespace umber::packages {

inline constexpr std::string_view kManifestName = "umber.toml";
inline constexpr int64_t kManifestFormat = 1;

/// A string in a manifest, and where it stands. One that was left out is empty and has no span.
struct Text {
    std::string value;
    Span span;
};

struct Dependency {
    Text name;
    Text path;  ///< Relative to the manifest, or with `git`, to the repository's top.
    Text git;
    Text revision;  ///< A full commit hash in lower case.
};

struct Manifest {
    Text name;
    Text root;
    std::vector<Dependency> dependencies;  ///< In the file's order.
};

/// Gives nothing after reporting errors.
std::optional<Manifest> parse_manifest(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace umber::packages
