// `umber run` and `umber render`, under the validation layer.
#include <stb/stb_image_write.h>

#include <cmath>

#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using Floats = std::vector<float>;

std::string npy(const std::string& scalar, const std::string& shape, const std::string& data) {
    std::string header = "{'descr': '" + scalar + "', 'fortran_order': False, 'shape': (" + shape + "), }";
    header.resize(117, ' ');
    return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + "\n" + data;
}

class Launch : public Sandbox {
protected:
    void write_png(const std::string& name, int width, const std::vector<uint32_t>& pixels) const {
        stbi_write_png(path(name).c_str(), width, static_cast<int>(pixels.size()) / width, 4, pixels.data(), 0);
    }

    Floats pixel(const std::string& name, size_t index) const {
        return values_of<float>(read(name).substr(16 * index, 16));
    }
};

using RunCommand = Launch;
using RenderCommand = Launch;

TEST_F(RunCommand, MovesRawBuffers) {
    write("in.bin", bytes_of(Floats{1, 2, 3, 4, 5, 6}) + "xy");
    EXPECT_EQ(succeed("run scale.uir --device vulkan --groups 2,1,1 --in input=in.bin --out output=out.bin:28 "
                      "--set params.gain=0.5 --set BIAS=10 --print length"),
              "length = 6\n");
    EXPECT_THAT(values_of<float>(read("out.bin")), ElementsAre(10.5, 11, 11.5, 12, 12.5, 13, 0));
}

TEST_F(RunCommand, SpecializesTheWorkgroup) {
    const std::string command = "run scale.uir --set input=1,2,3 --set 'output[2]=9' --set params=2 --print output ";
    EXPECT_EQ(succeed(command + "--set GROUP=2"), "output = [2.0, 4.0, 9.0]\n");
    EXPECT_EQ(succeed(command + "--groups 0"), "output = [0.0, 0.0, 9.0]\n");
    fail(command + "--set GROUP=0", 2, {"workgroup size zero"});
    fail(command + "--set GROUP=1000000", 2, {"1000000", "at most"});
    fail(command + "--groups 1,4000000000", 2, {"workgroups along y", "at most"});
}

TEST_F(RunCommand, TakesEmptyAndOversizedFiles) {
    write("push.bin", bytes_of(Floats(1000, 3)));
    EXPECT_EQ(succeed("touch empty; run scale.uir --in input=empty --out output=out.bin:0 --print length"),
              "length = 0\n");
    EXPECT_EQ(read("out.bin"), "");
    EXPECT_EQ(succeed("run scale.uir --set input=2 --set output=0 --in params=push.bin --print output"),
              "output = [6.0]\n");
    fail("run scale.uir --set input=2 --set output=0 --in params=empty", 2, {"`params: Params` needs 4 bytes"});
}

TEST_F(RunCommand, SetsAndPrintsByType) {
    EXPECT_EQ(
        succeed("run types.uir --entry copy_scene --set group.scene.count=-3 --set 'group.scene.weights=[1, .5]' "
                "--set group.scene.turn=identity --set 'group.scene.turn[1].x=2' "
                "--set 'group.scene.lights[0].color=4' --set 'group.scene.lights[1]=vec3(1, 2, 3), true' "
                "--set 'group.scene.limit=Some(1e3)' --set group.scene.pair.0=0xff --print copy --out copy=c.bin"),
        "copy = Scene { count: -3, weights: [1.0, 0.5], turn: mat2(vec2(1.0, 0.0), vec2(2.0, 1.0)), lights: "
        "[Light { color: vec3(4.0, 4.0, 4.0), on: false }, Light { color: vec3(1.0, 2.0, 3.0), on: true }], "
        "limit: Some(1000.0), pair: (255, 0.0) }\n");
    EXPECT_THAT(values_of<uint32_t>(read("c.bin")),
                ElementsAre(0xfffffffd, 0x3f800000, 0x3f000000, 0, 0x3f800000, 0, 0x40000000, 0x3f800000, 0x40800000,
                            0x40800000, 0x40800000, 0, 0x3f800000, 0x40000000, 0x40400000, 1, 1, 0x447a0000, 255, 0));
    EXPECT_THAT(succeed("run types.uir --entry copy_scene --set group.scene.limit=None --print copy"),
                HasSubstr("limit: None"));
}

TEST_F(RunCommand, HandlesEveryWidth) {
    const std::string command = "run types.uir --entry keep_widths --print widths --out widths=w.bin --set ";
    EXPECT_EQ(succeed(command + "widths=255,-128,65535,-2,1.5,18446744073709551615,-9223372036854775808,0.1"),
              "widths = Widths { a: 255, b: -128, c: 65535, d: -2, e: 1.5, f: 18446744073709551615, "
              "g: -9223372036854775808, h: 0.1 }\n");
    EXPECT_THAT(values_of<uint64_t>(read("w.bin")),
                ElementsAre(0x3e00fffeffff80ff, UINT64_MAX, 0x8000000000000000, 0x3fb999999999999a));
    for (const char* setting : {"a=256", "a=-1", "b=128", "b=-129", "d=1.5", "e=70000", "f=18446744073709551616"}) {
        fail(command + "widths." + setting, 2, {"is not a"});
    }
}

TEST_F(RunCommand, NamesMistakes) {
    const std::string scene = "run types.uir --entry copy_scene --set ";
    fail(scene + "scene.count=1", 2, {"`scene.count`", "`group.scene`, `copy`"});
    fail(scene + "copy.light=1", 2, {"`light`", "`count`, `weights`"});
    fail(scene + "'copy.lights[2].on=true'", 2, {"index 2", "[Light; 2]"});
    fail(scene + "'copy.lights[0].color.w=1'", 2, {"`x`, `y`, `z`"});
    fail(scene + "'copy.count[0]=1'", 2, {"cannot be indexed"});
    fail(scene + "'copy.lights[0=1'", 2, {"not a path"});
    fail(scene + "copy.weights=1,2,3", 2, {"too many", "[f32; 2]"});
    fail(scene + "copy.turn=1,2", 2, {"too few", "mat2"});
    fail(scene + "copy.limit=Many", 2, {"`Many`", "`Some`"});
    fail(scene + "copy.count", 2, {"NAME=VALUE"});
    fail("run types.uir", 2, {"`copy_scene`, `keep_widths`", "--entry"});
    fail("run mesh.uir", 2, {"no compute entry point", "umber render"});
    fail("run scale.uir --set input=1", 2, {"`output: [f32]`", "--out"});
    fail("run scale.uir --set 'input[4000000000]=1'", 2, {"needs more than"});
    fail("run scale.uir --out output=o.bin:8 --set 'output[2]=1'", 2, {"slice of 2"});
    fail("run scale.uir --in inptu=a.bin", 2, {"`inptu`", "`input`, `output`"});
    fail("run scale.uir --in input=a.bin", 2, {"`a.bin`", "no such file"});
    fail("run scale.uir --out output=a.bin:many", 2, {"BYTES"});
    fail("run scale.uir --groups 1,2,3,4", 2, {"--groups"});
    fail("run scale.uir --device metal", 2, {"`vulkan`"});
    fail("printf abcd >a.bin; run scale.uir --in input=a.bin --out output=a.bin:4", 2, {"overwrite an input"});
}

TEST_F(RunCommand, LaysOutNumPyArrays) {
    const std::string points = bytes_of(Floats{1, 2, 3, 4, 5, 6});
    const std::string command = "run types.uir --entry keep_points --in points=in.npy ";
    write("in.npy", npy("<f4", "2, 3", points));
    EXPECT_EQ(succeed(command + "--print points --out points=out.npy --out points=out.bin"),
              "points = [\n    vec3(1.0, 2.0, 3.0),\n    vec3(4.0, 5.0, 6.0),\n]\n");
    EXPECT_THAT(values_of<float>(read("out.bin")), ElementsAre(1, 2, 3, 0, 4, 5, 6, 0));
    EXPECT_EQ(read("out.npy"), npy("<f4", "2, 3, ", points));

    for (const auto& [file, word] :
         std::vector<std::pair<std::string, std::string>>{{npy("<f8", "3,", points), ".astype('f4')"},
                                                          {npy(">f4", "6,", points), "little-endian"},
                                                          {npy("<f4", "7,", points), "needs 28 bytes"},
                                                          {npy("<f4", "4,", points.substr(8)), "do not make up"},
                                                          {npy("<U1", "6,", points), "integers or floats"},
                                                          {npy("<f4", "6,", points).substr(0, 40), "damaged"},
                                                          {"text", "not a NumPy array"}}) {
        write("in.npy", file);
        fail(command, 2, {word});
    }
}

TEST_F(RunCommand, MovesPictures) {
    write_png("in.png", 2, {0xff000000, 0xff0000ff, 0xff102030, 0xffffffff, 0xff00ff00, 0xffff0000});
    succeed("run invert.uir --groups 2,3 --in source=in.png --out target=out.png");
    EXPECT_THAT(read_png("out.png", 2),
                ElementsAre(0xffffffff, 0xffffff00, 0xffefdfcf, 0xff000000, 0xffff00ff, 0xff00ffff));

    write("in.npy", npy("<f4", "1, 1, 3", bytes_of(Floats{1, 0.2F, 0})));
    succeed("run invert.uir --in source=in.npy --out target=out.bin:2x1");
    EXPECT_THAT(values_of<uint32_t>(read("out.bin")), ElementsAre(0xffffcc00, 0));
    succeed("run invert.uir --in source=out.bin:2x1 --out target=back.png:1x1");
    EXPECT_THAT(read_png("back.png", 1), ElementsAre(0xff0033ff));

    succeed("run scale.uir --set input=0,1,2,5 --set params=0.2 --out output=grey.png:2x2");
    EXPECT_THAT(read_png("grey.png", 2), ElementsAre(0xff000000, 0xff333333, 0xff666666, 0xffffffff));

    fail("run invert.uir --out target=a.png", 2, {"WIDTHxHEIGHT"});
    fail("run invert.uir --out target=a.png:4x4", 2, {"`source`", "--in"});
    fail("run invert.uir --in source=out.bin:3x1 --out target=a.png", 2, {"`source`", "given 8"});
    fail("run invert.uir --in source=in.png --out target=a.png:0x4", 2, {"`target`", "empty"});
    fail("run invert.uir --in source=in.png --out target=a.png:4x4x2", 2, {"only an array"});
    fail("run invert.uir --in source=in.png --out target=a.png:1000000x1", 2, {"columns of `target`"});
    fail("head -c 50 in.png >cut.png; run invert.uir --in source=cut.png", 2, {"damaged"});
}

TEST_F(RenderCommand, CoversTheScreen) {
    succeed("render screen.uir --entry from_uv --size 2x2 -o a.bin");
    EXPECT_THAT(values_of<float>(read("a.bin")),
                Pointwise(FloatNear(1e-4F), Floats{.25, .25, 1, 1, .75, .25, 1, 1, .25, .75, 1, 1, .75, .75, 1, 1}));
    succeed("render screen.uir --entry from_resolution --size 5x1 --set frame.time=1 -o a.npy -o b.bin");
    EXPECT_THAT(read("a.npy"), HasSubstr("'shape': (1, 5, 4, )"));
    EXPECT_THAT(pixel("a.npy", 8 + 3), Pointwise(FloatNear(1e-4F), Floats{.7F, .5, 1, 1}));
    EXPECT_THAT(values_of<int32_t>(read("b.bin").substr(0, 16)), ElementsAre(-7, 0, 0, 0));
    succeed("render screen.uir --entry from_resolution --size 1x1 --set frame.resolution=2.5,0.5 -o a.png");
    EXPECT_THAT(read_png("a.png", 1), ElementsAre(0xff00ff33));
}

TEST_F(RenderCommand, ShowsTheNearSideOfEachShape) {
    constexpr size_t kSide = 65;
    const auto draw = [&](const std::string& flags) {
        succeed("render mesh.uir --entry normals --size 65x65 --background 0,0,0,0.5 -o a.bin " + flags);
        EXPECT_THAT(pixel("a.bin", 0), ElementsAre(0, 0, 0, 0.5)) << flags;
        // Alpha is 0 where the inside shows, which rounding allows in the odd pixel of a silhouette.
        const Floats image = values_of<float>(read("a.bin"));
        int inside = 0;
        for (size_t i = 3; i < image.size(); i += 4) inside += image[i] == 0 ? 1 : 0;
        EXPECT_LE(inside, 4) << flags;
    };
    const auto at = [&](size_t x, size_t y) { return pixel("a.bin", y * kSide + x); };

    draw("");
    const float distance = std::hypot(1.8F, 1.4F, 2.6F);
    EXPECT_THAT(at(32, 32), Pointwise(FloatNear(0.02F), Floats{1.8F / distance, 1.4F / distance, 2.6F / distance, 1}));
    draw("--mesh cube");
    EXPECT_THAT(at(32, 19), Pointwise(FloatNear(1e-4F), Floats{0, 1, 0, 1}));
    EXPECT_THAT(at(24, 38), Pointwise(FloatNear(1e-4F), Floats{0, 0, 1, 1}));
    EXPECT_THAT(at(46, 36), Pointwise(FloatNear(1e-4F), Floats{1, 0, 0, 1}));
    draw("--mesh plane");
    EXPECT_THAT(at(32, 32), Pointwise(FloatNear(1e-4F), Floats{0, 1, 0, 1}));
    draw("--mesh torus");
    EXPECT_EQ(at(32, 40)[3], 1);
    write("quad.obj", "v 10 10 0\nv 30 10 0\nv 30 30 0\nv 10 30 0\nf 1 2 3 4\n");
    draw("--mesh quad.obj");
    EXPECT_THAT(at(32, 32), Pointwise(FloatNear(1e-4F), Floats{0, 0, 1, 1}));
}

TEST_F(RenderCommand, SamplesTextures) {
    write("p.bin", bytes_of(Floats{-1, -1, 0, -1, 3, 0, 3, -1, 0}));
    write("uv.npy", npy("<f4", "3, 2", bytes_of(Floats{0, 0, 0, 2, 2, 0})));
    write_png("in.png", 2, {0xff0000ff, 0xff00ff00, 0xffff0000, 0xff123456});
    const std::string command =
        "render mesh.uir --entry vs --entry textured --vertices 3 --in position=p.bin --in normal=p.bin "
        "--in uv=uv.npy --set camera.view_proj=identity -o a.png ";
    succeed(command + "--size 4x2 --in material.albedo=in.png --set material.sampler=nearest,clamp");
    EXPECT_THAT(read_png("a.png", 4), ElementsAre(0xff0000ff, 0xff0000ff, 0xff00ff00, 0xff00ff00, 0xffff0000,
                                                  0xffff0000, 0xff123456, 0xff123456));
    succeed(command + "--size 8x8 --set material.sampler=nearest");
    const std::vector<uint32_t> checker = read_png("a.png", 8);
    for (size_t i = 0; i < checker.size(); ++i) EXPECT_EQ(checker[i], (i + i / 8) % 2 == 0 ? 0xffe6e6e6 : 0xff646464);
    fail(command + "--set material.sampler=blurry", 2, {"`blurry`", "`nearest`"});
    fail(command + "--vertices 4", 2, {"`position: vec3` needs 48 bytes"});
}

TEST_F(RenderCommand, NamesMistakes) {
    const std::string mesh = "render mesh.uir -o a.png --entry normals ";
    fail("render mesh.uir -o a.png", 2, {"`normals`, `textured`", "--entry"});
    fail("render mesh.uir -o a.png --entry mismatched", 1, {"`wrong_in: vec4` at location 1", ": vec2`"});
    fail("render mesh.uir --entry normals", 2, {"-o"});
    fail("render scale.uir -o a.png", 2, {"no fragment entry point"});
    fail("render screen.uir --entry from_uv -o a.png --mesh cube", 2, {"no vertex entry point"});
    fail(mesh + "-o b.png", 2, {"more `-o` files"});
    fail("render mesh.uir --entry normals -o a.gif", 2, {"`.png`"});
    fail(mesh + "--size 0x4", 2, {"WIDTHxHEIGHT"});
    fail(mesh + "--size 1000000x1", 2, {"columns of the target"});
    fail(mesh + "--mesh teapot", 2, {"`torus`"});
    fail(mesh + "--vertices 3", 2, {"`position: vec3`", "--in"});
    write("bad.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n");
    fail(mesh + "--mesh bad.obj", 2, {"`bad.obj`", "vertex"});
    fail("touch none.obj; " + mesh + "--mesh none.obj", 2, {"no faces"});
    EXPECT_FALSE(exists("a.png"));
}

}  // namespace
}  // namespace umber::test
