// SPDX-License-Identifier: Apache-2.0
#include <cmath>
#include <limits>

#include "oprt/ops/activation.h"
#include "oprt/ops/shape.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

OPERATOR_EXAMPLES() {
  for (const auto& [name, function] :
       {std::pair{"softmax", &softmax}, {"log_softmax", &log_softmax}}) {
    const auto draw_case = [function = function](const Draw& draw) -> Example {
      const Shape shape = draw.shape();
      const SoftmaxOptions options{.axis = draw.axis(shape)};
      return {{draw.tensor(shape, -8, 8)}, [=](Inputs x) { return function(x[0], options); }};
    };
    const auto large = [function = function]() -> LargeExample {
      return {{blank({huge})}, [=](Inputs x) { return function(x[0], {}); }, {{huge}}};
    };
    examples.push_back({name, draw_case, large});
  }
}

class Softmax : public OperatorTest {};

TEST_F(Softmax, NormalisesTheChosenAxis) {
  const Tensor x = Tensor::from({2, 2}, {0, std::log(3.0F), 0, 0});
  EXPECT_TRUE(holds(softmax(x), {2, 2}, {0.25, 0.75, 0.5, 0.5}, 1e-6));
  EXPECT_TRUE(holds(softmax(x, {.axis = 0}), {2, 2}, {0.5, 0.75, 0.5, 0.25}, 1e-6));
}

TEST_F(Softmax, SurvivesHugeAndMaskedInputs) {
  constexpr float masked = -std::numeric_limits<float>::infinity();
  const Tensor x = Tensor::from({2, 3}, {1e4, 1e4, 0, -1e4, masked, -1e4});
  EXPECT_TRUE(holds(softmax(x), {2, 3}, {0.5, 0.5, 0, 0.5, 0, 0.5}, 1e-6));
  EXPECT_TRUE(holds(softmax(slice(x, {{0, 0, 1}})), {1, 3}, {0.5, 0.5, 0}, 1e-6));
}

TEST_F(Softmax, MatchesTheDefinitionOnRandomCases) {
  for (int round = 0; round < 20; ++round) {
    const Shape shape = Draw(random).shape();
    const std::int64_t axis = random.integer(0, static_cast<int>(shape.rank()) - 1);
    const float range = round % 2 == 0 ? 2 : 60;
    const Tensor x = random.uniform(shape, -range, range);
    const auto values = x.to_vector();
    const std::int64_t length = shape[axis];
    std::int64_t step = 1;
    for (std::size_t later = axis + 1; later < shape.rank(); ++later) step *= shape[later];
    std::vector<float> expected(values.size());
    for (std::int64_t i = 0; i < shape.elements(); ++i) {
      const std::int64_t first = i - i / step % length * step;
      double sum = 0;
      for (std::int64_t k = 0; k < length; ++k) {
        sum += std::exp(static_cast<double>(values[first + k * step]) - values[i]);
      }
      expected[i] = static_cast<float>(1 / sum);
    }
    ASSERT_TRUE(holds(softmax(x, {.axis = axis}), shape, expected, 1e-5));
  }
}

TEST_F(Softmax, RefusesAnAxisThatIsNotThere) {
  EXPECT_TRUE(refuses([] { softmax(Tensor::full({2, 3}, 0), {.axis = -3}); },
                      {"softmax: shape (2, 3) has no axis -3"}));
  EXPECT_TRUE(refuses([] { softmax(Tensor::full({}, 0)); }, {"shape () has no axis -1"}));
}

}  // namespace
}  // namespace oprt::test
