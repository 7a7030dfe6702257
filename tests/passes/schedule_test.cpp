#include "passes/schedule.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/passes/named_passes.h"

namespace umber::passes::test {
namespace {

using namespace ir;

/// Adds its letter to the function's name, and claims a change the first `kChanges` times.
template <char kLetter, int kChanges>
bool sign(Subject& subject) {
    const std::string letters(subject.module.names.text(subject.function.name));
    subject.function.name = subject.module.names.intern(letters + kLetter);
    return std::ranges::count(letters, kLetter) < kChanges;
}

/// The letters of the passes that are entered, for a function `_` that only stores.
std::string order_of(std::initializer_list<FunctionPass> passes, uint8_t changes = kAnyChange) {
    Module module = parse_module("schedule.uir", "uir 1\nglobal @out: u32 storage\nfn @_() {\nstore @out, 1u32\n}\n");
    const Effects effects(module);
    const PipelineOptions options;
    Subject subject{module, FunctionId(0), module.functions[FunctionId(0)], effects, Speculate::All, options};
    run_until_settled({passes.begin(), passes.size()}, subject, changes);
    return std::string(module.names.text(subject.function.name).substr(1));
}

TEST(Schedule, EntersOnlyPassesThatCanHaveWork) {
    EXPECT_EQ(order_of({{"a", sign<'a', 0>}, {"b", sign<'b', 1>}, {"c", sign<'c', 0>}}), "abcab");
    EXPECT_EQ(order_of({{"a", sign<'a', 0>, {Op::Loop}}, {"b", sign<'b', 0>, {Op::Loop, Op::Store}}}), "b");
    const FunctionPass sweeps{.name = "a", .run = sign<'a', 0>, .waits_for = kUnusedCode};
    const FunctionPass shrinks{.name = "b", .run = sign<'b', 1>, .causes = kLessCode};
    EXPECT_EQ(order_of({sweeps, shrinks}), "abb");
    EXPECT_EQ(order_of({sweeps, shrinks}, kNewValues), "bb");
    EXPECT_EQ(order_of({sweeps, shrinks}, 0), "");
}

TEST(Schedule, APatientPassWaitsForTheOthers) {
    EXPECT_EQ(order_of({{.name = "a", .run = sign<'a', 1>, .is_patient = true}, {"b", sign<'b', 1>}}), "bbaba");
}

TEST(Schedule, StopsPassesThatNeverSettle) { EXPECT_EQ(order_of({{"a", sign<'a', 1000>}}), std::string(16, 'a')); }

}  // namespace
}  // namespace umber::passes::test
