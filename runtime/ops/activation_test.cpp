// SPDX-License-Identifier: Apache-2.0
#include <cmath>

#include "oprt/ops.h"
#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class Activation : public OperatorTest {
 protected:
  void expect_formula(ActivationKind kind, float (*formula)(float)) {
    for (const float range : {1e-3F, 1.0F, 10.0F, 200.0F}) {
      const Tensor x = random.uniform(random_shape(random), -range, range);
      auto expected = x.to_vector();
      for (float& value : expected) value = formula(value);
      EXPECT_TRUE(holds(activation(x, kind), x.shape(), expected, 1e-5));
    }
  }
};

TEST_F(Activation, ReluZeroesWhatIsNegative) {
  expect_formula(ActivationKind::relu, [](float x) { return (x + std::abs(x)) / 2; });
}

TEST_F(Activation, SigmoidMatchesItsFormulaAtEveryScale) {
  expect_formula(ActivationKind::sigmoid, [](float x) { return (1 + std::tanh(x / 2)) / 2; });
}

TEST_F(Activation, TanhMatchesItsFormulaAtEveryScale) {
  expect_formula(ActivationKind::tanh, [](float x) { return 1 - 2 / (std::exp(2 * x) + 1); });
}

TEST_F(Activation, TakesAScalarAndAnEmptyTensor) {
  EXPECT_TRUE(holds(activation(Tensor::full({}, -2), ActivationKind::relu), {}, {0}));
  EXPECT_TRUE(holds(activation(Tensor::full({0, 3}, 1), ActivationKind::relu), {0, 3}, {}));
}

TEST_F(Activation, RefusesBadInput) {
  const Tensor integers = Tensor::from<std::int32_t>({1}, {1});
  EXPECT_TRUE(refuses([&] { activation(integers, ActivationKind::relu); },
                      {"activation: input 1 is int32, but must be float32"}));
  EXPECT_TRUE(refuses([] { activation(Tensor::full({1}, 0), static_cast<ActivationKind>(9)); },
                      {"activation: there is no such kind", "kind=9"}));
}

}  // namespace
}  // namespace oprt::test
