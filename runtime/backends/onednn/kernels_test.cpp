// SPDX-License-Identifier: Apache-2.0
#include "dispatch/backends.h"
#include "oprt/oprt.h"
#include "testing/allocations.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/kernel_coverage.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class Onednn : public BackendTest {
 protected:
  Tensor network(const Tensor& x) const {
    const Tensor y = relu(first(x));
    return mean(relu(second(relu(second(y))) + y), {.axes = {2, 3}});
  }

  Graph graph() const {
    return Graph([this](const Tensor& x) { return network(x); }, images);
  }

  const DispatchScope scope{{.kernels = onednn_kernels(), .debug_check = true}};
  const nn::Convolution first{random, 3, 16, {3, 3}};
  const nn::Convolution second{random, 16, 16, {3, 3}, {.padding = {1, 1}}};
  const Tensor images = random.uniform({2, 3, 9, 9}, -1, 1);
};

TEST_F(Onednn, TheDebugCheckSeesEveryKernelAtWork) {
  const KernelCoverage coverage(*onednn_kernels());
  // What random examples seldom or never are.
  const Tensor planes = random.uniform({2, 16, 4, 6}, -1, 1);
  const Tensor channels = random.uniform({16});
  const std::vector<ExampleCall> calls{
      [](Inputs x) { return resize(x[0], {.scale = {2, 3}}); },
      [](Inputs x) {
        return resize(x[0], {.size = {7, 3}, .interpolation = Interpolation::linear});
      },
      [&](Inputs x) { return prelu(x[0], reshape(channels, {16, 1, 1})); },
      [&](Inputs x) {
        return layer_norm(flatten(transpose(x[0], {0, 2, 3, 1}), 3), channels, channels);
      },
      [](Inputs x) { return lrn(x[0], {.size = 5}); },
      [](Inputs x) { return pooling(x[0], {.window = {2, 2}}); }};
  for (const ExampleCall& call : calls) run_both_ways({{planes}, call}, random);
  graph().quantize({{images}})(images).wait();
  EXPECT_EQ(coverage.idle_after_examples(random), std::vector<std::string>());
}

TEST_F(Onednn, ReusesTheAddendOnlyWhereThatChangesNothing) {
  for (const Graph& one : {graph(), graph().quantize({{images}})}) {
    const Tensor checked = one(images);
    const DispatchScope in_place({.kernels = onednn_kernels()});
    EXPECT_TRUE(near(one(images), checked));
    EXPECT_TRUE(near(checked, network(images), 0.1));
  }
}

TEST_F(Onednn, SteadyInferenceAllocatesNothingOutsideTheLibrary) {
  if (!can_count_allocations()) GTEST_SKIP() << "a sanitizer owns the allocator";
  const DispatchScope unchecked({.kernels = onednn_kernels()});
  for (const Graph& one : {graph(), graph().quantize({{images}})}) {
    const std::vector inputs{images};
    const std::vector outputs = one.run(inputs);
    EXPECT_GT(count_own_allocations([&] { one(images).wait(); }), 0) << "it can count";
    for (int i = 0; i < 3; ++i) one.run_into(inputs, outputs);
    EXPECT_EQ(count_own_allocations([&] { one.run_into(inputs, outputs); }), 0);
  }
}

}  // namespace
}  // namespace oprt::test
