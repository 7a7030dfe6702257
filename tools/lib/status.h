#pragma once

#include <cstdint>

namespace umber {

/// How a call into the library went. No exception leaves it, and it prints nothing.
enum class Status : uint8_t {
    Success,
    ProgramError,    ///< The program has errors, or faulted while it ran.
    BadRequest,      ///< The caller's mistake, such as an unreadable input or an unknown parameter.
    Unsupported,     ///< The device lacks a feature, or a limit of it is exceeded.
    NoDevice,        ///< There is no Vulkan loader, driver or device.
    OutOfMemory,     ///< On the host or the device.
    InternalError,   ///< A defect in Umber.
    CallbackFailed,  ///< One of the host's callbacks gave up or threw.
};

}  // namespace umber
