// `umber_link`.
#include "tools/lib/link.h"

#include "tools/lib/api/handles.h"

UmberStatus umber_link(const UmberResult* const* results, size_t count, UmberResult** report) {
    namespace api = umber::api;
    if (!api::clear(report) || results == nullptr || count == 0) return UMBER_ERROR_INVALID_ARGUMENT;
    return api::guarded([&] {
        std::vector<umber::LinkedStage> stages;
        for (const UmberResult* handle : std::span(results, count)) {
            if (handle == nullptr || handle->result.outputs.empty()) return UMBER_ERROR_INVALID_ARGUMENT;
            for (const umber::Output& output : handle->result.outputs) {
                for (const umber::reflect::EntryPoint& entry : output.entry_points) {
                    if (!entry.is_described) return UMBER_ERROR_INVALID_ARGUMENT;
                    stages.push_back({&output, &entry});
                }
            }
        }
        const umber::CompileResult& first = results[0]->result;
        return api::hand_over(results[0]->compiler,
                              umber::link_stages(stages, {.error_format = first.error_format, .color = first.color}),
                              report);
    });
}
