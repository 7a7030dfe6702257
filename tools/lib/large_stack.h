// The front end recurses as deeply as its documented limits allow, which is more than a host's thread can be assumed
// to hold. Only the pages that get used cost anything.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace umber {

class LargeStacks {
public:
    static constexpr size_t kBytes = size_t{256} << 20;

    ~LargeStacks();

    /// Calls `work` on a stack of `kBytes`, and passes on what it throws. Any number of threads may call this at once.
    void run(const std::function<void()>& work);

private:
    /// The last stack that was used, so that a warm compiler maps no memory and takes no page faults.
    std::atomic<void*> spare_ = nullptr;
};

}  // namespace umber
