// Cooperative matrices. Counted row by row, element `i` is in lane `i % size`, in that lane's cell `i / size`.
#include <algorithm>

#include "backends/interpreter/codes.h"
#include "backends/interpreter/subgroup.h"
#include "ir/scalar_bits.h"

namespace umber::interpreter {

using ir::Op;

namespace {

uint64_t convert_element(ir::NumberShape from, uint64_t bits, ir::NumberShape to) {
    const ir::Numbers operand{from, &bits};
    uint64_t result = 0;
    ir::compute(Op::Convert, to, {&operand, 1}, &result);
    return result;
}

Op element_op(Op op) {
    switch (op) {
        case Op::CoopNegate: return Op::Negate;
        case Op::CoopAdd: return Op::Add;
        case Op::CoopSubtract: return Op::Subtract;
        case Op::CoopDivide: return Op::Divide;
        case Op::CoopConvert: return Op::Convert;
        default: return Op::Multiply;
    }
}

/// Both are of `shape`.
uint64_t saturating_sum(ir::NumberShape shape, uint64_t a, uint64_t b) {
    const uint64_t mask = ir::width_mask(shape.width), sign = ir::sign_bit(shape.width), sum = (a + b) & mask;
    if (shape.kind != ir::TypeKind::Signed) return sum < a ? mask : sum;
    if (((a ^ sum) & (b ^ sum) & sign) == 0) return sum;
    return (a & sign) != 0 ? sign : sign - 1;
}

}  // namespace

uint64_t& Subgroup::matrix_element(Cell matrix, uint32_t index) {
    return lanes(matrix + static_cast<Cell>(index / width_))[index % width_];
}

bool Subgroup::require_of_matrix(bool holds, std::string_view rule) {
    for (const uint32_t lane : LanesOf{holds ? 0 : active_})
        fault(codes::kFaultMatrix, lane, [&] { return std::string(rule); });
    return holds;
}

void Subgroup::cooperative_matrix(const Step& step) {
    const uint32_t size = machine_.options.subgroup_size;
    if (!require_of_matrix(active_ == lowest_lanes(size),
                           format("a cooperative matrix needs all {} lanes of its subgroup, but only {} are here", size,
                                  active_count_))) {
        return;
    }
    const MatrixStep& details = program_.matrix_steps[step.matrix];
    if (step.op == Op::CoopLoad || step.op == Op::CoopStore) return access_matrix(step, details);
    if (step.op == Op::CoopMulAdd) return multiply_matrices(step, details);

    for (uint32_t index = 0; index < details.result.share * size; ++index) {
        const uint64_t a = matrix_element(step.a, step.op == Op::CoopSplat ? index % size : index);
        const uint64_t b =
            matrix_element(step.b, step.op == Op::CoopSplat || step.op == Op::CoopScale ? index % size : index);
        const ir::Numbers operands[] = {{details.first.scalar, &a}, {details.second.scalar, &b}};
        uint64_t& out = matrix_element(step.out, index) = a;
        if (step.op != Op::CoopSplat)
            ir::compute(element_op(step.op), details.result.scalar, {operands, step.count}, &out);
    }
}

/// Floats are summed as `f64`, and rounded once.
void Subgroup::multiply_matrices(const Step& step, const MatrixStep& details) {
    const ir::NumberShape shape = details.result.scalar;
    const bool is_float = shape.kind == ir::TypeKind::Float;
    const ir::NumberShape wide{shape.kind, 64};
    const auto widen = [&](Cell matrix, const MatrixForm& form) {
        std::vector<uint64_t> elements(size_t{form.rows} * form.columns);
        for (uint32_t at = 0; at < elements.size(); ++at) {
            elements[at] = convert_element(form.scalar, matrix_element(matrix, at), wide);
        }
        return elements;
    };
    const std::vector<uint64_t> a = widen(step.a, details.first), b = widen(step.b, details.second);
    const uint32_t columns = details.result.columns, depth = details.first.columns;
    for (uint32_t index = 0; index < details.result.rows * columns; ++index) {
        const uint64_t start = matrix_element(step.c, index);
        double real = is_float ? ir::float_value(start, shape.width) : 0;
        uint64_t whole = 0;
        for (uint32_t k = 0; k < depth; ++k) {
            const uint64_t left = a[index / columns * depth + k], right = b[k * columns + index % columns];
            if (is_float) real += ir::float_value(left, 64) * ir::float_value(right, 64);
            whole += left * right;
        }
        const uint64_t mask = ir::width_mask(shape.width);
        matrix_element(step.out, index) = is_float              ? ir::float_bits(real, shape.width)
                                          : details.is_switched ? saturating_sum(shape, whole & mask, start)
                                                                : (whole + start) & mask;
    }
}

/// The lanes take the words of memory in turn, by ordinary loads and stores, which find races and bad addresses.
void Subgroup::access_matrix(const Step& step, const MatrixStep& details) {
    constexpr uint32_t kLargestAlignment = 16;
    const MatrixForm& matrix = details.result;
    const ir::NumberShape word = details.first.scalar;
    const bool is_store = step.op == Op::CoopStore;
    const uint32_t lines = details.is_switched ? matrix.columns : matrix.rows;
    const uint32_t line_length = matrix.rows * matrix.columns / lines;
    const uint32_t per_scalar = word.width / matrix.scalar.width, per_word = per_scalar * word.rows;
    const uint32_t line_words = (line_length + per_word - 1) / per_word, word_bytes = word.rows * word.width / 8U;
    const uint64_t word_size = details.is_in_cells ? word.rows * kCellBytes : word_bytes;

    const uint64_t start = *lanes(step.a), stride = *lanes(step.c);
    const auto is_uniform = [&](Cell cell) {
        return std::count(lanes(cell), lanes(cell) + width_, *lanes(cell)) == width_;
    };
    const uint32_t alignment = std::min(kLargestAlignment, line_length * matrix.scalar.width / 8U);
    const uint64_t start_bytes =
        details.is_in_cells ? (start + step.offset) / kCellBytes * word.width / 8 : start + step.offset;
    if (!require_of_matrix(is_uniform(step.a) && is_uniform(step.c), "the lanes disagree on where a matrix lies") ||
        !require_of_matrix(start_bytes % alignment == 0 && stride * word_bytes % alignment == 0,
                           format("this matrix's start and stride must be multiples of {} bytes", alignment)) ||
        !require_of_matrix(line_length % per_word == 0,
                           "a row or column of this matrix ends within a word of memory") ||
        !require_of_matrix(!is_store || stride >= line_words, "the rows or columns of this matrix overlap")) {
        return;
    }

    Step access = step;
    access.a = details.scratch;
    access.out = access.b = details.scratch + 1;
    const LaneMask all = active_;
    for (uint32_t first = 0; first < lines * line_words && (live_ & all) == all; first += width_) {
        const uint32_t count = std::min(width_, lines * line_words - first);
        const auto for_each_element = [&](const auto& visit) {
            for (uint32_t at = 0; at < count * per_word; ++at) {
                const uint32_t place = first * per_word + at, line = place / line_length, along = place % line_length;
                visit(matrix_element(step.b, details.is_switched ? along * lines + line : place),
                      lanes(access.b + static_cast<Cell>(at % per_word / per_scalar))[at / per_word],
                      at % per_scalar * matrix.scalar.width);
            }
        };
        for (uint32_t lane = 0; lane < count; ++lane) {
            const uint32_t number = first + lane;
            lanes(access.a)[lane] = start + (number / line_words * stride + number % line_words) * word_size;
        }
        const uint64_t mask = ir::width_mask(matrix.scalar.width);
        activate(lowest_lanes(count));
        if (is_store) {
            for_each_element([&](uint64_t element, uint64_t& scalar, uint32_t shift) {
                scalar = (shift == 0 ? 0 : scalar) | (element & mask) << shift;
            });
            store(access);
        } else {
            load(access);
            for_each_element(
                [&](uint64_t& element, uint64_t scalar, uint32_t shift) { element = scalar >> shift & mask; });
        }
    }
    activate(all);
}

}  // namespace umber::interpreter
