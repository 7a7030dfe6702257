// What `#[allow]`, `#[warn]` and `#[deny]` say of each lint.
#include <algorithm>

#include "frontend/sema/attributes.h"

namespace umber::sema {
namespace {

struct LintInfo {
    std::string_view name;
    DiagnosticCode code;
};

constexpr LintInfo kLints[] = {{"unused_variables", kUnusedVariable},
                               {"unused_imports", kUnusedImport},
                               {"dead_code", kUnusedFunction},
                               {"unreachable_code", kUnreachableCode}};

std::optional<LintLevel> level_named(Symbol name) {
    if (name == sym::kAllow || name == sym::kExpect) return LintLevel::Allow;
    if (name == sym::kWarn) return LintLevel::Warn;
    if (name == sym::kDeny || name == sym::kForbid) return LintLevel::Deny;
    return std::nullopt;
}

/// The level that the attributes set for any of `names`.
std::optional<LintLevel> level_of(const Program& program, ast::Attributes attributes,
                                  std::initializer_list<std::string_view> names) {
    std::optional<LintLevel> level;
    for (const ast::Attribute& attribute : attributes) {
        const std::optional<LintLevel> named = level_named(attribute.name.name);
        if (!named) continue;
        for (const ast::Expr* argument : attribute.arguments) {
            if (std::ranges::find(names, program.text(as_word(*argument))) != names.end()) level = named;
        }
    }
    return level;
}

}  // namespace

std::vector<std::string_view> lint_names() {
    std::vector<std::string_view> names{"unused", "warnings", "divergent_barrier", "divergent_derivative",
                                        "unmatched_ray_data"};
    for (const LintInfo& lint : kLints) names.push_back(lint.name);
    return names;
}

std::optional<LintLevel> lint_level(const Program& program, ast::Attributes attributes, Lint lint) {
    return level_of(program, attributes, {kLints[static_cast<size_t>(lint)].name, "unused", "warnings"});
}

ir::DivergenceLints divergence_lints(const Program& program, const Def& function) {
    std::optional<LintLevel> barrier, derivative;
    if (!function.is_within(program.root())) derivative = LintLevel::Allow;
    for (const Def* scope = &function; scope != nullptr; scope = scope->parent) {
        if (scope->attributes.empty()) continue;
        if (!barrier) barrier = level_of(program, scope->attributes, {"divergent_barrier"});
        if (!derivative) derivative = level_of(program, scope->attributes, {"divergent_derivative", "warnings"});
    }
    return {barrier == LintLevel::Allow, derivative == LintLevel::Allow, derivative == LintLevel::Deny};
}

LintLevel lint_level(const Program& program, const Def* scope, Lint lint) {
    if (!scope->is_within(program.root())) return LintLevel::Allow;
    for (; scope != nullptr; scope = scope->parent) {
        if (scope->attributes.empty()) continue;
        if (const auto level = lint_level(program, scope->attributes, lint)) return *level;
    }
    return LintLevel::Warn;
}

Diagnostic* report_lint(Program& program, Lint lint, LintLevel level, Span span, std::string message) {
    if (level == LintLevel::Allow || program.sources.is_in_library(span)) return nullptr;
    const LintInfo& info = kLints[static_cast<size_t>(lint)];
    if (level == LintLevel::Deny) {
        return &program.diagnostics.report(kDeniedLint, span, std::move(message))
                    .note(format("an attribute denies `{}`", info.name));
    }
    return &program.diagnostics.report(info.code, span, std::move(message))
                .note(format("`#[allow({})]` silences this", info.name));
}

}  // namespace umber::sema
