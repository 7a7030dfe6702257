// The flags that choose a device and set it up.
#pragma once

#include <functional>

#include "tools/cli/flags.h"
#include "tools/lib/runner.h"

namespace umber::cli {

class DeviceFlags {
public:
    explicit DeviceFlags(DeviceKind usual) : device_(usual == DeviceKind::Cpu ? "cpu" : "vulkan") {}

    void add_to(Flags& flags);
    /// After parsing. Also makes `compile` suit the device. Throws `Failure` for a wrong value, or a flag of the other
    /// device's.
    RunnerOptions resolve(CompileOptions& compile) const;

private:
    std::string device_;
    std::string subgroup_size_;
    std::string step_limit_;
    bool reports_nan_ = false;
    bool validates_ = false;
};

/// Opens the device for as long as `work` takes. Throws `Failure` if it does not open.
void with_runner(const RunnerOptions& options, const std::function<void(Runner&)>& work);

}  // namespace umber::cli
