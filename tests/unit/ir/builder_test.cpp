#include <algorithm>

#include "tests/unit/ir/helpers.h"
#include "tests/unit/ir/random_program.h"

namespace umber::ir {
namespace {

constexpr std::string_view kPrelude = R"(
    spec $N: u32 = 4 id(0)
    global @in: [u32] storage read_only
    global @out: [u32] storage
    global @table: [(u32, f32); 2] constant = ((1, 2.0), (3, 4.0))
)";

/// A function with parameters of many types. In `body`, a `|` separates lines.
Module function_with(std::string_view result, std::string body) {
    std::replace(body.begin(), body.end(), '|', '\n');
    return parse_items(format(
        "{}fn @f(%a: u32, %b: u32, %i: i32, %x: f32, %y: f32, %c: bool, %d: bool, %v: vec3, %w: vec3, %t: (u32, f32))"
        " -> {} {{\n{}\n}}",
        kPrelude, result, body));
}

/// The builder turns `before` into `after`. Dead instructions stay.
void expect_rebuilt(std::string_view result, const std::string& before, const std::string& after) {
    Module module = function_with(result, before);
    rebuild(module);
    EXPECT_EQ(violation_of(module), "");
    EXPECT_EQ(print(module), print(function_with(result, after))) << before;
}

void expect_kept(std::string_view result, const std::string& body) { expect_rebuilt(result, body, body); }

/// After `setup`, which stays, `operation` becomes a value, or another operation if `simpler` has a space.
void expect_simplified(std::string_view type, std::string_view setup, std::string_view operation,
                       std::string_view simpler) {
    const auto body = [&](std::string_view last) {
        const bool is_operation = last.find(' ') != std::string_view::npos && last.back() != ')';
        return is_operation ? format("{} | %r: {} = {} | return %r", setup, type, last)
                            : format("{} | return {}", setup, last);
    };
    expect_rebuilt(type, body(operation), body(simpler));
}

void expect_unsimplified(std::string_view type, std::string_view setup, std::string_view operation) {
    expect_simplified(type, setup, operation, operation);
}

TEST(Simplify, Integers) {
    expect_simplified("u32", "", "add 0u32, %a", "%a");
    expect_simplified("u32", "", "mul %a, 0u32", "0u32");
    expect_simplified("u32", "", "xor %a, 0xffffffffu32", "not %a");
    expect_simplified("u32", "", "shl %a, 32u32", "%a");
    expect_simplified("u32", "", "div %a, 8u32", "shr %a, 3u32");
    expect_simplified("u32", "", "rem %a, 8u32", "and %a, 7u32");
    expect_simplified("u32", "", "mul 3u32, $N", "mul $N, 3u32");
    expect_simplified("u32", "%s: u32 = add %a, 2u32", "sub %s, 5u32", "sub %a, 3u32");
    expect_simplified("u32", "%s: u32 = add %a, %b", "sub %s, %a", "%b");
    expect_simplified("u32", "%s: u32 = add %a, 1u32 | %e: u32 = add %a, 5u32", "sub %e, %s", "4u32");
    expect_simplified("u32", "%s: i32 = convert %a", "bitcast %s", "%a");
    expect_simplified("bool", "", "gt 0u32, %a", "false");
    expect_unsimplified("i32", "", "div %i, 8i32");
    expect_unsimplified("bool", "", "lt %i, 0i32");
    expect_unsimplified("u32", "%s: u8 = convert %a", "convert %s");
}

TEST(Simplify, FloatsKeepTheirEdgeCases) {
    expect_simplified("f32", "", "div %x, 1.0f32", "%x");
    expect_simplified("f32", "", "sub %x, 0.0f32", "%x");
    expect_simplified("f32", "", "div precise %x, -4.0f32", "mul precise %x, -0.25f32");
    expect_simplified("f32", "", "dot %y, %x", "mul %x, %y");
    expect_simplified("vec3", "%s: vec3 = construct %x, %x, %x", "mul %s, %v", "scale %v, %x");
    expect_simplified("bool", "%e: bool = eq %x, %y", "not %e", "ne %x, %y");
    for (const char* operation :
         {"add %x, 0.0f32", "mul %x, 0.0f32", "sub %x, %x", "div %x, 3.0f32", "div %x, 1.7014118e38f32"}) {
        expect_unsimplified("f32", "", operation);
    }
    expect_unsimplified("f32", "%s: f32 = add %x, 1.0f32", "add %s, 2.0f32");
    expect_unsimplified("bool", "", "eq %x, %x");
    expect_unsimplified("bool", "%l: bool = lt %x, %y", "not %l");
}

TEST(Simplify, Choices) {
    expect_simplified("u32", "", "select %c, undef(u32), %a", "%a");
    expect_simplified("bool", "", "select %c, %d, false", "and %c, %d");
    expect_simplified("bool", "%s: u32 = select %c, 1u32, 0u32", "eq %s, 1u32", "%c");
    expect_simplified("bool", "%s: u32 = convert %c", "eq %s, 0u32", "not %c");
    expect_simplified("bool", "%s: u32 = convert %c", "lt %s, 2u32", "true");
}

TEST(Simplify, Aggregates) {
    expect_simplified("f32", "%s: vec4 = construct %x, %v", "extract %s, 2", "extract %v, 1");
    expect_simplified("u32", "%s: (u32, f32) = insert %t, %x, 1", "extract %s, 0", "extract %t, 0");
    expect_simplified("f32", "", "extract_lane %v, 2u32", "extract %v, 2");
    expect_simplified("(u32, f32)", "%m: u32 = extract %t, 0 | %n: f32 = extract %t, 1", "construct %m, %n", "%t");
    expect_simplified("vec2", "%m: f32 = extract %w, 2 | %n: f32 = extract %v, 1", "construct %m, %n",
                      "shuffle %w, %v, 2, 4");
    expect_simplified("vec3", "%s: vec3 = shuffle %v, %v, 2, 1, 0", "shuffle %s, %s, 2, 4, 3", "%v");
    expect_simplified("vec2", "%s: vec2 = construct %x, %y", "insert %s, 1.0f32, 0", "construct 1.0f32, %y");
    expect_unsimplified("f32", "", "extract_lane %v, 3u32");
}

TEST(Simplify, MemoryAndChecks) {
    expect_simplified("f32", "%e: *(u32, f32) = element @table, 1u32 | %p: *f32 = field %e, 1", "load %p", "4.0f32");
    expect_unsimplified("f32", "%e: *(u32, f32) = element @table, 2u32 | %p: *f32 = field %e, 1", "load %p");
    expect_rebuilt("u32", "%p: *u32 = element undef(*[u32]), %a | store %p, %a | %r: u32 = load %p | return %r",
                   "return undef(u32)");
    expect_rebuilt("u32",
                   "assert true | check_index 1u32, 2u32 | check_index 2u32, 2u32 | check_index 1u32, $N | return %a",
                   "check_index 2u32, 2u32 | check_index 1u32, $N | return %a");
}

TEST(Reuse, MergesTwinsInScope) {
    expect_rebuilt("f32", "%m: f32 = mul %x, %y | %n: f32 = mul precise %y, %x | return %n",
                   "%m: f32 = mul precise %x, %y | return %m");
    expect_rebuilt("u32", "block { %m: u32 = mul %a, %b } | %n: u32 = mul %a, %b | return %n",
                   "%m: u32 = mul %a, %b | return %m");
    expect_kept("u32",
                "if %c { %m: u32 = mul %a, %b } else { %m: u32 = mul %a, %b } | %m: u32 = mul %a, %b | return %m");
}

TEST(Reuse, MergesOnlyLoadsThatCannotChange) {
    expect_simplified("u32", "%p: *u32 = element @in, %a | %m: u32 = load %p", "load %p", "%m");
    expect_unsimplified("u32", "%p: *u32 = element @out, %a | %m: u32 = load %p", "load %p");
}

TEST(Regions, ConstantChoicesLeaveTheirArm) {
    expect_rebuilt("u32", "%r: u32 = if ^l false { break ^l %a } else { break ^l %b } | return %r", "return %b");
    expect_rebuilt("u32", "switch 2u32 { case 1 { return 1u32 } case 3, 2 { return %a } default { return %b } }",
                   "return %a");
    expect_rebuilt("u32", "switch 9u32 { case 1 { return 1u32 } } | return %b", "return %b");
    expect_rebuilt("u32", "switch %a { default { return %b } }", "return %b");
    expect_rebuilt("u32", "if ^l true { if %c { break ^l } | return %a } | return %b",
                   "block ^l { if %c { break ^l } | return %a } | return %b");
}

TEST(Regions, BareArmsBecomeSelects) {
    expect_rebuilt("u32", "%r: u32 = if ^l %c { break ^l %a } else { break ^l %b } | return %r",
                   "%r: u32 = select %c, %a, %b | return %r");
    expect_rebuilt("u32", "if %c { block { } } | switch %a { case 1 { } } | return %a", "return %a");
    expect_kept("(u32, f32)",
                "%r: (u32, f32) = if ^l %c { break ^l %t } else { break ^l (u32, f32)(1, 2.0) } | return %r");
}

TEST(Regions, ResultsThatAllBreaksShareAreDropped) {
    expect_rebuilt(
        "u32",
        "%r: u32, %s: u32 = if ^l %c { %m: u32 = not %a | break ^l %b, %m } else { break ^l undef(u32), undef(u32) }"
        "| %n: u32 = sub %r, %s | return %n",
        "%s: u32 = if ^l %c { %m: u32 = not %a | break ^l %m } else { break ^l undef(u32) }"
        "| %n: u32 = sub %b, %s | return %n");
}

TEST(Regions, LoopThatRunsOnceDissolves) {
    expect_rebuilt(
        "u32",
        "%r: u32 = loop ^l(%k: u32 = %a) { %m: u32 = not %k | if false { continue ^l %m } | break ^l %m } | return %r",
        "%m: u32 = not %a | return %m");
    expect_kept("u32", "loop unroll ^l(%k: u32 = %a) { if %c { return %k } | continue ^l %b } | unreachable");
}

TEST(Builder, ToleratesAnythingWhileUnreachable) {
    Module module;
    Builder builder(module);
    builder.return_value({});
    const Value none;
    Values carried;
    const Label loop = builder.begin_loop(Values{none, module.u32(1)}, carried);
    builder.begin_if(none);
    builder.store(builder.element_pointer(builder.field_pointer(none, 3), none), builder.load(none));
    builder.begin_else();
    builder.begin_switch(builder.select(none, builder.unary(Op::IsNan, none), builder.binary(Op::Less, none, none)));
    builder.begin_case(Values{builder.insert(builder.extract(none, 2), 1, builder.splat(TypeTable::kF32, none))});
    builder.continue_to(loop, carried);
    for (int depth = 0; depth < 3; ++depth) EXPECT_TRUE(builder.end().empty());
    EXPECT_EQ(carried[1], module.undefined(TypeTable::kU32));
    EXPECT_EQ(builder.finish().insts.size(), 1U);
}

TEST(Builder, RefusesBreaksThatDisagree) {
    Module module;
    Builder builder(module);
    builder.break_to(builder.begin_if(builder.param(TypeTable::kBool)), Values{module.u32(1)});
    EXPECT_THROW(builder.end(), InternalError);
}

TEST(Builder, NestsWithoutLimit) {
    constexpr int kDepth = 20'000;
    std::string text = "fn @f(%c: bool) -> u32 {\n";
    for (int level = 0; level < kDepth; ++level) text += "if %c {\nblock {\n";
    text += "return 7u32\n";
    for (int level = 0; level < kDepth; ++level) text += "}\n}\n";
    Module module = parse_items(text + "return 0u32\n}\nfn @main() -> u32 {\n%r: u32 = call @f, true\nreturn %r\n}");
    rebuild(module);
    Module reread = parse_items(print(module).substr(kHeader.size()));
    EXPECT_EQ(run_last(reread).value, reread.u32(7));
}

TEST(Builder, KeepsTheMeaningOfRandomPrograms) {
    for (uint32_t seed = 0; seed < 300; ++seed) {
        const std::string text = RandomProgram(seed).write();
        Module module = parse_items(text);
        const Evaluation expected = run_last(module);
        ASSERT_EQ(expected.outcome, Evaluation::Outcome::Done) << expected.message << text;
        rebuild(module);
        ASSERT_EQ(violation_of(module), "") << text;
        ASSERT_EQ(run_last(module).value, expected.value) << text << print(module);
        const std::string printed = print(module);
        ASSERT_EQ(print(parse_items(printed.substr(kHeader.size()))), printed);
    }
}

}  // namespace
}  // namespace umber::ir
