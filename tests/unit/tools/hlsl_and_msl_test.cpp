// Slots, flags and refusals of the `hlsl` and `msl` targets. The conformance tests check what the text computes.
#include "ir/support/format.h"
#include "tests/unit/tools/sandbox.h"
#include "tools/lib/compiler.h"

namespace umber::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kBoundKernel = R"(
#[compute(8)]
fn kernel(#[num_groups] groups: uvec3, input: &[u32], unused: &[u32], #[bind(2, 5)] output: &mut [u32],
          #[set(1)] lut: Sampled<Texture2d>, scale: Uniform<u32>, bias: Push<u32>) {
    output[0] = input.len() * *scale + *bias + groups.x + lut.sample_level(vec2(0.5), 0.0).x as u32;
})";

constexpr const char* kBoundStages = R"(
struct Varyings { #[position] clip: vec4, normal: vec3, uv: vec2 }
#[vertex]
fn vs(#[instance_index] instance: u32, at: vec3, offsets: &[vec3]) -> Varyings {
    Varyings { clip: vec4(at + offsets[instance], 1.0), normal: at, uv: at.xy }
}
#[fragment]
fn fs(v: Varyings, albedo: Texture2d, filter: Sampler) -> vec4 { albedo.sample(filter, v.uv) })";

CompileResult compile(Target target, const std::string& source, const cross::Options& options = {}) {
    return Compiler().compile({"case.umb", source},
                              {.target = target, .text = options, .error_format = ErrorFormat::Short});
}

/// Each as `NAME KIND SPACE,INDEX`, with an implicit resource's symbol for its name.
std::vector<std::string> native_slots_of(const CompileResult& result, size_t output = 0) {
    if (!result.ok()) return {result.rendered};
    std::vector<std::string> slots;
    const auto add = [&](const std::string& name, const reflect::Slot& slot) {
        constexpr std::array kKinds{"b", "t", "u", "s", "buffer", "texture", "sampler", "id"};
        const size_t kind = static_cast<size_t>(slot.kind) - static_cast<size_t>(reflect::Slot::Kind::RegisterB);
        slots.push_back(format("{} {} {},{}", name, kKinds.at(kind), slot.space, slot.index));

        // The text must agree.
        std::string declared = format("{} [[{}({})]]", slot.symbol, kKinds.at(kind), slot.index);
        if (slot.kind <= reflect::Slot::Kind::RegisterS) {
            const std::string space =
                result.outputs.at(output).text_version > 50 ? format(", space{}", slot.space) : "";
            declared = format("{} : register({}{}{})", slot.symbol, kKinds.at(kind), slot.index, space);
        }
        EXPECT_THAT(result.outputs.at(output).text, HasSubstr(declared));
    };
    const reflect::EntryPoint& entry = result.outputs.at(output).entry_points.at(0);
    for (const reflect::Resource& resource : entry.resources) {
        for (const reflect::Slot& slot : resource.slots) add(resource.name, slot);
    }
    for (const reflect::ImplicitResource& implicit : entry.implicit_resources) add(implicit.slot.symbol, implicit.slot);
    return slots;
}

TEST(Hlsl, BindingsAreRegistersAndSetsAreSpaces) {
    EXPECT_THAT(native_slots_of(compile(Target::Hlsl, kBoundKernel)),
                ElementsAre("input t 0,0", "output u 2,5", "lut t 1,0", "lut s 1,0", "scale b 0,2", "bias b 100,0",
                            "SPIRV_Cross_NumWorkgroups_block b 100,1"));
}

TEST(Hlsl, OverridesMoveResources) {
    const cross::Options options{.slots = {{"lut", 7}, {"bias", 3, 0}, {"@num_groups", 4, 9}}};
    EXPECT_THAT(native_slots_of(compile(Target::Hlsl, kBoundKernel, options)),
                ElementsAre("input t 0,0", "output u 2,5", "lut t 1,7", "lut s 1,7", "scale b 0,2", "bias b 0,3",
                            "SPIRV_Cross_NumWorkgroups_block b 9,4"));
    EXPECT_THAT(compile(Target::Hlsl, kBoundKernel, {.slots = {{"bias", 1}}}).rendered,
                HasSubstr("error[E3302]: `@num_groups` and `bias` are both in slot 1"));
}

TEST(Hlsl, ShaderModel50NumbersEachKindOfRegister) {
    EXPECT_THAT(native_slots_of(compile(Target::Hlsl, kBoundKernel, {.shader_model = 50})),
                ElementsAre("input t 0,0", "output u 0,0", "lut t 0,2", "lut s 0,0", "scale b 0,0", "bias b 0,1",
                            "SPIRV_Cross_NumWorkgroups_block b 0,2"));
    EXPECT_THAT(compile(Target::Hlsl, kBoundKernel, {.shader_model = 50, .slots = {{"lut", 1, 1}}}).rendered,
                HasSubstr("shader model 5.0 has none"));
}

TEST(Hlsl, StagesDeclareTheirVaryingsInOneOrder) {
    const CompileResult result = compile(Target::Hlsl, kBoundStages);
    ASSERT_TRUE(result.ok()) << result.rendered;
    for (const Output& output : result.outputs) {
        EXPECT_THAT(output.text,
                    testing::ContainsRegex("\\{\n +float4 \\w+ : SV_Position;\n +float3 \\w+ : TEXCOORD0;\n"
                                           " +float2 \\w+ : TEXCOORD1;\n\\}"));
    }
    EXPECT_EQ(result.outputs.at(0).entry_points.at(0).outputs.at(1).symbol, "TEXCOORD1");
    EXPECT_EQ(result.outputs.at(1).entry_points.at(0).outputs.at(0).symbol, "SV_Target0");
}

TEST(Hlsl, IndicesCountFromTheDrawsBase) {
    const CompileResult result = compile(Target::Hlsl, kBoundStages);
    EXPECT_THAT(native_slots_of(result), ElementsAre("offsets t 0,0", "SPIRV_Cross_VertexInfo b 100,1"));
    EXPECT_THAT(result.outputs.at(0).text, HasSubstr("+ SPIRV_Cross_BaseInstance"));
    EXPECT_THAT(native_slots_of(compile(Target::Hlsl, kBoundStages, {.hlsl_zero_base = true})),
                ElementsAre("offsets t 0,0"));
}

TEST(Msl, EachTableIsNumberedInOrderOfBinding) {
    EXPECT_THAT(native_slots_of(compile(Target::Msl, kBoundKernel)),
                ElementsAre("input buffer 0,0", "output buffer 0,3", "lut texture 0,0", "lut sampler 0,0",
                            "scale buffer 0,2", "bias buffer 0,4", "spvBufferSizeConstants buffer 0,5"));
}

TEST(Msl, OthersKeepClearOfOverrides) {
    const CompileResult result =
        compile(Target::Msl, kBoundKernel, {.slots = {{"bias", 0}, {"lut", 40}, {"@buffer_sizes", 30}}});
    EXPECT_THAT(native_slots_of(result),
                ElementsAre("input buffer 0,1", "output buffer 0,4", "lut texture 0,40", "lut sampler 0,0",
                            "scale buffer 0,3", "bias buffer 0,0", "spvBufferSizeConstants buffer 0,30"));
    EXPECT_THAT(result.outputs.at(0).text, HasSubstr("spvBufferSizeConstants[1]"));
    EXPECT_THAT(compile(Target::Msl, kBoundKernel, {.slots = {{"input", 31}}}).rendered,
                HasSubstr("error[E3302]: `input` needs slot 31, but the target `msl` has only 31"));
}

TEST(Msl, ArgumentBuffersHoldSets) {
    EXPECT_THAT(
        native_slots_of(compile(Target::Msl, kBoundKernel, {.slots = {{"@set2", 9}}, .msl_argument_buffers = true})),
        ElementsAre("input id 0,0", "output id 2,0", "lut id 1,0", "lut id 1,1", "scale id 0,2", "bias buffer 0,2",
                    "spvDescriptorSet0 buffer 0,0", "spvDescriptorSet1 buffer 1,1", "spvDescriptorSet2 buffer 2,9",
                    "spvBufferSizeConstants id 0,3"));
    const CompileResult stages = compile(Target::Msl, kBoundStages, {.msl_argument_buffers = true});
    EXPECT_THAT(native_slots_of(stages, 1),
                ElementsAre("albedo id 0,1", "filter id 0,2", "spvDescriptorSet0 buffer 0,0"));
    EXPECT_THAT(stages.outputs.at(1).text, HasSubstr("[[id(0)]]"));
    EXPECT_THAT(
        compile(Target::Msl, "#[compute(1)] fn k(#[set(8)] x: &mut u32) { *x = 1; }", {.msl_argument_buffers = true})
            .rendered,
        HasSubstr("argument buffers only for sets 0 to 7"));
}

TEST(Msl, VaryingsLinkByLocation) {
    const CompileResult result = compile(Target::Msl, kBoundStages);
    ASSERT_TRUE(result.ok()) << result.rendered;
    for (const Output& output : result.outputs) EXPECT_THAT(output.text, HasSubstr("uv [[user(locn1)]]"));
    const reflect::EntryPoint& fragment = result.outputs.at(1).entry_points.at(0);
    EXPECT_EQ(fragment.symbol, "main0");
    EXPECT_EQ(fragment.inputs.at(0).symbol + "/" + fragment.inputs.at(1).symbol, "/user(locn1)");
}

TEST(HlslAndMsl, SignedArithmeticIsDoneUnsigned) {
    // Running it proves nothing, since overflow is only undefined.
    for (const Target target : {Target::Hlsl, Target::Msl}) {
        const CompileResult result = compile(target, "#[compute(1)] fn k(x: &mut [i32]) { x[0] = -(x[1] * x[2]); }");
        ASSERT_TRUE(result.ok()) << result.rendered;
        EXPECT_THAT(result.outputs.at(0).text, AllOf(HasSubstr("int(-(uint("), HasSubstr(" * uint(")));
    }
}

TEST(HlslAndMsl, WhatATargetLacksIsAnErrorAtItsLine) {
    struct Refusal {
        Target target;
        const char* source;
        const char* feature;
    };
    constexpr std::array<Refusal, 9> kRefusals{{
        {Target::Hlsl,
         "#[fragment] fn f(t: DepthTexture2d, s: ComparisonSampler) -> f32 {\nt.sample_compare_level(s, vec2(0.0), "
         "0.5, 1.0) }",
         "`sample_compare_level`"},
        {Target::Hlsl, "#[compute(1)] fn k(m: &mut mat<f64, 2, 2>) {\n*m = inverse(*m); }", "`inverse`"},
        {Target::Hlsl, "#[compute(1)] fn k(a: &Atomic<u64>) {\na.fetch_add(1); }", "64-bit atomics"},
        {Target::Hlsl, "#[spec(0)] const N: u32 = 4;\n#[compute(N * 2)] fn k() {}", "workgroup sizes"},
        {Target::Hlsl, "#[spec(0)] const N: u64 = 4; #[compute(1)] fn k(x: &mut u64) {\n*x = N; }",
         "specialization constants"},
        {Target::Hlsl, "#[fragment] fn f(\nx: u64) -> u32 { x as u32 }", "64-bit inputs"},
        {Target::Msl, "#[compute(1)] fn k(\nx: &mut f64) { *x = 1.0; }", "`f64`"},
        {Target::Msl, "#[fragment] fn f(\nx: [mat2; 2]) -> vec2 { x[1][0] }", "arrays of matrices"},
        {Target::Msl, "#[vertex] fn v() -> vec4 {\nvec4(std::subgroup::lane() as f32) }",
         "subgroup operations in vertex"},
    }};
    for (const auto& [target, source, feature] : kRefusals) {
        const CompileResult result = compile(target, source);
        const std::string name = target == Target::Hlsl ? "hlsl" : "msl";
        EXPECT_THAT(result.rendered,
                    AllOf(HasSubstr("case.umb:2:"),
                          HasSubstr(format("[E3301]: the target `{}` does not have {}", name, feature))));
        EXPECT_THAT(result.outputs, IsEmpty());
    }
}

TEST(HlslAndMsl, AVersionRisesUnlessItIsGiven) {
    const std::string source = "#[compute(32)] fn k(x: &mut u32) { *x = std::subgroup::sum(*x); }";
    EXPECT_EQ(compile(Target::Msl, kBoundKernel).outputs.at(0).text_version, 21U);
    EXPECT_EQ(compile(Target::Msl, source).outputs.at(0).text_version, 23U);
    EXPECT_THAT(compile(Target::Msl, source, {.msl_version = 21}).rendered, HasSubstr("at version 2.1 does not have"));
    EXPECT_THAT(compile(Target::Hlsl, source, {.shader_model = 51}).rendered,
                HasSubstr("at version 5.1 does not have"));
}

using HlslAndMslCommand = Sandbox;

TEST_F(HlslAndMslCommand, TakesTheirFlags) {
    write("stages.umb", kBoundStages);
    const std::string build = "umber build stages.umb --entry vs -o - ";
    EXPECT_THAT(succeed(build + "--target hlsl --flip-y --hlsl-zero-base --keep-names --slot offsets=3,4"),
                AllOf(HasSubstr("gl_Position.y = -gl_Position.y"), Not(HasSubstr("BaseInstance")),
                      HasSubstr("Output vs("), HasSubstr("register(t4, space3)")));
    EXPECT_THAT(succeed(build + "--target msl --flip-y --msl-ios --msl-version 3.0 --keep-names"),
                AllOf(HasSubstr("gl_Position.y = -("), HasSubstr("vertex vs_out vs("), HasSubstr("math_mode(safe)")));
    fail(build + "--target msl --hlsl-zero-base", 2, {"--hlsl-zero-base"});
    fail(build + "--target msl --slot @num_groups=1", 1, {"E3302", "@num_groups"});
}

}  // namespace
}  // namespace umber::test
