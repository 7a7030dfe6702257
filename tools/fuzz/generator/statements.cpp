// Blocks, assignments, loops and exits.
#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {
namespace {

bool is_sized(const TypeInfo& type) { return type.kind != Kind::Slice; }

}  // namespace

Code Writer::block(const Type& type) {
    return rationed([&] {
        const Scope scope(*this);
        const size_t first_variable = variables_.size();
        Code code = "{\n" + statements(type ? 2 : 3);
        code += trace(first_variable);
        if (type) {
            code += expression(type) + "\n";
        } else if (const Code leave = random_.percent(15) ? exit() : ""; !leave.empty()) {
            code += piece(leave + ";\n");
        }
        return code + "}";
    });
}

Code Writer::statements(uint32_t most) {
    Code code;
    for (uint32_t count = random_.between(1, most); count > 0 && (has_fuel() || code.empty()); --count) {
        --shared_.fuel;
        code += piece(rationed([&] { return statement(); }) + "\n");
    }
    return code;
}

Code Writer::statement() {
    const uint32_t nested = has_fuel() ? 1 : 0;
    const auto guarded_exit = [&] {
        const Code leave = exit();
        return leave.empty() ? leave : fill("if $b { ") + leave + "; }";
    };
    return one_of({
        {8, [&] { return let_value(); }},
        {8, [&] { return assignment(); }},
        {7, [&] { return compound_assignment(); }},
        {shared_.is_rust ? 0U : 4U, [&] { return swizzle_assignment(); }},
        {2, [&] { return trace(variables_.size() - !variables_.empty()); }},
        {4 * nested, [&] { return let_view(); }},
        {3 * nested, [&] { return let_closure(); }},
        {2 * nested, [&] { return let_else(); }},
        {2 * nested, [&] { return slice_update(); }},
        {1 * nested, [&] { return cursor_update(); }},
        {7 * nested,
         [&] {
             return fill(random_.pick({"if $b $B", "if $b $B else $B", "if $b $B else if $b $B else $B"}));
         }},
        {5 * nested, [&] { return match({}); }},
        {2 * nested, [&] { return if_let({}); }},
        {9 * nested, [&] { return loop(); }},
        {2 * nested, [&] { return slice_loop(); }},
        {labels_.empty() ? 2 * nested : 10, guarded_exit},
        {1 * nested,
         [&] {
             const Scope scope(*this);
             const std::string label = shared_.fresh_name("'l");
             labels_.push_back({label});
             return label + ": " + block();
         }},
    });
}

Code Writer::let_value() {
    const uint32_t length = random_.between(2, kMaxLength);
    const Type type = random_.percent(10) ? array_of(any_scalar(), length) : any_type();
    if (has_fuel() && random_.percent(10)) {
        const std::string name = shared_.fresh_name("v");
        Code code = fill(format("let {0}: #T;\nif $b {{ {0} = $T; }} else {{ {0} = $T; }}", name), type);
        variables_.push_back({name, type});
        return code;
    }
    const Code value = has_fuel() && random_.percent(25) ? call(type) : "";
    const Code code = value.empty() ? expression(type) : value;
    if (random_.percent(30)) return format("let {} = {};", pattern(type, Holding::Value, false), code);
    return format("let mut {}: {} = {};", declare(type, Holding::MutableValue), type->name, code);
}

Code Writer::let_view() {
    const Access access = random_.percent(65) ? Access::Write : Access::Read;
    // In a block of its own, the loan ends while the variable can still be traced.
    const Scope scope(*this);
    const std::optional<Place> place = random_.percent(40) ? slice(access, {}) : view(access, {});
    if (!place) return {};
    const std::string name = declare(place->type, access == Access::Write ? Holding::MutableView : Holding::View);
    const size_t index = variables_.size() - 1;
    const Code body = statements(4);
    return format("{{\nlet {} = {};\n{}{}}}", name, place->text, body, trace(index));
}

Code Writer::assignment() {
    const Scope scope(*this);
    const std::optional<Place> target = find_place(Access::Write, is_sized);
    if (!target) return {};
    if (random_.percent(12)) {
        loans_.push_back({target->root, Access::Write});
        const std::optional<Place> other = view(Access::Write, target->type);
        return other ? format("std::mem::swap(&mut {}, {});", target->text, other->text) : "";
    }
    if (random_.percent(12)) {
        const std::optional<Place> other = find_place(Access::Write, is_sized);
        return format("({}, {}) = {};", target->text, other->text, fill("($T, $U)", target->type, other->type));
    }
    Code value = expression(target->type);
    if (plain_text(value) == plain_text(target->text)) value = fill("<#T>::make($u)", target->type);
    return format("{} = {};", target->text, value);
}

Code Writer::compound_assignment() {
    const std::optional<Place> target = find_place(Access::Write, [](const TypeInfo& type) {
        return (type.kind == Kind::Vector ? type.element->kind : type.kind) == Kind::Int;
    });
    if (!target) return {};
    const char* update = random_.pick({"+= $T", "+= $T", "-= $T", "*= $T | 1", "^= $T", "^= $T", "|= $T", "&= $T",
                                       "<<= $T", ">>= 1", "/= $T & 6 | 1", "%= $T & !1 | 64", "+= 1"});
    return format("{} {};", target->text, fill(update, target->type));
}

Code Writer::swizzle_assignment() {
    const std::optional<Place> target =
        find_place(Access::Write, [](const TypeInfo& t) { return t.kind == Kind::Vector; });
    if (!target) return {};
    const Type part = declared_vector(target->type->element, random_.between(2, target->type->length));
    const Code letters = swizzle(target->type->length, part->length, false);
    const char* op = part->element->kind == Kind::Int ? random_.pick({"=", "+=", "^="}) : "=";
    return format("{}{} {} {};", target->text, letters, op, expression(part));
}

Code Writer::slice_update() {
    const Scope scope(*this);
    if (!repeat(kMaxLength)) return {};
    const std::optional<Place> items = slice(Access::Write, {});
    if (!items) return {};
    const Type element = items->type->element;
    const char* update = random_.pick({"items.reverse();", "items.fill($T);", "items.swap(0, wrap(items, $u));",
                                       "items.rotate_left(wrap(items, $u));", "items.copy_within(1.., 0);",
                                       "let (low, high) = items.split_at_mut(wrap(items, $u));\n"
                                       "for (a, b) in low.iter_mut().zip(high) { std::mem::swap(a, b); }",
                                       "if let [first, .., last] = items { *last = first.blend($T); }",
                                       "if let Some(item) = items.get_mut(($u % 4) as usize) { *item = $T; }"});
    if (element->kind == Kind::Int && random_.percent(10) && repeat(kMaxLength)) update = "items.sort();";
    return format("{{\nlet items = {};\n{}\n}}", items->text, fill(update, element));
}

Code Writer::cursor_update() {
    const Scope scope(*this);
    const std::optional<Place> items = slice(Access::Write, {});
    if (!items) return {};
    const Code rest =
        fill(", at: $u };\n*cursor.step(1) = $T;\nlet item = cursor.step($u);\n*item = item.blend($T);\n}",
             items->type->element);
    return "{\nlet mut cursor = Cursor { items: " + items->text + rest;
}

Code Writer::exit() {
    const Type result = result_;  // A closure inside the value changes the member.
    if (labels_.empty() || random_.percent(15)) return result ? "return " + expression(result) : "";
    const size_t index = random_.percent(50) ? labels_.size() - 1 : random_.below(labels_.size());
    const Label label = labels_[index];
    if (label.name.empty()) return {};
    const bool is_implied = label.is_loop && index + 1 == labels_.size() && random_.percent(60);
    const std::string target = is_implied ? "" : " " + label.name;
    if (label.is_loop && random_.percent(45)) return "continue" + target;
    return "break" + target + (label.value ? " (" + expression(label.value) + ")" : "");
}

Code Writer::loop() {
    const Scope scope(*this);
    const std::string label = shared_.fresh_name("'l");
    const size_t first_variable = variables_.size();
    const bool is_for = random_.percent(60);
    labels_.push_back({});
    Code before;
    Code header;
    Code step;
    if (is_for) {
        header = for_header();
    } else if (repeat(kMaxLength)) {
        // Declared as constant, so that only the loop itself changes it.
        const std::string counter = declare(u32_type(), Holding::Value);
        before = format("let mut {} = 0u32;\n", counter);
        step = counter + " += 1;\n";
        header = one_of({
            {2, [&] { return format("while {} < {}", counter, fill("$u % 6")); }},
            {1, [&] { return format("while {} < 4 && {}", counter, fill("$b")); }},
            {1,
             [&] {
                 const Type type = matchable_type();
                 const Code subject = format("({} < 5, {})", counter, expression(type));
                 return format("while let (true, {}) = {}", pattern(type, Holding::Value, true), subject);
             }},
            {2,
             [&] {
                 step += format("if {} > {} {{ break; }}\n", counter, random_.between(1, kMaxLength));
                 return "loop";
             }},
        });
    }
    if (header.empty()) return {};
    labels_.back() = {.name = label, .is_loop = true};
    Code body = statements(4);
    body += trace(first_variable);
    const char* hint = is_for && !shared_.is_rust && random_.percent(25) ? "#[unroll] " : "";
    return format("{}{}{}: {} {{\n{}{}}}", before, hint, label, header, step, body);
}

Code Writer::for_header() {
    if (random_.percent(25)) {
        if (!repeat(kMaxLength)) return {};
        const std::optional<Place> items = slice(Access::Write, {});
        if (!items) return {};
        const char* order = random_.pick({"", ".iter_mut()", ".iter_mut().rev()", ".iter_mut().skip(1)"});
        return format("for {} in ({}){}", declare(items->type->element, Holding::MutableView), items->text, order);
    }
    if (!repeat(kMaxLength)) return {};
    const Iterator items = random_.percent(60) ? iterator_source() : iterator();
    return format("for {} in {}", pattern(items.item, Holding::Value, false), items.text);
}

Code Writer::valued_loop(const Type& type) {
    if (!repeat(kMaxLength)) return {};
    const std::string label = shared_.fresh_name("'l");
    const std::string counter = declare(u32_type(), Holding::Value);
    labels_.push_back({});
    // An exit from this value must not continue the loop, which would then never end.
    const Code last = expression(type);
    labels_.back() = {label, type, true};
    return format("({{\nlet mut {0} = 0u32;\n{1}: loop {{\n{0} += 1;\nif {0} > 4 {{ break {1} ({2}); }}\n{3}}}\n}})",
                  counter, label, last, statements(3));
}

/// A slice that is assigned in a loop.
Code Writer::slice_loop() {
    const Scope scope(*this);
    if (!repeat(kMaxLength)) return {};
    const std::optional<Place> items = slice(Access::Read, {});
    if (!items) return {};
    const std::string label = shared_.fresh_name("'l");
    const std::string item = declare(items->type->element, Holding::View);
    labels_.push_back({.name = label, .is_loop = true});
    const Code shape = random_.percent(50) ? format("[{}, others @ ..]", item) : format("[others @ .., {}]", item);
    return format("{{\nlet mut rest = {};\n{}: while let {} = rest {{\nrest = others;\n{}}}\n}}", items->text, label,
                  shape, statements(3));
}

}  // namespace umber::fuzz
