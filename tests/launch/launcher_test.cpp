#include <numeric>
#include <thread>

#include "tests/harness/newer_driver.h"
#include "tests/launch/on_device.h"
#include "tools/lib/launch/hazards.h"

namespace launch_test {
namespace {

using Launcher = OnDevice;
using NewerDriverLauncher = umber::harness::OnNewerDriver<OnDevice>;

constexpr const char* kAffine = R"(
struct Params { gain: u32, bias: u32 }
#[compute(4)]
fn affine(#[global_id] id: uvec3, input: &[u32], output: &mut [u32], params: Push<Params>, unused: &[f32]) {
    output[id.x] = input[id.x] * params.gain + params.bias;
})";

TEST_F(Launcher, ChainsDispatchesOnBuffersThatStay) {
    const auto kernel = device().kernel(compile(kAffine));
    const auto a = device().buffer(Words{1, 2, 3, 4});
    const auto b = device().buffer(16);
    auto arguments = kernel.arguments();
    auto commands = device().commands();
    arguments.set("input", a).set("output", b).set({"params", "2, 1"});
    commands.timestamp().dispatch(kernel, arguments, 1);
    arguments.set("input", b).set("output", a).set_value("params.gain", 10U);
    commands.dispatch(kernel, arguments, 1).timestamp().run();
    EXPECT_THAT(a.read<uint32_t>(), ElementsAre(31, 51, 71, 91));
    EXPECT_GT(commands.elapsed().value_or(0), 0);

    // A read comes after what was submitted, without a wait.
    commands.submit();
    EXPECT_THAT(a.read<uint32_t>(), ElementsAre(631, 1031, 1431, 1831));
    commands.barrier();
    expect_refusal("have been submitted");
    commands.reset().fill(b, 7).copy(a, b, 4, 0, 8).run();
    EXPECT_THAT(a.read<uint32_t>(), ElementsAre(631, 7, 7, 1831));
}

TEST_F(Launcher, KeepsAliveWhatCommandsUse) {
    const auto total = device().buffer(4);
    auto commands = device().commands();
    {
        const auto kernel = device().kernel(compile(R"(
            #[compute(1)] fn add(step: Uniform<[uvec4; 40]>, total: &Atomic<u32>, one: Uniform<u32>) {
                total.fetch_add(step[39].w * *one);
            })"));
        auto arguments = kernel.arguments();
        arguments.set("total", total).set("one", device().buffer(Words{1}));
        // More than one pool of descriptors or timestamps holds, or one buffer of uniforms.
        for (uint32_t step = 1; step <= 130; ++step) {
            commands.dispatch(kernel, arguments.set_value("step[39].w", step), 1).timestamp();
        }
        commands.dispatch_indirect(kernel, arguments, device().buffer(Words{0, 3, 2, 1}), 4);
    }
    commands.run();
    EXPECT_THAT(total.read<uint32_t>(), ElementsAre(130 * 131 / 2 + 6 * 130));
    EXPECT_GE(commands.elapsed(0, 129).value_or(-1), commands.elapsed(60, 70).value_or(0));
}

TEST_F(Launcher, MovesMoreThanItsStagingHolds) {
    Words words(2'500'001);
    std::iota(words.begin(), words.end(), 1U);
    const auto buffer = device().buffer(4 * words.size() + 8);
    buffer.write(words, 4);
    Words padded(words.size() + 2);
    std::ranges::copy(words, padded.begin() + 1);
    EXPECT_TRUE(buffer.read<uint32_t>() == padded);

    // Pieces end in the middle of a layer, and of a slice.
    words.resize(size_t{700} * 1000 * 3);
    for (const auto& info : {UmberImageInfo{"r32ui", 700, 1000, 1, 3}, {"r32ui", 700, 1000, 3, 1, 1, UMBER_IMAGE_3D}}) {
        const auto image = device().image(info);
        image.write(words);
        EXPECT_TRUE(image.read<uint32_t>() == words);
    }
}

TEST_F(Launcher, SamplesWhatAnEarlierDispatchWrote) {
    const umber::Result program = compile(R"(
        #[compute(2, 2)] fn halve(#[global_id] id: uvec3, source: Texture2d, filter: Sampler, target: Image2d<R32f>) {
            let size = target.size();
            let uv = (id.xy as vec2 + 0.5) / size as vec2;
            if id.x < size.x && id.y < size.y { target.store(id.xy, source.sample_level(filter, uv, 0.0)); }
        }
        #[compute(1)] fn last(pyramid: Sampled<Texture2d>, out: &mut f32) { *out = pyramid.sample_level(vec2(0.5, 0.5), 2.0).x; })",
                                          checked().flag(UMBER_FLAG_OUTPUT_PER_ENTRY));
    const auto halve = device().kernel(program, "halve");
    const auto last = device().kernel(program, "last");
    const auto image = device().image({.format = "r32f", .width = 4, .height = 4, .levels = 3});
    EXPECT_THAT(image.read<float>(1), ElementsAre(0, 0, 0, 0));
    image.write(std::vector<float>{0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60});
    const auto out = device().buffer(4);
    auto commands = device().commands();
    for (const uint32_t level : {0U, 1U}) {
        commands.dispatch(halve,
                          halve.arguments()
                              .set("source", image, level)
                              .set("filter", device().sampler())
                              .set("target", image, level + 1),
                          1);
    }
    const auto nearest = device().sampler(UMBER_FILTER_NEAREST);
    commands.dispatch(last, last.arguments().set("pyramid", image).set("pyramid", nearest).set("out", out), 1).run();
    EXPECT_THAT(image.read<float>(1), ElementsAre(10, 18, 42, 50));
    EXPECT_THAT(out.read<float>(), ElementsAre(30));

    halve.arguments().set("target", device().image({"rgba8", 1}));
    expect_refusal("`target` takes the format r32f, but this image has rgba8");
    halve.arguments().set("source", device().image({"r32ui", 1}));
    expect_refusal("cannot take the texels of the format r32ui");
    halve.arguments().set("source",
                          device().image({.format = "d32", .width = 2, .height = 2, .dimension = UMBER_IMAGE_CUBE}));
    expect_refusal("takes a 2d image, but this one is cube");
    halve.arguments().set("source", image, 3);
    expect_refusal("no level 3");
    halve.arguments().set("filter",
                          device().sampler(UMBER_FILTER_LINEAR, UMBER_ADDRESSING_CLAMP, UMBER_COMPARISON_LESS));
    expect_refusal("without a comparison");
    image.write(Words(3));
    expect_refusal("level 0 has 64 bytes, not 12");
    device().image({"rgb7", 1});
    expect_refusal("no image format `rgb7`");
    device().image({"r8", 0});
    expect_refusal("cannot be 0x1x1");
}

TEST_F(Launcher, SetsSpecializationConstants) {
    const umber::Result program = compile(R"(
        #[spec(0)] const GROUP: u32 = 1;
        #[spec(3)] const GAIN: f32 = 1.0;
        #[compute(GROUP)] fn ramp(#[local_index] id: u32, out: &mut [f32]) { out[id] = GAIN * id as f32; })");
    const auto kernel = device().kernel(program, "", {{"GROUP", "3"}, umber::FieldValue::bytes("GAIN", 0.5F)});
    const auto out = device().buffer(256 + 16);
    device().commands().dispatch(kernel, kernel.arguments().set("out", out, 256), 1).run();
    std::vector<float> expected(64);
    expected.insert(expected.end(), {0, 0.5, 1, 0});
    EXPECT_EQ(out.read<float>(), expected);
    device().kernel(program, "", {{"GROUP", "1000000"}});
    expect_refusal("invocations along a workgroup's x", UMBER_ERROR_UNSUPPORTED);
    device().kernel(program, "", {{"GROUPS", "1"}});
    expect_refusal("no specialization constant `GROUPS`");
}

TEST_F(Launcher, BindsTheElementsOfAnArray) {
    const auto kernel =
        device().kernel(compile("#[compute(1)] fn k(maps: [Texture2d<u32>; 2], out: &mut u32) { *out = "
                                "maps[0].load(uvec2(0, 0), 0).x - maps[1].load(uvec2(0, 0), 0).x; }"));
    const auto out = device().buffer(4);
    auto arguments = kernel.arguments();
    arguments.set("out", out);
    for (const uint32_t element : {0U, 1U}) {
        device().commands().dispatch(kernel, arguments, 1);
        const std::string name = "maps[" + std::to_string(element) + "]";
        expect_refusal("the image `" + name + "` was not given");
        const auto image = device().image({"r32ui", 1});
        image.write(Words{50 - 8 * element});
        arguments.set(name, image);
    }
    device().commands().dispatch(kernel, arguments, 1).run();
    EXPECT_THAT(out.read<uint32_t>(), ElementsAre(8));
    arguments.set("maps[2]", device().image({"r32ui", 1}));
    expect_refusal("`maps` is an array of 2");
}

TEST_F(NewerDriverLauncher, GivesAnUnboundedArrayItsLength) {
    const umber::Result program = compile(R"(
        #[compute(1)] fn k(rows: &[&[u32]], maps: &[Texture2d<u32>], out: &mut [u32]) {
            for row in rows { out[0] += row[row.len() - 1]; }
            out[1] = maps[out[0] % 2].load(uvec2(0, 0), 0).x;
        })");
    const auto kernel = device().kernel(program, "", {{"rows.len", 3}, {"maps.len", 2}});
    const auto out = device().buffer(8);
    const auto image = device().image({"r32ui", 1});
    image.write(Words{77});
    auto arguments = kernel.arguments();
    arguments.set("out", out).set("maps[0]", device().image({"r32ui", 1})).set("maps[1]", image);
    arguments.set("rows[0]", device().buffer(Words{1})).set("rows[2]", device().buffer(Words{7, 8, 300}));
    device().commands().dispatch(kernel, arguments, 1);
    expect_refusal("the buffer `rows[1]` was not given");
    device().commands().dispatch(kernel, arguments.set("rows[1]", device().buffer(Words{9, 20})), 1).run();
    EXPECT_THAT(out.read<uint32_t>(), ElementsAre(321, 77));

    device().commands().dispatch(device().kernel(program, "", {{"rows.len", 4}, {"maps.len", 2}}), arguments, 1);
    expect_refusal("other parameters");
    device().kernel(program, "", {{"rows.len", 3}});
    expect_refusal("set the kernel's constant `maps.len`");
    device().kernel(program, "", {{"rows.len", UINT32_MAX}, {"maps.len", 2}});
    expect_refusal("elements of `rows`", UMBER_ERROR_UNSUPPORTED);
}

TEST_F(NewerDriverLauncher, GivesEveryViewOfAHeapItsLength) {
    const umber::Result program = compile(R"(
        #[compute(1)] fn k(words: &[Texture2d<u32>], #[alias(words)] floats: &[Texture2d], out: &mut u32) {
            *out = words[0].load(uvec2(0), 0).x + floats[floats.len() - 1].load(uvec2(0), 0).x as u32;
        })");
    const auto kernel = device().kernel(program, "", {{"words.len", 2}});
    const auto out = device().buffer(4);
    const auto word = device().image({"r32ui", 1}), number = device().image({"r32f", 1});
    word.write(Words{40});
    number.write(std::vector<float>{2});
    auto arguments = kernel.arguments();
    arguments.set("out", out).set("words[0]", word).set("floats[1]", number);
    device().commands().dispatch(kernel, arguments, 1).run();
    EXPECT_THAT(out.read<uint32_t>(), ElementsAre(42));
}

TEST_F(NewerDriverLauncher, RefusesCooperativeMatricesThatTheDeviceLacks) {
    constexpr const char* kFill = R"(
        use std::cooperative::{Accumulator, Layout};
        #[option] const ROWS: u32 = 8;
        #[spec(0)] const GROUP: u32 = 64;
        #[compute(GROUP)] fn k(out: &mut [f32]) { Accumulator::<f32, ROWS, 8>::splat(2.0).store(out, 8, Layout::RowMajor); })";
    // Debian's validator does not know them.
    const umber::Result program = compile(kFill, {});
    EXPECT_TRUE(device().kernel(program)) << device().error();
    device().kernel(compile(kFill, umber::Options().define("ROWS", 24)));
    expect_refusal("`Accumulator<f32, 24, 8>`", UMBER_ERROR_UNSUPPORTED);
    device().kernel(program, "", {{"GROUP", 3}});
    expect_refusal("width, 3, must be a multiple", UMBER_ERROR_UNSUPPORTED);
}

TEST_F(Launcher, FollowsAddressesThatAreSetOrBaked) {
    if (!device().has_feature("bufferDeviceAddress")) return;
    const umber::Result general =
        compile("#[compute(1)] fn k(cell: Push<Ptr<u32>>) { **cell += 5; }", checked().flag(UMBER_FLAG_SPECIALIZABLE));
    const auto kernel = device().kernel(general);
    const auto cells = device().buffer(Words{1, 2});
    const auto baked = device().kernel(general.specialize({umber::FieldValue::bytes("cell", cells.address() + 4)}));
    auto arguments = kernel.arguments();
    arguments.set_value("cell", cells.address());
    device()
        .commands()
        .dispatch(kernel, arguments, 1)
        .dispatch(baked, arguments, 1)
        .dispatch(baked, arguments, 1)
        .run();
    EXPECT_THAT(cells.read<uint32_t>(), ElementsAre(6, 12));
    EXPECT_EQ(general.specialize({{"cell", "cells"}}).status(), UMBER_ERROR_INVALID_ARGUMENT);
}

TEST_F(Launcher, RefusesMistakes) {
    const umber::Result program = compile(kAffine);
    const auto kernel = device().kernel(program);
    const auto buffer = device().buffer(Words{1, 2, 3, 4});
    auto arguments = kernel.arguments();
    arguments.set("input", buffer);
    EXPECT_EQ(device().commands().fill(buffer, 0).dispatch(kernel, arguments, 1).run(), UMBER_ERROR_INVALID_ARGUMENT);
    expect_refusal("the buffer `output` was not given");
    EXPECT_THAT(buffer.read<uint32_t>(), ElementsAre(1, 2, 3, 4));
    kernel.arguments().set("inptu", buffer);
    expect_refusal("no buffer `inptu`; `affine` has `input`, `output`, `unused`");
    kernel.arguments().set("input", buffer, 8, 9);
    expect_refusal("9 bytes from 8 on do not fit");
    kernel.arguments().set_value("params.gain", 1.0);
    expect_refusal("takes 4 bytes, but was given 8");
    kernel.arguments().set("input", umber::launch::Device().buffer(4));
    expect_refusal("another device");
    kernel.arguments().set("input", umber::launch::Buffer());
    expect_refusal("the buffer is null");
    device().commands().dispatch(device().kernel(compile("#[compute(1)] fn k(o: &mut u32) { *o = 1; }")), arguments, 1);
    expect_refusal("other parameters");
    device().commands().copy(buffer, buffer, 4, 0, 8);
    expect_refusal("overlap");
    device().commands().fill(buffer, 0, 2);
    expect_refusal("multiples of 4");
    device().commands().timestamp().timestamp().elapsed();
    expect_refusal("not been submitted");
    buffer.write(Words(1), UINT64_MAX - 1);
    expect_refusal("past the end");
    device().buffer(UINT64_MAX);
    expect_refusal("bytes in a buffer", UMBER_ERROR_UNSUPPORTED);

    const std::string reflection(program.reflection());
    device().kernel(program, "afine");
    expect_refusal("no kernel `afine`");
    device().kernel(compile("fn f() { 1 + true; }"));
    expect_refusal("a.umb:1", UMBER_ERROR_PROGRAM);
    device().kernel(program.bytes().substr(0, program.bytes().size() - 8), reflection);
    expect_refusal("cut short");
    device().kernel(compile(kAffine, checked().flag(UMBER_FLAG_KEEP_NAMES)).bytes(), reflection);
    expect_refusal("another module's");
    device().kernel(compile(kAffine, checked().flag(UMBER_FLAG_REFLECT, false)));
    expect_refusal("compile with `UMBER_FLAG_REFLECT`");
    device().kernel(program.bytes(), reflection.substr(0, 100));
    expect_refusal("damaged");
    std::string shifted = reflection;
    device().kernel(program.bytes(), shifted.replace(shifted.find("\"offset\": 4"), 11, "\"offset\": 6"));
    expect_refusal("smaller than its parts");

    UmberBuffer* made = buffer.get();
    EXPECT_EQ(umber_buffer_create(nullptr, 4, &made), UMBER_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(made, nullptr);
    EXPECT_EQ(umber_buffer_create(device().get(), 4, nullptr), UMBER_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(umber_buffer_read(buffer.get(), 0, nullptr, 4), UMBER_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(umber_commands_submit(nullptr), UMBER_ERROR_INVALID_ARGUMENT);
}

TEST_F(Launcher, ServesThreadsThatSpecializeAndRunAtOnce) {
    const umber::Result general = compile(kAffine, checked().flag(UMBER_FLAG_SPECIALIZABLE));
    const auto kernel = device().kernel(general);
    const auto input = device().buffer(Words{1, 2, 3, 4});
    std::vector<std::jthread> threads;
    for (uint32_t gain = 2; gain < 6; ++gain) {
        threads.emplace_back([&, gain] {
            const auto baked = device().kernel(general.specialize({umber::FieldValue::bytes("params.gain", gain)}));
            const auto output = device().buffer(16);
            device().commands().dispatch(baked, kernel.arguments().set("input", input).set("output", output), 1).run();
            EXPECT_THAT(output.read<uint32_t>(), ElementsAre(gain, 2 * gain, 3 * gain, 4 * gain));
        });
    }
}

// A CPU driver runs commands in turn, so it would not show a barrier that is missing.
TEST(Hazards, NeedABarrierOnlyWhereAWriteMeetsAnotherAccess) {
    using umber::launcher::Access;
    const int a = 0;
    const int b = 0;
    umber::launcher::Hazards hazards;
    const auto needs_barrier = [&](std::initializer_list<Access> accesses) { return hazards.add(accesses); };
    EXPECT_FALSE(needs_barrier({{&a, 0, 8, false}, {&b, 0, 4, true}}));
    EXPECT_FALSE(needs_barrier({{&a, 0, 8, false}, {&b, 4, 8, true}}));
    EXPECT_TRUE(needs_barrier({{&b, 3, 4, false}}));
    EXPECT_FALSE(needs_barrier({{&a, 0, 8, true}}));
    EXPECT_TRUE(needs_barrier({{&a, 7, 9, true}, {&b, 0, 8, false}}));
    EXPECT_TRUE(needs_barrier({{&b, 0, 1, true}}));
    EXPECT_TRUE(needs_barrier({Access()}));
    EXPECT_TRUE(needs_barrier({{&a, 0, 1, false}}));
    hazards.clear();
    EXPECT_FALSE(needs_barrier({Access()}));
}

}  // namespace
}  // namespace launch_test
