#include "backends/spirv/words.h"

namespace umber::spirv {

void Words::grow(size_t needed) {
    constexpr size_t kLeastCapacity = 240;
    capacity_ = std::max({needed, 2 * capacity_, kLeastCapacity});
    std::unique_ptr<Word[]> larger = std::make_unique_for_overwrite<Word[]>(capacity_);
    std::copy_n(words_.get(), size_, larger.get());
    words_ = std::move(larger);
}

}  // namespace umber::spirv
