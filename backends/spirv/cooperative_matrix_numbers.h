// The numbers of SPV_KHR_cooperative_matrix, which is newer than Debian's headers.
#pragma once

#include <cstdint>

namespace umber::spirv::cooperative {

inline constexpr uint32_t kCapability = 6022;
inline constexpr uint32_t kOpType = 4456, kOpLoad = 4457, kOpStore = 4458, kOpMulAdd = 4459, kOpLength = 4460;
/// The last operand of a product.
inline constexpr uint32_t kSignedA = 1, kSignedB = 2, kSignedC = 4, kSignedResult = 8, kSaturating = 16;

}  // namespace umber::spirv::cooperative
