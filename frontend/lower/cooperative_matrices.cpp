// The type of a cooperative matrix, and the intrinsics that are more than one op with the same operands.
#include <algorithm>

#include "frontend/lower/function.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace umber::lower {

LoweredType Instantiator::lower_cooperative_matrix(Ty type, const Site& site) {
    constexpr std::string_view kUses[] = {"UseA", "UseB", "UseAccumulator"};
    const Ty scalar = type->args[0], rows = type->args[1], columns = type->args[2], use = type->args[3];
    const auto is_side = [](Ty count) {
        return count->is(TyKind::Value) && count->value >= 1 && count->value <= ir::kLongestMatrixSide;
    };
    const auto* named =
        std::ranges::find(kUses, use->is(TyKind::Adt) && use->def->is_library ? program_.text(use->def->name) : "");
    if (!scalar->is_number() || !is_side(rows) || !is_side(columns) || named == std::end(kUses)) {
        error(site, sema::kInvalidType, format("there is no type `{}`", describe(program_, type)))
            .note(format("a cooperative matrix has 1 to {} rows and columns of numbers, and one of the three uses",
                         ir::kLongestMatrixSide));
        throw Abandoned();
    }
    const ir::MatrixShape shape{static_cast<uint16_t>(rows->value), static_cast<uint16_t>(columns->value),
                                static_cast<ir::MatrixUse>(named - kUses)};
    const ir::TypeId matrix = module_.types.cooperative_matrix(lower(scalar, site).type, shape);
    return {matrix, program_.arena.list({Record()}), module_.types[matrix].scalar_count};
}

/// The arguments are a slice, the stride, whether the matrix lies column by column, and for a store the matrix.
ir::Value FunctionLowerer::access_matrix(ir::Op op, Ty function, List<ir::Value> arguments) {
    const ir::TypeId type = ir_type(function->args[1]), word = ir_type(function->args[0]);
    const ir::Type& matrix = module_.types[type];
    const bool is_column_major = module_.known_bits(arguments[2]) == 1U;
    const uint32_t lines = is_column_major ? matrix.cooperative.columns : matrix.cooperative.rows;
    const uint32_t element_bits = module_.types[matrix.element].bits;
    const uint32_t line_bits = element_bits * matrix.cooperative.rows * matrix.cooperative.columns / lines;
    const Ty written = function->args[0], scalar = written->is(TyKind::Vector) ? written->scalar() : written;
    if (!scalar->is_number() || scalar->bits() < element_bits || module_.types.lanes(word) == 3) {
        fail(sema::kInvalidType, format("`{}` cannot hold packed `{}`s: it must be 1, 2 or 4 numbers at least as wide",
                                        describe(program_, written), ir::print(module_, matrix.element)));
    }
    const uint32_t word_bits = scalar->bits() * module_.types.lanes(word);

    // The largest index, or if that overflows, one that is out of every range.
    const uint32_t line_words = (line_bits + word_bits - 1) / word_bits;
    const ir::Value stride = arguments[1];
    const ir::Value last_line = builder_.binary(ir::Op::Multiply, stride, module_.u32(lines - 1));
    const ir::Value fits = builder_.binary(ir::Op::Less, stride, module_.u32((UINT32_MAX - line_words) / lines));
    const ir::Value last = builder_.select(fits, builder_.binary(ir::Op::Add, last_line, module_.u32(line_words - 1)),
                                           module_.u32(UINT32_MAX));
    const Place data = deref(types_.view(types_.slice(function->args[0]), false), arguments[0]);
    builder_.emit(ir::Op::CheckIndex, ir::TypeTable::kVoid, {last, data.length});
    const ir::Value start = builder_.element_pointer(data.value, checked_position(data.offset, last, data));
    const uint32_t layout = is_column_major ? 1 : 0;
    if (op == ir::Op::CoopLoad) return builder_.emit(op, type, {start, stride}, layout);
    return builder_.emit(op, ir::TypeTable::kVoid, {start, stride, arguments[3]}, layout);
}

ir::Value FunctionLowerer::matrix_operation(ir::Op op, Ty function, ir::TypeId type, List<ir::Value> arguments) {
    if (op == ir::Op::CoopLoad || op == ir::Op::CoopStore) return access_matrix(op, function, arguments);
    if (op == ir::Op::CoopMulAdd) {
        return builder_.emit(op, type, arguments.first(3), module_.known_bits(arguments[3]) == 1U ? 1 : 0);
    }
    if (op == ir::Op::CoopLength) return builder_.emit(op, type, {module_.undefined(builder_.type_of(arguments[0]))});
    if (op == ir::Op::CoopConvert && builder_.type_of(arguments[0]) == type) return arguments[0];
    return builder_.emit(op, type, arguments);
}

}  // namespace umber::lower
