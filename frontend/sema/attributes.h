#pragma once

#include "frontend/sema/program.h"
#include "ir/function.h"

namespace umber::sema {

inline const ast::Attribute* find_attribute(ast::Attributes attributes, Symbol name) {
    for (const ast::Attribute& attribute : attributes) {
        if (attribute.name.name == name) return &attribute;
    }
    return nullptr;
}

/// The name that an expression consists of, or none.
inline Symbol as_word(const ast::Expr& expr) {
    const auto* word = expr.try_as<ast::PathExpr>();
    const bool is_word = word != nullptr && word->path.self_type == nullptr && word->path.segments.size() == 1;
    return is_word ? word->path.segments[0].ident.name : Symbol();
}

/// Whether some `#[name(..., word, ...)]` is present.
bool has_word(ast::Attributes attributes, Symbol name, Symbol word);

/// The stage that an attribute of this name stands for.
std::optional<ir::Stage> stage_named(Symbol name);

/// The attribute that makes a function an entry point, or null.
const ast::Attribute* stage_attribute(const Def& function);

/// Whether a type has `#[derive(Trait)]` for one of the traits that the compiler implements.
bool derives(const Program& program, const Def& type, Lang trait);

/// The value of a `#[cfg]` or `cfg!` condition.
bool evaluate_cfg(Program& program, Def* scope, const ast::Expr& condition);

/// Whether every `#[cfg]` among the attributes holds.
inline bool is_enabled(Program& program, Def* scope, ast::Attributes attributes) {
    for (const ast::Attribute& attribute : attributes) {
        if (attribute.name.name != sym::kCfg || attribute.arguments.size() != 1) continue;
        if (!evaluate_cfg(program, scope, *attribute.arguments[0])) return false;
    }
    return true;
}

enum AttributeSite : uint16_t {
    kOnFunction = 1U << 0,
    kOnConst = 1U << 1,
    kOnType = 1U << 2,
    kOnField = 1U << 3,
    kOnParam = 1U << 4,
    kOnVariant = 1U << 5,
    kOnStatement = 1U << 6,
    kOnModule = 1U << 7,
    kOnMacro = 1U << 8,
    kOnOther = 1U << 9,
};

struct AttributeRule {
    std::string_view name;
    uint16_t sites;
    uint8_t fewest_arguments = 0;
    uint8_t most_arguments = 0;
    std::string_view words = {};  ///< If given, each argument is one of these.
    bool may_repeat = false;
};

/// Every attribute that a program can write. The first of a name is the one that counts.
List<AttributeRule> attribute_rules();
/// What `#[allow]` and its kin take.
std::vector<std::string_view> lint_names();

/// Reports an attribute that is unknown, misplaced, repeated `among` others or given the wrong number of arguments.
void check_attribute(Program& program, const ast::Attribute& attribute, ast::Attributes among, AttributeSite site);
inline void check_attributes(Program& program, ast::Attributes attributes, AttributeSite site) {
    for (const ast::Attribute& attribute : attributes) check_attribute(program, attribute, attributes, site);
}

enum class Lint : uint8_t { UnusedVariables, UnusedImports, DeadCode, UnreachableCode };
enum class LintLevel : uint8_t { Allow, Warn, Deny };

/// The level that the attributes set for a lint, if they mention it or a group that holds it.
std::optional<LintLevel> lint_level(const Program& program, ast::Attributes attributes, Lint lint);
/// The level that the nearest enclosing definition sets.
LintLevel lint_level(const Program& program, const Def* scope, Lint lint);

/// What the attributes of a function, and of the definitions around it, say of the lints that the passes report.
ir::DivergenceLints divergence_lints(const Program& program, const Def& function);

/// Gives null if the lint is allowed, or the code is not the program's own.
Diagnostic* report_lint(Program& program, Lint lint, LintLevel level, Span span, std::string message);

}  // namespace umber::sema
