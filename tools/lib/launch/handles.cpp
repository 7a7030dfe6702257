#include "tools/lib/launch/handles.h"

#include "backends/device/refuse.h"
#include "tools/lib/c_arguments.h"

namespace umber::launcher {
namespace {

UmberStatus status_of(device::Error::Kind kind) {
    using enum device::Error::Kind;
    switch (kind) {
        case NoDevice: return UMBER_ERROR_NO_DEVICE;
        case Unsupported: return UMBER_ERROR_UNSUPPORTED;
        case BadJob:
        case MissingArgument: return UMBER_ERROR_INVALID_ARGUMENT;
        case OutOfMemory: return UMBER_ERROR_OUT_OF_MEMORY;
        case DeviceLost: return UMBER_ERROR_PROGRAM;
        case Driver: break;
    }
    return UMBER_ERROR_INTERNAL;
}

UmberStatus note(ThreadTexts& errors, UmberStatus status, const char* text) noexcept {
    try {
        errors.set(text);
        return status;
    } catch (const std::exception&) {
        return UMBER_ERROR_OUT_OF_MEMORY;
    }
}

}  // namespace

const char* ThreadTexts::set(std::string text) {
    const std::lock_guard lock(mutex_);
    return (texts_[std::this_thread::get_id()] = std::move(text)).c_str();
}

const char* ThreadTexts::get() const noexcept {
    const std::lock_guard lock(mutex_);
    const auto found = texts_.find(std::this_thread::get_id());
    return found == texts_.end() ? "" : found->second.c_str();
}

UmberStatus note_failure(ThreadTexts& errors) noexcept {
    try {
        throw;
    } catch (const device::Error& error) {
        return note(errors, status_of(error.kind()), error.what());
    } catch (const std::bad_alloc&) {
        return note(errors, UMBER_ERROR_OUT_OF_MEMORY, "out of memory");
    } catch (const std::length_error&) {
        return note(errors, UMBER_ERROR_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return note(errors, UMBER_ERROR_INTERNAL, error.what());
    } catch (...) {
        return note(errors, UMBER_ERROR_INTERNAL, "internal error");
    }
}

void require_pointer(const void* pointer, std::string_view what) {
    if (pointer == nullptr) refuse("{} is null", what);
}

FieldValue checked_value(const UmberFieldValue* value) {
    std::optional<FieldValue> checked = api::field_value_of(value);
    if (!checked) refuse("a value needs a path, and either a text or bytes");
    return std::move(*checked);
}

}  // namespace umber::launcher
