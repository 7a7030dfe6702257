// Checks the standard library, and writes the resulting data structure as read-only data in assembly. So a compiler
// starts with nothing to parse, and the processor sees to it that no compilation changes the library.
//
// It is built twice, at two addresses. A word that moved with the heap is a pointer, a byte that stayed is data, and
// any other byte is padding. So the front end's types need no code for this, and obey only three rules: whatever the
// library points at comes from `new`, is aligned to eight bytes at most, and is not hashed or ordered by address.
#include <cstdio>
#include <fstream>
#include <sstream>

#include "frontend/standard_library.h"
#include "stdlib/image.h"
#include "stdlib/snapshot/compact.h"

namespace umber::snapshot {
namespace {

std::string to_assembly(Image image) {
    constexpr size_t kWordsInPage = stdlib::kImageAlignment / sizeof(uint64_t);
    const size_t count = (image.words.size() + kWordsInPage - 1) / kWordsInPage * kWordsInPage;
    image.words.resize(count + count / 64);
    for (size_t i = 0; i < image.is_pointer.size(); ++i) {
        if (!image.is_pointer[i]) continue;
        image.words[i] += stdlib::kImageAddress;
        image.words[count + i / 64] |= uint64_t{1} << (i % 64);
    }
    std::string text = format(
        ".section .note.GNU-stack,\"\",%progbits\n"
        ".section .rodata.umber_stdlib,\"a\"\n"
        ".balign 8\n.globl {0}\n.hidden {0}\n{0}:\n.quad {1},{2}\n"
        ".balign {3}\n.globl {4}\n.hidden {4}\n{4}:",
        "umber_stdlib_header", count, image.root, stdlib::kImageAlignment, "umber_stdlib_image");
    for (size_t i = 0; i < image.words.size(); ++i) {
        text += i % 16 == 0 ? "\n.quad " : ",";
        text += std::to_string(image.words[i]);
    }
    return text + '\n';
}

std::string snapshot_of(const std::string& folder) {
    const frontend::ReadFile read_file = [&](const std::string& path) -> std::optional<std::string> {
        const std::ifstream file(folder + path.substr(path.find('/')), std::ios::binary);
        if (!file) return std::nullopt;
        return (std::ostringstream() << file.rdbuf()).str();
    };
    const auto [first, second] = record_twice([&] { return frontend::check_standard_library(read_file).release(); });
    return to_assembly(compact(first, second));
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
