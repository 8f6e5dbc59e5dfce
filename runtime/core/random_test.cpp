// SPDX-License-Identifier: Apache-2.0
#include "oprt/random.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

// A seed in an old bug report must still mean the same numbers.
TEST(Random, GivesTheSplitMix64Sequence) {
  Random random(0);
  EXPECT_EQ(random.bits(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random.bits(), 0x6e789e6aa1b965f4U);
}

TEST(Random, IntegersReachBothEndsAndNoFurther) {
  Random random(test_seed());
  std::set<std::int64_t> seen;
  for (int i = 0; i < 500; ++i) seen.insert(random.integer(-2, 1));
  EXPECT_EQ(seen, (std::set<std::int64_t>{-2, -1, 0, 1}));
  EXPECT_NE(random.integer(INT64_MIN, INT64_MAX), random.integer(INT64_MIN, INT64_MAX));
}

TEST(Random, UniformFillsItsRange) {
  const auto values = Random(test_seed()).uniform({10'000}, 2, 4).to_vector();
  EXPECT_NEAR(std::ranges::min(values), 2.01, 0.0101);
  EXPECT_NEAR(std::ranges::max(values), 3.99, 0.0101);
  EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / 10'000, 3, 0.05);
}

TEST(Random, RefusesAnEmptyRange) {
  EXPECT_TRUE(fails_with([] { Random(0).integer(2, 1); }, {"from 2 to 1"}));
  EXPECT_TRUE(fails_with([] { Random(0).uniform({1}, 2, 1); }, {"uniform", "from 2 to 1"}));
}

}  // namespace
}  // namespace oprt::test
