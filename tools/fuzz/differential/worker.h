// Compiles and runs programs in a child process, so that a crash or a hang, ours or a driver's, is one more outcome.
#pragma once

#include <sys/types.h>

#include <string>

#include "tools/fuzz/differential/outcome.h"

namespace umber::fuzz {

class Worker {
public:
    explicit Worker(bool use_layers) : use_layers_(use_layers) {}
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { stop(); }

    /// `route` is one through Umber. Throws if its device cannot be opened.
    Outcome run(Route route, const std::string& source);

private:
    void start();
    /// Gives the child's status.
    int stop();

    bool use_layers_;
    pid_t child_ = 0;
    int socket_ = -1;
};

}  // namespace umber::fuzz
