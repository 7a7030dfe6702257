#include "frontend/sema/attributes.h"

#include "frontend/sema/constants.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/suggest.h"
#include "frontend/sema/tests.h"

namespace umber::sema {
namespace {

constexpr uint16_t kAnywhere = UINT16_MAX, kOnInterface = kOnField | kOnParam;
constexpr uint8_t kAny = UINT8_MAX;

constexpr AttributeRule kRules[] = {
    {"cfg", kAnywhere, 1, 1, {}, true},
    {"allow", kAnywhere, 0, kAny, {}, true},
    {"expect", kAnywhere, 0, kAny, {}, true},
    {"warn", kAnywhere, 0, kAny, {}, true},
    {"deny", kAnywhere, 0, kAny, {}, true},
    {"forbid", kAnywhere, 0, kAny, {}, true},
    {"derive", kOnType, 0, kAny, "Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash", true},
    {"default", kOnVariant},
    {"vertex", kOnFunction},
    {"fragment", kOnFunction, 0, 1, "early_tests"},
    {"follows", kOnFunction, 0, kAny},
    {"compute", kOnFunction, 1, 3},
    {"tess_control", kOnFunction, 0, 1},
    {"tess_eval", kOnFunction, 0, 4,
     "triangles, quads, isolines, equal, fractional_even, fractional_odd, counter_clockwise, clockwise, points"},
    {"geometry", kOnFunction, 0, 1},
    {"task", kOnFunction, 1, 3},
    {"mesh", kOnFunction, 1, 3},
    {"task_payload", kOnParam},
    {"per_primitive", kOnInterface},
    {"ray_generation", kOnFunction},
    {"closest_hit", kOnFunction},
    {"any_hit", kOnFunction},
    {"miss", kOnFunction},
    {"intersection", kOnFunction},
    {"callable", kOnFunction},
    {"inline", kOnFunction, 0, 1, "always, never"},
    {"precise", kOnFunction},
    {"spirv", kOnFunction | kOnType, 1, kAny},
    {"test", kOnFunction},
    {"should_panic", kOnFunction, 0, 1},
    {"ignore", kOnFunction, 0, 1},
    {"unroll", kOnStatement},
    {"option", kOnConst},
    {"spec", kOnConst, 1, 1},
    {"payload", kOnInterface},
    {"callable_data", kOnInterface},
    {"hit_attributes", kOnInterface},
    {"shader_record", kOnInterface},
    {"bind", kOnInterface, 2, 2},
    {"set", kOnInterface, 1, 1},
    {"attachment", kOnInterface, 1, 1},
    {"layout", kOnInterface, 1, 1, "scalar"},
    {"alias", kOnInterface, 1, 1},
    {"coherent", kOnInterface},
    // On a function these describe its result.
    {"location", kOnInterface | kOnFunction, 1, 1},
    {"flat", kOnInterface},
    {"noperspective", kOnInterface},
    {"centroid", kOnInterface},
    {"sample", kOnInterface},
    {"per_vertex", kOnInterface},
    {"invariant", kOnInterface | kOnFunction},
    {"second_source", kOnField},
    // This comes before its row among the builtins, which take no arguments.
    {"frag_depth", kOnInterface | kOnFunction, 0, 1, "greater, less, unchanged"},
#define UMBER_BUILTIN(Name, attribute, ...) {attribute, kOnInterface | kOnFunction},
#include "ir/builtins.def"
    {"macro_use", kOnModule},
    {"macro_export", kOnMacro},
    // These matter only to rustc and its tools, and are accepted so that a host can share the file.
    {"repr", kOnType, 1, kAny, {}, true},
    {"cfg_attr", kAnywhere, 1, kAny, {}, true},
    {"doc", kAnywhere, 0, kAny, {}, true},
    {"must_use", kAnywhere, 0, 1},
    {"deprecated", kAnywhere, 0, kAny},
    {"non_exhaustive", kOnType | kOnVariant},
    {"cold", kOnFunction},
    {"track_caller", kOnFunction},
    {"no_std", kOnModule},
    {"rustfmt", kAnywhere, 0, kAny, {}, true},
    {"clippy", kAnywhere, 0, kAny, {}, true},
};

/// `words` are separated by a comma and a space.
bool is_listed(std::string_view word, std::string_view words) {
    for (;; words.remove_prefix(words.find(' ') + 1)) {
        const std::string_view first = words.substr(0, words.find(','));
        if (first == word) return true;
        if (first.size() == words.size()) return false;
    }
}

/// The trait that an argument of `#[derive]` names, alone or by its path in the library.
Symbol derived_name(const ast::Expr& argument) {
    const auto* named = argument.try_as<ast::PathExpr>();
    if (named == nullptr || named->path.segments.size() != 3) return as_word(argument);
    const Symbol package = named->path.segments[0].ident.name;
    return package == sym::kStd || package == sym::kCore ? named->path.segments[2].ident.name : Symbol();
}

/// `test` or `feature = "name"`, which a file that is shared with a Rust host may ask about.
bool is_host_condition(const Program& program, const ast::Expr& condition) {
    const auto* pair = condition.try_as<ast::AssignExpr>();
    if (pair == nullptr) return as_word(condition) == sym::kTest;
    return program.text(as_word(*pair->target)) == "feature" && pair->value->kind == ast::ExprKind::String;
}

void check_arguments(Program& program, const ast::Attribute& attribute, const AttributeRule& rule) {
    const size_t count = attribute.arguments.size();
    if (count < rule.fewest_arguments || (rule.most_arguments != kAny && count > rule.most_arguments)) {
        const bool is_exact = rule.fewest_arguments == rule.most_arguments, is_few = count < rule.fewest_arguments;
        program.error(kBadAttribute, attribute.span, "`#[{}]` takes {}{}", rule.name,
                      is_exact ? ""
                      : is_few ? "at least "
                               : "at most ",
                      counted(is_few ? rule.fewest_arguments : rule.most_arguments, "argument"));
        return;
    }
    if (rule.name == "cfg_attr" && !is_host_condition(program, *attribute.arguments[0])) {
        program.error(kBadAttribute, attribute.span, "`#[cfg_attr]` can only test `test` or a `feature`")
            .help("write the item twice, under `#[cfg(CONDITION)]` and `#[cfg(!CONDITION)]`");
    }
    if (rule.words.empty()) return;
    for (const ast::Expr* argument : attribute.arguments) {
        const Symbol word = attribute.name.name == sym::kDerive ? derived_name(*argument) : as_word(*argument);
        if (argument->kind == ast::ExprKind::Error || is_listed(program.text(word), rule.words)) continue;
        program
            .error(kBadAttribute, argument->span, "`#[{}]` does not take `{}`", rule.name,
                   program.sources.text(argument->span))
            .help(format("it takes: {}", rule.words));
    }
}

}  // namespace

bool has_word(ast::Attributes attributes, Symbol name, Symbol word) {
    for (const ast::Attribute& attribute : attributes) {
        if (attribute.name.name != name) continue;
        for (const ast::Expr* argument : attribute.arguments) {
            if (as_word(*argument) == word) return true;
        }
    }
    return false;
}

std::optional<ir::Stage> stage_named(Symbol name) {
#define UMBER_STAGE(Name, ...) \
    if (name == sym::k##Name) return ir::Stage::Name;
#include "ir/stages.def"
    return std::nullopt;
}

const ast::Attribute* stage_attribute(const Def& function) {
    for (const ast::Attribute& attribute : function.attributes) {
        if (stage_named(attribute.name.name)) return &attribute;
    }
    return nullptr;
}

bool derives(const Program& program, const Def& type, Lang trait) {
    for (const ast::Attribute& attribute : type.attributes) {
        if (attribute.name.name != sym::kDerive) continue;
        for (const ast::Expr* argument : attribute.arguments) {
            if (derived_name(*argument) == program.lang(trait)->name) return true;
        }
    }
    return false;
}

bool evaluate_cfg(Program& program, Def* scope, const ast::Expr& condition) {
    if (as_word(condition) == sym::kTest) return has_tests_enabled(program, scope);
    if (is_host_condition(program, condition)) return false;
    if (const auto* pair = condition.try_as<ast::AssignExpr>(); pair && pair->value->kind == ast::ExprKind::String) {
        program.error(kBadAttribute, condition.span, "`#[cfg]` tests options, and none is a string")
            .help("code for a Rust host alone goes under `#[cfg(feature = \"host\")]`, which is false in a shader");
        return false;
    }
    // Rust spells the logical operators `not(..)`, `all(..)` and `any(..)` here.
    if (const auto* call = condition.try_as<ast::CallExpr>()) {
        const Symbol word = as_word(*call->callee);
        if (word == sym::kAll || word == sym::kAny || (word == sym::kNot && call->arguments.size() == 1)) {
            size_t holding = 0;
            for (const ast::Expr* argument : call->arguments)
                holding += evaluate_cfg(program, scope, *argument) ? 1U : 0U;
            return word == sym::kAll ? holding == call->arguments.size() : (holding != 0) == (word == sym::kAny);
        }
    }
    return known_constant(program, scope, condition, program.types.boolean).value_or(0) != 0;
}

List<AttributeRule> attribute_rules() { return kRules; }

void check_attribute(Program& program, const ast::Attribute& attribute, ast::Attributes among, AttributeSite site) {
    if (!attribute.name.name || program.is_in_library(attribute.span)) return;
    const std::string_view name = program.text(attribute.name.name);
    const AttributeRule* rule = std::begin(kRules);
    while (rule != std::end(kRules) && (rule->name[0] != name[0] || rule->name != name)) ++rule;

    if (rule == std::end(kRules)) {
        NearestName nearest(name);
        for (const AttributeRule& known : kRules) nearest.consider(known.name);
        nearest.advise(program.error(kBadAttribute, attribute.name.span, "unknown attribute `{}`", name),
                       attribute.name.span);
    } else if ((rule->sites & site) == 0) {
        program.error(kBadAttribute, attribute.span, "`#[{}]` cannot be used here", name);
    } else if (!rule->may_repeat && find_attribute(among, attribute.name.name) != &attribute) {
        program.error(kBadAttribute, attribute.span, "`#[{}]` is given twice", name);
    } else {
        check_arguments(program, attribute, *rule);
    }
}

}  // namespace umber::sema
