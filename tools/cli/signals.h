#pragma once

#include <array>
#include <csignal>

namespace umber::cli {

/// Where this thread's signal handlers run, since a stack that has overflowed has no room for them.
class SignalStack {
public:
    SignalStack() {  // NOLINT(cppcoreguidelines-pro-type-member-init): untouched pages cost nothing.
        const stack_t stack{.ss_sp = bytes_.data(), .ss_size = bytes_.size()};
        ::sigaltstack(&stack, &before_);
    }
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;
    ~SignalStack() { ::sigaltstack(&before_, nullptr); }

private:
    stack_t before_{};
    std::array<char, 64 << 10> bytes_;
};

/// While one exists, a signal that asks the process to end waits.
class HeldInterrupts {
public:
    HeldInterrupts() {
        sigset_t held;
        ::sigemptyset(&held);
        for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) ::sigaddset(&held, signal);
        ::pthread_sigmask(SIG_BLOCK, &held, &before_);
    }
    HeldInterrupts(const HeldInterrupts&) = delete;
    HeldInterrupts& operator=(const HeldInterrupts&) = delete;
    ~HeldInterrupts() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

}  // namespace umber::cli
