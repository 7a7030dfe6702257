// Checks the standard library, and writes the resulting data structure as assembly. The linker then relocates it, so a
// compiler starts with nothing to parse, and the processor sees to it that no compilation changes the library.
//
// It is built twice, at two addresses. A word that moved with the heap is a pointer, a byte that stayed is data, and
// any other byte is padding. So the front end's types need no code for this, and obey only two rules: whatever the
// library points at comes from `new`, and no table is hashed or ordered by address.
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "frontend/standard_library.h"
#include "stdlib/snapshot/recorded_heap.h"

namespace umber::snapshot {
namespace {

using Word = uint64_t;
static_assert(sizeof(Word) == sizeof(void*));

Word word_at(const Recording& recording, size_t offset) {
    Word word = 0;
    std::memcpy(&word, &recording.bytes[offset], sizeof(word));
    return word;
}

Word common_bytes(Word first, Word second) {
    for (Word byte = 0xff; byte != 0; byte <<= 8) {
        if (((first ^ second) & byte) != 0) first &= ~byte;
    }
    return first;
}

std::string to_assembly(const Recording& first, const Recording& second) {
    if (first.bytes.size() != second.bytes.size() || first.root != second.root)
        throw InternalError("two checks of the standard library allocated differently\n");
    std::string text = format(
        ".section .note.GNU-stack,\"\",%progbits\n"
        ".section .data.rel.ro,\"aw\"\n"
        ".balign {0}\n"
        ".globl {1}\n.hidden {1}\n.set {1}, .Lheap+{2}\n"
        ".Lheap:\n",
        kAlignment, "umber_standard_library", first.root);
    size_t zeros = 0;
    for (size_t at = 0; at < first.bytes.size(); at += sizeof(Word)) {
        const Word one = word_at(first, at), other = word_at(second, at);
        const Word target = one - first.address();
        const bool is_pointer = target <= first.bytes.size() && target == other - second.address();
        if (!is_pointer && common_bytes(one, other) == 0) {
            zeros += sizeof(Word);
            continue;
        }
        if (zeros != 0) text += format(".zero {}\n", std::exchange(zeros, 0));
        text += is_pointer ? format(".quad .Lheap+{}\n", target) : format(".quad {}\n", common_bytes(one, other));
    }
    return text + format(".zero {}\n", zeros + sizeof(Word));
}

std::string snapshot_of(const std::string& folder) {
    const frontend::ReadFile read_file = [&](const std::string& path) -> std::optional<std::string> {
        const std::ifstream file(folder + path.substr(path.find('/')), std::ios::binary);
        if (!file) return std::nullopt;
        return (std::ostringstream() << file.rdbuf()).str();
    };
    const auto [first, second] = record_twice([&] { return frontend::check_standard_library(read_file).release(); });
    return to_assembly(first, second);
}

}  // namespace
}  // namespace umber::snapshot

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: umber_snapshot STDLIB_FOLDER OUTPUT.s\n", stderr);
        return 2;
    }
    try {
        const std::string assembly = umber::snapshot::snapshot_of(argv[1]);
        if (std::ofstream(argv[2]) << assembly << std::flush) return 0;
        std::perror(argv[2]);
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
    }
    return 1;
}
