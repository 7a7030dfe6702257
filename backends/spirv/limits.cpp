#include "backends/spirv/limits.h"

#include "backends/spirv/codes.h"

namespace umber::spirv {

void Limit::report(Span span, Diagnostics& diagnostics) const {
    diagnostics.report(kExceedsLimit, span, "too many {}: SPIR-V allows {}", things, most).help(std::string(help));
}

}  // namespace umber::spirv
