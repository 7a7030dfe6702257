// Variables, the places inside them, and who may touch them.
#include <algorithm>

#include "tools/fuzz/generator/writer.h"

namespace umber::fuzz {
namespace {

/// Whether the type, or a field or element of it, fits.
bool reaches(const TypeInfo& type, const std::function<bool(const TypeInfo&)>& fits) {
    if (fits(type)) return true;
    if (type.element) return reaches(*type.element, fits);
    return type.has_fields() && std::any_of(type.variants[0].fields.begin(), type.variants[0].fields.end(),
                                            [&](const Type& field) { return reaches(*field, fits); });
}

std::string value_of(const Variable& variable) {
    return variable.is_view() ? format("(*{})", variable.name) : variable.name;
}

}  // namespace

std::string Writer::declare(const Type& type, Holding holding) {
    variables_.push_back({shared_.fresh_name("v"), type, holding});
    return variables_.back().name;
}

bool Writer::allows(size_t variable, Access access) const {
    const Holding holding = variables_[variable].holding;
    const bool is_constant = holding == Holding::Value || holding == Holding::View || holding == Holding::Closure;
    if (access == Access::Write && is_constant) return false;
    return std::none_of(loans_.begin(), loans_.end(), [&](const Use& loan) {
        return loan.variable == variable && (loan.access == Access::Write || access == Access::Write);
    });
}

std::optional<size_t> Writer::find_variable(Access access, const std::function<bool(const Variable&)>& fits) {
    std::vector<size_t> candidates;
    for (size_t index = 0; index < variables_.size(); ++index) {
        if (allows(index, access) && fits(variables_[index])) candidates.push_back(index);
    }
    if (candidates.empty()) return std::nullopt;
    // The later of two, since the newest variables have had the fewest chances.
    const size_t first = random_.pick(candidates);
    const size_t found = std::max(first, random_.pick(candidates));
    uses_.push_back({found, access});
    return found;
}

std::optional<Writer::Place> Writer::find_place(Access access, const Filter& fits) {
    const std::optional<size_t> root = find_variable(access, [&](const Variable& variable) {
        return !variable.is_closure() && !variable.is_trace && reaches(*variable.type, fits);
    });
    if (!root) return std::nullopt;
    Place place{value_of(variables_[*root]), variables_[*root].type, *root};
    // Rust does not let an index change what it indexes.
    const Scope scope(*this);
    loans_.push_back({*root, Access::Read});
    descend(place, fits);
    return place;
}

std::optional<Writer::Place> Writer::find_place(Access access, const Type& type) {
    return find_place(access, [&](const TypeInfo& candidate) { return candidate.name == type->name; });
}

void Writer::descend(Place& place, const Filter& fits) {
    const Type type = place.type;
    std::vector<size_t> ways;
    if (type->element && reaches(*type->element, fits)) ways.push_back(0);
    for (size_t index = 0; type->has_fields() && index < type->variants[0].fields.size(); ++index) {
        if (reaches(*type->variants[0].fields[index], fits)) ways.push_back(index);
    }
    if (ways.empty() || (fits(*type) && random_.percent(50))) return;

    // Fields and elements are reached through a view without `*`, too.
    const Variable root = variables_[place.root];
    if (place.text == value_of(root) && random_.percent(80)) place.text = root.name;
    place.type = type->element;
    if (type->has_fields()) {
        const size_t field = random_.pick(ways);
        place.text += "." + type->variants[0].field_name(field);
        place.type = type->variants[0].fields[field];
    } else if (type->kind == Kind::Slice) {
        const Code index = fill(has_fuel() ? "$u" : random_.pick({"0", "1", "2", "7"}));
        place.text += format("[({} % {}.len() as u32) as usize]", index, root.name);
    } else if (has_fuel() && random_.percent(55)) {
        place.text += format("[({} % {}) as usize]", fill("$u"), type->length);
    } else if (type->kind == Kind::Vector) {
        place.text += swizzle(type->length, 1, false);
    } else {
        place.text += format("[{}]", random_.below(type->length));
    }
    descend(place, fits);
}

std::optional<Writer::Place> Writer::lend_place(Access access, const Filter& fits) {
    std::optional<Place> place = find_place(access, fits);
    if (place) loans_.push_back({place->root, access});
    return place;
}

std::optional<Writer::Place> Writer::view(Access access, const Type& type) {
    if (type && type->kind == Kind::Slice) return slice(access, type->element);
    std::optional<Place> place = lend_place(access, [&](const TypeInfo& candidate) {
        return type ? candidate.name == type->name : candidate.kind != Kind::Slice;
    });
    if (place) place->text = (access == Access::Write ? "&mut " : "&") + place->text;
    return place;
}

std::optional<Writer::Place> Writer::slice(Access access, const Type& element) {
    std::optional<Place> place = lend_place(access, [&](const TypeInfo& candidate) {
        return candidate.is_sequence() && (!element || candidate.element->name == element->name);
    });
    if (!place) return std::nullopt;
    const Type whole = place->type;
    const bool is_mutable = access == Access::Write;
    Code range = "..";
    if (whole->kind == Kind::Array && random_.percent(40)) {
        const Code bound = format("({} % {}) as usize", fill("$u"), whole->length);
        range = random_.percent(50) ? bound + ".." : "..=" + bound;
    }
    place->text = format("&{}{}[{}]", is_mutable ? "mut " : "", place->text, range);
    while (random_.percent(25)) {
        const char* helper = random_.pick({"head", "tail"});
        place->text = format("{}{}({}, {})", helper, is_mutable ? "_mut" : "", place->text, fill("$u"));
    }
    place->type = slice_of(whole->element);
    return place;
}

void Writer::lend_uses_since(size_t first_use, size_t variable_count) {
    for (size_t index = first_use; index < uses_.size(); ++index) {
        if (uses_[index].variable < variable_count) loans_.push_back(uses_[index]);
    }
}

void Writer::forbid_writes() {
    for (size_t index = 0; index < variables_.size(); ++index) loans_.push_back({index, Access::Read});
}

/// Adds most variables from `first_variable` on to the trace. The others leave the optimiser something to remove.
Code Writer::trace(size_t first_variable) {
    if (first_variable == variables_.size()) return {};
    const std::optional<size_t> found = find_variable(Access::Write, [](const Variable& v) { return v.is_trace; });
    if (!found) return {};
    const std::string target = value_of(variables_[*found]);
    Code code;
    for (size_t index = first_variable; index < variables_.size(); ++index) {
        const Variable& variable = variables_[index];
        if (variable.is_trace || variable.is_closure() || !allows(index, Access::Read) || random_.percent(12)) continue;
        uses_.push_back({index, Access::Read});
        const Code digest = variable.type->kind == Kind::Slice ? format("digest_all({})", variable.name)
                                                               : format("{}.digest()", variable.name);
        code += piece(format("{0} = stir({0}, {1});\n", target, digest));
    }
    return code;
}

}  // namespace umber::fuzz
