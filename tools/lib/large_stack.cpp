#include "tools/lib/large_stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cfenv>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <new>
#include <utility>

// Null unless the program has that sanitizer, which it may have although this library was built without.
extern "C" [[gnu::weak]] void part_of_address_sanitizer() __asm__("__asan_describe_address");
extern "C" [[gnu::weak]] void part_of_thread_sanitizer() __asm__("__tsan_acquire");

namespace umber {
namespace {

bool is_sanitized() { return part_of_address_sanitizer != nullptr || part_of_thread_sanitizer != nullptr; }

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
    void pass_on_failure() const {
        if (failure) std::rethrow_exception(failure);
    }
};

/// A task on a large stack and the caller that waits for it, which take turns to run.
class Excursion {
public:
    explicit Excursion(Task& task) : task_(task) {}
    virtual ~Excursion() = default;

    void call_back(Task& errand) {
        errand_ = &errand;
        yield_to_caller();
    }

    /// The one whose task this thread is running. `call_back` is reached through code that knows nothing of stacks.
    static inline thread_local Excursion* current = nullptr;

protected:
    /// The caller's side: returns when the task has.
    void serve() {
        Excursion* const outer = current;
        while (true) {
            yield_to_task();
            current = nullptr;
            if (errand_ == nullptr) break;
            std::exchange(errand_, nullptr)->run();
        }
        current = outer;
    }

    /// The task's side. A host may flush denormals, round another way or trap, and constants must fold the same. It
    /// keeps its own settings, since each context and each thread has them apart.
    void run_task() {
        std::fesetenv(FE_DFL_ENV);
        task_.run();
    }

    virtual void yield_to_task() = 0;
    virtual void yield_to_caller() = 0;

private:
    Task& task_;
    Task* errand_ = nullptr;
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

/// Far cheaper than starting a thread, and it keeps the caller's allocator arena warm.
class StackSwitch final : public Excursion {
public:
    using Excursion::Excursion;

    void run(void* stack) {
        ::getcontext(&callee_);
        callee_.uc_stack.ss_sp = stack;
        callee_.uc_stack.ss_size = LargeStacks::kBytes;
        callee_.uc_link = &caller_;
        ::makecontext(&callee_, start, 0);
        serve();
    }

private:
    static void start() { static_cast<StackSwitch*>(current)->run_task(); }

    void yield_to_task() override {
        current = this;
        ::swapcontext(&caller_, &callee_);
    }
    void yield_to_caller() override { ::swapcontext(&callee_, &caller_); }

    ucontext_t caller_{};
    ucontext_t callee_{};
};

/// The sanitizers cannot follow a switch of stacks. Their frames are larger, too.
class HelperThread final : public Excursion {
public:
    using Excursion::Excursion;

    void run() {
        pthread_attr_t attributes;
        ::pthread_attr_init(&attributes);
        ::pthread_attr_setstacksize(&attributes, 4 * LargeStacks::kBytes);
        pthread_t thread{};
        const int error = ::pthread_create(&thread, &attributes, start, this);
        ::pthread_attr_destroy(&attributes);
        if (error != 0) throw std::bad_alloc();
        serve();
        ::pthread_join(thread, nullptr);
    }

private:
    enum class Turn : uint8_t { Caller, Task };

    static void* start(void* argument) {
        auto* self = static_cast<HelperThread*>(argument);
        current = self;
        self->await(Turn::Task);
        self->run_task();
        self->pass(Turn::Caller);
        return nullptr;
    }

    void yield_to_task() override {
        pass(Turn::Task);
        await(Turn::Caller);
    }
    void yield_to_caller() override {
        pass(Turn::Caller);
        await(Turn::Task);
    }

    void pass(Turn turn) {
        const std::lock_guard lock(mutex_);
        turn_ = turn;
        turn_changed_.notify_one();
    }
    void await(Turn turn) {
        std::unique_lock lock(mutex_);
        turn_changed_.wait(lock, [&] { return turn_ == turn; });
    }

    std::mutex mutex_;
    std::condition_variable turn_changed_;
    Turn turn_ = Turn::Caller;
};

}  // namespace

LargeStacks::~LargeStacks() {
    for (const std::atomic<void*>& spare : spares_) unmap_stack(spare);
}

void* LargeStacks::take() {
    for (std::atomic<void*>& spare : spares_) {
        if (void* stack = spare.load() != nullptr ? spare.exchange(nullptr) : nullptr) return stack;
    }
    return map_stack();
}

void LargeStacks::keep(void* stack) {
    for (std::atomic<void*>& spare : spares_) {
        void* none = nullptr;
        if (spare.compare_exchange_strong(none, stack)) return;
    }
    unmap_stack(stack);
}

void LargeStacks::run(const std::function<void()>& work) {
    Task task{work};
    if (is_sanitized()) {
        HelperThread(task).run();
    } else {
        void* stack = take();
        StackSwitch(task).run(stack);
        keep(stack);
    }
    task.pass_on_failure();
}

void LargeStacks::call_back(const std::function<void()>& work) {
    if (Excursion::current == nullptr) return work();
    Task errand{work};
    Excursion::current->call_back(errand);
    errand.pass_on_failure();
}

}  // namespace umber
