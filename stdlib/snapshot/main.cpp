// Checks the standard library, and writes the resulting data structure as read-only data in assembly. So a compiler
// starts with nothing to parse, and the processor sees to it that no compilation changes the library.
//
// It is built twice, at two addresses. A word that moved with the heap is a pointer, a byte that stayed is data, and
// any other byte is padding. So the front end's types need no code for this, and obey only three rules: whatever the
// library points at comes from `new`, is aligned to eight bytes at most, and is not hashed or ordered by address.
//
// A process pays for each part of the file that it touches. So sample programs are compiled against the structure, and
// the objects that they read go first.
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <sstream>

#include "frontend/standard_library.h"
#include "stdlib/image.h"
#include "stdlib/snapshot/count_readers.h"

namespace umber::snapshot {
namespace {

std::optional<std::string> read_source(const std::string& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) return std::nullopt;
    return (std::ostringstream() << file.rdbuf()).str();
}

ObjectGraph check_library(const std::string& folder) {
    const frontend::ReadFile read_file = [&](const std::string& path) {
        return read_source(folder + path.substr(path.find('/')));
    };
    const auto [first, second] = record_twice([&] { return frontend::check_standard_library(read_file).release(); });
    return find_objects(first, second);
}

std::vector<size_t> most_read_first(const ObjectGraph& graph, std::span<char*> samples) {
    std::vector<Reader> readers;
    for (const char* sample : samples) {
        readers.emplace_back([sample](const void* root) {
            const auto& library = *static_cast<const frontend::StandardLibrary*>(root);
            SourceMap sources = frontend::sources_extending(library);
            Diagnostics unheard;
            frontend::compile(library, {.packages = {{.root_path = sample}}, .read_file = read_source}, sources,
                              unheard);
        });
    }
    const std::vector<uint32_t> counts = count_readers(graph, readers);
    std::vector<size_t> order(graph.size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::ranges::stable_sort(order, std::greater(), [&](size_t object) { return counts[object]; });
    return order;
}

struct Image {
    std::vector<uint64_t> words;  ///< As `image.h` describes them.
    stdlib::ImageHeader header;
};

Image lay_out(const ObjectGraph& graph, const std::vector<size_t>& order) {
    std::vector<uintptr_t> addresses(graph.size());
    size_t count = 0;
    for (const size_t object : order) {
        addresses[object] = stdlib::kImageAddress + count * sizeof(uint64_t);
        count += graph[object].size();
    }
    constexpr size_t kWordsInPage = stdlib::kImageAlignment / sizeof(uint64_t);
    count = (count + kWordsInPage - 1) / kWordsInPage * kWordsInPage;

    const auto first_word = [&](size_t object) {
        return (addresses[object] - stdlib::kImageAddress) / sizeof(uint64_t);
    };
    Image image{std::vector<uint64_t>(count + count / 64), {.words = count, .root = first_word(0)}};
    for (size_t object = 0; object < graph.size(); ++object) {
        size_t at = first_word(object);
        write_object(graph[object], addresses, image.words.data() + at);
        for (const Word& word : graph[object]) {
            if (word.is_pointer()) image.words[count + at / 64] |= uint64_t{1} << (at % 64);
            ++at;
        }
    }
    return image;
}

std::string to_assembly(const Image& image) {
    std::string text = format(
        ".section .note.GNU-stack,\"\",%progbits\n"
        ".section .rodata.umber_stdlib,\"a\"\n"
        ".balign 8\n.globl {0}\n.hidden {0}\n{0}:\n.quad {1},{2}\n"
        ".balign {3}\n.globl {4}\n.hidden {4}\n{4}:",
        "umber_stdlib_header", image.header.words, image.header.root, stdlib::kImageAlignment, "umber_stdlib_image");
    for (size_t i = 0; i < image.words.size(); ++i) {
        text += i % 16 == 0 ? "\n.quad " : ",";
        text += std::to_string(image.words[i]);
    }
    return text + '\n';
}

std::string snapshot_of(const std::string& folder, std::span<char*> samples) {
    const ObjectGraph graph = check_library(folder);
    return to_assembly(lay_out(graph, most_read_first(graph, samples)));
}

}  // namespace
}  // namespace umber::snapshot

int main(int argc, char** argv) {
    if (argc < 3) {
        std::fputs("usage: umber_snapshot STDLIB_FOLDER OUTPUT.s [SAMPLE.umb...]\n", stderr);
        return 2;
    }
    try {
        const std::string assembly = umber::snapshot::snapshot_of(argv[1], {argv + 3, argv + argc});
        if (std::ofstream(argv[2]) << assembly << std::flush) return 0;
        std::perror(argv[2]);
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
    }
    return 1;
}
