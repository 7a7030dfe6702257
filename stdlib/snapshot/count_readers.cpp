// Each object gets pages of its own, which start out forbidden. The fault of the first access notes the object and
// fills them in.
#include "stdlib/snapshot/count_readers.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <new>

namespace umber::snapshot {
namespace {

class Mapping {
public:
    Mapping(size_t bytes, int protection, int sharing)
        : bytes_(bytes), start_(::mmap(nullptr, bytes, protection, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
        if (start_ == MAP_FAILED) throw std::bad_alloc();
    }
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping() { ::munmap(start_, bytes_); }

    void* start() const { return start_; }

private:
    size_t bytes_;
    void* start_;
};

struct Watch {
    const ObjectGraph& graph;
    std::vector<uintptr_t> addresses;  ///< Of each object, and then of the end.
    uint32_t* counts;                  ///< Shared with the parent process.
};

const Watch* current_watch = nullptr;

void reveal_object(int /*signal*/, siginfo_t* fault, void* /*context*/) {
    const auto& [graph, addresses, counts] = *current_watch;
    const auto next = std::ranges::upper_bound(addresses, std::bit_cast<uintptr_t>(fault->si_addr));
    if (next == addresses.begin() || next == addresses.end()) ::_exit(1);
    const auto object = static_cast<size_t>(next - addresses.begin()) - 1;
    auto* const words = std::bit_cast<uint64_t*>(addresses[object]);
    if (::mprotect(words, *next - addresses[object], PROT_READ | PROT_WRITE) != 0) ::_exit(1);
    write_object(graph[object], addresses, words);
    ++counts[object];
}

[[noreturn]] void read_watched(const Watch& watch, const Reader& reader) noexcept {
    current_watch = &watch;
    struct sigaction action {};
    action.sa_sigaction = reveal_object;
    action.sa_flags = SA_SIGINFO;
    ::sigaction(SIGSEGV, &action, nullptr);
    reader(std::bit_cast<const void*>(watch.addresses.front()));
    ::_exit(0);
}

}  // namespace

std::vector<uint32_t> count_readers(const ObjectGraph& graph, const std::vector<Reader>& readers) {
    const auto page = static_cast<size_t>(::sysconf(_SC_PAGESIZE));
    std::vector<uintptr_t> addresses{0};
    for (const Object& object : graph) {
        addresses.push_back(addresses.back() + (object.size() * sizeof(uint64_t) / page + 1) * page);
    }
    const Mapping objects(addresses.back(), PROT_NONE, MAP_PRIVATE);
    for (uintptr_t& address : addresses) address += std::bit_cast<uintptr_t>(objects.start());

    const Mapping counts(graph.size() * sizeof(uint32_t), PROT_READ | PROT_WRITE, MAP_SHARED);
    const Watch watch{graph, std::move(addresses), static_cast<uint32_t*>(counts.start())};
    for (const Reader& reader : readers) {
        const pid_t child = ::fork();
        if (child == 0) read_watched(watch, reader);
        if (child > 0) ::waitpid(child, nullptr, 0);
    }
    return {watch.counts, watch.counts + graph.size()};
}

}  // namespace umber::snapshot
