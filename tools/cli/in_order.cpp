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
    if (threads <= 1) {
        for (size_t index = 0; index < count; ++index) {
            work(index);
            finish(index);
        }
        return;
    }

    std::vector<std::packaged_task<void()>> tasks;
    std::vector<std::future<void>> results;
    for (size_t index = 0; index < count; ++index) {
        results.push_back(tasks.emplace_back([&work, index] { work(index); }).get_future());
    }

    std::atomic<size_t> next = 0;
    const auto take_task = [&] {
        const size_t index = next++;
        if (index < count) tasks[index]();
        return index < count;
    };
    const auto take_tasks = [&](const std::stop_token& stop) {
        const SignalStack stack;
        while (!stop.stop_requested() && take_task()) {
        }
    };
    std::vector<std::jthread> workers;
    {
        // The workers inherit this, so only the thread that writes the outputs can be interrupted.
        const HeldInterrupts held;
        while (workers.size() + 1 < threads) {
            try {
                workers.emplace_back(take_tasks);
            } catch (const std::system_error&) {
                break;  // Fewer threads give the same result.
            }
        }
    }
    for (size_t index = 0; index < count; ++index) {
        while (results[index].wait_for(std::chrono::seconds(0)) != std::future_status::ready && take_task()) {
        }
        results[index].get();
        finish(index);
    }
}

}  // namespace umber::cli
