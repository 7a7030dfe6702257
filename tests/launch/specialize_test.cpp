#include <array>
#include <random>

#include "tests/launch/on_device.h"

namespace launch_test {
namespace {

using Specialize = OnDevice;
using umber::FieldValue;

constexpr const char* kFilters = R"(
#[derive(Clone, Copy)] enum Step { Skip, Add(u32), Mix(u32, u32) }
#[derive(Clone, Copy)] struct Stage { step: Step, repeats: u32, is_on: bool, mask: uvec2 }
struct Program { stages: [Stage; 3], count: u32, seed: u32 }

#[inline(never)]
fn run(stage: Stage, mut x: u32) -> u32 {
    if !stage.is_on { return x; }
    for _ in 0..stage.repeats {
        x = match stage.step { Step::Skip => x + 1, Step::Add(a) => x + a, Step::Mix(a, b) => x * a ^ b };
    }
    x ^ stage.mask[x % 2]
}

#[compute(4)]
fn filter(#[local_index] id: u32, program: Uniform<Program>, out: &mut [u32]) {
    let mut x = id + program.seed;
    for stage in &program.stages[..program.count] { x = run(*stage, x); }
    out[id] = run(program.stages[id % 3], x);
})";

TEST_F(Specialize, AgreesWithTheGeneralShaderOnRandomFields) {
    const umber::Result general = compile(kFilters, checked().flag(UMBER_FLAG_SPECIALIZABLE));
    const auto general_kernel = device().kernel(general);
    const auto out = device().buffer(16);
    const auto run = [&](const umber::launch::Kernel& kernel, const umber::launch::Arguments& arguments) {
        device().commands().dispatch(kernel, arguments, 1).run();
        return out.read<uint32_t>();
    };
    for (uint32_t seed = 0; seed < 12; ++seed) {
        std::mt19937 random(seed);
        const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
        auto all = general_kernel.arguments();
        auto rest = general_kernel.arguments();
        // What is baked stays zero here.
        rest.set({"program.seed", "0"});
        std::vector<FieldValue> baked;
        const auto give = [&](const FieldValue& field) {
            all.set(field);
            if (below(12) <= seed) return baked.push_back(field);
            rest.set(field);
        };
        give(FieldValue::bytes("program.count", 1 + below(3)));
        give({"program.seed", std::to_string(1 + below(99))});
        for (const std::string stage : {"program.stages[0]", "program.stages[1]", "program.stages[2]"}) {
            const std::array<std::string, 3> steps{"Skip", "Add(77)", "Mix(5, 9)"};
            give({stage + ".step", steps.at(below(3))});
            give(FieldValue::bytes(stage + ".repeats", below(4)));
            // Anything but zero is true.
            give(FieldValue::bytes(stage + ".is_on", 2 * below(5)));
            give(FieldValue::bytes(stage + ".mask", std::array{below(256), below(256)}));
        }
        const umber::Result special = general.specialize(baked);
        EXPECT_EQ(run(device().kernel(special), rest.set("out", out)), run(general_kernel, all.set("out", out)))
            << seed;
    }
}

TEST_F(Specialize, GivesWhatCompilingWithTheValuesDoesOnEveryTarget) {
    const std::vector<FieldValue> fields{{"program.count", "2"}, {"program.stages[0]", "Add(3), 2, true, 0, 0"}};
    for (int target = UMBER_TARGET_SPIRV; target <= UMBER_TARGET_MSL; ++target) {
        SCOPED_TRACE(target);
        umber::Options options = checked().target(static_cast<UmberTarget>(target)).flag(UMBER_FLAG_DEBUG_INFO);
        options.checks(target == UMBER_TARGET_SPIRV ? UMBER_CHECKS_DEBUG : UMBER_CHECKS_OFF);
        const umber::Result plain = compile(kFilters, options);
        // The result outlives its module, its compiler and its options.
        const umber::Result general = umber::Compiler()
                                          .load_text("a.umb", kFilters)
                                          .instantiate(umber::Options(options).flag(UMBER_FLAG_SPECIALIZABLE));
        const umber::Result special = general.specialize(fields);
        ASSERT_TRUE(special) << special.log();
        EXPECT_EQ(general.bytes(), plain.bytes());
        EXPECT_NE(special.bytes(), plain.bytes());
        EXPECT_EQ(special.bytes(), general.specialize(fields).bytes());
        EXPECT_EQ(special.bytes(), compile(kFilters, options.specialize(fields[0]).specialize(fields[1])).bytes());
        EXPECT_EQ(special.interface_hash(), plain.interface_hash());
        EXPECT_EQ(special.host_cpp(), plain.host_cpp());
        EXPECT_EQ(special.report_table(), plain.report_table());
    }
}

TEST_F(Specialize, StillDeclaresWhatTheGeneralShaderUsed) {
    const std::string text(compile("#[compute(1)] fn k(idle: &u32, input: &u32, out: &mut u32, reads: Push<bool>) { "
                                   "*out = if *reads { *input } else { 1 }; }",
                                   checked().target(UMBER_TARGET_SPIRV_ASM).specialize({"reads", "false"}))
                               .bytes());
    EXPECT_THAT(text, testing::AllOf(HasSubstr("%input Binding 1"), HasSubstr("PushConstant")));
    EXPECT_THAT(text, testing::Not(testing::AnyOf(HasSubstr("OpLoad"), HasSubstr("%idle"))));
}

TEST_F(Specialize, KeepsOpenGlsTextureUnits) {
    constexpr const char* kSource = R"(
        #[fragment] fn fs(uv: vec2, map: Texture2d, sharp: Sampler, soft: Sampler, is_soft: Push<bool>) -> vec4 {
            if *is_soft { map.sample(soft, uv) } else { map.sample(sharp, uv) }
        })";
    umber::Options options = checked().target(UMBER_TARGET_GLSL);
    EXPECT_THAT(std::string(compile(kSource, options).bytes()), HasSubstr("binding = 1) uniform sampler2D map_soft"));
    const std::string text(compile(kSource, options.specialize({"is_soft", "true"})).bytes());
    EXPECT_THAT(text, HasSubstr("binding = 1) uniform sampler2D map"));
    EXPECT_THAT(text, testing::Not(HasSubstr("binding = 0) uniform sampler2D")));
}

TEST_F(Specialize, RefusesValuesThatFitNoField) {
    const umber::Result general = compile(kFilters, checked().flag(UMBER_FLAG_SPECIALIZABLE));
    for (const auto& [field, words] : std::initializer_list<std::pair<FieldValue, std::string>>{
             {{"out[0]", "1"}, "is in no push constants or uniform buffer; the program has `program`"},
             {{"program.cuont", "1"}, "has no field `cuont`"},
             {{"program.stages[3].repeats", "1"}, "out of range"},
             {{"program.count", "-1"}, "`-1` is not a `u32`"},
             {{"program.stages[0].step", "Mix(1)"}, "too few values"},
             {FieldValue::bytes("program.count", uint64_t{1}), "takes 4 bytes, but was given 8"}}) {
        const umber::Result result = general.specialize({field});
        EXPECT_EQ(result.status(), UMBER_ERROR_INVALID_ARGUMENT);
        EXPECT_THAT(std::string(result.log()), testing::AllOf(HasSubstr("E4301"), HasSubstr(words)));
        EXPECT_TRUE(result.outputs().empty());
    }
    EXPECT_EQ(compile(kFilters).specialize({}).status(), UMBER_ERROR_INVALID_ARGUMENT);
    EXPECT_THAT(std::string(general.specialize({}).specialize({}).log()), HasSubstr("`UMBER_FLAG_SPECIALIZABLE`"));
    UmberResult* result = nullptr;
    const UmberFieldValue neither{"program.count"};
    EXPECT_EQ(umber_result_specialize(general.get(), &neither, 1, &result), UMBER_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(umber_result_specialize(general.get(), nullptr, 1, &result), UMBER_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(umber_options_specialize(checked().get(), nullptr), UMBER_ERROR_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace launch_test
