// SPDX-License-Identifier: Apache-2.0
#include "testing/suite.h"

#include <algorithm>
#include <climits>
#include <cstdio>

#include "core/text.h"
#include "dispatch/backends.h"
#include "oprt/error.h"
#include "testing/example_tests.h"
#include "testing/seeds.h"

namespace oprt::test {
namespace {

// GoogleTest makes the fixtures, so there is no passing these to them.
std::optional<Backend> suite_backend;
std::uint64_t running_seed = 0;

class SeedListener final : public testing::EmptyTestEventListener {
 public:
  explicit SeedListener(const Seeds& seeds) : seeds_(seeds) {}

  void OnTestIterationStart(const testing::UnitTest& /*tests*/, int iteration) override {
    round_ = iteration % seeds_.rounds;
  }

  void OnTestStart(const testing::TestInfo& test) override {
    running_seed = seeds_.announce(concat(test.test_suite_name(), ".", test.name()), round_);
  }

 private:
  Seeds seeds_;
  int round_ = 0;
};

void fail_if_it_throws(const auto& check) {
  try {
    check();
  } catch (const Error& error) {
    // A test that has failed may have stopped early, and has a better message already.
    if (!testing::Test::HasFailure()) ADD_FAILURE() << error.what();
  }
}

}  // namespace

int run_suite(int argc, char** argv, std::optional<Backend> checked_backend) {
  Seeds seeds;
  try {
    seeds = read_seeds();
    current_dispatch();  // Reads the library's own settings.
  } catch (const Error& error) {
    std::fprintf(stderr, "%s: error: %s\n", argv[0], error.message().c_str());
    return 2;
  }
  suite_backend = checked_backend;
  register_example_tests(checked_backend.has_value());
  testing::InitGoogleTest(&argc, argv);
  const std::int64_t iterations = std::int64_t{GTEST_FLAG_GET(repeat)} * seeds.rounds;
  GTEST_FLAG_SET(repeat, static_cast<int>(std::clamp<std::int64_t>(iterations, -1, INT_MAX)));
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // The engine's threads do not survive a fork.
  testing::UnitTest::GetInstance()->listeners().Append(new SeedListener(seeds));
  return RUN_ALL_TESTS();
}

std::uint64_t test_seed() {
  return running_seed;
}

void BackendTest::SetUp() {
  if (!suite_backend) return;
  if (!is_available(*suite_backend)) GTEST_SKIP() << why_unavailable(*suite_backend);
  scope_.emplace(Dispatch{.kernels = find_kernels(*suite_backend), .debug_check = true});
}

void BackendTest::TearDown() {
  fail_if_it_throws(wait_all);
}

void OperatorTest::SetUp() {
  BackendTest::SetUp();
  if (!IsSkipped()) guard_.emplace();
}

void OperatorTest::TearDown() {
  if (guard_) fail_if_it_throws([this] { guard_->verify(); });
}

}  // namespace oprt::test
