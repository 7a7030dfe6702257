// Folding against the host's own arithmetic, and layouts against offsets worked out from the Vulkan rules.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "ir/layout.h"
#include "ir/scalar_bits.h"
#include "tests/unit/ir/helpers.h"

namespace umber::ir {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

class Fold : public testing::Test {
protected:
    template <class T>
    TypeId type() {
        if constexpr (std::is_same_v<T, bool>) return TypeTable::kBool;
        if constexpr (std::is_floating_point_v<T>) return module.types.floating(8 * sizeof(T));
        return module.types.integer(8 * sizeof(T), std::is_signed_v<T>);
    }

    template <class T>
    Value constant(T value) {
        if constexpr (std::is_floating_point_v<T>) {
            return module.floating(type<T>(), value);
        } else {
            return module.scalar(type<T>(), static_cast<uint64_t>(static_cast<std::common_type_t<T, int64_t>>(value)));
        }
    }

    Value vec(std::initializer_list<float> lanes) {
        Values parts;
        for (const float lane : lanes) parts.push_back(constant(lane));
        return builder.emit(Op::Construct, module.types.vector(TypeTable::kF32, size32(lanes)), parts);
    }

    Value mat(std::initializer_list<Value> columns) {
        return builder.emit(Op::Construct, module.types.matrix(builder.type_of(*columns.begin()), size32(columns)),
                            columns);
    }

    template <class T>
    void expect(Op op, std::initializer_list<Value> operands, T expected) {
        const Value result = builder.emit(op, type<T>(), operands);
        const auto bits = [&](Value value) { return module.known_bits(value).value_or(0); };
        EXPECT_TRUE(result == constant(expected))
            << info(op).text << " of " << print(module, builder.type_of(*operands.begin())) << std::hex << " "
            << bits(*operands.begin()) << ", " << bits(*(operands.end() - 1)) << " gave " << bits(result);
    }

    bool folds(Op op, std::initializer_list<Value> operands) {
        return static_cast<bool>(builder.emit(op, builder.type_of(*operands.begin()), operands).constant());
    }

    template <class T>
    std::vector<T> samples() {
        using Limits = std::numeric_limits<T>;
        std::vector<T> values = {
            0, 1, 2, 7, 8 * sizeof(T), 8 * sizeof(T) + 1, static_cast<T>(-1), Limits::lowest(), Limits::max()};
        std::mt19937_64 random(sizeof(T));
        for (int count = 0; count < 12; ++count)
            values.push_back(static_cast<T>(static_cast<int64_t>(random()) >> count));
        if constexpr (std::is_floating_point_v<T>) {
            for (const double value : {-0.0, 0.1, -2.5, 3.5, 1e-40, kInfinity, -kInfinity, kNan}) {
                values.push_back(static_cast<T>(value));
            }
        }
        return values;
    }

    template <class T>
    void check_comparisons(T a, T b) {
        const std::initializer_list<Value> both = {constant(a), constant(b)};
        expect(Op::Equal, both, a == b);
        expect(Op::NotEqual, both, a != b);
        expect(Op::Less, both, a < b);
        expect(Op::LessEqual, both, a <= b);
        expect(Op::Greater, both, a > b);
        expect(Op::GreaterEqual, both, a >= b);
    }

    template <class T>
    void check_integer_pair(T a, T b) {
        using Wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
        constexpr uint32_t kWidth = 8 * sizeof(T);
        const std::initializer_list<Value> both = {constant(a), constant(b)};
        const uint32_t count = static_cast<uint32_t>(Wide{b}) % kWidth;
        expect(Op::Add, both, static_cast<T>(Wide{a} + b));
        expect(Op::Subtract, both, static_cast<T>(Wide{a} - b));
        expect(Op::Multiply, both, static_cast<T>(Wide{a} * b));
        expect(Op::MultiplyHigh, both, static_cast<T>(Wide{a} * b >> kWidth));
        expect(Op::And, both, static_cast<T>(a & b));
        expect(Op::Or, both, static_cast<T>(a | b));
        expect(Op::Xor, both, static_cast<T>(a ^ b));
        expect(Op::ShiftLeft, both, static_cast<T>(Wide{a} << count));
        expect(Op::ShiftRight, both, static_cast<T>(a >> count));
        expect(Op::Min, both, std::min(a, b));
        expect(Op::Max, both, std::max(a, b));
        check_comparisons(a, b);
        if (b == 0 || Wide{a} / b != static_cast<T>(Wide{a} / b)) {
            EXPECT_FALSE(folds(Op::Divide, both) || folds(Op::Remainder, both));
        } else {
            expect(Op::Divide, both, static_cast<T>(a / b));
            expect(Op::Remainder, both, static_cast<T>(a % b));
        }
    }

    template <class T>
    void check_integers() {
        for (const T a : samples<T>()) {
            for (const T b : samples<T>()) check_integer_pair(a, b);
            const std::initializer_list<Value> one = {constant(a)};
            expect(Op::Negate, one, static_cast<T>(-__int128_t{a}));
            expect(Op::Not, one, static_cast<T>(~a));
            expect(Op::Clamp, {constant(a), constant<T>(2), constant<T>(9)}, std::clamp<T>(a, 2, 9));
            expect(Op::Convert, one, static_cast<int8_t>(a));
            expect(Op::Convert, one, static_cast<uint64_t>(__int128_t{a}));
            expect(Op::Convert, one, static_cast<float>(a));
            expect(Op::Convert, one, static_cast<double>(a));
            if constexpr (std::is_signed_v<T>) {
                expect(Op::Abs, one, static_cast<T>(a < 0 ? -__int128_t{a} : a));
                expect(Op::Sign, one, static_cast<T>((a > 0) - (a < 0)));
            }
        }
    }

    template <class Integer, class T>
    void check_saturation(T value) {
        using Limits = std::numeric_limits<Integer>;
        const long double clamped = std::clamp<long double>(value, Limits::min(), Limits::max());
        expect(Op::Convert, {constant(value)}, std::isnan(value) ? Integer{0} : static_cast<Integer>(clamped));
    }

    template <class T>
    void check_floats() {
        for (const T a : samples<T>()) {
            for (const T b : samples<T>()) {
                const std::initializer_list<Value> both = {constant(a), constant(b)};
                expect(Op::Add, both, a + b);
                expect(Op::Subtract, both, a - b);
                expect(Op::Multiply, both, a * b);
                expect(Op::Divide, both, a / b);
                expect(Op::MulAdd, {constant(a), constant(b), constant(a)}, std::fma(a, b, a));
                if (b != 0) expect(Op::Remainder, both, std::fmod(a, b));
                if (a != b) expect(Op::Min, both, std::fmin(a, b));
                if (a != b) expect(Op::Max, both, std::fmax(a, b));
                check_comparisons(a, b);
            }
            const std::initializer_list<Value> one = {constant(a)};
            expect(Op::Floor, one, std::floor(a));
            expect(Op::Ceil, one, std::ceil(a));
            expect(Op::Trunc, one, std::trunc(a));
            expect(Op::RoundEven, one, std::rint(a));
            expect(Op::Abs, one, std::fabs(a));
            expect(Op::IsNan, one, std::isnan(a));
            expect(Op::IsInfinite, one, std::isinf(a));
            expect(Op::Convert, one, static_cast<float>(a));
            if (a >= 0) expect(Op::Sqrt, one, std::sqrt(a));
            check_saturation<int8_t>(a);
            check_saturation<uint16_t>(a);
            check_saturation<int32_t>(a);
            check_saturation<uint32_t>(a);
            check_saturation<int64_t>(a);
            check_saturation<uint64_t>(a);
        }
    }

    Module module;
    Builder builder{module};
};

TEST_F(Fold, IntegersOfEveryWidth) {
    check_integers<int8_t>();
    check_integers<uint8_t>();
    check_integers<int16_t>();
    check_integers<uint16_t>();
    check_integers<int32_t>();
    check_integers<uint32_t>();
    check_integers<int64_t>();
    check_integers<uint64_t>();
}

TEST_F(Fold, Floats) {
    check_floats<float>();
    check_floats<double>();
}

TEST_F(Fold, WideIntegersRoundOnce) { expect(Op::Convert, {constant<uint64_t>(0x8000008000000001)}, 0x1.000002p63F); }

TEST_F(Fold, Bits) {
    expect(Op::CountOnes, {constant(0xf0f1U)}, 9U);
    expect(Op::ReverseBits, {constant(0x80000003U)}, 0xc0000001U);
    expect(Op::LowestBit, {constant(0x50U)}, 4U);
    expect(Op::HighestBit, {constant(0x50U)}, 6U);
    expect(Op::LowestBit, {constant(0U)}, UINT32_MAX);
    expect(Op::HighestBit, {constant(0U)}, UINT32_MAX);
    expect(Op::Bitcast, {vec({1, -2})}, uint64_t{0xc00000003f800000});
    expect(Op::Negate, {constant(0.0F)}, -0.0F);
}

TEST(Half, EveryValueAndEveryTieRoundsCorrectly) {
    for (uint64_t bits = 0; bits < 0x7c00; ++bits) {
        const auto value_of = [](uint64_t code) {
            const double fraction = static_cast<double>(code % 1024) / 1024;
            return code < 1024 ? fraction * 0x1p-14 : (1 + fraction) * std::pow(2, static_cast<int>(code / 1024) - 15);
        };
        const double tie = (value_of(bits) + value_of(bits + 1)) / 2;
        ASSERT_EQ(float_value(bits, 16), value_of(bits));
        ASSERT_EQ(float_bits(-value_of(bits), 16), bits | 0x8000);
        ASSERT_EQ(float_bits(tie, 16), bits + bits % 2);
        ASSERT_EQ(float_bits(std::nextafter(tie, 0), 16), bits);
        ASSERT_EQ(float_bits(std::nextafter(tie, kInfinity), 16), bits + 1);
    }
}

TEST_F(Fold, HalvesRoundAtEachStep) {
    const TypeId f16 = module.types.floating(16);
    EXPECT_EQ(builder.binary(Op::Add, module.floating(f16, 2048), module.floating(f16, 1)), module.floating(f16, 2048));
    EXPECT_EQ(builder.binary(Op::Multiply, module.floating(f16, 256), module.floating(f16, 256)),
              module.scalar(f16, 0x7c00));
}

TEST_F(Fold, Transcendentals) {
    const std::pair<Op, double> at_one_half[] = {
        {Op::Exp, 1.6487213},  {Op::Exp2, 1.4142136},  {Op::Ln, -0.6931472},   {Op::Log2, -1},
        {Op::Sin, 0.4794255},  {Op::Cos, 0.8775826},   {Op::Tan, 0.5463025},   {Op::Asin, 0.5235988},
        {Op::Acos, 1.0471976}, {Op::Atan, 0.4636476},  {Op::Sinh, 0.5210953},  {Op::Cosh, 1.1276260},
        {Op::Tanh, 0.4621172}, {Op::Asinh, 0.4812118}, {Op::Atanh, 0.5493061}, {Op::InverseSqrt, 1.4142136}};
    for (const auto& [op, expected] : at_one_half) {
        const uint64_t bits = module.known_bits(builder.unary(op, constant(0.5F))).value_or(0);
        EXPECT_NEAR(std::bit_cast<float>(static_cast<uint32_t>(bits)), expected, 2e-7) << info(op).text;
    }
    expect(Op::Acosh, {constant(1.25F)}, 0.69314718F);
    expect(Op::Pow, {constant(2.0F), constant(10.0F)}, 1024.0F);
    expect(Op::Atan2, {constant(1.0F), constant(0.0F)}, 1.57079633F);
}

TEST_F(Fold, ShaderFunctions) {
    expect(Op::FractFloor, {constant(-0.25F)}, 0.75F);
    expect(Op::ModFloor, {constant(-1.0F), constant(3.0F)}, 2.0F);
    expect(Op::Mix, {constant(2.0F), constant(6.0F), constant(0.25F)}, 3.0F);
    expect(Op::Step, {constant(2.0F), constant(1.0F)}, 0.0F);
    expect(Op::Step, {constant(2.0F), constant(2.0F)}, 1.0F);
    expect(Op::SmoothStep, {constant(0.0F), constant(4.0F), constant(1.0F)}, 0.15625F);
    expect(Op::Clamp, {constant(kNan), constant(1.0), constant(2.0)}, 1.0);
    expect(Op::Sign, {constant(-3.0F)}, -1.0F);
}

TEST_F(Fold, LeavesWhatGpusDisagreeOn) {
    const Value zero = constant(0.0F);
    const Value minus_two = constant(-2.0F);
    for (const Op op : {Op::Sqrt, Op::InverseSqrt, Op::Ln, Op::Log2, Op::Asin, Op::Acos, Op::Acosh, Op::Atanh}) {
        EXPECT_FALSE(folds(op, {minus_two})) << info(op).text;
    }
    for (const Op op : {Op::Pow, Op::Atan2, Op::Remainder, Op::ModFloor}) EXPECT_FALSE(folds(op, {zero, zero}));
    EXPECT_FALSE(folds(Op::Clamp, {zero, zero, minus_two}));
    EXPECT_FALSE(folds(Op::SmoothStep, {zero, zero, zero}));
    EXPECT_FALSE(folds(Op::Normalize, {vec({0, 0})}));
    EXPECT_FALSE(folds(Op::Inverse, {mat({vec({1, 2}), vec({2, 4})})}));
    EXPECT_FALSE(builder.emit(Op::ToIntUnchecked, TypeTable::kU32, {minus_two}).constant());
    expect(Op::ToIntUnchecked, {constant(-2.5F)}, -2);
}

TEST_F(Fold, Geometry) {
    expect(Op::Dot, {vec({1, 2, 3}), vec({4, 5, 6})}, 32.0F);
    expect(Op::Length, {vec({3, 4})}, 5.0F);
    expect(Op::Distance, {vec({1, 1}), vec({4, 5})}, 5.0F);
    EXPECT_EQ(builder.unary(Op::Normalize, vec({3, 4})), vec({0.6F, 0.8F}));
    EXPECT_EQ(builder.binary(Op::Cross, vec({1, 2, 3}), vec({4, 5, 6})), vec({-3, 6, -3}));
    EXPECT_EQ(builder.binary(Op::Reflect, vec({1, -1}), vec({0, 1})), vec({1, 1}));
    const TypeId vec2 = module.types.vector(TypeTable::kF32, 2);
    EXPECT_EQ(builder.emit(Op::Refract, vec2, {vec({1, 0}), vec({0, 1}), constant(2.0F)}), vec({0, 0}));
    EXPECT_EQ(builder.emit(Op::Refract, vec2, {vec({0, -1}), vec({0, 1}), constant(2.0F)}), vec({0, -1}));

    const Value less = builder.binary(Op::Less, vec({1, 5}), vec({2, 3}));
    expect(Op::Any, {less}, true);
    expect(Op::All, {less}, false);
    EXPECT_EQ(builder.select(less, vec({1, 2}), vec({3, 4})), vec({1, 4}));
    const Value threes = builder.splat(module.types.vector(TypeTable::kI32, 3), constant(-3));
    expect(Op::Dot, {threes, threes}, 27);
}

TEST_F(Fold, Matrices) {
    const Value wide = mat({vec({1, 2}), vec({3, 4}), vec({5, 6})});
    const Value tall = mat({vec({1, 3, 5}), vec({2, 4, 6})});
    const auto expect_op = [&](Op op, std::initializer_list<Value> operands, Value expected) {
        EXPECT_EQ(builder.emit(op, builder.type_of(expected), operands), expected) << info(op).text;
    };
    expect_op(Op::Transpose, {wide}, tall);
    expect_op(Op::MatrixProduct, {wide, vec({1, 10, 100})}, vec({531, 642}));
    expect_op(Op::MatrixProduct, {vec({1, 10}), wide}, vec({21, 43, 65}));
    expect_op(Op::MatrixProduct, {wide, mat({vec({1, 0, 0}), vec({0, 1, 1})})}, mat({vec({1, 2}), vec({8, 10})}));
    expect_op(Op::Scale, {tall, constant(2.0F)}, mat({vec({2, 6, 10}), vec({4, 8, 12})}));
    expect_op(Op::Inverse, {mat({vec({1, 2}), vec({3, 4})})}, mat({vec({-2, 1}), vec({1.5F, -0.5F})}));
    expect(Op::Determinant, {mat({vec({1, 0, 2, -1}), vec({3, 0, 0, 5}), vec({2, 1, 4, -3}), vec({1, 0, 5, 0})})},
           30.0F);
}

TEST_F(Fold, Packing) {
    expect(Op::PackUnorm4x8, {vec({0, 1, 0.2F, 7})}, 0xff33ff00U);
    expect(Op::PackSnorm4x8, {vec({-1, 1, -7, 0})}, 0x00817f81U);
    expect(Op::PackUnorm2x16, {vec({1, 0.2F})}, 0x3333ffffU);
    expect(Op::PackSnorm2x16, {vec({-1, 1})}, 0x7fff8001U);
    expect(Op::PackHalf2x16, {vec({1, -2})}, 0xc0003c00U);
    const auto expect_unpacked = [&](Op op, uint32_t word, Value expected) {
        EXPECT_EQ(builder.emit(op, builder.type_of(expected), {constant(word)}), expected) << info(op).text;
    };
    expect_unpacked(Op::UnpackUnorm4x8, 0xff33ff00, vec({0, 1, 0.2F, 1}));
    expect_unpacked(Op::UnpackSnorm4x8, 0x00807f81, vec({-1, 1, -1, 0}));
    expect_unpacked(Op::UnpackUnorm2x16, 0x3333ffff, vec({1, 0.2F}));
    expect_unpacked(Op::UnpackSnorm2x16, 0x7fff8000, vec({-1, 1}));
    expect_unpacked(Op::UnpackHalf2x16, 0xc0003c00, vec({1, -2}));
}

TEST_F(Fold, SpecializationConstantsStayOpen) {
    const ConstantId group = module.spec(module.names.intern("GROUP"), 0, module.u32(64));
    const auto with = [&](Op op, uint32_t other) {
        return module.spec_op(op, TypeTable::kU32, std::array{group, module.u32(other)});
    };
    EXPECT_FALSE(folds(Op::Add, {group, constant(1U)}));
    EXPECT_TRUE(module.constants[with(Op::Multiply, 2)].is_specialized());
    EXPECT_EQ(module.constants[with(Op::Multiply, 2)].bits, 128U);
    EXPECT_EQ(module.constants[with(Op::Min, 5)].bits, 5U);
    EXPECT_FALSE(with(Op::Divide, 0));
    EXPECT_FALSE(with(Op::MultiplyHigh, 2));
}

TEST(Constants, HaveOneFormEach) {
    Module module;
    const TypeId pair = module.types.array(TypeTable::kF32, 2);
    const ConstantId zero = module.floating(TypeTable::kF32, 0.0);
    EXPECT_EQ(module.composite(pair, std::array{zero, zero}), module.zero(pair));
    EXPECT_NE(module.splat(pair, module.floating(TypeTable::kF32, -0.0)), module.zero(pair));
    EXPECT_EQ(module.splat(pair, module.undefined(TypeTable::kF32)), module.undefined(pair));
    EXPECT_EQ(module.member(module.zero(pair), 1), zero);
}

/// "size/alignment", then the stride or the offsets, of the last global's type.
std::string describe_layout(std::string_view declarations, std::string_view type, Layout layout) {
    const Module module = parse_items(format("{}\nglobal @g: {} storage", declarations, type));
    Layouts layouts(module.types);
    const TypeLayout found = layouts.of(module.globals[GlobalId(0)].type, layout);
    std::string text = format("{}/{}", found.size, found.alignment);
    if (found.stride != 0) text += format(" by {}", found.stride);
    for (const uint64_t offset : found.offsets) text += format(" {}", offset);
    return text;
}

TEST(Layouts, FollowVulkan) {
    constexpr std::string_view kDeclarations = R"(
        struct Settings { gain: f32, enabled: bool, weights: [f32; 3], last: f32, twist: mat2 }
        enum Command { tag: u32, Move: (ivec2) = 1, Paint: (uvec4) = 2, Repeat: (u32, u32, bool) = 3 }
        enum Option { tag: u32, Some: (u8) = 1 })";
    const std::array<std::string_view, 4> cases[] = {
        // The type, then std140, std430 and scalar.
        {"bool", "4/4", "4/4", "4/4"},
        {"vec3", "12/16 by 4", "12/16 by 4", "12/4 by 4"},
        {"hvec2", "4/4 by 2", "4/4 by 2", "4/2 by 2"},
        {"mat3x2", "48/16 by 16", "24/8 by 8", "24/4 by 8"},
        {"mat<f64, 2, 3>", "64/32 by 32", "64/32 by 32", "48/8 by 24"},
        {"[u8; 3]", "48/16 by 16", "3/1 by 1", "3/1 by 1"},
        {"[vec3; 2]", "32/16 by 16", "32/16 by 16", "24/4 by 12"},
        {"((f32, f32, f32), (vec3, f32))", "32/16 0 16", "32/16 0 16", "28/4 0 12"},
        {"(f64, u8)", "16/16 0 8", "16/8 0 8", "16/8 0 8"},
        {"Settings", "112/16 0 4 16 64 80", "40/8 0 4 8 20 24", "40/4 0 4 8 20 24"},
        {"(vec4, u32, [u32])", "32/16 0 16 32", "20/16 0 16 20", "20/4 0 16 20"},
        {"Command", "32/16 0 16 16 16", "32/16 0 16 16 16", "20/4 0 4 4 4"},
        {"Option", "32/16 0 16", "8/4 0 4", "8/4 0 4"},
    };
    for (const auto& [type, std140, std430, scalar] : cases) {
        EXPECT_EQ(describe_layout(kDeclarations, type, Layout::Std140), std140) << type;
        EXPECT_EQ(describe_layout(kDeclarations, type, Layout::Std430), std430) << type;
        EXPECT_EQ(describe_layout(kDeclarations, type, Layout::Scalar), scalar) << type;
    }
}

TEST(Layouts, Saturate) {
    TypeTable types;
    TypeId type = TypeTable::kF32;
    for (int level = 0; level < 4; ++level) type = types.array(type, 1U << 31);
    const Field fields[] = {{{}, type}, {{}, type}, {{}, type}, {{}, type}, {{}, type}};
    EXPECT_EQ(Layouts(types).of(types.structure({}, fields), Layout::Std430).size, Layouts::kLargestSize);
}

}  // namespace
}  // namespace umber::ir
