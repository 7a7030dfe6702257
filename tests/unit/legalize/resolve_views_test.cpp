#include "passes/legalize/resolve_views.h"

#include "passes/optimize/remove_unused_functions.h"
#include "tests/unit/legalize/support.h"

namespace umber::passes {
namespace {

using namespace ir;

/// Makes `@run` reachable.
const std::string kEntry = R"(
fn @main() {
    %r: u32 = call @run
}
entry compute main = @main size(1u32, 1u32, 1u32)
)";

/// Writes functions that move pointers around in every way that keeps one target. Each function has families of
/// pointers that may be mixed freely: two from its caller, which may well be the same, and some into its own variables.
class ViewGenerator : TextGenerator {
public:
    explicit ViewGenerator(uint32_t seed) : TextGenerator(seed) {}

    std::string program() {
        line("struct Cell { a: u32, b: [u32; 4] }\nstruct Holder { count: u32, view: *u32 }");
        line("struct Slice { data: *[u32], start: u32 }\nenum Option { tag: u32, Some: (*u32) = 1 }");
        for (; function_count_ < 3; ++function_count_) helper();
        line("fn @run() -> u32 {");
        families_.clear();
        numbers_ = {"1u32", "22u32", "333u32"};
        line(format("return {}\n}}", body()));
        return text_ + kEntry;
    }

private:
    struct Family {
        std::vector<std::string> pointers;  ///< Those in scope.
        std::string holder;                 ///< Points to a `Holder` of one.
    };

    void helper() {
        line(format("fn @f{}(%a: *u32, %b: Holder, %holder: *Holder, %slice: Slice, %x: u32) -> *u32 {{",
                    function_count_));
        numbers_ = {"%x"};
        const std::string data = define("*[u32]", "extract %slice, 0");
        numbers_.push_back(define("u32", "extract %slice, 1"));
        families_ = {{{"%a"}, "%holder"}};
        add_family({define("*u32", "extract %b, 1")});
        add_family({element(data, "*u32"), element(data, "*u32")});
        line(format("store %a, {}", body()));
        line(format("return {}\n}}", pick(families_[0].pointers)));
    }

    /// Gives a hash of the function's own variables.
    std::string body() {
        const std::string single = variable("u32");
        const std::string row = variable("[u32; 4]");
        const std::string cells = variable("[Cell; 4]");
        const auto field = [&](const std::string& cell) { return define("*u32", format("field {}, 0", cell)); };
        const auto inner = [&](const std::string& cell) { return define("*[u32; 4]", format("field {}, 1", cell)); };
        arrays_ = {row, inner(element(cells, "*Cell"))};
        add_family({single});
        add_family({element(row, "*u32"), element(row, "*u32")});
        add_family({field(element(cells, "*Cell")), field(element(cells, "*Cell"))});
        add_family({element(inner(element(cells, "*Cell")), "*u32"), element(arrays_[1], "*u32")});
        for (uint32_t count = 0; count < 12; ++count) statement(0);

        std::string hash = define("u32", "load " + single);
        const auto digest = [&](const std::string& array) {
            for (uint32_t at = 0; at < 4; ++at) {
                hash = mix(hash, define("u32", "load " + define("*u32", format("element {}, {}u32", array, at))));
            }
        };
        digest(row);
        for (uint32_t at = 0; at < 4; ++at) {
            const std::string cell = define("*Cell", format("element {}, {}u32", cells, at));
            hash = mix(hash, define("u32", "load " + field(cell)));
            digest(inner(cell));
        }
        return hash;
    }

    std::string variable(const std::string& type) {
        std::string name = define("*" + type, "var");
        line(format("store {}, zero({})", name, type));
        return name;
    }

    std::string number() { return mix(pick(numbers_), format("{}u32", below(100))); }
    std::string index(uint32_t bound) { return define("u32", format("rem {}, {}u32", number(), bound)); }
    std::string condition() { return define("bool", format("eq {}, 0u32", index(2))); }
    std::string element(const std::string& array, const char* type) {
        return define(type, format("element {}, {}", array, index(4)));
    }
    std::string hold(const std::string& pointer) { return define("Holder", "construct 0u32, " + pointer); }

    void add_family(const std::vector<std::string>& pointers) {
        families_.push_back({pointers, define("*Holder", "var")});
        line(format("store {}, {}", families_.back().holder, hold(pointers[0])));
    }

    void statement(uint32_t depth) {
        const size_t family = below(families_.size());
        const std::string pointer = derive(family, depth);
        families_[family].pointers.push_back(pointer);
        numbers_.push_back(mix(define("u32", "load " + pointer), number()));
        line(format("store {}, {}", pointer, numbers_.back()));
    }

    /// A new pointer of a family.
    std::string derive(size_t family, uint32_t depth) {
        const std::string first = pick(families_[family].pointers);
        std::string second = pick(families_[family].pointers);
        const std::string holder = families_[family].holder;
        switch (below(depth < 2 ? 9 : 6)) {
            case 0: return define("*u32", format("select {}, {}, {}", condition(), first, second));
            case 1: line(format("store {}, {}", define("**u32", format("field {}, 1", holder)), first)); return second;
            case 2: return define("*u32", format("extract {}, 1", define("Holder", "load " + holder)));
            case 3: return through_array(first, second);
            case 4: return through_option(first, second);
            case 5: return function_count_ == 0 ? first : call(first, holder);
            case 6: return branch(family, depth);
            case 7: return loop(family, depth);
            default: return outlive_region(first);
        }
    }

    std::string through_array(const std::string& first, const std::string& second) {
        const std::string array = define("*[*u32; 2]", "var");
        const std::string pair = define("[*u32; 2]", format("construct {0}, {0}", first));
        line(format("store {}, {}", array, define("[*u32; 2]", format("insert {}, {}, 1", pair, second))));
        return define("*u32", "load " + define("**u32", format("element {}, {}", array, index(2))));
    }

    std::string through_option(const std::string& first, const std::string& second) {
        const std::string some = define("Option", "construct 1u32, " + define("(*u32)", "construct " + first));
        const std::string option = define("Option", format("select {}, {}, Option(0, undef)", condition(), some));
        const std::string is_some = define("bool", format("eq {}, 1u32", define("u32", "extract " + option + ", 0")));
        const std::string inner = define("*u32", "extract " + define("(*u32)", "extract " + option + ", 1") + ", 0");
        return define("*u32", format("select {}, {}, {}", is_some, inner, second));
    }

    std::string call(const std::string& pointer, const std::string& holder) {
        const std::string other = hold(pick(pick(families_).pointers));
        const std::string data = define("*[u32]", "unsize " + pick(arrays_));
        const std::string slice = define("Slice", format("construct {}, {}", data, number()));
        const std::string argument = number();
        return define("*u32", format("call @f{}, {}, {}, {}, {}, {}", below(function_count_), pointer, other, holder,
                                     slice, argument));
    }

    /// Writes some statements, and gives a pointer that is visible at their end.
    std::string region(size_t family, uint32_t depth) {
        const std::vector<Family> families = families_;
        const size_t number_count = numbers_.size();
        for (uint32_t count = below(3); count != 0; --count) statement(depth + 1);
        std::string pointer = pick(families_[family].pointers);
        families_ = families;
        numbers_.resize(number_count);
        return pointer;
    }

    std::string branch(size_t family, uint32_t depth) {
        const std::string label = fresh('^');
        std::string result = define("*u32", format("if {} {} {{", label, condition()));
        line(format("break {} {}\n}} else {{", label, region(family, depth)));
        line(format("break {} {}\n}}", label, region(family, depth)));
        return result;
    }

    /// The carried pointer leads nowhere at first.
    std::string loop(size_t family, uint32_t depth) {
        const std::string label = fresh('^');
        const std::string round = fresh();
        const std::string carried = fresh();
        std::string result =
            define("*u32", format("loop {}({}: u32 = 0u32, {}: *u32 = undef(*u32)) {{", label, round, carried));
        line(format("if {} {{\nbreak {} {}\n}}", define("bool", format("eq {}, 2u32", round)), label, carried));
        const std::string next = define("u32", format("add {}, 1u32", round));
        line(format("continue {} {}, {}\n}}", label, next, region(family, depth)));
        return result;
    }

    std::string outlive_region(const std::string& pointer) {
        const std::string label = fresh('^');
        const std::string escaped = define("*Holder", "block " + label + " {");
        const std::string local = define("*Holder", "var");
        line(format("store {}, {}\nbreak {} {}\n}}", local, hold(pointer), label, local));
        return define("*u32", "load " + define("**u32", format("field {}, 1", escaped)));
    }

    uint32_t function_count_ = 0;
    std::vector<Family> families_;
    std::vector<std::string> arrays_;
    std::vector<std::string> numbers_;
};

TEST(ResolveViews, RandomFunctionsKeepTheirMeaning) {
    for (uint32_t seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        Parsed parsed(ViewGenerator(seed).program());
        const uint64_t expected = parsed.evaluate("run");
        ASSERT_TRUE(resolve_views(parsed.module, parsed.diagnostics)) << parsed.errors();
        ASSERT_EQ(parsed.violation(), "");
        ASSERT_EQ(parsed.evaluate("run"), expected);

        // The builder may have dropped the only call to a function, with a branch that it could decide.
        remove_unused_functions(parsed.module);
        const std::string resolved = print(parsed.module);
        ASSERT_TRUE(resolve_views(parsed.module, parsed.diagnostics));
        ASSERT_EQ(print(parsed.module), resolved);
    }
}

/// `@f0` adds one through its pointer, each further level calls the one below `calls` times, and `@run` the last.
std::string call_tree(uint32_t levels, uint32_t calls) {
    std::string text = "fn @f0(%p: *u32) {\n%a: u32 = load %p\n%b: u32 = add %a, 1u32\nstore %p, %b\n}\n";
    for (uint32_t level = 1; level <= levels; ++level) {
        text += format("fn @f{}(%p: *u32) {{\n", level);
        for (uint32_t call = 0; call < calls; ++call) text += format("call @f{}, %p\n", level - 1);
        text += "}\n";
    }
    return text +
           format(R"(fn @run() -> u32 {{
        %a: *[u32; 4] = var
        store %a, zero([u32; 4])
        %p: *u32 = element %a, 2u32
        call @f{}, %p
        %r: u32 = load %p
        return %r
    }})",
                  levels) +
           kEntry;
}

TEST(ResolveViews, ACallTreeGivesOneInstanceForEachLevel) {
    Parsed parsed(call_tree(60, 4));
    ASSERT_TRUE(resolve_views(parsed.module, parsed.diagnostics));
    EXPECT_EQ(parsed.violation(), "");
    EXPECT_EQ(parsed.module.functions.size(), 63U);
}

TEST(ResolveViews, CallsMayBeVeryDeep) {
    Parsed parsed(call_tree(3'000, 1));
    ASSERT_TRUE(resolve_views(parsed.module, parsed.diagnostics));
    EXPECT_EQ(parsed.violation(), "");
    EXPECT_EQ(parsed.module.functions.size(), 3'003U);
}

TEST(ResolveViews, AnErrorAtTheBottomOfACallTreeEndsQuicklyWithItsChain) {
    std::string text = call_tree(60, 4);
    text.insert(text.find("%a"), "aliased %p\n");
    Parsed parsed(text);
    ASSERT_FALSE(resolve_views(parsed.module, parsed.diagnostics));
    const Diagnostic& error = parsed.diagnostics.all().front();
    EXPECT_EQ(error.code.id, "E0499");
    EXPECT_EQ(error.primary.text, "both views may reach `a[_]`");
    ASSERT_EQ(error.chain.size(), 62U);
    EXPECT_EQ(error.chain[0].text, "in this call to `f0`");
    EXPECT_EQ(error.chain[61].text, "in this call to `run`");
    EXPECT_EQ(parsed.violation(), "");
}

TEST(ResolveViews, RefusesExponentiallyManyInstances) {
    std::string text = "struct S0 { a: u32 }\nfn @f0(%p: *S0) {\n}\n";
    for (uint32_t level = 1; level <= 18; ++level) {
        text += format("struct S{0} {{ a: S{1}, b: S{1} }}\nfn @f{0}(%p: *S{0}) {{\n", level, level - 1);
        text +=
            format("%a: *S{0} = field %p, 0\ncall @f{0}, %a\n%b: *S{0} = field %p, 1\ncall @f{0}, %b\n}}\n", level - 1);
    }
    Parsed parsed(text + "fn @run() -> u32 {\n%s: *S18 = var\ncall @f18, %s\nreturn 0u32\n}" + kEntry);
    ASSERT_FALSE(resolve_views(parsed.module, parsed.diagnostics));
    ASSERT_EQ(parsed.diagnostics.all().size(), 1U);
    EXPECT_EQ(parsed.diagnostics.all().front().code.id, "E3103");
    EXPECT_EQ(parsed.violation(), "");
}

/// The errors in `text`, whose first line is empty and whose `@f` is only checked.
std::string errors_in(const std::string& text) {
    Parsed parsed(text.substr(1) + "\nalso_checked @f\n");
    resolve_views(parsed.module, parsed.diagnostics);
    EXPECT_EQ(parsed.violation(), "");
    EXPECT_TRUE(parsed.module.functions.empty());
    return parsed.errors();
}

TEST(ResolveViews, ReportsEachChoiceButNotWhatFollowsFromIt) {
    EXPECT_EQ(errors_in(R"(
        global @one: u32 constant = 1u32
        global @two: u32 constant = 2u32
        fn @f(%c: bool) {
            %a: *u32 = var
            %b: *u32 = var
            %p: *u32 = select %c, %a, %b
            %q: *u32 = select %c, %p, @one
            %both: [*u32; 2] = construct @one, @two
            loop ^l(%r: *u32 = %a) {
                continue ^l %b
            }
            unreachable
        })"),
              "E3101:6 E3101:8 E3101:9");
}

TEST(ResolveViews, FindsAChoiceThatOnlyALaterRoundShows) {
    EXPECT_EQ(errors_in(R"(
        fn @f(%c: bool) {
            %a: *u32 = var
            %b: *u32 = var
            loop ^l(%p: *u32 = undef(*u32), %q: *u32 = undef(*u32)) {
                %r: *u32 = select %c, %p, %b
                continue ^l %q, %a
            }
            unreachable
        })"),
              "E3101:5");
}

TEST(ResolveViews, ArgumentsOfAnUncalledFunctionCauseNoError) {
    EXPECT_EQ(errors_in(R"(
        fn @f(%c: bool, %a: *u32, %b: **u32) -> *u32 {
            aliased %a
            %inner: *u32 = load %b
            %p: *u32 = select %c, %a, %inner
            store %b, %p
            return %p
        })"),
              "");
}

TEST(ResolveViews, ReportsViewsThatOutliveTheirVariable) {
    EXPECT_EQ(errors_in(R"(
        fn @assign(%to: **u32, %from: *u32) {
            store %to, %from
        }
        fn @leak(%to: **u32) -> *u32 {
            %local: *u32 = var
            call @assign, %to, %local
            return %local
        }
        fn @f() {
            %holder: **u32 = var
            %p: *u32 = call @leak, %holder
        })"),
              "E0515:6 E0515:7");
}

}  // namespace
}  // namespace umber::passes
