// A body that the builder has made is only simplified again near a change.
#include "tests/unit/ir/helpers.h"

namespace umber::ir {
namespace {

constexpr InstId kFirstParam{0}, kSecondParam{1};

Module simplified_module(std::string_view body) {
    Module module =
        parse_items(format("global @table: [u32; 2] constant = (5, 6)\nglobal @out: u32 storage\n"
                           "fn @f(%a: u32, %b: u32) -> u32 {{\n{}\n}}",
                           body));
    rebuild(module);
    return module;
}

/// Copies the function with `%a` in place of `%b`, or else the constant 1.
void replace_second_param(Module& module, bool by_constant) {
    Function& function = module.functions[FunctionId(0)];
    Builder builder(module);
    Rewriter rewriter(builder, function.body);
    constexpr OpSet kStops{Op::Param};
    for (InstId id = rewriter.first(kStops); id; id = rewriter.next(id, kStops)) {
        rewriter.copy(id);
        if (id == kSecondParam) rewriter.replace(id, by_constant ? module.u32(1) : rewriter.map(kFirstParam));
    }
    function.body = builder.finish();
}

/// The outcome must be that of simplifying every instruction again, and must return `expected`.
void expect_found(std::string_view body, bool by_constant, std::string_view expected) {
    Module quick = simplified_module(body);
    Module thorough = simplified_module(body);
    for (Inst& inst : thorough.functions[FunctionId(0)].body.insts) inst.mark_changed();
    replace_second_param(quick, by_constant);
    replace_second_param(thorough, by_constant);
    EXPECT_EQ(violation_of(quick), "");
    EXPECT_EQ(print(quick), print(thorough));
    EXPECT_NE(print(quick).find(expected), std::string::npos) << print(quick);
}

TEST(Rewriter, SimplifiesAsFarAsAChangeReaches) {
    expect_found("%0: u32 = xor %a, %b\nreturn %0", false, "return 0u32");
    expect_found("%0: u32 = add %a, %b\n%1: u32 = add %0, 2u32\nreturn %1", true, "add %a, 3u32");
    expect_found("%0: *u32 = element @table, %b\n%1: u32 = load %0\nreturn %1", true, "return 6u32");
    expect_found("%0: u32 = mul %a, %a\n%1: u32 = mul %a, %b\n%2: u32 = sub %0, %1\nreturn %2", false, "return 0u32");
    expect_found("%0: bool = eq %b, 1u32\nif %0 {\nreturn 8u32\n}\nstore @out, %a\nreturn 9u32", true,
                 "{\n    return 8u32\n}");
}

TEST(Rewriter, SimplifiesWhatIsMarkedAsChangedInPlace) {
    Module module = simplified_module("%0: u32 = xor %a, %b\nreturn %0");
    Body& body = module.functions[FunctionId(0)].body;
    const InstId operation(2);
    body.operand_pool[body[operation].first_operand + 1] = kFirstParam;
    rebuild(module);
    EXPECT_NE(print(module).find("xor %a, %a"), std::string::npos);
    body.insts[operation].mark_changed();
    rebuild(module);
    EXPECT_NE(print(module).find("return 0u32"), std::string::npos);
}

}  // namespace
}  // namespace umber::ir
