#include "backends/interpreter/kernels.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <vector>

#include "ir/scalar_bits.h"
#include "ir/verify/checker.h"

namespace umber::interpreter {
namespace {

using ir::NumberShape;
using ir::Op;
using ir::OpShape;
using ir::TypeKind;

constexpr NumberShape kScalars[] = {{TypeKind::Bool, 1},      {TypeKind::Signed, 8},    {TypeKind::Signed, 16},
                                    {TypeKind::Signed, 32},   {TypeKind::Signed, 64},   {TypeKind::Unsigned, 8},
                                    {TypeKind::Unsigned, 16}, {TypeKind::Unsigned, 32}, {TypeKind::Unsigned, 64},
                                    {TypeKind::Float, 16},    {TypeKind::Float, 32},    {TypeKind::Float, 64}};

NumberShape sized(NumberShape scalar, uint8_t rows, uint8_t columns = 1) {
    return {scalar.kind, scalar.width, rows, columns};
}

class Kernels : public testing::Test {
protected:
    static constexpr size_t kLanes = 150;

    uint64_t draw(NumberShape shape) {
        constexpr std::array<uint64_t, 14> kEdges{0,          1,          31,         32,         0x7fffffff,
                                                  0x80000000, UINT64_MAX, 0x7f800000, 0xff800000, 0x7fc00001,
                                                  0x4f000000, 0xcf000000, 0x4f800000, 0xbf000000};
        const uint64_t bits = random_();
        if (bits % 3 == 0 && shape.kind == TypeKind::Float) {
            return ir::float_bits(static_cast<double>(bits % 2001) / 100 - 10, shape.width);
        }
        return (bits % 3 == 1 ? kEdges[random_() % kEdges.size()] : random_()) & ir::width_mask(shape.width);
    }

    void compare(Op op, NumberShape result, const std::vector<NumberShape>& shapes) {
        const Kernel kernel = find_kernel(op, result, shapes[0]);
        if (kernel == nullptr) return;
        ++compared;
        std::vector<std::vector<uint64_t>> cells;
        for (const NumberShape shape : shapes) {
            for (uint64_t& cell : cells.emplace_back(shape.count() * kLanes)) cell = draw(shape);
        }
        std::vector<uint64_t> out(result.count() * kLanes);
        kernel({out.data(), cells[0].data(), cells[cells.size() > 1 ? 1 : 0].data(), cells.back().data(), kLanes,
                kLanes, result.count(), shapes[0]});

        for (size_t lane = 0; lane < kLanes; ++lane) {
            uint64_t scalars[4][NumberShape::kMostScalars] = {};
            std::vector<ir::Numbers> operands;
            for (size_t index = 0; index < shapes.size(); ++index) {
                for (size_t i = 0; i < shapes[index].count(); ++i) scalars[index][i] = cells[index][i * kLanes + lane];
                operands.push_back({shapes[index], scalars[index]});
            }
            ASSERT_NE(ir::compute(op, result, operands, scalars[3]), ir::Computed::Fault) << ir::info(op).text;
            for (size_t i = 0; i < result.count(); ++i) {
                ASSERT_EQ(out[i * kLanes + lane], scalars[3][i])
                    << ir::info(op).text << " of " << int{shapes[0].width} << " bits, at " << scalars[0][i];
            }
        }
    }

    void compare_by_shape(Op op, NumberShape x) {
        const NumberShape scalar = sized(x, 1);
        switch (ir::info(op).shape) {
            case OpShape::Unary: return compare(op, x, {x});
            case OpShape::Binary: return compare(op, x, {x, x});
            case OpShape::Ternary: return compare(op, x, {x, x, x});
            case OpShape::Comparison: return compare(op, sized(kScalars[0], x.rows), {x, x});
            case OpShape::Reduction: return compare(op, scalar, {x});
            case OpShape::PairReduction: return compare(op, scalar, {x, x});
            case OpShape::Conversion:
                for (const NumberShape to : kScalars) {
                    const bool is_allowed =
                        to.kind != TypeKind::Bool && (op == Op::Convert || to.kind != TypeKind::Float);
                    if (is_allowed) compare(op, sized(to, x.rows), {x});
                }
                return;
            default: return;
        }
    }

    size_t compared = 0;

private:
    std::mt19937_64 random_{7};
};

TEST_F(Kernels, GiveTheFoldersBitsLaneByLane) {
    for (size_t index = 0; index < std::size(ir::kOpTable); ++index) {
        const auto op = static_cast<Op>(index);
        for (const NumberShape scalar : kScalars) {
            if (!ir::is_arithmetic(op) || !ir::takes(op, scalar.kind)) continue;
            compare_by_shape(op, scalar);
            compare_by_shape(op, sized(scalar, 3));
        }
    }
    EXPECT_GT(compared, 250U);
}

TEST_F(Kernels, GiveTheFoldersBitsForMatricesAndChoices) {
    const NumberShape f32{TypeKind::Float, 32};
    compare(Op::Cross, sized(f32, 3), {sized(f32, 3), sized(f32, 3)});
    compare(Op::Scale, sized(f32, 2, 3), {sized(f32, 2, 3), f32});
    compare(Op::MatrixProduct, sized(f32, 2, 4), {sized(f32, 2, 3), sized(f32, 3, 4)});
    compare(Op::MatrixProduct, sized(f32, 3), {sized(f32, 3, 4), sized(f32, 4)});
    compare(Op::MatrixProduct, sized(f32, 4), {sized(f32, 3), sized(f32, 3, 4)});
    compare(Op::Select, sized(f32, 3), {kScalars[0], sized(f32, 3), sized(f32, 3)});
    compare(Op::Select, sized(f32, 3), {sized(kScalars[0], 3), sized(f32, 3), sized(f32, 3)});
    EXPECT_EQ(compared, 7U);
}

}  // namespace
}  // namespace umber::interpreter
