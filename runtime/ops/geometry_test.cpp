// SPDX-License-Identifier: Apache-2.0
#include "ops/activation.h"
#include "ops/add.h"
#include "ops/batch_norm.h"
#include "ops/convolution.h"
#include "ops/fully_connected.h"
#include "ops/pooling.h"
#include "ops/softmax.h"
#include "testing/assertions.h"

namespace oprt::test {
namespace {

constexpr std::int64_t huge = 4'300'000'000;  // Cut to 32 bits, this is 5,032,704.

Shape infer(const Operator& op, const std::vector<Shape>& inputs) {
  return op.output_shapes(inputs).front();
}

TEST(ShapeRules, KeepLengthsBeyond32Bits) {
  const Shape row{1, huge};
  const Shape channels{huge};
  EXPECT_EQ(infer(ops::Activation(ActivationKind::relu), {row}), row);
  EXPECT_EQ(infer(ops::Add(), {row, row}), row);
  EXPECT_EQ(infer(ops::Softmax({}), {row}), row);
  EXPECT_EQ(infer(ops::BatchNorm({}), {row, channels, channels, channels, channels}), row);
  EXPECT_EQ(infer(ops::FullyConnected({}), {{1, 1}, {huge, 1}, channels}), row);
  EXPECT_EQ(infer(ops::Convolution({}), {{1, 1, 3, huge}, {2, 1, 3, 3}}),
            (Shape{1, 2, 1, huge - 2}));
  EXPECT_EQ(infer(ops::Pooling({.global = true}), {{1, huge, 2, 2}}), (Shape{1, huge, 1, 1}));
}

TEST(ShapeRules, TellALengthFromItsLow32Bits) {
  const Shape cut{5'032'704};
  EXPECT_TRUE(fails_with([&] { infer(ops::BatchNorm({}), {{1, huge}, cut, cut, cut, cut}); },
                         {"gamma is (5032704), but must be (4300000000)"}));
}

TEST(ShapeRules, RefuseAnOutputThatOverflows) {
  EXPECT_TRUE(fails_with([] { infer(ops::FullyConnected({}), {{huge, 1}, {huge, 1}}); },
                         {"(4300000000, 4300000000) overflows 64 bits"}));
}

}  // namespace
}  // namespace oprt::test
