// A manifest of variants, which docs/variants.md describes.
#pragma once

#include <string>
#include <vector>

#include "tools/lib/compiler.h"

namespace umber::variants {

inline constexpr int64_t kManifestFormat = 1;
inline constexpr size_t kMostVariants = 100'000;

/// Something that varies.
struct Axis {
    enum class Kind : uint8_t { Entry, Generic, Option };

    Kind kind = Kind::Option;
    std::string name;
    std::vector<std::string> values;  ///< In source form.
};

struct Variant {
    std::string key;                ///< Such as `lit entry=fs SHADOWS=true`.
    std::vector<uint32_t> choices;  ///< The position of its value on each axis.
    std::string entry;
    std::vector<std::string> definitions;
    bool is_excluded = false;
};

struct Shader {
    std::string name;
    std::string source;  ///< From the current folder.
    std::vector<Axis> axes;
    /// Every combination, with the last axis changing fastest.
    std::vector<Variant> variants;
};

/// Gives none after adding errors to `report`, in the form that `options` ask for.
std::vector<Shader> read_manifest(const std::string& path, std::string bytes, const CompileOptions& options,
                                  CompileResult& report);

}  // namespace umber::variants
