// Runs Umber's compute kernels from C++17, as a thin layer over launch.h, which documents each call.
//
//     umber::launch::Device device;
//     const auto kernel = device.kernel(compiler.compile_file("scale.umb"));
//     const auto data = device.buffer(std::vector<float>{1, 2, 3, 4});
//     device.commands().dispatch(kernel, kernel.arguments().set("data", data).set_value("gain", 2.0F), 1).run();
//     const std::vector<float> scaled = data.read<float>();
//     if (!device) std::cerr << device.error();
//
// It throws nothing of its own. The device remembers the first call that failed, on it or on anything made from it, so
// one test at the end is enough. Commands that could not all be recorded are not run.
#ifndef UMBER_LAUNCH_HPP
#define UMBER_LAUNCH_HPP

#include <umber/launch.h>

#include <mutex>
#include <umber/umber.hpp>
#include <vector>

namespace umber {
inline namespace v1 {
namespace launch {

/// What a device shares with the things that are made from it.
class DeviceState {
public:
    explicit DeviceState(uint32_t flags) {
        UmberDevice* made = nullptr;
        const Status status = umber_device_create(flags, &made);
        handle_.reset(made);
        note(status);
    }

    const UmberDevice* get() const { return handle_.get(); }
    Status note(Status status) { return status == UMBER_SUCCESS ? status : note(status, umber_device_error(get())); }
    Status note(Status status, std::string_view error) {
        const std::lock_guard lock(mutex_);
        if (first_.first == UMBER_SUCCESS) first_ = {status, std::string(error)};
        return status;
    }
    std::pair<Status, std::string> first_failure() const {
        const std::lock_guard lock(mutex_);
        return first_;
    }
    void clear() {
        const std::lock_guard lock(mutex_);
        first_ = {UMBER_SUCCESS, ""};
    }

private:
    detail::Handle<UmberDevice, umber_device_destroy> handle_;
    mutable std::mutex mutex_;
    std::pair<Status, std::string> first_{UMBER_SUCCESS, ""};
};

/// Owns a handle, and tests false if making it failed.
template <class T, auto Destroy>
class Object {
public:
    Object() = default;
    template <class Create>
    Object(std::shared_ptr<DeviceState> state, const Create& create) : state_(std::move(state)) {
        T* made = nullptr;
        note(create(&made));
        handle_.reset(made);
    }

    explicit operator bool() const { return handle_ != nullptr; }
    T* get() const { return handle_.get(); }

protected:
    Status note(Status status) const { return state_ ? state_->note(status) : status; }
    const std::shared_ptr<DeviceState>& state() const { return state_; }

private:
    std::shared_ptr<DeviceState> state_;
    detail::Handle<T, Destroy> handle_;
};

class Buffer : public Object<UmberBuffer, umber_buffer_destroy> {
public:
    using Object::Object;

    uint64_t size() const { return umber_buffer_size(get()); }
    uint64_t address() const { return umber_buffer_address(get()); }
    Status write(const void* data, size_t bytes, uint64_t offset = 0) const {
        return note(umber_buffer_write(get(), offset, data, bytes));
    }
    Status read(void* data, size_t bytes, uint64_t offset = 0) const {
        return note(umber_buffer_read(get(), offset, data, bytes));
    }
    template <class T>
    Status write(const std::vector<T>& items, uint64_t offset = 0) const {
        return write(items.data(), items.size() * sizeof(T), offset);
    }
    /// Empty after a failure.
    template <class T>
    std::vector<T> read() const {
        std::vector<T> items(size() / sizeof(T));
        if (read(items.data(), items.size() * sizeof(T)) != UMBER_SUCCESS) items.clear();
        return items;
    }
};

class Image : public Object<UmberImage, umber_image_destroy> {
public:
    using Object::Object;

    uint64_t level_size(uint32_t level = 0) const { return umber_image_level_size(get(), level); }
    template <class T>
    Status write(const std::vector<T>& texels, uint32_t level = 0) const {
        return note(umber_image_write(get(), level, texels.data(), texels.size() * sizeof(T)));
    }
    /// Empty after a failure.
    template <class T>
    std::vector<T> read(uint32_t level = 0) const {
        std::vector<T> texels(level_size(level) / sizeof(T));
        const Status status = note(umber_image_read(get(), level, texels.data(), texels.size() * sizeof(T)));
        if (status != UMBER_SUCCESS) texels.clear();
        return texels;
    }
};

class Sampler : public Object<UmberSampler, umber_sampler_destroy> {
public:
    using Object::Object;
};

/// The setters chain. The first to fail is remembered, and fails the commands that the arguments are then used for.
class Arguments : public Object<UmberArguments, umber_arguments_destroy> {
public:
    using Object::Object;

    Arguments& set(const std::string& name, const Buffer& buffer, uint64_t offset = 0,
                   uint64_t size = UMBER_WHOLE_SIZE) {
        return chain(umber_arguments_set_buffer(get(), name.c_str(), buffer.get(), offset, size));
    }
    Arguments& set(const std::string& name, const Image& image, uint32_t level = 0) {
        return chain(umber_arguments_set_image(get(), name.c_str(), image.get(), level));
    }
    Arguments& set(const std::string& name, const Sampler& sampler) {
        return chain(umber_arguments_set_sampler(get(), name.c_str(), sampler.get()));
    }
    Arguments& set(const FieldValue& value) {
        const UmberFieldValue field = value.get();
        return chain(umber_arguments_set_value(get(), &field));
    }
    /// By the bytes of `value`.
    template <class T>
    Arguments& set_value(std::string path, const T& value) {
        return set(FieldValue::bytes(std::move(path), value));
    }

    Status status() const { return status_; }

private:
    Arguments& chain(Status outcome) {
        if (status_ == UMBER_SUCCESS) status_ = note(outcome);
        return *this;
    }

    Status status_ = UMBER_SUCCESS;
};

class Kernel : public Object<UmberKernel, umber_kernel_destroy> {
public:
    using Object::Object;

    Arguments arguments() const {
        return {state(), [&](UmberArguments** made) { return umber_arguments_create(get(), made); }};
    }
};

/// Recording chains.
class Commands : public Object<UmberCommands, umber_commands_destroy> {
public:
    using Object::Object;

    Commands& dispatch(const Kernel& kernel, const Arguments& arguments, uint32_t x, uint32_t y = 1, uint32_t z = 1) {
        return chain(arguments.status()).chain(umber_commands_dispatch(get(), kernel.get(), arguments.get(), x, y, z));
    }
    Commands& dispatch_indirect(const Kernel& kernel, const Arguments& arguments, const Buffer& counts,
                                uint64_t offset = 0) {
        return chain(arguments.status())
            .chain(umber_commands_dispatch_indirect(get(), kernel.get(), arguments.get(), counts.get(), offset));
    }
    Commands& copy(const Buffer& to, const Buffer& from, uint64_t to_offset = 0, uint64_t from_offset = 0,
                   uint64_t size = UMBER_WHOLE_SIZE) {
        return chain(umber_commands_copy_buffer(get(), to.get(), to_offset, from.get(), from_offset, size));
    }
    Commands& fill(const Buffer& buffer, uint32_t word, uint64_t offset = 0, uint64_t size = UMBER_WHOLE_SIZE) {
        return chain(umber_commands_fill_buffer(get(), buffer.get(), offset, size, word));
    }
    Commands& barrier() { return chain(umber_commands_barrier(get())); }
    Commands& timestamp(uint32_t* index = nullptr) { return chain(umber_commands_timestamp(get(), index)); }

    Status submit() { return status_ != UMBER_SUCCESS ? status_ : note(umber_commands_submit(get())); }
    Status wait() { return note(umber_commands_wait(get())); }
    /// Submits and waits.
    Status run() {
        const Status status = submit();
        return status != UMBER_SUCCESS ? status : wait();
    }
    /// In seconds.
    std::optional<double> elapsed(uint32_t from = 0, uint32_t to = 1) {
        double seconds = 0;
        const Status status = note(umber_commands_elapsed(get(), from, to, &seconds));
        return status == UMBER_SUCCESS ? std::optional(seconds) : std::nullopt;
    }
    Commands& reset() {
        status_ = UMBER_SUCCESS;
        return chain(umber_commands_reset(get()));
    }

private:
    Commands& chain(Status outcome) {
        if (status_ == UMBER_SUCCESS) status_ = note(outcome);
        return *this;
    }

    Status status_ = UMBER_SUCCESS;
};

/// Copies share the device. Any number of threads may use one.
class Device {
public:
    explicit Device(uint32_t flags = 0) : state_(std::make_shared<DeviceState>(flags)) {}

    // Of the first call that failed.
    Status status() const { return state_->first_failure().first; }
    std::string error() const { return state_->first_failure().second; }
    explicit operator bool() const { return status() == UMBER_SUCCESS; }
    void clear_error() const { state_->clear(); }

    std::string_view name() const { return umber_device_name(get()); }
    bool has_feature(const std::string& feature) const { return umber_device_has_feature(get(), feature.c_str()); }
    std::string take_validation_log() const { return umber_device_take_validation_log(get()); }

    Buffer buffer(uint64_t size) const {
        return {state_, [&](UmberBuffer** made) { return umber_buffer_create(get(), size, made); }};
    }
    template <class T>
    Buffer buffer(const std::vector<T>& items) const {
        Buffer made = buffer(items.size() * sizeof(T));
        return made.write(items) == UMBER_SUCCESS ? std::move(made) : Buffer();
    }
    Image image(const UmberImageInfo& info) const {
        return {state_, [&](UmberImage** made) { return umber_image_create(get(), &info, made); }};
    }
    Sampler sampler(UmberFilter filter = UMBER_FILTER_LINEAR, UmberAddressing addressing = UMBER_ADDRESSING_REPEAT,
                    UmberComparison comparison = UMBER_COMPARISON_NONE) const {
        return {state_,
                [&](UmberSampler** made) { return umber_sampler_create(get(), filter, addressing, comparison, made); }};
    }
    Commands commands() const {
        return {state_, [&](UmberCommands** made) { return umber_commands_create(get(), made); }};
    }

    /// From the bytes of a `.spv` file, and the text of its reflection.
    Kernel kernel(std::string_view spirv, const std::string& reflection, const std::string& entry = "",
                  const std::vector<FieldValue>& constants = {}) const {
        const std::vector<UmberFieldValue> values = detail::to_c(constants);
        const UmberKernelInfo info{spirv.data(),       spirv.size(),
                                   reflection.c_str(), entry.empty() ? nullptr : entry.c_str(),
                                   values.data(),      values.size()};
        return {state_, [&](UmberKernel** made) { return umber_kernel_create(get(), &info, made); }};
    }
    /// Only this one needs the compiler's library. If compiling failed, its log becomes the device's error.
    Kernel kernel(const Result& compiled, const std::string& entry = "",
                  const std::vector<FieldValue>& constants = {}) const {
        if (!compiled) {
            state_->note(compiled.status(), compiled.log());
            return {};
        }
        size_t holder = 0;
        for (size_t index = 0; index < compiled.outputs().size(); ++index) {
            for (const EntryPoint& point : entry_points(compiled.outputs()[index])) {
                if (entry.empty() ? point.stage == UMBER_STAGE_COMPUTE : entry == point.name) holder = index;
            }
        }
        return kernel(compiled.bytes(holder), std::string(compiled.reflection()), entry, constants);
    }

    const UmberDevice* get() const { return state_->get(); }

private:
    std::shared_ptr<DeviceState> state_;
};

}  // namespace launch
}  // namespace v1
}  // namespace umber

#endif
