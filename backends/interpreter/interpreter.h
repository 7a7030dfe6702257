// The checking interpreter as a device.
#pragma once

#include <map>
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
    Frame draw(const device::DrawJob& job, device::Resources& resources) override;

    /// What one stage of the last job had to say.
    Report take_report(ir::Stage stage) { return std::exchange(reports_[stage], {}); }

private:
    std::string name_ = "the Umber interpreter";
    Options options_;
    std::map<ir::Stage, Report> reports_;
};

}  // namespace umber::interpreter
