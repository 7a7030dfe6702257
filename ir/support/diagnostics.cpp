#include "ir/support/diagnostics.h"

#include "ir/support/id.h"

namespace umber {

Diagnostic& Diagnostic::label(std::string text) {
    primary.text = std::move(text);
    return *this;
}

Diagnostic& Diagnostic::label(Span span, std::string text) {
    secondary.push_back({span, std::move(text)});
    return *this;
}

Diagnostic& Diagnostic::via(Span span, std::string text) {
    chain.push_back({span, std::move(text)});
    return *this;
}

Diagnostic& Diagnostic::note(std::string text) {
    notes.push_back(std::move(text));
    return *this;
}

Diagnostic& Diagnostic::help(std::string text) {
    helps.push_back(std::move(text));
    return *this;
}

Diagnostic& Diagnostic::suggest(std::string text, Span span, std::string replacement) {
    suggestions.push_back({std::move(text), span, std::move(replacement)});
    return *this;
}

Diagnostic& Diagnostics::report(DiagnosticCode code, Span span, std::string message) {
    if (code.severity() == Severity::Error) ++error_count_;
    Diagnostic& diagnostic = admit(code, span, message) ? diagnostics_.emplace_back() : dropped_;
    diagnostic = {.code = code, .severity = code.severity(), .message = std::move(message), .primary = {span, {}}};
    return diagnostic;
}

bool Diagnostics::admit(DiagnosticCode code, Span span, const std::string& message) {
    constexpr uint32_t kMaxRepeats = 10 * kMaxKept;
    const uint64_t hash = hash_mix(std::hash<std::string>()(message), pair_key(span.begin, span.end));
    const uint32_t earlier = index_.find(hash, [&](uint32_t at) {
        const Diagnostic& other = diagnostics_[at];
        return other.code.id == code.id && other.primary.span == span && other.message == message;
    });
    if (earlier != HashIndex::kAbsent) {
        if (diagnostics_[earlier].chain.empty() || kept_repeats_ == kMaxRepeats) return false;
        ++kept_repeats_;
        return true;
    }
    uint32_t& kept = code.severity() == Severity::Error ? kept_errors_ : kept_warnings_;
    if (kept == kMaxKept) return false;
    ++kept;
    index_.insert(hash, size32(diagnostics_));
    return true;
}

}  // namespace umber
