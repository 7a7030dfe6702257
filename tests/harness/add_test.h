// Tests that are made at run time, one for each file or example.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "tests/harness/case_files.h"

namespace umber::harness {

class FunctionTest : public testing::Test {
public:
    explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
    void TestBody() override { body_(); }

private:
    std::function<void()> body_;
};

inline void add_test(const TestName& name, const std::string& path, const std::function<void()>& body) {
    testing::RegisterTest(name.suite.c_str(), name.name.c_str(), nullptr, nullptr, path.c_str(), 1,
                          [body]() -> testing::Test* { return new FunctionTest(body); });
}

}  // namespace umber::harness
