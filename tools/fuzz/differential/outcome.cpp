#include "tools/fuzz/differential/outcome.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "ir/support/format.h"

namespace umber::fuzz {

std::string hash_of(std::string_view bytes) { return format("{:016x}", XXH64(bytes.data(), bytes.size(), 0)); }

}  // namespace umber::fuzz
