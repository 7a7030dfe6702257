#include "backends/cross/reserved_words.h"

#include <algorithm>
#include <initializer_list>

#include "backends/cross/glsl_words.h"

namespace umber::cross {
namespace {

// In each list, every word has a space on both sides.
constexpr std::string_view kCppWords =
    " alignas alignof and and_eq auto bitand bitor catch char char8_t char16_t char32_t compl concept const_cast"
    " consteval constexpr constinit co_await co_return co_yield decltype delete dynamic_cast explicit export friend"
    " mutable new noexcept not_eq nullptr operator or or_eq private protected register reinterpret_cast requires signed"
    " static_assert static_cast thread_local throw try typeid typename typeof virtual wchar_t xor xor_eq NULL"
    " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t matrix vector"
    " atan2 fmod log10 rsqrt saturate select sincos ";

constexpr std::string_view kHlslWords =
    " AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer"
    " ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader InputPatch"
    " LineStream OutputPatch PixelShader PointStream RasterizerState RayDesc RayQuery RenderTargetView"
    " RaytracingAccelerationStructure SamplerComparisonState SamplerState StructuredBuffer SubpassInput SubpassInputMS"
    " TextureBuffer TriangleStream VertexShader BuiltInTriangleIntersectionAttributes Sampler Texture Technique Pass"
    " Matrix Vector String"
    " asm_fragment cbuffer column_major compile compile_fragment fxgroup globallycoherent groupshared indices line"
    " lineadj linear nointerpolation packoffset pass payload pixelfragment point primitives sampler_state snorm"
    " stateblock stateblock_state string tbuffer technique technique10 technique11 triangle triangleadj unorm"
    " vertexfragment vertices"
    // Functions.
    " abort asdouble asfloat asint asuint clip countbits ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine dst errorf"
    " f16tof32 f32tof16 firstbithigh firstbitlow frac isfinite lerp lit mad msad4 mul printf rcp reversebits"
    " AllMemoryBarrier AllMemoryBarrierWithGroupSync DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync"
    " GroupMemoryBarrier GroupMemoryBarrierWithGroupSync IsHelperLane NonUniformResourceIndex"
    // SPIRV-Cross's.
    " comp_main frag_main vert_main stage_input stage_output ";

constexpr std::string_view kHlslScalars =
    " bool int uint dword half float double min10float min16float min12int min16int min16uint int16_t int32_t int64_t"
    " uint16_t uint32_t uint64_t float16_t float32_t float64_t ";

constexpr std::string_view kMslWords =
    " kernel vertex fragment compute constant device thread threadgroup threadgroup_imageblock ray_data object_data"
    " metal simd std fast access array array_ref atomic vec packed_vec mem_flags memory_order component coord address"
    " bias level gradient2d gradient3d gradientcube min_lod_clamp compare_func mip_filter min_filter mag_filter"
    " border_color lod_clamp max_anisotropy enable_if is_integral numeric_limits ptrdiff_t intptr_t uintptr_t"
    " interpolant imageblock mesh patch_control_point render_command command_buffer raytracing"
    // Functions, and macros.
    " absdiff addsat as_type clz copysign cospi ctz dfdx dfdy discard_fragment distance_squared divide exp10"
    " extract_bits fabs fdim fmax fmax3 fmedian3 fmin fmin3 hadd ilogb insert_bits isfinite isnormal isordered"
    " isunordered length_squared mad24 madhi madsat max3 median3 min3 mul24 mulhi nextafter popcount powr"
    " reverse_bits rhadd rint rotate signbit simdgroup_barrier sinpi subsat tanpi threadgroup_barrier"
    " assert offsetof is_function_constant_defined INFINITY NAN MAXFLOAT MAXHALF CHAR_BIT"
    // SPIRV-Cross's.
    " main0 main0_in main0_out ";

constexpr std::string_view kMslScalars = " bool char uchar short ushort int uint long ulong half float bfloat double ";

/// Such as `float`, `float3` and `float4x4`.
bool is_numeric_type(std::string_view scalars, std::string_view name) {
    const auto ends_in_size = [&](size_t skipped) {
        return name.size() > skipped + 1 && name[name.size() - 1 - skipped] >= '1' &&
               name[name.size() - 1 - skipped] <= '4';
    };
    if (ends_in_size(0)) name.remove_suffix(ends_in_size(2) && name[name.size() - 2] == 'x' ? 3 : 1);
    return is_listed(scalars, name);
}

bool has_prefix(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

bool is_hlsl_word(std::string_view name) {
    if (name.ends_with('_')) return false;
    return is_listed(kCppWords, name) || is_listed(kHlslWords, name) || is_numeric_type(kHlslScalars, name) ||
           has_prefix(name, {"Texture1D", "Texture2D", "Texture3D", "TextureCube", "RW", "RasterizerOrdered",
                             "Interlocked", "WaveActive", "WaveGet", "WaveIs", "WavePrefix", "WaveRead", "QuadRead",
                             "SV_", "tex1D", "tex2D", "tex3D", "texCUBE", "RAY_FLAG_"});
}

bool is_msl_word(std::string_view name) {
    if (name.ends_with('_')) return false;
    constexpr std::string_view kPacked = "packed_";
    return is_listed(kCppWords, name) || is_listed(kMslWords, name) ||
           is_numeric_type(kMslScalars, name.starts_with(kPacked) ? name.substr(kPacked.size()) : name) ||
           name.ends_with("Smplr") || name.ends_with("BufferSize") || name.ends_with("_tmp") ||
           has_prefix(name,
                      {"atomic_",      "memory_order_", "simd_",     "quad_",       "pack_float_",    "unpack_snorm",
                       "unpack_unorm", "depth2d",       "depthcube", "texturecube", "texture_buffer", "METAL_",
                       "M_",           "FLT_",          "DBL_",      "HALF_",       "HUGE_VAL",       "FP_",
                       "CHAR_M",       "SCHAR_M",       "UCHAR_M",   "SHRT_M",      "USHRT_M",        "INT_M",
                       "UINT_M",       "LONG_M",        "ULONG_M"});
}

}  // namespace umber::cross
