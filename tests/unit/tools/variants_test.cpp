// `umber build --variants`.
#include "tests/unit/tools/sandbox.h"

namespace umber::test {
namespace {

using testing::HasSubstr;

class Variants : public Sandbox {
protected:
    Variants() {
        succeed("mkdir in");
        write("in/fill.umb", R"(
            mod tint;
            #[option] const TINTED: bool = false;
            #[option] const AMOUNT: f32 = 1.0;
            #[cfg(TINTED)] mod extra;
            #[compute(1)] fn fill<T: Default, const N: u32>(out: &mut [T; N]) { out[N - 1] = T::default(); }
            #[compute(1)] fn paint(out: &mut f32) { *out = if TINTED { tint::BASE * AMOUNT } else { 0.0 }; })");
        write("in/tint.umb", "pub const BASE: f32 = 3.0;");
        write("in/extra.umb", "");
        write("in/all.toml", R"(format = 1
            [[shader]]
            source = "fill.umb"
            entry = "fill<$T, $N>"
            generics = { T = ["u32", "vec2"], N = [2, 8] }

            [[shader]]
            name = "paint"
            source = "fill.umb"
            entry = ["paint"]
            options = { TINTED = [false, true], AMOUNT = [0.5, 2.0, -4.0] }
            exclude = [{ TINTED = true, AMOUNT = [0.5] }])");
    }

    void refuses(const std::string& shader, const std::vector<std::string>& words) {
        write("bad.toml", "format = 1\n[[shader]]\nsource = \"in/fill.umb\"\n" + shader);
        fail("umber build --variants bad.toml -o bad.h", 1, words);
        EXPECT_FALSE(exists("bad.h"));
    }
};

TEST_F(Variants, AFolderHoldsWhatSeparateBuildsGiveAndEachModuleOnce) {
    succeed("umber build --variants in/all.toml --out-dir out -j 3 -MD");
    succeed("umber build in/fill.umb --entry 'fill<vec2, 2>' -o fill.spv && cmp fill.spv out/all.2.spv");
    succeed(
        "umber build in/fill.umb --entry paint -D TINTED -D AMOUNT=-4.0 -o paint.spv && cmp paint.spv out/all.6.spv");
    // The three that are not tinted are one module.
    EXPECT_FALSE(exists("out/all.7.spv"));
    EXPECT_EQ(succeed(R"(sed -n 's/.*"module": //p' out/all.json | xargs)"), "0 1 2 3 4 4 4 5 6\n");
    EXPECT_THAT(read("out/all.json"), HasSubstr(R"("key": "paint entry=paint TINTED=true AMOUNT=2.0")"));
    EXPECT_EQ(read("out/all.json.d"), "out/all.json: in/all.toml in/fill.umb in/tint.umb in/extra.umb\n");
    succeed("umber build --variants in/all.toml --out-dir alone -j 1 && diff -x '*.d' -r out alone");
}

TEST_F(Variants, AHeaderFindsModulesFromCAndCpp) {
    write("user.c", R"(
        #include <stdio.h>
        #include "all.h"
        #include "text.h"
        int main(void) {
            const all_module* module = all_fill(all_fill_T_vec2, all_fill_N_2);
            fwrite(module->data, 1, module->size, stdout);
            return !(module == all_find("fill T=vec2 N=2") && strcmp(module->symbol, "main") == 0 &&
                     all_paint(0, 0, 0) == all_paint(0, 0, all_paint_AMOUNT_minus_4_0) && all_module_count == 7 &&
                     all_paint(0, 1, 0) == NULL && all_paint(0, 1, 1) != NULL && all_fill(2, 0) == NULL &&
                     all_find("fill") == NULL && strstr((const char*)text_fill(0, 1)->data, "[8]") != NULL);
        })");
    succeed("umber build --variants in/all.toml -o all.h");
    succeed("umber build --variants in/all.toml -o text.h --target glsl --host-name text");
    succeed("umber build in/fill.umb --entry 'fill<vec2, 2>' -o fill.spv");
    succeed("cc -std=c99 -pedantic -Wall -Wextra -Werror user.c && ./a.out > found.spv && cmp found.spv fill.spv");
    succeed("c++ -x c++ -pedantic -Wall -Wextra -Werror -fsyntax-only user.c");
}

TEST_F(Variants, AValuesNameKeepsEveryMinus) {
    write("signs.toml", R"(format = 1
        [[shader]]
        source = "in/fill.umb"
        options = { AMOUNT = [1e-30, 1e30, "2.0 - 1.0"] })");
    EXPECT_THAT(succeed("umber build --variants signs.toml -o -"),
                testing::HasSubstr("{ signs_fill_AMOUNT_1e_minus_30, signs_fill_AMOUNT_1e_30, "
                                   "signs_fill_AMOUNT_2_0_minus_1_0, }"));
}

TEST_F(Variants, AMistakeIsReportedAtItsPlace) {
    refuses("entry = 3", {"E4002", "bad.toml:4:9"});
    refuses("option = {}", {"unknown key `option`"});
    refuses("options = { A = [] }", {"bad.toml:4:17", "empty"});
    refuses("options = { A = [1, 1] }", {"listed twice"});
    refuses("options = { A = [[1]] }", {"expected a boolean"});
    refuses("entry = \"fill<$T>\"\ngenerics = { N = 1 }", {"`generics` has no `T`", "no entry point uses `N`"});
    refuses("options = { A = [1, 2] }\nexclude = [{ A = 3, B = 1 }]", {"`A` is never `3`", "does not vary `B`"});
    refuses("exclude = [{}]", {"every variant"});
    refuses("[[shader]]\nsource = \"fill.umb\"", {"two shaders are called `fill`"});
    std::string axes = "[shader.options]\n";
    for (int i = 0; i < 70; ++i) axes += "A" + std::to_string(i) + " = [1, 2]\n";
    refuses(axes, {"more than 100000"});
    refuses("options = { AMOUNT = [1.0, true] }", {"E0308", "E4007", "`fill AMOUNT=true`"});

    write("bad.toml", "format = 2");
    fail("umber build --variants bad.toml -o bad.h", 1, {"E4003"});
    write("bad.toml", "");
    fail("umber build --variants bad.toml -o bad.h", 1, {"no `format`"});
    fail("umber build --variants none.toml -o bad.h", 2, {"none.toml"});
    fail("umber build --variants in/all.toml", 2, {"--out-dir"});
    fail("umber build --variants in/all.toml -o a.h --reflect a.json", 2, {"one compilation"});
    fail("umber build --variants in/all.toml -o in/tint.umb", 2, {"overwrite an input"});
    fail("umber build --variants in/all.toml -o all.spv", 2, {"writes a C header", "--out-dir"});
    fail("umber build --variants in/all.toml -o all.glsl --target glsl", 2, {"writes a C header"});
}

}  // namespace
}  // namespace umber::test
