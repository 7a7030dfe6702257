// The bodies of `eq`, `partial_cmp`, `cmp` and `default` for tuples and for types that derive them.
#include "frontend/lower/function.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {

ir::Value FunctionLowerer::derived_method() {
    const Lang trait = instance_.reference->def->parent->lang;
    const Ty type = frame_.reference->args[0];
    const bool is_derivable =
        type->is(TyKind::Tuple) || (type->is(TyKind::Adt) && trait >= Lang::PartialEq && trait <= Lang::Default &&
                                    derives(program_, *type->def, trait));
    // Otherwise an impl lacks the method, which has been reported.
    if (!is_derivable) throw Abandoned();
    if (trait == Lang::Default) return derived_default(type);
    const Ty view = types_.view(type, false);
    const ir::Value left = param(view), right = param(view);
    return derived_comparison(trait, deref(view, left), deref(view, right));
}

ir::Value FunctionLowerer::derived_default(Ty type) {
    const Def* chosen = type->def;
    for (const Def* variant : chosen != nullptr ? chosen->members : std::vector<Def*>()) {
        if (sema::find_attribute(variant->attributes, sym::kDefault) != nullptr) chosen = variant;
    }
    if (chosen != nullptr && chosen->is(DefKind::Enum)) throw Abandoned();
    const Record& record = lowered(type).records[chosen != nullptr && chosen->is(DefKind::Variant) ? chosen->index : 0];
    ir::Values fields;
    for (const Ty field : record.fields) fields.push_back(call(lang_function(program_, Lang::Default, Tys{field}), {}));
    return chosen != nullptr ? construct(type, chosen, fields) : make_record(record, fields);
}

/// Compares the tags, and then the fields in order, until a pair differs.
ir::Value FunctionLowerer::derived_comparison(Lang trait, const Place& left, const Place& right) {
    const Ty ordering = type_of(program_, program_.lang(Lang::Ordering));
    const Ty result = concrete(type_of(program_, instance_.reference->def));
    constexpr uint32_t kEqual = 1, kSome = 1;
    ir::Value tie = module_.boolean(true);
    if (trait != Lang::PartialEq) tie = construct(ordering, variants_of(program_, ordering->def)[kEqual], {});
    if (trait == Lang::PartialOrd) tie = construct(result, variants_of(program_, result->def)[kSome], ir::Values{tie});

    const ir::Label decided = registers_.begin_block();
    const auto break_unless_tied = [&](ir::Value is_tie, ir::Value answer) {
        registers_.begin_if(is_tie);
        registers_.begin_else();
        yield(decided, answer);
        registers_.end();
    };
    const auto has_tag = [&](const Place& value, uint32_t tag) {
        return builder_.binary(ir::Op::Equal, tag_of(value), module_.u32(tag));
    };
    const auto compare_pair = [&](const Place& a, const Place& b) {
        if (trait == Lang::PartialEq)
            return break_unless_tied(compare(ast::BinaryOp::Equal, a, b), module_.boolean(false));
        const Ty method = lang_function(program_, trait, Tys(trait == Lang::Ord ? 1 : 2, a.type));
        Place answer{result, call(method, ir::Values{view_of(a, false), view_of(b, false)})};
        const ir::Value whole = answer.value;
        if (trait == Lang::PartialOrd) {
            break_unless_tied(has_tag(answer, kSome), whole);
            answer = field(answer, lowered(result).records[kSome], 0);
        }
        break_unless_tied(has_tag(answer, lowered(ordering).records[kEqual].tag), whole);
    };

    const bool is_enum = left.type->is(TyKind::Adt) && left.type->def->is(DefKind::Enum) && left.value;
    if (is_enum) {
        const Ty wide = discriminant_type(program_, left.type->def);
        compare_pair({wide, cast(types_.u32, wide, tag_of(left))}, {wide, cast(types_.u32, wide, tag_of(right))});
    }
    for (const Record& record : lowered(left.type).records) {
        if (record.fields.empty()) continue;
        if (is_enum) registers_.begin_if(has_tag(left, record.tag));
        for (size_t i = 0; i < record.fields.size(); ++i) {
            const Place first = field(left, record, i);
            compare_pair(first, field(right, record, i));
        }
        if (is_enum) registers_.end();
    }
    yield(decided, tie);
    return end_construct();
}

}  // namespace umber::lower
