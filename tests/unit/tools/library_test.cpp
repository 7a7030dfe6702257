// The compiler and the runner, called directly.
#include <thread>

#include "backends/device/formats.h"
#include "ir/support/diagnostics.h"
#include "tests/unit/tools/sandbox.h"
#include "tools/lib/large_stack.h"
#include "tools/lib/runner.h"

namespace umber::test {
namespace {

using ir::ImageFormat;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const char* const kScale = UMBER_SOURCE_DIR "/tests/unit/tools/programs/scale.uir";

TEST(Library, DescribesTheInterface) {
    const CompileResult result = Compiler().compile({kScale}, {.reflect = true});
    ASSERT_TRUE(result.ok()) << result.rendered;
    EXPECT_THAT(result.files, ElementsAre(kScale));
    const reflect::EntryPoint& entry = result.outputs.at(0).entry_points.at(0);
    EXPECT_EQ(entry.name + " " + entry.symbol, "scale main");
    EXPECT_THAT(entry.workgroup_size, ElementsAre(4, 1, 1));
    std::vector<std::string> resources;
    for (const reflect::Resource& resource : entry.resources) {
        resources.push_back(
            format("{}: {} {},{}", resource.name, entry.types[resource.type].name, resource.set, resource.binding));
    }
    EXPECT_THAT(resources,
                ElementsAre("input: [f32] 0,0", "output: [f32] 2,5", "length: u32 0,1", "params: Params 0,0"));
}

TEST(Library, TurnsExceptionsIntoStatuses) {
    const Compiler compiler;
    const auto fail_with = [&](auto exception) {
        return compiler.compile({kScale}, {.on_pass = [&](std::string_view, double) { throw exception; }});
    };
    const CompileResult defect = fail_with(InternalError("broken"));
    EXPECT_EQ(defect.status, Status::InternalError);
    EXPECT_THAT(defect.rendered, HasSubstr("error[E4902]: internal compiler error: broken"));
    const CompileResult exhausted = fail_with(std::bad_alloc());
    EXPECT_EQ(exhausted.status, Status::OutOfMemory);
    EXPECT_EQ(exhausted.messages.at(0).code, "E4901");
    EXPECT_EQ(fail_with(7).status, Status::InternalError);
    EXPECT_TRUE(compiler.compile({kScale}).ok());
}

TEST(Library, ServesManyThreads) {
    const Compiler compiler;
    const std::vector<uint32_t> expected = compiler.compile({kScale}).outputs.at(0).words;
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            for (int i = 0; i < 10; ++i) EXPECT_EQ(compiler.compile({kScale}).outputs.at(0).words, expected);
        });
    }
}

/// Takes 64 KiB of stack for each level.
uint32_t descend(uint32_t levels) {
    volatile uint32_t frame[16 << 10];
    frame[0] = 1;
    return levels == 0 ? 0 : descend(levels - 1) + frame[0];
}

TEST(Library, BringsALargeStack) {
    LargeStacks stacks;
    uint32_t depth = 0;
    stacks.run([&] { depth = descend(3800); });
    EXPECT_EQ(depth, 3800U);
}

class Device : public testing::Test {
protected:
    /// Runs one invocation of `body`, which can store to `@out: vec4`.
    RunResult run(const std::string& globals, const std::string& interface, const std::string& body,
                  const Arguments& arguments, const std::string& size = "1u32, 1u32, 1u32") {
        const std::string text = format(
            "uir 1\nglobal @out: vec4 storage std430 bind(0, 9)\n{}\nfn @f() {{\n{}\n}}\n"
            "entry compute f = @f size({}) interface(@out{})\n",
            globals, body, size, interface);
        const CompileResult program = compiler_.compile({"test.uir", text}, {.reflect = true, .validate = true});
        EXPECT_TRUE(program.ok()) << program.rendered;
        RunResult result = runner_.dispatch(program, {.arguments = arguments});
        EXPECT_THAT(result.validation_messages, IsEmpty()) << text;
        return result;
    }

    static std::vector<float> out(RunResult result) {
        EXPECT_EQ(result.error, "");
        return values_of<float>(result.buffers["out"]);
    }

    /// An `R32f` image whose texels count up from 0 in steps of `step`.
    static Image counting(Image image, float step = 1) {
        image.format = ImageFormat::R32f;
        for (uint64_t i = 0; i < byte_size(image) / 4; ++i) {
            const std::string bytes = bytes_of(std::vector{step * static_cast<float>(i)});
            image.texels.insert(image.texels.end(), bytes.begin(), bytes.end());
        }
        return image;
    }

private:
    Compiler compiler_;
    Runner runner_{{.validate = true}};
};

TEST_F(Device, SamplesEveryShape) {
    struct Case {
        const char* shape;
        Image image;
        const char* coordinate_and_level;
        float texel;
    };
    const Case cases[] = {
        {"1d, f32", {.width = 4, .levels = 3}, "0.75f32, 1.0f32", 5},
        {"1d, f32, array", {.width = 2, .layers = 3}, "vec2(0.75, 2.0), 0.0f32", 5},
        {"2d, f32", {.width = 4, .height = 2, .levels = 3}, "vec2(0.5, 0.5), 2.0f32", 10},
        {"2d, f32, array", {.width = 2, .height = 2, .layers = 3, .levels = 2}, "vec3(0.5, 0.5, 1.0), 1.0f32", 13},
        {"3d, f32", {.width = 2, .height = 2, .depth = 2}, "vec3(0.25, 0.75, 0.75), 0.0f32", 6},
        {"cube, f32", {.layers = 6}, "vec3(0.0, -1.0, 0.0), 0.0f32", 3},
        {"cube, f32, array", {.layers = 12}, "vec4(0.0, 0.0, 1.0, 1.0), 0.0f32", 10},
    };
    for (const auto& [shape, image, operands, texel] : cases) {
        const auto separate =
            run(format("global @t: image<{}> handle bind(0, 0)\nglobal @s: sampler handle bind(1, 0)", shape),
                ", @t, @s", format("%0: vec4 = sample_level @t, @s, {}\nstore @out, %0", operands),
                {.images = {{"t", counting(image)}}});
        EXPECT_THAT(out(separate), ElementsAre(texel, 0, 0, 1)) << shape;
        const auto combined = run(format("global @t: sampled<image<{}>> handle bind(0, 0)", shape), ", @t",
                                  format("%0: vec4 = sample_level @t, @t, {}\nstore @out, %0", operands),
                                  {.images = {{"t", counting(image)}}, .samplers = {{"t", {Filter::Nearest}}}});
        EXPECT_THAT(out(combined), ElementsAre(texel, 0, 0, 1)) << shape;
    }
}

TEST_F(Device, ComparesDepths) {
    const std::string globals = "global @t: sampled<image<2d, f32, depth>> handle bind(0, 0)";
    const std::string compare =
        "%0: f32 = sample_compare_level @t, @t, vec2(0.75, 0.5), 0.25f32, 0.0f32\n%1: *f32 = element @out, 0u32\n"
        "store %1, %0";
    const Image depths = counting({.width = 2}, 0.5);
    EXPECT_EQ(out(run(globals, ", @t", compare, {.images = {{"t", depths}}})).at(0), 1);
    EXPECT_EQ(out(run(globals, ", @t", compare, {.images = {{"t", depths}}, .settings = {"t=gt"}})).at(0), 0);
    const std::string plain = "%0: vec4 = sample_level @t, @t, vec2(0.75, 0.5), 0.0f32\nstore @out, %0";
    EXPECT_EQ(out(run(globals, ", @t", plain, {.images = {{"t", depths}}})).at(0), 0.5);
    EXPECT_THAT(run(globals, ", @t", plain, {.images = {{"t", counting({.width = 3})}}}).error, HasSubstr("depth 2"));
}

TEST_F(Device, NeverFiltersIntegers) {
    const RunResult result =
        run("global @t: image<2d, u32> handle bind(0, 0)\nglobal @s: sampler handle bind(0, 1)", ", @t, @s",
            "%0: uvec4 = sample_level @t, @s, vec2(0.6, 0.5), 0.0f32\n%1: vec4 = convert %0\nstore @out, %1",
            {.images = {{"t", {.width = 2, .texels = {1, 2, 3, 4, 200, 6, 7, 8}}}}});
    EXPECT_THAT(out(result), ElementsAre(200, 6, 7, 8));
}

/// The device writes a texel and the host decodes it, and the other way round.
TEST_F(Device, AgreesWithTheHostOnEveryFormat) {
    for (size_t i = 1; i < std::size(kFormatTable); ++i) {
        const FormatInfo& info = kFormatTable[i];
        const bool is_signed = info.channel == Channel::Signed;
        const char* scalar = !info.is_integer() ? "f32" : is_signed ? "i32" : "u32";
        const char* vector = !info.is_integer() ? "vec4" : is_signed ? "ivec4" : "uvec4";
        std::vector<float> texel =
            info.is_integer() ? std::vector<float>{3, 100, 0, 7} : std::vector<float>{1, .25, 0, .75};
        // Two bits of alpha hold few values.
        if (info.name.starts_with("rgb10a2")) texel[3] = info.is_integer() ? 2 : 2.0F / 3;
        if (is_signed || info.channel == Channel::Snorm) texel[0] = -texel[0];
        const std::string given = bytes_of(texel) + std::string(16, '\0');
        const Image image{.format = ImageFormat::Rgba32f, .width = 2, .texels = {given.begin(), given.end()}};
        RunResult result =
            run(format("global @i: image<2d, {}, storage({})> handle bind(0, 0)", scalar, info.name), ", @i",
                format("%0: {} = image_load @i, uvec2(0, 0)\nimage_store @i, uvec2(1, 0), %0\n{}", vector,
                       info.is_integer() ? "%1: vec4 = convert %0\nstore @out, %1" : "store @out, %0"),
                {.images = {{"i", image}}});
        for (uint32_t c = info.channels; c < 4; ++c) texel[c] = c == 3 ? 1 : 0;
        EXPECT_THAT(out(result), testing::Pointwise(testing::FloatNear(0.004F), texel)) << info.name;
        const std::vector<float> back = values_of<float>(convert(result.images["i"], ImageFormat::Rgba32f).texels);
        ASSERT_EQ(back.size(), 8U) << info.name;
        EXPECT_THAT(std::vector(back.begin() + 4, back.end()), testing::Pointwise(testing::FloatNear(0.004F), texel))
            << info.name;
    }
}

TEST_F(Device, ChecksLimitsFirst) {
    const auto refusal = [](const RunResult& result) {
        EXPECT_EQ(result.status, Status::Unsupported) << result.error;
        return result.error;
    };
    const std::string shared =
        "spec $N: u32 = 4 id(0)\nspec $M: u32 = mul $N, 1024u32\nglobal @w: [vec4; $M] workgroup";
    const std::string touch =
        "%0: *vec4 = element @w, 0u32\nstore %0, vec4(1.0, 2.0, 3.0, 4.0)\nbarrier\n"
        "%1: vec4 = load %0\nstore @out, %1";
    EXPECT_THAT(out(run(shared, "", touch, {.settings = {"N=1"}})), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(refusal(run(shared, "", touch, {.settings = {"N=100"}})), HasSubstr("workgroup memory is 1638400"));
    EXPECT_THAT(refusal(run("", "", "", {}, "64u32, 64u32, 1u32")), HasSubstr("in a workgroup is 4096"));
    EXPECT_THAT(refusal(run("global @p: [u32; 4000] push std430 read_only", ", @p", "", {})),
                HasSubstr("`p` is 16000"));
    EXPECT_THAT(refusal(run("global @b: u32 storage std430 bind(200, 0)", ", @b", "", {})), HasSubstr("`b`'s set"));
    EXPECT_THAT(refusal(run("global @b: u32 storage std430 bind(0, 70000)", ", @b", "", {})),
                HasSubstr("`b`'s binding"));
    EXPECT_THAT(run("", "", "", {.buffers = {{"typo", {}}}}).error,
                HasSubstr("no buffer `typo`; the program has `out`"));
}

TEST(Images, MipLevelsAreMeans) {
    const Image image =
        with_mip_levels({.format = ImageFormat::R8,
                         .width = 4,
                         .height = 2,
                         .layers = 2,
                         .texels = {0, 4, 20, 20, 8, 12, 20, 20, 100, 100, 200, 200, 100, 100, 200, 200}});
    ASSERT_EQ(image.levels, 3U);
    EXPECT_THAT(Bytes(image.texels.begin() + 16, image.texels.end()), ElementsAre(6, 20, 100, 200, 13, 150));
}

}  // namespace
}  // namespace umber::test
