#include "backends/reflect/needs.h"

#include <algorithm>
#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include "backends/spirv/cooperative_matrix_numbers.h"
#include "backends/spirv/instructions.h"
#include "ir/spirv_names.h"
#include "ir/support/format.h"

namespace umber::reflect {
namespace {

namespace cooperative = spirv::cooperative;

void read_matrices(List<uint32_t> words, ModuleNeeds& needs) {
    WordMap<ScalarType> scalars;
    WordMap<uint32_t> constants;
    WordMap<CooperativeMatrix> matrices;  // By the ids of their types, and of values.
    spirv::for_each_instruction(words, [&](uint32_t op, List<uint32_t> operands) {
        if (operands.size() < (op == spv::OpTypeInt || op == spv::OpConstant ? 3U : 2U)) return;
        if (op == spv::OpTypeFloat) {
            scalars[operands[0]] = {ir::TypeKind::Float, operands[1]};
        } else if (op == spv::OpTypeInt) {
            scalars[operands[0]] = {operands[2] != 0 ? ir::TypeKind::Signed : ir::TypeKind::Unsigned, operands[1]};
        } else if (op == spv::OpConstant) {
            constants[operands[1]] = operands[2];
        } else if (op == cooperative::kOpType && operands.size() == 6) {
            const auto side = [&](size_t index) { return static_cast<uint16_t>(constants[operands[index]]); };
            const auto use = static_cast<ir::MatrixUse>(std::min(constants[operands[5]], 2U));
            needs.matrices.push_back({scalars[operands[1]], {side(3), side(4), use}});
            matrices[operands[0]] = needs.matrices.back();
        } else if (op == cooperative::kOpMulAdd && operands.size() >= 5) {
            const bool saturates = operands.size() > 5 && (operands[5] & cooperative::kSaturating) != 0;
            const MatrixProduct product{matrices[operands[2]], matrices[operands[3]], matrices[operands[0]], saturates};
            if (std::ranges::count(needs.matrix_products, product) == 0) needs.matrix_products.push_back(product);
        }
        bool has_result = op == cooperative::kOpLoad || op == cooperative::kOpMulAdd, has_type = has_result;
        if (!has_result) spv::HasResultAndType(static_cast<spv::Op>(op), &has_result, &has_type);
        if (!has_type || matrices.find(operands[0]) == nullptr) return;
        const CooperativeMatrix type = matrices[operands[0]];
        matrices[operands[1]] = type;
    });
}

}  // namespace

ModuleNeeds read_needs(List<uint32_t> words) {
    ModuleNeeds needs;
    spirv::for_each_instruction(words, [&](uint32_t op, List<uint32_t> operands) {
        if (op == spv::OpCapability && !operands.empty()) needs.capabilities.push_back(operands[0]);
        if (op == spv::OpExtension) needs.spirv_extensions.push_back(spirv::read_text(operands));
    });
    if (std::ranges::count(needs.capabilities, cooperative::kCapability) != 0) read_matrices(words, needs);
    return needs;
}

std::string capability_name(uint32_t capability) {
    return capability == cooperative::kCapability ? "CooperativeMatrixKHR"
                                                  : ir::name_or_number(ir::SpirvNames::Capabilities, capability);
}

std::string spell(ScalarType type) {
    return format("{}{}",
                  type.kind == ir::TypeKind::Float    ? 'f'
                  : type.kind == ir::TypeKind::Signed ? 'i'
                                                      : 'u',
                  type.bits);
}

}  // namespace umber::reflect
