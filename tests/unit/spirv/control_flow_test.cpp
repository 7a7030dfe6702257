#include <cstring>
#include <random>

#include "ir/evaluate.h"
#include "tests/unit/spirv/support.h"

namespace umber::spirv::test {
namespace {

/// `fn @f(%x: u32, %c: bool) -> u32` with this body, called from a kernel.
Compiled function(const std::string& body, const std::string& hint = "") {
    return compile(fill(R"(
        global @out: u32 storage std430 bind(0, 0)
        fn @f(%x: u32, %c: bool) -> u32 $hint$ {
            $body$
        }
        fn @main() {
            %r: u32 = call @f, 1u32, true
            store @out, %r
        })",
                        {{"body", body}, {"hint", hint}}) +
                   kKernel);
}

std::string outline(const std::string& body) { return function(body).outline("f"); }

TEST(ControlFlow, ACountingLoopHasItsTestInTheHeaderAndItsStepInTheContinueBlock) {
    EXPECT_EQ(outline(R"(
        %r: u32 = loop ^0(%i: u32 = 0u32, %sum: u32 = 0u32) {
            %more: bool = lt %i, %x
            if %more {
            } else {
                break ^0 %sum
            }
            %next: u32 = add %i, 1u32
            %square: u32 = mul %i, %i
            %new: u32 = xor %sum, %square
            continue ^0 %next, %new
        }
        return %r)"),
              "Branch | Phi Phi ULessThan LoopMerge BranchConditional | IMul BitwiseXor Branch | IAdd Branch | "
              "ReturnValue");
}

TEST(ControlFlow, ABodyInsideTheTestIsNotNested) {
    EXPECT_EQ(outline(R"(
        %r: u32 = loop ^0(%i: u32 = 0u32) {
            %more: bool = lt %i, %x
            if %more {
                %next: u32 = xor %i, %x
                continue ^0 %next
            } else {
                break ^0 %i
            }
            unreachable
        }
        return %r)"),
              "Branch | Phi ULessThan LoopMerge BranchConditional | BitwiseXor Branch | Branch | ReturnValue");
}

// SPIRV-Cross would drop the first `continue` if its branch had a merge block.
TEST(ControlFlow, ContinuesShareOneStepAndAFinalTestNeedsNoMerge) {
    EXPECT_EQ(outline(R"(
        %r: u32 = loop ^0(%i: u32 = 0u32) {
            %next: u32 = add %i, 1u32
            if %c {
                break ^0 %i
            }
            %odd: bool = eq %i, 3u32
            if %odd {
                continue ^0 %next
            }
            %done: bool = gt %i, %x
            if %done {
                break ^0 %i
            }
            continue ^0 %next
        }
        return %r)"),
              "Branch | Phi LoopMerge BranchConditional | IEqual BranchConditional | "
              "UGreaterThan BranchConditional | IAdd Branch | ReturnValue");
}

TEST(ControlFlow, ALoopThatNeverContinuesHasNoPhis) {
    EXPECT_EQ(outline("%r: u32 = loop ^0(%i: u32 = %x) {\n break ^0 %i\n }\n return %r"),
              "Branch | LoopMerge Branch | Branch | ReturnValue");
    EXPECT_EQ(outline("loop {\n return %x\n }\n unreachable"),
              "Branch | LoopMerge Branch | ReturnValue | Branch | Unreachable");
}

TEST(ControlFlow, EmptyArmsHaveNoBlock) {
    EXPECT_EQ(outline(R"(
        %r: u32 = if ^0 %c {
            %y: u32 = not %x
            break ^0 %y
        } else {
            break ^0 %x
        }
        return %r)"),
              "SelectionMerge BranchConditional | Not Branch | Phi ReturnValue");
    EXPECT_EQ(outline(R"(
        %r: u32 = switch ^0 %x {
            case 1u32, 2u32 {
                break ^0 5u32
            }
            default {
                break ^0 6u32
            }
        }
        return %r)"),
              "SelectionMerge Switch | Branch | Phi ReturnValue");
}

TEST(ControlFlow, ABlockIsASwitchOnlyIfSomethingLeavesItEarly) {
    EXPECT_EQ(outline("%r: u32 = block ^0 {\n break ^0 %x\n }\n return %r"), "ReturnValue");
    EXPECT_EQ(outline(R"(
        %r: u32 = block ^0 {
            if %c {
                break ^0 0u32
            }
            break ^0 %x
        }
        return %r)"),
              "SelectionMerge Switch | SelectionMerge BranchConditional | Branch | Phi ReturnValue");
}

// SPIRV-Cross prints a switch that has only a default as a loop, which would capture the `continue`.
TEST(ControlFlow, ABlocksSwitchHasACase) {
    const Compiled compiled = function(R"(
        loop ^0 {
            block ^1 {
                if %c {
                    break ^1
                }
                continue ^0
            }
        }
        return %x)");
    const size_t start = compiled.text.find("OpSwitch");
    EXPECT_NE(compiled.text.substr(start, compiled.text.find('\n', start) - start).find(" 0 %"), std::string::npos);
}

TEST(ControlFlow, UnusedValuesAndPhisAreLeftOut) {
    EXPECT_EQ(outline(R"(
        %unused: *u32 = var
        %r: u32 = loop ^0(%dead: u32 = 0u32) {
            %next: u32 = mul %dead, %x
            if %c {
                break ^0 %next
            }
            continue ^0 %next
        }
        return %x)"),
              "Branch | LoopMerge BranchConditional | Branch | ReturnValue");
}

TEST(ControlFlow, HintsBecomeControlMasks) {
    EXPECT_TRUE(function("loop unroll {\n}\n return %x").has(" Unroll\n"));
    EXPECT_TRUE(function("return %x", "inline").has("%f = OpFunction %uint Inline"));
    EXPECT_TRUE(function("return %x", "noinline").has("%f = OpFunction %uint DontInline"));
}

TEST(ControlFlow, CasesOfEveryWidth) {
    for (const auto& [type, literal] : {std::pair{"i8", "-2"}, {"u16", "65535"}, {"i64", "-5000000000"}}) {
        const Compiled compiled = function(fill(R"(
            %narrow: $type$ = convert %x
            switch %narrow {
                case $literal$$type$ {
                    return 1u32
                }
            }
            return 0u32)",
                                                {{"type", type}, {"literal", literal}}));
        EXPECT_TRUE(compiled.has(format(" {} %", literal))) << compiled.text;
    }
}

/// Writes functions from u32 to u32 that use every construct and every exit that the emitter takes.
class RandomFunction {
public:
    explicit RandomFunction(uint32_t seed) : random_(seed) {}

    std::string write(const std::string& name) {
        text_ = format("fn @{}(%x: u32) -> u32 {{\n%m: *u32 = var\nstore %m, %x\n", name);
        region({"%x"});
        return text_ + "}\n";
    }

private:
    using Scope = std::vector<std::string>;
    struct Construct {
        char kind;  ///< `i`f, `b`lock or switch, or `l`oop.
        uint32_t label;
        bool is_broken_from = false;
        std::string next;  ///< A loop's next count.
    };

    uint32_t below(size_t bound) { return static_cast<uint32_t>(random_() % bound); }
    std::string pick(const Scope& scope) { return scope[scope.size() - 1 - below(std::min<size_t>(scope.size(), 5))]; }

    std::string define(std::string_view type, const std::string& operation) {
        std::string name = format("%{}", ++names_);
        text_ += format("{}: {} = {}\n", name, type, operation);
        return name;
    }
    std::string mixed(const Scope& scope) {
        const std::string product = define("u32", format("mul {}, {}u32", pick(scope), below(1U << 30) * 2 + 1));
        return define("u32", format("add {}, {}", product, pick(scope)));
    }
    std::string condition(const Scope& scope) {
        const std::string value = mixed(scope);
        return define("bool", format("lt {}, {}u32", value, below(UINT32_MAX)));
    }

    void region(Scope scope, uint32_t least_steps = 0) {
        for (uint32_t steps = open_.empty() ? 4 : least_steps + below(3); steps > 0; --steps) {
            const uint32_t choice = below(open_.size() < 4 ? 9 : 3);
            if (choice == 0) scope.push_back(mixed(scope));
            if (choice == 1) scope.push_back(define("u32", "load %m"));
            if (choice == 2) text_ += format("store %m, {}\n", pick(scope));
            if (choice > 2 && !construct(scope, choice)) {
                text_ += "unreachable\n";
                return;
            }
        }
        terminator(scope);
    }

    void terminator(const Scope& scope) {
        if (open_.empty() || below(16) == 0) {
            const std::string memory = define("u32", "load %m");
            const std::string result = define("u32", format("xor {}, {}", memory, pick(scope)));
            text_ += format("return {}\n", result);
            return;
        }
        size_t target = open_.size() - 1;
        // The innermost construct, the innermost that is no `if`, or the innermost loop.
        const std::string_view kinds = std::array{"ibl", "ibl", "bl", "l"}[below(4)];
        for (size_t index = 0; index < open_.size(); ++index) {
            if (kinds.find(open_[index].kind) != std::string_view::npos) target = index;
        }
        Construct& construct = open_[target];
        const std::string first = pick(scope), second = pick(scope);
        if (construct.kind == 'l' && below(3) != 0) {
            text_ += format("continue ^{} {}, {}, {}\n", construct.label, construct.next, first, second);
        } else {
            construct.is_broken_from = true;
            text_ += format("break ^{} {}, {}\n", construct.label, first, second);
        }
    }

    /// Returns whether anything follows it.
    bool construct(Scope& scope, uint32_t choice) {
        const std::string operand =
            choice <= 5 ? condition(scope) : define("u32", format("and {}, 3u32", mixed(scope)));
        const uint32_t label = ++names_;
        const size_t start = text_.size();
        open_.push_back({choice <= 5 ? 'i' : choice <= 7 ? 'b' : 'l', label});
        const auto arm = [&](const std::string& head, uint32_t least_steps = 0) {
            text_ += head + " {\n";
            region(scope, least_steps);
            text_ += "}";
        };
        if (choice <= 5) {
            arm(format("if ^{} {}", label, operand));
            arm(" else");
        } else if (choice == 6) {
            arm(format("block ^{}", label), 1);
        } else if (choice == 7) {
            arm(format("switch ^{} {} {{\ncase 0u32, 2u32", label, operand));
            arm("\ncase 1u32");
            arm("\ndefault");
            text_ += "\n}";
        } else {
            loop(scope, label);
        }
        text_ += "\n";
        const bool is_broken_from = open_.back().is_broken_from;
        open_.pop_back();
        if (!is_broken_from) return false;
        text_.insert(start, format("%p{0}: u32, %q{0}: u32 = ", label));
        scope.insert(scope.end(), {format("%p{}", label), format("%q{}", label)});
        return true;
    }

    void loop(Scope scope, uint32_t label) {
        const std::string first = pick(scope), second = pick(scope);
        text_ += format("loop ^{0}(%i{0}: u32 = 0u32, %a{0}: u32 = {1}, %b{0}: u32 = {2}) {{\n", label, first, second);
        scope.insert(scope.end(), {format("%i{}", label), format("%a{}", label), format("%b{}", label)});
        open_.back().next = define("u32", format("add %i{}, 1u32", label));
        open_.back().is_broken_from = true;
        if (below(4) == 0) scope.push_back(open_.back().next);
        const std::string done = define("bool", format("ge %i{}, 3u32", label));
        text_ += format("if {0} {{\nbreak ^{1} %a{1}, %b{1}\n}}\n", done, label);
        region(scope, 1);
        text_ += "}";
    }

    std::mt19937 random_;
    std::string text_;
    std::vector<Construct> open_;
    uint32_t names_ = 0;
};

TEST(ControlFlow, RandomFunctionsGiveWhatTheEvaluatorGives) {
    constexpr uint32_t kInputs = 16;
    for (uint32_t seed = 0; seed < 100; ++seed) {
        std::string source = RandomFunction(seed).write("f");
        for (uint32_t input = 0; input < kInputs; ++input) {
            source += format("fn @of{0}() -> u32 {{\n%r: u32 = call @f, {0}u32\nreturn %r\n}}\n", input);
        }
        source += R"(
            global @out: [u32] storage std430 bind(0, 0)
            global @index: u32 input builtin(local_index)
            fn @main() {
                %i: u32 = load @index
                %r: u32 = call @f, %i
                %p: *u32 = element @out, %i
                store %p, %r
            }
            entry compute main = @main size(16u32, 1u32, 1u32) interface(@out, @index))";
        ir::Module module = parse(source);
        const Buffer bytes = run(module, {Buffer(size_t{4} * kInputs)}, {kEnvironments[seed % 4]})[0];
        std::vector<uint32_t> results(kInputs), expected;
        std::memcpy(results.data(), bytes.data(), bytes.size());
        for (const ir::FunctionId id : module.functions.ids()) {
            if (!module.names.text(module.functions[id].name).starts_with("of")) continue;
            const auto body_of = [&](ir::FunctionId callee) { return &module.functions[callee].body; };
            const ir::Evaluation evaluation = ir::evaluate(module, id, body_of, 1'000'000);
            expected.push_back(static_cast<uint32_t>(module.constants[evaluation.value].bits));
        }
        ASSERT_EQ(results, expected) << "seed " << seed << "\n" << source;
    }
}

}  // namespace
}  // namespace umber::spirv::test
