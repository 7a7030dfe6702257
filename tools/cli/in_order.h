#pragma once

#include <cstddef>
#include <functional>

namespace umber::cli {

/// Calls `work` for each index below `count`, on up to `threads` threads. The caller's own thread calls `finish` for
/// each in order, as soon as its work is done. With one thread or one index, no thread is started.
void run_in_order(size_t count, size_t threads, const std::function<void(size_t)>& work,
                  const std::function<void(size_t)>& finish);

}  // namespace umber::cli
