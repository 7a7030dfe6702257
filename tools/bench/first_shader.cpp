// A host that only makes a compiler and builds one small shader. It prints the seconds and page faults that this took.
#include <sys/resource.h>
#include <umber/umber.h>

#include <chrono>
#include <cstdio>
#include <string_view>

namespace {

constexpr std::string_view kFirstShader = R"(
struct Params { gain: f32, floor: f32 }

#[compute(64)]
fn scale(#[global_id] id: uvec3, values: &mut [f32], params: Push<Params>) {
    if id.x < values.len() { values[id.x] = (values[id.x] * params.gain).max(params.floor); }
}
)";

long page_faults() {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

}  // namespace

int main() {
    const long faults_before = page_faults();
    const auto start = std::chrono::steady_clock::now();
    UmberCompiler* compiler = nullptr;
    UmberResult* result = nullptr;
    umber_compiler_create(&compiler);
    const UmberStatus status =
        umber_compile_text(compiler, "scale.umb", kFirstShader.data(), kFirstShader.size(), nullptr, &result);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::printf("%.9f %ld %ld\n", time.count(), page_faults() - faults_before, faults_before);
    umber_result_destroy(result);
    umber_compiler_destroy(compiler);
    return status;
}
