// launch.h, over the classes of this folder.
#include <algorithm>
#include <cstring>

#include "backends/device/refuse.h"
#include "tools/lib/c_arguments.h"
#include "tools/lib/launch/handles.h"

namespace umber::launcher {
namespace {

template <class Byte, class Void>
std::span<Byte> bytes_at(Void* data, size_t size) {
    if (size != 0) require_pointer(data, "the data");
    if (size > PTRDIFF_MAX) refuse("{} is not a size", size);
    return {static_cast<Byte*>(data), size};
}

std::string_view name_at(const char* name) {
    require_pointer(name, "the name");
    return name;
}

template <class Enum>
uint32_t checked_enum(const Enum& value, Enum last, std::string_view what) {
    const uint32_t number = api::number_in(value);
    if (number > static_cast<uint32_t>(last)) refuse("{} is not {}", number, what);
    return number;
}

std::shared_ptr<DeviceImage> make_image(const std::shared_ptr<Context>& context, const UmberImageInfo* info) {
    using enum ir::ImageDimension;
    constexpr std::array kDimensions{D2, D1, D3, Cube};
    require_pointer(info, "the image's description");
    require_pointer(info->format, "the format");
    const ir::ImageShape shape{.dimension = kDimensions[checked_enum(info->dimension, UMBER_IMAGE_CUBE, "a dimension")],
                               .is_depth = info->format == std::string_view("d32")};
    const auto* format = std::ranges::find(std::begin(kFormatTable) + 1, std::end(kFormatTable),
                                           shape.is_depth ? "r32f" : info->format, &FormatInfo::name);
    if (format == std::end(kFormatTable)) refuse("there is no image format `{}`", info->format);
    const uint32_t least_layers = shape.dimension == Cube ? 6 : 1;
    return std::make_shared<DeviceImage>(context,
                                         Image{.format = static_cast<ir::ImageFormat>(format - kFormatTable),
                                               .width = info->width,
                                               .height = std::max(info->height, 1U),
                                               .depth = std::max(info->depth, 1U),
                                               .layers = info->layers != 0 ? info->layers : least_layers,
                                               .levels = std::max(info->levels, 1U)},
                                         shape);
}

std::shared_ptr<Kernel> make_kernel(const std::shared_ptr<Context>& context, const UmberKernelInfo* info) {
    require_pointer(info, "the kernel's description");
    require_pointer(info->reflection, "the reflection");
    const List<uint8_t> code = bytes_at<const uint8_t>(info->spirv, info->spirv_size);
    if (code.empty() || code.size() % sizeof(uint32_t) != 0) refuse("the kernel's code is not SPIR-V");
    // The bytes of a file need not be aligned.
    std::vector<uint32_t> words(code.size() / sizeof(uint32_t));
    std::memcpy(words.data(), code.data(), code.size());
    if (info->constant_count != 0) require_pointer(info->constants, "the list of constants");
    std::vector<FieldValue> constants(info->constant_count);
    for (size_t index = 0; index < constants.size(); ++index) constants[index] = checked_value(&info->constants[index]);
    const auto entry = info->entry != nullptr ? std::optional<std::string_view>(info->entry) : std::nullopt;
    return std::make_shared<Kernel>(context, words, read_reflection(info->reflection, entry), constants);
}

}  // namespace
}  // namespace umber::launcher

namespace launcher = umber::launcher;
using launcher::attempt;
using launcher::object_of;

UmberStatus umber_device_create(uint32_t flags, UmberDevice** device) {
    if (device == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    *device = nullptr;
    if ((flags & ~UMBER_DEVICE_VALIDATE) != 0) return UMBER_ERROR_INVALID_ARGUMENT;
    try {
        *device = new UmberDevice{{std::make_shared<launcher::ThreadTexts>()}};
        (*device)->object = std::make_shared<launcher::Context>((flags & UMBER_DEVICE_VALIDATE) != 0);
        return UMBER_SUCCESS;
    } catch (...) {
        return *device != nullptr ? launcher::note_failure(*(*device)->errors) : UMBER_ERROR_OUT_OF_MEMORY;
    }
}

void umber_device_destroy(UmberDevice* device) { delete device; }

const char* umber_device_name(const UmberDevice* device) {
    return device != nullptr && device->object ? device->object->device().name().c_str() : "";
}

bool umber_device_has_feature(const UmberDevice* device, const char* name) {
    return device != nullptr && device->object && name != nullptr && device->object->device().has_feature(name);
}

const char* umber_device_error(const UmberDevice* device) { return device != nullptr ? device->errors->get() : ""; }

const char* umber_device_take_validation_log(const UmberDevice* device) {
    const char* log = "";
    attempt(device, [&](launcher::Context& context) {
        std::string text;
        for (const std::string& message : context.device().take_messages()) text += message + '\n';
        log = device->validation_logs.set(std::move(text));
    });
    return log;
}

UmberStatus umber_buffer_create(const UmberDevice* device, uint64_t size, UmberBuffer** buffer) {
    return launcher::create(device, buffer, [&] { return std::make_shared<launcher::Buffer>(device->object, size); });
}

void umber_buffer_destroy(UmberBuffer* buffer) { delete buffer; }

uint64_t umber_buffer_size(const UmberBuffer* buffer) { return buffer != nullptr ? buffer->object->size() : 0; }

uint64_t umber_buffer_address(const UmberBuffer* buffer) { return buffer != nullptr ? buffer->object->address() : 0; }

UmberStatus umber_buffer_write(const UmberBuffer* buffer, uint64_t offset, const void* data, size_t size) {
    return attempt(buffer, [&](auto& own) { own.write(offset, launcher::bytes_at<const uint8_t>(data, size)); });
}

UmberStatus umber_buffer_read(const UmberBuffer* buffer, uint64_t offset, void* data, size_t size) {
    return attempt(buffer, [&](auto& own) { own.read(offset, launcher::bytes_at<uint8_t>(data, size)); });
}

UmberStatus umber_image_create(const UmberDevice* device, const UmberImageInfo* info, UmberImage** image) {
    return launcher::create(device, image, [&] { return launcher::make_image(device->object, info); });
}

void umber_image_destroy(UmberImage* image) { delete image; }

uint64_t umber_image_level_size(const UmberImage* image, uint32_t level) {
    return image != nullptr ? image->object->level_bytes(level) : 0;
}

UmberStatus umber_image_write(const UmberImage* image, uint32_t level, const void* data, size_t size) {
    return attempt(image, [&](auto& own) { own.write(level, launcher::bytes_at<const uint8_t>(data, size)); });
}

UmberStatus umber_image_read(const UmberImage* image, uint32_t level, void* data, size_t size) {
    return attempt(image, [&](auto& own) { own.read(level, launcher::bytes_at<uint8_t>(data, size)); });
}

UmberStatus umber_sampler_create(const UmberDevice* device, UmberFilter filter, UmberAddressing addressing,
                                 UmberComparison comparison, UmberSampler** sampler) {
    return launcher::create(device, sampler, [&] {
        using launcher::checked_enum;
        const uint32_t compares = checked_enum(comparison, UMBER_COMPARISON_ALWAYS, "a comparison");
        const umber::Sampler settings{
            static_cast<umber::Filter>(checked_enum(filter, UMBER_FILTER_LINEAR, "a filter")),
            static_cast<umber::Addressing>(checked_enum(addressing, UMBER_ADDRESSING_CLAMP, "a way of addressing")),
            static_cast<umber::Comparison>(std::max(compares, 1U) - 1)};
        return std::make_shared<launcher::DeviceSampler>(device->object, settings, compares != 0);
    });
}

void umber_sampler_destroy(UmberSampler* sampler) { delete sampler; }

UmberStatus umber_kernel_create(const UmberDevice* device, const UmberKernelInfo* info, UmberKernel** kernel) {
    return launcher::create(device, kernel, [&] { return launcher::make_kernel(device->object, info); });
}

void umber_kernel_destroy(UmberKernel* kernel) { delete kernel; }

UmberStatus umber_arguments_create(const UmberKernel* kernel, UmberArguments** arguments) {
    return launcher::create(kernel, arguments, [&] { return std::make_shared<launcher::Arguments>(kernel->object); });
}

void umber_arguments_destroy(UmberArguments* arguments) { delete arguments; }

UmberStatus umber_arguments_set_buffer(UmberArguments* arguments, const char* name, const UmberBuffer* buffer,
                                       uint64_t offset, uint64_t size) {
    return attempt(arguments, [&](auto& own) {
        own.set_buffer(launcher::name_at(name), object_of(buffer, "the buffer"), offset, size);
    });
}

UmberStatus umber_arguments_set_image(UmberArguments* arguments, const char* name, const UmberImage* image,
                                      uint32_t level) {
    return attempt(arguments,
                   [&](auto& own) { own.set_image(launcher::name_at(name), object_of(image, "the image"), level); });
}

UmberStatus umber_arguments_set_sampler(UmberArguments* arguments, const char* name, const UmberSampler* sampler) {
    return attempt(arguments,
                   [&](auto& own) { own.set_sampler(launcher::name_at(name), object_of(sampler, "the sampler")); });
}

UmberStatus umber_arguments_set_value(UmberArguments* arguments, const UmberFieldValue* value) {
    return attempt(arguments, [&](auto& own) { own.set_value(launcher::checked_value(value)); });
}

UmberStatus umber_commands_create(const UmberDevice* device, UmberCommands** commands) {
    return launcher::create(device, commands, [&] { return std::make_shared<launcher::Commands>(device->object); });
}

void umber_commands_destroy(UmberCommands* commands) { delete commands; }

UmberStatus umber_commands_dispatch(UmberCommands* commands, const UmberKernel* kernel, const UmberArguments* arguments,
                                    uint32_t x, uint32_t y, uint32_t z) {
    return attempt(commands, [&](auto& own) {
        own.dispatch(object_of(kernel, "the kernel"), *object_of(arguments, "the set of arguments"), {x, y, z});
    });
}

UmberStatus umber_commands_dispatch_indirect(UmberCommands* commands, const UmberKernel* kernel,
                                             const UmberArguments* arguments, const UmberBuffer* counts,
                                             uint64_t offset) {
    return attempt(commands, [&](auto& own) {
        own.dispatch_indirect(object_of(kernel, "the kernel"), *object_of(arguments, "the set of arguments"),
                              object_of(counts, "the buffer"), offset);
    });
}

UmberStatus umber_commands_copy_buffer(UmberCommands* commands, const UmberBuffer* to, uint64_t to_offset,
                                       const UmberBuffer* from, uint64_t from_offset, uint64_t size) {
    return attempt(commands, [&](auto& own) {
        own.copy(object_of(to, "the buffer"), to_offset, object_of(from, "the buffer"), from_offset, size);
    });
}

UmberStatus umber_commands_fill_buffer(UmberCommands* commands, const UmberBuffer* buffer, uint64_t offset,
                                       uint64_t size, uint32_t word) {
    return attempt(commands, [&](auto& own) { own.fill(object_of(buffer, "the buffer"), offset, size, word); });
}

UmberStatus umber_commands_barrier(UmberCommands* commands) {
    return attempt(commands, [](auto& own) { own.barrier(); });
}

UmberStatus umber_commands_timestamp(UmberCommands* commands, uint32_t* index) {
    return attempt(commands, [&](auto& own) {
        const uint32_t added = own.timestamp();
        if (index != nullptr) *index = added;
    });
}

UmberStatus umber_commands_submit(UmberCommands* commands) {
    return attempt(commands, [](auto& own) { own.submit(); });
}

UmberStatus umber_commands_wait(UmberCommands* commands) {
    return attempt(commands, [](auto& own) { own.wait(); });
}

UmberStatus umber_commands_elapsed(UmberCommands* commands, uint32_t from, uint32_t to, double* seconds) {
    return attempt(commands, [&](auto& own) {
        launcher::require_pointer(seconds, "the place for the time");
        *seconds = own.elapsed(from, to);
    });
}

UmberStatus umber_commands_reset(UmberCommands* commands) {
    return attempt(commands, [](auto& own) { own.reset(); });
}
