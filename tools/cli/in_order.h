#pragma once

#include <cstddef>
#include <functional>

namespace umber::cli {

/// Calls `work` for each index below `count`, on up to `threads` threads, of which the caller's is one. Between its
/// own turns, that one calls `finish` for each index in order. With one thread or one index, no thread is started.
void run_in_order(size_t count, size_t threads, const std::function<void(size_t)>& work,
                  const std::function<void(size_t)>& finish);

}  // namespace umber::cli
