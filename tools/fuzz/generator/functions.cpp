// Functions, methods, traits and closures. A function is written when a call first needs it, so none is recursive.
#include <algorithm>
#include <utility>

#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {
namespace {

using Style = Function::Style;

constexpr int kLeastFuelForFunction = 8;

std::string parameter_type(const Variable& parameter, const std::string& type) {
    if (parameter.is_closure()) return format("impl FnMut({}) -> {}", parameter.argument->name, type);
    return (parameter.holding == Holding::MutableView ? "&mut " : parameter.is_view() ? "&" : "") + type;
}

std::string declaration(const Variable& parameter, bool has_body) {
    const bool is_mutable = parameter.holding == Holding::MutableValue || parameter.is_closure();
    const std::string prefix = has_body && is_mutable ? "mut " : "";
    if (parameter.name == "self") return prefix + parameter_type(parameter, "self");
    return format("{}{}: {}", prefix, parameter.name, parameter_type(parameter, parameter.type->name));
}

std::string parameter_list(const std::vector<Variable>& parameters, bool has_body) {
    std::vector<std::string> texts;
    for (const Variable& parameter : parameters) texts.push_back(declaration(parameter, has_body));
    return join(texts);
}

/// A trait with one required method, its impl, and a generic function that calls it through a default method.
Code trait_items(const Function& function, const Code& body) {
    std::vector<Variable> parameters = function.parameters;
    std::vector<std::string> names;
    for (const Variable& parameter : parameters) names.push_back(parameter.name);
    const std::string& name = function.name;
    Code code = format(
        "trait Has_{0}: Sized {{\ntype Output;\nfn own_{0}({1}) -> Self::Output;\n"
        "fn default_{0}({1}) -> Self::Output {{ Self::own_{0}({2}) }}\n}}\n",
        name, parameter_list(parameters, false), join(names));
    code += format("impl Has_{0} for {1} {{\ntype Output = {2};\nfn own_{0}({3}) -> {2} {4}\n}}\n", name,
                   parameters[0].type->name, function.result->name, parameter_list(parameters, true), body);
    parameters[0].name = names[0] = "receiver";
    parameters[0].type = generic_type();
    return code + format("fn {0}<T>({1}) -> T::Output where T: Has_{0} {{ T::default_{0}({2}) }}\n", name,
                         parameter_list(parameters, false), join(names));
}

}  // namespace

Code Writer::call(const Type& result) {
    const Scope scope(*this);
    std::vector<Function> candidates;
    for (const Function& function : shared_.functions) {
        const bool fits = function.style == Style::Generic ? function.result->kind == Kind::Generic
                                                           : function.result->name == result->name;
        if (fits && function.size < shared_.fuel) candidates.push_back(function);
    }
    if (!candidates.empty() && random_.percent(60)) {
        const Function function = random_.pick(candidates);
        shared_.fuel -= function.size / 2;
        return call(function, result);
    }
    // Often the new function wraps its result, which gives its body the use of `?`.
    const bool is_wrapped = random_.percent(25) && !result->is_generic;
    const Type wrapped = !is_wrapped           ? result
                         : random_.percent(60) ? option_of(result)
                                               : result_of(result, any_scalar());
    const std::optional<Function> function = new_function(wrapped);
    if (!function) return {};
    const Code code = call(*function, function->result->kind == Kind::Generic ? wrapped : any_type());
    return is_wrapped && !code.empty() ? code + fill(".unwrap_or($T)", result) : code;
}

Code Writer::call(const Function& function, const Type& type_argument) {
    const Scope scope(*this);
    if (const Scope trial(*this); !repeat(function.repeats)) return {};
    std::vector<Code> arguments;
    for (const Variable& parameter : function.parameters) {
        arguments.push_back(argument(parameter, type_argument, function.repeats));
        if (arguments.back().empty()) return {};
    }
    if (function.style == Style::Method) {
        const Code receiver = arguments.front();
        arguments.erase(arguments.begin());
        return format("({}).{}({})", receiver, function.name, join(arguments));
    }
    const Code turbofish = function.style == Style::Generic ? format("::<{}>", type_argument->name) : "";
    return format("{}{}({})", function.name, turbofish, join(arguments));
}

Code Writer::argument(const Variable& parameter, const Type& type_argument, uint32_t repeats) {
    const Type type = substitute(parameter.type, type_argument);
    if (parameter.is_closure()) {
        const uint32_t outer_repeats = repeats_;
        Code code = repeat(repeats) ? closure({substitute(parameter.argument, type_argument)}, type) : "";
        repeats_ = outer_repeats;
        return code;
    }
    if (!parameter.is_view()) return expression(type);

    if (parameter.is_trace) {
        const std::optional<size_t> found = find_variable(Access::Write, [](const Variable& v) { return v.is_trace; });
        if (!found) return "&mut 0";
        loans_.push_back({*found, Access::Write});
        return variables_[*found].is_view() ? "&mut *trace" : "&mut trace";
    }
    const Access access = parameter.holding == Holding::MutableView ? Access::Write : Access::Read;
    if (const std::optional<Place> place = view(access, type)) return place->text;
    // A view of a temporary. The braces make it a copy.
    const Type whole = type->kind == Kind::Slice ? array_of(type->element, 2) : type;
    return fill(access == Access::Write ? "&mut { $T }" : "&{ $T }", whole);
}

Variable Writer::new_parameter(const Type& generic) {
    const auto some_type = [&] { return generic && random_.percent(50) ? generic : any_concrete_type(); };
    Variable parameter{shared_.fresh_name("p"), some_type()};
    switch (random_.below(10)) {
        case 0: parameter.holding = Holding::View; break;
        case 1:
        case 2: parameter.holding = Holding::MutableView; break;
        case 3:
        case 4: {
            const Type sample = random_.pick(shared_.favourites);
            parameter.type = slice_of(sample->kind == Kind::Array ? sample->element : generic ? generic : u32_type());
            parameter.holding = random_.percent(60) ? Holding::MutableView : Holding::View;
            break;
        }
        case 5:
            parameter.holding = Holding::MutableClosure;
            parameter.argument = some_type();
            break;
        default: parameter.holding = random_.percent(50) ? Holding::MutableValue : Holding::Value;
    }
    return parameter;
}

std::optional<Function> Writer::new_function(const Type& result) {
    if (shared_.fuel - shared_.reserved_fuel < kLeastFuelForFunction) return std::nullopt;
    Function function{.name = shared_.fresh_name("f"), .result = result};
    const bool has_generic_result = result->is_generic || random_.percent(15);
    if (has_generic_result) function.result = generic_type();
    if (has_generic_result || random_.percent(10)) {
        function.style = Style::Generic;
    } else if (random_.percent(30)) {
        const Type self = any_concrete_type();
        const bool is_own_type = self->kind == Kind::Struct || self->kind == Kind::Enum;
        function.style = is_own_type && random_.percent(70) ? Style::Method : Style::TraitMethod;
        const Holding holdings[] = {Holding::MutableValue, Holding::View, Holding::MutableView};
        function.parameters.push_back({"self", self, random_.pick(holdings)});
    }
    for (uint32_t count = random_.between(1, 3); count > 0; --count) {
        function.parameters.push_back(new_parameter(function.style == Style::Generic ? generic_type() : nullptr));
    }
    if (random_.percent(60)) {
        function.parameters.push_back(
            {.name = "trace", .type = u32_type(), .holding = Holding::MutableView, .is_trace = true});
    }

    Writer callee(shared_);
    callee.is_generic_ = function.style == Style::Generic;
    callee.repeats_ = callee.most_repeats_ = repeats_;
    const int fuel_before = shared_.fuel;
    const Code body = rationed([&] { return callee.function_body(function.parameters, function.result); });
    function.repeats = callee.most_repeats_ / repeats_;
    function.size = fuel_before - shared_.fuel;
    add_item(function, body);
    shared_.functions.push_back(function);
    return function;
}

Code Writer::function_body(const std::vector<Variable>& parameters, const Type& result) {
    variables_ = parameters;
    result_ = result;
    Code code = "{\n" + statements(4);
    code += trace(0);
    return code + expression(result) + "\n}";
}

void Writer::add_item(const Function& function, const Code& body) {
    if (function.style == Style::TraitMethod) {
        shared_.items += piece(trait_items(function, body));
        return;
    }
    const char* hint = random_.pick({"", "", "#[inline]\n", "#[inline(never)]\n"});
    Code code =
        format("{}fn {}{}({}) -> {} {}\n", hint, function.name, function.style == Style::Generic ? "<T: Value>" : "",
               parameter_list(function.parameters, true), function.result->name, body);
    if (function.style == Style::Method) code = format("impl {} {{\n{}}}\n", function.parameters[0].type->name, code);
    shared_.items += piece(code);
}

Code Writer::closure(const std::vector<Type>& parameters, const Type& result) {
    const size_t first_use = uses_.size();
    std::vector<Label> outer_labels = std::exchange(labels_, {});
    Type outer_result = std::exchange(result_, result);
    Code code;
    {
        const Scope scope(*this);
        std::vector<Code> patterns;
        for (const Type& type : parameters)
            patterns.push_back(pattern(type, Holding::Value, false) + ": " + type->name);
        const Code body = has_fuel() && random_.percent(40) ? block(result) : fill("{ $T }", result);
        code = format("|{}| -> {} {}", join(patterns), result->name, body);
    }
    labels_ = std::move(outer_labels);
    result_ = std::move(outer_result);
    lend_uses_since(first_use, variables_.size());
    return code;
}

/// Rust's adapters do not promise how often they call their closures, so those get no side effects.
Code Writer::pure_closure(const Type& parameter, const Type& result, bool takes_view) {
    const size_t first_use = uses_.size();
    Code code;
    {
        const Scope scope(*this);
        forbid_writes();
        code = closure({parameter}, result);
    }
    lend_uses_since(first_use, variables_.size());
    return takes_view ? format("|&item| ({})(item)", code) : code;
}

Code Writer::composition(const Type& result) {
    const Type argument = any_type();
    const Type middle = any_type();
    const Code first = closure({argument}, middle);
    const Code second = closure({middle}, result);
    // As the value of a block, the closure would keep its loans until the statement around that ended.
    return format("({{ let composed = compose({}, {})({}); composed }})", first, second, expression(argument));
}

Code Writer::let_closure() {
    const Scope scope(*this);
    const Type parameter = any_type();
    const Type result = any_type();
    const uint32_t most_before = std::exchange(most_repeats_, repeats_);
    Code code;
    if (random_.percent(30)) {
        // It takes copies, and so lends nothing. A view or a closure would be moved for good.
        const Scope copies(*this);
        for (size_t index = 0; index < variables_.size(); ++index) {
            const Variable& variable = variables_[index];
            if (variable.is_view() || variable.is_closure() || variable.is_trace)
                loans_.push_back({index, Access::Write});
        }
        code = "move " + closure({parameter}, result);
    } else {
        code = closure({parameter}, result);
    }
    const std::string name = shared_.fresh_name("c");
    variables_.push_back({name, result, Holding::MutableClosure, parameter, false, most_repeats_ / repeats_});
    most_repeats_ = std::max(most_repeats_, most_before);

    const size_t first_variable = variables_.size();
    Code body;
    for (uint32_t count = random_.between(1, 2); count > 0; --count) {
        const Code value = closure_call(result);
        if (!value.empty()) body += piece(format("let {} = {};\n", declare(result, Holding::Value), value));
        body += statements(2);
    }
    return format("{{\nlet mut {} = {};\n{}{}}}", name, code, body, trace(first_variable));
}

Code Writer::closure_call(const Type& result) {
    const Scope scope(*this);
    const bool can_digest = result->kind == Kind::Int;
    const std::optional<size_t> found = find_variable(Access::Write, [&](const Variable& variable) {
        return variable.is_closure() && (can_digest || variable.type->name == result->name);
    });
    if (!found) return {};
    const Variable callee = variables_[*found];
    if (const Scope trial(*this); !repeat(callee.repeats)) return {};
    loans_.push_back({*found, Access::Write});
    const Code code = format("{}({})", callee.name, expression(callee.argument));
    return callee.type->name == result->name ? code : format("({}.digest() as {})", code, result->name);
}

}  // namespace umber::fuzz
