// Chains of iterator adapters. Their callers allow for `kMaxLength` repetitions, and no chain gives more items.
#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {

Writer::Iterator Writer::iterator_source() {
    if (random_.percent(40)) {
        if (const std::optional<Place> items = slice(Access::Read, {})) {
            return {format("({}).iter().copied()", items->text), items->type->element};
        }
    }
    if (random_.percent(20)) {
        const Type item = any_type();
        return {fill("$T.into_iter()", array_of(item, random_.between(1, 3))), item};
    }
    if (random_.percent(15)) {
        const Type item = any_type();
        const Code start = fill("(Steps { state: $T, left: $u % 6, advance: ", item);
        return {start + pure_closure(item, item) + " })", item, false};
    }
    const Type type = any_int();
    const Code range =
        fill(random_.pick({"(0#T..4)", "(1#T..=3)", "(0#T..$T % 6)", "(($T & 3)..5)", "(($T & 3)..=($T & 3) + 1)",
                           "(#T::MAX - ($T & 3)..=#T::MAX)", "(#T::MIN..#T::MIN + ($T & 3))"}),
             type);
    const char* order = random_.pick({"", "", "", ".rev()", ".step_by(2)", ".rev().step_by(3)"});
    return {range + order, type, false};
}

Writer::Iterator Writer::iterator() {
    Iterator items = iterator_source();
    for (uint32_t count = random_.between(1, 3); count > 0; --count) adapt(items);
    return items;
}

void Writer::adapt(Iterator& items) {
    const Type item = items.item;
    const auto selecting = [&](Code code) {
        items.is_reversible = false;
        return code;
    };
    const uint32_t can_pair = item->scalar_count < 8 ? 1 : 0;
    items.text += one_of({
        {4, [&] { return format(".map({})", pure_closure(item, items.item = any_type())); }},
        {3,
         [&] {
             const char* method = random_.pick({"filter", "filter", "take_while", "skip_while"});
             return selecting(format(".{}({})", method, pure_closure(item, bool_type(), true)));
         }},
        {1,
         [&] {
             const char* method = random_.pick({"filter_map", "map_while"});
             return selecting(format(".{}({})", method, pure_closure(item, option_of(items.item = any_type()))));
         }},
        {3,
         [&] {
             return fill(
                 random_.pick({".take(($u % 5) as usize)", ".skip(($u % 3) as usize)", ".step_by(2)", ".skip(1)"}));
         }},
        {items.is_reversible ? 3U : 0U, [&] { return ".rev()"; }},
        {2 * can_pair,
         [&] {
             items.item = tuple_of(u32_type(), item);
             return ".enumerate().map(|(index, item)| (index as u32, item))";
         }},
        {2 * can_pair,
         [&] {
             const Iterator other = iterator_source();
             items.item = tuple_of(item, other.item);
             items.is_reversible &= other.is_reversible;
             return format(".zip({})", other.text);
         }},
        {1,
         [&] {
             return selecting(fill(random_.pick({".chain([$T, $T]).take(5)", ".flat_map(|item| [item, item]).take(5)",
                                                 ".scan($T, |last, item| Some(std::mem::replace(last, item)))"}),
                                   item));
         }},
    });
}

Code Writer::consume(const Type& result) {
    if (!repeat(kMaxLength)) return {};
    const Iterator items = iterator();
    const auto mapped = [&] {
        return items.item->name == result->name ? "" : format(".map({})", pure_closure(items.item, result));
    };
    const uint32_t is_int = result->kind == Kind::Int ? 1 : 0;
    return items.text +
           one_of({
               {3,
                [&] {
                    const Code start = expression(result);
                    return format(".fold({}, {})", start, closure({result, items.item}, result));
                }},
               {2,
                [&] {
                    const Code code = mapped();
                    const char* method =
                        random_.pick({"last()", "next()", "nth(2)", "max_by_key(|item| item.digest() % 3)",
                                      "min_by_key(|item| item.digest() % 3)", "reduce(Value::blend)"});
                    return code + fill(format(".{}.unwrap_or($T)", method), result);
                }},
               {4 * is_int,
                [&] {
                    const Code code = mapped();
                    return code + fill(random_.pick({".sum::<#T>()", ".product::<#T>()", ".max().unwrap_or(1)",
                                                     ".min().unwrap_or(1)"}),
                                       result);
                }},
               {is_int, [&] { return fill(".map(|_| 1#T).count().min(9).try_into().unwrap_or(0#T)", result); }},
               {is_int,
                [&] {
                    return format(".position({}).map_or(9, |at| at as {})", closure({items.item}, bool_type()),
                                  result->name);
                }},
               {result->kind == Kind::Bool ? 9U : 0U,
                [&] {
                    const char* method = random_.pick({"any", "all"});
                    return format(".{}({})", method, closure({items.item}, result));
                }},
           });
}

}  // namespace umber::fuzz
