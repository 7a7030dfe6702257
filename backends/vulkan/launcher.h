// Runs SPIR-V on a Vulkan device, one job at a time, and waits for it. Every limit is checked before Vulkan is called.
// The loader is opened on demand, so a program that links this starts without one.
#pragma once

#include <memory>

#include "backends/device/device.h"

namespace umber::vulkan {

using device::Binding;
using device::DrawJob;
using device::Error;
using device::Resources;
using device::Shader;

class Device;

class Launcher final : public device::Device {
public:
    explicit Launcher(bool validate);
    ~Launcher() override;

    const std::string& device_name() const override;
    std::vector<std::string> take_messages() override;

    void dispatch(const Shader& shader, std::array<uint32_t, 3> groups, Resources& resources) override;
    void trace(const device::TraceJob& job, Resources& resources) override;
    Frame draw(const DrawJob& job, Resources& resources) override;

private:
    std::unique_ptr<vulkan::Device> device_;
};

}  // namespace umber::vulkan
