#include "backends/cross/glsl_helpers.h"

#include <array>

namespace umber::cross {
namespace {

enum class Need : uint8_t { Always, InEs300 };

struct Helper {
    std::string_view name;
    Need need;
    std::array<std::string_view, 2> callees;  ///< Each stands earlier in the table.
    /// `$T` is the type. If that is unsigned, `$I` is the signed one and `$H` half its width.
    std::string_view text;
};

constexpr Helper kHelpers[] = {
    // GLSL's own are undefined for NaN.
    {"min_num", Need::Always, {}, "$T min_num($T a, $T b) { return mix(mix(min(a, b), a, isnan(b)), b, isnan(a)); }"},
    {"max_num", Need::Always, {}, "$T max_num($T a, $T b) { return mix(mix(max(a, b), a, isnan(b)), b, isnan(a)); }"},
    {"clamp_num",
     Need::Always,
     {"min_num", "max_num"},
     "$T clamp_num($T x, $T low, $T high) { return min_num(max_num(x, low), high); }"},

    {"bitCount", Need::InEs300, {}, R"($I bitCount($T x)
{
    x -= (x >> 1u) & 0x55555555u;
    x = (x & 0x33333333u) + ((x >> 2u) & 0x33333333u);
    return $I((((x + (x >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u);
})"},
    {"findMSB", Need::InEs300, {"bitCount"}, R"($I findMSB($T x)
{
    for (uint shift = 1u; shift < 32u; shift *= 2u) x |= x >> shift;
    return bitCount(x) - 1;
})"},
    {"findLSB", Need::InEs300, {"findMSB"}, "$I findLSB($T x) { return findMSB(x & (~x + 1u)); }"},
    {"bitfieldReverse", Need::InEs300, {}, R"($T bitfieldReverse($T x)
{
    x = ((x >> 1u) & 0x55555555u) | ((x & 0x55555555u) << 1u);
    x = ((x >> 2u) & 0x33333333u) | ((x & 0x33333333u) << 2u);
    x = ((x >> 4u) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4u);
    x = ((x >> 8u) & 0x00ff00ffu) | ((x & 0x00ff00ffu) << 8u);
    return (x >> 16u) | (x << 16u);
})"},
    // `umulExtended` is missing for 64 bits and in ES 3.0, and Mesa gets it wrong for a factor of 1.
    {"mul_high", Need::Always, {}, R"($T mul_high($T a, $T b)
{
    const $T low = ($T(1u) << $H) - $T(1u);
    $T first = (a >> $H) * (b & low) + (((a & low) * (b & low)) >> $H);
    $T second = (a & low) * (b >> $H) + (first & low);
    return (a >> $H) * (b >> $H) + (first >> $H) + (second >> $H);
})"},
    {"signed_mul_high", Need::Always, {"mul_high"}, R"($I signed_mul_high($I a, $I b)
{
    return $I(mul_high($T(a), $T(b))) - ((a >> (2 * $H - 1)) & b) - ((b >> (2 * $H - 1)) & a);
})"},
    // For doubles, Mesa's `roundEven` adds a half, which itself rounds.
    {"round_even", Need::Always, {}, R"($T round_even($T x)
{
    $T whole = trunc(x), rest = abs(x - whole);
    $T away = max(1.0 - step(rest, $T(0.5)), step($T(0.5), rest) * 2.0 * fract(0.5 * whole));
    return mix(whole + sign(x) * away, x, isinf(x));
})"},
    {"packUnorm4x8", Need::InEs300, {}, R"(uint packUnorm4x8(vec4 v)
{
    uvec4 bytes = uvec4(roundEven(clamp(v, 0.0, 1.0) * 255.0));
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
})"},
    {"packSnorm4x8", Need::InEs300, {}, R"(uint packSnorm4x8(vec4 v)
{
    uvec4 bytes = uvec4(ivec4(roundEven(clamp(v, -1.0, 1.0) * 127.0))) & 255u;
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
})"},
    {"unpackUnorm4x8",
     Need::InEs300,
     {},
     "vec4 unpackUnorm4x8(uint x) { return vec4((uvec4(x) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0; }"},
    {"unpackSnorm4x8",
     Need::InEs300,
     {},
     "vec4 unpackSnorm4x8(uint x) { return max(vec4((ivec4(x) << ivec4(24, 16, 8, 0)) >> 24) / 127.0, -1.0); }"},

    // In ES these builtins give a `lowp int`, and an expression that uses one would have only as many bits.
    {"count_ones", Need::Always, {"bitCount"}, "$T count_ones($T x) { $I count = bitCount(x); return $T(count); }"},
    {"lowest_bit", Need::Always, {"findLSB"}, "$T lowest_bit($T x) { $I bit = findLSB(x); return $T(bit); }"},
    {"highest_bit", Need::Always, {"findMSB"}, "$T highest_bit($T x) { $I bit = findMSB(x); return $T(bit); }"},
};

}  // namespace

void GlslHelpers::require(std::string_view name, const std::string& type) {
    for (size_t row = 0; row < std::size(kHelpers); ++row) {
        const Helper& helper = kHelpers[row];
        if (helper.name != name || (helper.need == Need::InEs300 && es_version_ != 300)) continue;
        if (!required_.emplace(row, type).second) return;
        for (const std::string_view callee : helper.callees) require(callee, type);
    }
}

std::string GlslHelpers::definitions() const {
    std::string text;
    for (const auto& [row, type] : required_) {
        const std::string_view pattern = kHelpers[row].text;
        for (size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] != '$') {
                text += pattern[at];
            } else if (pattern[++at] == 'T') {
                text += type;
            } else if (pattern[at] == 'H') {
                text += type.find("64") != type.npos ? "32" : "16";
            } else {
                text += (type.starts_with("uint") ? "" : "i") + type.substr(1);
            }
        }
        text += '\n';
    }
    return text.empty() ? text : text + '\n';
}

}  // namespace umber::cross
