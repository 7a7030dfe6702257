#include "frontend/sema/tests.h"

#include "frontend/sema/attributes.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

const ast::Attribute* attribute_named(const Program& program, const Def& def, std::string_view name) {
    const Symbol symbol = program.symbols.find(name);
    return symbol ? find_attribute(def.attributes, symbol) : nullptr;
}

/// The text of `#[name = "text"]` or `#[should_panic(expected = "text")]`. Nothing if it is written in another way.
std::optional<std::string> text_of(const Program& program, const ast::Attribute& attribute) {
    if (attribute.arguments.empty()) return "";
    const ast::Expr* value = attribute.arguments[0];
    const auto* named = value->try_as<ast::AssignExpr>();
    if (named != nullptr && program.text(attribute.name.name) == "should_panic" &&
        program.text(as_word(*named->target)) == "expected") {
        value = named->value;
    }
    const auto* literal = value->try_as<ast::StringExpr>();
    return literal != nullptr ? std::optional(std::string(literal->value)) : std::nullopt;
}

/// Empty if there is none.
std::string_view obstacle_to_running(Program& program, Def* function) {
    for (const Def* scope = function->parent; scope != nullptr; scope = scope->parent) {
        if (!scope->is(DefKind::Module)) return "a test must stand directly in a module, outside any function";
    }
    if (!generics_of(program, function).identity.empty()) return "a test cannot be generic";
    const ast::Attribute* stage = stage_attribute(*function);
    if (stage != nullptr && stage->name.name != sym::kCompute) return "a test can only run as a compute shader";
    const Ty result = type_of(program, function);
    if (!result->is_unit() && !result->has(kHasError)) return "a test returns nothing; it fails by an assertion";
    return {};
}

}  // namespace

bool has_tests_enabled(Program& program, const Def* scope) {
    if (!scope->is_within(program.root())) return false;
    program.tests.is_mentioned = true;
    return program.request.compiles_tests;
}

void check_test(Program& program, Def* function) {
    if (function->attributes.empty() || function->is_library) return;
    const bool is_test = find_attribute(function->attributes, sym::kTest) != nullptr;
    for (const std::string_view name : {"should_panic", "ignore"}) {
        const ast::Attribute* attribute = attribute_named(program, *function, name);
        if (attribute == nullptr) continue;
        if (!is_test) {
            program.error(kBadAttribute, attribute->span, "`#[{}]` is only for a `#[test]` function", name);
        } else if (!text_of(program, *attribute)) {
            program.error(kBadAttribute, attribute->span, "`#[{0}]` stands alone, or is written `#[{0}{1}]`", name,
                          name == "ignore" ? R"( = "reason")" : R"((expected = "text"))");
        }
    }
    const std::string_view obstacle = is_test ? obstacle_to_running(program, function) : "";
    if (!obstacle.empty()) program.error(kBadTest, function->span, "{}", obstacle);
}

std::optional<frontend::Test> as_test(Program& program, Def* function) {
    if (!function->is(DefKind::Function) || find_attribute(function->attributes, sym::kTest) == nullptr ||
        !obstacle_to_running(program, function).empty()) {
        return std::nullopt;
    }
    frontend::Test test{std::string(program.text(function->name)), function->span};
    for (const Def* module = function->parent; module != program.root(); module = module->parent)
        test.name = format("{}::{}", program.text(module->name), test.name);
    if (const ast::Attribute* attribute = attribute_named(program, *function, "should_panic"))
        test.expected_panic = text_of(program, *attribute);
    if (const ast::Attribute* attribute = attribute_named(program, *function, "ignore"))
        test.ignore_reason = text_of(program, *attribute);
    return test;
}

}  // namespace umber::sema
