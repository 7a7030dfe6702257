// Entry points, stage data, images, specialization, and what the target refuses.
#include <algorithm>
#include <cstring>

#include "tests/unit/spirv/support.h"

namespace umber::spirv::test {
namespace {

using Lines = std::vector<std::string>;

constexpr const char* kStages = R"(
    global @id: u32 input location(0)
    global @vertex: u32 input builtin(vertex_index)
    global @instance: u32 input builtin(instance_index)
    global @clip: vec4 output builtin(position)
    global @id_out: u32 output location(0)
    global @uv_out: hvec2 output location(1) noperspective centroid
    global @id_in: u32 input location(0) flat
    global @wide_in: f64 input location(2) flat
    global @per_sample: vec2 input location(3) sample
    global @unused: vec2 input location(4)
    global @at: vec4 input builtin(frag_coord)
    global @facing: bool input builtin(front_facing)
    global @target: u32 output location(0)
    global @depth: f32 output builtin(frag_depth)
    global @counter: u32 storage std430 bind(1, 2)
    fn @vs() {
        %0: u32 = load @id
        %1: u32 = load @vertex
        %2: u32 = load @instance
        %3: u32 = clamp %0, %1, %2
        store @id_out, %3
        store @clip, vec4(0.0, 0.0, 0.0, 1.0)
    }
    fn @fs() {
        %0: bool = load @facing
        if %0 {
            discard
        }
        demote
        %1: u32 = load @id_in
        store @target, %1
        store @counter, %1
        %2: f64 = load @wide_in
        %3: f32 = convert %2
        %4: vec4 = load @at
        %5: f32 = length %4
        %6: f32 = add %3, %5
        store @depth, %6
    }
    entry vertex vs = @vs interface(@id, @vertex, @instance, @clip, @id_out, @uv_out)
    entry fragment fs = @fs interface(@id_in, @wide_in, @per_sample, @unused, @at, @facing, @target, @depth, @counter)
)";

TEST(Interface, StagesShareAModule) {
    const Compiled compiled = compile(kStages);
    for (const char* line : {"OpEntryPoint Vertex %vs \"vs\"",
                             "OpEntryPoint Fragment %fs \"fs\"",
                             "%fs OriginUpperLeft",
                             "%fs DepthReplacing",
                             "%id_in Flat",
                             "%id_out Flat",
                             "%wide_in Flat",
                             "%uv_out NoPerspective",
                             "%uv_out Centroid",
                             "%uv_out Location 1",
                             "%per_sample Sample",
                             "%vertex BuiltIn VertexIndex",
                             "%instance BuiltIn InstanceIndex",
                             "%clip BuiltIn Position",
                             "%at BuiltIn FragCoord",
                             "%facing BuiltIn FrontFacing",
                             "%depth BuiltIn FragDepth",
                             "%counter DescriptorSet 1",
                             "%counter Binding 2",
                             "OpKill",
                             "SPV_EXT_demote_to_helper_invocation"}) {
        EXPECT_TRUE(compiled.has(line)) << line;
    }
    EXPECT_EQ(compiled.count(" Flat\n"), 3U) << "never on a vertex input or a fragment output";
    EXPECT_FALSE(compiled.has("unused"));
    EXPECT_EQ(compiled.binary.features, (std::vector{Feature::Float64, Feature::InputOutput16, Feature::FragmentStores,
                                                     Feature::SampleShading, Feature::Demote}));
    EXPECT_FALSE(compile(kStages, {TargetEnvironment::Vulkan1_3}).has("OpExtension"));
}

TEST(Interface, OnlyWhatAnEntryPointUsesIsWritten) {
    ir::Module module = parse(kStages);
    module.entry_points.pop_back();
    const Compiled compiled = compile(module, {});
    EXPECT_TRUE(compiled.has("OpEntryPoint Vertex %main \"main\""));
    EXPECT_EQ(compiled.capabilities(), "StorageInputOutput16");
    EXPECT_EQ(compiled.binary.environment, TargetEnvironment::Vulkan1_1);
    EXPECT_TRUE(compile(module, {.keep_names = true}).has("OpEntryPoint Vertex %vs \"vs\""));
}

TEST(Interface, ComputeBuiltins) {
    for (const auto& [attribute, builtin] : {std::pair{"global_id", "GlobalInvocationId"},
                                             {"local_id", "LocalInvocationId"},
                                             {"group_id", "WorkgroupId"},
                                             {"num_groups", "NumWorkgroups"}}) {
        const std::string source = fill(R"(
            global @in: uvec3 input builtin($name$)
            global @out: uvec3 workgroup
            fn @main() {
                %0: uvec3 = load @in
                store @out, %0
            })",
                                        {{"name", attribute}});
        EXPECT_TRUE(compile(source + kKernel).has(format("%in BuiltIn {}", builtin)));
    }
}

std::string vector_of(std::string_view scalar, uint32_t lanes) {
    return lanes == 1 ? std::string(scalar) : format("vec<{}, {}>", scalar, lanes);
}

/// A fragment shader that stores the result of each operation, given as its type and its text.
std::string image_shader(const std::string& globals,
                         const std::vector<std::pair<std::string, std::string>>& operations) {
    std::string outputs, body;
    for (size_t index = 0; index < operations.size(); ++index) {
        const auto& [type, operation] = operations[index];
        if (type.empty()) {
            body += operation + "\n";
            continue;
        }
        outputs += format("global @out{0}: {1} output location({0})\n", index, type);
        body += format("%{0}: {1} = {2}\nstore @out{0}, %{0}\n", index, type, operation);
    }
    return format("{}\n{}fn @main() {{\n{}}}\nentry fragment main = @main\n", globals, outputs, body);
}

struct Shape {
    std::string text;
    uint32_t axes;    ///< Of a coordinate, without the layer.
    uint32_t layers;  ///< 1 for an array.
    bool is_cube = false;

    std::string size_type() const { return vector_of("u32", (is_cube ? 2 : axes) + layers); }
};

std::vector<Shape> shapes() {
    return {{"1d, $texel$", 1, 0},
            {"1d, $texel$, array", 1, 1},
            {"2d, $texel$", 2, 0},
            {"2d, $texel$, array", 2, 1},
            {"3d, $texel$", 3, 0},
            {"cube, $texel$", 3, 0, true},
            {"cube, $texel$, array", 3, 1, true}};
}

void check_texture(const Shape& shape, const std::string& texel, bool is_depth, bool is_combined) {
    const std::string image = format("image<{}{}>", fill(shape.text, {{"texel", texel}}), is_depth ? ", depth" : "");
    const std::string globals =
        format("global @t: {} handle bind(0, 0)\nglobal @s: {} handle bind(0, 1)",
               is_combined ? "sampled<" + image + ">" : image, is_depth ? "comparison_sampler" : "sampler");
    const std::string at =
        format("@t, {}, zero({})", is_combined ? "@t" : "@s", vector_of("f32", shape.axes + shape.layers));
    const std::string texels = vector_of(texel, 4), slope = format("zero({})", vector_of("f32", shape.axes));
    std::vector<std::pair<std::string, std::string>> operations{{shape.size_type(), "texture_size @t, 0u32"},
                                                                {"u32", "texture_levels @t"}};
    if (is_depth) {
        operations.insert(operations.end(), {{"f32", "sample_compare " + at + ", 0.5f32"},
                                             {"f32", "sample_compare_level " + at + ", 0.5f32, 0.0f32"}});
    } else {
        operations.insert(operations.end(), {{texels, "sample " + at},
                                             {texels, "sample_bias " + at + ", 1.0f32"},
                                             {texels, "sample_level " + at + ", 1.0f32"},
                                             {texels, format("sample_gradient {0}, {1}, {1}", at, slope)}});
    }
    if (!shape.is_cube) {
        operations.emplace_back(texels,
                                format("texture_load @t, zero({}), 0u32", vector_of("u32", shape.axes + shape.layers)));
    }
    const Compiled compiled = compile(image_shader(globals, operations));
    EXPECT_EQ(compiled.count("OpLoad"), is_combined ? 1U : 2U);
    EXPECT_EQ(compiled.count("OpImageSample"), is_depth ? 2U : 4U);
    EXPECT_EQ(compiled.has("Sampled1D"), shape.axes == 1);
    EXPECT_EQ(compiled.has("SampledCubeArray"), shape.is_cube && shape.layers == 1);
}

TEST(Images, EveryOpOnEveryTexture) {
    for (const Shape& shape : shapes()) {
        for (const bool is_combined : {false, true}) {
            for (const char* texel : {"f32", "i32", "u32"}) check_texture(shape, texel, false, is_combined);
            if (shape.is_cube || shape.axes == 2) check_texture(shape, "f32", true, is_combined);
        }
    }
}

Compiled storage_image(const Shape& shape, const std::string& texel, std::string_view format_name) {
    const std::string at = format("zero({})", vector_of("i32", shape.is_cube ? 3 : shape.axes + shape.layers));
    return compile(image_shader(format("global @t: image<{}, storage({})> handle bind(0, 0)",
                                       fill(shape.text, {{"texel", texel}}), format_name),
                                {{vector_of(texel, 4), "image_load @t, " + at},
                                 {"", format("image_store @t, {}, %0", at)},
                                 {shape.size_type(), "image_size @t"}}));
}

TEST(Images, EveryShapeOfStorageImage) {
    for (const Shape& shape : shapes()) {
        const Compiled compiled = storage_image(shape, "f32", "rgba8");
        EXPECT_EQ(compiled.has("Image1D"), shape.axes == 1);
        EXPECT_EQ(compiled.has("ImageCubeArray"), shape.is_cube && shape.layers == 1);
    }
}

TEST(Images, EveryFormat) {
    const Lines basic{"rgba32f", "rgba16f", "r32f",     "rgba8",    "rgba8snorm", "rgba32i", "rgba16i",
                      "rgba8i",  "r32i",    "rgba32ui", "rgba16ui", "rgba8ui",    "r32ui"};
    const std::pair<std::string, std::string_view> formats[] = {
#define UMBER_IMAGE_FORMAT(Name, text, channel, ...) {text, #channel},
#include "ir/image_formats.def"
    };
    for (const auto& [name, channel] : formats) {
        const char* texel = channel == "Unsigned" ? "u32" : channel == "Signed" ? "i32" : "f32";
        EXPECT_EQ(storage_image(shapes()[2], texel, name).has("StorageImageExtendedFormats"),
                  std::ranges::count(basic, name) == 0)
            << name;
    }
}

TEST(Images, AccessFollowsUse) {
    const Compiled compiled = compile(
        image_shader(R"(
        global @source: image<2d, f32, storage(rgba8)> handle bind(0, 0)
        global @target: image<2d, f32, storage(rgba8)> handle bind(0, 1))",
                     {{"vec4", "image_load @source, ivec2(0, 0)"}, {"", "image_store @target, ivec2(0, 0), %0"}}));
    EXPECT_TRUE(compiled.has("%source NonWritable"));
    EXPECT_TRUE(compiled.has("%target NonReadable"));
    EXPECT_EQ(compiled.count(" Non"), 2 + compiled.count(" None"));
}

constexpr const char* kSpecializedKernel = R"(
    spec $GROUP: u32 = 64 id(3)
    spec $TWICE: u32 = mul $GROUP, 2u32
    global @tile: [f32; $TWICE] workgroup
    fn @main() {
        %0: *f32 = element @tile, $GROUP
        store %0, 1.0f32
        store @tile, zero([f32; $TWICE])
    }
    entry compute first = @main size($GROUP, 2u32, 1u32)
)";

TEST(Specialization, SizesAndLengths) {
    const Compiled compiled = compile(kSpecializedKernel);
    for (const char* line : {"%GROUP SpecId 3", "BuiltIn WorkgroupSize", "LocalSize 64 2 1", "IMul %GROUP %uint_2"}) {
        EXPECT_TRUE(compiled.has(line)) << line;
    }
    EXPECT_TRUE(compile(kSpecializedKernel, {TargetEnvironment::Vulkan1_3}).has("LocalSizeId %GROUP %uint_2 %uint_1"));
}

TEST(Specialization, KernelsOfDifferentSizesNeedVulkan13) {
    const std::string same = kSpecializedKernel + std::string("entry compute second = @main size($GROUP, 2u32, 1u32)");
    EXPECT_EQ(compile(same).count("BuiltIn WorkgroupSize"), 1U);

    const std::string different =
        kSpecializedKernel + std::string("entry compute second = @main size(8u32, 1u32, 1u32)");
    const Compiled compiled = compile(different, {});
    EXPECT_EQ(compiled.binary.environment, TargetEnvironment::Vulkan1_3);
    EXPECT_TRUE(compiled.has("%second LocalSize 8 1 1"));
    EXPECT_FALSE(compiled.has("WorkgroupSize"));
    const Lines refused = errors(different, {TargetEnvironment::Vulkan1_2});
    ASSERT_EQ(refused.size(), 1U);
    EXPECT_TRUE(refused[0].starts_with("E3203 line 10: before Vulkan 1.3")) << refused[0];
}

TEST(Specialization, ArithmeticMeansWhatItDoesAtRunTime) {
    const std::pair<std::string, int32_t> cases[] = {
        {"add $A, $B", 26},     {"sub $A, $B", -40},      {"mul $A, $B", -231},  {"div $B, $A", -4},
        {"rem $A, $B", -7},     {"shl $A, $B", -14},      {"shr $A, 33i32", -4}, {"neg $A", 7},
        {"and $A, $B", 33},     {"or $A, 6i32", -1},      {"xor $A, $B", -40},   {"not $A", 6},
        {"convert $BYTE", 200}, {"convert $SHORT", -300}, {"convert $WORD", -1},
    };
    std::string source = R"(
        spec $A: i32 = -7 id(0)
        spec $B: i32 = 33 id(1)
        spec $BYTE: u8 = 200 id(2)
        spec $SHORT: i16 = -300 id(3)
        spec $WORD: u32 = 0xffffffff id(4)
        global @out: [i32] storage std430 bind(0, 0)
    )";
    std::string body;
    std::vector<int32_t> expected;
    for (const auto& [operation, value] : cases) {
        source += format("spec $R{}: i32 = {}\n", expected.size(), operation);
        body += format("%{0}: *i32 = element @out, {0}u32\nstore %{0}, $R{0}\n", expected.size());
        expected.push_back(value);
    }
    source += "fn @main() {\n" + body + "}\nentry compute main = @main size(1u32, 1u32, 1u32) interface(@out)";
    compile(source);
    std::vector<int32_t> results(expected.size());
    std::memcpy(results.data(), run(parse(source), {Buffer(4 * results.size())})[0].data(), 4 * results.size());
    EXPECT_EQ(results, expected);
}

/// `pattern` for each number below `count`, with `separator` in between.
std::string repeat(size_t count, const std::string& pattern, std::string_view separator = ", ") {
    std::string text;
    for (size_t index = 0; index < count; ++index) {
        text += index == 0 ? "" : separator;
        text += fill(pattern, {{"i", std::to_string(index)}, {"next", std::to_string(index + 1)}});
    }
    return text;
}

/// `source(limit)` is accepted, and one more is refused with a single message that starts with `error`.
template <class Source>
void expect_limit(size_t limit, const Source& source, const std::string& error) {
    EXPECT_EQ(errors(source(limit) + kKernel), Lines());
    const Lines refused = errors(source(limit + 1) + kKernel);
    ASSERT_EQ(refused.size(), 1U);
    EXPECT_EQ(refused[0].substr(0, error.size()), error);
}

TEST(Limits, Parameters) {
    const auto source = [](size_t count) {
        return format("fn @f({}) {{\n}}\nfn @main() {{\ncall @f, {}\n}}", repeat(count, "%p$i$: u32"),
                      repeat(count, "0u32"));
    };
    expect_limit(255, source, "E3201 line 1: too many parameters of a function: SPIR-V allows 255");
    compile(source(255) + kKernel);
}

TEST(Limits, StructMembers) {
    expect_limit(
        16'383,
        [](size_t count) {
            return format("struct S {{ {} }}\nglobal @s: S workgroup\nfn @main() {{\n%0: S = load @s\nstore @s, %0\n}}",
                          repeat(count, "f$i$: u32"));
        },
        "E3201 line 2: too many fields in a struct");
}

TEST(Limits, SwitchCases) {
    expect_limit(
        16'383,
        [](size_t count) {
            return format("fn @main() {{\nswitch 0u32 {{\ncase {} {{\n}}\n}}\n}}", repeat(count, "$i$u32"));
        },
        "E3201 line 2: too many values in a `match`");
}

TEST(Limits, ConstantElements) {
    expect_limit(
        65'532,
        [](size_t count) {
            return format("global @t: [u32; {0}] workgroup\nfn @main() {{\nstore @t, [u32; {0}]({1})\n}}", count,
                          repeat(count, "1"));
        },
        "E3201 line 3: too many elements in an array");
}

TEST(Limits, Nesting) {
    expect_limit(
        1'023,
        [](size_t count) {
            return format("fn @main() {{\n{}\n{}\n}}", repeat(count, "if true {", "\n"), repeat(count, "}", "\n"));
        },
        "E3201 line 1025: too many levels of nested control flow");
}

TEST(Limits, TypeDepth) {
    const auto source = [](size_t depth) {
        std::string text = "struct S1 { a: mat2 }\n",
                    pointers = "%1: *S" + std::to_string(depth - 1) + " = element @b, 0u32\n";
        for (size_t level = 2; level < depth; ++level) {
            text += format("struct S{} {{ a: S{} }}\n", level, level - 1);
            pointers += format("%{}: *S{} = field %{}, 0\n", level, depth - level, level - 1);
        }
        return format(
            "{0}global @b: [S{1}] storage std430 bind(0, 0)\nfn @main() {{\n{2}%m: *mat2 = field %{1}, 0\n"
            "%c: *vec2 = element %m, 0u32\n%x: *f32 = element %c, 0u32\nstore %x, 1.0f32\n}}",
            text, depth - 1, pointers);
    };
    expect_limit(252, source, "E3201 line 253: too many levels of nesting in a type");
    compile(source(252) + kKernel, {});
}

TEST(Limits, BufferSize) {
    // Each element takes 16 bytes here.
    expect_limit(
        (1U << 28) - 1,
        [](size_t count) { return format("global @b: [f32; {}] uniform std140 bind(0, 0)\nfn @main() {{\n}}", count); },
        "E3201 line 1: too many bytes in a buffer's type");
}

TEST(Limits, CopiesOfTooManyLeavesAreAnErrorAtTheCopy) {
    const std::string source = "struct S0 { a: u32 }\n" + repeat(18, "struct S$next$ { a: S$i$, b: S$i$ }", "\n") +
                               "\nglobal @b: S18 storage std430 bind(0, 0)\nfn @main() {\n" +
                               repeat(4, "store @b, undef(S18)", "\n") + "\n}";
    EXPECT_EQ(errors(source + kKernel), Lines{"E3201 line 25: too many values in one module: SPIR-V allows 4194302"});
}

TEST(Interface, NoAttachmentHolds64Bits) {
    EXPECT_EQ(errors(R"(global @wide: dvec2 output location(0)
                        fn @main() {
                        }
                        entry fragment main = @main interface(@wide))"),
              Lines{"E3202 line 1: a fragment shader cannot output `dvec2`"});
}

}  // namespace
}  // namespace umber::spirv::test
