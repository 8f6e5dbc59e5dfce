// SPDX-License-Identifier: Apache-2.0
#include "core/memory.h"

#include <cstdint>
#include <cstring>

#include "testing/assertions.h"

namespace oprt::test {
namespace {

TEST(Block, IsAlignedWholeAndCounted) {
  wait_all();
  for (const std::size_t bytes : {0U, 1U, 64U, 65U, 1000U, 5U << 20U}) {
    const std::size_t before = memory_use().now;
    {
      const Block block(bytes);
      std::memset(block.get(), 1, bytes);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block.get()) % 64, 0);
      EXPECT_EQ(memory_use().now, before + bytes);
    }
    EXPECT_EQ(memory_use().now, before);
  }
}

TEST(Block, RefusesMoreThanTheMachineHas) {
  EXPECT_TRUE(fails_with([] { const Block block(std::size_t{1} << 60U); }, {"cannot allocate"}));
}

}  // namespace
}  // namespace oprt::test
