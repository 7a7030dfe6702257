// What the readers of manifests share: TOML's values, with mistakes reported at their place.
#pragma once

// Compiled in, so that no shared library is loaded at start-up.
#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
// The parser asserts on some malformed input that it then goes on to report, and with NDEBUG would assume instead.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>

#include "tools/lib/codes.h"
#include "tools/lib/list_words.h"
#include "tools/lib/packages/manifest.h"

namespace umber {

class TomlReader {
public:
    TomlReader(const SourceFile& file, Diagnostics& diagnostics) : file_(file), diagnostics_(diagnostics) {
        line_starts_.push_back(0);
        for (uint32_t at = 0; at < file.text.size(); ++at) {
            if (file.text[at] == '\n') line_starts_.push_back(at + 1);
        }
    }

protected:
    static std::string replaced(std::string text, char from, char to) {
        std::replace(text.begin(), text.end(), from, to);
        return text;
    }

    std::optional<toml::table> parse() {
        toml::parse_result parsed = toml::parse(file_.text);
        if (parsed) return std::move(parsed).table();
        diagnostics_.report(codes::kManifestSyntax, span_of(parsed.error().source()), "the manifest is not TOML")
            .label(std::string(parsed.error().description()));
        return std::nullopt;
    }

    Span start() const { return {file_.first_offset, file_.first_offset}; }

    bool has_known_format(const toml::node* node, int64_t newest) {
        if (node == nullptr) return true;
        const int64_t format = node->value_exact<int64_t>().value_or(0);
        const Span span = span_of(node->source());
        if (format < 1) error(span, "`format` must be a positive whole number");
        if (format > newest) {
            diagnostics_.report(codes::kManifestVersion, span, "this manifest has format {}", format)
                .note(umber::format("this version of Umber reads format {}", newest))
                .help("update Umber");
        }
        return format >= 1 && format <= newest;
    }

    void check_keys(const toml::table& table, std::initializer_list<std::string_view> known) {
        for (const auto& [key, node] : table) {
            if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
            error(span_of(key.source()), format("unknown key `{}`", key.str()))
                .note("the keys here are " + list_words(known));
        }
    }

    const toml::table* table(const toml::table& parent, std::string_view key) {
        const toml::node* node = parent.get(key);
        if (node != nullptr && !node->is_table()) error(span_of(node->source()), format("`{}` must be a table", key));
        return node != nullptr ? node->as_table() : nullptr;
    }

    packages::Text text(const toml::table& parent, std::string_view key) {
        const toml::node* node = parent.get(key);
        if (node == nullptr) return {};
        packages::Text text{node->value_exact<std::string>().value_or(""), span_of(node->source())};
        const auto is_control = [](unsigned char c) { return std::iscntrl(c) != 0; };
        if (text.value.empty()) {
            error(text.span, format("`{}` must be a string that is not empty", key));
        } else if (std::any_of(text.value.begin(), text.value.end(), is_control)) {
            error(text.span, format("`{}` holds a control character", key));
        } else {
            return text;
        }
        return {};
    }

    packages::Text path(const toml::table& parent, std::string_view key) {
        packages::Text found = text(parent, key);
        if (found.value.find('\\') != std::string::npos) {
            error(found.span, "a manifest separates folders with `/`, on every system")
                .help(format("write `{}`", replaced(found.value, '\\', '/')));
        }
        return found;
    }

    Diagnostic& error(Span span, std::string message) {
        return diagnostics_.report(codes::kManifestContents, span, std::move(message));
    }

    Span span_of(const toml::source_region& region) const {
        const uint32_t begin = offset_of(region.begin);
        return {begin, std::max(begin, offset_of(region.end))};
    }

    /// A position's column counts characters.
    uint32_t offset_of(toml::source_position position) const {
        const std::string_view text = file_.text;
        uint32_t at = line_starts_[std::clamp<size_t>(position.line, 1, line_starts_.size()) - 1];
        for (uint32_t column = 1; column < position.column && at < text.size() && text[at] != '\n'; ++column) {
            ++at;
            while (at < text.size() && (text[at] & 0xc0) == 0x80) ++at;
        }
        return file_.first_offset + at;
    }

    const SourceFile& file_;
    Diagnostics& diagnostics_;

private:
    std::vector<uint32_t> line_starts_;
};

}  // namespace umber
