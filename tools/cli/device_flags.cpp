#include "tools/cli/device_flags.h"

#include <charconv>
#include <cstdlib>

#include "ir/support/format.h"
#include "tools/cli/flag_values.h"
#include "tools/lib/codes.h"

namespace umber::cli {
namespace {

uint64_t parse_step_limit(std::string_view text) {
    uint64_t limit = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), limit);
    if (error == std::errc() && end == text.end() && limit != 0) return limit;
    throw bad_value("--step-limit", text, "a whole number above zero");
}

}  // namespace

void DeviceFlags::add_to(Flags& flags) {
    flags.insert(
        flags.end(),
        {{"--device", "DEVICE", "vulkan, or cpu for the checking interpreter", &device_, "vulkan cpu"},
         {"--subgroup-size", "N", "On the CPU: 4, 8, 16, 32 (the default) or 64", &subgroup_size_},
         {"--step-limit", "N", "On the CPU: how many instructions one workgroup may run", &step_limit_},
         {"--report-nan", "", "On the CPU: report the first operation that makes a NaN or an infinity", &reports_nan_},
         {"--validation-layers", "", "Run under Vulkan's validation layer, and fail if it objects", &validates_}});
}

RunnerOptions DeviceFlags::resolve(CompileOptions& compile) const {
    RunnerOptions options{.validate = validates_,
                          .device = static_cast<DeviceKind>(choose("--device", device_, {"vulkan", "cpu"})),
                          .cpu = {.report_nan = reports_nan_}};
    const auto require = [&](bool is_given, std::string_view flag, std::string_view device) {
        if (is_given && device_ != device) throw bad_usage(format("`{}` needs `--device {}`", flag, device));
        return is_given;
    };
    require(validates_, "--validation-layers", "vulkan");
    require(reports_nan_, "--report-nan", "cpu");
    if (require(!step_limit_.empty(), "--step-limit", "cpu")) options.cpu.step_limit = parse_step_limit(step_limit_);
    if (require(!subgroup_size_.empty(), "--subgroup-size", "cpu")) {
        options.cpu.subgroup_size = 4U << choose("--subgroup-size", subgroup_size_, {"4", "8", "16", "32", "64"});
    }

    if (options.device == DeviceKind::Cpu) compile.target = Target::Interpreter;
    compile.reflect = true;
    // A module of its own asks only for the features that the entry point needs.
    compile.output_per_entry = true;
    return options;
}

void with_runner(const RunnerOptions& options, const std::function<void(Runner&)>& work) {
    // Mesa's layer for choosing a display's device complains where there is no desktop.
    if (std::getenv("XDG_RUNTIME_DIR") == nullptr) ::setenv("NODEVICE_SELECT", "1", 0);
    if (options.device == DeviceKind::Vulkan) report_crashes(Crash::InDriver);
    {
        Runner runner(options);
        if (runner.status() != Status::Success) {
            throw Failure{runner.status(), codes::kRunFailed.id, runner.error(),
                          runner.status() == Status::NoDevice ? "`--device cpu` needs no driver" : ""};
        }
        work(runner);
    }
    report_crashes(Crash::InCompiler);
}

}  // namespace umber::cli
