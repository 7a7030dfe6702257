// Vector and matrix math by GLSL's formulas, with every step rounded to the operands' width.
#include <array>

#include "ir/fold/compute.h"
#include "ir/fold/real.h"
#include "ir/support/diagnostics.h"

namespace umber::ir {
namespace {

/// A vector is one column, and a scalar one entry.
struct Matrix {
    uint32_t columns = 1;
    uint32_t rows = 1;
    std::array<Real, NumberShape::kMostScalars> entries;

    Real at(uint32_t column, uint32_t row) const { return entries[column * rows + row]; }
    Real operator[](uint32_t index) const { return entries[index]; }
};

template <class Entry>
Matrix generate(uint32_t columns, uint32_t rows, Entry entry) {
    Matrix result{columns, rows};
    for (uint32_t index = 0; index < columns * rows; ++index) result.entries[index] = entry(index / rows, index % rows);
    return result;
}

template <class Entry>
Matrix each_entry(const Matrix& like, Entry entry) {
    return generate(like.columns, like.rows,
                    [&](uint32_t column, uint32_t row) { return entry(column * like.rows + row); });
}

Matrix read(const Numbers& numbers) {
    return each_entry({numbers.shape.columns, numbers.shape.rows},
                      [&](uint32_t index) { return Real::from_bits(numbers.bits[index], numbers.shape.width); });
}

Matrix single(Real value) { return {.entries = {value}}; }

Matrix transpose(const Matrix& m) {
    return generate(m.rows, m.columns, [&](uint32_t column, uint32_t row) { return m.at(row, column); });
}

Matrix product(const Matrix& left, const Matrix& right) {
    return generate(right.columns, left.rows, [&](uint32_t column, uint32_t row) {
        Real sum = left.at(0, row) * right.at(column, 0);
        for (uint32_t k = 1; k < left.columns; ++k) sum = sum + left.at(k, row) * right.at(column, k);
        return sum;
    });
}

Real dot(const Matrix& a, const Matrix& b) { return product(transpose(a), b)[0]; }
Real length(const Matrix& v) { return v.rows == 1 ? v[0].with(std::fabs(v[0].value())) : dot(v, v).sqrt(); }

Real determinant(const Matrix& m);

Real cofactor(const Matrix& m, uint32_t column, uint32_t row) {
    const Real minor = determinant(generate(m.columns - 1, m.rows - 1, [&](uint32_t c, uint32_t r) {
        return m.at(c < column ? c : c + 1, r < row ? r : r + 1);
    }));
    return (column + row) % 2 == 0 ? minor : -minor;
}

Real determinant(const Matrix& m) {
    if (m.rows == 1) return m[0];
    Real sum = m.at(0, 0) * cofactor(m, 0, 0);
    for (uint32_t column = 1; column < m.columns; ++column) sum = sum + m.at(column, 0) * cofactor(m, column, 0);
    return sum;
}

Matrix refract(const Matrix& incident, const Matrix& normal, Real eta) {
    const Real one = eta.with(1);
    const Real cosine = dot(normal, incident);
    const Real k = one - eta * eta * (one - cosine * cosine);
    return each_entry(incident, [&](uint32_t lane) {
        return k.value() < 0 ? eta.with(0) : eta * incident[lane] - (eta * cosine + k.sqrt()) * normal[lane];
    });
}

/// `divisor` is set by the ops that divide.
Matrix apply(Op op, const Matrix& a, const Matrix& b, Real c, std::optional<Real>& divisor) {
    switch (op) {
        case Op::Dot: return single(dot(a, b));
        case Op::Length: return single(length(a));
        case Op::Distance: return single(length(each_entry(a, [&](uint32_t lane) { return a[lane] - b[lane]; })));
        case Op::Normalize: {
            const Real size = divisor.emplace(length(a));
            return each_entry(a, [&](uint32_t lane) { return a[lane] / size; });
        }
        case Op::Reflect: {
            const Real twice = a[0].with(2) * dot(b, a);
            return each_entry(a, [&](uint32_t lane) { return a[lane] - twice * b[lane]; });
        }
        case Op::Cross:
            return each_entry(
                a, [&](uint32_t i) { return a[(i + 1) % 3] * b[(i + 2) % 3] - b[(i + 1) % 3] * a[(i + 2) % 3]; });
        case Op::Refract: return refract(a, b, c);
        case Op::Scale: return each_entry(a, [&](uint32_t index) { return a[index] * b[0]; });
        case Op::MatrixProduct: return product(a.columns == 1 ? transpose(a) : a, b);
        case Op::Determinant: return single(determinant(a));
        case Op::Inverse: {
            const Real scale = divisor.emplace(determinant(a));
            return generate(a.columns, a.rows,
                            [&](uint32_t column, uint32_t row) { return cofactor(a, row, column) / scale; });
        }
        default: throw InternalError(format("`{}` is not geometry", info(op).text));
    }
}

}  // namespace

Computed compute_geometry(Op op, NumberShape result, List<Numbers> operands, uint64_t* out) {
    std::optional<Real> divisor;
    const Matrix value =
        apply(op, read(operands[0]), read(operands[operands.size() > 1 ? 1 : 0]), read(operands.back())[0], divisor);
    for (uint32_t index = 0; index < result.count(); ++index) out[index] = value[index].bits();
    return !divisor || std::isnormal(divisor->value()) ? Computed::Exact : Computed::Unspecified;
}

}  // namespace umber::ir
