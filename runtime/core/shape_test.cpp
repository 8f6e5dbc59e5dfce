// SPDX-License-Identifier: Apache-2.0
#include "oprt/shape.h"

#include "testing/assertions.h"

namespace oprt::test {
namespace {

TEST(Shape, CountsElementsIn64Bits) {
  EXPECT_EQ(Shape().elements(), 1);
  EXPECT_EQ((Shape{2, 0, 3}).elements(), 0);
  EXPECT_EQ((Shape{4'300'000, 1000}).elements(), 4'300'000'000);
}

TEST(Shape, ComparesAxisByAxis) {
  EXPECT_EQ((Shape{2, 3}), (Shape{2, 3}));
  EXPECT_NE((Shape{2, 3}), (Shape{3, 2}));
  EXPECT_NE((Shape{0}), (Shape{0, 0}));
}

TEST(Shape, RefusesWhatCannotBeAShape) {
  EXPECT_TRUE(fails_with([] { return Shape{2, -1}; }, {"(2, -1) has a negative length"}));
  EXPECT_TRUE(fails_with([] { return Shape{1L << 32, 1L << 31}; }, {"overflows 64 bits"}));
  EXPECT_TRUE(fails_with([] { return Shape{0, 1L << 40, 1L << 40}; }, {"overflows 64 bits"}));
  EXPECT_TRUE(fails_with([] { return Shape(std::vector<std::int64_t>(13, 1)); }, {"than 12 axes"}));
  EXPECT_TRUE(fails_with([] { return Shape{2, 3}[2]; }, {"(2, 3) has no axis 2"}));
}

}  // namespace
}  // namespace oprt::test
