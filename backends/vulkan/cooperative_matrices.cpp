#include "backends/vulkan/cooperative_matrices.h"

#include <algorithm>

#include "backends/reflect/needs.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

using reflect::CooperativeMatrix;
using reflect::MatrixProduct;

/// `VkCooperativeMatrixPropertiesKHR`, which Debian's headers lack.
struct MatrixProperties {
    uint32_t structure_type = 1000506001;
    void* next = nullptr;
    uint32_t m = 0, n = 0, k = 0;
    uint32_t a_type = 0, b_type = 0, c_type = 0, result_type = 0;
    VkBool32 saturates = VK_FALSE;
    uint32_t scope = 0;
};

std::optional<CooperativeMatrix> matrix_of(uint32_t component, uint32_t rows, uint32_t columns, ir::MatrixUse use) {
    using enum ir::TypeKind;
    constexpr reflect::ScalarType kComponents[] = {{Float, 16},    {Float, 32},    {Float, 64},   {Signed, 8},
                                                   {Signed, 16},   {Signed, 32},   {Signed, 64},  {Unsigned, 8},
                                                   {Unsigned, 16}, {Unsigned, 32}, {Unsigned, 64}};
    if (component >= std::size(kComponents)) return std::nullopt;
    return reflect::CooperativeMatrix{kComponents[component],
                                      {static_cast<uint16_t>(rows), static_cast<uint16_t>(columns), use}};
}

/// Those that the language can express.
std::vector<MatrixProduct> offered_products(const Device& device) {
    constexpr uint32_t kSubgroupScope = 3;
    const auto list = reinterpret_cast<VkResult (*)(VkPhysicalDevice, uint32_t*, MatrixProperties*)>(
        device.find_function("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
    if (list == nullptr) return {};
    uint32_t count = 0;
    check(list(device.physical(), &count, nullptr), "list its cooperative matrices");
    std::vector<MatrixProperties> all(count);
    check(list(device.physical(), &count, all.data()), "list its cooperative matrices");

    std::vector<MatrixProduct> products;
    for (const MatrixProperties& row : all) {
        const auto a = matrix_of(row.a_type, row.m, row.k, ir::MatrixUse::A);
        const auto b = matrix_of(row.b_type, row.k, row.n, ir::MatrixUse::B);
        const auto sum = matrix_of(row.c_type, row.m, row.n, ir::MatrixUse::Accumulator);
        if (a && b && sum && row.result_type == row.c_type && row.scope == kSubgroupScope) {
            products.push_back({*a, *b, *sum, row.saturates == VK_TRUE});
        }
    }
    return products;
}

std::string spell_matrix(const CooperativeMatrix& matrix) {
    constexpr std::string_view kNames[] = {"MatrixA", "MatrixB", "Accumulator"};
    return format("`{}<{}, {}, {}>`", kNames[static_cast<size_t>(matrix.shape.use)], reflect::spell(matrix.element),
                  matrix.shape.rows, matrix.shape.columns);
}

std::string spell_product(const MatrixProduct& product) {
    return format("{}x{}x{} {} * {} + {}{}", product.a.shape.rows, product.b.shape.columns, product.a.shape.columns,
                  reflect::spell(product.a.element), reflect::spell(product.b.element),
                  reflect::spell(product.accumulator.element), product.saturates ? " saturating" : "");
}

}  // namespace

void require_cooperative_matrices(const Device& device, const reflect::EntryPoint& entry, uint64_t workgroup_width) {
    if (entry.needs.matrices.empty()) return;
    const std::vector<MatrixProduct> offered = offered_products(device);
    const auto lacks = [&](const std::string& what) {
        std::string list;
        for (const MatrixProduct& product : offered) list += (list.empty() ? "" : ", ") + spell_product(product);
        device.lacks(format("{}, which `{}` needs; its `cooperativeMatrix` has these, as MxNxK: {}", what, entry.name,
                            list.empty() ? "none" : list));
    };
    for (const MatrixProduct& product : entry.needs.matrix_products) {
        if (std::ranges::count(offered, product) == 0) lacks("the matrix product " + spell_product(product));
    }
    for (const CooperativeMatrix& matrix : entry.needs.matrices) {
        const auto has_it = [&](const MatrixProduct& product) {
            return matrix == product.a || matrix == product.b || matrix == product.accumulator;
        };
        if (std::ranges::none_of(offered, has_it)) lacks(spell_matrix(matrix));
    }

    const uint32_t lanes =
        device.properties<VkPhysicalDeviceSubgroupProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)
            .subgroupSize;
    if (workgroup_width % lanes == 0) return;
    throw Error(
        Error::Kind::Unsupported,
        format("`{}` has cooperative matrices, so its workgroup's width, {}, must be a multiple of the {} lanes "
               "of a subgroup on {}",
               entry.name, workgroup_width, lanes, device.name()));
}

}  // namespace umber::vulkan
