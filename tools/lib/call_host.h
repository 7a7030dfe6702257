// Calling the host's code from within a compilation.
#pragma once

#include <stdexcept>
#include <string>

#include "tools/lib/large_stack.h"

namespace umber {

/// Ends a compilation with `Status::CallbackFailed`. Its text is the diagnostic's.
class CallbackFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs `callback` on the host's own stack. Whatever it throws becomes a `CallbackFailure` that names it `what`.
template <class Callback>
void call_host(std::string_view what, const Callback& callback) {
    LargeStacks::call_back([&] {
        try {
            callback();
        } catch (const std::exception& error) {
            throw CallbackFailure(std::string(what) + " threw an exception: " + error.what());
        } catch (...) {
            throw CallbackFailure(std::string(what) + " threw an exception");
        }
    });
}

}  // namespace umber
