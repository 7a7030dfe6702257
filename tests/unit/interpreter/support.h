// Runs a kernel on the interpreter, and sums up what it reports.
#pragma once

#include <gmock/gmock.h>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"
#include "tools/lib/runner.h"

namespace umber::test {

struct Job {
    uint32_t groups = 1;
    interpreter::Options options;
    std::vector<std::string> settings;
};

/// Every buffer starts as 4 KiB of zeros.
inline RunResult interpret(const std::string& source, const Job& job = {}) {
    const CompileResult program =
        harness::compiler().compile({"k.umb", source}, {.target = Target::Interpreter, .verify = true});
    if (!program.ok()) throw harness::Failure(program.rendered);
    Dispatch dispatch{.groups = {job.groups, 1, 1}, .arguments = {.settings = job.settings}};
    for (const reflect::Resource& resource : program.outputs.at(0).entry_points.at(0).resources) {
        if (resource.is_buffer()) dispatch.arguments.buffers[resource.name] = Bytes(4096);
    }
    return Runner({.device = DeviceKind::Cpu, .cpu = job.options}).dispatch(program, dispatch);
}

/// A kernel of 64 invocations whose body starts on line 2.
inline std::string kernel(const std::string& body, const std::string& items = "") {
    return "#[compute(64)] #[allow(divergent_barrier)] fn k(#[global_id] id: uvec3, #[local_index] lane: u32, "
           "#[group_id] group: uvec3, data: &mut [u32], flags: &[Atomic<u32>]) {\n" +
           body + "\n}\n" + items;
}

/// Such as "E5004:3 E5001:7": each fault's code and line.
inline std::string summary(const RunResult& result) {
    std::string text = result.ok() || !result.faults.empty() ? "" : result.error;
    for (const Message& fault : result.faults) {
        text += format("{}{}:{}", text.empty() ? "" : " ", fault.code, fault.primary.place.line);
    }
    return text;
}

inline uint32_t word(const RunResult& result, size_t index, const std::string& buffer = "data") {
    return static_cast<uint32_t>(load_bits(&result.buffers.at(buffer).at(4 * index), 4));
}

}  // namespace umber::test
