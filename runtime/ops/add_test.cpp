// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops.h"
#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class Add : public OperatorTest {};

TEST_F(Add, IsExactOnRandomCases) {
  for (int round = 0; round < 10; ++round) {
    const Tensor a = random.uniform(random_shape(random), -100, 100);
    const Tensor b = random.uniform(a.shape(), -1, 1);
    auto expected = a.to_vector();
    const auto addends = b.to_vector();
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] += addends[i];
    ASSERT_TRUE(holds(add(a, b), a.shape(), expected));
  }
}

TEST_F(Add, FollowsAChainThatUsesEachResultTwice) {
  Tensor x = Tensor::from({2}, {1, -3});
  for (int i = 0; i < 10; ++i) x = add(x, x);
  EXPECT_TRUE(holds(x, {2}, {1024, -3072}));
}

TEST_F(Add, SeesItsInputAsItWasAtTheCall) {
  Tensor x = Tensor::full({2}, 1);
  const Tensor before = add(x, x);
  x.assign(add(before, before));
  EXPECT_TRUE(holds(add(x, x), {2}, {8, 8}));
  EXPECT_TRUE(holds(before, {2}, {2, 2}));
}

TEST_F(Add, RefusesUnequalShapes) {
  EXPECT_TRUE(refuses([] { add(Tensor::full({2, 3}, 0), Tensor::full({3, 2}, 0)); },
                      {"add: the shapes must be equal [inputs (2, 3), (3, 2)]"}));
}

}  // namespace
}  // namespace oprt::test
