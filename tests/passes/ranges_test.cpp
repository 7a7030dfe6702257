// The range analysis against the evaluator, on programs whose arithmetic wraps often. A comparison that is folded
// wrongly changes the hash, and a check that is removed wrongly makes the evaluator fault.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "ir/support/format.h"
#include "passes/pipeline.h"
#include "tests/passes/named_passes.h"

namespace umber::passes::test {
namespace {

class RangeProgramWriter {
public:
    explicit RangeProgramWriter(uint32_t seed) : random_(seed), type_(one_of({"u8", "i8", "u32", "u32", "i32"})) {}

    std::string program() {
        text_ = "uir 1\nglobal @out: u32 storage bind(0, 0)\n";
        text_ += format("fn @f(%a: {0}, %b: {0}, %c: {0}) -> u32 noinline {{\n", type_);
        text_ += "%hash: *u32 = var\nstore %hash, 0u32\n%array: *[u32; 8] = var\nstore %array, zero([u32; 8])\n";
        values_ = {"%a", "%b", "%c"};
        for (int i = 0; i < 3; ++i) guarded_region(2);
        text_ += format("return {}\n}}\nfn @probe() -> u32 noinline {{\n", define("u32", "load %hash"));
        std::string hash = "0u32";
        for (int i = 0; i < 32; ++i) {
            const std::string a = constant(), b = below(4) == 0 ? a : constant(), c = constant();
            hash = mix(hash, define("u32", format("call @f, {}, {}, {}", a, b, c)));
        }
        return text_ + format("return {}\n}}\nfn @main() {{\n%0: u32 = call @probe\nstore @out, %0\n}}\n", hash) +
               "entry compute main = @main size(1u32, 1u32, 1u32)\n";
    }

private:
    uint32_t below(size_t count) { return static_cast<uint32_t>(random_() % count); }
    std::string one_of(std::initializer_list<const char*> words) { return words.begin()[below(words.size())]; }

    /// Small, or next to where the type wraps.
    std::string constant() {
        const int64_t count = int64_t{1} << (type_.ends_with('8') ? 8 : 32), lowest = type_[0] == 'i' ? -count / 2 : 0;
        const int64_t near = below(3) != 0 ? below(10) : int64_t{below(2)} * count / 2 + below(5) - 2;
        return format("{}{}", (near - lowest + count) % count + lowest, type_);
    }

    /// Mostly a recent one, so that facts and definitions form chains.
    std::string value() { return values_[values_.size() - 1 - below(std::min<size_t>(values_.size(), 2 + below(6)))]; }
    std::string operand() { return below(3) == 0 ? constant() : value(); }

    std::string define(const std::string& type, const std::string& instruction) {
        text_ += format("%v{}: {} = {}\n", ++names_, type, instruction);
        return format("%v{}", names_);
    }

    std::string binary(const std::string& type, const std::string& op, const std::string& left) {
        return define(type, format("{} {}, {}", op, left, operand()));
    }

    std::string mix(const std::string& hash, const std::string& number) {
        return define("u32", format("add {}, {}", define("u32", format("mul {}, 31u32", hash)), number));
    }

    void observe(const std::string& number) {
        const std::string hash = mix(define("u32", "load %hash"), number);
        text_ += format("store %hash, {}\n", hash);
    }

    std::string comparison(const std::string& left) {
        return binary("bool", one_of({"lt", "lt", "le", "gt", "ge", "eq", "ne"}), left);
    }

    std::string condition() {
        std::string first = comparison(value());
        if (below(4) != 0) return first;
        const std::string op = one_of({"and", "or"}), second = comparison(value());
        return define("bool", format("{} {}, {}", op, first, second));
    }

    std::string arithmetic() {
        const std::string left = value(), second = operand(), third = operand();
        switch (below(12)) {
            case 0: return define(type_, format("clamp {}, {}, {}", left, second, third));
            case 1: return define(type_, format("select {}, {}, {}", condition(), second, third));
            case 2: {
                const std::string other = one_of({"u16", "i16", "u8", "i8", "u32", "i32"});
                return other == type_ ? left : define(type_, "convert " + define(other, "convert " + left));
            }
            case 3:
                if (type_[0] == 'i') return define(type_, "abs " + left);
                [[fallthrough]];
            case 4:
            case 5:
            case 6: return binary(type_, one_of({"add", "sub"}), left);
            default:
                return binary(type_, one_of({"mul", "div", "rem", "and", "or", "xor", "shl", "shr", "min", "max"}),
                              left);
        }
    }

    void access() {
        const std::string index = type_ == "u32" ? value() : define("u32", "convert " + value());
        const std::string element = define("*u32", "element %array, " + index);
        observe(define("u32", "load " + element));
        text_ += format("store {}, {}u32\n", element, names_);
    }

    /// Gives one of the region's values, all of which go out of scope.
    std::string region(int depth) {
        const size_t outer = values_.size();
        for (uint32_t count = 2 + below(8); count > 0; --count) {
            const uint32_t choice = below(depth > 0 ? 11 : 8);
            if (choice < 4) values_.push_back(arithmetic());
            if (choice >= 4 && choice < 7) observe(define("u32", "convert " + condition()));
            if (choice == 7) access();
            if (choice == 8) guarded_region(depth - 1);
            if (choice == 9) values_.push_back(branch(depth - 1));
            if (choice == 10) values_.push_back(loop(depth - 1));
        }
        std::string result = value();
        values_.resize(outer);
        return result;
    }

    void guard(const std::string& test, const std::string& exit) {
        text_ += format("if {} {{\n{}{}\n}}\n", test, below(2) == 0 ? "" : "} else {\n", exit);
    }

    void guarded_region(int depth) {
        const uint32_t label = ++names_;
        text_ += format("block ^l{} {{\n", label);
        guard(condition(), format("break ^l{}", label));
        region(depth);
        text_ += "}\n";
    }

    std::string branch(int depth) {
        const std::string test = condition();
        const uint32_t label = ++names_;
        std::string result = define(type_, format("if ^l{} {} {{", label, test));
        for (const char* end : {"} else {\n", "}\n"}) {
            const std::string given = region(depth);
            text_ += format("break ^l{} {}\n{}", label, given, end);
        }
        return result;
    }

    std::string loop(int depth) {
        const uint32_t label = ++names_;
        const std::string counter = format("%i{}", label), exit = format("break ^l{} {}", label, counter);
        std::string result =
            define(type_, format("loop ^l{0}(%i{0}: {1} = {2}, %n{0}: u32 = 0u32) {{", label, type_, operand()));
        guard(comparison(counter), exit);
        const std::string is_spent = define("bool", format("ge %n{}, 4u32", label));
        text_ += format("if {} {{\n{}\n}}\n", is_spent, exit);
        values_.push_back(counter);
        const std::string computed = region(depth);
        values_.pop_back();
        const std::string step = one_of({"add", "add", "sub", "shr"});
        const std::string next =
            below(4) == 0 ? computed : define(type_, format("{} {}, {}{}", step, counter, 1 + below(3), type_));
        const std::string rounds = define("u32", format("add %n{}, 1u32", label));
        text_ += format("continue ^l{} {}, {}\n}}\n", label, next, rounds);
        return result;
    }

    std::mt19937 random_;
    std::string type_;
    std::string text_;
    std::vector<std::string> values_;
    uint32_t names_ = 0;
};

size_t instruction_count(const ir::Module& module) { return module.functions[ir::FunctionId{0}].body.insts.size(); }

TEST(RandomPrograms, RangesRemoveNoCheckThatIsNeeded) {
    uint32_t shortened = 0;
    for (uint32_t seed = 0; seed < random_program_count(); ++seed) {
        SCOPED_TRACE(seed);
        const std::string text = RangeProgramWriter(seed).program();
        ir::Module module = parse_module("ranges.uir", text);
        const PipelineOptions options{.has_checks = true, .verify = true};
        add_checks(module, std::nullopt, options);
        const uint64_t expected = run_probe(module);

        const size_t before = instruction_count(module);
        run_and_verify(pass_named("fold_ranges"), module);
        shortened += instruction_count(module) < before ? 1U : 0U;
        ASSERT_EQ(run_probe(module), expected) << text;
        optimize(module, options);
        ASSERT_EQ(run_probe(module), expected) << text;
    }
    EXPECT_GT(shortened, random_program_count() / 2);
}

}  // namespace
}  // namespace umber::passes::test
