#include "backends/spirv/sections.h"

#include <algorithm>

#include "backends/spirv/add_once.h"

namespace umber::spirv {
namespace {

constexpr Word kCapabilities[] = {
#define UMBER_FEATURE(Name, capability, ...) spv::Capability##capability,
#include "backends/spirv/features.def"
};

constexpr Word spirv_version(TargetEnvironment environment) {
    constexpr Word kMinor[] = {0, 3, 5, 6};
    return 1U << 16 | kMinor[static_cast<size_t>(environment)] << 8;
}

/// Names are only for people, so a long one is cut, between two characters, rather than refused.
std::string_view shortened(std::string_view name) {
    size_t length = 1024;
    if (name.size() <= length) return name;
    while (length > 0 && (static_cast<uint8_t>(name[length]) & 0xc0) == 0x80) --length;
    return name.substr(0, length);
}

}  // namespace

void Sections::add_feature(Feature feature) {
    features_.set(static_cast<size_t>(feature));
    listed_features_.insert(std::ranges::lower_bound(listed_features_, feature), feature);
    if (const TargetEnvironment needed = least_environment(feature); needed > environment_) {
        require_version(needed, describe(feature));
    }
}

void Sections::require_version(TargetEnvironment needed, std::string subject) {
    if (std::ranges::find(shortfalls_, needed, &Shortfall::needed) != shortfalls_.end()) return;
    locate(shortfalls_.emplace_back(Shortfall{needed, std::move(subject)}));
}

void Sections::require_capability(Word capability) { add_once(declared_.capabilities, capability); }

void Sections::require_device_feature(const std::string& name) { add_once(declared_.features, name); }

void Sections::require(const ir::SpirvDeclaration& declaration, std::string_view name) {
    if (const auto needed = static_cast<TargetEnvironment>(declaration.least_vulkan); needed > environment_) {
        require_version(needed, format("`{}`", name));
    }
    for (const Word capability : declaration.capabilities) require_capability(capability);
    for (const std::string& feature : declaration.features) require_device_feature(feature);
    if (static_cast<uint32_t>(environment_) >= declaration.core_vulkan) return;
    for (const std::string& extension : declaration.extensions) add_once(declared_.extensions, extension);
    for (const std::string& extension : declaration.vulkan_extensions) add_once(declared_.vulkan_extensions, extension);
}

Word Sections::instruction_set(const std::string& name) {
    if (name == "GLSL.std.450") return glsl();
    for (const auto& [known, id] : instruction_sets_) {
        if (known == name) return id;
    }
    if (name.starts_with("NonSemantic.")) require(Feature::DebugInfo);
    return instruction_sets_.emplace_back(name, new_id()).second;
}

Word Sections::glsl() {
    if (glsl_ == 0) glsl_ = new_id();
    return glsl_;
}

Word Sections::debug_info() {
    require(Feature::DebugInfo);
    if (debug_info_ == 0) debug_info_ = new_id();
    return debug_info_;
}

Word Sections::string(std::string_view text) {
    const Word id = new_id();
    strings_.write_text(spv::OpString, {id}, text);
    return id;
}

void Sections::write_name(spv::Op op, Operands target, std::string_view text) {
    names_.write_text(op, target, shortened(text));
}

Word Sections::declare(spv::Op op, Word type, Operands operands) {
    const Word id = new_id();
    if (type == 0) {
        declarations_.write(op, {id}, operands);
    } else {
        declarations_.write(op, {type, id}, operands);
    }
    return id;
}

Word Sections::intern(spv::Op op, Word type, Operands operands) {
    uint64_t hash = hash_mix(op, type);
    for (const Word operand : operands) hash = hash_mix(hash, operand);

    const size_t id_offset = type == 0 ? 1 : 2;
    const size_t first_word = (1 + id_offset + operands.size()) << spv::WordCountShift | op;
    const uint32_t found = interned_.find(hash, [&](uint32_t at) {
        const Word* known = &declarations_[at];
        if (known[0] != first_word || (type != 0 && known[1] != type)) return false;
        known += id_offset;
        return std::ranges::all_of(operands, [&](Word operand) { return operand == *++known; });
    });
    if (found != HashIndex::kAbsent) return declarations_[found + id_offset];
    interned_.insert(hash, size32(declarations_));
    return declare(op, type, operands);
}

Words Sections::preamble() const {
    Words words;
    Words extension_words;
    SmallVector<Word> capabilities{spv::CapabilityShader};
    SmallVector<std::string_view> extensions;
    words.write(spv::OpCapability, {spv::CapabilityShader});
    for (const Feature required : listed_features_) {
        const auto index = static_cast<size_t>(required);
        if (add_once(capabilities, kCapabilities[index])) words.write(spv::OpCapability, {kCapabilities[index]});
        const FeatureInfo& feature = kFeatureTable[index];
        const bool is_extension = environment_ < feature.core_in && !feature.spirv_extension.empty();
        if (is_extension && add_once(extensions, feature.spirv_extension)) {
            extension_words.write_text(spv::OpExtension, {}, feature.spirv_extension);
        }
    }
    for (const Word capability : declared_.capabilities) {
        if (add_once(capabilities, capability)) words.write(spv::OpCapability, {capability});
    }
    for (const std::string_view extension : declared_.extensions) {
        if (add_once(extensions, extension)) extension_words.write_text(spv::OpExtension, {}, extension);
    }
    words.append(extension_words);
    for (const auto& [set, id] : instruction_sets_) words.write_text(spv::OpExtInstImport, {id}, set);
    if (glsl_ != 0) words.write_text(spv::OpExtInstImport, {glsl_}, "GLSL.std.450");
    if (debug_info_ != 0) words.write_text(spv::OpExtInstImport, {debug_info_}, "NonSemantic.Shader.DebugInfo.100");
    words.write(spv::OpMemoryModel,
                {is_required(Feature::DeviceAddress) ? spv::AddressingModelPhysicalStorageBuffer64
                                                     : spv::AddressingModelLogical,
                 is_required(Feature::MemoryModel) ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450});
    return words;
}

Binary Sections::join() const {
    Binary binary{.environment = environment_,
                  .features = listed_features_,
                  .declared_features = declared_.features,
                  .declared_extensions = declared_.vulkan_extensions};

    constexpr Word kGenerator = 0, kSchema = 0;
    const Word header[] = {spv::MagicNumber, spirv_version(environment_), kGenerator, next_id_, kSchema};
    const Words first = preamble();
    const List<Word> parts[] = {header,         first.all(),  entry_points.all(), execution_modes.all(),
                                strings_.all(), names_.all(), decorations_.all(), declarations_.all(),
                                functions.all()};
    size_t size = 0;
    for (const List<Word> part : parts) size += part.size();
    binary.words.reserve(size);
    for (const List<Word> part : parts) binary.words.insert(binary.words.end(), part.begin(), part.end());
    return binary;
}

}  // namespace umber::spirv
