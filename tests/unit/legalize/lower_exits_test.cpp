#include "passes/legalize/lower_exits.h"

#include <algorithm>

#include "tests/unit/legalize/support.h"

namespace umber::passes {
namespace {

using namespace ir;

/// Counts the exits that SPIR-V lacks, straight from the contract.
uint32_t count_illegal_exits(const Body& body) {
    uint32_t count = 0;
    std::vector<InstId> open;
    for (const InstId id : body.insts.ids()) {
        const Inst& inst = body[id];
        if (has(inst.op, kOpener)) open.push_back(id);
        if (inst.op == Op::End) open.pop_back();
        if (inst.op != Op::Break && inst.op != Op::Continue) continue;
        const Op target = body[inst.construct()].op;
        const auto is_in_the_way = [&](InstId opener) {
            if (opener <= inst.construct()) return false;
            return target == Op::If || (target == Op::Loop ? body[opener].op == Op::Loop : body[opener].op != Op::If);
        };
        if (std::ranges::any_of(open, is_in_the_way)) ++count;
    }
    return count;
}

/// Writes nested constructs that are left in every way, with a running hash that records the path taken.
class ExitGenerator : TextGenerator {
public:
    explicit ExitGenerator(uint32_t seed) : TextGenerator(seed) {}

    std::string program() {
        line("fn @subject(%x: u32) -> u32 {\n%hash: *u32 = var\nstore %hash, %x\n%fuel: *u32 = var\nstore %fuel, 0u32");
        numbers_ = {"%x", "7u32"};
        line(construct() && construct() ? "return " + stir() : "unreachable");
        line("}\nfn @main() -> u32 {");
        std::string total = "0u32";
        for (uint32_t input = 0; input < 24; ++input) {
            total = mix(total, define("u32", format("call @subject, {}u32", input)));
        }
        line(format("return {}\n}}", total));
        return text_;
    }

private:
    struct Open {
        std::string label;
        uint32_t results = 0;
        std::optional<uint32_t> carried;  ///< Set for a loop.
        bool is_broken_from = false;
    };

    std::string stir(const std::string& with) {
        numbers_.push_back(mix(define("u32", "load %hash"), with));
        line("store %hash, " + numbers_.back());
        return numbers_.back();
    }
    std::string stir() { return stir(pick(numbers_)); }
    std::string one_in(uint32_t count) { return define("u32", format("rem {}, {}u32", stir(), count)); }

    std::string values(uint32_t count) {
        std::string text;
        for (uint32_t at = 0; at < count; ++at) text += (at == 0 ? " " : ", ") + pick(numbers_);
        return text;
    }

    /// Returns whether anything can follow it.
    bool construct() {
        const uint32_t kind = below(5);
        Open self{.label = fresh('^'), .results = below(3)};
        const std::string selector = one_in(3);
        const std::string condition = define("bool", format("eq {}, 0u32", selector));
        const size_t start = text_.size();
        if (kind == 0) self.carried = below(3);
        open_.push_back(self);
        if (kind == 0) {
            loop(self);
        } else if (kind == 1) {
            region("block " + self.label + " {");
        } else if (kind == 2) {
            line(format("switch {} {} {{", self.label, selector));
            for (const char* head : {"case 0u32 {", "case 1u32 {", "default {"}) region(head);
            line("}");
        } else {
            region(format("if {} {} {{", self.label, condition));
            text_.pop_back();
            region(" else {");
        }
        self = open_.back();
        open_.pop_back();
        if (!self.is_broken_from) return false;
        std::string results;
        for (uint32_t at = 0; at < self.results; ++at) {
            numbers_.push_back(fresh());
            results += numbers_.back() + (at + 1 == self.results ? ": u32 = " : ": u32, ");
        }
        text_.insert(start, results);
        // Now and then the results go straight into the next exit.
        for (size_t at = numbers_.size() - self.results, end = numbers_.size(); at < end && below(3) != 0; ++at) {
            stir(numbers_[at]);
        }
        return true;
    }

    void loop(const Open& self) {
        std::string head;
        std::vector<std::string> carried;
        for (uint32_t at = 0; at < *self.carried; ++at) {
            carried.push_back(fresh());
            head += format("{}{}: u32 = {}", at == 0 ? "(" : ", ", carried.back(), pick(numbers_));
        }
        line(format("loop {}{}{} {{", self.label, head, head.empty() ? "" : ")"));
        const size_t scope = numbers_.size();
        for (const std::string& value : carried) stir(numbers_.emplace_back(value));
        const std::string used = define("u32", format("add {}, 1u32", define("u32", "load %fuel")));
        line("store %fuel, " + used);
        line(format("if {} {{", define("bool", format("gt {}, 20u32", used))));
        line(format("return {}\n}}", define("u32", "load %hash")));
        region("");
        numbers_.resize(scope);
    }

    void region(const std::string& head) {
        line(head);
        const size_t scope = numbers_.size();
        bool is_reachable = true;
        for (uint32_t count = open_.size() < 6 ? below(3) : 0; count != 0 && is_reachable; --count) {
            is_reachable = construct();
        }
        if (is_reachable) {
            exit();
        } else {
            line("unreachable");
        }
        line("}");
        numbers_.resize(scope);
    }

    void exit() {
        if (below(2) == 0) stir();
        Open& target = below(3) == 0 ? open_.back() : open_[below(open_.size())];
        if (target.carried && below(2) == 0) return line("continue " + target.label + values(*target.carried));
        target.is_broken_from = true;
        line("break " + target.label + values(target.results));
    }

    std::vector<Open> open_;
    std::vector<std::string> numbers_;  ///< Those in scope.
};

TEST(LowerExits, RandomFunctionsKeepTheirMeaning) {
    uint32_t lowered = 0;
    for (uint32_t seed = 0; seed < 100; ++seed) {
        SCOPED_TRACE(seed);
        Parsed parsed(ExitGenerator(seed).program());
        Function& subject = parsed.module.functions[FunctionId(0)];
        const uint64_t expected = parsed.evaluate("main");
        const std::string before = print(parsed.module);
        const bool was_legal = count_illegal_exits(subject.body) == 0;
        lower_exits(parsed.module, subject);
        ASSERT_EQ(parsed.violation(), "");
        ASSERT_EQ(count_illegal_exits(subject.body), 0U);
        ASSERT_EQ(parsed.evaluate("main"), expected);
        ASSERT_EQ(print(parsed.module) == before, was_legal);
        lowered += was_legal ? 0 : 1;
    }
    EXPECT_GT(lowered, 30U);
}

TEST(LowerExits, OutputGrowsLinearlyWhenEveryLevelIsATarget) {
    constexpr uint32_t kDepth = 200;
    std::string text = "fn @f(%x: u32) -> u32 {\n";
    for (uint32_t level = 0; level < kDepth; ++level) text += format("%r{0}: u32 = block ^b{0} {{\n", level);
    text += "%y: u32 = mul %x, %x\nswitch %x {\n";
    for (uint32_t level = 0; level < kDepth; ++level) text += format("case {0}u32 {{\nbreak ^b{0} %y\n}}\n", level);
    text += format("}}\n%r{}: u32 = add %x, %y\n", kDepth);
    for (uint32_t level = kDepth; level-- > 0;) {
        text += format("%s{0}: u32 = add %r{1}, 1u32\nbreak ^b{0} %s{0}\n}}\n", level, level + 1);
    }
    Parsed parsed(text + "return %r0\n}\nfn @main() -> u32 {\n%r: u32 = call @f, 150u32\nreturn %r\n}\n");
    Function& function = parsed.module.functions[FunctionId(0)];
    lower_exits(parsed.module, function);
    EXPECT_EQ(parsed.violation(), "");
    EXPECT_EQ(count_illegal_exits(function.body), 0U);
    EXPECT_EQ(parsed.evaluate("main"), 150U * 150 + 150);
    EXPECT_LT(function.body.insts.size() + function.body.operand_pool.size(), 60 * kDepth);
}

}  // namespace
}  // namespace umber::passes
