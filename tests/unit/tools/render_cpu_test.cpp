// `umber render --device cpu`: it draws the examples as Vulkan does, and reports faults.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

constexpr int kWidth = 96;
constexpr const char* kSize = " --size 96x72";

/// Drivers may approximate the level of detail, and filter with eight bits.
constexpr int kTolerance = 3;
/// Along an edge, where a corner may snap the other way.
constexpr int kOutliers = 6;

int channel(uint32_t pixel, int shift) { return static_cast<int>(pixel >> shift & 255); }

class CpuPictures : public Sandbox {
protected:
    CpuPictures() {
        std::filesystem::copy(UMBER_SOURCE_DIR "/docs/examples", path("."), std::filesystem::copy_options::recursive);
    }

    void draw(const std::string& device, const std::string& arguments) const {
        succeed("umber render " + arguments + kSize + " --device " + device + " -o " + device + ".png");
    }

    int differing_pixels() const {
        const std::vector<uint32_t> cpu = read_png("cpu.png", kWidth);
        const std::vector<uint32_t> vulkan = read_png("vulkan.png", kWidth);
        EXPECT_GT(std::set(vulkan.begin(), vulkan.end()).size(), 50U) << "the picture is too plain to show anything";
        int count = 0;
        for (size_t i = 0; i < vulkan.size(); ++i) {
            int worst = 0;
            for (const int shift : {0, 8, 16, 24}) {
                worst = std::max(worst, std::abs(channel(cpu.at(i), shift) - channel(vulkan[i], shift)));
            }
            count += worst > kTolerance ? 1 : 0;
        }
        return count;
    }

    void expect_same(const std::string& arguments) const {
        draw("vulkan", arguments);
        draw("cpu", arguments);
        EXPECT_LE(differing_pixels(), kOutliers) << arguments;
    }
};

TEST_F(CpuPictures, OfTheLitMeshMatch) {
    expect_same("lit_mesh.umb --mesh sphere --in material.albedo=bricks.png");
    expect_same("lit_mesh.umb --mesh torus --in material.albedo=bricks.png");
}

TEST_F(CpuPictures, OfTheMaterialMatch) {
    expect_same("material.umb --mesh cube --in material.albedo=bricks.png");
    expect_same("material.umb --mesh plane -D ALPHA_TEST=true --in material.albedo=bricks.png");
    expect_same("material.umb -D NORMAL_MAP=true --in material.normals=bricks.png");
}

TEST_F(CpuPictures, OfTheBricksMatch) { expect_same("bricks.umb"); }

TEST_F(CpuPictures, OfAFilterMatch) {
    succeed(std::string("umber render bricks.umb -o plain.png") + kSize + R"(
        for device in cpu vulkan; do
            umber run filters.umb --entry old_film --groups 4,3 --in input=plain.png --out output=$device.png --device $device
        done)");
    EXPECT_LE(differing_pixels(), kOutliers);
}

TEST_F(CpuPictures, WouldNotMatchWithAnotherFilterOrLevel) {
    const std::string flags = " --mesh cube --in material.albedo=bricks.png";
    draw("vulkan", "material.umb" + flags);
    draw("cpu", "material.umb --set material.sampler=nearest" + flags);
    EXPECT_GT(differing_pixels(), 10 * kOutliers);
    for (const std::string bias : {"-0.25", "0.25"}) {
        succeed("sed 's/sample(material.sampler, v.uv/sample_bias(material.sampler, v.uv, " + bias +
                "/' material.umb >biased.umb");
        draw("cpu", "biased.umb" + flags);
        EXPECT_GT(differing_pixels(), 10 * kOutliers) << bias;
    }
}

using CpuDraws = Sandbox;

TEST_F(CpuDraws, ShowFaultsAtTheirLinesWhicheverStagesAreNamed) {
    write("faulty.umb", R"(struct Varyings { #[position] clip: vec4 }
#[vertex] fn vs(#[vertex_index] i: u32) -> Varyings {
    assert!(i != 4);
    Varyings { clip: vec4((i & 1) as f32 * 4.0 - 1.0, (i >> 1) as f32 * 4.0 - 1.0, 0.0, 1.0) }
}
#[fragment] fn fs(v: Varyings) -> vec4 { shade::<3>(v) }
#[fragment] fn generic<const N: u32>(v: Varyings) -> vec4 { shade::<N>(v) }
fn shade<const N: u32>(v: Varyings) -> vec4 {
    assert!(v.clip.x < N as f32);
    vec4(1.0)
})");
    for (const std::string entries : {"", "--entry vs", "--entry fs", "--entry vs --entry 'generic<3>'"}) {
        fail("umber render faulty.umb -o out.png --size 4x1 --vertices 6 --device cpu " + entries, 1,
             {"faulty.umb:3:5", "vertex 4", "faulty.umb:9:5", "pixel (3, 0)", "in this call to `shade"});
        EXPECT_FALSE(exists("out.png"));
    }
}

TEST_F(CpuDraws, EndAtTheStepLimit) {
    write("endless.umb", "#[fragment] fn fs(#[frag_coord] at: vec4) -> vec4 {\n while at.x > 1.0 {}\n at }");
    fail("umber render endless.umb -o out.png --size 256x256 --device cpu --step-limit 1000", 1,
         {"E5007", "endless.umb:2:"});
}

TEST_F(CpuDraws, RefuseATargetThatIsTooWide) {
    write("wide.umb", "#[fragment] fn fs() -> vec4 { vec4(1.0) }");
    fail("umber render wide.umb -o out.png --device cpu --size 20000x1", 2, {"20000 columns", "16384"});
}

}  // namespace
}  // namespace umber::test
