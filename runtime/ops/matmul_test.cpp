// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/product.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// A vector, or matrices (`outer`, `terms`) on some of the axes of `stack`.
Shape draw_factor(const Draw& draw, const std::vector<Index>& stack, Index terms, bool terms_last) {
  if (draw.integer(0, 5) == 0) return {terms};
  std::vector<Index> lengths(stack.begin() + draw.integer(0, std::ssize(stack)), stack.end());
  for (Index& length : lengths) length = draw.integer(0, 2) == 0 ? 1 : length;
  const Index outer = draw.integer(1, 6);
  lengths.insert(lengths.end(), {terms_last ? outer : terms, terms_last ? terms : outer});
  return Shape(lengths);
}

Example matmul_example(const Draw& draw) {
  const MatmulOptions options{draw.coin(), draw.coin()};
  const std::vector<Index> stack = draw.integers(2, 1, 3);
  const Index terms = draw.integer(1, 20);
  return {{draw.tensor(draw_factor(draw, stack, terms, !options.transpose_a)),
           draw.tensor(draw_factor(draw, stack, terms, options.transpose_b))},
          [=](Inputs x) { return matmul(x[0], x[1], options); }};
}

OPERATOR_EXAMPLES() {
  examples.push_back({"matmul", matmul_example, []() -> LargeExample {
                        return {{blank({2, huge, 3}), blank({3, 5})},
                                [](Inputs x) { return matmul(x[0], x[1]); },
                                {{2, huge, 5}}};
                      }});
}

class Matmul : public BackendTest {
 protected:
  Tensor a = Tensor::from({2, 2}, {1, 2, 3, 4});
};

TEST_F(Matmul, TransposesEitherFactor) {
  const Tensor b = Tensor::from({2, 2}, {1, 10, 0, 1});
  EXPECT_TRUE(holds(matmul(a, b), {2, 2}, {1, 12, 3, 34}));
  EXPECT_TRUE(holds(matmul(a, b, {.transpose_a = true}), {2, 2}, {1, 13, 2, 24}));
  EXPECT_TRUE(holds(matmul(a, b, {.transpose_b = true}), {2, 2}, {21, 2, 43, 4}));
}

TEST_F(Matmul, TakesAVectorAsARowOrAColumn) {
  const Tensor v = Tensor::from({2}, {1, 10});
  EXPECT_TRUE(holds(matmul(v, a), {2}, {31, 42}));
  EXPECT_TRUE(holds(matmul(a, v), {2}, {21, 43}));
  EXPECT_TRUE(holds(matmul(v, v), {}, {101}));
}

TEST_F(Matmul, BroadcastsTheLeadingAxes) {
  const Tensor y =
      matmul(Tensor::from({2, 1, 1, 1}, {1, 2}), Tensor::from({3, 1, 1}, {1, 10, 100}));
  EXPECT_TRUE(holds(y, {2, 3, 1, 1}, {1, 10, 100, 2, 20, 200}));
}

TEST_F(Matmul, GivesZerosForNoTerms) {
  EXPECT_TRUE(holds(matmul(Tensor::full({1, 0}, 1), Tensor::full({0, 2}, 1)), {1, 2}, {0, 0}));
}

TEST_F(Matmul, RefusesFactorsThatDoNotFit) {
  EXPECT_TRUE(refuses([&] { matmul(a, Tensor::full({3, 2}, 0)); },
                      {"matmul: the first factor has 2 columns, but the second has 3 rows"}));
  EXPECT_TRUE(refuses([&] { matmul(a, Tensor::full({}, 0)); }, {"at least one axis"}));
}

}  // namespace
}  // namespace oprt::test
