// Errors and warnings as data. `render_diagnostics.h` turns them into text.
#pragma once

#include <deque>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/format.h"
#include "ir/support/hash_index.h"
#include "ir/support/span.h"

namespace umber {

enum class Severity : uint8_t { Error, Warning };

/// One kind of mistake. Each folder declares its own in a `codes.h`, and each has a case in `tests/diagnostics/`.
/// E0xxx are rustc's codes for the same mistake; E1xxx are syntax, E2xxx the rest of the front end, E3xxx the IR,
/// passes and back ends, and E4xxx the command and packages. Warnings start with W.
struct DiagnosticCode {
    std::string_view id;

    Severity severity() const { return id.front() == 'W' ? Severity::Warning : Severity::Error; }
};

struct Diagnostic {
    struct Label {
        Span span;
        std::string text;
    };
    /// A fix that an editor can apply: replace `span` by `replacement`.
    struct Suggestion {
        std::string message;
        Span span;
        std::string replacement;
    };

    DiagnosticCode code;
    Severity severity = Severity::Error;
    std::string message;
    Label primary;
    std::vector<Label> secondary;
    /// The calls and instantiations that led here, innermost first. If `primary` lies in the standard library,
    /// the first of these that does not is shown as the diagnostic's place.
    std::vector<Label> chain;
    std::vector<std::string> notes;
    std::vector<std::string> helps;
    std::vector<Suggestion> suggestions;

    Diagnostic& label(std::string text);  ///< Labels the primary span.
    Diagnostic& label(Span span, std::string text);
    Diagnostic& via(Span span, std::string text);  ///< Extends `chain`.
    Diagnostic& note(std::string text);
    Diagnostic& help(std::string text);
    Diagnostic& suggest(std::string text, Span span, std::string replacement);
};

class Diagnostics {
public:
    /// How many errors are kept, and how many warnings.
    static constexpr uint32_t kMaxKept = 1000;

    /// Starts a diagnostic, which the caller goes on to decorate. A repeat of the same code, span and message is
    /// dropped, as is everything past `kMaxKept`. If the first had a chain, the repeat may yet turn out to have another
    /// place, so it is left for `arrange_diagnostics` to judge.
    Diagnostic& report(DiagnosticCode code, Span span, std::string message);

    template <class First, class... Rest>
    Diagnostic& report(DiagnosticCode code, Span span, fmt::format_string<First, Rest...> pattern, First&& first,
                       Rest&&... rest) {
        return report(code, span, format_arguments(pattern, fmt::make_format_args(first, rest...)));
    }

    /// Counts dropped errors too, so that comparing it before and after some work tells whether that failed.
    uint32_t error_count() const { return error_count_; }
    bool has_errors() const { return error_count_ != 0; }
    const std::deque<Diagnostic>& all() const { return diagnostics_; }

private:
    bool admit(DiagnosticCode code, Span span, const std::string& message);

    std::deque<Diagnostic> diagnostics_;
    HashIndex index_;
    Diagnostic dropped_;
    uint32_t error_count_ = 0;
    uint32_t kept_errors_ = 0;
    uint32_t kept_warnings_ = 0;
    uint32_t kept_repeats_ = 0;
};

/// A defect in the compiler. The public library catches it, and the command exits with status 3.
class InternalError : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

}  // namespace umber
