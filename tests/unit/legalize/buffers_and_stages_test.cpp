#include "ir/layout.h"
#include "passes/check/check_entry_points.h"
#include "passes/legalize/flatten_buffer_enums.h"
#include "passes/legalize/resolve_views.h"
#include "passes/limits.h"
#include "tests/unit/legalize/support.h"

namespace umber::passes {
namespace {

using namespace ir;

bool holds_payload(const TypeTable& types, TypeId type) {
    if (types[type].kind == TypeKind::Enum) return types[type].fields.size() > 1;
    for (uint32_t member = 0; member < types.member_count(type); ++member) {
        if (holds_payload(types, types.member(type, member))) return true;
    }
    return false;
}

// What the accesses compute is tested on a GPU, in tests/conformance/buffer_enums.
TEST(FlattenBufferEnums, KeepsEveryLayout) {
    for (const char* layout : {"std140", "std430", "scalar"}) {
        for (const char* payload : {"u8", "i16", "f16", "bool", "f32", "u64", "f64", "vec2", "vec3", "dvec2", "dvec3",
                                    "vec<u8, 3>", "mat2", "mat3", "[u8; 5]", "[vec3; 40]", "Inner", "[Inner; 3]"}) {
            SCOPED_TRACE(format("{} in {}", payload, layout));
            Parsed parsed(format(R"(
                enum Inner {{ tag: u32, A: (u16, vec2) = 1 }}
                enum Outer {{ tag: u32, A: (u8) = 0, B: (u8, {0}) = 5 }}
                struct Block {{ before: u8, one: Outer, between: u8, many: [Outer; 9], after: u8 }}
                global @from: Block storage {1} bind(0, 0)
                global @to: Block storage {1} bind(0, 1)
                fn @copy() {{
                    %all: Block = load @from
                    store @to, %all
                }})",
                                 payload, layout));
            const Global& global = parsed.module.globals[GlobalId(0)];
            Layouts layouts(parsed.module.types);
            const TypeLayout before = layouts.of(global.type, global.layout);
            flatten_buffer_enums(parsed.module);
            const TypeLayout after = layouts.of(global.type, global.layout);
            EXPECT_EQ(parsed.violation(), "");
            EXPECT_FALSE(holds_payload(parsed.module.types, global.type));
            EXPECT_EQ(after.size, before.size);
            EXPECT_EQ(after.alignment, before.alignment);
            EXPECT_TRUE(std::ranges::equal(after.offsets, before.offsets));
        }
    }
}

/// The errors in `text`, whose first line is empty, with `@f` as an entry point.
std::string errors_in(const std::string& text, const std::string& stage) {
    Parsed parsed(format("{}\nentry {} main = @f{}\n", text.substr(1), stage,
                         stage == "compute" ? " size(1u32, 1u32, 1u32)" : ""));
    EXPECT_TRUE(resolve_views(parsed.module, parsed.diagnostics));
    const bool is_fine = check_entry_points(parsed.module, parsed.diagnostics);
    EXPECT_EQ(is_fine, parsed.diagnostics.all().empty());
    return parsed.errors();
}

TEST(CheckEntryPoints, EachStageHasItsOwnOperations) {
    const std::string text = R"(
        global @tile: u32 workgroup
        fn @f() {
            %d: f32 = ddx 1.0f32
            barrier
            store @tile, 0u32
            discard
        })";
    EXPECT_EQ(errors_in(text, "vertex"), "E3104:3 E3104:4 E3104:5 E3104:6");
    EXPECT_EQ(errors_in(text, "fragment"), "E3104:4 E3104:5");
    EXPECT_EQ(errors_in(text, "compute"), "E3104:3 E3104:6");
}

TEST(CheckEntryPoints, AtomicsNeedSharedMemory) {
    EXPECT_EQ(errors_in(R"(
        enum Option { tag: u32, Some: (u32) = 1 }
        global @tile: Option workgroup
        global @count: u32 workgroup
        global @small: u16 workgroup
        fn @f() {
            %local: *u32 = var
            %a: u32 = atomic_add %local, 1u32
            %b: u32 = atomic_add @count, 1u32
            %tag: *u32 = field @tile, 0
            %c: u32 = atomic_load %tag
            %d: u16 = atomic_load @small
        })",
                        "compute"),
              "E3105:7 E3105:10 E3106:11");
}

TEST(CheckEntryPoints, SomeOperationsLackSomeWidths) {
    EXPECT_EQ(errors_in(R"(
        fn @f() {
            %a: f64 = sin 1.0f64
            %b: f16 = sin 1.0f16
            %c: u64 = count_ones 1u64
            %d: u32 = count_ones 1u32
        })",
                        "compute"),
              "E3106:2 E3106:4");
}

TEST(CheckEntryPoints, ReadOnlyMemoryIsNotWritten) {
    EXPECT_EQ(errors_in(R"(
        global @table: u32 constant = 1u32
        fn @write(%p: *u32) {
            store %p, 2u32
        }
        fn @f() {
            call @write, @table
        })",
                        "compute"),
              "E3102:3");
}

TEST(CheckEntryPoints, NestingHasALimit) {
    const auto nested = [](uint32_t depth) {
        std::string text = "\nfn @f() {\n";
        for (uint32_t level = 0; level < depth; ++level) text += "block {\n";
        for (uint32_t level = 0; level <= depth; ++level) text += "}\n";
        return errors_in(text, "compute");
    };
    EXPECT_EQ(nested(kMaxNesting), "");
    EXPECT_EQ(nested(kMaxNesting + 5), format("E3107:{}", kMaxNesting + 2));
}

TEST(CheckEntryPoints, ParametersHaveALimitThatIndicesCountTowards) {
    const auto with_views = [](uint32_t count) {
        std::string parameters = "%p0: *u32";
        std::string arguments = ", %p";
        for (uint32_t at = 1; at < count; ++at) {
            parameters += format(", %p{}: *u32", at);
            arguments += ", %p";
        }
        return errors_in(format("\nfn @g({}) {{\n}}\nfn @f() {{\n%a: *[u32; 2] = var\n%p: *u32 = element %a, 1u32\n"
                                "call @g{}\n}}",
                                parameters, arguments),
                         "compute");
    };
    EXPECT_EQ(with_views(kMaxParameters - 1), "");
    EXPECT_EQ(with_views(kMaxParameters), "E3107:1");
}

TEST(CheckEntryPoints, FollowsEachCallOfAFaultyFunctionButNotTheWholeTree) {
    std::string text = "fn @f0() {\nbarrier\n}\n";
    for (uint32_t level = 1; level <= 50; ++level) {
        text += format("fn @f{0}() {{\ncall @f{1}\ncall @f{1}\n}}\n", level, level - 1);
    }
    Parsed parsed(text + "entry fragment main = @f50\n");
    EXPECT_FALSE(check_entry_points(parsed.module, parsed.diagnostics));
    ASSERT_GE(parsed.diagnostics.all().size(), 2U);
    EXPECT_EQ(parsed.line(parsed.diagnostics.all()[0].chain.at(0).span), 5U);
    EXPECT_EQ(parsed.line(parsed.diagnostics.all()[1].chain.at(0).span), 6U);
}

}  // namespace
}  // namespace umber::passes
