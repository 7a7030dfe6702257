#include "ir/support/render_diagnostics.h"

#include <algorithm>

#include "ir/support/source_excerpt.h"

namespace umber {
namespace {

/// Longer backtraces and chains lose their middle.
constexpr size_t kMaxSteps = 8;
constexpr size_t kMaxSecondaryLabels = 32;

/// `span` or the nearest call site around it that the user wrote; empty if there is none.
Span user_span(const SourceMap& sources, Span span) {
    while (sources.is_in_library(span)) {
        const ExpansionId expansion = sources.expansion_of(span);
        if (!expansion) return {};
        span = sources[expansion].call_site;
    }
    return sources.file_of(span) != nullptr ? span : Span();
}

/// The reported place before it is resolved to its spelling, and the step of the chain that gave it, if one did.
struct Place {
    Span span;
    const Diagnostic::Label* step = nullptr;
};

Place find_place(const SourceMap& sources, const Diagnostic& diagnostic) {
    if (const Span span = user_span(sources, diagnostic.primary.span)) return {span};
    for (const Diagnostic::Label& step : diagnostic.chain) {
        if (const Span span = user_span(sources, step.span)) return {span, &step};
    }
    return {sources.file_of(diagnostic.primary.span) != nullptr ? diagnostic.primary.span : Span()};
}

std::string describe(Location location) {
    return format("{}:{}:{}", location.file->path, location.line, location.column);
}

TextStyle style_of(const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error ? TextStyle::Error : TextStyle::Warning;
}

void draw_headline(StyledText& out, const Diagnostic& diagnostic) {
    std::string title = diagnostic.severity == Severity::Error ? "error" : "warning";
    if (!diagnostic.code.id.empty()) title += format("[{}]", diagnostic.code.id);
    out.add(title, style_of(diagnostic)).add(": " + diagnostic.message, TextStyle::Strong).end_line();
}

class HumanRenderer {
public:
    HumanRenderer(const SourceMap& sources, const Diagnostic& diagnostic, bool use_color)
        : sources_(sources), diagnostic_(diagnostic), place_(find_place(sources, diagnostic)), out_(use_color) {}

    std::string render() {
        collect_labels();
        collect_steps();
        measure_gutter();
        draw_headline(out_, diagnostic_);
        draw_labels();
        for (const Annotation& step : steps_) draw_step(step);
        for (const std::string& note : diagnostic_.notes) draw_remark("note", note);
        for (const std::string& help : diagnostic_.helps) draw_remark("help", help);
        for (const Diagnostic::Suggestion& suggestion : diagnostic_.suggestions) draw_suggestion(suggestion);
        return out_.take();
    }

private:
    void add_label(Span span, std::string text) {
        if (sources_.file_of(span) != nullptr) labels_.push_back({sources_.spelling(span), std::move(text)});
    }

    void collect_labels() {
        if (place_.span) {
            const std::string& text = place_.step != nullptr ? place_.step->text : diagnostic_.primary.text;
            labels_.push_back({sources_.spelling(place_.span), text, '^', style_of(diagnostic_)});
        }
        for (const Diagnostic::Label& label : diagnostic_.secondary) {
            if (labels_.size() <= kMaxSecondaryLabels) add_label(label.span, label.text);
        }
        // A macro that calls itself has one call site many times over.
        std::vector<Span> shown;
        for (ExpansionId id = sources_.expansion_of(place_.span); id;) {
            const Expansion& expansion = sources_[id];
            id = sources_.expansion_of(expansion.call_site);
            const Span call = sources_.spelling(expansion.call_site);
            const bool is_outermost = !id;
            if (std::ranges::count(shown, call) != 0 || sources_.is_in_library(call)) continue;
            if (shown.size() >= kMaxSteps && !is_outermost) continue;
            shown.push_back(call);
            add_label(call, format("in this expansion of `{}!`", expansion.macro_name));
        }
    }

    void collect_steps() {
        const Diagnostic::Label& primary = diagnostic_.primary;
        if (place_.step != nullptr && primary.span) {
            const std::string where = "in the standard library";
            steps_.push_back({primary.span, primary.text.empty() ? "arises " + where : where + ": " + primary.text});
        }
        for (const Diagnostic::Label& step : diagnostic_.chain) {
            if (&step != place_.step) steps_.push_back({step.span, step.text});
        }
        if (steps_.size() <= kMaxSteps + 1) return;
        const size_t omitted = steps_.size() - kMaxSteps;
        const auto middle = steps_.erase(steps_.begin() + kMaxSteps / 2, steps_.end() - kMaxSteps / 2);
        steps_.insert(middle, {{}, format("... through {} more steps", omitted)});
    }

    void measure_gutter() {
        uint32_t last_line = 0;
        const auto include = [&](Span span) {
            last_line = std::max({last_line, sources_.locate(span).line, sources_.locate({span.end, span.end}).line});
        };
        for (const Annotation& label : labels_) include(label.span);
        for (const Annotation& step : steps_) include(step.span);
        for (const Diagnostic::Suggestion& suggestion : diagnostic_.suggestions) include(suggestion.span);
        gutter_ = size32(std::to_string(last_line));
    }

    void draw_location(std::string_view arrow, Span span) {
        out_.repeat(' ', gutter_).add(arrow, TextStyle::Frame).add(" " + describe(sources_.locate(span))).end_line();
    }

    void draw_labels() {
        for (auto first = labels_.begin(); first != labels_.end();) {
            const SourceFile* file = sources_.file_of(first->span);
            const auto last = std::stable_partition(
                first, labels_.end(), [&](const Annotation& label) { return sources_.file_of(label.span) == file; });
            draw_location(first == labels_.begin() ? "-->" : ":::", first->span);
            draw_excerpt(out_, sources_, {first, last}, gutter_);
            first = last;
        }
    }

    void draw_step(const Annotation& step) {
        draw_remark("note", step.text);
        if (sources_.file_of(step.span) == nullptr) return;
        draw_location("-->", step.span);
        if (sources_.is_in_library(step.span)) return;
        const Annotation mark{sources_.spelling(step.span), {}};
        draw_excerpt(out_, sources_, {&mark, 1}, gutter_);
    }

    void draw_remark(std::string_view kind, std::string_view text) {
        out_.repeat(' ', gutter_ + 1).add("=", TextStyle::Frame).add(" ").add(kind, TextStyle::Strong).add(": ");
        for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
            out_.add(text.substr(0, end)).end_line();
            out_.repeat(' ', gutter_ + kind.size() + std::string_view(" = : ").size());
            text.remove_prefix(end + 1);
        }
        out_.add(text).end_line();
    }

    void draw_suggestion(const Diagnostic::Suggestion& suggestion) {
        const Span span = sources_.spelling(suggestion.span);
        if (sources_.is_in_library(span)) return;
        const bool fits_a_line = sources_.file_of(span) != nullptr &&
                                 sources_.text(span).find('\n') == std::string_view::npos &&
                                 suggestion.replacement.find('\n') == std::string::npos;
        if (fits_a_line || suggestion.replacement.empty()) {
            draw_remark("help", suggestion.message);
        } else {
            draw_remark("help", format("{}: `{}`", suggestion.message, suggestion.replacement));
        }
        if (fits_a_line) draw_replacement(out_, sources_, span, suggestion.replacement, gutter_);
    }

    const SourceMap& sources_;
    const Diagnostic& diagnostic_;
    Place place_;
    StyledText out_;
    std::vector<Annotation> labels_;
    std::vector<Annotation> steps_;
    uint32_t gutter_ = 0;
};

}  // namespace

Span reported_place(const SourceMap& sources, const Diagnostic& diagnostic) {
    return sources.spelling(find_place(sources, diagnostic).span);
}

std::vector<Diagnostic> arrange_diagnostics(const SourceMap& sources, const Diagnostics& diagnostics) {
    struct Entry {
        Span place;
        const Diagnostic* diagnostic;
    };
    std::vector<Entry> entries;
    HashIndex seen;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        const Span place = reported_place(sources, diagnostic);
        const uint64_t hash = hash_mix(std::hash<std::string>()(diagnostic.message), pair_key(place.begin, place.end));
        const auto is_same = [&](uint32_t at) {
            const Diagnostic& other = *entries[at].diagnostic;
            return entries[at].place == place && other.code.id == diagnostic.code.id &&
                   other.message == diagnostic.message;
        };
        if (seen.find(hash, is_same) != HashIndex::kAbsent) continue;
        seen.insert(hash, size32(entries));
        entries.push_back({place, &diagnostic});
    }
    std::ranges::stable_sort(entries, {},
                             [](const Entry& entry) { return entry.place ? entry.place.begin : UINT32_MAX; });
    std::vector<Diagnostic> arranged;
    arranged.reserve(entries.size());
    for (const Entry& entry : entries) arranged.push_back(*entry.diagnostic);
    return arranged;
}

std::string render_human(const SourceMap& sources, const Diagnostic& diagnostic, bool use_color) {
    return HumanRenderer(sources, diagnostic, use_color).render();
}

std::string render_short(const SourceMap& sources, const Diagnostic& diagnostic, bool use_color) {
    StyledText out(use_color);
    if (const Span place = reported_place(sources, diagnostic)) out.add(describe(sources.locate(place)) + ": ");
    // The one line is all that some editors show, so it also holds the first piece of advice.
    Diagnostic headline{diagnostic.code, diagnostic.severity, diagnostic.message};
    if (!diagnostic.suggestions.empty()) {
        const auto& [message, span, replacement] = diagnostic.suggestions.front();
        const bool is_shown = !replacement.empty() && replacement.find('\n') == std::string::npos &&
                              (headline.message + message).find(format("`{}`", replacement)) == std::string::npos;
        headline.message += format("; help: {}{}", message, is_shown ? format(": `{}`", replacement) : "");
    } else if (!diagnostic.helps.empty()) {
        headline.message += "; help: " + diagnostic.helps.front();
    }
    draw_headline(out, headline);
    return out.take();
}

}  // namespace umber
