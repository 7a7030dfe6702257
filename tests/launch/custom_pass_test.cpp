#include <array>
#include <cstdio>
#include <random>
#include <umber/pass.hpp>

#include "tests/launch/on_device.h"

namespace launch_test {
namespace {

using umber::Ir;
using umber::IrValue;

constexpr const char* kSums = R"(#[inline(never)]
fn twice(x: u32) -> u32 { x + x }
#[compute(2)]
fn sums(#[local_index] id: u32, data: &mut [u32], count: Push<u32>) {
    for i in 0..*count {
        match i { 0 => data[id] *= 3, 1 => data[id] = twice(data[id]), _ => {} }
    }
    if id == 1 { data[2] = 9; }
})";

IrValue last_op(Ir ir, std::string_view op) {
    IrValue found;
    for (const IrValue value : ir.instructions()) {
        if (value.op() == op) found = value;
    }
    return found;
}

class CustomPass : public OnDevice {
protected:
    static umber::Result with_pass(const umber::Pass& pass, umber::Options options = checked(),
                                   UmberPassPoint point = UMBER_PASS_AFTER_OPTIMIZATION) {
        return compile(kSums, umber::add_pass(options, point, "mine", pass));
    }

    static Words run(const umber::Result& program) {
        const auto kernel = device().kernel(program);
        const auto data = device().buffer(Words{1, 10, 0});
        device().commands().dispatch(kernel, kernel.arguments().set("data", data).set_value("count", 2), 1).run();
        return data.read<uint32_t>();
    }
};

TEST_F(CustomPass, TheExampleCountsBranches) {
    FILE* pipe =
        ::popen("'" UMBER_COUNT_BRANCHES "' '" UMBER_SOURCE_DIR "/docs/examples/count_branches/collatz.umb'", "r");
    ASSERT_NE(pipe, nullptr);
    std::string printed(256, '\0');
    printed.resize(std::fread(printed.data(), 1, printed.size(), pipe));
    EXPECT_EQ(::pclose(pipe), 0);
    // The numbers from 1 to 8 take 42 steps in all, of which 10 are from an odd number.
    EXPECT_EQ(printed, "line 5: 42 true, 8 false\nline 6: 32 true, 10 false\n");
}

TEST_F(CustomPass, InspectsAndEditsAtEitherPoint) {
    EXPECT_THAT(run(with_pass([](Ir) {})), ElementsAre(6, 60, 9));
    const auto edit = [](Ir ir) {
        for (const IrValue value : ir.instructions()) {
            if (value.op() == "call" && ir.functions().at(value.immediate()).name() == "twice") {
                EXPECT_EQ(value.type().name(), "u32");
                EXPECT_EQ(value.type(), ir.type("u32"));
                EXPECT_EQ(value.place().line, 6U);
                value.replace_uses(value.insert_after("add", {value, ir.u32(100)}));
            } else if (value.op() == "mul" && value.operand(1).constant_bits() == 3U) {
                value.set_operand(1, ir.u32(4));
            } else if (value.op() == "store" && value.operand(1).constant_bits() == 9U) {
                EXPECT_EQ(value.type().name(), "void");
                EXPECT_EQ(value.operand(0).operand(0).name(), "data");
                value.remove();
            } else if (value.op() == "case") {
                EXPECT_EQ(value.construct().op(), "switch");
            }
        }
        EXPECT_THAT(std::string(ir.text()), HasSubstr("fn @twice"));
    };
    for (const UmberPassPoint point : {UMBER_PASS_BEFORE_OPTIMIZATION, UMBER_PASS_AFTER_OPTIMIZATION}) {
        EXPECT_THAT(run(with_pass(edit, checked(), point)), ElementsAre(108, 180, 0));
        EXPECT_THAT(run(with_pass(edit, checked().flag(UMBER_FLAG_DEBUG_INFO), point)), ElementsAre(108, 180, 0));
    }
    EXPECT_THAT(run(with_pass(edit, checked().flag(UMBER_FLAG_SPECIALIZABLE)).specialize({{"count", "1"}})),
                ElementsAre(4, 40, 0));
}

TEST_F(CustomPass, AnAddedBufferShowsOnEveryTarget) {
    const auto count_rounds = [](Ir ir) {
        const IrValue rounds = ir.add_buffer("rounds", ir.type("u32"), 2, 5);
        last_op(ir, "loop").insert_after("atomic_add", {rounds, ir.u32(1)});
    };
    for (int target = UMBER_TARGET_SPIRV; target <= UMBER_TARGET_MSL; ++target) {
        const umber::Result result = with_pass(count_rounds, checked().target(static_cast<UmberTarget>(target)));
        ASSERT_TRUE(result) << result.log();
        const umber::Resource& added = umber::resources(umber::entry_points(result.outputs()[0])[0])[2];
        EXPECT_EQ(std::tuple(std::string(added.name), added.set, added.binding, added.is_used, added.is_writable),
                  std::tuple("rounds", 2U, 5U, true, true));
    }
}

TEST_F(CustomPass, MisuseIsAnError) {
    const auto expect = [](const umber::Pass& pass, const std::string& words,
                           UmberStatus status = UMBER_ERROR_INVALID_ARGUMENT) {
        const umber::Result result = with_pass(pass, umber::Options().flag(UMBER_FLAG_DEBUG_INFO));
        EXPECT_EQ(result.status(), status) << words;
        EXPECT_THAT(std::string(result.log()), testing::AllOf(HasSubstr("the pass `mine`"), HasSubstr(words)));
        EXPECT_TRUE(result.outputs().empty());
    };
    expect([](Ir ir) { IrValue(ir.get(), 1'000'000).op(); }, "E4302");
    expect([](Ir ir) { ir.type("[u32"); }, "is not a type");
    expect([](Ir ir) { last_op(ir, "call").remove(); }, "a `call` that was removed");
    expect([](Ir ir) { last_op(ir, "if").remove(); }, "a.umb:8");
    expect([](Ir ir) { last_op(ir, "return").insert_after("barrier", {}, ir.type("u32")); }, "right after `return`");
    expect([](Ir ir) { last_op(ir, "call").insert_after("frob", {}); }, "no op `frob`");
    expect([](Ir ir) { last_op(ir, "call").insert_after("add", {ir.u32(1), ir.f32(1)}); }, "should be `u32`");
    expect([](Ir ir) { last_op(ir, "call").replace_uses(ir.boolean(true)); }, "a `bool` cannot replace a `u32`");
    expect([](Ir ir) { last_op(ir, "store").set_operand(1, last_op(ir, "call")); }, "not a value in scope");
    expect([](Ir ir) { last_op(ir, "store").set_operand(1, last_op(ir, "param")); }, "another function");
    expect([](Ir ir) { ir.add_buffer("mine", ir.type("u32"), 0, 0); }, "which `data` has");
    expect([](Ir ir) { ir.add_buffer("mine", ir.type("*u32"), 1, 0); }, "cannot hold a pointer");
    expect([](Ir ir) { last_op(ir, "if").insert_after("barrier", {}, ir.type("void")); }, "E3110", UMBER_ERROR_PROGRAM);
    expect([](Ir ir) { last_op(ir, "if").insert_after("ddx", {ir.f32(1)}); }, "E3104", UMBER_ERROR_PROGRAM);
    expect([](Ir ir) { ir.fail("no calls", last_op(ir, "call")); }, "a.umb:6", UMBER_ERROR_CALLBACK);
    expect([](Ir) { throw std::runtime_error("tired"); }, "tired", UMBER_ERROR_CALLBACK);
    EXPECT_EQ(umber_ir_next(nullptr, 1), 0U);
    EXPECT_EQ(umber_options_add_pass(checked().get(), UMBER_PASS_AFTER_OPTIMIZATION, "a", nullptr, nullptr),
              UMBER_ERROR_INVALID_ARGUMENT);
}

TEST_F(CustomPass, RandomEditsGiveAnErrorOrAValidModule) {
    constexpr std::array kOps{"add",     "lt",         "not",     "select",    "load",  "store",
                              "element", "field",      "extract", "shuffle",   "call",  "var",
                              "div",     "atomic_add", "convert", "construct", "insert"};
    uint32_t successes = 0;
    for (uint32_t seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        const auto edit = [&](Ir ir) {
            const std::vector<IrValue> instructions = ir.instructions();
            std::vector<IrValue> values = ir.globals();
            values.insert(values.end(), {ir.u32(0), ir.u32(7), ir.u32(UINT32_MAX), ir.boolean(false)});
            const size_t position = random() % instructions.size();
            for (size_t back = 1; back <= std::min<size_t>(position, 6); ++back) {
                if (instructions[position - back].type().name() != "void")
                    values.push_back(instructions[position - back]);
            }
            const auto any = [&] { return values[random() % values.size()]; };
            const IrValue at = instructions[position];
            std::vector<IrValue> operands(random() % 4);
            std::ranges::generate(operands, any);
            switch (random() % 5) {
                case 0: return at.remove();
                case 1: return at.replace_uses(any());
                case 2: return at.set_operand(random() % 2, operands.empty() ? at : operands[0]);
                default: break;
            }
            const umber::IrType type = random() % 4 == 0 ? any().type() : umber::IrType();
            const uint32_t immediate = random() % 4 == 0 ? 1 : 0;
            at.insert_after(kOps.at(random() % kOps.size()), operands, type, immediate);
        };
        const umber::Result result = with_pass(edit, checked(), static_cast<UmberPassPoint>(seed % 2));
        ASSERT_NE(result.status(), UMBER_ERROR_INTERNAL) << seed << result.log();
        successes += result ? 1U : 0U;
    }
    EXPECT_GE(successes, 15U);
}

}  // namespace
}  // namespace launch_test
