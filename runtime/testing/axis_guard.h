// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <string>

namespace oprt {
struct KernelSet;
}

namespace oprt::test {

/// Keeps a run from passing under a back end or a debug check that took no part in it.
class AxisGuard {
 public:
  /// Starts counting for the current back end, and for the debug check if it was asked for.
  AxisGuard();
  AxisGuard(const KernelSet& kernels, bool expect_check);

  /// Waits for the engine. Throws Error if, since the constructor, the back end ran no operator or
  /// the check compared none; or if an operator failed and nothing read its result.
  void verify() const;

  std::int64_t ran() const;
  std::int64_t compared() const;

 private:
  const KernelSet* kernels_;
  bool expect_check_;
  std::int64_t ran_before_ = 0;
  std::int64_t compared_before_ = 0;
};

}  // namespace oprt::test
