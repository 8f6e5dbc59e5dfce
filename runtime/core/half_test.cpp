// SPDX-License-Identifier: Apache-2.0
#include "core/half.h"

#include <gtest/gtest.h>

#include <cmath>

namespace oprt::test {
namespace {

constexpr std::uint16_t infinite = 0x7C00;

TEST(Half, HasTheValuesOfIeee754) {
  EXPECT_EQ(from_half(0x3C00), 1);
  EXPECT_EQ(from_half(0xC100), -2.5);
  EXPECT_EQ(from_half(1), 0x1p-24);
  EXPECT_EQ(from_half(infinite - 1), 65504);
  EXPECT_EQ(to_half(65520), infinite);
  EXPECT_TRUE(std::isnan(from_half(to_half(std::nan("")))));
}

TEST(Half, KeepsEveryValueAndRoundsHalvesToEven) {
  for (std::uint16_t bits = 0; bits + 1 < infinite; ++bits) {
    const double value = from_half(bits);
    const double middle = (value + from_half(bits + 1)) / 2;
    ASSERT_EQ(to_half(-value), bits + 0x8000);
    ASSERT_EQ(to_half(middle), bits + bits % 2);
    ASSERT_EQ(to_half(std::nextafter(middle, 0)), bits);
  }
}

}  // namespace
}  // namespace oprt::test
