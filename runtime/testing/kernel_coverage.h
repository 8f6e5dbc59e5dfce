// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "dispatch/dispatch.h"
#include "dispatch/kernel_set.h"
#include "oprt/random.h"

namespace oprt::test {

/// While it lives, this thread's operators run on `kernels` under the debug check, and it notes
/// which took any: a kernel that always declined would pass every other test. One at a time.
class KernelCoverage {
 public:
  explicit KernelCoverage(const KernelSet& kernels);

  /// Runs every operator's examples both ways, again and again until each kernel has had work.
  /// Gives the operators of those that never did.
  std::vector<std::string> idle_after_examples(Random& random) const;

 private:
  KernelSet spies_;
  DispatchScope scope_;
};

}  // namespace oprt::test
