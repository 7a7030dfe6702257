#include "tools/lib/api/handles.h"

namespace api = umber::api;

UmberStatus umber_options_specialize(UmberOptions* options, const UmberFieldValue* field) {
    return api::guarded([&] {
        std::optional<umber::FieldValue> value = api::field_value_of(field);
        if (options == nullptr || !value) return UMBER_ERROR_INVALID_ARGUMENT;
        options->options.baked_fields.push_back(std::move(*value));
        return UMBER_SUCCESS;
    });
}

UmberStatus umber_result_specialize(const UmberResult* general, const UmberFieldValue* fields, size_t count,
                                    UmberResult** result) {
    if (!api::clear(result) || general == nullptr || (fields == nullptr && count != 0)) {
        return UMBER_ERROR_INVALID_ARGUMENT;
    }
    return api::guarded([&] {
        if (!general->result.general) {
            return api::refuse_result(
                *general, "only the output of compiling with `UMBER_FLAG_SPECIALIZABLE` can be specialized", result);
        }
        std::vector<umber::FieldValue> values(count);
        for (size_t index = 0; index < count; ++index) {
            std::optional<umber::FieldValue> value = api::field_value_of(&fields[index]);
            if (!value) return UMBER_ERROR_INVALID_ARGUMENT;
            values[index] = std::move(*value);
        }
        return api::hand_over(general->compiler, general->compiler->specialize(*general->result.general, values),
                              result);
    });
}
