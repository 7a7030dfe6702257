// What the library takes from its host: memory, stack, addresses and floating-point modes.
#include <gmock/gmock.h>
#include <pthread.h>
#include <sys/mman.h>

#include <atomic>
#include <bit>
#include <cfenv>
#include <fstream>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "stdlib/image.h"
#include "tests/api/library.h"

// The sanitizers have a `new` of their own, and find leaks by themselves.
#ifndef UMBER_SANITIZE
namespace {

std::atomic<int64_t> live_blocks = 0;
/// Counts down, and the allocation that finds 0 fails.
std::atomic<int64_t> allocations_left = -1;
std::atomic<bool> fails_for_good = false;

}  // namespace

void* operator new(size_t size) {
    if (allocations_left == 0) {
        if (!fails_for_good) --allocations_left;
        throw std::bad_alloc();
    }
    if (allocations_left > 0) --allocations_left;
    void* block = std::malloc(std::max<size_t>(size, 1));
    if (block == nullptr) throw std::bad_alloc();
    ++live_blocks;
    return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    if (block != nullptr) --live_blocks;
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
#endif

namespace api_test {
namespace {

constexpr std::string_view kTiny = "#[option] const N: u32 = 1; #[compute(1)] fn k(out: &mut u32) { *out = N; }";

#ifndef UMBER_SANITIZE
size_t mapped_pages() {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages;
}

TEST(Resources, MemoryStaysFlatOverTenThousandCompilations) {
    const umber::Compiler compiler;
    const umber::Module module = compiler.load_text("a.umb", kTiny);
    const auto compile = [&](unsigned count) {
        for (unsigned i = 0; i < count; ++i) {
            const umber::Options options = umber::Options().define("N", i % 10 == 9 ? "oops" : std::to_string(i));
            const umber::Result result = i % 100 == 0 ? umber::Compiler().load_text("a.umb", kTiny).instantiate(options)
                                         : i % 3 == 0 ? compiler.compile_text("a.umb", kTiny, options)
                                                      : module.instantiate(options);
            ASSERT_EQ(static_cast<bool>(result), i % 10 != 9);
        }
    };
    compile(200);
    const size_t pages = mapped_pages();
    const int64_t blocks = live_blocks;
    compile(10'000);
    EXPECT_EQ(live_blocks - blocks, 0);
    EXPECT_LE(mapped_pages(), pages + 64);
}

/// A whole life of every handle.
UmberStatus use_everything(UmberDocument last) {
    UmberCompiler* compiler = nullptr;
    UmberOptions* options = nullptr;
    UmberModule* module = nullptr;
    UmberResult* result = nullptr;
    const char* text = nullptr;
    const auto read = [](void*, const char*, UmberFile* file) {
        return umber_file_set_text(file, kTiny.data(), kTiny.size());
    };
    UmberStatus status = umber_compiler_create(&compiler);
    if (status == UMBER_SUCCESS) status = umber_options_create(&options);
    if (status == UMBER_SUCCESS) status = umber_options_set_read_file(options, read, nullptr);
    if (status == UMBER_SUCCESS) status = umber_module_load_file(compiler, "a.umb", options, &module, nullptr);
    if (status == UMBER_SUCCESS) status = umber_options_define(options, "N", "2");
    if (status == UMBER_SUCCESS) status = umber_module_instantiate(module, options, &result);
    if (status == UMBER_SUCCESS) status = umber_result_document(result, UMBER_DOCUMENT_HOST_CPP, &text, nullptr);
    if (status == UMBER_SUCCESS) status = umber_result_document(result, last, &text, nullptr);
    umber_result_destroy(result);
    umber_module_destroy(module);
    umber_options_destroy(options);
    umber_compiler_destroy(compiler);
    return status;
}

int64_t allocations_for(UmberDocument last) {
    allocations_left = INT64_MAX;
    const UmberStatus status = use_everything(last);
    const int64_t count = INT64_MAX - allocations_left.exchange(-1);
    EXPECT_EQ(status, UMBER_SUCCESS);
    return count;
}

TEST(Resources, AnyAllocationMayFail) {
    const int64_t before_json = allocations_for(UMBER_DOCUMENT_HOST_CPP);
    const int64_t count = allocations_for(UMBER_DOCUMENT_REFLECTION);
    int64_t failures = 0;
    for (int64_t allowed = 0; allowed < count; ++allowed) {
        const int64_t blocks = live_blocks;
        fails_for_good = allowed % 2 == 0;
        allocations_left = allowed;
        const UmberStatus status = use_everything(UMBER_DOCUMENT_REFLECTION);
        allocations_left = -1;
        // Before 3.11.3, nlohmann's constructors lose a value that they cannot finish.
        ASSERT_TRUE(live_blocks == blocks || allowed >= before_json) << allowed;
        // Some, such as a stable sort's, can be done without.
        ASSERT_THAT(status, testing::AnyOf(UMBER_ERROR_OUT_OF_MEMORY, UMBER_SUCCESS)) << allowed;
        failures += status != UMBER_SUCCESS ? 1 : 0;
    }
    EXPECT_GT(failures, count * 9 / 10);
}
#endif

std::string repeated(std::string_view text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) result += text;
    return result;
}

/// Near the limits of expressions, control flow, types, constants, macros and modules at once.
std::string deep_source() {
    std::string text = "struct S0 { x: u32 } const C0: S0 = S0 { x: 1 };\n";
    for (int i = 1; i <= 200; ++i) {
        const std::string own = std::to_string(i), inner = std::to_string(i - 1);
        text.append("struct S").append(own).append(" { x: S").append(inner).append(" } const C").append(own);
        text.append(": S").append(own).append(" = S").append(own).append(" { x: C").append(inner).append(" };\n");
    }
    text += "macro_rules! nest { (" + repeated("$(", 100) + "$x:tt" + repeated(");+", 100) + ") => {}; }\n";
    text += repeated("mod m {", 200) + repeated("}", 200);
    return text + "#[compute(1)] fn k(o: &mut [u32], s: &S200) {" + repeated("if o[0] > o[1] { o[2] += 1;", 200) +
           "o[1] = s" + repeated(".x", 201) + repeated(" + o[3]", 1000) + ";" + repeated("}", 200) + "}";
}

void* use_deep_input(void* /*argument*/) {
    const umber::Compiler compiler;
    const umber::Module module = compiler.load_text("deep.umb", deep_source());
    const umber::Result result = module.instantiate(umber::Options().flag(UMBER_FLAG_OPTIMIZE, false));
    EXPECT_TRUE(result) << module.report().log().substr(0, 500) << result.log().substr(0, 500);
    EXPECT_FALSE(result.reflection().empty() || result.host_cpp().empty() || result.host_rust().empty());
    const std::string too_deep = "fn f() -> u32 { " + repeated("-", 100'000) + "1 }";
    EXPECT_EQ(compiler.compile_text("a.umb", too_deep).status(), UMBER_ERROR_PROGRAM);
    EXPECT_EQ(module.instantiate(umber::Options().snippet("a", too_deep)).status(), UMBER_ERROR_PROGRAM);
    return nullptr;
}

TEST(Resources, DeepInputNeedsLittleOfTheHostsStack) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    // A quarter of what the manual promises, to leave the host the rest.
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &attributes, use_deep_input, nullptr), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

TEST(Resources, TheHostsFloatingPointModesChangeNothingAndAreKept) {
    int rounding_in_callback = 0;
    const auto compile = [&] {
        const auto tell = [&](std::string_view, double) { rounding_in_callback = std::fegetround(); };
        return umber::Compiler().compile_text("a.umb", R"(
            const FOLDED: [f32; 3] = [1e-20 * 1e-20 * 1e20, 1.0 / 3.0, 1e30 * 1e30];
            #[compute(1)] fn k(out: &mut [f32; 3]) { *out = FOLDED; })",
                                              umber::Options().on_pass_time(tell));
    };
    const umber::Result plain = compile();
    std::fesetround(FE_TOWARDZERO);
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_OVERFLOW);
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    const umber::Result result = compile();
    const int rounding = std::fegetround();
    const int raised = std::fetestexcept(FE_OVERFLOW | FE_UNDERFLOW);
    std::fesetenv(FE_DFL_ENV);
    EXPECT_TRUE(result && result.bytes() == plain.bytes()) << result.log();
    EXPECT_EQ(rounding, FE_TOWARDZERO);
    EXPECT_EQ(rounding_in_callback, FE_TOWARDZERO);
    EXPECT_EQ(raised, 0);
}

[[noreturn]] void compile_with_the_address_taken() {
    void* const wanted = std::bit_cast<void*>(umber::stdlib::kImageAddress);
    const bool is_taken = mmap(wanted, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == wanted;
    std::_Exit(is_taken && umber::Compiler().compile_file("main.umb", variant(4)) ? 0 : 1);
}

TEST(Resources, TheStandardLibraryMovesIfItsAddressIsTaken) {
    // This style starts a new process, in which nothing has been compiled.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(compile_with_the_address_taken(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace api_test
