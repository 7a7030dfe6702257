#pragma once

#include <gtest/gtest.h>

#include "tests/unit/syntax/harness.h"

namespace umber::syntax {

struct Case {
    std::string source;
    std::string tree;
    std::string codes;  ///< As `Session::codes` gives them.
    std::string words;  ///< Somewhere in the diagnostics.
};

template <class Parse>
void check_cases(std::initializer_list<Case> cases, Parse parse) {
    for (const Case& expected : cases) {
        SCOPED_TRACE(expected.source);
        Session session;
        EXPECT_EQ(parse(session, expected.source), expected.tree);
        EXPECT_EQ(session.codes(), expected.codes) << session.report();
        EXPECT_NE(session.report().find(expected.words), std::string::npos) << session.report();
    }
}

inline void check_bodies(std::initializer_list<Case> cases) {
    check_cases(cases, [](Session& session, const std::string& source) { return session.body(source); });
}

inline void check_files(std::initializer_list<Case> cases) {
    check_cases(cases, [](Session& session, const std::string& source) { return session.file(source); });
}

inline std::string repeated(std::string_view text, size_t count) {
    std::string result;
    while (count-- > 0) result += text;
    return result;
}

}  // namespace umber::syntax
