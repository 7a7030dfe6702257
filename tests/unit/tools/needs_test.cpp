// What a module needs: in reflection, on the launcher, and where the linked SPIRV-Tools is too old.
#include "ir/support/format.h"
#include "tests/harness/newer_driver.h"
#include "tests/unit/tools/sandbox.h"
#include "tools/lib/host_files.h"
#include "tools/lib/runner.h"

namespace umber::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

CompileResult compile_needs(const std::string& text, CompileOptions options = {}) {
    options.reflect = true;
    return Compiler().compile({"needs.umb", text}, options);
}

/// Without white space.
std::string needs_json(const std::string& text, const CompileOptions& options = {}) {
    const CompileResult result = compile_needs(text, options);
    EXPECT_TRUE(result.ok()) << result.rendered;
    std::string json = reflection_json(result);
    std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
    return json;
}

std::string declaring(std::string_view settings) {
    return format("#[spirv({})] fn odd(x: u32) -> u32;\n#[compute(1)] fn k(out: &mut u32) {{ *out = odd(*out); }}",
                  settings);
}

std::string multiplying(uint32_t side, uint32_t width = 64) {
    return format(R"(use std::cooperative::*;
        #[compute({1})] fn k(out: &mut [f32; 1024]) {{
            MatrixA::<f16, {0}, {0}>::zero().mul_add(MatrixB::<f16, {0}, {0}>::zero(), Accumulator::<f32, {0}, {0}>::zero())
                .store(out, {0}, Layout::RowMajor);
        }})",
                  side, width);
}

std::string refusal(const std::string& text, DeviceKind device) {
    const CompileResult program =
        compile_needs(text, {.target = device == DeviceKind::Cpu ? Target::Interpreter : Target::Spirv});
    Dispatch job;
    job.arguments.buffers["out"] = Bytes(4096);
    const RunResult result = Runner({.device = device}).dispatch(program, job);
    EXPECT_EQ(result.status, Status::Unsupported) << program.rendered;
    return result.error;
}

TEST(Needs, ADeclaredInstructionMayWriteThroughAPointer) {
    EXPECT_THAT(needs_json(R"(
        #[spirv(op = "OpAtomicIIncrement", operands(count, 1, 0))] fn increment(count: &mut u32) -> u32;
        #[fragment] fn fs(counts: Push<Ptr<u32>>) -> u32 { increment(&mut counts[0]) })"),
                HasSubstr("fragmentStoresAndAtomics"));
}

TEST(Needs, ReflectionListsWhatIsDeclared) {
    const std::string text = declaring(R"(op = "OpNot", capability = "DotProduct", feature = "shaderIntegerDotProduct",
        extension = "SPV_KHR_integer_dot_product", vulkan_extension = "VK_KHR_shader_integer_dot_product",
        vulkan = "1.2", core = "1.3")");
    EXPECT_THAT(needs_json(text),
                AllOf(HasSubstr(R"("version":"1.2")"), HasSubstr(R"("features":["shaderIntegerDotProduct"])"),
                      HasSubstr(R"("extensions":["VK_KHR_shader_integer_dot_product"])"),
                      HasSubstr(R"("capabilities":["Shader","DotProduct"])"),
                      HasSubstr(R"("spirv_extensions":["SPV_KHR_integer_dot_product"])")));
    EXPECT_THAT(needs_json(text, {.environment = Environment::Vulkan1_3}), Not(HasSubstr("integer_dot_product")));
}

TEST(Needs, ReflectionListsMatrices) {
    EXPECT_THAT(
        needs_json(multiplying(16)),
        AllOf(HasSubstr(R"("version":"1.3")"), HasSubstr("CooperativeMatrixKHR"), HasSubstr("vulkanMemoryModel"),
              HasSubstr(R"("matrix_products":[{"a":{"use":"a","element":"f16","rows":16,"columns":16})")));
}

TEST(Needs, WhatTheToolsCannotReadIsNotTheUsersFault) {
    const std::string text = declaring("op = 60000");
    EXPECT_EQ(compile_needs(text).rendered, "");
    const CompileResult validated = compile_needs(text, {.validate = true});
    EXPECT_TRUE(validated.ok());
    EXPECT_THAT(validated.rendered, AllOf(HasSubstr("W3201"), HasSubstr("the instruction 60000")));
    const CompileResult shown = compile_needs(text, {.target = Target::SpirvAssembly});
    EXPECT_EQ(shown.status, Status::ProgramError);
    EXPECT_THAT(shown.rendered, HasSubstr("E3211"));
}

TEST(Needs, OnlySpirvHasDeclaredInstructions) {
    const std::string text = declaring(R"(op = "OpNot")");
    EXPECT_THAT(refusal(text, DeviceKind::Cpu), HasSubstr("cannot run `odd`"));
    EXPECT_THAT(compile_needs(text, {.target = Target::Hlsl}).rendered,
                AllOf(HasSubstr("without a fallback body"), HasSubstr("needs.umb:2")));
}

TEST(Needs, TheLauncherNamesADeclaredFeature) {
    EXPECT_THAT(refusal(declaring(R"(op = "OpNot", feature = "shaderTimeTravel")"), DeviceKind::Vulkan),
                HasSubstr("the feature `shaderTimeTravel`, which `k` needs"));
}

using NewerDriverMatrices = harness::NewerDriver;

TEST_F(NewerDriverMatrices, NameWhatTheDeviceLacks) {
    EXPECT_THAT(refusal(multiplying(24), DeviceKind::Vulkan),
                AllOf(HasSubstr("lacks the matrix product 24x24x24 f16 * f16 + f32"), HasSubstr("8x8x8")));
    EXPECT_THAT(refusal(multiplying(8, 2), DeviceKind::Vulkan), HasSubstr("width, 2, must be a multiple"));
}

using NewerDriverLayers = harness::OnNewerDriver<Sandbox>;

TEST_F(NewerDriverLayers, MayBeOlderThanTheDriver) {
    write("k.umb", "#[compute(1)] fn k(out: &mut u32) { *out = 7; }");
    // The system's layer, which would otherwise bring a C++ library that is too old for this driver.
    EXPECT_EQ(succeed("unset VK_LAYER_PATH; LD_PRELOAD=$UMBER_NEWER_TOOLS/lib/libstdc++.so.6 run k.umb --print out"),
              "out = 7\n");
}

}  // namespace
}  // namespace umber::test
