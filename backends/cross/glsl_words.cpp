#include "backends/cross/glsl_words.h"

#include <algorithm>
#include <initializer_list>

namespace umber::cross {
namespace {

/// Each has a space on both sides.
constexpr std::string_view kWords =
    // Keywords, and the words that are kept for later.
    " active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue"
    " default defined demote discard do double else enum extern external false filter fixed flat float for goto half"
    " highp if in inline inout input int interface invariant layout long lowp main mediump namespace noinline"
    " nonprivate noperspective out output packed partition patch precise precision public readonly resource restrict"
    " return row_major sample shared short sizeof smooth static struct subroutine superp switch template this true"
    " typedef uint uniform union unsigned using varying void volatile while writeonly devicecoherent"
    " queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent VULKAN"
    // Functions.
    " abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh barrier bitCount"
    " ceil clamp controlBarrier cos cosh cross degrees determinant distance dot equal exp exp2 faceforward findLSB"
    " findMSB floor fma fract frexp ftransform greaterThan greaterThanEqual groupMemoryBarrier imulExtended inverse"
    " inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2 matrixCompMult max min mix mod modf noise"
    " noise1 noise2 noise3 noise4 normalize not notEqual outerProduct pow radians reflect refract round roundEven sign"
    " sin sinh smoothstep sqrt step tan tanh transpose trunc uaddCarry umulExtended usubBorrow"
    // See glsl_helpers.cpp.
    " min_num max_num clamp_num count_ones lowest_bit highest_bit mul_high signed_mul_high round_even ";

/// These are reserved before a digit or a capital: `vec3`, `sampler2DShadow`, `textureLod`.
constexpr std::string_view kStems =
    " vec ivec uvec bvec dvec hvec fvec mat dmat sampler isampler usampler texture itexture utexture image iimage"
    " uimage shadow subpass isubpass usubpass texel atomic bitfield memory subgroup pack unpack float int uint double"
    " half d fwidth interpolate nonuniform ";

bool is_lower_case(char c) { return c >= 'a' && c <= 'z'; }

/// Such as `u16vec3` and `f16mat4`.
bool is_sized_type(std::string_view name) {
    const size_t rest = name.find_first_not_of("0123456789", 1);
    return rest != name.npos && rest > 1 && (name.substr(rest).starts_with("vec") || name.substr(rest, 3) == "mat");
}

}  // namespace

bool is_listed(std::string_view list, std::string_view word) {
    for (size_t at = list.find(word); at != list.npos; at = list.find(word, at + 1)) {
        if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
    }
    return false;
}

bool is_glsl_word(std::string_view name) {
    if (name.empty()) return false;
    // `_block` ends the names of blocks.
    if (is_listed(kWords, name) || is_sized_type(name) || name.ends_with("_block")) return true;
    const std::string_view stem(name.begin(), std::ranges::find_if_not(name, is_lower_case));
    const std::string_view rest = name.substr(stem.size());
    if (stem.empty() || rest.starts_with('_') || !is_listed(kStems, stem)) return false;
    if (stem == "d") return rest.starts_with("Fd");
    return !rest.empty() || stem == "sampler" || stem == "texture" || stem == "fwidth";
}

bool has_reserved_prefix(std::string_view name) {
    const std::initializer_list<std::string_view> prefixes{"gl_", "GL_", "webgl_", "spv", "SPIRV_", "varying_"};
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace umber::cross
