#include "tools/lib/launch/read_reflection.h"

#define JSON_NO_IO
#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "backends/device/refuse.h"
#include "backends/reflect/json.h"
#include "backends/reflect/program.h"
#include "ir/text/spelling.h"

namespace umber::launcher {
namespace {

using Json = nlohmann::json;
using ir::TypeKind;

/// Types are walked recursively, on the host's own stack.
constexpr uint32_t kDeepestType = 256;

void require_sound(bool is_sound, std::string_view what) {
    if (!is_sound) refuse("the reflection is damaged: {}", what);
}

template <class Enum>
Enum enum_named(List<std::string_view> words, const Json& name) {
    const auto found = std::ranges::find(words, name.get_ref<const std::string&>());
    if (found == words.end()) {
        throw device::Error(device::Error::Kind::Unsupported, format("the launcher does not know {}", name.dump()));
    }
    return static_cast<Enum>(found - words.begin());
}

class TypeListReader {
public:
    std::vector<reflect::Type> read(const Json& list) {
        for (const Json& type : list) types_.push_back(read_type(type));
        return std::move(types_);
    }

private:
    /// The index of a part of `whole`, which has `size` bytes from `offset` on for it.
    uint32_t part(const Json& index, uint64_t offset, uint64_t size) {
        const auto found = index.get<uint32_t>();
        require_sound(found < types_.size(), "a type comes before its parts");
        require_sound(offset <= size && types_[found].size <= size - offset, "a type is smaller than its parts");
        depths_.back() = std::max(depths_.back(), depths_[found] + 1);
        if (depths_.back() > kDeepestType) refuse("the launcher takes types that nest {} deep at most", kDeepestType);
        return found;
    }

    void add_member(reflect::Type& type, const std::string& name, const Json& member, uint32_t tag = 0) {
        const auto offset = member.at("offset").get<uint64_t>();
        type.members.push_back({name, part(member.at("type"), offset, type.size), offset, tag});
    }

    void read_variants(reflect::Type& type, const Json& variants) {
        require_sound(type.size >= 4 && !variants.empty(), "an enum has no tag");
        type.kind = TypeKind::Unsigned;
        for (const Json& variant : variants) {
            type.variants.push_back({variant.at("name"), variant.at("tag")});
            if (!variant.contains("payload")) continue;
            if (type.members.empty()) type.members.push_back({"tag", tag_type()});
            type.kind = TypeKind::Enum;
            add_member(type, type.variants.back().name, variant["payload"], type.variants.back().tag);
        }
    }

    uint32_t tag_type() const {
        const auto found = std::ranges::find_if(types_, [](const reflect::Type& type) {
            return type.kind == TypeKind::Unsigned && type.size == 4 && !type.is_enum();
        });
        require_sound(found != types_.end(), "an enum's tag has no type");
        return static_cast<uint32_t>(found - types_.begin());
    }

    reflect::Type read_type(const Json& json) {
        depths_.push_back(0);
        reflect::Type type{.name = json.at("name"), .size = json.at("size")};
        type.full_name = type.name;
        // To a host, a `Ptr` is a number.
        type.kind =
            json.at("kind") == "pointer" ? TypeKind::Unsigned : enum_named<TypeKind>(reflect::kTypeKinds, json["kind"]);
        if (type.kind == TypeKind::Enum) {
            read_variants(type, json.at("variants"));
        } else if (type.kind == TypeKind::Struct) {
            for (const Json& field : json.at("fields")) add_member(type, field.at("name"), field);
            require_sound(!type.members.empty(), "a struct has no fields");
        } else if (type.kind == TypeKind::UnsizedArray) {
            type.stride = json.at("stride");
            require_sound(type.stride != 0, "a slice has no stride");
            type.element = part(json.at("element"), 0, type.stride);
        } else if (reflect::has_element(type)) {
            type.stride = json.at("stride");
            type.count = json.at("count");
            require_sound(type.count != 0 && type.stride != 0 && type.count - 1 <= type.size / type.stride &&
                              (type.kind == TypeKind::Array || type.count <= 4),
                          "an array's size does not fit its elements");
            type.element = part(json.at("element"), (type.count - 1) * type.stride, type.size);
        } else {
            const uint64_t least = type.kind == TypeKind::Float ? 2 : 1;
            require_sound(std::has_single_bit(type.size) && type.size >= least && type.size <= 8, "a scalar's size");
        }
        return type;
    }

    std::vector<reflect::Type> types_;
    std::vector<uint32_t> depths_;
};

uint32_t type_index(const Json& index, const reflect::EntryPoint& entry) {
    require_sound(index.get<uint32_t>() < entry.types.size(), "there is no such type");
    return index;
}

void read_image(const Json& json, reflect::Resource& resource, const reflect::EntryPoint& entry) {
    resource.image = {.dimension = enum_named<ir::ImageDimension>(ir::text::kDimensionWords, json.at("dimension")),
                      .is_array = json.at("array"),
                      .is_depth = json.at("depth"),
                      .is_storage = resource.kind == reflect::ResourceKind::StorageImage,
                      .format = enum_named<ir::ImageFormat>(ir::text::kFormatWords, json.value("format", "")),
                      .is_multisampled = json.value("multisampled", false)};
    const auto texel = std::ranges::find(entry.types, json.at("texel").get<std::string>(), &reflect::Type::name);
    require_sound(texel != entry.types.end(), "an image's texels have no type");
    resource.type = static_cast<uint32_t>(texel - entry.types.begin());
}

reflect::Resource read_resource(const Json& json, const Json& all, const reflect::EntryPoint& entry) {
    const std::string access = json.at("access");
    reflect::Resource resource{.name = json.at("name"),
                               .kind = enum_named<reflect::ResourceKind>(reflect::kResourceKinds, json.at("kind")),
                               .set = json.value("set", 0U),
                               .binding = json.value("binding", 0U),
                               .is_comparison = json.value("comparison", false),
                               .is_used = json.at("used"),
                               .is_read = access.starts_with("read"),
                               .is_written = access.ends_with("write")};
    if (resource.is_buffer()) resource.type = type_index(json.at("type"), entry);
    if (resource.is_image()) read_image(json.at("image"), resource, entry);
    if (json.contains("array")) {
        const Json& array = json["array"];
        resource.descriptors = array.contains("count") ? ir::DescriptorCount::Fixed : ir::DescriptorCount::Unbounded;
        resource.count = array.value("count", 0U);
        resource.length_id = array.value("length_id", 0U);
    }
    for (uint32_t index = 0; index < all.size(); ++index) {
        const bool is_own = resource.kind == reflect::ResourceKind::CombinedTexture && &all.at(index) == &json;
        const bool is_named =
            json.contains("textures") && std::ranges::count(json["textures"], all[index].at("name")) != 0;
        if (is_own || is_named) resource.sampled_textures.push_back(index);
    }
    return resource;
}

const Json& find_kernel(const Json& entries, std::optional<std::string_view> name) {
    std::vector<std::string> names;
    const Json* found = nullptr;
    for (const Json& entry : entries) {
        if (entry.at("stage") != "compute") continue;
        names.push_back(entry.at("name"));
        if (!name || *name == names.back()) found = &entry;
    }
    if (name && found == nullptr) refuse("there is no kernel `{}`; the program has {}", *name, list_names(names));
    if (found == nullptr) refuse("the program has no compute entry point");
    if (!name && names.size() > 1) refuse("say which kernel to take; the program has {}", list_names(names));
    return *found;
}

void read_needs(const Json& vulkan, KernelDescription& kernel) {
    constexpr std::string_view kVersions[] = {"1.0", "1.1", "1.2", "1.3"};
    kernel.environment = enum_named<spirv::TargetEnvironment>(kVersions, vulkan.at("version"));
    for (const char* list : {"features", "properties", "extensions", "subgroup_operations"}) {
        for (const Json& name : vulkan.at(list)) kernel.features.push_back(name);
    }
}

/// Types are numbered in the order in which the resources meet them, since their indices differ between programs.
class SignatureWriter {
public:
    explicit SignatureWriter(const reflect::EntryPoint& entry) : entry_(entry), numbers_(entry.types.size()) {}

    std::string write() {
        for (const reflect::Resource& resource : entry_.resources) {
            const ir::ImageShape& image = resource.image;
            const uint32_t type = resource.is_buffer() || resource.is_image() ? number_of(resource.type) : 0;
            text_ += format("{} {} {} {} {} {} {} {} {} {}\n", resource.name, static_cast<int>(resource.kind),
                            resource.set, resource.binding, type, static_cast<int>(image.dimension), image.is_array,
                            image.is_depth, static_cast<int>(image.format), resource.is_comparison);
        }
        return std::move(text_);
    }

private:
    uint32_t number_of(uint32_t index) {
        if (numbers_[index] != 0) return numbers_[index];
        const reflect::Type& type = entry_.types[index];
        if (reflect::has_element(type)) number_of(type.element);
        for (const reflect::Type::Member& member : type.members) number_of(member.type);
        text_ += reflect::signature_of(type, numbers_) + '\n';
        return numbers_[index] = ++count_;
    }

    const reflect::EntryPoint& entry_;
    std::vector<uint32_t> numbers_;
    uint32_t count_ = 0;
    std::string text_;
};

KernelDescription read_kernel(const Json& program, std::optional<std::string_view> name) {
    if (program.at("version") != reflect::kJsonVersion)
        refuse("the reflection is not of version {}", reflect::kJsonVersion);
    if (program.at("target") != "spirv") refuse("the reflection is not that of SPIR-V");
    const Json& json = find_kernel(program.at("entry_points"), name);
    KernelDescription kernel{.workgroup_size_ids = json.at("workgroup_size_spec_ids"),
                             .workgroup_bytes = json.at("workgroup_memory")};
    reflect::EntryPoint& entry = kernel.entry;
    entry.name = json.at("name");
    entry.symbol = json.at("symbol");
    entry.workgroup_size = json.at("workgroup_size");
    entry.types = TypeListReader().read(program.at("types"));
    for (const Json& resource : json.at("resources")) {
        entry.resources.push_back(read_resource(resource, json["resources"], entry));
    }
    for (const Json& constant : json.at("spec_constants")) {
        const uint32_t type = type_index(constant.at("type"), entry);
        require_sound(entry.types[type].size <= 8, "a specialization constant is no scalar");
        const uint64_t number = constant.at("default").is_number_unsigned() ? constant["default"].get<uint64_t>() : 0;
        entry.spec_constants.push_back({constant.at("name"), constant.at("id"), type, number});
    }
    read_needs(json.at("vulkan"), kernel);
    kernel.signature = SignatureWriter(entry).write();
    return kernel;
}

}  // namespace

KernelDescription read_reflection(std::string_view json, std::optional<std::string_view> entry) {
    if (json.empty()) refuse("the reflection is empty: compile with `UMBER_FLAG_REFLECT`");
    try {
        return read_kernel(Json::parse(json), entry);
    } catch (const Json::exception& error) {
        refuse("the reflection is damaged: {}", error.what());
    }
}

}  // namespace umber::launcher
