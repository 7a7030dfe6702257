// Arrays of descriptors: where `NonUniform` goes, what a host is told, and how arguments name their elements.
#include <map>
#include <regex>
#include <set>

#include "ir/support/format.h"
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class DescriptorArrays : public Sandbox {
protected:
    /// The opcodes of the instructions that are decorated, in alphabetical order.
    std::multiset<std::string> non_uniform(const std::string& body, const std::string& flags) const {
        write("k.umb", format(R"(#![allow(unused_variables)]
            #[compute(8)]
            fn kernel(#[local_index] lane: u32, #[group_id] group: uvec3, maps: &[Texture2d], samplers: [Sampler; 2],
                      combined: &[Sampled<Texture2d>], images: &[Image2d<R32ui>], rows: &[&[u32]], out: &mut vec4) {{
                {};
            }})",
                              body));
        const std::string text =
            succeed("umber build k.umb --target spirv-asm --validate -o k.txt " + flags + " && cat k.txt");
        std::multiset<std::string> opcodes;
        const std::regex decoration(R"(OpDecorate (%\w+) NonUniform)");
        for (std::sregex_iterator at(text.begin(), text.end(), decoration); at != std::sregex_iterator(); ++at) {
            const size_t start = text.find("Op", text.find((*at)[1].str() + " = "));
            opcodes.insert(text.substr(start, text.find(' ', start) - start));
        }
        return opcodes;
    }
};

TEST_F(DescriptorArrays, NonUniformIsOnWhatEachAccessTakes) {
    const std::map<std::string, std::multiset<std::string>> cases{
        {"*out = maps[INDEX].sample_level(samplers[0], vec2(0.0), 0.0)", {"OpAccessChain", "OpLoad", "OpSampledImage"}},
        {"*out = maps[0].gather::<0>(samplers[INDEX], vec2(0.0))", {"OpAccessChain", "OpLoad", "OpSampledImage"}},
        {"*out = combined[INDEX].sample_level(vec2(0.0), 0.0)", {"OpAccessChain", "OpLoad"}},
        {"*out = combined[INDEX].load(uvec2(0), 0)", {"OpAccessChain", "OpImage", "OpLoad"}},
        {"images[INDEX].atomic(uvec2(0)).fetch_add(1)", {"OpAccessChain", "OpImageTexelPointer"}},
        {"out.x = (rows[INDEX][lane] + rows[INDEX].len()) as f32", {"OpAccessChain", "OpAccessChain"}},
    };
    for (const auto& [body, expected] : cases) {
        for (const char* level : {"-O0", "-O"}) {
            const auto with = [&, &body = body](const char* index) {
                return std::regex_replace(body, std::regex("INDEX"), index);
            };
            EXPECT_EQ(non_uniform(with("lane"), level), expected) << body << level;
            EXPECT_THAT(non_uniform(with("group.x"), level), IsEmpty()) << body << level;
        }
    }
    // A divergent index into a buffer does not make its descriptor divergent, even where both are checked.
    EXPECT_THAT(non_uniform("out.x = rows[group.x][lane] as f32", "--checks safe"), IsEmpty());
    EXPECT_THAT(non_uniform("*out = combined[std::subgroup::broadcast_first(lane)].sample_level(vec2(0.0), 0.0)", ""),
                ElementsAre("OpAccessChain", "OpLoad"));
}

TEST_F(DescriptorArrays, TheViewsOfAHeapMoveToASlotTogether) {
    write("k.umb", R"(
        #[fragment]
        fn fs(i: u32, maps: &[Texture2d], #[alias(maps)] volumes: &[Texture3d]) -> vec4 {
            maps[i].load(uvec2(0), 0) + volumes[i + 1].load(uvec3(0), 0)
        })");
    const std::string text = succeed("umber build k.umb --target glsl-vulkan --slot maps=1,5 -o -");
    EXPECT_THAT(text, HasSubstr("layout(set = 1, binding = 5) uniform texture2D maps[];"));
    EXPECT_THAT(text, HasSubstr("layout(set = 1, binding = 5) uniform texture3D volumes[];"));
}

constexpr std::string_view kSum = R"(
    #[compute(1)]
    fn sum(maps: &[Texture2d], rows: [&mut [u32]; 2], gains: [Uniform<(f32,)>; 2], out: &mut vec2) {
        *out = vec2(gains[1].0 * maps.iter().map(|map| map.load(uvec2(0), 0).x).sum::<f32>(), maps.len() as f32);
        rows[1][0] += 1;
    })";

TEST_F(DescriptorArrays, EachBufferHasItsOwnLength) {
    write("k.umb",
          "#[compute(2)] fn k(#[local_index] i: u32, rows: &[&[u32]], out: &mut [u32; 2]) { out[i] = rows[i].len(); }");
    EXPECT_EQ(succeed("umber run k.umb --device cpu --set 'rows[0]=7' --set 'rows[1]=7,8,9' --print out"),
              "out = [1, 3]\n");
}

TEST_F(DescriptorArrays, HostsLearnCountsAndLengths) {
    write("sum.umb", kSum);
    succeed("umber build sum.umb --reflect sum.json --host-cpp sum.h");
    EXPECT_THAT(read("sum.h"), HasSubstr("length_id = 1000"));
    EXPECT_THAT(read("sum.h"), HasSubstr("count = 2"));
    const std::string json = std::regex_replace(read("sum.json"), std::regex(R"(\s)"), "");
    EXPECT_THAT(json, HasSubstr(R"("name":"maps","kind":"texture","set":0,"binding":0,"array":{"length_id":1000})"));
    EXPECT_THAT(json, HasSubstr(R"("kind":"storage_buffer","set":0,"binding":1,"array":{"count":2})"));
    EXPECT_THAT(json, HasSubstr(R"("name":"maps.len","id":1000)"));
    EXPECT_THAT(json, HasSubstr("runtimeDescriptorArray"));
}

TEST_F(DescriptorArrays, EachHasARegisterSpaceInHlsl) {
    write("k.umb",
          R"(#[fragment] fn fs(uv: vec2, i: u32, maps: &[Texture2d], samplers: [Sampler; 2], j: Push<u32>) -> vec4 {
        maps[i].sample(samplers[*j], uv) + maps[*j].sample(samplers[i], uv)
    })");
    const std::string text = succeed("umber build k.umb --target hlsl -o k.hlsl && cat k.hlsl");
    EXPECT_THAT(text, HasSubstr("maps[] : register(t0, space1000)"));
    EXPECT_THAT(text, HasSubstr("samplers[2] : register(s0, space1001)"));
    EXPECT_THAT(text, HasSubstr("maps[NonUniformResourceIndex(i)].Sample("));
    EXPECT_THAT(text, HasSubstr("Sample(samplers[NonUniformResourceIndex(i)]"));
}

TEST_F(DescriptorArrays, ArgumentsNameElements) {
    write("sum.umb", kSum);
    write("a.bin", bytes_of(std::vector<float>{1.5, 0, 0, 0}));
    const std::string sum = "umber run sum.umb --device cpu --set 'gains[1].0=2' --set 'rows[1]=4,5' ";
    const std::string maps = "--in 'maps[0]=a.bin:1x1' --in 'maps[2]=a.bin:1x1' ";
    EXPECT_EQ(succeed(sum + maps + "--print out --print 'rows[1]' --out 'rows[1]=row.bin:8'"),
              "out = vec2(6.0, 3.0)\nrows[1] = [5, 5]\n");
    EXPECT_THAT(values_of<uint32_t>(read("row.bin")), ElementsAre(5, 5));
    EXPECT_EQ(succeed(sum + maps + "--set maps.len=5 --print out"), "out = vec2(6.0, 5.0)\n");
    fail(sum + "--print out", 2, {"the image `maps[0]`"});
    fail(sum + "--in maps=a.bin:1x1", 2, {"no such buffer or image", "maps[N]"});
    fail(sum + maps + "--set 'rows[2]=1'", 2, {"`rows` has 2 descriptors"});
    fail(sum + "--in 'maps[4000000000]=a.bin:1x1'", 2, {"more than 65536 descriptors"});
}

}  // namespace
}  // namespace umber::test
