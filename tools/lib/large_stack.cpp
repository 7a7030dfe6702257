#include "tools/lib/large_stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>
#include <exception>
#include <new>

namespace umber {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitized = true;
#elif defined(__has_feature)
constexpr bool kIsSanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool kIsSanitized = false;
#endif

constexpr size_t kGuardBytes = size_t{1} << 20;

struct Task {
    const std::function<void()>& work;
    std::exception_ptr failure;

    void run() noexcept {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
    }
};

void* map_stack() {
    constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void* stack = ::mmap(nullptr, LargeStacks::kBytes, PROT_READ | PROT_WRITE, kFlags, -1, 0);
    if (stack == MAP_FAILED) throw std::bad_alloc();
    ::mprotect(stack, kGuardBytes, PROT_NONE);
    return stack;
}

void unmap_stack(void* stack) {
    if (stack != nullptr) ::munmap(stack, LargeStacks::kBytes);
}

/// `makecontext` passes only ints, so the task's address comes in halves.
void start_task(uint32_t high, uint32_t low) {
    reinterpret_cast<Task*>(uint64_t{high} << 32 | low)->run();  // NOLINT(performance-no-int-to-ptr)
}

/// Far cheaper than starting a thread, and it keeps the caller's allocator arena warm.
void run_on_stack(Task& task, void* stack) {
    ucontext_t caller;
    ucontext_t callee;
    ::getcontext(&callee);
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = LargeStacks::kBytes;
    callee.uc_link = &caller;
    const auto address = reinterpret_cast<uint64_t>(&task);
    ::makecontext(&callee, reinterpret_cast<void (*)()>(start_task), 2, static_cast<uint32_t>(address >> 32),
                  static_cast<uint32_t>(address));
    ::swapcontext(&caller, &callee);
}

/// The sanitizers cannot follow a switch of stacks. Their frames are larger, too.
void run_on_thread(Task& task) {
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, 4 * LargeStacks::kBytes);
    const auto start = [](void* argument) -> void* {
        static_cast<Task*>(argument)->run();
        return nullptr;
    };
    pthread_t thread{};
    const int error = ::pthread_create(&thread, &attributes, start, &task);
    ::pthread_attr_destroy(&attributes);
    if (error != 0) throw std::bad_alloc();
    ::pthread_join(thread, nullptr);
}

}  // namespace

LargeStacks::~LargeStacks() { unmap_stack(spare_); }

void LargeStacks::run(const std::function<void()>& work) {
    Task task{work};
    if (kIsSanitized) {
        run_on_thread(task);
    } else {
        void* stack = spare_.exchange(nullptr);
        if (stack == nullptr) stack = map_stack();
        run_on_stack(task, stack);
        unmap_stack(spare_.exchange(stack));
    }
    if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace umber
