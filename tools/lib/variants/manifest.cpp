#include "tools/lib/variants/manifest.h"

#include <cmath>
#include <set>

#include "ir/support/render_diagnostics.h"
#include "tools/lib/decode_source.h"
#include "tools/lib/files.h"
#include "tools/lib/messages.h"
#include "tools/lib/toml_reader.h"

namespace umber::variants {
namespace {

/// For each axis, whether each of its values is among those that the exclusion names.
using Exclusion = std::vector<std::vector<bool>>;

/// Where `$NAME` ends, given where it starts.
size_t end_of_placeholder(std::string_view entry, size_t dollar) {
    size_t end = dollar + 1;
    while (end < entry.size() && (std::isalnum(static_cast<unsigned char>(entry[end])) != 0 || entry[end] == '_'))
        ++end;
    return end;
}

/// Replaces each `$NAME` by what `value_of` gives for the name.
template <class ValueOf>
std::string fill_placeholders(std::string_view entry, ValueOf value_of) {
    std::string text;
    for (size_t dollar = 0; (dollar = entry.find('$')) != entry.npos;) {
        const size_t end = end_of_placeholder(entry, dollar);
        text += format("{}{}", entry.substr(0, dollar), value_of(entry.substr(dollar + 1, end - dollar - 1)));
        entry.remove_prefix(end);
    }
    return text += entry;
}

const Axis* find_axis(const Shader& shader, std::string_view name) {
    const auto found = std::ranges::find(shader.axes, name, &Axis::name);
    return found != shader.axes.end() ? &*found : nullptr;
}

Variant make_variant(const Shader& shader, std::string_view lone_entry, const std::vector<uint32_t>& choices) {
    Variant variant{shader.name, choices};
    std::string_view entry = lone_entry;
    for (size_t i = 0; i < choices.size(); ++i) {
        const Axis& axis = shader.axes[i];
        const std::string setting = format("{}={}", axis.name, axis.values[choices[i]]);
        variant.key += ' ' + setting;
        if (axis.kind == Axis::Kind::Entry) entry = axis.values[choices[i]];
        if (axis.kind == Axis::Kind::Option) variant.definitions.push_back(setting);
    }
    variant.entry = fill_placeholders(entry, [&](std::string_view name) {
        const Axis* axis = find_axis(shader, name);
        return axis->values[choices[static_cast<size_t>(axis - shader.axes.data())]];
    });
    return variant;
}

class VariantsReader : TomlReader {
public:
    using TomlReader::TomlReader;

    std::vector<Shader> read() {
        const std::optional<toml::table> top = parse();
        if (!top) return {};
        if (!top->contains("format")) {
            error(start(), "the manifest has no `format`").help(format("start it with `format = {}`", kManifestFormat));
        }
        if (!has_known_format(top->get("format"), kManifestFormat)) return {};
        check_keys(*top, {"format", "shader"});
        const toml::array* list = top->get_as<toml::array>("shader");
        if (list == nullptr || !list->is_array_of_tables()) {
            error(top->contains("shader") ? span_of(top->get("shader")->source()) : start(),
                  "the manifest needs a `[[shader]]` table for each shader");
            return {};
        }
        std::vector<Shader> shaders;
        for (const toml::node& node : *list) shaders.push_back(read_shader(*node.as_table()));
        return shaders;
    }

private:
    Shader read_shader(const toml::table& fields) {
        const uint32_t errors = diagnostics_.error_count();
        const Span span = span_of(fields.source());
        check_keys(fields, {"name", "source", "entry", "generics", "options", "exclude"});
        if (!fields.contains("source")) error(span, "the shader has no `source`");
        const std::string source = path(fields, "source").value;
        const packages::Text name = text(fields, "name");
        Shader shader{name.span ? name.value : std::string(stem_of(source)),
                      format("{}{}", source.starts_with('/') ? "" : folder_of(file_.path), source)};
        if (!source.empty() && !names_.insert(shader.name).second) {
            error(name.span ? name.span : span, format("two shaders are called `{}`", shader.name))
                .help("give each a `name` of its own");
        }

        const toml::node* entry = fields.get("entry");
        std::vector<std::string> entries;
        if (entry != nullptr)
            entries = entry->is_array() ? values_of(*entry) : std::vector{text(fields, "entry").value};
        if (entry != nullptr && entry->is_array()) shader.axes.push_back({Axis::Kind::Entry, "entry", entries});
        add_axes(shader, table(fields, "generics"), Axis::Kind::Generic);
        add_axes(shader, table(fields, "options"), Axis::Kind::Option);
        check_placeholders(shader, entries, entry != nullptr ? span_of(entry->source()) : span);
        const std::vector<Exclusion> exclusions = read_exclusions(shader, fields.get("exclude"));
        if (diagnostics_.error_count() == errors) combine(shader, entries.empty() ? "" : entries[0], exclusions, span);
        return shader;
    }

    /// In the order in which they are written.
    void add_axes(Shader& shader, const toml::table* axes, Axis::Kind kind) {
        if (axes == nullptr) return;
        std::vector<const toml::key*> keys;
        for (const auto& [key, node] : *axes) keys.push_back(&key);
        std::ranges::sort(keys, {}, [&](const toml::key* key) { return span_of(key->source()).begin; });
        for (const toml::key* key : keys) {
            const std::string name(key->str());
            const auto is_plain = [](unsigned char c) {
                return std::isalnum(c) != 0 || c == '_' || c == ':' || c >= 0x80;
            };
            if (name.empty() || !std::ranges::all_of(name, is_plain)) {
                error(span_of(key->source()), "this is not a name");
            } else if (find_axis(shader, name) != nullptr) {
                error(span_of(key->source()), format("the shader already varies `{}`", name));
            }
            shader.axes.push_back({kind, name, values_of(*axes->get(name))});
        }
    }

    /// One value, or a list of them.
    std::vector<std::string> values_of(const toml::node& node) {
        const toml::array* list = node.as_array();
        if (list == nullptr) return {value_of(node)};
        if (list->empty()) error(span_of(node.source()), "this list is empty");
        std::vector<std::string> values;
        std::set<std::string> seen;
        for (const toml::node& item : *list) {
            const std::string& value = values.emplace_back(value_of(item));
            if (!value.empty() && !seen.insert(value).second) {
                error(span_of(item.source()), format("`{}` is listed twice", value));
            }
        }
        return values;
    }

    std::string value_of(const toml::node& node) {
        if (const std::optional<bool> flag = node.value_exact<bool>()) return *flag ? "true" : "false";
        if (const std::optional<int64_t> number = node.value_exact<int64_t>()) return std::to_string(*number);
        if (const std::optional<double> real = node.value_exact<double>(); real && std::isfinite(*real)) {
            const std::string digits = format("{}", *real);
            return digits.find_first_of(".e") == digits.npos ? digits + ".0" : digits;
        }
        std::string written = node.value_exact<std::string>().value_or("");
        if (written.empty() || std::ranges::any_of(written, [](unsigned char c) { return std::iscntrl(c) != 0; })) {
            error(span_of(node.source()), "expected a boolean, a finite number, or a line of source in a string");
        }
        return written;
    }

    void check_placeholders(const Shader& shader, const std::vector<std::string>& entries, Span span) {
        std::set<std::string_view> used;
        for (const std::string& entry : entries) {
            fill_placeholders(entry, [&](std::string_view name) {
                const Axis* axis = find_axis(shader, name);
                if (axis == nullptr || axis->kind != Axis::Kind::Generic) {
                    error(span, format("`generics` has no `{}`", name));
                }
                return *used.insert(name).first;
            });
        }
        for (const Axis& axis : shader.axes) {
            if (axis.kind != Axis::Kind::Generic || used.contains(axis.name)) continue;
            error(span, format("no entry point uses `{}`", axis.name))
                .help(format("write `entry = \"name<${}>\"`", axis.name));
        }
    }

    std::vector<Exclusion> read_exclusions(const Shader& shader, const toml::node* node) {
        if (node == nullptr) return {};
        const toml::array* list = node->as_array();
        if (list == nullptr || (!list->empty() && !list->is_array_of_tables())) {
            error(span_of(node->source()), "`exclude` must be a list of tables")
                .help("write `exclude = [{ SHADOWS = true, LIGHTS = 0 }]`");
            return {};
        }
        std::vector<Exclusion> exclusions;
        for (const toml::node& item : *list) exclusions.push_back(read_exclusion(shader, *item.as_table()));
        return exclusions;
    }

    Exclusion read_exclusion(const Shader& shader, const toml::table& conditions) {
        Exclusion exclusion;
        for (const Axis& axis : shader.axes)
            exclusion.emplace_back(axis.values.size(), !conditions.contains(axis.name));
        for (const auto& [key, node] : conditions) {
            const Axis* axis = find_axis(shader, key.str());
            if (axis == nullptr) {
                error(span_of(key.source()), format("the shader does not vary `{}`", key.str()));
                continue;
            }
            for (const std::string& value : values_of(node)) {
                const auto at = static_cast<size_t>(std::ranges::find(axis->values, value) - axis->values.begin());
                if (at < axis->values.size()) {
                    exclusion[static_cast<size_t>(axis - shader.axes.data())][at] = true;
                } else {
                    error(span_of(node.source()), format("`{}` is never `{}`", axis->name, value));
                }
            }
        }
        return exclusion;
    }

    void combine(Shader& shader, std::string_view lone_entry, const std::vector<Exclusion>& exclusions, Span span) {
        size_t count = 1;
        for (const Axis& axis : shader.axes) count = std::min(count * axis.values.size(), kMostVariants + 1);
        variant_count_ += count;
        if (variant_count_ > kMostVariants) {
            error(span, format("the manifest has more than {} combinations", kMostVariants));
            return;
        }
        std::vector<uint32_t> choices(shader.axes.size());
        const auto applies = [&](const Exclusion& exclusion) {
            for (size_t i = 0; i < choices.size(); ++i) {
                if (!exclusion[i][choices[i]]) return false;
            }
            return true;
        };
        while (shader.variants.size() < count) {
            shader.variants.push_back(make_variant(shader, lone_entry, choices));
            shader.variants.back().is_excluded = std::ranges::any_of(exclusions, applies);
            for (size_t i = choices.size(); i-- > 0 && ++choices[i] == shader.axes[i].values.size();) choices[i] = 0;
        }
        if (std::ranges::all_of(shader.variants, &Variant::is_excluded)) {
            error(span, format("every variant of `{}` is excluded", shader.name));
        }
    }

    std::set<std::string> names_;
    size_t variant_count_ = 0;
};

}  // namespace

std::vector<Shader> read_manifest(const std::string& path, std::string bytes, const CompileOptions& options,
                                  CompileResult& report) {
    SourceMap sources;
    Diagnostics diagnostics;
    const SourceFile* file = decode_source(path, std::move(bytes), sources, diagnostics);
    std::vector<Shader> shaders = file != nullptr ? VariantsReader(*file, diagnostics).read() : std::vector<Shader>();
    for (Diagnostic& diagnostic : arrange_diagnostics(sources, diagnostics)) {
        add_message(std::move(diagnostic), sources, options, report);
    }
    if (!diagnostics.has_errors()) return shaders;
    report.status = Status::ProgramError;
    return {};
}

}  // namespace umber::variants
