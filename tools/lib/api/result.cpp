// A `CompileResult` as C sees it.
#include "ir/support/diagnostics.h"
#include "tools/lib/api/handles.h"
#include "tools/lib/codes.h"
#include "tools/lib/host_files.h"
#include "tools/lib/messages.h"

namespace umber::api {
namespace {

UmberStage stage_to_c(ir::Stage stage) {
    switch (stage) {
        case ir::Stage::Vertex: return UMBER_STAGE_VERTEX;
        case ir::Stage::Fragment: return UMBER_STAGE_FRAGMENT;
        case ir::Stage::Compute: return UMBER_STAGE_COMPUTE;
        case ir::Stage::TessControl: return UMBER_STAGE_TESS_CONTROL;
        case ir::Stage::TessEval: return UMBER_STAGE_TESS_EVAL;
        case ir::Stage::Geometry: return UMBER_STAGE_GEOMETRY;
        case ir::Stage::Task: return UMBER_STAGE_TASK;
        case ir::Stage::Mesh: return UMBER_STAGE_MESH;
        case ir::Stage::RayGeneration: return UMBER_STAGE_RAY_GENERATION;
        case ir::Stage::ClosestHit: return UMBER_STAGE_CLOSEST_HIT;
        case ir::Stage::AnyHit: return UMBER_STAGE_ANY_HIT;
        case ir::Stage::Miss: return UMBER_STAGE_MISS;
        case ir::Stage::Intersection: return UMBER_STAGE_INTERSECTION;
        case ir::Stage::Callable: return UMBER_STAGE_CALLABLE;
    }
    throw InternalError("an unknown stage");
}

UmberResourceKind kind_to_c(reflect::ResourceKind kind) {
    using enum reflect::ResourceKind;
    switch (kind) {
        case StorageBuffer: return UMBER_RESOURCE_STORAGE_BUFFER;
        case UniformBuffer: return UMBER_RESOURCE_UNIFORM_BUFFER;
        case PushConstants: return UMBER_RESOURCE_PUSH_CONSTANTS;
        case Texture: return UMBER_RESOURCE_TEXTURE;
        case CombinedTexture: return UMBER_RESOURCE_COMBINED_TEXTURE;
        case StorageImage: return UMBER_RESOURCE_STORAGE_IMAGE;
        case UniformTexelBuffer: return UMBER_RESOURCE_UNIFORM_TEXEL_BUFFER;
        case StorageTexelBuffer: return UMBER_RESOURCE_STORAGE_TEXEL_BUFFER;
        case InputAttachment: return UMBER_RESOURCE_INPUT_ATTACHMENT;
        case Sampler: return UMBER_RESOURCE_SAMPLER;
        case AccelerationStructure: return UMBER_RESOURCE_ACCELERATION_STRUCTURE;
    }
    throw InternalError("an unknown kind of resource");
}

/// Of the slice that a type is or ends in, or 0.
uint64_t slice_stride(const std::vector<reflect::Type>& types, uint32_t index) {
    while (types[index].kind == ir::TypeKind::Struct && !types[index].members.empty()) {
        index = types[index].members.back().type;
    }
    return types[index].kind == ir::TypeKind::UnsizedArray ? types[index].stride : 0;
}

UmberPlace place_to_c(const Place& place) {
    return {place.path.c_str(), place.line, place.column, place.end_line, place.end_column};
}

UmberLabel label_to_c(const Message::Label& label) { return {place_to_c(label.place), label.text.c_str()}; }

/// Makes the structs, which point into the values that they are made from.
class Viewer {
public:
    explicit Viewer(Arena& arena) : arena_(arena) {}

    template <class Items, class Convert>
    auto each(const Items& items, Convert convert) {
        const auto views = arena_.make_array<decltype(convert(items[0]))>(items.size());
        for (size_t i = 0; i < items.size(); ++i) views[i] = convert(items[i]);
        return views;
    }

    UmberDiagnostic view(const Message& message) {
        const auto text = [](const std::string& line) { return line.c_str(); };
        const auto suggestion = [](const Message::Suggestion& fix) {
            return UmberSuggestion{place_to_c(fix.place), fix.text.c_str(), fix.replacement.c_str()};
        };
        return {.severity = message.is_error ? UMBER_SEVERITY_ERROR : UMBER_SEVERITY_WARNING,
                .code = message.code.c_str(),
                .message = message.text.c_str(),
                .primary = label_to_c(message.primary),
                .secondary = each(message.secondary, label_to_c).data(),
                .secondary_count = message.secondary.size(),
                .notes = each(message.notes, text).data(),
                .note_count = message.notes.size(),
                .helps = each(message.helps, text).data(),
                .help_count = message.helps.size(),
                .suggestions = each(message.suggestions, suggestion).data(),
                .suggestion_count = message.suggestions.size()};
    }

    UmberOutput view(const Output& output) {
        return {.data = output.bytes().data(),
                .size = output.bytes().size(),
                .entry_points = each(output.entry_points, [&](const auto& entry) { return view(entry); }).data(),
                .entry_point_count = output.entry_points.size(),
                .target_env =
                    static_cast<UmberTargetEnv>(UMBER_TARGET_ENV_VULKAN_1_0 + static_cast<int>(output.environment)),
                .language_version = output.text_version};
    }

private:
    const UmberEntryPoint* view(const reflect::EntryPoint& entry) {
        const auto resource = [&](const reflect::Resource& each_one) { return view(each_one, entry.types); };
        return arena_.make(UmberEntryPoint{
            .name = entry.name.c_str(),
            .symbol = entry.symbol.c_str(),
            .stage = stage_to_c(entry.stage),
            .workgroup_size = {entry.workgroup_size[0], entry.workgroup_size[1], entry.workgroup_size[2]},
            .resources = each(entry.resources, resource).data(),
            .resource_count = entry.resources.size()});
    }

    const UmberResource* view(const reflect::Resource& resource, const std::vector<reflect::Type>& types) {
        return arena_.make(UmberResource{.name = resource.name.c_str(),
                                         .kind = kind_to_c(resource.kind),
                                         .set = resource.set,
                                         .binding = resource.binding,
                                         .count = resource.count,
                                         .size = resource.is_buffer() ? types[resource.type].size : 0,
                                         .stride = resource.is_buffer() ? slice_stride(types, resource.type) : 0,
                                         .is_used = resource.is_used,
                                         .is_writable = !resource.is_read_only});
    }

    Arena& arena_;
};

template <class View>
size_t count_of(const UmberResult* result, List<View> UmberResult::*list) {
    return result != nullptr ? (result->*list).size() : 0;
}

template <class View>
const View* item_of(const UmberResult* result, List<View> UmberResult::*list, size_t index) {
    return index < count_of(result, list) ? &(result->*list)[index] : nullptr;
}

bool is_reflected(const CompileResult& result) {
    return !result.outputs.empty() && result.outputs[0].entry_points[0].is_described;
}

bool provides(const CompileResult& result, uint32_t document) {
    if (document != UMBER_DOCUMENT_REPORT_TABLE) return document < UMBER_DOCUMENT_REPORT_TABLE && is_reflected(result);
    return !result.outputs.empty() && result.outputs[0].report_table != nullptr;
}

std::string write_document(const CompileResult& result, uint32_t document) {
    switch (document) {
        case UMBER_DOCUMENT_REFLECTION: return reflection_json(result);
        case UMBER_DOCUMENT_HOST_CPP: return host_cpp(result);
        case UMBER_DOCUMENT_HOST_RUST: return host_rust(result);
        default: return to_json(*result.outputs[0].report_table);
    }
}

}  // namespace

UmberStatus hand_over(std::shared_ptr<const Compiler> compiler, CompileResult result, UmberResult** handle) {
    auto made = std::make_unique<UmberResult>();
    made->compiler = std::move(compiler);
    const CompileResult& kept = made->result = std::move(result);
    Viewer viewer(made->arena);
    made->diagnostics = viewer.each(kept.messages, [&](const Message& message) { return viewer.view(message); });
    made->outputs = viewer.each(kept.outputs, [&](const Output& output) { return viewer.view(output); });
    made->dumps = viewer.each(kept.stages, [](const StageDump& dump) {
        return UmberDump{dump.name.c_str(), dump.text.c_str()};
    });
    std::vector<UmberDependency> dependencies;
    dependencies.reserve(kept.files.size() + kept.missing_files.size());
    for (const std::string& path : kept.files) dependencies.push_back({path.c_str(), true});
    for (const std::string& path : kept.missing_files) dependencies.push_back({path.c_str(), false});
    made->dependencies = made->arena.copy(dependencies);
    // It cannot be left to the first call, which has no way to say that memory ran out.
    if (is_reflected(kept)) made->interface_hash = interface_hash(kept);
    *handle = made.release();
    return to_c(kept.status);
}

UmberStatus refuse_result(const UmberResult& unfit, std::string reason, UmberResult** handle) {
    CompileResult refusal{.status = Status::BadRequest};
    add_message({.code = codes::kBadUsage, .message = std::move(reason)}, SourceMap(),
                {.error_format = unfit.result.error_format, .color = unfit.result.color}, refusal);
    return hand_over(unfit.compiler, std::move(refusal), handle);
}

}  // namespace umber::api

namespace api = umber::api;

void umber_result_destroy(UmberResult* result) { delete result; }

UmberStatus umber_result_status(const UmberResult* result) {
    return result != nullptr ? api::to_c(result->result.status) : UMBER_ERROR_INVALID_ARGUMENT;
}

const char* umber_result_log(const UmberResult* result) {
    return result != nullptr ? result->result.rendered.c_str() : "";
}

size_t umber_result_diagnostic_count(const UmberResult* result) {
    return api::count_of(result, &UmberResult::diagnostics);
}

const UmberDiagnostic* umber_result_diagnostic(const UmberResult* result, size_t index) {
    return api::item_of(result, &UmberResult::diagnostics, index);
}

size_t umber_result_dependency_count(const UmberResult* result) {
    return api::count_of(result, &UmberResult::dependencies);
}

const UmberDependency* umber_result_dependency(const UmberResult* result, size_t index) {
    return api::item_of(result, &UmberResult::dependencies, index);
}

size_t umber_result_output_count(const UmberResult* result) { return api::count_of(result, &UmberResult::outputs); }

const UmberOutput* umber_result_output(const UmberResult* result, size_t index) {
    return api::item_of(result, &UmberResult::outputs, index);
}

size_t umber_result_dump_count(const UmberResult* result) { return api::count_of(result, &UmberResult::dumps); }

const UmberDump* umber_result_dump(const UmberResult* result, size_t index) {
    return api::item_of(result, &UmberResult::dumps, index);
}

uint64_t umber_result_interface_hash(const UmberResult* result) {
    return result != nullptr ? result->interface_hash : 0;
}

UmberStatus umber_result_document(const UmberResult* result, UmberDocument document, const char** text, size_t* size) {
    if (text != nullptr) *text = "";
    if (size != nullptr) *size = 0;
    const uint32_t which = api::number_in(document);
    if (result == nullptr || text == nullptr || !api::provides(result->result, which)) {
        return UMBER_ERROR_INVALID_ARGUMENT;
    }
    return api::guarded([&] {
        const std::lock_guard lock(result->mutex);
        std::optional<std::string>& kept = result->documents[which];
        // Types nest as deeply in a document as in the source.
        if (!kept) result->compiler->stacks().run([&] { kept = api::write_document(result->result, which); });
        *text = kept->c_str();
        if (size != nullptr) *size = kept->size();
        return UMBER_SUCCESS;
    });
}
