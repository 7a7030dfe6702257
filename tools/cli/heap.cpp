#include "tools/cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <bit>
#include <climits>
#include <cstdint>
#include <cstdlib>

namespace umber::cli {
namespace {

bool is_limited(int resource) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

uintptr_t heap_end() { return std::bit_cast<uintptr_t>(::sbrk(0)); }

}  // namespace

void prefer_huge_pages() {
#ifdef __GLIBC__
    constexpr int kReservedBytes = 1 << 30;
    constexpr int kUsualPad = 128 << 10;
    constexpr uintptr_t kHugePage = 2 << 20;
    // What is reserved counts against these, even if it is never touched.
    if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA)) return;

    // Advice only holds for addresses that the heap has already, so it is made to grow once and for all.
    const uintptr_t first_huge_page = (heap_end() + kHugePage / 2 + kHugePage - 1) / kHugePage * kHugePage;
    ::mallopt(M_MMAP_MAX, 0);
    ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
    ::mallopt(M_TOP_PAD, kReservedBytes);
    void* volatile more_than_is_free = std::malloc(size_t{2} * kUsualPad);
    std::free(more_than_is_free);
    ::mallopt(M_TOP_PAD, kUsualPad);
    if (heap_end() > first_huge_page) {
        ::madvise(std::bit_cast<void*>(first_huge_page), heap_end() - first_huge_page, MADV_HUGEPAGE);
    }
#endif
}

}  // namespace umber::cli
