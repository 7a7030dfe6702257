// Patterns, and the constructs that test them.
#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {

Type Writer::matchable_type() {
    for (int attempt = 0; attempt < 3; ++attempt) {
        Type type = any_type();
        if (!type->variants.empty() || type->kind == Kind::Array) return type;
    }
    const Type first = any_int();
    return random_.percent(40) ? first : random_.percent(50) ? option_of(any_type()) : tuple_of(first, bool_type());
}

Code Writer::pattern(const Type& type, Holding holding, bool is_refutable) {
    const bool can_be_taken_apart = type->has_fields() || (type->has_tag() && is_refutable);
    if (can_be_taken_apart && random_.percent(is_refutable ? 92 : 60)) {
        return variant_pattern(random_.pick(type->variants), holding, is_refutable);
    }
    if (type->kind == Kind::Array && random_.percent(70)) {
        std::vector<Code> parts;
        const uint32_t count = random_.between(1, type->length);
        while (parts.size() < count)
            parts.push_back(pattern(type->element, holding, is_refutable && random_.percent(40)));
        if (count < type->length) parts.insert(parts.begin() + random_.below(count + 1), "..");
        return format("[{}]", join(parts));
    }
    if (is_refutable && type->kind == Kind::Bool) return random_.pick({"true", "false"});
    if (is_refutable && type->kind == Kind::Int) {
        const Code test = integer_pattern(type);
        return random_.percent(30) ? format("{} @ ({})", declare(type, holding), test) : format("({})", test);
    }
    if (random_.percent(15)) return "_";
    if (holding == Holding::Value && random_.percent(30)) return "mut " + declare(type, Holding::MutableValue);
    return declare(type, holding);
}

Code Writer::variant_pattern(const Variant& variant, Holding holding, bool is_refutable) {
    const size_t total = variant.fields.size();
    const size_t count = total > 1 && random_.percent(20) ? random_.below(total) : total;
    std::vector<Code> parts;
    while (parts.size() < count) {
        parts.push_back(pattern(variant.fields[parts.size()], holding, is_refutable && random_.percent(45)));
    }
    return variant.with(parts, count < total ? ".." : "");
}

Code Writer::integer_pattern(const Type& type) {
    const int low = static_cast<int>(random_.below(8)) - (type->is_signed ? 4 : 0);
    switch (random_.below(6)) {
        case 0: return format("{}..={}", low, low + static_cast<int>(random_.below(100)));
        case 1: return format("{}..", low);
        case 2: return format("{}::MIN..={}", type->name, low + 50);
        case 3: return format("{} | {}", low, low + static_cast<int>(random_.between(1, 3)));
        default: return format("{}", low);
    }
}

/// An or-pattern that binds one name in each variant with a field of some type.
Code Writer::alternatives(const Type& type, Holding holding) {
    const Variant first = random_.pick(type->variants);
    if (first.fields.empty()) return {};
    const Type bound = random_.pick(first.fields);
    const std::string name = declare(bound, holding);
    std::vector<Code> choices;
    for (const Variant& variant : type->variants) {
        for (size_t index = 0; index < variant.fields.size(); ++index) {
            if (variant.fields[index]->name != bound->name) continue;
            std::vector<Code> parts(variant.fields.size(), "_");
            parts[index] = name;
            choices.push_back(variant.with(parts));
        }
    }
    return join(choices, " | ");
}

Code Writer::match(const Type& result) {
    const Scope scope(*this);
    if (random_.percent(30)) {
        const Access access = random_.percent(70) ? Access::Write : Access::Read;
        if (const std::optional<Place> place =
                lend_place(access, [](const TypeInfo& t) { return !t.variants.empty(); })) {
            const bool is_mutable = access == Access::Write;
            return format("match &{}{} {}", is_mutable ? "mut " : "", place->text,
                          match_arms(place->type, is_mutable ? Holding::MutableView : Holding::View, result));
        }
    }
    const Type type = random_.percent(25) ? any_int() : matchable_type();
    const Code subject = fill(type->kind == Kind::Int && random_.percent(80) ? "$T % 6" : "$T", type);
    return format("match {} {}", subject, match_arms(type, Holding::Value, result));
}

Code Writer::match_arms(const Type& subject, Holding holding, const Type& result) {
    const auto arm = [&](bool is_needed, const std::function<Code()>& write_pattern) {
        const Scope scope(*this);
        Code code = write_pattern();
        if (!is_needed && random_.percent(30)) {
            const Scope guard(*this);
            forbid_writes();
            code += fill(" if $b");
        }
        Code body = !is_needed && random_.percent(12) ? exit() : "";
        if (body.empty()) body = result && random_.percent(75) ? expression(result) : block(result);
        code += format(" => {},\n", body);
        return is_needed ? code : piece(code);
    };

    const bool lists_variants = subject->has_tag() && random_.percent(50);
    Code code = "{\n";
    for (uint32_t count = lists_variants ? random_.below(2) : random_.between(1, 4); count > 0; --count) {
        code += arm(false, [&] {
            const Code choices =
                !subject->variants.empty() && random_.percent(20) ? alternatives(subject, holding) : "";
            return choices.empty() ? pattern(subject, holding, true) : choices;
        });
    }
    if (!lists_variants) return code + arm(true, [&] { return pattern(subject, holding, false); }) + "}";
    for (const Variant& variant : subject->variants) {
        code += arm(true, [&] { return variant_pattern(variant, holding, false); });
    }
    return code + "}";
}

Code Writer::if_let(const Type& result) {
    const Type type = matchable_type();
    const Code subject = expression(type);
    Code code;
    {
        const Scope scope(*this);
        code = format("if let {} = {} ", pattern(type, Holding::Value, true), subject);
        code += block(result);
    }
    return result || random_.percent(50) ? code + " else " + block(result) : code;
}

Code Writer::let_else() {
    const Code leave = exit();
    if (leave.empty()) return {};
    const Type type = matchable_type();
    const Code subject = expression(type);
    return format("let {} = ({}) else {{ {} }};", pattern(type, Holding::Value, true), subject, leave);
}

}  // namespace umber::fuzz
