#include "backends/reflect/json.h"

#include <algorithm>
#include <cmath>

#include "backends/reflect/interface_hash.h"
#include "backends/reflect/json_value.h"
#include "backends/reflect/needs.h"
#include "ir/scalar_bits.h"
#include "ir/support/format.h"
#include "ir/text/spelling.h"

namespace umber::reflect {
namespace {

using ir::TypeKind;
using ir::text::word_for;

// Each is indexed by its enum.
constexpr std::string_view kSlotKinds[] = {"binding", "uniform_block", "storage_block", "texture_unit", "image_unit",
                                           "uniform", "register_b",    "register_t",    "register_u",   "register_s",
                                           "buffer",  "texture",       "sampler",       "argument_id"};
constexpr std::string_view kPurposes[] = {"buffer_sizes", "num_groups", "base_instance", "base_vertex_and_instance",
                                          "argument_buffer"};
constexpr std::string_view kInterpolations[] = {"perspective", "flat", "noperspective"};
constexpr std::string_view kSamplings[] = {"center", "centroid", "sample"};

void add_once(Json& list, std::string_view text) {
    if (!text.empty() && std::find(list.begin(), list.end(), Json(text)) == list.end()) list.push_back(text);
}

Json matrix_json(const CooperativeMatrix& matrix) {
    return {{"use", word_for(ir::text::kMatrixUseWords, matrix.shape.use)},
            {"element", spell(matrix.element)},
            {"rows", matrix.shape.rows},
            {"columns", matrix.shape.columns}};
}

void add_needs(Json& json, const ModuleNeeds& needs) {
    for (const std::string& feature : needs.declared_features) add_once(json["features"], feature);
    for (const std::string& extension : needs.declared_extensions) add_once(json["extensions"], extension);
    json["capabilities"] = Json::array();
    for (const uint32_t capability : needs.capabilities) add_once(json["capabilities"], capability_name(capability));
    json["spirv_extensions"] = needs.spirv_extensions;
    for (const CooperativeMatrix& matrix : needs.matrices) json["cooperative_matrices"].push_back(matrix_json(matrix));
    for (const MatrixProduct& product : needs.matrix_products) {
        json["matrix_products"].push_back({{"a", matrix_json(product.a)},
                                           {"b", matrix_json(product.b)},
                                           {"accumulator", matrix_json(product.accumulator)},
                                           {"saturating", product.saturates}});
    }
}

/// Empty unless the feature is that a stage has subgroup operations.
std::string_view subgroup_stage_bit(const spirv::FeatureInfo& feature) {
#define UMBER_STAGE(Name, word, name, model, bit, ...) \
    if (feature.vulkan_name == "subgroup operations in " name " shaders") return "VK_SHADER_STAGE_" #bit;
#include "ir/stages.def"
    return {};
}

Json vulkan_json(spirv::TargetEnvironment environment, List<spirv::Feature> features) {
    Json json{{"version", format("1.{}", static_cast<int>(environment))}};
    for (const char* list : {"features", "properties", "extensions", "subgroup_operations", "subgroup_stages"}) {
        json[list] = Json::array();
    }
    for (const spirv::Feature feature : features) {
        using enum spirv::Feature;
        const spirv::FeatureInfo& info = spirv::info(feature);
        if (environment < info.core_in) add_once(json["extensions"], info.vulkan_extension);
        if (const std::string_view stage = subgroup_stage_bit(info); !stage.empty()) {
            add_once(json["subgroup_stages"], stage);
        } else if (info.vulkan_name.starts_with("VK_SUBGROUP_")) {
            add_once(json["subgroup_operations"], info.vulkan_name);
        } else {
            const bool is_property = feature == VertexQuads || (feature >= Precise16 && feature <= Precise64);
            add_once(json[is_property ? "properties" : "features"], info.vulkan_name);
        }
    }
    return json;
}

Json slot_json(const Slot& slot) {
    Json json{{"kind", word_for(kSlotKinds, slot.kind)},
              {"space", slot.space},
              {"index", slot.index},
              {"symbol", slot.symbol}};
    if (!slot.sampler.empty()) json["sampler"] = slot.sampler;
    return json;
}

Json scalar_json(const Type& type, uint64_t bits) {
    const auto width = static_cast<uint32_t>(8 * type.size);
    if (type.kind == TypeKind::Bool) return bits != 0;
    if (type.kind == TypeKind::Signed) return ir::sign_extend(bits, width);
    if (type.kind == TypeKind::Unsigned) return bits;
    const double value = ir::float_value(bits, width);
    if (std::isfinite(value)) return value;
    return std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
}

class JsonWriter {
public:
    explicit JsonWriter(const Program& program) : program_(program), types_(program.types()) {}

    Json program_json(std::string_view target) const {
        Json json{{"version", kJsonVersion}, {"target", target}};
        json["interface_hash"] = format("{:016x}", interface_hash(program_));
        for (const char* list : {"entry_points", "options", "constants", "types"}) json[list] = Json::array();
        for (const Program::Entry& entry : program_.entries()) json["entry_points"].push_back(entry_json(entry));
        for (const Constant& constant : program_.constants()) {
            size_t next = 0;
            json[constant.is_option ? "options" : "constants"].push_back(
                {{"name", constant.name},
                 {"type", constant.type},
                 {"value", value_json(types_[constant.type], constant.scalars, next)}});
        }
        for (const Type& type : types_) json["types"].push_back(type_json(type));
        return json;
    }

private:
    Json entry_json(const Program::Entry& compiled) const {
        const auto& [entry, requirements] = compiled;
        Json json{
            {"name", entry.name}, {"symbol", entry.symbol}, {"stage", word_for(ir::text::kStageWords, entry.stage)}};
        if (ir::has_workgroups(entry.stage)) add_workgroup(entry, json);
        add_primitives(entry, json);
        if (entry.has_early_tests) json["early_tests"] = true;
        if (entry.runs_per_sample) json["per_sample"] = true;
        if (entry.depth_bound != ir::DepthBound::None)
            json["depth_bound"] = word_for(ir::kDepthBoundWords, entry.depth_bound);
        for (const char* list :
             {"resources", "implicit_resources", "inputs", "outputs", "builtins", "spec_constants"}) {
            json[list] = Json::array();
        }
        for (const Resource& resource : entry.resources) json["resources"].push_back(resource_json(resource, entry));
        for (const ImplicitResource& resource : entry.implicit_resources) {
            json["implicit_resources"].push_back(
                {{"purpose", word_for(kPurposes, resource.purpose)}, {"slot", slot_json(resource.slot)}});
        }
        for (const Varying& input : entry.inputs) {
            json["inputs"].push_back(
                varying_json(input, is_arrayed(input, entry.signature.inputs), entry.stage == ir::Stage::Fragment));
        }
        for (const Varying& output : entry.outputs) {
            json["outputs"].push_back(varying_json(output, is_arrayed(output, entry.signature.outputs), false));
        }
        for (const ir::Builtin builtin : entry.builtins) {
            add_once(json["builtins"], word_for(ir::text::kBuiltinWords, builtin));
        }
        for (const SpecConstant& constant : entry.spec_constants) {
            json["spec_constants"].push_back({{"name", constant.name},
                                              {"id", constant.id},
                                              {"type", constant.type},
                                              {"default", scalar_json(types_[constant.type], constant.default_bits)}});
        }
        if (ir::stages::kRayTracing.contains(entry.stage)) json["rays"] = rays_json(entry.rays);
        if (requirements.language_version != 0) json["language_version"] = requirements.language_version;
        if (requirements.vulkan) {
            json["vulkan"] = vulkan_json(*requirements.vulkan, requirements.features);
            add_needs(json["vulkan"], entry.needs);
        }
        return json;
    }

    static void add_primitives(const EntryPoint& entry, Json& json) {
        const ir::PrimitiveModes& modes = entry.primitives;
        for (const auto& [name, count] : ir::text::kModeCounts) {
            if (modes.*count != 0) json[std::string(name)] = modes.*count;
        }
        if (modes.input != ir::Primitive::None) json["input_primitive"] = word_for(ir::kPrimitiveWords, modes.input);
        if (modes.output != ir::Primitive::None) json["output_primitive"] = word_for(ir::kPrimitiveWords, modes.output);
        if (modes.domain != ir::Domain::None) json["domain"] = word_for(ir::kDomainWords, modes.domain);
        if (entry.stage == ir::Stage::TessEval) {
            json["spacing"] = word_for(ir::kSpacingWords, modes.spacing);
            json["winding"] = word_for(ir::kWindingWords, modes.winding);
        }
        if (entry.task_payload) json["task_payload"] = *entry.task_payload;
    }

    static Json rays_json(const RayInterface& rays) {
        Json json{{"traces", rays.traced}, {"calls", rays.called}, {"reports", rays.reported}};
        const auto add = [&](const char* key, const std::optional<RayInterface::Data>& data) {
            if (data) json[key] = {{"name", data->name}, {"type", data->type}};
        };
        add("payload", rays.payload);
        add("callable_data", rays.callable_data);
        add("hit_attributes", rays.hit_attributes);
        add("shader_record", rays.shader_record);
        return json;
    }

    static void add_workgroup(const EntryPoint& entry, Json& json) {
        json["workgroup_size"] = entry.workgroup_size;
        Json ids = Json::array();
        for (const Formula& formula : entry.workgroup_size_formulas) {
            ids.push_back(Json::array());
            for (const Formula::Step& step : formula.steps) {
                if (step.kind == Formula::Step::Kind::SpecConstant) ids.back().push_back(step.spec_id);
            }
        }
        json["workgroup_size_spec_ids"] = std::move(ids);
        uint64_t total = 0;
        for (const WorkgroupMemory& memory : entry.workgroup_memory) {
            uint64_t bytes = memory.bytes;
            for (const Formula& length : memory.lengths) bytes *= length.steps.back().bits;
            total += bytes;
        }
        json["workgroup_memory"] = total;
    }

    Json resource_json(const Resource& resource, const EntryPoint& entry) const {
        constexpr std::string_view kAccesses[] = {"none", "read", "write", "read_write"};
        Json json{{"name", resource.name}, {"kind", word_for(kResourceKinds, resource.kind)}};
        if (resource.kind != ResourceKind::PushConstants) {
            json["set"] = resource.set;
            json["binding"] = resource.binding;
        }
        if (resource.descriptors == ir::DescriptorCount::Fixed) json["array"] = {{"count", resource.count}};
        if (resource.descriptors == ir::DescriptorCount::Unbounded) json["array"] = {{"length_id", resource.length_id}};
        if (resource.kind == ResourceKind::InputAttachment) json["attachment"] = resource.attachment;
        json["used"] = resource.is_used;
        json["access"] = kAccesses[(resource.is_read ? 1 : 0) + (resource.is_written ? 2 : 0)];
        json["writable"] = !resource.is_read_only;
        if (resource.is_aliased) json["aliased"] = true;
        if (resource.is_coherent) json["coherent"] = true;
        if (resource.is_buffer()) json["type"] = resource.type;
        if (resource.is_image()) {
            json["image"] = {{"dimension", word_for(ir::text::kDimensionWords, resource.image.dimension)},
                             {"array", resource.image.is_array},
                             {"depth", resource.image.is_depth},
                             {"texel", types_[resource.type].name}};
        }
        if (resource.image.is_multisampled) json["image"]["multisampled"] = true;
        if (resource.image.format != ir::ImageFormat::Unknown) {
            json["image"]["format"] = word_for(ir::text::kFormatWords, resource.image.format);
        }
        if (resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::CombinedTexture) {
            json["comparison"] = resource.is_comparison;
        }
        if (resource.kind == ResourceKind::Sampler) {
            json["textures"] = Json::array();
            for (const uint32_t index : resource.sampled_textures)
                add_once(json["textures"], entry.resources[index].name);
        }
        json["slots"] = Json::array();
        for (const Slot& slot : resource.slots) json["slots"].push_back(slot_json(slot));
        return json;
    }

    static bool is_arrayed(const Varying& varying, List<ir::StagePort> ports) {
        return std::any_of(ports.begin(), ports.end(), [&](const ir::StagePort& port) {
            return port.is_arrayed && port.builtin == ir::Builtin::None && port.location == varying.location;
        });
    }

    static Json varying_json(const Varying& varying, bool has_several, bool is_fragment_input) {
        Json json{
            {"name", varying.name}, {"location", varying.location}, {"type", varying.type}, {"used", varying.is_used}};
        if (has_several) json["arrayed"] = true;
        if (is_fragment_input && !has_several) {
            json["interpolation"] = word_for(kInterpolations, varying.interpolation);
            json["sampling"] = word_for(kSamplings, varying.sampling);
        }
        if (varying.rate != ir::Rate::Vertex) json["rate"] = word_for(ir::kRateWords, varying.rate);
        if (varying.is_second_source) json["second_source"] = true;
        if (!varying.symbol.empty()) json["symbol"] = varying.symbol;
        return json;
    }

    static Json type_json(const Type& type) {
        Json json{{"kind", type.is_enum()                   ? "enum"
                           : type.kind == TypeKind::Pointer ? "pointer"
                                                            : word_for(kTypeKinds, type.kind)},
                  {"name", type.full_name}};
        if (type.layout != ir::Layout::None) json["layout"] = word_for(ir::text::kLayoutWords, type.layout);
        json["size"] = type.size;
        json["alignment"] = type.alignment;
        if (has_element(type)) {
            json["element"] = type.element;
            if (type.kind != TypeKind::UnsizedArray) json["count"] = type.count;
            json["stride"] = type.stride;
        } else if (type.pointee) {
            json["pointee"] = *type.pointee;
            json["stride"] = type.stride;
        } else if (type.is_enum()) {
            json["variants"] = Json::array();
            for (const ir::Variant& variant : type.variants) {
                json["variants"].push_back({{"name", variant.name}, {"tag", variant.tag}});
                if (const Type::Member* payload = type.payload(variant.tag)) {
                    json["variants"].back()["payload"] = {{"type", payload->type}, {"offset", payload->offset}};
                }
            }
        } else {
            for (const Type::Member& member : type.members) {
                json["fields"].push_back({{"name", member.name}, {"type", member.type}, {"offset", member.offset}});
            }
        }
        return json;
    }

    /// Takes the value's scalars from `next` on.
    Json value_json(const Type& type, List<uint64_t> scalars, size_t& next) const {
        if (type.is_enum()) return enum_json(type, scalars, next);
        if (type.kind == TypeKind::Pointer) {
            const uint64_t low = scalars[next++];
            return scalars[next++] << 32 | low;
        }
        if (!has_element(type) && type.members.empty()) return scalar_json(type, scalars[next++]);
        Json json;
        for (uint32_t i = 0; i < type.count; ++i) json.push_back(value_json(types_[type.element], scalars, next));
        for (const Type::Member& member : type.members) {
            json[member.name] = value_json(types_[member.type], scalars, next);
        }
        return json;
    }

    Json enum_json(const Type& type, List<uint64_t> scalars, size_t& next) const {
        const uint64_t tag = scalars[next++];
        const ir::Variant* variant = type.variant(tag);
        Json json = variant != nullptr ? Json(variant->name) : Json(tag);
        for (size_t i = 1; i < type.members.size(); ++i) {
            const Type::Member& payload = type.members[i];
            Json value = value_json(types_[payload.type], scalars, next);
            if (payload.tag != tag) continue;
            json = Json::object();
            json[payload.name] = std::move(value);
        }
        return json;
    }

    const Program& program_;
    List<Type> types_;
};

}  // namespace

std::string write_json(const Program& program, std::string_view target) {
    // A name in IR text need not be UTF-8.
    return JsonWriter(program).program_json(target).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace umber::reflect
