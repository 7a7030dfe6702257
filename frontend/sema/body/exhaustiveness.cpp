// The patterns form a matrix with a row for each arm. The first column's type is split into its constructors, and each
// is searched with the rows that can match it, its fields becoming columns. A constructor that no row can match, or a
// search that ends with no row left, is a value that the patterns miss.
#include "frontend/sema/body/exhaustiveness.h"

#include <algorithm>
#include <bit>

#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"

namespace umber::sema {
namespace {

/// The columns from last to first, so that the first is the cheap end. Null matches anything.
using Row = std::vector<const Pattern*>;
using Rows = std::vector<Row>;
/// A missed value for each column, in the same order.
using Witness = std::optional<std::vector<std::string>>;

class WitnessSearch {
public:
    explicit WitnessSearch(Solver& solver) : solver_(solver), program_(solver.program()) {}

    Witness missed(const Rows& rows, std::vector<Ty> types) {
        if (rows.empty()) return std::vector<std::string>(types.size(), "_");
        for (const Row& row : rows) {
            spend(row.size() + 1);
            if (std::all_of(row.begin(), row.end(),
                            [](const Pattern* cell) { return cell == nullptr || is_irrefutable(*cell); }))
                return {};
        }
        const Ty type = types.back();
        types.pop_back();
        Rows flat;
        for (const Row& row : rows) flatten(row, flat);

        const bool is_examined =
            std::any_of(flat.begin(), flat.end(), [](const Row& row) { return row.back() != nullptr; });
        is_at_top_ &= type->is(TyKind::View) || type->is(TyKind::Adt);
        if (is_examined && type->is(TyKind::View)) return by_fields(flat, types, {type->target()}, "&", "", every);
        if (is_examined && type->is(TyKind::Tuple))
            return by_fields(flat, types, {type->args.begin(), type->args.end()}, "(", ")", every);
        if (is_examined && type->is(TyKind::Adt)) return by_variant(flat, types, type);
        if (is_examined && type->is_sequence()) return by_length(flat, types, type);
        if (const auto whole = is_examined ? whole_interval(type) : std::nullopt)
            return by_interval(flat, types, type, *whole);
        return by_fields(flat, types, {}, "_", "", [](const Pattern&) { return false; });
    }

    const std::vector<std::string>& missed_variants() const { return missed_variants_; }

    bool is_inhabited(Ty type, uint32_t depth = 0) {
        if (type->is(TyKind::Never)) return false;
        constexpr uint32_t kDeepest = 4;
        if (!type->is(TyKind::Adt) || depth == kDeepest) return true;
        const SmallVector<Def*> variants = variants_of(program_, type->def);
        return std::any_of(variants.begin(), variants.end(),
                           [&](Def* variant) { return is_inhabited(variant, type, depth + 1); });
    }

private:
    static bool every(const Pattern& pattern) { return pattern.kind != PatternKind::Constant; }

    std::vector<Ty> field_types(Def* variant, Ty type) {
        std::vector<Ty> types;
        for (const FieldDef& field : fields_of(program_, variant))
            types.push_back(solver_.resolve(solver_.instantiate(field.type, type->args, {})));
        return types;
    }

    bool is_inhabited(Def* variant, Ty type, uint32_t depth) {
        const std::vector<Ty> types = field_types(variant, type);
        return std::all_of(types.begin(), types.end(), [&](Ty field) { return is_inhabited(field, depth); });
    }

    /// Appends the row with its first column reduced to a constructor or null, once for each alternative.
    void flatten(Row row, Rows& into) {
        const Pattern* head = row.back();
        while (head != nullptr && head->kind == PatternKind::Binding)
            head = head->parts.empty() ? nullptr : head->parts[0];
        if (head != nullptr && head->kind == PatternKind::Or) {
            for (const Pattern* alternative : head->parts) {
                row.back() = alternative;
                flatten(row, into);
            }
            return;
        }
        row.back() = head != nullptr && head->kind != PatternKind::Wildcard ? head : nullptr;
        spend(row.size());
        into.push_back(std::move(row));
    }

    static void push_fields(Row& row, const Pattern* head, size_t count) {
        const size_t suffix = head != nullptr && head->has_rest ? head->parts.size() - head->prefix - 1 : 0;
        for (size_t i = count; i-- > 0;) {
            if (head == nullptr || (head->has_rest && i >= head->prefix && i < count - suffix)) {
                row.push_back(nullptr);
            } else {
                row.push_back(head->parts[head->has_rest && i >= head->prefix ? head->parts.size() - (count - i) : i]);
            }
        }
    }

    /// Searches one constructor, with the rows whose first column is null or satisfies `matches`.
    template <class Matches>
    Witness by_fields(const Rows& rows, std::vector<Ty> types, const std::vector<Ty>& fields, std::string text,
                      std::string_view close, Matches matches, List<FieldDef> names = {}) {
        Rows narrowed;
        for (const Row& row : rows) {
            if (row.back() != nullptr && !matches(*row.back())) continue;
            push_fields(narrowed.emplace_back(row.begin(), row.end() - 1), row.back(), fields.size());
        }
        spend(rows.size());
        types.insert(types.end(), fields.rbegin(), fields.rend());
        Witness witness = missed(narrowed, std::move(types));
        if (!witness) return witness;
        std::string list;
        bool has_ignored = false;
        for (size_t i = 0; i < fields.size(); ++i, witness->pop_back()) {
            const bool is_ignored = !names.empty() && witness->back() == "_";
            has_ignored |= is_ignored;
            if (is_ignored) continue;
            list += (list.empty() ? "" : ", ") + (names.empty() ? "" : format("{}: ", program_.text(names[i].name))) +
                    witness->back();
        }
        if (has_ignored) list += list.empty() ? ".." : ", ..";
        witness->push_back(text.append(list).append(close));
        return witness;
    }

    /// The rows that can match each constructor of the first column.
    struct Groups {
        Rows common;
        std::vector<Rows> own;

        Rows rows_of(size_t constructor) const {
            Rows rows = own[constructor];
            rows.insert(rows.end(), common.begin(), common.end());
            return rows;
        }
    };

    /// `matched` gives the half-open range of constructors that a pattern matches.
    template <class Matched>
    Groups group(const Rows& rows, size_t constructors, Matched matched) {
        Groups groups{{}, std::vector<Rows>(constructors)};
        for (const Row& row : rows) {
            if (row.back() == nullptr) {
                groups.common.push_back(row);
                continue;
            }
            for (auto [at, end] = matched(*row.back()); at < std::min(end, constructors); ++at) {
                spend(row.size());
                groups.own[at].push_back(row);
            }
        }
        return groups;
    }

    void spend(size_t steps) {
        steps_ += steps;
        if (steps_ > kMaxPatternSteps)
            throw LimitExceeded{"these patterns are too intricate to check for missing cases"};
    }

    Witness by_variant(const Rows& rows, const std::vector<Ty>& types, Ty type) {
        const SmallVector<Def*> variants = variants_of(program_, type->def);
        const Groups groups = group(rows, variants.size(), [](const Pattern& head) {
            return head.variant != nullptr ? std::pair<size_t, size_t>(head.variant->index, head.variant->index + 1)
                                           : std::pair<size_t, size_t>();
        });
        // Of the matched value itself, every variant that is missed is worth naming.
        const bool is_whole = std::exchange(is_at_top_, false);
        Witness first;
        for (Def* variant : variants) {
            const bool is_plain = type->def->is_library || variant == type->def;
            const std::string name = format("{}{}{}", is_plain ? "" : program_.text(type->def->name),
                                            is_plain ? "" : "::", program_.text(variant->name));
            const auto style = static_cast<size_t>(variant->field_syntax->style);
            constexpr std::string_view kOpen[] = {"", "(", " { "}, kClose[] = {"", ")", " }"};
            const bool is_named = variant->field_syntax->style == ast::Fields::Style::Named;
            Witness witness = by_fields(groups.rows_of(variant->index), types, field_types(variant, type),
                                        name + std::string(kOpen[style]), kClose[style], every,
                                        is_named ? fields_of(program_, variant) : List<FieldDef>());
            if (!witness || !is_inhabited(variant, type, 0)) continue;
            if (!is_whole) return witness;
            missed_variants_.push_back(witness->back());
            if (!first) first = std::move(witness);
        }
        return first;
    }

    Witness by_length(const Rows& rows, const std::vector<Ty>& types, Ty type) {
        // Past the longest that any pattern looks at, all lengths behave alike.
        size_t prefix = 0, suffix = 0, longest = 0;
        for (const Row& row : rows) {
            const Pattern* head = row.back();
            if (head == nullptr || head->kind != PatternKind::Sequence) continue;
            if (head->has_rest) prefix = std::max<size_t>(prefix, head->prefix);
            if (head->has_rest) suffix = std::max(suffix, head->parts.size() - head->prefix - 1);
            if (!head->has_rest) longest = std::max(longest, head->parts.size() + 1);
        }
        longest = std::max(longest, prefix + suffix);
        const bool is_fixed = type->is(TyKind::Array) && type->args[1]->is(TyKind::Value);
        if (is_fixed) longest = std::min<size_t>(longest, type->args[1]->bits());
        for (size_t length = is_fixed ? longest : 0; length <= longest; ++length) {
            const bool is_open = length == longest && !(is_fixed && length == type->args[1]->bits());
            const auto matches = [&](const Pattern& pattern) {
                return pattern.kind == PatternKind::Sequence &&
                       (pattern.has_rest ? pattern.parts.size() <= length + 1 : pattern.parts.size() == length);
            };
            if (Witness witness = by_fields(rows, types, std::vector<Ty>(length, type->element()), "[",
                                            is_open ? length == 0 ? "..]" : ", ..]" : "]", matches)) {
                return witness;
            }
        }
        return {};
    }

    Witness by_interval(const Rows& rows, const std::vector<Ty>& types, Ty type, Interval whole) {
        std::vector<uint64_t> starts{whole.first};
        for (const Row& row : rows) {
            if (row.back() == nullptr || !row.back()->interval) continue;
            starts.push_back(std::clamp(row.back()->interval->first, whole.first, whole.last));
            if (row.back()->interval->last < whole.last)
                starts.push_back(std::max(row.back()->interval->last + 1, whole.first));
        }
        std::sort(starts.begin(), starts.end());
        starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
        const auto parts_up_to = [&](uint64_t key) {
            return static_cast<size_t>(std::upper_bound(starts.begin(), starts.end(), key) - starts.begin());
        };
        const Groups groups = group(rows, starts.size(), [&](const Pattern& head) {
            if (!head.interval) return std::pair<size_t, size_t>();
            return std::pair(head.interval->first == 0 ? 0 : parts_up_to(head.interval->first - 1),
                             parts_up_to(head.interval->last));
        });
        for (size_t i = 0; i < starts.size(); ++i) {
            const Interval part{starts[i], i + 1 < starts.size() ? starts[i + 1] - 1 : whole.last};
            const auto matches = [](const Pattern&) { return true; };
            if (Witness witness =
                    by_fields(groups.rows_of(i), types, {}, describe_interval(type, part, whole), "", matches))
                return witness;
        }
        return {};
    }

    static std::string describe_interval(Ty type, Interval part, Interval whole) {
        const auto number = [&](uint64_t key) {
            return type->is(TyKind::Signed) ? std::to_string(interval_value(type, key)) : std::to_string(key);
        };
        if (part.first == whole.first && part.last == whole.last) return "_";
        if (type->is(TyKind::Bool)) return part.first != 0 ? "true" : "false";
        if (part.first == part.last) return number(part.first);
        if (part.last == whole.last) return number(part.first) + "..";
        return (part.first == whole.first && type->is(TyKind::Signed) ? "" : number(part.first)) +
               "..=" + number(part.last);
    }

    Solver& solver_;
    Program& program_;
    size_t steps_ = 0;
    bool is_at_top_ = true;
    std::vector<std::string> missed_variants_;
};

std::vector<std::string> missed_values(Solver& solver, const Rows& rows, Ty type, Span span) {
    bool has_errors = type->has(kHasError);
    for (const Row& row : rows)
        for_each_part(*row[0], [&](const Pattern& part) { has_errors |= part.type->has(kHasError); });
    if (has_errors) return {};
    solver.program().current_span = span;
    WitnessSearch search(solver);
    const Witness witness = search.missed(rows, {type});
    if (!witness || !search.is_inhabited(type)) return {};
    return search.missed_variants().size() > 1 ? search.missed_variants() : *witness;
}

/// Marks the variants of which a pattern matches every value.
void mark_covered(const Pattern& pattern, uint64_t& variants) {
    if (pattern.kind == PatternKind::Or || pattern.kind == PatternKind::Deref) {
        for (const Pattern* part : pattern.parts) mark_covered(*part, variants);
    } else if (pattern.kind == PatternKind::Fields && pattern.variant != nullptr &&
               pattern.variant->is(DefKind::Variant) &&
               std::ranges::all_of(pattern.parts, [](const Pattern* part) { return is_irrefutable(*part); })) {
        variants |= uint64_t{1} << pattern.variant->index % 64;
    }
}

/// The usual `match`, with an arm for each variant, needs no search.
bool lists_every_variant(const Expr& match) {
    const Ty type = match[0].type->is(TyKind::View) ? match[0].type->target() : match[0].type;
    if (!type->is(TyKind::Adt) || !type->def->is(DefKind::Enum) || type->def->members.size() > 64) return false;
    uint64_t variants = 0;
    for (const Expr* arm : match.operands.subspan(1)) {
        if (arm->operands[0] == nullptr) mark_covered(*arm->pattern, variants);
    }
    return variants != 0 && static_cast<size_t>(std::popcount(variants)) == type->def->members.size();
}

std::string not_covered(const std::vector<std::string>& missed) {
    return format("{} {} not covered", quoted_list(missed), missed.size() == 1 ? "is" : "are");
}

}  // namespace

bool is_irrefutable(const Pattern& pattern) {
    const auto irrefutable = [](const Pattern* part) { return is_irrefutable(*part); };
    switch (pattern.kind) {
        case PatternKind::Constant:
        case PatternKind::Range: return false;
        case PatternKind::Or: return std::any_of(pattern.parts.begin(), pattern.parts.end(), irrefutable);
        case PatternKind::Fields:
            if (pattern.variant != nullptr && pattern.variant->is(DefKind::Variant) &&
                pattern.variant->parent->members.size() > 1)
                return false;
            break;
        case PatternKind::Sequence:
            if (pattern.type->is(TyKind::Slice) && !(pattern.has_rest && pattern.parts.size() == 1)) return false;
            break;
        default: break;
    }
    return std::all_of(pattern.parts.begin(), pattern.parts.end(), irrefutable);
}

std::optional<Interval> whole_interval(Ty type) {
    if (type->is(TyKind::Bool)) return Interval{0, 1};
    if (!type->is_integer()) return std::nullopt;
    const uint64_t all_ones = UINT64_MAX >> (64 - type->bits());
    if (type->is(TyKind::Unsigned)) return Interval{0, all_ones};
    const auto largest = static_cast<int64_t>(all_ones >> 1);
    return Interval{interval_key(type, -1 - largest), interval_key(type, largest)};
}

void check_exhaustive(Solver& solver, const Expr& match) {
    const auto arms = match.operands.subspan(1);
    const auto takes_the_rest = [](const Expr* arm) {
        return arm->operands[0] == nullptr && is_irrefutable(*arm->pattern);
    };
    if (std::ranges::any_of(arms, takes_the_rest) || lists_every_variant(match)) return;
    Rows rows;
    bool has_guards = false;
    for (const Expr* arm : arms) {
        const bool is_guarded = arm->operands[0] != nullptr;
        has_guards |= is_guarded;
        if (!is_guarded) rows.push_back({arm->pattern});
    }
    const auto missed = missed_values(solver, rows, match[0].type, match.span);
    if (missed.empty()) return;
    Program& program = solver.program();
    Diagnostic& error =
        program.error(kNotExhaustive, match[0].span, "this `match` is not exhaustive: {}", not_covered(missed));
    error.label(format("this is `{}`", describe(program, match[0].type)))
        .help(format("add an arm, `{} => ...`, or `_ => ...` for all the rest", missed[0]));
    if (has_guards) error.note("an arm with a guard does not count, since the guard may fail");
}

void check_irrefutable(Solver& solver, const Pattern& pattern, std::string_view place) {
    if (is_irrefutable(pattern)) return;
    if (const auto missed = missed_values(solver, {{&pattern}}, pattern.type, pattern.span); !missed.empty()) {
        Diagnostic& error = solver.program().error(kRefutablePattern, pattern.span, "refutable pattern in {}: {}",
                                                   place, not_covered(missed));
        if (pattern.kind == PatternKind::Constant && pattern.low->is(ExprKind::Constant)) {
            error.help("this names a constant; give the variable another name");
        } else {
            error.help("use `let ... else { ... }`, `if let` or `match`");
        }
    }
}

}  // namespace umber::sema
