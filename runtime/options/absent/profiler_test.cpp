// SPDX-License-Identifier: Apache-2.0
#include "oprt/profiler.h"

#include "testing/assertions.h"

namespace oprt::test {
namespace {

TEST(AbsentProfiler, NamesTheOptionThatItNeeds) {
  EXPECT_FALSE(has_profiler());
  EXPECT_TRUE(fails_with(start_profiler, {"built without USE_PROFILER"}));
}

}  // namespace
}  // namespace oprt::test
