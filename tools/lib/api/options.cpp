// The setters of `UmberOptions`, and the callbacks that they take.
#include <algorithm>
#include <cstring>

#include "ir/support/format.h"
#include "tools/lib/api/handles.h"
#include "tools/lib/call_host.h"

namespace umber::api {
namespace {

template <class Change>
UmberStatus change_if(bool is_valid, UmberOptions* options, const Change& change) {
    if (!is_valid || options == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    return guarded([&] {
        change(options->options);
        return UMBER_SUCCESS;
    });
}

bool is_name(const char* text) { return text != nullptr && *text != '\0'; }

bool* switch_for(CompileOptions& options, uint32_t flag) {
    switch (flag) {
        case UMBER_FLAG_OPTIMIZE: return &options.optimize;
        case UMBER_FLAG_REFLECT: return &options.reflect;
        case UMBER_FLAG_DEBUG_INFO: return &options.debug_info;
        case UMBER_FLAG_INLINE_ALL: return &options.inline_everything;
        case UMBER_FLAG_KEEP_NAMES: return &options.keep_names;
        case UMBER_FLAG_OUTPUT_PER_ENTRY: return &options.output_per_entry;
        case UMBER_FLAG_VALIDATE: return &options.validate;
        case UMBER_FLAG_VERIFY: return &options.verify;
        case UMBER_FLAG_WARNINGS_AS_ERRORS: return &options.warnings_as_errors;
        case UMBER_FLAG_CHECK_ONLY: return &options.check_only;
        case UMBER_FLAG_COLOR: return &options.color;
        case UMBER_FLAG_DUMP_STAGES: return &options.keep_stages;
        case UMBER_FLAG_FLIP_Y: return &options.text.flip_y;
        case UMBER_FLAG_GL_DEPTH_RANGE: return &options.text.gl_depth_range;
        case UMBER_FLAG_HLSL_ZERO_BASE: return &options.text.hlsl_zero_base;
        case UMBER_FLAG_MSL_ARGUMENT_BUFFERS: return &options.text.msl_argument_buffers;
        case UMBER_FLAG_MSL_IOS: return &options.text.msl_ios;
        case UMBER_FLAG_SPECIALIZABLE: return &options.specializable;
        case UMBER_FLAG_FAST_MATH: return &options.fast_math;
        case UMBER_FLAG_LINK: return &options.is_one_draw;
        default: return nullptr;
    }
}

std::optional<std::string> ask_for_file(UmberReadFile read_file, void* user, const std::string& path) {
    UmberFile file;
    uint32_t status = UMBER_SUCCESS;
    call_host("the host's `read_file`", [&] { status = number_in(read_file(user, path.c_str(), &file)); });
    if (file.is_lost) throw std::bad_alloc();
    if (status != UMBER_SUCCESS) throw CallbackFailure(format("the host could not read `{}`", path));
    return std::move(file.text);
}

}  // namespace
}  // namespace umber::api

using umber::CompileOptions;
namespace api = umber::api;

UmberStatus umber_file_set_text(UmberFile* file, const char* text, size_t size) {
    if (file == nullptr || !api::is_text(text, size)) return UMBER_ERROR_INVALID_ARGUMENT;
    const UmberStatus status = api::guarded([&] {
        file->text = api::view_of(text, size);
        return UMBER_SUCCESS;
    });
    file->is_lost = status != UMBER_SUCCESS;
    return status;
}

UmberStatus umber_options_create(UmberOptions** options) {
    const UmberOptions defaults;
    return umber_options_clone(&defaults, options);
}

UmberStatus umber_options_clone(const UmberOptions* original, UmberOptions** copy) {
    if (!api::clear(copy) || original == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    return api::guarded([&] {
        *copy = new UmberOptions(*original);
        return UMBER_SUCCESS;
    });
}

void umber_options_destroy(UmberOptions* options) { delete options; }

UmberStatus umber_options_set_entry(UmberOptions* options, const char* entry) {
    return api::change_if(entry != nullptr, options, [&](CompileOptions& own) { own.entry = entry; });
}

UmberStatus umber_options_define(UmberOptions* options, const char* name, const char* value) {
    const bool is_valid =
        api::is_name(name) && std::strchr(name, '=') == nullptr && (value == nullptr || *value != '\0');
    return api::change_if(is_valid, options, [&](CompileOptions& own) {
        const std::string prefix = std::string(name) + '=';
        std::string definition = value != nullptr ? prefix + value : "";
        own.definitions.reserve(own.definitions.size() + 1);
        std::erase_if(own.definitions, [&](const std::string& earlier) { return earlier.starts_with(prefix); });
        if (value != nullptr) own.definitions.push_back(std::move(definition));
    });
}

UmberStatus umber_options_add_snippet(UmberOptions* options, const char* name, const char* text, size_t size) {
    return api::change_if(api::is_name(name) && api::is_text(text, size), options, [&](CompileOptions& own) {
        umber::Source snippet{name};
        snippet.text = api::view_of(text, size);
        own.snippets.push_back(std::move(snippet));
    });
}

UmberStatus umber_options_add_include_folder(UmberOptions* options, const char* folder) {
    return api::change_if(api::is_name(folder), options,
                          [&](CompileOptions& own) { own.include_folders.emplace_back(folder); });
}

UmberStatus umber_options_set_read_file(UmberOptions* options, UmberReadFile read_file, void* user) {
    return api::change_if(true, options, [&](CompileOptions& own) {
        own.read_file = nullptr;
        if (read_file == nullptr) return;
        own.read_file = [read_file, user](const std::string& path) { return api::ask_for_file(read_file, user, path); };
    });
}

UmberStatus umber_options_set_on_pass_time(UmberOptions* options, UmberOnPassTime on_pass_time, void* user) {
    return api::change_if(true, options, [&](CompileOptions& own) {
        own.on_pass = nullptr;
        if (on_pass_time == nullptr) return;
        own.on_pass = [on_pass_time, user](std::string_view pass, double seconds) {
            const std::string name(pass);
            umber::call_host("the host's `on_pass_time`", [&] { on_pass_time(user, name.c_str(), seconds); });
        };
    });
}

UmberStatus umber_options_set_flag(UmberOptions* options, UmberFlag flag, bool value) {
    bool* const field = options != nullptr ? api::switch_for(options->options, api::number_in(flag)) : nullptr;
    if (field == nullptr) return UMBER_ERROR_INVALID_ARGUMENT;
    *field = value;
    return UMBER_SUCCESS;
}

UmberStatus umber_options_set_target(UmberOptions* options, UmberTarget target) {
    static_assert(static_cast<umber::Target>(UMBER_TARGET_MSL) == umber::Target::Msl);
    return api::change_if(api::number_in(target) <= UMBER_TARGET_MSL, options,
                          [&](CompileOptions& own) { own.target = static_cast<umber::Target>(target); });
}

UmberStatus umber_options_set_target_env(UmberOptions* options, UmberTargetEnv env) {
    const uint32_t number = api::number_in(env);
    const bool is_named = number >= UMBER_TARGET_ENV_VULKAN_1_0 && number <= UMBER_TARGET_ENV_VULKAN_1_3;
    return api::change_if(is_named || number == UMBER_TARGET_ENV_DEFAULT, options, [&](CompileOptions& own) {
        own.environment.reset();
        if (is_named) own.environment = static_cast<umber::Environment>(number - UMBER_TARGET_ENV_VULKAN_1_0);
    });
}

UmberStatus umber_options_set_checks(UmberOptions* options, UmberChecks checks) {
    return api::change_if(api::number_in(checks) <= UMBER_CHECKS_DEBUG, options,
                          [&](CompileOptions& own) { own.checks = static_cast<umber::Checks>(checks); });
}

UmberStatus umber_options_set_report_binding(UmberOptions* options, uint32_t set, uint32_t binding) {
    return api::change_if(true, options, [&](CompileOptions& own) { own.report_binding = {set, binding}; });
}

UmberStatus umber_options_set_log_format(UmberOptions* options, UmberLogFormat format) {
    return api::change_if(api::number_in(format) <= UMBER_LOG_FORMAT_JSON, options,
                          [&](CompileOptions& own) { own.error_format = static_cast<umber::ErrorFormat>(format); });
}

UmberStatus umber_options_set_host_name(UmberOptions* options, const char* name) {
    return api::change_if(name != nullptr, options, [&](CompileOptions& own) { own.host_name = name; });
}

UmberStatus umber_options_set_language_version(UmberOptions* options, uint32_t version) {
    return api::change_if(true, options, [&](CompileOptions& own) {
        own.text.glsl_version = own.text.shader_model = own.text.msl_version = version;
    });
}

UmberStatus umber_options_set_slot(UmberOptions* options, const char* resource, uint32_t space, uint32_t index) {
    return api::change_if(api::is_name(resource), options, [&](CompileOptions& own) {
        umber::cross::SlotOverride slot{resource, index};
        if (space != UMBER_OWN_SPACE) slot.space = space;
        own.text.slots.reserve(own.text.slots.size() + 1);
        std::erase_if(own.text.slots, [&](const auto& earlier) { return earlier.resource == slot.resource; });
        own.text.slots.push_back(std::move(slot));
    });
}
