// Matches a call against a rule. All the ways through the rule advance together, token by token, so nothing is ever
// tried twice. As in Rust, a fragment is parsed only where it is the one way forward.
#pragma once

#include "frontend/syntax/macro_definition.h"

namespace umber::syntax {

/// What a rule's variables matched. The iterations of each repetition are numbered through the whole call.
struct Captures {
    /// For each repetition and each iteration of the one around it, the number of its first iteration; then the total.
    std::vector<std::vector<uint32_t>> first_iterations;
    /// For each variable and each iteration of its innermost repetition, its tokens.
    std::vector<std::vector<List<Token>>> tokens;
};

struct Mismatch {
    enum class Reason : uint8_t { Unexpected, BadFragment, Ambiguous, OutOfSteps };
    Reason reason = Reason::Unexpected;
    List<Token> rest;     ///< The call's tokens from where matching stopped.
    size_t progress = 0;  ///< How many were understood, those of a bad fragment included.
    const MacroRule* rule = nullptr;
    std::vector<uint32_t> steps;  ///< Those of the rule that were waiting there.
};

class MacroMatcher {
public:
    explicit MacroMatcher(Context& context) : context_(context) {}

    /// Fills `captures()` if the rule matches, and `mismatch()` if not.
    bool match(const MacroRule& rule, List<Token> input);
    const Captures& captures() const { return captures_; }
    const Mismatch& mismatch() const { return mismatch_; }

    /// Reports why the fragment at the front of `tokens` cannot be parsed.
    void report_bad_fragment(Fragment fragment, List<Token> tokens, Span end);

private:
    static constexpr uint32_t kNoEvent = UINT32_MAX;

    /// A step that a thread took. Threads share the events of their common past.
    struct Event {
        uint32_t previous;
        uint32_t step;
        uint32_t begin = 0, end = 0;  ///< The tokens of a capture.
    };
    struct Thread {
        uint32_t step;
        uint32_t last_event;
    };

    void settle();
    bool advance();
    bool capture(Thread thread);
    bool fail(Mismatch::Reason reason, const std::vector<Thread>& threads, size_t progress);
    bool is_same_token(const Token& first, const Token& second) const;
    void split_token(size_t at, const Token& second_part);
    uint32_t record(Event event);
    void collect(uint32_t last_event);

    Context& context_;
    Arena scratch_arena_;  ///< For the trees of fragments, which are parsed only to find their ends.
    Diagnostics scratch_diagnostics_;
    uint64_t steps_taken_ = 0;

    const MacroRule* rule_ = nullptr;
    List<Token> input_;
    size_t position_ = 0;
    std::vector<Event> events_;
    std::vector<Thread> moving_, waiting_, capturing_;
    std::vector<uint64_t> visited_in_round_;
    uint64_t round_ = 0;

    Captures captures_;
    Mismatch mismatch_;
};

}  // namespace umber::syntax
