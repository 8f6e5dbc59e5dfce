// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class Gpu : public OperatorTest {};

TEST_F(Gpu, RunsEveryOperatorItselfAndMatchesTheReference) {
  const AxisGuard guard;
  int operators = 0;
  for (int round = 0; round < 50; ++round) operators += run_every_operator(random);
  EXPECT_EQ(guard.compared(), operators);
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
