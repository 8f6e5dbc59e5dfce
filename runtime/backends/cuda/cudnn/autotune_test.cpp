// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/autotune.h"

#include "testing/assertions.h"
#include "testing/fake_environment.h"

namespace oprt::test {
namespace {

using cudnn::Algorithm;
using cudnn::Autotuner;
using cudnn::ConvolutionPass;

std::vector<Algorithm> search(bool timed) {
  if (!timed) return {{0, 1}};
  return {{1, std::size_t{2} << 30U}, {2, 3U << 20U}, {3, 1}};
}

/// -1 for none.
int chosen_with(const std::map<std::string, std::string>& variables) {
  Autotuner tuner(environment_of(variables));
  const auto find = [](bool timed) { return search(timed); };
  return tuner.choose(ConvolutionPass::forward, {}, find).value_or(Algorithm{-1, 0}).number;
}

TEST(CudnnAutotuner, TakesTheFastestWithinTheWorkspaceLimit) {
  EXPECT_EQ(chosen_with({}), 2);
  EXPECT_EQ(chosen_with({{"OPRT_CUDNN_WORKSPACE", "2"}}), 3);
  EXPECT_EQ(chosen_with({{"OPRT_CUDNN_WORKSPACE", "0"}}), -1);
  EXPECT_EQ(chosen_with({{"OPRT_CUDNN_AUTOTUNE", "2"}}), 1);
  EXPECT_EQ(chosen_with({{"MXNET_CUDNN_AUTOTUNE_DEFAULT", "0"}}), 0);
  EXPECT_TRUE(
      fails_with([] { chosen_with({{"OPRT_CUDNN_AUTOTUNE", "3"}}); }, {"OPRT_CUDNN_AUTOTUNE"}));
}

TEST(CudnnAutotuner, SearchesOnceForEachPassAndGeometry) {
  Autotuner tuner(environment_of({}));
  int searches = 0;
  const auto counted = [&](bool timed) {
    ++searches;
    return search(timed);
  };
  ops::ConvolutionGeometry strided;
  strided.columns.stride = 2;
  for (int round = 0; round < 2; ++round) {
    tuner.choose(ConvolutionPass::forward, {}, counted);
    tuner.choose(ConvolutionPass::backward_data, {}, counted);
    tuner.choose(ConvolutionPass::forward, strided, counted);
  }
  EXPECT_EQ(searches, 3);
}

}  // namespace
}  // namespace oprt::test
