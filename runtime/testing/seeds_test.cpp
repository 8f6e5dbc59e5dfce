// SPDX-License-Identifier: Apache-2.0
#include "testing/seeds.h"

#include <set>

#include "testing/assertions.h"
#include "testing/fake_environment.h"

namespace oprt::test {
namespace {

Seeds with(const std::map<std::string, std::string>& variables) {
  return read_seeds(environment_of(variables));
}

TEST(Seeds, DependOnTheModuleSeedTheNameAndTheRoundAlone) {
  const Seeds seeds{.module = 1};
  const std::set distinct{seeds.for_test("A.b", 0), seeds.for_test("A.c", 0),
                          seeds.for_test("A.b", 1), Seeds{.module = 2}.for_test("A.b", 0)};
  EXPECT_EQ(distinct.size(), 4U);
  EXPECT_EQ((Seeds{.module = 1, .rounds = 9}).for_test("A.b", 0), seeds.for_test("A.b", 0));
}

TEST(Seeds, AForcedSeedServesEveryTestAndRound) {
  const Seeds seeds = with({{"OPRT_TEST_SEED", "0"}});
  EXPECT_EQ(seeds.for_test("A.b", 0), 0U);
  EXPECT_EQ(seeds.for_test("C.d", 3), 0U);
}

TEST(Seeds, AreDrawnAfreshWithoutAModuleSeed) {
  const std::set drawn{with({}).module, with({}).module, with({}).module};
  EXPECT_GT(drawn.size(), 1U);
}

TEST(Seeds, TakeTheMxnetSpellings) {
  const Seeds seeds = with(
      {{"MXNET_MODULE_SEED", "4294967296"}, {"MXNET_TEST_SEED", "5"}, {"MXNET_TEST_COUNT", "3"}});
  EXPECT_EQ(seeds.module, 4'294'967'296U);
  EXPECT_EQ(seeds.forced, 5U);
  EXPECT_EQ(seeds.rounds, 3);
}

TEST(Seeds, ArePrintedAsAssignments) {
  testing::internal::CaptureStdout();
  const auto seed = Seeds{.module = 12, .forced = 34, .rounds = 2}.announce("A.b", 1);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "[   SEED   ] OPRT_MODULE_SEED=12 OPRT_TEST_SEED=34 (round 2 of 2)\n");
  EXPECT_EQ(seed, 34U);
}

TEST(Seeds, RefuseWhatIsNotAWholeNumber) {
  for (const char* value : {"-1", "1.5", "12x", " 1", "18446744073709551616"}) {
    EXPECT_TRUE(fails_with([&] { with({{"OPRT_MODULE_SEED", value}}); },
                           {"OPRT_MODULE_SEED", value, "whole number"}));
  }
  EXPECT_TRUE(fails_with([] { with({{"OPRT_TEST_COUNT", "0"}}); }, {"OPRT_TEST_COUNT", "from 1"}));
}

}  // namespace
}  // namespace oprt::test
