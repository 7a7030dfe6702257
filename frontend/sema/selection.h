#pragma once

#include "frontend/sema/ty.h"

namespace umber::sema {

enum class Verdict : uint8_t { Fails, Ambiguous, Holds };

/// Why a type has a trait.
struct Selection {
    enum class Source : uint8_t { Assumed, Builtin, Impl };

    Verdict verdict = Verdict::Fails;
    Source source = Source::Assumed;
    Def* impl = nullptr;
    Ty result = nullptr;  ///< A tuple of the impl's arguments, or the `Output` of a built-in impl.
};

}  // namespace umber::sema
