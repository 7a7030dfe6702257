// The patterns that take a value apart: tuples, structs, variants, arrays and slices.
#include <algorithm>

#include "frontend/sema/body/checker.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

/// `..` or `name @ ..`
bool is_rest(const ast::Pattern& pattern) {
    const auto* binding = pattern.try_as<ast::BindingPattern>();
    const ast::Pattern* inner = binding != nullptr && binding->subpattern != nullptr ? binding->subpattern : &pattern;
    return inner->kind == ast::PatternKind::Rest;
}

/// The position of the first rest, or the count.
size_t rest_position(List<const ast::Pattern*> elements) {
    const auto rest =
        std::find_if(elements.begin(), elements.end(), [](const ast::Pattern* element) { return is_rest(*element); });
    return static_cast<size_t>(rest - elements.begin());
}

}  // namespace

/// A tuple, or a tuple struct or variant.
Pattern* BodyChecker::check_tuple_pattern(const ast::Pattern& syntax, Ty type, BindingMode mode, Bindings& bindings) {
    const auto* with_path = syntax.try_as<ast::TupleStructPattern>();
    const List<const ast::Pattern*> elements =
        with_path != nullptr ? with_path->elements : syntax.as<ast::TuplePattern>().elements;
    const size_t rest = rest_position(elements);
    const bool has_rest = rest < elements.size() && elements[rest]->kind == ast::PatternKind::Rest;
    const size_t given = elements.size() - (has_rest ? 1 : 0);
    Def* variant = nullptr;
    Tys fields;
    bool is_valid = !type->is(TyKind::Error);
    if (with_path != nullptr) {
        const Ty constructor = resolve_value(with_path->path);
        variant = constructor->def;
        is_valid = constructor->is(TyKind::Function) && !variant->is(DefKind::Function) &&
                   variant->field_syntax->style == ast::Fields::Style::Tuple;
        if (!is_valid && !constructor->is(TyKind::Error)) {
            program_.error(kWrongKind, with_path->path.span, "expected a tuple struct or variant, found {} `{}`",
                           describe_kind(*variant), program_.text(variant->name));
        }
        is_valid = is_valid && expect_pattern_type(syntax.span, constructed_type(constructor), type);
        for (const Ty field : is_valid ? params_of(program_, variant) : List<Ty>())
            fields.push_back(solver_.instantiate(field, constructor->args, syntax.span));
    } else if (type->is(TyKind::Tuple)) {
        fields.append(type->args);
    } else if (has_rest && solver_.is_unknown(type)) {
        is_valid = !known_type(type, syntax.span)->is(TyKind::Error);
    } else {
        while (fields.size() < given) fields.push_back(solver_.fresh());
        is_valid &= expect_pattern_type(syntax.span, types_.tuple(fields), type);
    }
    if (is_valid && (has_rest ? given > fields.size() : given != fields.size())) {
        program_.error(kPatternArity, syntax.span, "this pattern has {}, but `{}` has {}", counted(given, "field"),
                       variant != nullptr ? std::string(program_.text(variant->name)) : name_of(type), fields.size());
        is_valid = false;
    }

    SmallVector<Pattern*> parts;
    for (size_t i = 0; i < elements.size(); ++i) {
        if (!has_rest || i != rest) {
            parts.push_back(
                check_pattern(*elements[i], is_valid ? fields[parts.size()] : types_.error, mode, bindings));
            continue;
        }
        while (is_valid && parts.size() < fields.size() - given + rest)
            parts.push_back(pattern_node(PatternKind::Wildcard, elements[i]->span, fields[parts.size()]));
    }
    Pattern* pattern = pattern_node(is_valid ? PatternKind::Fields : PatternKind::Wildcard, syntax.span,
                                    is_valid ? type : types_.error, parts);
    pattern->variant = variant;
    return pattern;
}

Pattern* BodyChecker::check_struct_pattern(const ast::StructPattern& syntax, Ty type, BindingMode mode,
                                           Bindings& bindings) {
    const Ty constructor = resolve_constructor(syntax.path);
    bool is_valid =
        !constructor->is(TyKind::Error) && expect_pattern_type(syntax.span, constructed_type(constructor), type);
    const bool has_fields = is_valid;
    Def* variant = constructor->def;
    const List<FieldDef> fields = has_fields ? fields_of(program_, variant) : List<FieldDef>();
    const auto type_of_field = [&](const FieldDef& field) {
        return solver_.instantiate(field.type, constructor->args, syntax.span);
    };
    SmallVector<Pattern*> parts(fields.size(), nullptr);
    for (const ast::FieldPattern& given : syntax.fields) {
        if (!is_enabled(program_, scope_, given.attributes)) continue;
        const FieldDef* field = has_fields ? field_named(program_, variant, given.name.name) : nullptr;
        Pattern* part =
            check_pattern(*given.pattern, field != nullptr ? type_of_field(*field) : types_.error, mode, bindings);
        if (field == nullptr) {
            if (has_fields) report_unknown_field(kUnknownPatternField, type, variant, given.name);
            is_valid = false;
        } else if (std::exchange(parts[static_cast<size_t>(field - fields.data())], part) != nullptr) {
            program_.error(kFieldGivenTwice, given.name.span, "the field `{}` is given twice",
                           program_.text(field->name));
        } else {
            check_field_privacy(*field, constructed_type(constructor)->def, given.name.span);
        }
    }
    std::vector<std::string> missing;
    for (size_t i = 0; i < fields.size(); ++i) {
        if (parts[i] != nullptr) continue;
        if (!syntax.has_rest) missing.emplace_back(program_.text(fields[i].name));
        parts[i] = pattern_node(PatternKind::Wildcard, syntax.span, type_of_field(fields[i]));
    }
    if (is_valid && !missing.empty()) {
        program_.error(kMissingPatternField, syntax.span, "this pattern does not mention {}", quoted_list(missing))
            .help("end it with `..` to ignore the other fields");
    }
    Pattern* pattern = pattern_node(is_valid ? PatternKind::Fields : PatternKind::Wildcard, syntax.span,
                                    is_valid ? type : types_.error, parts);
    pattern->variant = variant;
    return pattern;
}

Pattern* BodyChecker::check_slice_pattern(const ast::SlicePattern& syntax, Ty type, BindingMode mode,
                                          Bindings& bindings) {
    const size_t rest = rest_position(syntax.elements);
    const bool has_rest = rest < syntax.elements.size();
    const Ty given = types_.value(size32(syntax.elements) - (has_rest ? 1 : 0));
    if (!has_rest && solver_.is_unknown(type)) solver_.unify(type, types_.array(solver_.fresh(), given));
    type = known_type(type, syntax.span);
    if (!type->is_sequence() && !type->is(TyKind::Error)) {
        program_.error(kMismatchedTypes, syntax.span, "expected `{}`, but this pattern is for an array or slice",
                       name_of(type));
        type = types_.error;
    }
    Ty middle = type;
    if (type->is(TyKind::Array)) {
        const Ty length = type->args[1];
        middle = types_.array(type->element(), types_.arithmetic(ast::BinaryOp::Subtract, length, given));
        if (has_rest ? !length->is(TyKind::Value) || length->value < given->value : !solver_.unify(length, given)) {
            program_.error(kPatternArity, syntax.span, "this pattern needs {}{}, but the array has {}",
                           has_rest ? "at least " : "", counted(given->bits(), "element"), name_of(length));
            type = middle = types_.error;
        }
    }
    SmallVector<Pattern*> parts;
    for (const ast::Pattern* element : syntax.elements) {
        if (parts.size() != rest) {
            parts.push_back(check_pattern(*element, type->is_sequence() ? type->element() : type, mode, bindings));
        } else if (const auto* binding = element->try_as<ast::BindingPattern>()) {
            // Part of an array can only be changed in place as a slice.
            const bool is_changed = binding->is_ref ? binding->is_mutable : mode == BindingMode::MutableView;
            if (is_changed && middle->is(TyKind::Array)) middle = types_.slice(middle->element());
            ast::BindingPattern name_alone = *binding;
            name_alone.subpattern = nullptr;
            parts.push_back(check_binding(name_alone, middle, mode, bindings));
        } else {
            parts.push_back(pattern_node(PatternKind::Wildcard, element->span, middle));
        }
    }
    Pattern* pattern = pattern_node(PatternKind::Sequence, syntax.span, type, parts);
    pattern->prefix = static_cast<uint32_t>(rest);
    pattern->has_rest = has_rest;
    return pattern;
}

}  // namespace umber::sema
