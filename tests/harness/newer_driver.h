#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

namespace umber::harness {

/// The fixture of tests that need more than Debian's lavapipe has. CTest runs those whose suite's name starts with
/// `NewerDriver` apart from the others, through `tools/with_newer_driver.sh`.
template <class Fixture>
class OnNewerDriver : public Fixture {
protected:
    void SetUp() override {
        if (std::getenv("UMBER_ON_NEWER_DRIVER") == nullptr) {
            GTEST_SKIP() << "this needs a newer Vulkan driver: run the program through tools/with_newer_driver.sh";
        }
    }
};

using NewerDriver = OnNewerDriver<testing::Test>;

}  // namespace umber::harness
