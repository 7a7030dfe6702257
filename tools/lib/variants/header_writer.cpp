#include "tools/lib/variants/header_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "backends/reflect/host/code.h"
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
    std::array<char, kBytesInLine * sizeof("0xff,")> line{};
    for (size_t first = 0; first < bytes.size(); first += kBytesInLine) {
        char* end = line.data();
        for (size_t at = first; at < std::min(first + kBytesInLine, bytes.size()); at += sizeof(Item)) {
            Item item = 0;
            std::memcpy(&item, &bytes[at], sizeof(Item));
            end = std::to_chars(std::copy_n("0x", 2, end), line.data() + line.size(), item, 16).ptr;
            *end++ = ',';
        }
        text.append("\n    ").append(line.data(), static_cast<size_t>(end - line.data()));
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

HeaderWriter::HeaderWriter(std::string_view name, bool is_spirv)
    : prefix_(host::as_identifier(name, host::Language::Cpp)),
      is_spirv_(is_spirv),
      text_(format(kHeaderStart, prefix_)) {
    for (const char* ending : {"module", "modules", "module_count", "variant", "variants", "variant_count", "find"}) {
        names_.reserve(format("{}_{}", prefix_, ending));
    }
}

void HeaderWriter::write_new_modules(const Index& index) {
    for (; module_count_ < index.modules().size(); ++module_count_) {
        const Index::Module& module = index.modules()[module_count_];
        const std::string name = names_.claim(format("{}_data_{}", prefix_, module_count_));
        text_ += format("static const {} {}[] = {{", is_spirv_ ? "uint32_t" : "unsigned char", name);
        is_spirv_ ? append_items<uint32_t>(text_, module.bytes) : append_items<uint8_t>(text_, module.bytes + '\0');
        text_ += "\n};\n";
        module_table_ += format("    {{{}, {}, {}}},\n", name, module.bytes.size(), c_string(module.symbol));
    }
}

std::string HeaderWriter::finish(const Index& index) {
    write_new_modules(index);
    text_ += format("\nenum {{ {0}_module_count = {1} }};\nstatic const {0}_module {0}_modules[] = {{\n{2}}};\n",
                    prefix_, module_count_, module_table_);
    write_keys(index);
    for (const Shader& shader : index.shaders()) write_shader(index, shader);
    return reflect::as_guarded_header(prefix_, text_);
}

std::string HeaderWriter::address_of(const Index& index, const Variant& variant) const {
    return variant.is_excluded ? "NULL" : format("&{}_modules[{}]", prefix_, index.module_of(variant));
}

void HeaderWriter::write_keys(const Index& index) {
    std::vector<const Variant*> sorted;
    for (const Shader& shader : index.shaders()) {
        for (const Variant& variant : shader.variants) {
            if (!variant.is_excluded) sorted.push_back(&variant);
        }
    }
    std::ranges::stable_sort(sorted, {}, &Variant::key);
    text_ += format("\nenum {{ {0}_variant_count = {1} }};\nstatic const {0}_variant {0}_variants[] = {{\n", prefix_,
                    sorted.size());
    for (const Variant* variant : sorted) {
        text_ += format("    {{{}, {}}},\n", c_string(variant->key), address_of(index, *variant));
    }
    text_ += "};\n" + format(kHeaderFind, prefix_);
}

void HeaderWriter::write_shader(const Index& index, const Shader& shader) {
    const std::string function = names_.claim(format("{}_{}", prefix_, shader.name));
    host::Scope own_names(host::Language::Cpp, &names_);
    std::string parameters;
    std::string steps;
    text_ += '\n';
    for (const Axis& axis : shader.axes) {
        text_ += "enum {";
        for (const std::string& value : axis.values) {
            text_ += format(" {},", names_.claim(format("{} {} {}", function, axis.name, with_minus_spelled(value))));
        }
        text_ += " };\n";
        const std::string parameter = own_names.claim(axis.name + " choice");
        parameters += format("{}unsigned {}", parameters.empty() ? "" : ", ", parameter);
        steps += format("    if ({0} >= {1}) return NULL;\n    at = at * {1} + {0};\n", parameter, axis.values.size());
    }
    text_ += format(
        "/* Takes the position of each value in its list. Null if the variant is excluded. */\n"
        "static inline const {0}_module* {1}({2}) {{\n    static const {0}_module* const table[] = {{\n",
        prefix_, function, parameters.empty() ? "void" : parameters);
    for (const Variant& variant : shader.variants) text_ += format("        {},\n", address_of(index, variant));
    text_ += format("    }};\n    size_t at = 0;\n{}    return table[at];\n}}\n", steps);
}

}  // namespace umber::variants
