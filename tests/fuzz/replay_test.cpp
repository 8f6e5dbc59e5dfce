// SPDX-License-Identifier: Apache-2.0
// Keeps the fuzz targets working between runs of libFuzzer.
#include <gtest/gtest.h>

#include <random>

#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

std::string damaged(std::string text, std::mt19937& random) {
  const std::size_t from = random() % text.size();
  const std::size_t length = random() % 12;
  const std::string other = text.substr(random() % text.size(), random() % 12);
  return text.replace(from, length, other);
}

class Fuzzed : public testing::TestWithParam<Target> {};

TEST_P(Fuzzed, TakesItsSeedsAndTakesOrRefusesDamagedOnes) {
  std::mt19937 random(testing::UnitTest::GetInstance()->random_seed());
  const Strings seeds = GetParam().seeds();
  ASSERT_FALSE(seeds.empty());
  for (const auto& seed : seeds) {
    EXPECT_NO_THROW(GetParam().check(seed)) << seed;
    for (int round = 0; round < 20; ++round) {
      const std::string input = damaged(seed, random);
      EXPECT_NO_THROW(accepts([&] { GetParam().check(input); })) << input;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Fuzzed, testing::Values(ASSAY_FUZZ_TARGETS));

}  // namespace
}  // namespace assay::fuzz
