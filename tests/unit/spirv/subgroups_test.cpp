// What subgroup operations ask of the target and the device. tests/conformance/subgroups/ runs them.
#include <algorithm>

#include "tests/unit/spirv/support.h"

namespace umber::spirv::test {
namespace {

std::string shader(std::string_view stage, std::string_view type, std::string_view operation) {
    return format(R"(global @data: {1} storage std430 bind(0, 0)
        global @clip: vec4 output {3}
        fn @main() {{
            %x: {1} = load @data
            %y: {1} = {2}
            store @data, %y
        }}
        entry {0} main = @main {4})",
                  stage, type, operation, stage == "vertex" ? "builtin(position)" : "location(0)",
                  stage == "compute" ? "size(32u32, 1u32, 1u32)" : "interface(@data, @clip)");
}

bool needs(const std::string& text, Feature feature) {
    const Compiled compiled = compile(text, {});
    return std::ranges::find(compiled.binary.features, feature) != compiled.binary.features.end();
}

TEST(Subgroups, Vulkan10HasNone) {
    EXPECT_EQ(
        errors(shader("compute", "u32", "subgroup_sum %x"), {TargetEnvironment::Vulkan1_0}),
        std::vector<std::string>{"E3203 line 5: a subgroup operation needs Vulkan 1.1, but the target is `vulkan1.0`"});
}

TEST(Subgroups, OnlyNarrowNumbersAndWideIntegersAreExtendedTypes) {
    for (const char* type : {"u8", "i16", "hvec2", "u64"}) {
        EXPECT_TRUE(needs(shader("compute", type, "subgroup_sum %x"), Feature::SubgroupExtendedTypes)) << type;
    }
    for (const char* type : {"u32", "vec3", "f64"}) {
        EXPECT_FALSE(needs(shader("compute", type, "subgroup_sum %x"), Feature::SubgroupExtendedTypes)) << type;
    }
}

TEST(Subgroups, EachGraphicsStageIsAskedFor) {
    for (const std::string_view stage : {"compute", "vertex", "fragment"}) {
        const std::string text = shader(stage, "u32", "subgroup_quad_swap %x, 1u32");
        EXPECT_EQ(needs(text, Feature::VertexSubgroups), stage == "vertex") << stage;
        EXPECT_EQ(needs(text, Feature::VertexQuads), stage == "vertex") << stage;
        EXPECT_EQ(needs(text, Feature::FragmentSubgroups), stage == "fragment") << stage;
    }
}

}  // namespace
}  // namespace umber::spirv::test
