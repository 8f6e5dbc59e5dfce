// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/pool.h"

#include <algorithm>
#include <array>

#include "testing/assertions.h"

namespace oprt::test {
namespace {

/// A device with room for two blocks.
class CudaPool : public testing::Test {
 protected:
  std::array<bool, 2> taken{};
  int allocations = 0;
  cuda::DevicePool pool{[this](std::size_t /*bytes*/) -> void* {
                          auto* const slot = std::ranges::find(taken, false);
                          if (slot == taken.end()) return nullptr;
                          ++allocations;
                          return &(*slot = true);
                        },
                        [](void* slot) { *static_cast<bool*>(slot) = false; }};
};

TEST_F(CudaPool, ReusesABlockOfAboutTheSameSize) {
  void* const first = pool.take(1000);
  pool.give(first, 1000);
  EXPECT_EQ(pool.take(1024), first);
  EXPECT_EQ(allocations, 1);
  pool.give(first, 1024);
  EXPECT_NE(pool.take(1025), first);
}

TEST_F(CudaPool, FreesWhatWaitsBeforeItGivesUp) {
  void* const kept = pool.take(1);
  pool.give(pool.take(2000), 2000);
  EXPECT_NE(pool.take(9000), kept);
  EXPECT_TRUE(fails_with([&] { pool.take(2000); }, {"cannot allocate 2000 bytes on the GPU"}));
}

}  // namespace
}  // namespace oprt::test
