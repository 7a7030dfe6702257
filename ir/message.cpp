#include "ir/message.h"

#include <algorithm>

#include "ir/message_format.h"

namespace umber::ir {
namespace {

constexpr MessageScalar kU32{TypeKind::Unsigned, 32};

std::optional<MessageScalar> scalar_named(std::string_view name) {
    if (name == "bool") return MessageScalar{};
    if (name.empty()) return std::nullopt;
    const uint32_t bits = written_count(name.substr(1)).value_or(0);
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) return std::nullopt;
    const auto width = static_cast<uint8_t>(bits);
    if (name[0] == 'i') return MessageScalar{TypeKind::Signed, width};
    if (name[0] == 'u') return MessageScalar{TypeKind::Unsigned, width};
    if (name[0] == 'f' && bits != 8) return MessageScalar{TypeKind::Float, width};
    return std::nullopt;
}

/// Goes through a template once, both showing it and noting the scalars that it takes.
class TemplateReader {
public:
    TemplateReader(std::string_view text, List<uint64_t> scalar_bits) : rest_(text), scalar_bits_(scalar_bits) {}

    /// Whether the template is well formed.
    bool run() {
        while (!rest_.empty()) {
            const size_t brace = std::min(rest_.find_first_of("{}"), rest_.size());
            show(rest_.substr(0, brace));
            rest_.remove_prefix(brace);
            if (rest_.starts_with("{{") || rest_.starts_with("}}")) {
                show(rest_.substr(0, 1));
                rest_.remove_prefix(2);
            } else if (!rest_.empty() && !(accept("{") && read_directive() && accept("}"))) {
                return false;
            }
        }
        return open_.empty();
    }

    std::string shown;
    std::vector<MessageScalar> scalars;

private:
    /// A `{match}` or `{list}`, whose scalar says which of its sections are shown.
    struct Choice {
        bool is_list = false;
        uint32_t selector = 0;
        bool is_shown = false;
        bool shows_section = false;
        uint32_t items = 0;
    };

    bool is_showing() const { return open_.empty() || (open_.back().is_shown && open_.back().shows_section); }

    void show(std::string_view text) {
        if (is_showing()) shown += text;
    }

    bool accept(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    uint64_t take_scalar(MessageScalar type) {
        scalars.push_back(type);
        return scalars.size() <= scalar_bits_.size() ? scalar_bits_[scalars.size() - 1] : 0;
    }

    std::optional<uint32_t> take_count(std::string_view count) {
        const std::optional<uint32_t> value =
            is_computed_count(count) ? static_cast<uint32_t>(take_scalar(kU32)) : written_count(count);
        return value ? std::optional(std::min(*value, kMaxFormatCount)) : std::nullopt;
    }

    bool read_directive() {
        const std::string_view word = rest_.substr(0, rest_.find_first_of(":}"));
        rest_.remove_prefix(word.size());
        if (const std::optional<MessageScalar> type = scalar_named(word)) return read_scalar(*type);
        if (word == "match" || word == "list") {
            open_.push_back({word == "list", static_cast<uint32_t>(take_scalar(kU32)), is_showing()});
            return true;
        }
        if (open_.empty()) return false;
        if (word != "end") return start_section(word, open_.back());
        open_.pop_back();
        return true;
    }

    static bool start_section(std::string_view word, Choice& choice) {
        if (choice.is_list) {
            choice.shows_section = choice.items < choice.selector;
            if (word == "item") ++choice.items;
            return word == "item" || word == "rest";
        }
        constexpr std::string_view kCase = "case ";
        if (!word.starts_with(kCase)) return false;
        const std::optional<uint32_t> tag = written_count(word.substr(kCase.size()));
        choice.shows_section = tag == choice.selector;
        return tag.has_value();
    }

    bool read_scalar(MessageScalar type) {
        const FormatSpec spec = accept(":") ? read_format_spec(rest_) : FormatSpec();
        if (!spec.suits(type.kind)) return false;
        const uint64_t bits = take_scalar(type);
        const FormatCounts counts{take_count(spec.width).value_or(0), take_count(spec.precision)};
        if (is_showing() && !scalar_bits_.empty()) shown += format_scalar(type, bits, spec, counts);
        return true;
    }

    std::string_view rest_;
    const List<uint64_t> scalar_bits_;
    std::vector<Choice> open_;
};

}  // namespace

std::optional<std::vector<MessageScalar>> message_scalars(std::string_view text) {
    TemplateReader reader(text, {});
    return reader.run() ? std::optional(std::move(reader.scalars)) : std::nullopt;
}

std::string render_message(std::string_view text, List<uint64_t> scalar_bits) {
    TemplateReader reader(text, scalar_bits);
    const bool is_complete = reader.run() && reader.scalars.size() <= scalar_bits.size();
    return is_complete ? std::move(reader.shown) : std::string(text);
}

std::string escape_message(std::string_view text) {
    std::string escaped;
    for (const char c : text) escaped.append(c == '{' || c == '}' ? 2 : 1, c);
    return escaped;
}

}  // namespace umber::ir
