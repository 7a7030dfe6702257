// Runs a command, and prints its seconds and its peak resident memory in kibibytes.
//
// A process's peak starts at that of the one that spawned it, so the benchmark, which is large, needs this go-between.
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "tools/bench/timing.h"

int main(int argc, char** argv) {
    if (argc < 2) {
        std::fputs("usage: umber_peak_memory COMMAND [ARGUMENT...]\n", stderr);
        return 2;
    }
    int status = -1;
    rusage usage{};
    const double time = umber::bench::seconds([&] {
        pid_t child = 0;
        if (posix_spawnp(&child, argv[1], nullptr, nullptr, argv + 1, environ) == 0) wait4(child, &status, 0, &usage);
    });
    if (status != 0) {
        std::fprintf(stderr, "error: %s is missing or failed\n", argv[1]);
        return 1;
    }
    std::printf("%.9f %ld\n", time, usage.ru_maxrss);
}
