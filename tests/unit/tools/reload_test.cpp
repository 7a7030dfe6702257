// See, edit, reload: `--dump-dir`, and `umber run` on SPIR-V from elsewhere.
#include <random>

#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::HasSubstr;

class Reload : public Sandbox {
protected:
    Reload() {
        write("k.umb", R"(
            struct Params { gain: f32, turn: mat2 }
            #[compute(4)]
            fn k(#[global_id] id: uvec3, input: &[f32], output: &mut [f32], params: Push<Params>) {
                output[id.x] = input[id.x] * params.gain + params.turn[1].x + 0.25;
            })");
        write("in.bin", bytes_of<float>({1, 2, 3, 4}));
    }

    std::string run_on_buffers(const std::string& file) const {
        return succeed("run " + file +
                       " --in input=in.bin --out output=out.bin:16 --set params.gain=2 --set params.turn=0,0,10,0 "
                       "--print output");
    }

    void compile_glsl(const std::string& text) const {
        write("g.comp", "#version 450\n" + text);
        succeed("glslc g.comp --target-env=vulkan1.1 -o g.spv");
    }
};

constexpr std::string_view kAsWritten = "output = [12.25, 14.25, 16.25, 18.25]\n";
constexpr std::string_view kAsEdited = "output = [12.75, 14.75, 16.75, 18.75]\n";

TEST_F(Reload, CompilesAnEditedDump) {
    succeed("umber build k.umb --dump-dir d -o dumped.spv; umber build k.umb; cmp k.spv dumped.spv");
    EXPECT_EQ(succeed("ls d | sed -n '1p;$p' | tr -d 0-9"), "-front_end.uir\n-emit.spvasm\n");
    succeed("for stage in d/*.uir; do umber build $stage --validate -o /dev/null; done");
    for (const std::string stage : {"01-front_end.uir", "*-lower_exits.uir"}) {
        succeed("sed s/0.25f32/0.75f32/ d/" + stage + " >edited.uir");
        EXPECT_EQ(run_on_buffers("edited.uir"), kAsEdited);
    }
    EXPECT_EQ(succeed("umber build k.umb scale.uir --dump-dir both; ls both"), "k\nscale\n");
}

TEST_F(Reload, DumpsAsFarAsAFailingBuildGets) {
    write("bad.umb", "#[compute(2)] fn k(#[local_index] i: u32) { if i == 0 { barrier(); } }");
    fail("umber build bad.umb --dump-dir d", 1, {"barrier"});
    EXPECT_THAT(read("d/01-front_end.uir"), HasSubstr("barrier"));
}

TEST_F(Reload, RunsItsOwnSpirv) {
    succeed("umber build k.umb scale.uir");
    EXPECT_EQ(run_on_buffers("k.spv"), kAsWritten);
    const std::string flags =
        " --in input=in.bin --out output=out.bin:16 --set params.gain=3 --set BIAS=1 --set GROUP=2 --print output "
        "--print length";
    EXPECT_EQ(succeed("run scale.spv" + flags), succeed("run scale.uir" + flags));

    write("two.umb", "#[compute(1)] fn a(x: &mut u32) { *x = 1; } #[compute(1)] fn b(y: &mut i32) { *y = -2; }");
    EXPECT_EQ(succeed("umber build two.umb; run two.spv --entry b --print y"), "y = -2\n");
    fail("run two.spv", 2, {"several", "--entry"});
    fail("umber run k.spv --device cpu", 2, {"cannot run SPIR-V"});
    fail("umber build k.spv -o again.spv", 2, {"already compiled"});
}

TEST_F(Reload, RunsAnExportThatWasTunedByHand) {
    succeed("umber build k.umb --target glsl-vulkan -o k.comp --dump-dir d; cmp k.comp d/*-translate.comp");
    succeed("for stage in d/*.uir; do umber build $stage --validate -o /dev/null; done");
    succeed("sed -i s/0.25/0.75/ k.comp; glslc --target-env=vulkan1.1 k.comp -o tuned.spv");
    EXPECT_EQ(run_on_buffers("tuned.spv"), kAsEdited);
}

TEST_F(Reload, RunsGlslWrittenByHand) {
    compile_glsl(R"(
        layout(local_size_x = 2) in;
        layout(set = 1, binding = 3) buffer Sums { vec4 sums[]; };
        layout(binding = 0, std140) uniform Scene { float weights[2]; } scene_data_;
        layout(binding = 1) uniform sampler2D picture;
        shared float pair[2];
        void main() {
            uint i = gl_LocalInvocationIndex;
            pair[i] = scene_data_.weights[i];
            barrier();
            sums[i] = pair[1 - i] * textureLod(picture, vec2(0.5), 0);
        })");
    write("texel.bin", bytes_of<uint8_t>({255, 0, 255, 0}));
    succeed("run g.spv --set scene.data.weights=2,3 --in picture=texel.bin:1x1 --out sums=out.bin:32");
    EXPECT_EQ(values_of<float>(read("out.bin")), (std::vector<float>{3, 0, 3, 0, 2, 0, 2, 0}));

    compile_glsl(
        "layout(local_size_x = 1) in; layout(binding = 0) buffer B { uint x; } all[2]; void main() { all[1].x = 1; }");
    fail("run g.spv", 2, {"E4101", "array of descriptors"});
    compile_glsl("layout(local_size_x = 1) in; shared uint big[1 << 24]; void main() { big[0] = 1; }");
    fail("run g.spv", 2, {"workgroup memory"});
}

TEST_F(Reload, RefusesDamagedSpirv) {
    succeed("umber build k.umb -g");
    fail(": >a.spv; run a.spv", 2, {"E4101", "not little-endian SPIR-V"});
    fail("head -c 101 k.spv >a.spv; run a.spv", 2, {"cut short"});
    fail("head -c 400 k.spv >a.spv; run a.spv", 2, {"invalid"});

    // The unknown name stops a module that is still valid before it reaches the driver.
    std::mt19937 random(5);
    constexpr int kCount = 60;
    for (int i = 0; i < kCount; ++i) {
        std::vector<uint32_t> words = values_of<uint32_t>(read("k.spv"));
        words[random() % words.size()] = static_cast<uint32_t>(random() % 2 == 0 ? random() % 64 : random());
        write("damaged/" + std::to_string(i) + ".spv", bytes_of(words));
    }
    EXPECT_EQ(succeed("for f in damaged/*; do umber run $f --print none 2>/dev/null; echo $?; done | uniq -c | xargs"),
              std::to_string(kCount) + " 2\n");
}

}  // namespace
}  // namespace umber::test
