// SPDX-License-Identifier: Apache-2.0
#include "backends/native/kernels.h"

#include "testing/kernel_coverage.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

TEST(NativeKernels, AreAllSeenAtWorkByTheDebugCheck) {
  const KernelSet native{Backend::reference, native::with_native_kernels()};
  const KernelCoverage coverage(native);
  Random random(test_seed());
  EXPECT_EQ(coverage.idle_after_examples(random), std::vector<std::string>());
}

}  // namespace
}  // namespace oprt::test
