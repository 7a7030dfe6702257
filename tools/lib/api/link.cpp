// `umber_link`.
#include "tools/lib/link.h"

#include "tools/lib/api/handles.h"

UmberStatus umber_link(const UmberResult* const* results, size_t count, UmberResult** report) {
    namespace api = umber::api;
    if (!api::clear(report) || results == nullptr || count == 0) return UMBER_ERROR_INVALID_ARGUMENT;
    return api::guarded([&] {
        std::vector<umber::LinkedStage> stages;
        for (const UmberResult* handle : std::span(results, count)) {
            if (handle == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
            if (handle->result.outputs.empty()) {
                return api::refuse_result(*handle, "a failure or a check has no output to link", report);
            }
            for (const umber::Output& output : handle->result.outputs) {
                for (const umber::reflect::EntryPoint& entry : output.entry_points) {
                    if (!entry.is_described)
                        return api::refuse_result(*handle, "linking needs `UMBER_FLAG_REFLECT`", report);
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
