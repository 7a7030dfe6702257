#pragma once

#include <cstdint>
#include <vector>

#include "backends/cross/options.h"

namespace umber {

/// Those that can be asked for, as `cross::Options` spells them.
inline std::vector<uint32_t> versions_of(cross::Language language) {
    switch (language) {
        case cross::Language::Glsl: return {410, 420, 430, 440, 450, 460};
        case cross::Language::GlslEs: return {300, 310, 320};
        case cross::Language::GlslVulkan: return {450, 460};
        case cross::Language::Hlsl: return {50, 51, 60, 61, 62, 63, 64, 65, 66, 67};
        case cross::Language::Msl: return {20, 21, 22, 23, 24, 30};
    }
    return {};
}

}  // namespace umber
