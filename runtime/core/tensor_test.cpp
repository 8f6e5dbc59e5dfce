// SPDX-License-Identifier: Apache-2.0
#include "oprt/tensor.h"

#include <cstdlib>

#include "oprt/ops.h"
#include "testing/assertions.h"

namespace oprt::test {
namespace {

TEST(Tensor, KeepsItsValuesAndType) {
  const std::vector<std::int64_t> values{1L << 40, -2};
  const Tensor tensor = Tensor::from({2, 1}, values);
  EXPECT_EQ(tensor.shape(), (Shape{2, 1}));
  EXPECT_EQ(tensor.dtype(), DType::int64);
  EXPECT_EQ(tensor.to_vector<std::int64_t>(), values);
  EXPECT_TRUE(fails_with([&] { tensor.to_vector(); }, {"holds int64, not float32"}));
}

TEST(Tensor, CopiesOfAHandleShareTheValues) {
  Tensor tensor = Tensor::full({2}, 1);
  const std::vector handles{tensor};
  tensor.assign(Tensor::from({2}, {5, 6}));
  tensor.assign(tensor);
  EXPECT_TRUE(holds(handles[0], {2}, {5, 6}));
}

TEST(Tensor, RefusesBadArguments) {
  EXPECT_TRUE(fails_with([] { Tensor::from({2, 2}, {1, 2, 3}); }, {"needs 4 values, not 3"}));
  EXPECT_TRUE(fails_with([] { Tensor::full({1L << 62}, 0); }, {"in bytes", "overflows 64 bits"}));
  EXPECT_TRUE(fails_with([] { Tensor().wait(); }, {"not defined"}));
  EXPECT_TRUE(fails_with([] { Tensor::full({2}, 0).assign(Tensor::full({3}, 0)); },
                         {"assign: cannot put float32 (3) into float32 (2)"}));
}

TEST(Tensor, TooLargeForMemoryFailsAtTheRead) {
  const Tensor huge = Tensor::full({1L << 60}, 0);
  const Tensor sum = add(huge, huge);
  EXPECT_EQ(sum.shape(), Shape{1L << 60});
  EXPECT_TRUE(refuses([&] { sum.to_vector(); }, {"full: cannot allocate 4611686018427387904"}));
}

TEST(Tensor, AProgramMayEndWithWorkOutstanding) {
  const auto leave_early = [] {
    Tensor x = Tensor::full({1, 8, 32, 32}, 0);
    const Tensor weight = Tensor::full({8, 8, 3, 3}, 0);
    convolution(x, weight).wait();  // So that the back end's statics exist, and will be destroyed.
    for (int i = 0; i < 50; ++i) x = convolution(x, weight, {}, {.padding = {1, 1}});
    std::exit(7);
  };
  EXPECT_EXIT(leave_early(), testing::ExitedWithCode(7), "");
}

}  // namespace
}  // namespace oprt::test
