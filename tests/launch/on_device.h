#pragma once

#include <gmock/gmock.h>

#include <umber/launch.hpp>

namespace launch_test {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<uint32_t>;

/// A test that leaves no failure on the device, and nothing for the validation layer to say.
class OnDevice : public testing::Test {
protected:
    static const umber::launch::Device& device() {
        static const umber::launch::Device shared(UMBER_DEVICE_VALIDATE);
        return shared;
    }

    void SetUp() override { ASSERT_NE(device().name(), "") << device().error(); }
    void TearDown() override {
        EXPECT_EQ(device().error(), "");
        EXPECT_EQ(device().take_validation_log(), "");
        device().clear_error();
    }

    static umber::Options checked() { return umber::Options().flag(UMBER_FLAG_VERIFY).flag(UMBER_FLAG_VALIDATE); }
    static umber::Result compile(std::string_view source, const umber::Options& options = checked()) {
        return umber::Compiler().compile_text("a.umb", source, options);
    }

    /// For the first failure since the last.
    static void expect_refusal(const std::string& words, UmberStatus status = UMBER_ERROR_INVALID_ARGUMENT) {
        EXPECT_EQ(device().status(), status) << words;
        EXPECT_THAT(device().error(), HasSubstr(words));
        device().clear_error();
    }
};

}  // namespace launch_test
