// The front end recurses as deeply as its documented limits allow, which is more than a host's thread can be assumed
// to hold. Only the pages that get used cost anything.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>

namespace umber {

class LargeStacks {
public:
    static constexpr size_t kBytes = size_t{256} << 20;

    ~LargeStacks();

    /// Calls `work` on a stack of `kBytes`, in the default floating-point environment, and passes on what it throws.
    /// Any number of threads may call this at once.
    void run(const std::function<void()>& work);

    /// Within `run`, calls `work` back on the stack and thread that called that, where the host's code expects to be.
    /// Elsewhere it just calls it. Passes on what it throws.
    static void call_back(const std::function<void()>& work);

private:
    void* take();
    void keep(void* stack);

    /// Stacks that have been used, so that a warm compiler maps no memory and takes no page faults.
    std::array<std::atomic<void*>, 64> spares_{};
};

}  // namespace umber
