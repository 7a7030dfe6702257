// Every op on every type that it takes: valid in each environment, and, where the emitter spells out the meaning,
// giving on a real driver what plain C++ gives.
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

#include "ir/scalar_bits.h"
#include "tests/unit/spirv/support.h"

namespace umber::spirv::test {
namespace {

using ir::Op;
using ir::OpShape;

struct Scalar {
    char kind;  ///< `f`, `i`, `u` or `b`.
    uint32_t bits;

    std::string name() const { return kind == 'b' ? "bool" : format("{}{}", kind, bits); }
    std::string vector(uint32_t lanes) const { return lanes == 1 ? name() : format("vec<{}, {}>", name(), lanes); }
};

constexpr Scalar kBool{'b', 32};
constexpr Scalar kNumbers[] = {{'f', 16}, {'f', 32}, {'f', 64}, {'i', 8},  {'i', 16}, {'i', 32},
                               {'i', 64}, {'u', 8},  {'u', 16}, {'u', 32}, {'u', 64}};

/// The four opcode columns of each op, as written.
constexpr std::string_view kColumns[][4] = {
#define UMBER_OP(Name, text, shape, flags, floats, ints, uints, bools) {#floats, #ints, #uints, #bools},
#include "ir/ops.def"
};

std::string_view column(Op op, Scalar type) {
    return kColumns[static_cast<size_t>(op)][std::string_view("fiub").find(type.kind)];
}

bool takes(Op op, Scalar type) {
    return column(op, type) != "NONE" && !(ir::has(op, ir::kOnly32Bits) && type.bits != 32) &&
           !(ir::has(op, ir::kNoF64) && type.bits == 64);
}

/// A fragment shader that loads operands from buffers, applies `op` and stores the result. Nothing else in it asks for
/// arithmetic on their types.
std::string one_op(std::string_view op, const std::vector<std::string>& operands, const std::string& result,
                   std::string_view immediates = "") {
    std::string globals = format("global @out: {} storage std430 bind(0, 9)\n", result), loads, arguments;
    for (size_t index = 0; index < operands.size(); ++index) {
        globals += format("global @in{0}: {1} storage std430 read_only bind(0, {0})\n", index, operands[index]);
        loads += format("%a{0}: {1} = load @in{0}\n", index, operands[index]);
        arguments += format("{}%a{}", index == 0 ? "" : ", ", index);
    }
    return format("{}fn @main() {{\n{}%r: {} = {} {}{}\nstore @out, %r\n}}\nentry fragment main = @main\n", globals,
                  loads, result, op, arguments, immediates);
}

void expect_instruction(const Compiled& compiled, std::string_view column) {
    if (column == "HAND") return;
    const std::string_view name = column.substr(5, column.size() - 6);
    EXPECT_TRUE(compiled.has(format("{}{} ", column.starts_with("CORE") ? "Op" : " ", name))) << compiled.text;
}

void check_lane_wise(Op op, Scalar scalar, uint32_t lanes) {
    const std::string type = scalar.vector(lanes), bools = kBool.vector(lanes);
    const std::string_view text = ir::info(op).text;
    std::string source;
    switch (ir::info(op).shape) {
        case OpShape::Unary: source = one_op(text, {type}, type); break;
        case OpShape::Binary: source = one_op(text, {type, type}, type); break;
        case OpShape::Ternary: source = one_op(text, {type, type, type}, type); break;
        case OpShape::Comparison: source = one_op(text, {type, type}, bools); break;
        case OpShape::Predicate: source = one_op(text, {type}, bools); break;
        case OpShape::Reduction: source = one_op(text, {type}, scalar.name()); break;
        case OpShape::PairReduction: source = one_op(text, {type, type}, scalar.name()); break;
        default: return;
    }
    SCOPED_TRACE(source);
    // The newest and the oldest rules, by turns.
    const Compiled compiled = compile(source, {lanes == 1 ? kEnvironments[0] : kEnvironments[3]});
    const bool only_for_vectors = op == Op::Any || op == Op::All || op == Op::Dot;
    if (scalar.bits < 32 && (column(op, scalar) == "CORE(SNegate)" || column(op, scalar) == "GLSL(SAbs)")) {
        EXPECT_FALSE(compiled.has("SNegate") || compiled.has("SAbs")) << "NVIDIA gets the narrow ones wrong";
    } else if (lanes > 1 || !only_for_vectors) {
        expect_instruction(compiled, column(op, scalar));
    }
}

TEST(Operations, EveryLaneWiseOpOnEveryType) {
    for (size_t index = 0; index < std::size(ir::kOpTable); ++index) {
        const auto op = static_cast<Op>(index);
        for (const uint32_t lanes : {1U, 3U}) {
            if (takes(op, kBool)) check_lane_wise(op, kBool, lanes);
            for (const Scalar scalar : kNumbers) {
                if (takes(op, scalar)) check_lane_wise(op, scalar, lanes);
            }
        }
    }
}

TEST(Operations, Packing) {
    for (size_t index = 0; index < std::size(ir::kOpTable); ++index) {
        const auto op = static_cast<Op>(index);
        const auto [text, shape, flags] = ir::info(op);
        const std::string floats = shape == OpShape::Pack2 || shape == OpShape::Unpack2 ? "vec2" : "vec4";
        if (shape == OpShape::Pack2 || shape == OpShape::Pack4) {
            expect_instruction(compile(one_op(text, {floats}, "u32")), column(op, {'f', 32}));
        } else if (shape == OpShape::Unpack2 || shape == OpShape::Unpack4) {
            expect_instruction(compile(one_op(text, {"u32"}, floats)), column(op, {'u', 32}));
        }
    }
}

TEST(Operations, GeometryAndMatrices) {
    for (const uint32_t bits : {16U, 32U, 64U}) {
        const Scalar scalar{'f', bits};
        const std::string s = scalar.name(), v2 = scalar.vector(2), v3 = scalar.vector(3);
        const auto mat = [&](int columns, int rows) { return format("mat<{}, {}, {}>", s, columns, rows); };
        const auto expect = [](const std::string& source, std::string_view instruction) {
            EXPECT_TRUE(compile(source).has(instruction)) << source;
        };
        expect(one_op("cross", {v3, v3}, v3), " Cross ");
        expect(one_op("refract", {v3, v3, s}, v3), " Refract ");
        expect(one_op("scale", {v3, s}, v3), "OpVectorTimesScalar");
        expect(one_op("scale", {mat(2, 3), s}, mat(2, 3)), "OpMatrixTimesScalar");
        expect(one_op("matrix_product", {mat(2, 3), v2}, v3), "OpMatrixTimesVector");
        expect(one_op("matrix_product", {v3, mat(2, 3)}, v2), "OpVectorTimesMatrix");
        expect(one_op("matrix_product", {mat(2, 3), mat(4, 2)}, mat(4, 3)), "OpMatrixTimesMatrix");
        expect(one_op("transpose", {mat(2, 3)}, mat(3, 2)), "OpTranspose");
        expect(one_op("determinant", {mat(3, 3)}, s), " Determinant ");
        expect(one_op("inverse", {mat(4, 4)}, mat(4, 4)), " MatrixInverse ");
    }
}

TEST(Operations, VectorsOfEveryType) {
    std::vector<Scalar> scalars(std::begin(kNumbers), std::end(kNumbers));
    scalars.push_back(kBool);
    for (const Scalar scalar : scalars) {
        const std::string s = scalar.name(), v2 = scalar.vector(2), v3 = scalar.vector(3);
        EXPECT_TRUE(compile(one_op("construct", {v2, s}, v3)).has("OpCompositeConstruct"));
        EXPECT_TRUE(compile(one_op("extract", {v3}, s, ", 2")).has("OpCompositeExtract"));
        EXPECT_TRUE(compile(one_op("insert", {v3, s}, v3, ", 1")).has("OpCompositeInsert"));
        EXPECT_TRUE(compile(one_op("extract_lane", {v3, "u32"}, s)).has("OpVectorExtractDynamic"));
        EXPECT_TRUE(compile(one_op("shuffle", {v3, v2}, v3, ", 4, 0, 3")).has(" 4 0 3\n"));
        EXPECT_TRUE(compile(one_op("select", {"bool", v3, v3}, v3)).has("OpSelect "));
        EXPECT_TRUE(compile(one_op("select", {"bvec3", v3, v3}, v3)).has("OpSelect "));
        if (scalar.kind == 'b' || scalar.bits == 64) continue;
        const std::string twice_as_wide = Scalar{'u', 2 * scalar.bits}.name();
        EXPECT_TRUE(compile(one_op("bitcast", {v2}, twice_as_wide)).has("OpBitcast"));
        EXPECT_TRUE(compile(one_op("bitcast", {twice_as_wide}, v2)).has("OpBitcast"));
    }
}

TEST(Operations, SelectOfAggregatesBranchesOnlyBeforeSpirv14) {
    for (const std::string type : {"mat3", "[f32; 100]", "(u32, bool)"}) {
        const std::string source = one_op("select", {"bool", type, type}, type);
        EXPECT_TRUE(compile(source).has("OpSelectionMerge"));
        EXPECT_FALSE(compile(source, {TargetEnvironment::Vulkan1_2}).has("OpSelectionMerge"));
    }
}

TEST(Operations, VectorConversions) {
    for (const Scalar to : kNumbers) {
        EXPECT_TRUE(compile(one_op("convert", {"bvec2"}, to.vector(2))).has("OpSelect"));
        for (const Scalar from : kNumbers) {
            const bool saturates = from.kind == 'f' && to.kind != 'f';
            EXPECT_EQ(compile(one_op("convert", {from.vector(4)}, to.vector(4)), {}).has("NClamp"), saturates);
            if (!saturates) continue;
            EXPECT_FALSE(compile(one_op("to_int_unchecked", {from.vector(2)}, to.vector(2)), {}).has("NClamp"));
        }
    }
}

TEST(Operations, SaturationCostsOnlyWhatTheTypesNeed) {
    const auto steps = [](const std::string& from, const std::string& to) {
        const std::string outline = compile(one_op("convert", {from}, to), {}).outline();
        return outline.substr(17, outline.size() - 17 - 25);
    };
    EXPECT_EQ(steps("f64", "u32"), "NClamp ConvertFToU");
    EXPECT_EQ(steps("f32", "u8"), "NClamp ConvertFToU UConvert");
    EXPECT_EQ(steps("f32", "u32"), "NClamp ConvertFToU FOrdGreaterThanEqual Select");
    EXPECT_EQ(steps("f64", "i32"), "NClamp ConvertFToS IsNan Select");
}

TEST(Operations, NarrowDataNeedsNoNarrowArithmetic) {
    const auto capabilities = [](const std::string& from, const std::string& to) {
        return compile(one_op("convert", {from}, to)).capabilities();
    };
    for (const std::string wide : {"u32", "i32", "f32"}) {
        for (const std::string narrow : {"u8", "i8"}) {
            EXPECT_EQ(capabilities(narrow, wide), "StorageBuffer8BitAccess");
            EXPECT_EQ(capabilities(wide, narrow), "StorageBuffer8BitAccess");
        }
        for (const std::string narrow : {"u16", "i16", "f16"}) {
            EXPECT_EQ(capabilities(narrow, wide), "StorageBuffer16BitAccess");
        }
    }
    EXPECT_EQ(capabilities("vec4", "hvec4"), "StorageBuffer16BitAccess");
    EXPECT_EQ(compile(one_op("lt", {"u8", "u8"}, "bool")).capabilities(), "Int8 StorageBuffer8BitAccess");
    EXPECT_EQ(compile(one_op("add", {"f16", "f16"}, "f16")).capabilities(), "Float16 StorageBuffer16BitAccess");
    EXPECT_EQ(capabilities("u64", "f64"), "Float64 Int64");
}

TEST(Operations, NarrowingInRegistersNeedsArithmetic) {
    EXPECT_EQ(compile(R"(
        global @x: u32 storage std430 bind(0, 0)
        fn @main() {
            %0: u32 = load @x
            %1: u8 = convert %0
            %2: u32 = convert %1
            store @x, %2
        })" + std::string(kKernel))
                  .capabilities(),
              "Int8");
}

TEST(Operations, ShiftCountsAreMaskedUnlessVisiblyInRange) {
    const auto masks = [](const std::string& count) {
        const std::string source = fill(R"(
            global @x: u32 storage std430 bind(0, 0)
            fn @main() {
                %x: u32 = load @x
                %n: u32 = $count$
                %r: u32 = shl %x, %n
                store @x, %r
            })",
                                        {{"count", count}});
        return compile(source + kKernel).outline().find("BitwiseAnd ShiftLeft") != std::string::npos;
    };
    EXPECT_TRUE(masks("add %x, 1u32"));
    EXPECT_TRUE(masks("rem %x, 33u32"));
    EXPECT_TRUE(masks("min %x, 32u32"));
    EXPECT_FALSE(masks("rem %x, 32u32"));
    EXPECT_FALSE(masks("min %x, 31u32"));
}

TEST(Operations, PreciseArithmetic) {
    const Compiled precise = compile(one_op("mul precise", {"f32", "f32"}, "f32"));
    EXPECT_TRUE(precise.has("NoContraction"));
    EXPECT_TRUE(precise.has("SignedZeroInfNanPreserve 32"));
    EXPECT_TRUE(precise.has("SPV_KHR_float_controls"));
    EXPECT_TRUE(compile(one_op("lt precise", {"f64", "f64"}, "bool")).has("SignedZeroInfNanPreserve 64"));
    EXPECT_FALSE(compile(one_op("mul", {"f32", "f32"}, "f32")).has("NoContraction"));
    EXPECT_EQ(compile(one_op("mul precise", {"u32", "u32"}, "u32")).capabilities(), "");
}

// Execution.

/// Applies `op` to each row of `columns`, which hold the operands' bits, and gives the results' bits.
std::vector<uint64_t> execute(std::string_view op, Scalar from, Scalar to,
                              const std::vector<std::vector<uint64_t>>& columns) {
    const size_t rows = columns[0].size();
    const std::string source = fill(R"(
        global @a: [$from$] storage std430 read_only bind(0, 0)
        global @b: [$from$] storage std430 read_only bind(0, 1)
        global @out: [$to$] storage std430 bind(0, 2)
        global @index: u32 input builtin(local_index)
        fn @main() {
            %i: u32 = load @index
            %pa: *$from$ = element @a, %i
            %pb: *$from$ = element @b, %i
            %a: $from$ = load %pa
            %b: $from$ = load %pb
            %r: $to$ = $op$ $operands$
            %pr: *$to$ = element @out, %i
            store %pr, %r
        }
        entry compute main = @main size($rows$u32, 1u32, 1u32) interface(@a, @b, @out, @index))",
                                    {{"from", from.name()},
                                     {"to", to.name()},
                                     {"op", std::string(op)},
                                     {"operands", columns.size() == 1 ? "%a" : "%a, %b"},
                                     {"rows", std::to_string(rows)}});
    const auto packed = [&](const std::vector<uint64_t>& values, Scalar type) {
        Buffer bytes(rows * 8);
        for (size_t row = 0; row < rows; ++row) std::memcpy(&bytes[row * type.bits / 8], &values[row], type.bits / 8);
        return bytes;
    };
    const Buffer out =
        run(parse(source), {packed(columns[0], from), packed(columns.back(), from), Buffer(rows * 8)})[2];
    std::vector<uint64_t> results(rows);
    for (size_t row = 0; row < rows; ++row) std::memcpy(&results[row], &out[row * to.bits / 8], to.bits / 8);
    return results;
}

__extension__ using Wide = __int128;

Wide integer_value(uint64_t bits, Scalar type) {
    return type.kind == 'i' ? Wide{ir::sign_extend(bits, type.bits)} : bits;
}
uint64_t wrapped(Wide value, Scalar type) { return static_cast<uint64_t>(value) & ir::width_mask(type.bits); }

std::vector<uint64_t> edge_integers(Scalar type) {
    const Wide half = Wide{1} << (type.bits - 1), width = type.bits;
    std::vector<uint64_t> values;
    for (const Wide value : {Wide{0}, Wide{1}, Wide{-1}, Wide{7}, Wide{-100}, width, width + 3, half, half - 1,
                             Wide{0x123456789abcdef5}}) {
        values.push_back(wrapped(value, type));
    }
    return values;
}

/// Each power of two at which some integer type ends, with its neighbours, both ways round.
std::vector<uint64_t> edge_floats(Scalar type) {
    const double infinity = std::numeric_limits<double>::infinity();
    std::vector<uint64_t> values;
    for (const double sign : {1.0, -1.0}) {
        for (const double value : {0.0, 0.5, 1.5, 100.75, infinity, std::nan("")}) {
            values.push_back(ir::float_bits(value, type.bits) | (sign < 0 ? ir::sign_bit(type.bits) : 0));
        }
        for (const int power : {7, 8, 15, 16, 31, 32, 63, 64}) {
            const uint64_t bits = ir::float_bits(std::ldexp(sign, power), type.bits);
            values.insert(values.end(), {bits - 1, bits, bits + 1});
        }
    }
    return values;
}

uint64_t saturated(double value, Scalar type) {
    if (std::isnan(value)) return 0;
    const Wide lowest = type.kind == 'i' ? -(Wide{1} << (type.bits - 1)) : 0;
    const Wide highest = lowest + (Wide{1} << type.bits) - 1;
    return wrapped(std::clamp(static_cast<Wide>(std::clamp(value, -1e30, 1e30)), lowest, highest), type);
}

TEST(Execution, ConversionsToIntegers) {
    for (const Scalar from : kNumbers) {
        const std::vector<uint64_t> inputs = from.kind == 'f' ? edge_floats(from) : edge_integers(from);
        for (const Scalar to : kNumbers) {
            if (to.kind == 'f') continue;
            const std::vector<uint64_t> results = execute("convert", from, to, {inputs});
            for (size_t row = 0; row < inputs.size(); ++row) {
                const uint64_t expected = from.kind == 'f' ? saturated(ir::float_value(inputs[row], from.bits), to)
                                                           : wrapped(integer_value(inputs[row], from), to);
                EXPECT_EQ(results[row], expected) << format("{:#x}: {} as {}", inputs[row], from.name(), to.name());
            }
        }
    }
}

TEST(Execution, IntegersToFloatsKeepTheirSign) {
    for (const Scalar from : kNumbers) {
        if (from.kind == 'f') continue;
        const std::vector<uint64_t> inputs{0, 100, wrapped(-128, from) & 0xff80, wrapped(-16, from)};
        const std::vector<uint64_t> results = execute("convert", from, {'f', 64}, {inputs});
        for (size_t row = 0; row < inputs.size(); ++row) {
            EXPECT_DOUBLE_EQ(std::bit_cast<double>(results[row]),
                             static_cast<double>(integer_value(inputs[row], from)));
        }
    }
}

void check_integer_op(std::string_view op, const std::function<std::optional<Wide>(Wide, Wide, Scalar)>& reference) {
    for (const Scalar type : kNumbers) {
        if (type.kind == 'f') continue;
        std::vector<uint64_t> left, right, expected;
        for (const uint64_t a : edge_integers(type)) {
            for (const uint64_t b : edge_integers(type)) {
                const std::optional<Wide> result = reference(integer_value(a, type), integer_value(b, type), type);
                if (!result) continue;
                left.push_back(a);
                right.push_back(b);
                expected.push_back(wrapped(*result, type));
            }
        }
        EXPECT_EQ(execute(op, type, type, {left, right}), expected) << op << " on " << type.name();
    }
}

TEST(Execution, ShiftsTakeTheCountModuloTheWidth) {
    check_integer_op("shl", [](Wide a, Wide b, Scalar type) { return a << (b & (type.bits - 1)); });
    check_integer_op("shr", [](Wide a, Wide b, Scalar type) { return a >> (b & (type.bits - 1)); });
}

TEST(Execution, RemaindersHaveTheDividendsSign) {
    check_integer_op("rem", [](Wide a, Wide b, Scalar type) -> std::optional<Wide> {
        if (b == 0 || (b == -1 && a == -(Wide{1} << (type.bits - 1)))) return std::nullopt;
        return a % b;
    });
}

TEST(Execution, HighHalvesOfProducts) {
    __extension__ using UnsignedWide = unsigned __int128;
    check_integer_op("mul_high", [](Wide a, Wide b, Scalar type) {
        return static_cast<Wide>(static_cast<UnsignedWide>(a) * static_cast<UnsignedWide>(b) >> type.bits);
    });
}

}  // namespace
}  // namespace umber::spirv::test
