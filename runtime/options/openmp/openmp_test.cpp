// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "core/parallel.h"
#include "core/text.h"
#include "oprt/error.h"
#include "testing/assertions.h"

// As in omp.h, which only the option's own file is compiled to find.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int);

namespace oprt::test {
namespace {

constexpr Index costly = 1'000'000;

class OpenMp : public testing::Test {
 protected:
  void SetUp() override { omp_set_num_threads(3); }
  void TearDown() override { omp_set_num_threads(threads_before_); }

 private:
  int threads_before_ = omp_get_max_threads();
};

TEST_F(OpenMp, CoversEachIndexOnce) {
  for (const Index count : {0, 1, 2, 11, 12, 13, 1000}) {
    std::vector<std::atomic<int>> visits(count);
    parallel_for(count, costly, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) ++visits.at(i);
    });
    EXPECT_EQ(std::ranges::count(visits, 1, [](const auto& n) { return n.load(); }), count);
  }
}

TEST_F(OpenMp, SplitsTheLargestCountWithoutOverflow) {
  std::atomic<Index> covered = 0;
  parallel_for(INT64_MAX, INT64_MAX, [&](Index begin, Index end) {
    EXPECT_TRUE(begin >= 0 && begin < end);
    covered += end - begin;
  });
  EXPECT_EQ(covered, INT64_MAX);
}

TEST_F(OpenMp, RunsCostlyWorkOnSeveralThreadsAtOnce) {
  std::mutex mutex;
  std::condition_variable arrived;
  std::set<std::thread::id> threads;
  parallel_for(2, costly, [&](Index /*begin*/, Index /*end*/) {
    std::unique_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
    arrived.notify_all();
    arrived.wait_for(lock, std::chrono::seconds(20), [&] { return threads.size() == 2; });
  });
  EXPECT_EQ(threads.size(), 2U);
}

TEST_F(OpenMp, LeavesCheapWorkInOnePiece) {
  std::atomic<int> pieces = 0;
  parallel_for(100, 1, [&](Index /*begin*/, Index /*end*/) { ++pieces; });
  EXPECT_EQ(pieces, 1);
}

TEST_F(OpenMp, ThrowsTheErrorThatOneThreadWould) {
  const auto fail_from_40 = [](Index begin, Index end) {
    if (end > 40) throw Error(concat("index ", std::max<Index>(begin, 40), "."));
  };
  EXPECT_TRUE(fails_with([&] { parallel_for(100, costly, fail_from_40); }, {"index 40."}));
}

}  // namespace
}  // namespace oprt::test
