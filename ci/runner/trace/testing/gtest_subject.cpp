// SPDX-License-Identifier: Apache-2.0
// A GoogleTest program with death tests, tests that end badly, and very many that do nothing.

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace subject {

void expected_death() {
  std::abort();
}

void real_crash() {
  std::abort();
}

TEST(ADeathTest, Dies) {
  EXPECT_DEATH(expected_death(), "");
}

TEST(Then, Fails) {
  FAIL();
}

TEST(Then, Exits) {
  std::exit(0);
}

TEST(Then, Aborts) {
  real_crash();
}

class Trivial : public testing::Test {
  void TestBody() override {}
};

}  // namespace subject

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (int number = 0; number < 10'000; ++number) {
    testing::RegisterTest("Many", std::to_string(number).c_str(), nullptr, nullptr, __FILE__,
                          __LINE__, []() -> testing::Test* { return new subject::Trivial; });
  }
  return RUN_ALL_TESTS();
}
