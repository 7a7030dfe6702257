// The checking interpreter as a device.
#pragma once

#include <utility>

#include "backends/device/device.h"
#include "backends/interpreter/options.h"
#include "backends/interpreter/report.h"

namespace umber::interpreter {

class Interpreter : public device::Device {
public:
    explicit Interpreter(const Options& options) : options_(options) {}

    const std::string& device_name() const override { return name_; }
    void dispatch(const device::Shader& shader, std::array<uint32_t, 3> groups, device::Resources& resources) override;
    device::Frame draw(const device::DrawJob& job, device::Resources& resources) override;

    /// What the last job had to say.
    Report take_report() { return std::exchange(report_, {}); }

private:
    std::string name_ = "the Umber interpreter";
    Options options_;
    Report report_;
};

}  // namespace umber::interpreter
