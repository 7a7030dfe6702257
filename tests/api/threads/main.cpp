// Eight threads share one compiler, one module, the options and a result, and must get what one thread gets.
#include <atomic>
#include <cstdio>
#include <set>
#include <thread>
#include <vector>

#include "tests/api/library.h"

namespace {

constexpr unsigned kThreads = 8;

std::string everything_in(const umber::Result& result) {
    std::string text = std::string(result.bytes()) + std::string(result.log()) + std::string(result.reflection());
    for (const umber::Dependency& dependency : result.dependencies()) text += dependency.path;
    return text;
}

}  // namespace

int main() {
    using namespace api_test;
    std::vector<umber::Options> variants;
    variants.reserve(kVariantCount + 1);
    for (unsigned i = 0; i < kVariantCount; ++i) variants.push_back(variant(i));
    // Its message points into a file that all threads share.
    variants.push_back(reading(kLibrary).entry("fold<Row, 2>"));

    std::vector<std::string> compiled;
    std::vector<std::string> instantiated;
    {
        const umber::Compiler alone;
        const umber::Module module = alone.load_file("main.umb", reading(kLibrary));
        for (const umber::Options& options : variants) {
            const umber::Result result = module.instantiate(options);
            if (static_cast<bool>(result) != (&options != &variants.back())) {
                std::fprintf(stderr, "variant %zu went wrong\n%s%s", compiled.size(), module.report().log().data(),
                             result.log().data());
                return 1;
            }
            instantiated.push_back(everything_in(result));
            compiled.push_back(everything_in(alone.compile_file("main.umb", options)));
        }
    }

    const umber::Compiler compiler;
    const umber::Module module = compiler.load_file("main.umb", reading(kLibrary));
    const umber::Result shared = module.instantiate(variants[0]);
    std::atomic<unsigned> mismatches = 0;
    std::vector<std::thread> threads;
    threads.reserve(kThreads);
    for (unsigned thread = 0; thread < kThreads; ++thread) {
        threads.emplace_back([&, thread] {
            if (everything_in(shared) != instantiated[0]) ++mismatches;
            // Pairs of threads go in step, and each pair starts elsewhere.
            for (size_t step = 0; step < variants.size(); ++step) {
                const size_t at = (step + size_t{thread} / 2 * 7) % variants.size();
                if (everything_in(module.instantiate(variants[at])) != instantiated[at]) ++mismatches;
                if (step % 4 != 0) continue;
                if (everything_in(compiler.compile_file("main.umb", variants[at])) != compiled[at]) ++mismatches;
            }
        });
    }
    for (std::thread& thread : threads) thread.join();

    const size_t distinct = std::set(instantiated.begin(), instantiated.end()).size();
    std::printf("%u mismatches among %zu distinct results\n", mismatches.load(), distinct);
    return mismatches == 0 && distinct == variants.size() ? 0 : 1;
}
