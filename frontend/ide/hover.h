// What there is to say about the name or the literal at one place, and where it leads.
#pragma once

#include <optional>
#include <string>

#include "frontend/ide/analysis.h"

namespace umber::ide {

struct Hover {
    Span span;
    std::string markdown;
};

std::optional<Hover> hover_at(Analysis& analysis, uint32_t offset);

/// For a module in a file, that file's start; for a trait's member, the impl's if the types decide one. May be none.
Span definition_of(Analysis& analysis, const Occurrence& occurrence);
/// The struct or enum that a value is, views or holds a sequence of. May be none.
Span type_definition_of(Analysis& analysis, const Occurrence& occurrence);

}  // namespace umber::ide
