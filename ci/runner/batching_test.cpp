// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/batching.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace assay::ci {
namespace {

Strings suites_of(const std::vector<int>& sizes, std::size_t name_length = 1) {
  Strings tests;
  for (const int size : sizes) {
    const std::string suite = std::string(name_length, 'S') + std::to_string(tests.size()) + ".";
    for (int i = 0; i < size; ++i) tests.push_back(suite + std::to_string(i));
  }
  return tests;
}

RC_GTEST_PROP(Batching, KeepsEveryTestOnceInOrderAndBoundsTheFilter, ()) {
  const Strings tests = suites_of(*rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 100)),
                                  *rc::gen::inRange<std::size_t>(1, 600));
  Strings joined;
  for (const auto& batch : cut_into_batches(tests)) {
    RC_ASSERT(!batch.empty());
    RC_ASSERT(join(batch, ":").size() <= 140'000U);
    joined.insert(joined.end(), batch.begin(), batch.end());
  }
  RC_ASSERT(joined == tests);
}

TEST(Batching, CutsBetweenSuitesWhereItCanAndInsideAHugeOne) {
  EXPECT_EQ(cut_into_batches(suites_of({5, 5, 5})).size(), 1U);
  EXPECT_EQ(cut_into_batches(suites_of({40, 40})).at(0).size(), 40U);
  EXPECT_EQ(cut_into_batches(suites_of({20'000})).size(), 4U);
}

TEST(SplitSlowBatches, SharesOutSlowTestsAndLeavesQuickOnesTogether) {
  const std::vector<Strings> batches = {{"a", "b", "slow1", "c", "slow2", "slow3"}, {"d", "e"}};
  const auto time_of = [](const std::string& test) {
    return Duration(std::chrono::seconds(test.starts_with("slow") ? 5 : 0));
  };

  EXPECT_EQ(split_slow_batches(batches, 1, time_of), batches);
  EXPECT_EQ(split_slow_batches(batches, 2, time_of),
            (std::vector<Strings>{{"a", "b", "slow1", "c"}, {"slow2"}, {"slow3"}, {"d", "e"}}));
}

}  // namespace
}  // namespace assay::ci
