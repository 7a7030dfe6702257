// The range analysis against the evaluator, on programs whose arithmetic wraps often. A comparison that is folded
// wrongly changes the hash, and a check that is removed wrongly makes the evaluator fault.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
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
        switch (below(15)) {
            case 7: return lane();
            case 8: return define(type_, format("select {}, {}, 0{}", condition(), second, type_));
            case 9: return type_ == "u32" ? define(type_, one_of({"lowest_bit ", "highest_bit "}) + left) : left;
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

    std::string lane() {
        const std::string vector = format("vec<{}, 2>", type_);
        const auto pair = [&] {
            const std::string first = operand(), second = operand();
            return define(vector, format("construct {}, {}", first, second));
        };
        std::string result = pair();
        for (uint32_t count = 1 + below(2); count > 0; --count) {
            const std::string other = pair(), op = one_of({"add", "sub", "mul", "and", "shr", "min", "max"});
            result = define(vector, format("{} {}, {}", op, result, other));
            if (below(3) == 0) result = define(vector, format("shuffle {}, {}, 1, {}", result, other, below(4)));
        }
        return define(type_, format("extract {}, {}", result, below(2)));
    }

    /// As the front end indexes a checked sub-slice of the array.
    std::string index_through_slice() {
        const std::string start = value(), count = operand(), index = value();
        const bool is_given_end = below(2) == 0;
        const std::string length = is_given_end ? define("u32", format("sub {}, {}", count, start)) : count;
        const std::string end = define("u32", format("add {}, {}", start, length));
        const std::string is_ordered = define("bool", format("le {}, {}", start, end));
        const std::string ends_inside = define("bool", format("le {}, {}u32", end, 7 + below(3)));
        const std::string fits =
            below(4) == 0 ? ends_inside : define("bool", format("and {}, {}", is_ordered, ends_inside));
        const std::string own = define("u32", format("select {}, {}, {}u32", fits, length, below(5) / 4));
        const std::string is_inside = define("bool", format("{} {}, {}", one_of({"lt", "lt", "le"}), index, own));
        const std::string position = define("u32", format("add {}, {}", start, index));
        std::string chosen = define("u32", format("select {}, {}, 4294967295u32", is_inside, position));
        observe(define("u32", "convert " + define("bool", format("lt {}, 8u32", chosen))));
        return chosen;
    }

    void access() {
        const std::string index = type_ != "u32"  ? define("u32", "convert " + value())
                                  : below(2) == 0 ? value()
                                                  : index_through_slice();
        const std::string element = define("*u32", "element %array, " + index);
        observe(define("u32", "load " + element));
        text_ += format("store {}, {}u32\n", element, names_);
    }

    /// Gives one of the region's values, all of which go out of scope.
    std::string region(int depth) {
        const size_t outer = values_.size();
        for (uint32_t count = 2 + below(8); count > 0; --count) {
            const uint32_t choice = below(depth > 0 ? 13 : 8);
            if (choice < 4) values_.push_back(arithmetic());
            if (choice >= 4 && choice < 7) observe(define("u32", "convert " + condition()));
            if (choice == 7) access();
            if (choice == 8) guarded_region(depth - 1);
            if (choice == 9) values_.push_back(branch(depth - 1));
            if (choice == 11 && type_ == "u32") values_.push_back(stepped_loop(depth - 1));
            if (choice == 12) guarded_loads();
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

    /// As `step_by` makes it, or as a loop over a checked slice is.
    std::string stepped_loop(int depth) {
        const std::string start = operand(), end = value(), fits = condition();
        const std::string step = define("u32", format("max {}, {}u32", value(), below(3)));
        const uint32_t label = ++names_;
        const std::string index = format("%i{}", label), rounds = format("%n{}", label);
        std::string result =
            define("u32", format("loop ^l{}({}: u32 = {}, {}: u32 = 0u32) {{", label, index, start, rounds));
        std::string test = define("bool", format("lt {}, {}", index, end));
        if (below(3) == 0) test = define("bool", format("and {}, {}", fits, test));
        text_ += format("if {} {{\n}} else {{\nbreak ^l{} {}\n}}\n", test, label, below(4) == 0 ? index : rounds);
        const std::string is_spent = define("bool", format("ge {}, 4u32", rounds));
        text_ += format("if {} {{\nbreak ^l{} {}\n}}\n", is_spent, label, index);
        values_.push_back(index);
        region(depth);
        values_.pop_back();
        const std::string rest = define("u32", format("sub {}, {}", end, index));
        const std::string next =
            define("u32", format("add {}, {}", index, define("u32", format("min {}, {}", step, rest))));
        const std::string counted = define("u32", format("add {}, 1u32", rounds));
        text_ += format("continue ^l{} {}, {}\n}}\n", label, next, counted);
        return result;
    }

    /// Two reads under one condition, perhaps with a write between them.
    void guarded_loads() {
        const std::string test = condition();
        std::vector<std::string> loaded;
        for (int turn = 0; turn < 2; ++turn) {
            if (below(3) == 0) access();
            const uint32_t label = ++names_;
            loaded.push_back(define("u32", format("if ^l{} {} {{", label, test)));
            const std::string read = define("u32", "load " + define("*u32", format("element %array, {}u32", below(3))));
            text_ += format("break ^l{0} {1}\n}} else {{\nbreak ^l{0} 0u32\n}}\n", label, read);
        }
        for (const std::string& number : loaded) observe(number);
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

TEST(RandomPrograms, LoopsAndGuardsKeepTheResult) {
    constexpr uint32_t kLeastPrograms = 40;
    std::map<std::string, uint32_t> changes{{"merge_guarded_loads", 0}, {"guard_loops", 0}, {"count_stepped_loops", 0}};
    for (uint32_t seed = 0; seed < std::max(kLeastPrograms, random_program_count()); ++seed) {
        SCOPED_TRACE(seed);
        const std::string text = RangeProgramWriter(seed).program();
        ir::Module module = parse_module("ranges.uir", text);
        add_checks(module, std::nullopt, {.has_checks = true});
        const uint64_t expected = run_probe(module);
        for (auto& [name, count] : changes) {
            const size_t before = instruction_count(module);
            run_and_verify(pass_named(name), module);
            count += instruction_count(module) != before ? 1U : 0U;
            ASSERT_EQ(run_probe(module), expected) << name << '\n' << text;
        }
    }
    for (const auto& [name, count] : changes) EXPECT_GE(count, 3U) << name << " is hardly tested";
}

}  // namespace
}  // namespace umber::passes::test
