// Expressions of any type. Each is closed, so that it can be an operand or a receiver as it stands.
#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {
namespace {

std::string simplest_value(const TypeInfo& type) {
    if (type.kind == Kind::Bool) return "true";
    if (type.kind == Kind::Int || type.kind == Kind::Float) return "1" + type.name;
    return format("<{}>::make(1)", type.name);
}

}  // namespace

Code Writer::expression(const Type& type) {
    --shared_.fuel;
    const Scope scope(*this);
    Code code;
    if (has_fuel() && random_.percent(62)) code = rationed([&] { return compound(type); });
    if (code.empty()) code = rationed([&] { return leaf(type); });
    return piece(code, simplest_value(*type));
}

/// Of any integer type. A program that computed only with literals would be folded away.
Code Writer::varying_integer() {
    const auto is_integer = [](const TypeInfo& type) { return type.kind == Kind::Int; };
    if (const std::optional<Place> number = find_place(Access::Read, is_integer)) return number->text;
    const std::optional<Place> other =
        find_place(Access::Read, [](const TypeInfo& t) { return t.kind != Kind::Slice; });
    return other ? other->text + ".digest()" : literal(u32_type());
}

Code Writer::leaf(const Type& type) {
    const bool is_number = type->kind == Kind::Int || type->kind == Kind::Float;
    if (is_number && random_.percent(20)) return literal(type);
    if (type->kind == Kind::Bool && random_.percent(3)) return random_.pick({"true", "false"});
    if (random_.percent(type->kind == Kind::Bool ? 30 : 85)) {
        if (const std::optional<Place> place = find_place(Access::Read, type)) return place->text;
    }
    const Code seed = varying_integer();
    if (type->kind == Kind::Int) return format("({} as {})", seed, type->name);
    if (type->kind == Kind::Bool) {
        const char* test = random_.pick({"& 1 == 0", "& 6 != 0", "% 3 == 1", "> 2", "< 100", "!= 0"});
        return format("({} {})", seed, test);
    }
    if (!is_number && random_.percent(50)) {
        if (Code code = construct(type); !code.empty()) return code;
    }
    return format("<{}>::make({} as u32)", type->name, seed);
}

Code Writer::compound(const Type& type) {
    return one_of({
        {40, [&] { return of_kind(type); }},
        {5, [&] { return fill("(if $b { $T } else { $T })", type); }},
        {3, [&] { return valued_block(type); }},
        {4, [&] { return "(" + match(type) + ")"; }},
        {2, [&] { return "(" + if_let(type) + ")"; }},
        {2, [&] { return labelled_block(type); }},
        {2, [&] { return valued_loop(type); }},
        {9, [&] { return call(type); }},
        {8, [&] { return closure_call(type); }},
        {2, [&] { return composition(type); }},
        {8, [&] { return question_mark(type); }},
        {2, [&] { return from_wrapper(type); }},
        {3, [&] { return from_memory(type); }},
        {3, [&] { return consume(type); }},
        {1,
         [&] {
             return fill(random_.pick({"$T.blend($T)", "<#T as Value>::make($u)", "($T, $u).0"}), type);
         }},
        {1, [&] { return fill("[$T, $T, $T][($u % 3) as usize]", type); }},
    });
}

Code Writer::of_kind(const Type& type) {
    switch (type->kind) {
        case Kind::Bool: return condition();
        case Kind::Int: return integer(type);
        case Kind::Float: return real(type);
        case Kind::Vector: return vector(type);
        case Kind::Option: return random_.percent(60) ? option(type->variants[0].fields[0]) : construct(type);
        default: return construct(type);
    }
}

Code Writer::construct(const Type& type) {
    std::vector<Code> parts;
    if (type->kind == Kind::Array) {
        if (random_.percent(25)) return format("[{}; {}]", expression(type->element), type->length);
        if (has_fuel() && random_.percent(20) && repeat(type->length)) {
            const Type source = any_type();
            const Code array = expression(array_of(source, type->length));
            return format("{}.map({})", array, closure({source}, type->element));
        }
        while (parts.size() < type->length) parts.push_back(expression(type->element));
        return format("[{}]", join(parts));
    }
    if (type->variants.empty()) return {};

    // `None` is picked less often than `Some`, so that `?` does not end most functions early.
    Variant variant =
        type->kind == Kind::Enum || random_.percent(40) ? random_.pick(type->variants) : type->variants[0];
    if (type->kind == Kind::Option || type->kind == Kind::Result)
        variant.path += "::" + type->name.substr(type->name.find('<'));
    const bool is_update = type->kind == Kind::Struct && variant.has_names && random_.percent(30);
    const size_t count = is_update ? random_.below(variant.fields.size()) : variant.fields.size();
    while (parts.size() < count) parts.push_back(expression(variant.fields[parts.size()]));
    const Code code = variant.with(parts, is_update ? ".." + expression(type) : "");
    return variant.has_names ? "(" + code + ")" : code;
}

Code Writer::valued_block(const Type& type) {
    if (random_.percent(40)) return "(" + block(type) + ")";
    Code code = fill("(if $b ");
    code += block(type);
    const Code leave = random_.percent(30) ? exit() : "";
    return code + " else " + (leave.empty() ? block(type) : "{ " + leave + " }") + ")";
}

Code Writer::labelled_block(const Type& type) {
    const std::string label = shared_.fresh_name("'l");
    labels_.push_back({label, type});
    const Code early = fill(format("if $b {{ break {} $T; }}\n", label), type);
    return format("({}: {{\n{}{}\n}})", label, piece(early), block(type));
}

Code Writer::question_mark(const Type& type) {
    if (!result_) return {};
    if (result_->kind == Kind::Option) return fill("($T?)", option_of(type));
    if (result_->kind == Kind::Result) return fill("($T?)", result_of(type, result_->variants[1].fields[0]));
    return {};
}

Code Writer::from_wrapper(const Type& type) {
    const Type other = any_type();
    return one_of({
        {3, [&] { return fill("$U.unwrap_or($T)", type, option_of(type)); }},
        {1, [&] { return fill("$U.unwrap_or($T)", type, result_of(type, other)); }},
        {1,
         [&] {
             const Code receiver = expression(option_of(type));
             return format("{}.unwrap_or_else({})", receiver, closure({}, type));
         }},
        {1,
         [&] {
             const Code receiver = fill("$U.map_or($T", type, option_of(other));
             return format("{}, {})", receiver, closure({other}, type));
         }},
    });
}

/// Reads that change a variable, or go through a view.
Code Writer::from_memory(const Type& type) {
    if (random_.percent(50)) {
        const std::optional<Place> place = view(Access::Write, type);
        return place ? format("std::mem::replace({}, {})", place->text, expression(type)) : "";
    }
    const std::optional<Place> items = slice(Access::Read, type);
    if (!items) return {};
    if (random_.percent(30) && repeat(kMaxLength))
        return "find(" + items->text + fill(", $u).copied().unwrap_or($T)", type);
    const char* method = random_.pick({"get(($u % 7) as usize)", "first()", "last()", "iter().nth(($u % 4) as usize)"});
    return "(" + items->text + fill(format(").{}.copied().unwrap_or($T)", method), type);
}

Code Writer::condition() {
    return one_of({
        {10, [&] { return comparison(); }},
        {6,
         [&] {
             return fill(random_.pick({"($b && $b)", "($b || $b)", "($b && $b || $b)", "(!$b)"}));
         }},
        {1,
         [&] {
             return fill(random_.pick({"($b & $b)", "($b | $b)", "($b ^ $b)"}));
         }},
        {1, [&] { return fill("$T.is_some()", option_of(any_type())); }},
        {1, [&] { return fill("($T..$T).contains(&$T)", any_int()); }},
        {2,
         [&] {
             const Type type = matchable_type();
             const Code subject = expression(type);
             return format("matches!({}, {})", subject, pattern(type, Holding::Value, true));
         }},
    });
}

Code Writer::comparison() {
    const Type type = random_.percent(60) ? any_int() : any_type();
    if (type->kind == Kind::Vector && random_.percent(70)) {
        const char* reduction = random_.pick({"any", "all"});
        return fill(format("{}($T.cmp_{}($T))", reduction, random_.pick({"lt", "le", "gt", "ge", "eq", "ne"})), type);
    }
    const size_t first_use = uses_.size();
    const Code left = expression(type);
    // Only scalars are compared by value.
    if (type->kind != Kind::Int && type->kind != Kind::Float) lend_uses_since(first_use, variables_.size());
    const char* op =
        type->is_ordered ? random_.pick({"<", "<=", ">", ">=", "<", ">", "==", "!="}) : random_.pick({"==", "!="});
    return format("({} {} {})", left, op, expression(type));
}

Code Writer::option(const Type& value) {
    const Type type = option_of(value);
    const Type other = any_type();
    const auto with_closure = [&](const char* method, const Type& result) {
        const Code receiver = expression(option_of(other));
        return format("{}.{}({})", receiver, method, closure({other}, result));
    };
    return one_of({
        {2,
         [&] {
             return fill(random_.pick({"$T.or($T)", "$T.xor($T)", "$T.and($T)", "$b.then_some($U)"}), type, value);
         }},
        {1, [&] { return with_closure("map", value); }},
        {1, [&] { return with_closure("and_then", type); }},
        {1, [&] { return fill("$T.ok()", result_of(value, other)); }},
        {1, [&] { return fill("$T.ok_or($U).ok()", type, other); }},
        {2,
         [&] {
             const std::optional<Place> place = find_place(Access::Write, type);
             return place ? place->text + ".take()" : "";
         }},
        {value->kind == Kind::Int ? 4U : 0U,
         [&] {
             if (random_.percent(25)) return fill("#T::try_from($i).ok()", value);
             const char* method =
                 random_.pick({"add($T)", "sub($T)", "mul($T)", "div($T)", "rem($T)", "neg()", "shl($u)"});
             return fill(format("$T.checked_{}", method), value);
         }},
    });
}

}  // namespace umber::fuzz
