// Whether patterns cover every value of their type, and if not, a value that they miss.
#pragma once

#include "frontend/sema/solver.h"
#include "frontend/sema/tree.h"

namespace umber::sema {

void check_exhaustive(Solver& solver, const Expr& match);
/// `place` is what the pattern stands in, such as "`let`".
void check_irrefutable(Solver& solver, const Pattern& pattern, std::string_view place);

/// Whether a pattern plainly matches everything. It may say no to one that does, such as `true | false`.
bool is_irrefutable(const Pattern& pattern);

/// All the values of an integer type or `bool`; nothing for any other.
std::optional<Interval> whole_interval(Ty type);

/// Maps a value to its place in an `Interval`, and back.
inline uint64_t interval_key(Ty type, int64_t value) {
    return static_cast<uint64_t>(value) ^ (type->is(TyKind::Signed) ? uint64_t{1} << 63 : 0);
}
inline int64_t interval_value(Ty type, uint64_t key) {
    return static_cast<int64_t>(interval_key(type, static_cast<int64_t>(key)));
}

}  // namespace umber::sema
