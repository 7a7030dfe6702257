#include "tests/conformance/arguments.h"

#include <algorithm>

#include "backends/device/descriptors.h"

namespace umber::conformance {

std::vector<const reflect::EntryPoint*> entry_points(const CompileResult& program) {
    std::vector<const reflect::EntryPoint*> entries;
    for (const Output& output : program.outputs) {
        for (const reflect::EntryPoint& entry : output.entry_points) entries.push_back(&entry);
    }
    return entries;
}

Arguments complete_arguments(const CompileResult& program, const Run& run) {
    Arguments arguments = run.arguments;
    for (const reflect::EntryPoint* entry : entry_points(program)) {
        for (const reflect::Resource& resource : entry->resources) {
            for (const auto& [name, expected] : run.expected) {
                const uint32_t element = device::element_in(name, resource).value_or(0);
                if (!resource.is_buffer() || name != device::name_of(resource, element)) continue;
                const uint64_t size = std::max<uint64_t>(expected.bytes.size(), entry->types[resource.type].size);
                arguments.buffers.try_emplace(name, Bytes(size));
            }
        }
    }
    return arguments;
}

}  // namespace umber::conformance
