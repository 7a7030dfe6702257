#pragma once

#include <gtest/gtest.h>

#include <stdexcept>

#include "ir/evaluate.h"
#include "ir/rewriter.h"
#include "ir/text.h"
#include "ir/verify.h"

namespace umber::ir {

inline constexpr std::string_view kHeader = "uir 1\n";

/// Parses items, which must be valid.
inline Module parse_items(std::string_view items, SourceMap sources = {}) {
    Diagnostics diagnostics;
    std::optional<Module> module =
        parse(*sources.add_file("test.uir", std::string(kHeader).append(items)), diagnostics);
    if (module) return std::move(*module);
    const Diagnostic& error = diagnostics.all().front();
    throw std::invalid_argument(
        format("line {}: {}\n{}", sources.locate(error.primary.span).line - 1, error.message, items));
}

/// Copies every function through a builder.
inline void rebuild(Module& module) {
    for (Function& function : module.functions) {
        Builder builder(module);
        Rewriter rewriter(builder, function.body);
        for (InstId id = rewriter.first(); id; id = rewriter.next(id)) rewriter.copy(id);
        function.body = builder.finish();
    }
}

inline std::string violation_of(const Module& module, Form form = Form::AnyPointers) {
    return verify(module, form).value_or(Violation()).message;
}

/// Evaluates the module's last function.
inline Evaluation run_last(Module& module, uint64_t step_limit = 10'000'000) {
    const auto body_of = [&](FunctionId id) { return &module.functions[id].body; };
    return evaluate(module, FunctionId(module.functions.size() - 1), body_of, step_limit);
}

}  // namespace umber::ir
