// SPDX-License-Identifier: Apache-2.0
#include "backends/backends.h"
#include "core/settings.h"
#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

TEST(OneDnn, IsTheDefaultBackEndOnceBuilt) {
  EXPECT_EQ(current_backend(), settings().backend.value_or(Backend::onednn));
  EXPECT_EQ(dispatch_to(Backend::onednn).debug_check, settings().onednn_debug);
}

TEST(OneDnn, RunsEveryOperatorItself) {
  const BackendScope scope(Backend::onednn);
  const AxisGuard guard;
  Random random(test_seed());
  int operators = 0;
  for (int round = 0; round < 20; ++round) operators += run_every_operator(random);
  EXPECT_EQ(guard.ran(), operators);
  EXPECT_NO_THROW(guard.verify());
}

TEST(OneDnn, LeavesAStrideBeyond32BitsToTheReference) {
  const BackendScope scope(Backend::onednn);
  const AxisGuard guard;
  const Tensor x = Tensor::from({1, 1, 1, 3}, {2, 3, 4});
  const PerAxis stride{1, (1L << 32) + 1};
  EXPECT_TRUE(holds(pooling(x, {.window = {1, 1}, .stride = stride}), {1, 1, 1, 1}, {2}));
  EXPECT_TRUE(holds(convolution(x, Tensor::full({1, 1, 1, 1}, 5), {}, {.stride = stride}),
                    {1, 1, 1, 1}, {10}));
  EXPECT_EQ(guard.ran(), 0);
}

}  // namespace
}  // namespace oprt::test
