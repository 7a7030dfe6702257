#include "frontend/sema/suggest.h"

#include <algorithm>
#include <string>
#include <vector>

namespace umber::sema {
namespace {

struct ForeignName {
    std::string_view names;  ///< Between spaces.
    std::string_view umber;  ///< A name to put in their place, or, if it has a space, advice.
};

constexpr ForeignName kForeignNames[] = {
    {"float", "f32"},
    {"double", "f64"},
    {"half float16_t min16float", "f16"},
    {"int int32_t", "i32"},
    {"uint uint32_t unsigned dword", "u32"},
    {"uint8_t uchar", "u8"},
    {"uint16_t ushort", "u16"},
    {"uint64_t ulong", "u64"},
    {"int64_t long", "i64"},
    {"Vec3A", "vec3"},
    {"lerp", "mix"},
    {"frac", "fract_floor"},
    {"rsqrt inversesqrt inverseSqrt", "inverse_sqrt"},
    {"dFdx dpdx", "ddx"},
    {"dFdy dpdy", "ddy"},
    {"mad fma", "mul_add"},
    {"roundEven", "round_ties_even"},
    {"radians", "to_radians"},
    {"degrees", "to_degrees"},
    {"isnan", "is_nan"},
    {"isinf", "is_infinite"},
    {"bitCount countbits countOneBits", "count_ones"},
    {"bitfieldReverse reversebits", "reverse_bits"},
    {"floatBitsToUint asuint", "to_bits"},
    {"uintBitsToFloat asfloat", "f32::from_bits"},
    {"GroupMemoryBarrierWithGroupSync workgroupBarrier __syncthreads", "workgroup_barrier"},
    {"AllMemoryBarrierWithGroupSync memoryBarrier storageBarrier", "barrier"},
    {"sampler2D", "Sampled<Texture2d>"},
    {"samplerCube", "Sampled<TextureCube>"},
    {"Texture2D texture2D texture_2d", "Texture2d"},
    {"SamplerState", "Sampler"},
    {"image2D RWTexture2D", "Image2d<Rgba8>"},
    {"ConstantBuffer", "Uniform"},
    {"void", "a function without a result leaves out `->`; the empty type is `()`"},
    {"mul", "`*` multiplies matrices and vectors: `matrix * vector`"},
    {"fmod", "`a % b` is the remainder with the dividend's sign; GLSL's `mod` is `mod_floor`"},
    {"texture textureSample tex2D", "sampling is a method: `albedo.sample(sampler, uv)`"},
    {"textureLod textureSampleLevel", "sampling is a method: `albedo.sample_level(sampler, uv, level)`"},
    {"texelFetch imageLoad textureLoad", "loading is a method: `image.load(xy)`, or `texture.load(xy, level)`"},
    {"imageStore textureStore", "storing is a method: `image.store(xy, texel)`"},
    {"atomicAdd InterlockedAdd", "declare the counter as `Atomic<u32>` and call `counter.fetch_add(n)`"},
    {"lessThan greaterThan lessThanEqual greaterThanEqual", "lanes are compared by `a.cmp_lt(b)`, `a.cmp_ge(b)`, ..."},
    {"StructuredBuffer RWStructuredBuffer", "a storage buffer is a parameter of type `&[T]` or `&mut [T]`"},
    {"gl_Position SV_Position", "return the position from the vertex shader, in a field marked `#[position]`"},
    {"gl_FragColor SV_Target", "return the colour from the fragment shader"},
    {"gl_FragDepth SV_Depth", "return the depth in a field marked `#[frag_depth]`"},
    {"gl_FragCoord", "take it as a parameter: `#[frag_coord] coord: vec4`"},
    {"gl_FrontFacing", "take it as a parameter: `#[front_facing] front: bool`"},
    {"gl_VertexIndex gl_VertexID SV_VertexID", "take it as a parameter: `#[vertex_index] index: u32`"},
    {"gl_InstanceIndex gl_InstanceID SV_InstanceID", "take it as a parameter: `#[instance_index] instance: u32`"},
    {"gl_GlobalInvocationID SV_DispatchThreadID", "take it as a parameter: `#[global_id] id: uvec3`"},
    {"gl_LocalInvocationID SV_GroupThreadID threadIdx", "take it as a parameter: `#[local_id] local: uvec3`"},
    {"gl_LocalInvocationIndex SV_GroupIndex", "take it as a parameter: `#[local_index] lane: u32`"},
    {"gl_WorkGroupID SV_GroupID blockIdx", "take it as a parameter: `#[group_id] group: uvec3`"},
    {"gl_NumWorkGroups gridDim", "take it as a parameter: `#[num_groups] groups: uvec3`"},
    {"gl_WorkGroupSize blockDim", "workgroup_size()"},
    {"Box Rc Arc", "Umber has no heap: hold the value itself, or a view `&T` of it"},
    {"Vec VecDeque HashMap HashSet BTreeMap collect to_vec",
     "Umber has no heap: use an array `[T; N]` or a slice `&[T]`"},
    {"String str format to_string", "Umber has no strings, except as the message of `assert!` and `panic!`"},
    {"char", "Umber has no characters: use `u8` or `u32`"},
    {"u128 i128", "Umber has no 128-bit integers: use a pair of `u64`"},
    {"Cell RefCell Mutex", "write through `&mut`, or share an `Atomic<T>`"},
    {"Drop", "Umber has no destructors, because every value is copied: call a method where the work should happen"},
    {"Wrapping", "integer arithmetic always wraps, so use the number itself"},
    {"Display Formatter write writeln", "Umber has no strings, so a type cannot say how it is formatted"},
    {"dbg eprint eprintln", "show values with `println!`"},
    {"glam", "vectors and matrices are built in, as `vec3` and `mat4`; quaternions are in `std::quat`"},
    {"AtomicU32", "Atomic<u32>"},
    {"AtomicI32", "Atomic<i32>"},
};

bool lists(std::string_view names, std::string_view name) {
    for (size_t start = 0; start < names.size();) {
        const size_t end = std::min(names.find(' ', start), names.size());
        if (names.substr(start, end - start) == name) return true;
        start = end + 1;
    }
    return false;
}

/// HLSL's `float3` and `float4x4`, WGSL's `vec3f` and glam's `Vec3`.
std::string foreign_vector(std::string_view name) {
    static constexpr std::pair<std::string_view, std::string_view> kStems[] = {
        {"float", ""}, {"int", "i"},  {"uint", "u"}, {"bool", "b"}, {"half", "h"}, {"double", "d"},
        {"Vec", ""},   {"IVec", "i"}, {"UVec", "u"}, {"BVec", "b"}, {"DVec", "d"}};
    const size_t digit = name.find_first_of("234");
    if (digit == std::string_view::npos) return {};
    const std::string_view stem = name.substr(0, digit), rest = name.substr(digit + 1);
    const char size = name[digit];
    if (stem == "Mat" && rest.empty()) return format("mat{}", size);
    if (stem == "float" && rest.size() == 2 && rest[0] == 'x') {
        return rest[1] == size ? format("mat{}", size) : format("mat{}x{}", rest[1], size);
    }
    if (stem == "vec" && (rest == "f" || rest == "i" || rest == "u" || rest == "h")) {
        return format("{}vec{}", rest == "f" ? "" : rest, size);
    }
    for (const auto& [foreign, prefix] : kStems) {
        if (stem == foreign && rest.empty()) return format("{}vec{}", prefix, size);
    }
    return {};
}

/// Without case or underscores, so that `packHalf2x16` is `pack_half2x16`.
std::string simplified(std::string_view name) {
    std::string letters;
    for (const char letter : name) {
        if (letter != '_') letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return letters;
}

/// Swapping two neighbours counts as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
    const size_t width = b.size() + 1;
    std::vector<size_t> cost((a.size() + 1) * width);
    for (size_t i = 0; i <= a.size(); ++i) {
        for (size_t j = 0; j <= b.size(); ++j) {
            size_t& here = cost[i * width + j] = i + j;
            if (i == 0 || j == 0) continue;
            here = std::min({cost[(i - 1) * width + j] + 1, cost[i * width + j - 1] + 1,
                             cost[(i - 1) * width + j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                here = std::min(here, cost[(i - 2) * width + j - 2] + 1);
            }
        }
    }
    return cost.back();
}

}  // namespace

void NearestName::consider(std::string_view candidate) {
    constexpr size_t kLongestName = 64;
    if (candidate.empty() || candidate == wanted_ || std::max(wanted_.size(), candidate.size()) > kLongestName) return;
    const size_t allowed = wanted_.size() / 3;
    if (candidate.size() > wanted_.size() + allowed + 2 || wanted_.size() > candidate.size() + allowed + 2) return;
    const size_t distance = edit_distance(simplified(wanted_), simplified(candidate));
    if (distance > allowed || distance >= distance_) return;
    nearest_ = candidate;
    distance_ = distance;
}

bool NearestName::advise(Diagnostic& diagnostic, Span span) const {
    std::string spelling = foreign_vector(wanted_);
    for (const ForeignName& foreign : kForeignNames) {
        if (lists(foreign.names, wanted_)) spelling = foreign.umber;
    }
    if (is_value_ && lists("f16 f32 f64 i32 u32", spelling))
        spelling = format("a conversion is written `x as {}`", spelling);
    if (spelling.find(' ') != std::string::npos) {
        diagnostic.help(spelling);
    } else if (!spelling.empty()) {
        diagnostic.suggest(format("Umber spells it `{}`", spelling), span, spelling);
    } else if (!nearest_.empty()) {
        diagnostic.suggest(format("did you mean `{}`?", nearest_), span, std::string(nearest_));
    }
    return !spelling.empty() || !nearest_.empty();
}

}  // namespace umber::sema
