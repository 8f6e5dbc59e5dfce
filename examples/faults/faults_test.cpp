// SPDX-License-Identifier: Apache-2.0
#include "faults.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>

namespace faults {
namespace {

/// Prints the test's seed before it is used, which is all that assay needs to give it back later.
std::mt19937 seeded_generator() {
  const char* test_seed = std::getenv("FAULTS_TEST_SEED");
  const char* module_seed = std::getenv("FAULTS_MODULE_SEED");
  std::mt19937 module(module_seed ? std::stoull(module_seed) : std::random_device()());
  const auto seed = test_seed ? std::stoull(test_seed) : module();
  std::cout << "FAULTS_TEST_SEED=" << seed << '\n' << std::flush;
  return std::mt19937(seed);
}

TEST(Midpoint, OfSmallNumbers) {
  EXPECT_EQ(midpoint(2, 8), 5U);
}

// Fails for about half of all seeds.
TEST(Midpoint, LiesBetweenRandomNumbers) {
  std::mt19937 generator = seeded_generator();
  const auto a = static_cast<std::uint32_t>(generator());
  const auto b = static_cast<std::uint32_t>(generator());
  EXPECT_GE(midpoint(a, b), std::min(a, b));
}

// Crashes on a worker thread, with USE_PREFETCH only.
TEST(Records, AreSummed) {
  const Record last{2, nullptr};
  EXPECT_EQ(sum_records({1, &last}), 3);
}

// Hangs.
TEST(Transfer, ToTheSameAccountChangesNothing) {
  Account account;
  transfer(account, account, 5);
  EXPECT_EQ(account.balance, 0);
}

TEST(Transfer, MovesTheAmount) {
  Account from;
  Account to;
  transfer(from, to, 5);
  EXPECT_EQ(to.balance, 5);
}

}  // namespace
}  // namespace faults
