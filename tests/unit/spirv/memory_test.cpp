// Layouts, pointers, atomics and barriers.
#include <cstring>

#include "tests/unit/spirv/support.h"

namespace umber::spirv::test {
namespace {

Compiled kernel(const std::string& items) { return compile(items + kKernel); }

Buffer bytes_of(const std::vector<uint32_t>& words) {
    Buffer bytes(4 * words.size());
    std::memcpy(bytes.data(), words.data(), bytes.size());
    return bytes;
}

TEST(Memory, PointersFuseAndAreReusedWhereTheyDominate) {
    EXPECT_EQ(kernel(R"(
        struct Item { flag: u32, at: vec3 }
        global @items: [Item] storage std430 bind(0, 0)
        fn @main() {
            %item: *Item = element @items, 2u32
            %at: *vec3 = field %item, 1
            %x: *f32 = element %at, 0u32
            %y: *f32 = element %at, 1u32
            %old: f32 = load %x
            %c: bool = gt %old, 0.0f32
            if %c {
                store %x, 1.0f32
                store %y, 2.0f32
            }
            store %y, 3.0f32
        })")
                  .outline(),
              "AccessChain Load FOrdGreaterThan SelectionMerge BranchConditional | Store AccessChain Store Branch | "
              "AccessChain Store Return");
}

TEST(Memory, ExtractsFuseAndVariablesAreHoisted) {
    const Compiled compiled = kernel(R"(
        global @out: f32 workgroup
        fn @set(%target: *(u32, mat2)) {
            store %target, zero((u32, mat2))
        }
        fn @main() {
            if true {
                %pair: *(u32, mat2) = var
                call @set, %pair
                %0: (u32, mat2) = load %pair
                %1: mat2 = extract %0, 1
                %2: vec2 = extract %1, 0
                %3: f32 = extract %2, 1
                store @out, %3
            }
        })");
    EXPECT_EQ(compiled.outline(),
              "Variable SelectionMerge BranchConditional | FunctionCall Load CompositeExtract Store Branch | Return");
    EXPECT_TRUE(compiled.has(" 1 0 1\n"));
    EXPECT_TRUE(compiled.has("OpName %pair \"pair\""));
}

TEST(Memory, OneTypeHasALayoutOnlyInBuffers) {
    const Compiled compiled = kernel(R"(
        global @uniforms: [mat2; 2] uniform std140 read_only bind(0, 0)
        global @buffer: [mat2; 2] storage std430 bind(0, 1)
        global @tile: [mat2; 2] workgroup
        fn @main() {
            %0: [mat2; 2] = load @uniforms
            store @tile, %0
            store @buffer, %0
        })");
    EXPECT_EQ(compiled.count("OpTypeArray"), 3U);
    EXPECT_EQ(compiled.count("ArrayStride"), 2U);
    for (const char* decoration : {"ArrayStride 32", "ArrayStride 16", "MatrixStride 16", "MatrixStride 8"}) {
        EXPECT_TRUE(compiled.has(decoration)) << decoration;
    }
}

TEST(Memory, AStructServesAsABlockAndAsAnElement) {
    const Compiled compiled = kernel(R"(
        struct Light { power: f32, at: vec3 }
        global @one: Light storage scalar read_only bind(0, 0)
        global @many: [Light] storage scalar bind(0, 1)
        fn @main() {
            %0: Light = load @one
            %1: *Light = element @many, 1u32
            store %1, %0
        })");
    EXPECT_EQ(compiled.count(" Block\n"), 2U);
    EXPECT_EQ(compiled.count(" 1 Offset 4\n"), 2U);
    EXPECT_TRUE(compiled.has("OpDecorate %one NonWritable"));
    EXPECT_FALSE(compiled.has("OpDecorate %many NonWritable"));
    EXPECT_EQ(compiled.binary.features, std::vector{Feature::ScalarLayout});
}

TEST(Memory, BuffersOfOneTypeHaveBlocksOfTheirOwn) {
    const Compiled compiled = kernel(R"(
        global @from: u32 storage std430 read_only bind(0, 0)
        global @to: u32 storage std430 bind(0, 1)
        fn @main() {
            %0: u32 = load @from
            store @to, %0
        })");
    EXPECT_EQ(compiled.count(" Block\n"), 2U);
}

TEST(Memory, ANestedUnsizedArrayIsReachedAndMeasured) {
    const ir::Module module = parse(R"(
        struct Inner { count: u32, items: [uvec2] }
        struct Outer { length: u32, inner: Inner }
        global @data: Outer storage std430 bind(0, 0)
        fn @main() {
            %inner: *Inner = field @data, 1
            %items: *[uvec2] = field %inner, 1
            %n: u32 = array_length %items
            %length: *u32 = field @data, 0
            store %length, %n
            %count: *u32 = field %inner, 0
            store %count, 7u32
            %item: *uvec2 = element %items, 1u32
            store %item, uvec2(8, 9)
        }
        entry compute main = @main size(1u32, 1u32, 1u32) interface(@data))");
    for (const TargetEnvironment environment : kEnvironments) {
        EXPECT_EQ(run(module, {Buffer(40)}, {environment})[0], bytes_of({3, 0, 7, 0, 0, 0, 8, 9, 0, 0}));
    }
}

TEST(Memory, CopiesConvertLayoutsAndBools) {
    constexpr uint32_t kLength = 20;
    std::vector<uint32_t> std140{5, 0, 0, 0, 0, 9, 0, 0}, std430{1, 0, 0, 1};
    for (uint32_t index = 0; index < kLength; ++index) {
        std140.insert(std140.end(), {100 + index, index % 3, 77, 77});
        std430.insert(std430.end(), {100 + index, index % 3 != 0});
    }
    // The first goes from memory to memory; the barrier makes the second pass through a value.
    for (const std::string between : {"", "workgroup_barrier"}) {
        const ir::Module module = parse(fill(R"(
            struct Data { flag: bool, pair: [bvec2; 1], items: [(u32, bool); 20] }
            global @in: Data uniform std140 read_only bind(0, 0)
            global @out: Data storage std430 bind(0, 1)
            fn @main() {
                %0: Data = load @in
                $between$
                store @out, %0
            }
            entry compute main = @main size(1u32, 1u32, 1u32) interface(@in, @out))",
                                             {{"between", between}}));
        EXPECT_EQ(compile(module, {}).has("OpVariable %_ptr_Function"), !between.empty());
        for (const TargetEnvironment environment : kEnvironments) {
            EXPECT_EQ(run(module, {bytes_of(std140), Buffer(4 * std430.size())}, {environment})[1], bytes_of(std430));
        }
    }
}

TEST(Memory, ALoadIsNotMovedPastAStore) {
    const ir::Module module = parse(R"(
        global @data: [(u32, u32); 2] storage std430 bind(0, 0)
        fn @main() {
            %first: *(u32, u32) = element @data, 0u32
            %second: *(u32, u32) = element @data, 1u32
            %a: (u32, u32) = load %first
            %b: (u32, u32) = load %second
            store %first, %b
            store %second, %a
        }
        entry compute main = @main size(1u32, 1u32, 1u32) interface(@data))");
    EXPECT_EQ(run(module, {bytes_of({1, 2, 3, 4})})[0], bytes_of({3, 4, 1, 2}));
}

TEST(Memory, ACopyDoesNotGrowWithTheArray) {
    const auto size = [](const std::string& length) {
        return kernel(fill(R"(
            global @data: [[vec3; $length$]; 100] storage std430 bind(0, 0)
            fn @main() {
                store @data, zero([[vec3; $length$]; 100])
            })",
                           {{"length", length}}))
            .outline();
    };
    EXPECT_EQ(size("100"), size("100000"));
}

TEST(Memory, ATableIsWrittenOnce) {
    const Compiled compiled = kernel(R"(
        global @table: [u32; 3] constant = [u32; 3](5, undef, 7)
        global @unused: [u32; 2] constant = [u32; 2](1, 2)
        global @out: u32 workgroup
        fn @read() {
            %0: u32 = load @out
            %1: *u32 = element @table, %0
            %2: u32 = load %1
            store @out, %2
        }
        fn @main() {
            call @read
            %0: *u32 = element @table, 2u32
            %1: u32 = load %0
            store @out, %1
        })");
    EXPECT_EQ(compiled.count("OpConstantComposite"), 1U);
    EXPECT_EQ(compiled.count(" Private %"), 3U) << "two pointer types and one variable";
    EXPECT_FALSE(compiled.has("unused"));
}

TEST(Memory, EveryAtomicOnEveryType) {
    for (const std::string space : {"workgroup", "storage std430 bind(0, 0)"}) {
        for (const std::string type : {"i32", "u32", "i64", "u64"}) {
            std::string body = format("%0: {} = atomic_load @x\natomic_store @x, %0\n", type);
            for (const char* op : {"swap", "add", "sub", "min", "max", "and", "or", "xor"}) {
                body += format("%{0}: {1} = atomic_{0} @x, %0\n", op, type);
            }
            const Compiled compiled = kernel(
                format("global @x: {0} {1}\nfn @main() {{\n{2}%1: {0} = atomic_compare_exchange @x, %0, %xor\n}}", type,
                       space, body));
            EXPECT_EQ(compiled.count("OpAtomic"), 11U);
            EXPECT_TRUE(compiled.has(type[0] == 'i' ? "OpAtomicSMin" : "OpAtomicUMin"));
            EXPECT_EQ(compiled.count(space == "workgroup" ? " %uint_2 %uint_0" : " %uint_1 %uint_0"), 11U);
            EXPECT_EQ(compiled.capabilities(), type.ends_with("64") ? "Int64 Int64Atomics" : "");
        }
    }
}

TEST(Memory, CompareExchangeStoresOnlyOnAMatch) {
    const ir::Module module = parse(R"(
        global @data: [u32; 2] storage std430 bind(0, 0)
        fn @main() {
            %first: *u32 = element @data, 0u32
            %second: *u32 = element @data, 1u32
            %0: u32 = atomic_compare_exchange %first, 1u32, 2u32
            %1: u32 = atomic_compare_exchange %second, 1u32, 2u32
        }
        entry compute main = @main size(1u32, 1u32, 1u32) interface(@data))");
    EXPECT_EQ(run(module, {bytes_of({1, 3})})[0], bytes_of({2, 3}));
}

TEST(Memory, OnlyAFullBarrierMakesWritableResourcesCoherent) {
    const auto with = [](const std::string& barrier) {
        return kernel(fill(R"(
            global @in: vec4 storage std430 read_only bind(0, 0)
            global @out: vec4 storage std430 bind(0, 1)
            global @picture: image<2d, f32, storage(rgba8)> handle bind(0, 2)
            fn @wait() {
                $barrier$
            }
            fn @main() {
                %0: vec4 = load @in
                store @out, %0
                image_store @picture, ivec2(0, 0), %0
                call @wait
            })",
                           {{"barrier", barrier}}));
    };
    const Compiled full = with("barrier"), workgroup = with("workgroup_barrier");
    EXPECT_TRUE(full.has("OpDecorate %out Coherent"));
    EXPECT_TRUE(full.has("OpDecorate %picture Coherent"));
    EXPECT_EQ(full.count("Coherent"), 2U);
    EXPECT_TRUE(full.has(format("OpControlBarrier %uint_2 %uint_2 %uint_{}", 0x8 | 0x40 | 0x100 | 0x800)));
    EXPECT_FALSE(workgroup.has("Coherent"));
    EXPECT_TRUE(workgroup.has(format("OpControlBarrier %uint_2 %uint_2 %uint_{}", 0x8 | 0x100)));
}

TEST(Memory, AHandOverBetweenWorkgroupsReleasesAndAcquires) {
    const auto with = [](const std::string& barrier, const std::string& stored) {
        return kernel(fill(R"(
            global @done: u32 storage std430 bind(0, 0)
            global @out: u32 storage std430 bind(0, 1)
            fn @wait() {
                $barrier$
            }
            fn @main() {
                call @wait
                %0: u32 = atomic_add @done, 1u32
                store @out, $stored$
            })",
                           {{"barrier", barrier}, {"stored", stored}}));
    };
    const std::string device_barrier = "OpControlBarrier %uint_2 %uint_1 ";
    const std::string acquire = format("%uint_1 %uint_{} %uint_1", 0x2 | 0x40 | 0x800);
    const Compiled hand_over = with("barrier", "%0");
    EXPECT_TRUE(hand_over.has(device_barrier));
    EXPECT_TRUE(hand_over.has(acquire));
    for (const Compiled& other : {with("workgroup_barrier", "%0"), with("barrier", "7u32")}) {
        EXPECT_FALSE(other.has(device_barrier));
        EXPECT_FALSE(other.has(acquire));
    }
}

TEST(Memory, EachKindOfMemoryHasItsOwnNarrowCapability) {
    const auto capabilities = [](const std::string& type, const std::string& space) {
        return kernel(fill(R"(
            global @in: (u32, $type$) $space$
            global @out: u32 workgroup
            fn @main() {
                %0: *$type$ = field @in, 1
                %1: $type$ = load %0
                %2: u32 = convert %1
                store @out, %2
            })",
                           {{"type", type}, {"space", space}}))
            .capabilities();
    };
    EXPECT_EQ(capabilities("u8", "uniform std140 read_only bind(0, 0)"), "UniformAndStorageBuffer8BitAccess");
    EXPECT_EQ(capabilities("f16", "uniform std140 read_only bind(0, 0)"), "UniformAndStorageBuffer16BitAccess");
    EXPECT_EQ(capabilities("i8", "push std430 read_only"), "StoragePushConstant8");
    EXPECT_EQ(capabilities("u16", "push std430 read_only"), "StoragePushConstant16");
    EXPECT_EQ(capabilities("u16", "workgroup"), "Int16");
}

}  // namespace
}  // namespace umber::spirv::test
