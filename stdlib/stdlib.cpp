// The image is full of pointers. Left to the dynamic linker, they would make every process that has the library copy
// all of it at start-up. So it is stored as plain bytes that are right at one address, and its pages are mapped there.
#include "stdlib/stdlib.h"

#include <sys/mman.h>

#include <bit>
#include <cstring>
#include <new>

#include "stdlib/image.h"

// The assembly file that `snapshot/` writes defines these.
extern "C" const umber::stdlib::ImageHeader umber_stdlib_header;
extern "C" const uint64_t umber_stdlib_image[];

namespace umber::stdlib {
namespace {

void* reserve(size_t bytes, int protection) {
    void* pages = ::mmap(std::bit_cast<void*>(kImageAddress), bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return pages;
}

/// Shares the pages with the program's file, so those that are never read cost nothing. Null if the address is taken,
/// or the system cannot do it, as Linux could not before 5.13.
const uint64_t* map_in_place(size_t bytes) {
#ifdef MREMAP_DONTUNMAP
    void* const pages = reserve(bytes, PROT_NONE);
    constexpr int kFlags = MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP;
    if (std::bit_cast<uintptr_t>(pages) == kImageAddress &&
        ::mremap(const_cast<uint64_t*>(umber_stdlib_image), bytes, bytes, kFlags, pages) == pages) {
        return static_cast<const uint64_t*>(pages);
    }
    ::munmap(pages, bytes);
#endif
    return nullptr;
}

const uint64_t* copy_and_relocate(size_t bytes) {
    auto* const words = static_cast<uint64_t*>(reserve(bytes, PROT_READ | PROT_WRITE));
    std::memcpy(words, umber_stdlib_image, bytes);
    const uint64_t shift = std::bit_cast<uintptr_t>(words) - kImageAddress;
    const uint64_t* const is_pointer = umber_stdlib_image + umber_stdlib_header.words;
    for (size_t first = 0; shift != 0 && first < umber_stdlib_header.words; first += 64) {
        for (uint64_t bits = is_pointer[first / 64]; bits != 0; bits &= bits - 1) {
            words[first + static_cast<size_t>(std::countr_zero(bits))] += shift;
        }
    }
    ::mprotect(words, bytes, PROT_READ);
    return words;
}

const uint64_t* load_image() {
    const size_t bytes = umber_stdlib_header.words * sizeof(uint64_t);
    const uint64_t* const words = map_in_place(bytes);
    return words != nullptr ? words : copy_and_relocate(bytes);
}

}  // namespace

const frontend::StandardLibrary& standard_library() {
    // It stays mapped, like the program's other constants: a thread may still be compiling while the process exits.
    static const uint64_t* const image = load_image();
    return *reinterpret_cast<const frontend::StandardLibrary*>(image + umber_stdlib_header.root);
}

}  // namespace umber::stdlib
