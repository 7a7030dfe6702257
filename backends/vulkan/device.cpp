#include "backends/vulkan/device.h"

#include <dlfcn.h>

#include <algorithm>
#include <utility>

#include "backends/vulkan/device_features.h"
#include "ir/support/format.h"

namespace umber::vulkan {
namespace {

constexpr uint32_t kHighestVersion = VK_API_VERSION_1_3;

[[noreturn]] void no_device(std::string_view reason) {
    throw Error(Error::Kind::NoDevice, format("{}; install your GPU's Vulkan driver, or for one that runs on the CPU, "
                                              "`sudo apt-get install libvulkan1 mesa-vulkan-drivers`",
                                              reason));
}

PFN_vkGetInstanceProcAddr open_loader() {
    // It stays loaded, since drivers leave threads and exit handlers behind.
    void* loader = ::dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void* find = loader != nullptr ? ::dlsym(loader, "vkGetInstanceProcAddr") : nullptr;
    if (find == nullptr) no_device("the Vulkan loader, libvulkan.so.1, is missing");
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(find);
}

int preference(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
        case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return 2;
        default: return 1;
    }
}

std::optional<uint32_t> find_queue_family(const Functions& vk, VkPhysicalDevice device, VkQueueFlags flags) {
    uint32_t count = 0;
    vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    for (uint32_t i = 0; i < count; ++i) {
        if ((families[i].queueFlags & flags) == flags) return i;
    }
    return std::nullopt;
}

/// Whether a layer only says that it is older than a feature of the driver, all of which the device turns on.
bool is_about_a_newer_feature(std::string_view message) {
    return message.find("unknown VkStructureType") != message.npos ||
           message.find("is not supported by this layer") != message.npos;
}

}  // namespace

void check(VkResult result, std::string_view action) {
    switch (result) {
        case VK_SUCCESS:
        case VK_INCOMPLETE: return;
        case VK_ERROR_OUT_OF_HOST_MEMORY:
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            throw Error(Error::Kind::OutOfMemory, format("the Vulkan driver has no memory left to {}", action));
        case VK_ERROR_DEVICE_LOST:
            throw Error(Error::Kind::DeviceLost, "the device was lost: the shader faulted, or ran for too long");
        default:
            throw Error(Error::Kind::Driver,
                        format("the Vulkan driver could not {} (VkResult {})", action, static_cast<int>(result)));
    }
}

Device::Device(bool validate) {
    create_instance(validate);
    if (validate) collect_messages();
    choose_device();
    create_device();
}

void Device::create_instance(bool validate) {
    const PFN_vkGetInstanceProcAddr find = open_loader();
    if (find(nullptr, "vkEnumerateInstanceVersion") == nullptr) no_device("the Vulkan loader is older than 1.1");

    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "umber", .apiVersion = kHighestVersion};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = validate ? 1U : 0U,
                                    .ppEnabledExtensionNames = &extension};
    const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
    const VkResult result = create(&info, nullptr, &instance_);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        throw Error(Error::Kind::NoDevice,
                    "Vulkan's validation layer is missing; `sudo apt-get install vulkan-validationlayers`");
    }
    if (result != VK_SUCCESS) no_device("there is no Vulkan driver");

#define UMBER_VULKAN(Name) vk_.Name = reinterpret_cast<PFN_vk##Name>(find(instance_, "vk" #Name));
#include "backends/vulkan/functions.def"
    cleanup_.add([this] { vk_.DestroyInstance(instance_, nullptr); });
}

void Device::collect_messages() {
    const auto collect = [](VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                            const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) noexcept -> VkBool32 {
        auto* device = static_cast<Device*>(self);
        const std::lock_guard lock(device->messages_mutex_);
        device->messages_.emplace_back(data->pMessage);
        return VK_FALSE;
    };
    const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT |
                                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                  .pfnUserCallback = collect,
                                                  .pUserData = this};
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    check(vk_.CreateDebugUtilsMessengerEXT(instance_, &info, nullptr, &messenger), "listen to the validation layer");
    cleanup_.add([this, messenger] { vk_.DestroyDebugUtilsMessengerEXT(instance_, messenger, nullptr); });
}

void Device::choose_device() {
    uint32_t count = 0;
    if (vk_.EnumeratePhysicalDevices(instance_, &count, nullptr) != VK_SUCCESS) count = 0;
    std::vector<VkPhysicalDevice> devices(count);
    if (count != 0) check(vk_.EnumeratePhysicalDevices(instance_, &count, devices.data()), "list the devices");
    devices.resize(count);

    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties;
        vk_.GetPhysicalDeviceProperties(device, &properties);
        const auto drawing = find_queue_family(vk_, device, VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
        const auto family = drawing ? drawing : find_queue_family(vk_, device, VK_QUEUE_COMPUTE_BIT);
        if (!family || properties.apiVersion < VK_API_VERSION_1_1) continue;
        if (physical_ != nullptr && preference(properties.deviceType) <= preference(properties_.deviceType)) continue;
        physical_ = device;
        properties_ = properties;
        queue_family_ = *family;
        can_draw_ = drawing.has_value();
    }
    if (physical_ == nullptr) no_device("no driver offers a device with Vulkan 1.1");
    name_ = properties_.deviceName;
}

void Device::create_device() {
    const DeviceFeatures features(vk_, physical_, std::min(properties_.apiVersion, kHighestVersion));
    features_ = features.names();
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = features.chain(),
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = size32(features.extensions()),
                                  .ppEnabledExtensionNames = features.extensions().data()};
    if (const VkResult result = vk_.CreateDevice(physical_, &info, nullptr, &handle_); result != VK_SUCCESS) {
        throw Error(Error::Kind::NoDevice, format("cannot open {} (VkResult {})", name_, static_cast<int>(result)));
    }
    cleanup_.add([this] { vk_.DestroyDevice(handle_, nullptr); });
    vk_.GetDeviceQueue(handle_, queue_family_, 0, &queue_);
    const std::lock_guard lock(messages_mutex_);
    std::erase_if(messages_, is_about_a_newer_feature);
}

VkFormatProperties Device::format_properties(VkFormat format) const {
    VkFormatProperties properties;
    vk_.GetPhysicalDeviceFormatProperties(physical_, format, &properties);
    return properties;
}

bool Device::has_feature(std::string_view name) const {
    return std::find(features_.begin(), features_.end(), name) != features_.end();
}

PFN_vkVoidFunction Device::find_function(const char* name) const { return open_loader()(instance_, name); }

void Device::require_support(const Shader& shader) const {
    const auto minor = static_cast<uint32_t>(shader.environment);
    if (minor > VK_API_VERSION_MINOR(properties_.apiVersion)) {
        lacks(format("Vulkan 1.{}, which `{}` needs", minor, shader.entry->name));
    }
    for (const spirv::Feature feature : shader.features) {
        const std::string user = format("`{}`", shader.entry->name);
        require_feature(spirv::info(feature).vulkan_name, user);
        require_feature(spirv::info(feature).vulkan_extension, user);
    }
    for (const auto* names : {&shader.entry->needs.declared_features, &shader.entry->needs.declared_extensions}) {
        for (const std::string& name : *names) require_feature(name, format("`{}`", shader.entry->name));
    }
}

void Device::require_feature(std::string_view name, std::string_view user) const {
    if (name.empty() || has_feature(name)) return;
    const bool is_extension = name.starts_with("SPV_") || (name.starts_with("VK_") && !name.ends_with("_BIT"));
    const std::string need = format("the {} `{}`, which {} needs", is_extension ? "extension" : "feature", name, user);
    if (is_known_feature(name)) lacks(need);
    throw Error(Error::Kind::Unsupported, format("the launcher lacks {}; run it from a host of your own", need));
}

void Device::require_within(uint64_t wanted, uint64_t limit, std::string_view what) const {
    if (wanted <= limit) return;
    throw Error(Error::Kind::Unsupported,
                format("the number of {} is {}, but {} allows at most {}", what, wanted, name_, limit));
}

void Device::lacks(std::string_view what) const {
    throw Error(Error::Kind::Unsupported, format("{} lacks {}", name_, what));
}

std::vector<std::string> Device::take_messages() {
    const std::lock_guard lock(messages_mutex_);
    return std::exchange(messages_, {});
}

}  // namespace umber::vulkan

#ifdef __SANITIZE_ADDRESS__
// Mesa's drivers never free some of their memory. LeakSanitizer can tell whose it is only while they stay loaded.
#pragma GCC visibility push(default)
extern "C" int dlclose(void* /*library*/) noexcept { return 0; }
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libvulkan_\nleak:libVkLayer_\nleak:_dri.so\nleak:libEGL\nleak:libgallium\nleak:libLLVM\n";
}
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
#pragma GCC visibility pop
#endif
