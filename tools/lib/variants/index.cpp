#include "tools/lib/variants/index.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/reflect/host/code.h"
#include "backends/reflect/host/names.h"
#include "backends/reflect/json_value.h"
#include "ir/support/format.h"

namespace umber::variants {
namespace {

namespace host = reflect::host;

constexpr std::string_view kHeaderStart = R"(#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {0}_module {{
    const void* data;
    size_t size; /* In bytes. Text has a NUL after it. */
    const char* symbol; /* Of its entry point. Empty if it has several, which keep their names. */
}} {0}_module;

typedef struct {0}_variant {{
    const char* key;
    const {0}_module* module;
}} {0}_variant;

)";

constexpr std::string_view kHeaderFind = R"(
/* Null if no variant has this key. */
static inline const {0}_module* {0}_find(const char* key) {{
    size_t low = 0, high = {0}_variant_count;
    while (low < high) {{
        const size_t middle = low + (high - low) / 2;
        const int order = strcmp(key, {0}_variants[middle].key);
        if (order == 0) return {0}_variants[middle].module;
        if (order < 0) high = middle; else low = middle + 1;
    }}
    return NULL;
}}
)";

/// A header has millions of these, which is too many to format one by one.
template <class Item>
void append_items(std::string& text, std::string_view bytes) {
    constexpr size_t kBytesInLine = 32;
    for (size_t at = 0; at < bytes.size(); at += sizeof(Item)) {
        Item item = 0;
        std::memcpy(&item, &bytes[at], sizeof(Item));
        text += at % kBytesInLine == 0 ? "\n    0x" : "0x";
        for (int shift = std::max(0, static_cast<int>(std::bit_width(item)) - 1) / 4 * 4; shift >= 0; shift -= 4) {
            text += "0123456789abcdef"[(item >> shift) & 15];
        }
        text += ',';
    }
}

/// A name loses its punctuation, which would leave nothing to tell `1e-3` from `1e3`.
std::string with_minus_spelled(std::string_view value) {
    std::string words;
    for (const char c : value) words += c == '-' ? std::string_view(" minus ") : std::string_view(&c, 1);
    return words;
}

std::string c_string(std::string_view text) { return host::as_string_literal(text, host::Language::Cpp); }

}  // namespace

class Index::HeaderWriter {
public:
    explicit HeaderWriter(const Index& index)
        : index_(index), prefix_(host::as_identifier(index.name_, host::Language::Cpp)) {
        for (const char* ending :
             {"module", "modules", "module_count", "variant", "variants", "variant_count", "find"}) {
            names_.reserve(format("{}_{}", prefix_, ending));
        }
    }

    std::string write(bool is_spirv) {
        text_ = format(kHeaderStart, prefix_);
        write_modules(is_spirv);
        write_keys();
        for (const Shader& shader : index_.shaders_) write_shader(shader);
        return reflect::as_guarded_header(prefix_, text_);
    }

private:
    std::string address_of(const Variant& variant) const {
        return variant.is_excluded ? "NULL"
                                   : format("&{}_modules[{}]", prefix_, index_.module_of_variant_.at(&variant));
    }

    void write_modules(bool is_spirv) {
        std::string table;
        size_t number = 0;
        for (const Module& module : index_.modules_) {
            const std::string name = names_.claim(format("{}_data_{}", prefix_, number++));
            text_ += format("static const {} {}[] = {{", is_spirv ? "uint32_t" : "unsigned char", name);
            is_spirv ? append_items<uint32_t>(text_, module.bytes) : append_items<uint8_t>(text_, module.bytes + '\0');
            text_ += "\n};\n";
            table += format("    {{{}, {}, {}}},\n", name, module.bytes.size(), c_string(module.symbol));
        }
        text_ += format("\nenum {{ {0}_module_count = {1} }};\nstatic const {0}_module {0}_modules[] = {{\n{2}}};\n",
                        prefix_, number, table);
    }

    void write_keys() {
        std::vector<const Variant*> sorted;
        sorted.reserve(index_.module_of_variant_.size());
        for (const Shader& shader : index_.shaders_) {
            for (const Variant& variant : shader.variants) {
                if (!variant.is_excluded) sorted.push_back(&variant);
            }
        }
        std::ranges::stable_sort(sorted, {}, &Variant::key);
        text_ += format("\nenum {{ {0}_variant_count = {1} }};\nstatic const {0}_variant {0}_variants[] = {{\n",
                        prefix_, sorted.size());
        for (const Variant* variant : sorted) {
            text_ += format("    {{{}, {}}},\n", c_string(variant->key), address_of(*variant));
        }
        text_ += "};\n" + format(kHeaderFind, prefix_);
    }

    void write_shader(const Shader& shader) {
        const std::string function = names_.claim(format("{}_{}", prefix_, shader.name));
        host::Scope own_names(host::Language::Cpp, &names_);
        std::string parameters;
        std::string steps;
        text_ += '\n';
        for (const Axis& axis : shader.axes) {
            text_ += "enum {";
            for (const std::string& value : axis.values) {
                text_ +=
                    format(" {},", names_.claim(format("{} {} {}", function, axis.name, with_minus_spelled(value))));
            }
            text_ += " };\n";
            const std::string parameter = own_names.claim(axis.name + " choice");
            parameters += format("{}unsigned {}", parameters.empty() ? "" : ", ", parameter);
            steps +=
                format("    if ({0} >= {1}) return NULL;\n    at = at * {1} + {0};\n", parameter, axis.values.size());
        }
        text_ += format(
            "/* Takes the position of each value in its list. Null if the variant is excluded. */\n"
            "static inline const {0}_module* {1}({2}) {{\n    static const {0}_module* const table[] = {{\n",
            prefix_, function, parameters.empty() ? "void" : parameters);
        for (const Variant& variant : shader.variants) text_ += format("        {},\n", address_of(variant));
        text_ += format("    }};\n    size_t at = 0;\n{}    return table[at];\n}}\n", steps);
    }

    const Index& index_;
    std::string prefix_;
    host::Scope names_{host::Language::Cpp};
    std::string text_;
};

void Index::add(const Variant& variant, const Output& output) {
    auto known = module_of_bytes_.find(output.bytes());
    if (known == module_of_bytes_.end()) {
        const reflect::EntryPoint& first = output.entry_points.front();
        modules_.push_back(
            {std::string(output.bytes()), output.entry_points.size() == 1 ? first.symbol : "", first.stage});
        known = module_of_bytes_.emplace(modules_.back().bytes, size32(modules_) - 1).first;
    }
    module_of_variant_[&variant] = known->second;
}

std::string Index::header(bool is_spirv) const { return HeaderWriter(*this).write(is_spirv); }

std::string Index::json(const std::vector<std::string>& files) const {
    Json json{{"version", kIndexVersion}, {"modules", Json::array()}, {"variants", Json::array()}};
    for (size_t i = 0; i < modules_.size(); ++i) {
        json["modules"].push_back({{"file", files[i]}, {"symbol", modules_[i].symbol}});
    }
    for (const Shader& shader : shaders_) {
        for (const Variant& variant : shader.variants) {
            if (variant.is_excluded) continue;
            Json values = Json::object();
            for (size_t i = 0; i < shader.axes.size(); ++i) {
                values[shader.axes[i].name] = shader.axes[i].values[variant.choices[i]];
            }
            json["variants"].push_back({{"key", variant.key},
                                        {"shader", shader.name},
                                        {"values", std::move(values)},
                                        {"module", module_of_variant_.at(&variant)}});
        }
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace umber::variants
