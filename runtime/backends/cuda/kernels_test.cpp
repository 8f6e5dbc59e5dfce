// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "dispatch/backends.h"
#include "oprt/ops/arithmetic.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class Gpu : public OperatorTest {};

TEST_F(Gpu, RunsEveryOperatorItself) {
  const Index on_the_host = reference_kernels()->ran;
  for (const OperatorExamples& examples : catalogue()) {
    run_both_ways(examples.draw(Draw(random)), random);
    ASSERT_EQ(reference_kernels()->ran, on_the_host) << examples.name;
  }
}

// The debug check brings every result to the host, so only without it do values stay on the GPU.
TEST_F(Gpu, HandsValuesFromKernelToKernelAndToTheHost) {
  Tensor x = add(Tensor::full({3}, 1), Tensor::full({3}, 0));
  const BackendScope unchecked(Backend::cuda);
  for (int i = 0; i < 4; ++i) x = add(x, x);
  const BackendScope host(Backend::reference);
  EXPECT_TRUE(holds(add(x, x), {3}, {32, 32, 32}));
}

TEST_F(Gpu, CoversMoreElementsThanOneGridHasThreads) {
  const Tensor x = Tensor::full({20'000'000}, 1);
  EXPECT_EQ(std::ranges::count(add(x, x).to_vector(), 2), x.shape().elements());
}

}  // namespace
}  // namespace oprt::test
