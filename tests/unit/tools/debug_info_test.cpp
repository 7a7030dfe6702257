// `-g`, read back the way a debugger reads it. The conformance cases validate it for every program.
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "tests/unit/tools/sandbox.h"

#define UMBER_DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

namespace umber::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Pair;

class Debugger {
public:
    explicit Debugger(const std::string& bytes) {
        const std::vector<uint32_t> words = values_of<uint32_t>(bytes);
        for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
            const uint32_t* first = &words[at];
            read(first[0] & 0xffff, {first + 1, first + (first[0] >> 16)});
        }
    }

    std::map<std::string, std::string> files;
    /// By opcode, such as `a.umb:3 in helper < main:11`.
    std::map<uint32_t, std::set<std::string>> places;
    /// Such as `main::x: f32`, with the opcodes that define it.
    std::map<std::string, std::set<uint32_t>> variables;

private:
    using Operands = std::vector<uint32_t>;

    void read(uint32_t op, const Operands& operands) {
        if (op == spv::OpString) text_[operands[0]] = reinterpret_cast<const char*>(&operands[1]);
        if (op == spv::OpConstant) text_[operands[1]] = std::to_string(operands[2]);
        if (op == spv::OpExtInstImport && operands.size() > 6) debug_set_ = operands[0];
        if (op == spv::OpLabel) line_ = scope_ = "";
        if (op == spv::OpExtInst && operands[2] == debug_set_) {
            text_[operands[1]] = read_debug(operands[3], {operands.begin() + 4, operands.end()});
        } else if (operands.size() >= 2) {
            places[op].insert(line_ + " in " + scope_);
            if (op != spv::OpStore && op != spv::OpDecorate && op != spv::OpEntryPoint) definitions_[operands[1]] = op;
        }
    }

    std::string read_debug(uint32_t instruction, const Operands& operands) {
        const auto text = [&](size_t index) { return index < operands.size() ? text_[operands[index]] : ""; };
        switch (instruction) {
            case UMBER_DEBUG(Source): files[file_ = text(0)] = text(1); return text(0);
            case UMBER_DEBUG(SourceContinued): return files[file_] += text(0);
            case UMBER_DEBUG(TypeVector):
            case UMBER_DEBUG(TypeMatrix): return text(0) + "x" + text(1);
            case UMBER_DEBUG(TypeArray): return "[" + text(0) + "; " + text(1) + "]";
            case UMBER_DEBUG(TypeMember): return " " + text(0) + ": " + text(1) + " @" + text(5);
            case UMBER_DEBUG(TypeComposite): return text(0) + " {" + text(9) + text(10) + " }";
            case UMBER_DEBUG(LexicalBlock): return text(3) + "/" + text(1);
            case UMBER_DEBUG(InlinedAt): return " < " + text(1) + ":" + text(0) + text(2);
            case UMBER_DEBUG(LocalVariable): return text(5) + "::" + text(0) + ": " + text(1);
            case UMBER_DEBUG(Scope): return scope_ = text(0) + text(1);
            case UMBER_DEBUG(Line): return line_ = text(0) + ":" + text(1);
            case UMBER_DEBUG(GlobalVariable):
                variables[text(0) + ": " + text(1)].insert(definitions_[operands[7]]);
                break;
            case UMBER_DEBUG(Declare):
            case UMBER_DEBUG(Value):
                EXPECT_NE(scope_, "") << "RenderDoc needs a scope here";
                variables[text(0)].insert(definitions_[operands[1]]);
                break;
            default: break;
        }
        return text(0);
    }

    uint32_t debug_set_ = 0;
    std::map<uint32_t, std::string> text_;
    std::map<uint32_t, uint32_t> definitions_;
    std::string file_;
    std::string line_;
    std::string scope_;
};

constexpr std::string_view kMain = R"(mod util;
struct Params { gain: f32, turn: mat2 }
macro_rules! shifted { ($x:ident) => { $x - fx::OFFSET } }
#[compute(1)]
fn main(input: &[f32], output: &mut f32, params: Push<Params>) {
    let bias = 2.0;
    let mut total = 0.0;
    for i in 0..input.len() {
        let v = util::scale(input[i], params.gain);
        total += v;
    }
    *output = shifted!(total).max(bias) + fx::half(total);
}
)";
constexpr std::string_view kUtil = "pub fn scale(x: f32, k: f32) -> f32 {\n    let y = x * k;\n    -y\n}\n";

class DebugInfo : public Sandbox {
protected:
    DebugInfo() {
        write("p/app/main.umb", kMain);
        write("p/app/util/mod.umb", kUtil);
        write("p/app/umber.toml", "[package]\nname = \"app\"\n[dependencies]\nfx = { path = \"../effects\" }\n");
        write("p/effects/umber.toml", "[package]\nname = \"effects\"\n");
        write("p/effects/src/lib.umb", "pub const OFFSET: f32 = 3.0;\npub fn half(x: f32) -> f32 { 8.0 / x }\n");
    }

    Debugger build(const std::string& level) const {
        succeed("umber build p/app/main.umb -g --validate " + level);
        EXPECT_EQ(succeed("run main.spv --set input=1,3 --set params.gain=-2 --print output"), "output = 6.0\n");
        return Debugger(read("main.spv"));
    }
};

TEST_F(DebugInfo, ShowsEveryNameWithoutOptimization) {
    Debugger seen = build("-O0");
    EXPECT_THAT(seen.files, ElementsAre(Pair("fx/lib.umb", read("p/effects/src/lib.umb")), Pair("main.umb", kMain),
                                        Pair("util/mod.umb", kUtil)));
    EXPECT_THAT(seen.places[spv::OpFMul], ElementsAre("util/mod.umb:2 in scale"));
    EXPECT_THAT(seen.places[spv::OpFSub], ElementsAre("main.umb:12 in main"));
    EXPECT_THAT(seen.places[spv::OpFAdd], ElementsAre("main.umb:10 in main/8", "main.umb:12 in main"));
    for (const char* name : {"main::bias: f32", "main::total: f32", "main/8::i: u32", "main/8::v: f32", "scale::x: f32",
                             "scale::y: f32", "input: [f32; 0]", "params: Params { gain: f32 @0 turn: f32x2x2 @64 }"}) {
        EXPECT_THAT(seen.variables[name], Contains(spv::OpVariable)) << name;
    }
}

TEST_F(DebugInfo, FollowsInliningAndPromotion) {
    Debugger seen = build("-O");
    EXPECT_THAT(seen.places[spv::OpFMul], ElementsAre("util/mod.umb:2 in scale < main/8:9"));
    EXPECT_THAT(seen.places[spv::OpFDiv], ElementsAre("fx/lib.umb:2 in half < main:12"));
    EXPECT_THAT(seen.places[spv::OpExtInst], ElementsAre("main.umb:12 in main")) << "the library's `max`";
    EXPECT_THAT(seen.variables["scale::y: f32"], ElementsAre(spv::OpFMul));
    EXPECT_THAT(seen.variables["main/8::i: u32"], ElementsAre(spv::OpPhi));
    EXPECT_THAT(seen.variables["main::total: f32"], Contains(spv::OpPhi));
    EXPECT_THAT(seen.variables["main::total: f32"], testing::SizeIs(2));
}

TEST_F(DebugInfo, GivesTheSameBytesFromAnyFolder) {
    succeed(
        "umber build p/app/main.umb -g -o a.spv; mkdir deep; mv p deep/q; umber build \"$PWD\"/deep/q/app/main.umb -g "
        "-o b.spv; cd deep/q/app/util; umber build ../main.umb -g -o ../../../../c.spv");
    EXPECT_EQ(read("b.spv"), read("a.spv"));
    EXPECT_EQ(read("c.spv"), read("a.spv"));
}

TEST_F(DebugInfo, SplitsALongSourceBetweenCharacters) {
    std::string source = "// ";
    for (int i = 0; i < 140'000; ++i) source += "é";
    source += "\n#[compute(1)] fn k(out: &mut u32) { *out = 1; }\n";
    write("long.umb", source);
    succeed("umber build long.umb -g --validate");
    EXPECT_TRUE(Debugger(read("long.spv")).files["long.umb"] == source);
    const std::string bytes = read("long.spv");
    EXPECT_EQ(bytes.find(std::string("\xc3\0\0", 3), bytes.find("é")), std::string::npos);
}

}  // namespace
}  // namespace umber::test
