// What the opaque handles of launch.h are, and how a failure gets to `umber_device_error`.
#pragma once

#include <umber/launch.h>

#include <map>
#include <thread>

#include "tools/lib/launch/commands.h"

namespace umber::launcher {

/// A text for each thread, which stays where it is while others change theirs.
class ThreadTexts {
public:
    const char* set(std::string text);
    const char* get() const noexcept;

private:
    mutable std::mutex mutex_;
    std::map<std::thread::id, std::string> texts_;
};

/// Every handle shares its device's errors.
template <class T>
struct Handle {
    std::shared_ptr<ThreadTexts> errors;
    std::shared_ptr<T> object;
};

/// Within a `catch`: notes what was thrown, and gives its status.
UmberStatus note_failure(ThreadTexts& errors) noexcept;

/// Calls `work` with the handle's object, and lets nothing that it throws out.
template <class Owner, class Work>
UmberStatus attempt(const Owner* owner, const Work& work) noexcept {
    if (owner == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    // The error still says why the device did not open.
    if (!owner->object) return UMBER_ERROR_NO_DEVICE;
    try {
        work(*owner->object);
        return UMBER_SUCCESS;
    } catch (...) {
        return note_failure(*owner->errors);
    }
}

/// Throws if it is null. `what` names it.
void require_pointer(const void* pointer, std::string_view what);

template <class T>
const std::shared_ptr<T>& object_of(const Handle<T>* handle, std::string_view what) {
    require_pointer(handle, what);
    return handle->object;
}

/// Stores a handle for what `make` returns, or null.
template <class Owner, class Made, class Make>
UmberStatus create(const Owner* owner, Made** handle, const Make& make) noexcept {
    if (handle != nullptr) *handle = nullptr;
    return attempt(owner, [&](const auto&) {
        require_pointer(handle, "the place for the handle");
        auto object = make();
        *handle = new Made{{owner->errors, std::move(object)}};
    });
}

FieldValue checked_value(const UmberFieldValue* value);

}  // namespace umber::launcher

/// It has no object if it did not open.
struct UmberDevice : umber::launcher::Handle<umber::launcher::Context> {
    mutable umber::launcher::ThreadTexts validation_logs;
};
struct UmberBuffer : umber::launcher::Handle<const umber::launcher::Buffer> {};
struct UmberImage : umber::launcher::Handle<const umber::launcher::DeviceImage> {};
struct UmberSampler : umber::launcher::Handle<const umber::launcher::DeviceSampler> {};
struct UmberKernel : umber::launcher::Handle<const umber::launcher::Kernel> {};
struct UmberArguments : umber::launcher::Handle<umber::launcher::Arguments> {};
struct UmberCommands : umber::launcher::Handle<umber::launcher::Commands> {};
