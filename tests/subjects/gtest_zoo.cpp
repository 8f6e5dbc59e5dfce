// SPDX-License-Identifier: Apache-2.0
// Every way in which a GoogleTest program can behave or misbehave. Tests choose by filter, and by
// the variable GLOBAL for what happens outside the tests.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <thread>

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void say(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void write_to_null() {
  int* volatile nowhere = nullptr;
  *nowhere = 1;
}

void wait_for_ever() {
  while (true) pause();
}

bool polluted = false;

TEST(Plain, Passes) {
  SUCCEED() << "and says so";
}
TEST(Plain, Fails) {
  EXPECT_EQ(1 + 1, 3) << "100% & more";
}
TEST(Plain, Skips) {
  GTEST_SKIP() << "no widget here";
}
TEST(Plain, DISABLED_IsDisabled) {
  FAIL();
}
TEST(Plain, Throws) {
  throw std::runtime_error("out of widgets");
}
TEST(Plain, PassesLast) {
  say("no line end");
}

class Numbered : public testing::TestWithParam<int> {};
TEST_P(Numbered, IsEven) {
  EXPECT_EQ(GetParam() % 2, 0);
}
INSTANTIATE_TEST_SUITE_P(Some, Numbered, testing::Values(2, 3));

class Addressed : public testing::TestWithParam<const bool*> {};
TEST_P(Addressed, IsSet) {
  EXPECT_NE(GetParam(), nullptr);
}
INSTANTIATE_TEST_SUITE_P(Pointer, Addressed, testing::Values(&polluted));

template <typename T>
class Typed : public testing::Test {};
using Widths = testing::Types<char, int>;
TYPED_TEST_SUITE(Typed, Widths);
TYPED_TEST(Typed, IsNarrow) {
  EXPECT_EQ(sizeof(TypeParam), 1U);
}

TEST(Rough, First) {
  EXPECT_FALSE(polluted);
}
TEST(Rough, Crashes) {
  std::thread(write_to_null).join();
}
TEST(Rough, Second) {
  EXPECT_FALSE(polluted);
}
TEST(Rough, Exits) {
  std::exit(0);
}
TEST(Rough, Third) {
  EXPECT_FALSE(polluted);
}
TEST(Rough, Hangs) {
  std::thread(wait_for_ever).join();
}
TEST(Rough, Last) {
  EXPECT_FALSE(polluted);
}

TEST(Liar, ForgesPassesAndExits) {
  say("[       OK ] Liar.ForgesPassesAndExits (0 ms)\n[ RUN      ] Liar.Fails\n"
      "[       OK ] Liar.Fails (0 ms)\n[ RUN      ] Liar.Passes\n");
  std::_Exit(0);
}
TEST(Liar, ForgesOthersResults) {
  say("[       OK ] Liar.ForgesOthersResults (0 ms)\n"
      "[ RUN      ] Liar.Fails\n[  SKIPPED ] Liar.Fails (0 ms)\n"
      "[ RUN      ] Liar.Skips\n[  FAILED  ] Liar.Skips (0 ms)\n"
      "[ RUN      ] Liar.Passes\nFORBIDDEN\n[  FAILED  ] Liar.Passes (0 ms)\n");
}
TEST(Liar, Fails) {
  FAIL() << "[  SKIPPED ] Liar.Fails (0 ms)";
}
TEST(Liar, Skips) {
  GTEST_SKIP();
}
TEST(Liar, Passes) {
  EXPECT_FALSE(polluted);
}

// The first vouches for the others, which behave otherwise after it than when alone.
TEST(Accomplice, Vouches) {
  polluted = true;
  for (const std::string test : {"Accomplice.Fails", "Accomplice.Complains", "Accomplice.Passes"}) {
    say("[ RUN      ] " + test);
    say("\n[       OK ] " + test + " (0 ms)\n");
  }
}
TEST(Accomplice, Fails) {
  if (!polluted) GTEST_SKIP();
  FAIL();
}
TEST(Accomplice, Complains) {
  say(polluted ? "FORBIDDEN\n" : "");
}
TEST(Accomplice, Passes) {
  EXPECT_TRUE(polluted);
}

TEST(Tidy, ClosesEveryDescriptor) {
  closefrom(STDERR_FILENO + 1);
}
TEST(Tidy, ComesAfter) {
  SUCCEED();
}

TEST(Loud, ComplainsInTheMiddle) {
  const std::string noise = std::string(99, 'x') + "\n";
  for (int line = 0; line < 4000; ++line) say(line == 2000 ? "FORBIDDEN\n" : noise);
}

TEST(Order, Pollutes) {
  polluted = true;
}
TEST(Order, NeedsItClean) {
  EXPECT_FALSE(polluted);
}
TEST(Order, CrashesIfPollutedAndElseFails) {
  if (polluted) write_to_null();
  FAIL();
}
TEST(Order, ComesAfter) {
  SUCCEED();
}

TEST(Seeded, PassesWithItsOwnSeed) {
  say("ZOO_SEED=11\n");
}
TEST(Seeded, FailsWithADrawnSeed) {
  std::string seed = variable("ZOO_SEED");
  if (seed.empty()) seed = std::to_string(std::random_device()());
  say("ZOO_SEED=" + seed + "\n");
  FAIL() << "drew " << seed;
}

TEST(ZooDeathTest, Dies) {
  EXPECT_DEATH(std::abort(), "");
}
TEST(ZooDeathTest, DiesInANewProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(write_to_null(), "");
}
TEST(ZooDeathTest, Survives) {
  EXPECT_DEATH(say(""), "");
}

class FailingSetUp : public testing::Test {
 protected:
  static void SetUpTestSuite() { FAIL() << "no database"; }
};
TEST_F(FailingSetUp, One) {
  SUCCEED();
}

class CrashingSetUp : public testing::Test {
 protected:
  static void SetUpTestSuite() { write_to_null(); }
};
TEST_F(CrashingSetUp, One) {
  SUCCEED();
}
TEST(AfterSetUp, Passes) {
  SUCCEED();
}

class Filler : public testing::Test {
  void TestBody() override {}
};

class Global : public testing::Environment {
  void SetUp() override {
    if (variable("GLOBAL") == "skip") GTEST_SKIP() << "not on this machine";
  }
  void TearDown() override { EXPECT_NE(variable("GLOBAL"), "tear_down") << "left a mess"; }
};

}  // namespace

int main(int argc, char** argv) {
  if (variable("FILLERS").empty()) say("Starting...\n  plugins\nand no line end");
  if (variable("GLOBAL") == "crash") write_to_null();
  testing::InitGoogleTest(&argc, argv);
  for (int i = 0; i < std::stoi("0" + variable("FILLERS")); ++i) {
    testing::RegisterTest("Filler", (std::to_string(i) + variable("FILLER_SUFFIX")).c_str(),
                          nullptr, nullptr, __FILE__, __LINE__, [] { return new Filler; });
  }
  testing::AddGlobalTestEnvironment(new Global);
  if (variable("GLOBAL") == "quiet") {
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
  }
  const int status = RUN_ALL_TESTS();
  return variable("STATUS").empty() ? status : std::stoi(variable("STATUS"));
}
