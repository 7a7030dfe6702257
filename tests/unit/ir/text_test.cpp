// The text form and the verifier behind it.
#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include "ir/codes.h"
#include "tests/unit/ir/helpers.h"

namespace umber::ir {
namespace {

/// One of nearly everything, as the printer writes it.
constexpr std::string_view kEverything = R"(
spec $N: u32 = 4 id(3)
spec $0: u32 = mul $N, 2u32
struct "Pair<é>" { a: u8, "b c": mat<f16, 2, 3> }
struct "vec3" { x: f64 }
enum Option { tag: u32, Some: (vec<i64, 2>) = 7 }
enum Option.1 { tag: u32, Some: (*f32) = 1 }
const $1 = [u32; 17](0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, undef)

global @data: ("Pair<é>", [Option]) storage scalar bind(1, 2)
global @params.0.1: "vec3" uniform std140 read_only bind(0, 1)
global @tile: [vec2; $0] workgroup
global @table: [u32; 17] constant = $1
global @albedo: image<cube, f32, array> handle bind(0, 2)
global @shadow: sampled<image<2d, f32, depth>> handle bind(0, 3)
global @linear: sampler handle bind(0, 4)
global @target: image<3d, u32, storage(r32ui)> handle bind(0, 5)
global @uv: vec4 input location(1) noperspective centroid
global @depth: f32 output builtin(frag_depth)

fn @pick(%x: i32, %x.1: Option.1) -> i32 noinline {
    %y: i32, %0: bool = switch ^0 %x {
        case -1i32, 2i32 {
            break ^0 3i32, true
        }
        default {
            %copy: *[u32; 17] = var
            store %copy, $1
            %1: *[u32] = unsize %copy
            aliased %1
            assert false, "a \"tab\"\x09"
            break ^0 %x, false
        }
    }
    loop unroll ^1(%i: i32 = %y) {
        block ^2 {
            if %0 {
                break ^2
            }
            return %i
        }
        %2: i32 = call @pick.1, %i
        continue ^1 %2
    }
    unreachable
}

fn @pick.1(%0: i32) -> i32 inline {
    %1: vec2 = shuffle vec2(f32(0xffc00001), -0.0), undef(vec3), 4, 0
    %2: vec2 = insert %1, 1e-45f32, 1
    %3: f16 = mul precise 0.1f16, 65500.0f16
    %4: [f32; 2] = select true, zero([f32; 2]), [f32; 2](1.0, 1e+30)
    %5: i32 = div %0, 2i32
    return %5
}

fn @shade() {
    %0: vec4 = load @uv
    %1: vec4 = sample @albedo, @linear, %0
    %2: f32 = sample_compare @shadow, @shadow, vec2(0.5, 0.5), 0.25f32
    store @depth, %2
    discard
}

fn @fill() {
    %0: *[Option] = field @data, 1
    %1: u32 = array_length %0
    image_store @target, ivec3(0, 1, 2), uvec4(1, 2, 3, 4)
    barrier
    return
}

fn @compute() -> i32 {
    %0: i32 = call @pick.1, 5i32
    return %0
}

entry fragment shade = @shade interface(@albedo, @shadow, @linear, @uv, @depth)
entry compute "fill<T>" = @fill size($N, 1u32, 1u32) interface(@data, @params.0.1, @target)
also_checked @pick
)";

TEST(Text, PrintsWhatItRead) {
    const Module module = parse_items(kEverything);
    EXPECT_EQ(print(module), std::string(kHeader).append(kEverything));
    EXPECT_EQ(module.names.text(module.globals[GlobalId(1)].name), "params.0");
    EXPECT_EQ(module.functions[FunctionId(0)].name, module.functions[FunctionId(1)].name);
}

TEST(Text, TheManualsExampleIsWhatThePrinterWrites) {
    std::stringstream manual;
    manual << std::ifstream(UMBER_SOURCE_DIR "/docs/ir.md").rdbuf();
    const std::string page = manual.str();
    const size_t first = page.find(kHeader);
    const std::string example = page.substr(first, page.find("```", first) - first);
    const Module module = parse_items(example.substr(kHeader.size()));
    EXPECT_EQ(print(module), example);
    EXPECT_EQ(violation_of(module, Form::Resolved), "");
}

TEST(Text, KeepsEveryBitOfAFloat) {
    std::mt19937_64 random(1);
    for (const uint32_t width : {16U, 32U, 64U}) {
        Module module;
        const TypeId scalar = module.types.floating(width);
        std::vector<ConstantId> parts;
        for (int count = 0; count < 3000; ++count) parts.push_back(module.scalar(scalar, random() >> (count % 64)));
        const TypeId table = module.types.array(scalar, size32(parts));
        module.add_global(
            {.space = AddressSpace::Constant, .type = table, .initializer = module.composite(table, parts)});

        Module reread = parse_items(print(module).substr(kHeader.size()));
        for (uint32_t index = 0; index < parts.size(); ++index) {
            ASSERT_EQ(reread.known_bits(reread.member(reread.globals[GlobalId(0)].initializer, index)),
                      module.known_bits(parts[index]));
        }
    }
}

TEST(Text, KeepsAnyName) {
    Module module;
    const std::vector<std::string_view> names = {"a", "a", "a.1", "0", "", "zero", "x y", "\"\\\n", "größe", ".5"};
    for (const std::string_view name : names) {
        const Symbol symbol = name.empty() ? Symbol() : module.names.intern(name);
        const Field field{symbol, module.types.array(TypeTable::kU32, module.globals.size() + 1)};
        module.add_global({.name = symbol, .type = module.types.structure(symbol, {&field, 1})});
    }
    const Module reread = parse_items(print(module).substr(kHeader.size()));
    EXPECT_EQ(print(reread), print(module));
    for (const GlobalId id : reread.globals.ids()) {
        EXPECT_EQ(reread.names.text(reread.globals[id].name), names[id.index]);
        EXPECT_EQ(reread.names.text(reread.types[reread.globals[id].type].name), names[id.index]);
    }
}

TEST(Text, StaysShortForTypesThatShareMembers) {
    Module module;
    TypeId type = TypeTable::kU32;
    for (int level = 0; level < 18; ++level) {
        const Field fields[] = {{module.names.intern("0"), type}, {module.names.intern("1"), type}};
        type = module.types.structure({}, fields);
    }
    module.add_global({.space = AddressSpace::Constant, .type = type, .initializer = module.zero(type)});
    const std::string text = print(module);
    EXPECT_LT(text.size(), 4000U);
    EXPECT_LT(print(module, type).size(), 400U);
    EXPECT_EQ(print(parse_items(text.substr(kHeader.size()))), text);
}

/// The one error must lie on the line that holds `//!`. A `|` separates lines.
void expect_file_error(std::string text, DiagnosticCode code, std::string_view words) {
    std::replace(text.begin(), text.end(), '|', '\n');
    SCOPED_TRACE(text.substr(0, 500));
    SourceMap sources;
    Diagnostics diagnostics;
    EXPECT_FALSE(parse(*sources.add_file("bad.uir", text), diagnostics));
    ASSERT_EQ(diagnostics.all().size(), 1U);
    const Diagnostic& error = diagnostics.all().front();
    const std::string before = text.substr(0, text.find("//!"));
    EXPECT_EQ(error.code.id, code.id) << error.message;
    EXPECT_EQ(sources.locate(error.primary.span).line, std::count(before.begin(), before.end(), '\n') + 1);
    EXPECT_NE(error.message.find(words), std::string::npos) << error.message;
}

void expect_error(std::string_view items, DiagnosticCode code, std::string_view words) {
    expect_file_error(std::string(kHeader).append(items), code, words);
}

TEST(Text, ReportsMistakesAtTheirLine) {
    expect_file_error("fn @f() {} //!", codes::kIrVersion, "must start with");
    expect_file_error("uir 2 //!", codes::kIrVersion, "not 2");
    expect_error("fn @f() { //!", codes::kIrSyntax, "the file ends");
    expect_error("fn @f() { | return “ //!| }", codes::kIrSyntax, "no meaning");
    expect_error("const $0 = 256u8 //!", codes::kIrSyntax, "no value of `u8`");
    expect_error("const $0 = 1e9f16 //!", codes::kIrSyntax, "no value of `f16`");
    expect_error("const $0 = 1 //!", codes::kIrSyntax, "needs a type");
    expect_error("fn @\"\\x00\"() {} //!", codes::kIrSyntax, "NUL");
    expect_error("fn @f() { | call @g //!| }", codes::kIrUnknownName, "function `g`");
    expect_error("fn @f() { | end //!| }", codes::kIrUnknownName, "no instruction");
    expect_error("fn @f() -> u32 { | block { %x: u32 = not 1u32 } | return %x //!| }", codes::kIrUnknownName,
                 "value `x`");
    expect_error("fn @f() { | block ^0 { } | break ^0 //!| }", codes::kIrUnknownName, "label `0`");
    expect_error("fn @f() {} | fn @f() {} //!", codes::kIrDuplicateName, "function `f`");
}

TEST(Text, HasLimits) {
    expect_error("global @g: " + std::string(100'000, '[') + " //!", codes::kIrLimit, "deep");
    expect_error("global @g: [[u32; 65536]; 65536] workgroup //!", codes::kIrLimit, "scalars");
    std::string doubling = "struct T0 { a: u32 }";
    for (int level = 1; level <= 19; ++level)
        doubling += format("| struct T{0} {{ a: T{1}, b: T{1} }}", level, level - 1);
    expect_error(doubling + " //!", codes::kIrLimit, "nested fields");
    std::string entries = "fn @f() {}";
    for (int count = 0; count <= 1024; ++count) entries += format("| entry vertex e{} = @f", count);
    expect_error(entries + " //!", codes::kIrLimit, "entry points");
}

TEST(Verifier, RejectsBadDeclarations) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"struct S { a: [u32], b: u32 } //!", "unsized tail"},
        {"enum E { tag: u32, a: u32 = 1, b: u32 = 1 } //!", "same tag"},
        {"global @g: [u32; 0] workgroup //!", "empty"},
        {"global @g: mat<u32, 2, 2> workgroup //!", "columns of floats"},
        {"global @g: image<2d, f32, storage(r32ui)> handle //!", "suit the format"},
        {"global @g: image<3d, f32, multisampled> handle //!", "multisampled"},
        {"global @g: image<buffer, f32, array> handle //!", "neither an array"},
        {"global @g: sampled<image<attachment, f32>> handle //!", "no sampler"},
        {"global @g: [sampler; 2] handle //!", "must have a size"},
        {"global @g: sampler handle descriptors //!", "an array's type"},
        {"global @g: [sampler; 2] handle unbounded //!", "specialization constant"},
        {"global @g: [u32; 2] push descriptors //!", "has a binding"},
        {"global @g: sampler storage //!", "`handle`"},
        {"global @g: *u32 workgroup //!", "pointer"},
        {"global @g: [u32] uniform //!", "unsized"},
        {"global @g: u32 constant //!", "initializer"},
        {"global @g: bool input //!", "numbers"},
        {"global @g: vec3 input builtin(global_id) //!", "another type"},
        {"const $0 = vec2(1.0) //!", "2 members"},
        {"spec $N: u32 = 1 id(0) | const $0 = uvec2($N, 1) //!", "specialization constant"},
        {"spec $N: u32 = 1 id(0) | spec $M: u32 = add $N, 1i32 //!", "do not suit"},
        {"spec $N: u32 = 0 id(0) | spec $M: u32 = div 1u32, $N //!", "faults"},
        {"fn @f() { | call @g | } | fn @g() { | call @f //!| }", "recursive"},
        {"fn @f(%x: u32) {} | entry vertex e = @f //!", "takes and returns nothing"},
        {"fn @f() {} | entry compute e = @f size(0, 1, 1) //!", "above zero"},
        {"fn @f() {} | entry vertex e = @f | entry fragment e = @f //!", "this name"},
        {"global @g: u32 storage | fn @f() { store @g, 1u32 } | entry vertex e = @f interface() //!", "missing"},
        {"global @g: u32 input //!| fn @f() {} | entry fragment e = @f interface(@g)", "flat"},
        {"global @g: vec4 output builtin(position) //!| fn @f() {} | entry fragment e = @f interface(@g)",
         "another stage"},
        {"global @g: mat2 input | global @h: f32 input location(1) //!| fn @f() {} | entry vertex e = @f interface(@g, "
         "@h)",
         "taken"},
        {"global @g: f32 input location(2147483648) //!| fn @f() {} | entry vertex e = @f interface(@g)", "past"},
    };
    for (const auto& [items, words] : cases) expect_error(items, codes::kIrInvalid, words);
}

TEST(Verifier, RejectsBadPrimitives) {
    constexpr std::string_view kGeometry =
        "entry geometry e = @f input_vertices(2) output_vertices(1) invocations(1) input(lines) output(points)";
    const std::pair<std::string, std::string_view> cases[] = {
        {"fn @f() {} | entry vertex e = @f domain(quads) //!", "cannot have these modes"},
        {"fn @f() {} | entry tess_eval e = @f input_vertices(3) //!", "needs a domain"},
        {"fn @f() {} | entry mesh e = @f size(1, 1, 1) output_vertices(3) output(lines) //!", "`output_primitives`"},
        {"global @g: f32 input arrayed //!", "is an array"},
        {format("global @g: [f32; 3] input arrayed //!| fn @f() {{}} | {} interface(@g)", kGeometry), "2 elements"},
        {format("global @g: [f32; 1] output arrayed //!| fn @f() {{}} | {} interface(@g)", kGeometry), "cannot be"},
        {"global @g: f32 output per_patch //!| fn @f() {} | entry vertex e = @f interface(@g)", "`per_patch`"},
        {"global @g: u32 task_payload //!| fn @f() {} | entry vertex e = @f interface(@g)", "belongs to a task"},
        {"global @g: u32 workgroup | fn @f() { | emit_mesh_tasks 1u32, 1u32, 1u32, @g //!| }", "a task payload"},
    };
    for (const auto& [items, words] : cases) expect_error(items, codes::kIrInvalid, words);
}

TEST(Verifier, RejectsBadInstructions) {
    constexpr std::string_view kStart = R"(
        global @in: [u32] storage read_only
        global @t: image<2d, f32> handle
        global @s: sampler handle
        fn @f(%u: u32, %x: f32, %c: bool, %v: vec3, %m: mat3x2, %p: *[u32; 2]) {
    )";
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"%r: u32 = add %u, %x //!", "should be `u32`, but is `f32`"},
        {"%r: f32 = add %u, %u //!", "should give `u32`"},
        {"%r: u32 = add %u //!", "2 operand(s)"},
        {"%r: f32 = shl %x, %x //!", "does not take `f32`"},
        {"%r: bool = convert %u //!", "numbers"},
        {"%r: u64 = bitcast %u //!", "same total size"},
        {"%r: f32 = extract %v, 3 //!", "no member 3"},
        {"%r: vec2 = shuffle %v, %v, 0, 6 //!", "lack"},
        {"%r: vec4 = construct %v, %v //!", "fill the lanes"},
        {"%r: vec3 = matrix_product %v, %m //!", "a row for each column"},
        {"%r: f32 = determinant %m //!", "square"},
        {"%r: u32 = load %u //!", "a pointer"},
        {"%r: [u32] = load @in //!", "a size"},
        {"%e: *u32 = element @in, %u | store %e, %u //!", "read-only"},
        {"%r: u32 = atomic_add %p, %u //!", "a pointer to a number"},
        {"%e: *[u32] = unsize %p | %r: u32 = array_length %e //!", "a buffer's"},
        {"%r: vec4 = sample @t, @s, %v //!", "a vector of 2 `f32`"},
        {"%r: f32 = sample_compare @t, @s, vec2(0, 0), %x //!", "depth image"},
        {"%r: uvec2 = image_size @t //!", "storage image"},
        {"%r: vec4 = gather @t, @s, vec2(0, 0), %u //!", "a constant below 4"},
        {"%o: ivec2 = bitcast 1u64 | %r: vec4 = sample @t, @s, vec2(0, 0), %o //!", "a constant"},
        {"%r: vec4 = sample_level @t, @s, vec2(0, 0), %x, %x //!", "4 operand(s)"},
        {"%r: (vec4, u32) = texture_load @t, uvec2(0, 0), %u //!", "a pair"},
        {"%r: u32 = image_samples @t //!", "multisampled"},
        {"%r: [*sampler; 2] = descriptors @s //!", "array of descriptors"},
        {"return %u //!", "returned value"},
        {"return | barrier //!", "follow a terminator"},
        {"if %u { //!| }", "the condition"},
        {"switch %u { | case 1 { } | case 2, 1 { } //!| }", "a case already"},
        {"block ^0 { | continue ^0 //!| }", "only a loop"},
        {"%r: u32 = if ^0 %c { | break ^0 %u | } //!", "should pass 1"},
        {"loop ^0(%i: u32 = %u) { | continue ^0 %x //!| }", "a passed value"},
        {"%r: u32 = block { //!| return | }", "no results"},
        {"block { return } | barrier //!", "followed by `unreachable`"},
    };
    for (const auto& [body, words] : cases) expect_error(format("{}{} |}}", kStart, body), codes::kIrInvalid, words);
}

TEST(Verifier, RejectsBadRays) {
    constexpr std::string_view kStart = R"(
        global @scene: acceleration_structure handle
        global @s: sampler handle
        fn @f(%u: u32, %x: f32, %c: bool, %v: vec3, %p: *u32) {
            %q: *ray_query = var
    )";
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"%r: u32 = trace_ray @scene, %u, %u, %v, %x, %v, %x, %u, %u, %u //!", "11 operand(s)"},
        {"%r: u32 = trace_ray @s, %u, %u, %v, %x, %v, %x, %u, %u, %u, %u //!", "an acceleration structure"},
        {"%r: u32 = trace_ray @scene, %u, %x, %v, %x, %v, %x, %u, %u, %u, %u //!", "operand 3"},
        {"%r: u32 = trace_ray @scene, %u, %u, %v, %x, %x, %x, %u, %u, %u, %u //!", "a vector of 3 `f32`"},
        {"%r: u32 = trace_ray @scene, %u, %u, %v, %x, %v, %u, %u, %u, %u, %u //!", "operand 7"},
        {"%r: u32 = trace_ray @scene, %u, %u, %v, %x, %v, %x, %u, %u, %x, %u //!", "operand 10"},
        {"%r: u32 = trace_ray @scene, %u, %u, %v, %x, %v, %x, %u, %u, %u, %v //!", "should give `vec3`"},
        {"%r: u32 = call_shader %x, %u //!", "operand 1"},
        {"%r: *u32 = call_shader %u, %p //!", "plain data"},
        {"%r: f32 = call_shader %u, %u //!", "should give `u32`"},
        {"%r: bool = report_hit %u, %u //!", "should be `f32`"},
        {"%r: bool = report_hit %x, %u, %p //!", "plain data"},
        {"%r: bool = report_hit %x, %u, %u, %u //!", "3 operand(s)"},
        {"%r: u32 = report_hit %x, %u //!", "should give `bool`"},
        {"judge_hit %c //!", "should be `u32`"},
        {"%r: f32 = skipping_flags %u //!", "should give `u32`"},
        {"query_begin %q, @scene, %u, %u, %v, %x, %v //!", "8 operand(s)"},
        {"query_begin %q, @s, %u, %u, %v, %x, %v, %x //!", "an acceleration structure"},
        {"%r: bool = query_proceed %p //!", "a ray query"},
        {"%r: u32 = query_proceed %q //!", "should give `bool`"},
        {"query_generate %q, %u //!", "should be `f32`"},
        {"%r: u32 = query_kind %q, %c //!", "a constant `bool`"},
        {"%r: u32 = query_t %q, true //!", "should give `f32`"},
        {"%r: vec3 = query_barycentrics %q, true //!", "a vector of 2 `f32`"},
        {"%r: mat4 = query_object_to_world %q, true //!", "`mat4x3`"},
    };
    for (const auto& [body, words] : cases) expect_error(format("{}{} |}}", kStart, body), codes::kIrInvalid, words);
}

TEST(Verifier, RejectsRayDataInOtherStages) {
    const std::string_view cases[] = {
        "global @g: u32 ray_payload //!| fn @f() {} | entry callable e = @f interface(@g)",
        "global @g: u32 callable_data //!| fn @f() {} | entry miss e = @f interface(@g)",
        "global @g: u32 hit_attributes read_only //!| fn @f() {} | entry miss e = @f interface(@g)",
        "global @g: u32 shader_record std430 read_only //!| fn @f() {} | entry vertex e = @f interface(@g)",
    };
    for (const std::string_view items : cases) expect_error(items, codes::kIrInvalid, "another stage");
}

TEST(Verifier, KnowsTheResolvedForm) {
    const auto violation = [](std::string_view body) {
        return violation_of(parse_items(format("global @g: u32 workgroup\nfn @two(%a: *u32, %b: *u32) {{}}\n"
                                               "fn @f(%c: bool) {{\n%p: *u32 = var\n%q: *u32 = var\n{}\n}}",
                                               body)),
                            Form::Resolved);
    };
    EXPECT_EQ(violation("call @two, %p, %q"), "");
    for (const char* body : {"call @two, %p, %p", "call @two, %p, @g", "%r: *u32 = select %c, %p, %q",
                             "%r: **u32 = var", "aliased %p", "store undef(*u32), 1u32"}) {
        EXPECT_NE(violation(body).find("resolved"), std::string::npos) << body;
    }
}

TEST(Verifier, RejectsBrokenLinks) {
    const auto violation_after = [](auto damage) {
        Module module = parse_items("fn @f(%c: bool) -> bool {\nif %c {\n%n: bool = not %c\n}\nreturn %c\n}");
        damage(module.functions[FunctionId(0)].body);
        return violation_of(module);
    };
    constexpr InstId kIf(1), kNot(2), kElse(4);
    EXPECT_EQ(violation_after([&](Body& body) { body.operand_pool.back() = kNot; }),
              "an operand is not a value in scope");
    EXPECT_EQ(violation_after([&](Body& body) { body.operand_pool.back() = Value(); }), "an operand is missing");
    EXPECT_EQ(violation_after([&](Body& body) { body.insts[kIf].immediate = 99; }), "a construct must name its end");
    EXPECT_EQ(violation_after([&](Body& body) { body.insts[kElse].next_arm = kIf; }), "each arm must name the next");
    EXPECT_EQ(violation_after([&](Body& body) { body.insts[kNot].operand_count = 99; }),
              "the operands lie outside the pool");
}

/// Deletes, repeats or replaces a few words or bytes.
std::string mutate(std::string text, std::mt19937& random) {
    const auto word_at = [&](size_t at) {
        const size_t first = text.find_last_of(" \n(", at) + 1;
        return std::pair(first, std::min(text.find_first_of(" \n,)", first), text.size()) - first);
    };
    for (size_t count = 1 + random() % 2; count != 0; --count) {
        const auto [first, size] = word_at(random() % text.size());
        const auto [other, other_size] = word_at(random() % text.size());
        switch (random() % 6) {
            case 0: text.erase(first, size); break;
            case 1: text.insert(first, 1, static_cast<char>(random())); break;
            case 2: text.insert(first, text.substr(other, random() % 60)); break;
            default: text.replace(first, size, text.substr(other, other_size)); break;
        }
    }
    return text;
}

TEST(Text, MutationsAreReportedOrSafe) {
    std::mt19937 random(2);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string text = std::string(kHeader) + mutate(std::string(kEverything), random);
        SourceMap sources;
        Diagnostics diagnostics;
        std::optional<Module> module = parse(*sources.add_file("mutant.uir", text), diagnostics);
        if (!module) {
            ASSERT_NE(sources.locate(diagnostics.all().at(0).primary.span).line, 0U) << text;
            continue;
        }
        ++accepted;
        const std::string printed = print(*module);
        ASSERT_EQ(print(parse_items(printed.substr(kHeader.size()))), printed) << text;
        rebuild(*module);
        ASSERT_EQ(violation_of(*module), "") << text;
    }
    EXPECT_GT(accepted, 30);
}

}  // namespace
}  // namespace umber::ir
