#include "tools/cli/in_order.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <thread>
#include <vector>

#include "tools/cli/signals.h"

namespace umber::cli {

void run_in_order(size_t count, size_t threads, const std::function<void(size_t)>& work,
                  const std::function<void(size_t)>& finish) {
    threads = std::min(threads, count);
    std::vector<std::packaged_task<void()>> tasks;
    std::vector<std::future<void>> results;
    for (size_t index = 0; threads > 1 && index < count; ++index) {
        results.push_back(tasks.emplace_back([&work, index] { work(index); }).get_future());
    }

    std::atomic<size_t> next = 0;
    const auto take_tasks = [&](const std::stop_token& stop) {
        const SignalStack stack;
        for (size_t index = next++; index < count && !stop.stop_requested(); index = next++) tasks[index]();
    };
    std::vector<std::jthread> workers;
    if (threads > 1) {
        // The workers inherit this, so only the thread that writes the outputs can be interrupted.
        const HeldInterrupts held;
        while (workers.size() < threads) {
            try {
                workers.emplace_back(take_tasks);
            } catch (const std::system_error&) {
                break;  // Fewer threads give the same result.
            }
        }
    }
    for (size_t index = 0; index < count; ++index) {
        workers.empty() ? work(index) : results[index].get();
        finish(index);
    }
}

}  // namespace umber::cli
